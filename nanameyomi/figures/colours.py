"""The branches' colours, in forms that suit both themes."""

from clustering import ROOT, Tree

# Neighbours differ in hue. Colour only repeats what the labels say.
PALETTE = (
    "#3b74c4", "#d9772b", "#3a9469", "#c9485b", "#8664c2", "#2b98a8",
    "#b08d1e", "#c7589c", "#6b8f2f", "#5566c9", "#a9653f", "#4f8496",
)  # fmt: skip
GREY = "#8b8f98"


def branch_colour(tree: Tree, node: int) -> str:
    """Give the colour of a node's main branch. The root and the rest are grey."""
    if node == ROOT or tree.is_rest(main := tree.path(node)[1]):
        return GREY
    return PALETTE[(main - 1) % len(PALETTE)]


def veil(colour: str, opacity: float) -> str:
    """Make a colour translucent, so that the text of either theme can be read on it."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def over_white(veiled: str) -> str:
    """Give the solid colour that the result of `veil` makes on a white page."""
    *channels, opacity = map(float, veiled.removeprefix("rgba(").removesuffix(")").split(","))
    return "#" + bytes(round(255 + (channel - 255) * opacity) for channel in channels).hex()

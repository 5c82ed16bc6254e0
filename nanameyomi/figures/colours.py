"""The branches' colours, in forms that suit both themes."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clustering import Tree  # it loads SciPy, which segmenting does without

# Any two of these and the grey stay apart under each kind of colour blindness, which a test
# simulates. That takes differences of lightness as well as of hue. Colour only repeats the labels.
PALETTE = (
    "#3b74c4", "#d9772b", "#32ccac", "#912b5f", "#acb3e8", "#62550f",
    "#eca828", "#16529b", "#cd3949", "#aeba72", "#4697f1", "#a25b72",
)  # fmt: skip
GREY = "#8b8f98"
# Lines differ in their markers too, so that they can be told apart in print.
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down", "cross")


def branch_colour(tree: "Tree", node: int) -> str:
    """Give the colour of a node's main branch. The root and the rest are grey."""
    path = tree.path(node)
    if len(path) == 1 or tree.is_rest(path[1]):
        return GREY
    return PALETTE[(path[1] - 1) % len(PALETTE)]


def veil(colour: str, opacity: float) -> str:
    """Make a colour translucent, so that the text of either theme can be read on it."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def over_white(veiled: str) -> str:
    """Give the solid colour that the result of `veil` makes on a white page."""
    *channels, opacity = map(float, veiled.removeprefix("rgba(").removesuffix(")").split(","))
    return "#" + bytes(round(255 + (channel - 255) * opacity) for channel in channels).hex()

"""The branches' colours, in forms that suit both themes."""

# Neighbours differ in hue. Colour only repeats what the labels say.
PALETTE = (
    "#3b74c4", "#d9772b", "#3a9469", "#c9485b", "#8664c2", "#2b98a8",
    "#b08d1e", "#c7589c", "#6b8f2f", "#5566c9", "#a9653f", "#4f8496",
)  # fmt: skip
GREY = "#8b8f98"


def veil(colour: str, opacity: float) -> str:
    """The colour as a wash over the page, which bears the theme's own text."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"

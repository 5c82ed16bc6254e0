"""Knows every cue by name: which family it belongs to, and whether it holds in any language.

Model files hold these names, so a name and its meaning must never change.
"""

from typing import NamedTuple

from language.memo import memoized
from segmentation.cues import (
    SIDES,
    bayes,
    cohesion,
    joint,
    layout,
    mentions,
    paper,
    products,
    shape,
    signposts,
    spacing,
    turns,
    wording,
)
from segmentation.cues.terms import JAPANESE_UNITS

CONSTANT = "constant"
MEASURED_NAMES = [*cohesion.NAMES, *mentions.NAMES, *bayes.NAMES, *shape.NAMES]
PLAIN_NAMES = [*paper.NAMES, *MEASURED_NAMES]  # those that can be factors of a product
_PLAIN_ROW = {name: row for row, name in enumerate(PLAIN_NAMES)}

_FAMILIES = {
    CONSTANT: [CONSTANT],
    **paper.GROUPS,
    "cohesion": [*cohesion.NAMES, *bayes.NAMES],
    "parallels": cohesion.FORM_NAMES,
    "mentions": mentions.NAMES,
    "shifts": shape.NAMES,
    "length": shape.LENGTH_NAMES,
    "position": shape.POSITION_NAMES,
    "layout": layout.NAMES,
    "spacing": spacing.NAMES,
    "signposts": signposts.NAMES,
    "turns": turns.NAMES,
    "joint": [joint.NAME],
}
# A later family takes its members from an earlier one.
_FAMILY_OF = {name: family for family, names in _FAMILIES.items() for name in names}


class CueName(NamedTuple):
    """The parts of a cue's name, such as `next`, `conjunction` and `change`."""

    side: str  # or ""
    measure: str
    details: tuple[str, ...]  # for wording, the phrase

    @property
    def is_wording(self) -> bool:
        return (self.side, self.measure) in wording.FREEDOM and bool(self.details)


@memoized
def parse(name: str) -> CueName:
    side, _, rest = name.partition("/")
    side, rest = (side, rest) if side in SIDES else ("", name)
    measure, _, details = rest.partition("/")
    if (side, measure) in wording.FREEDOM:
        return CueName(side, measure, (details,) if details else ())
    return CueName(side, measure, tuple(details.split("/")) if details else ())


def factors(name: str) -> tuple[int, int] | None:
    """Give a product's two places in `PLAIN_NAMES`, or None for any other cue."""
    first, _, second = (_PLAIN_ROW.get(part) for part in name.partition(products.SIGN))
    return None if first is None or second is None else (first, second)


def family(name: str) -> str | None:
    """Name a cue's family, or give None if there is no such cue."""
    if name in _FAMILY_OF:
        return _FAMILY_OF[name]
    if products.SIGN in name and factors(name):
        return "products"
    return f"{cue.side}_wording" if (cue := parse(name)).is_wording else None


def is_language_neutral(name: str) -> bool:
    if name in paper.NAMES:
        return family(name) == "chains"
    cue = parse(name)
    return not cue.is_wording and {*JAPANESE_UNITS, *shape.JAPANESE_TRAITS}.isdisjoint(cue.details)

"""All cues by name: which family each belongs to, and which hold for any language."""

from typing import NamedTuple

from segmentation.cues import (
    SIDES,
    bayes,
    cohesion,
    layout,
    mentions,
    paper,
    shape,
    spacing,
    wording,
)
from segmentation.cues.terms import JAPANESE_UNITS

CONSTANT = "constant"
MEASURED_NAMES = [*cohesion.NAMES, *mentions.NAMES, *bayes.NAMES, *shape.NAMES]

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
}
# A later family takes its members from an earlier one.
_FAMILY_OF = {name: family for family, names in _FAMILIES.items() for name in names}


class Cue(NamedTuple):
    """The parts of a name."""

    side: str  # or ""
    measure: str
    details: tuple[str, ...]  # for wording, the phrase

    @property
    def is_wording(self) -> bool:
        return (self.side, self.measure) in wording.FREEDOM and bool(self.details)


def parse(name: str) -> Cue:
    side, _, rest = name.partition("/")
    side, rest = (side, rest) if side in SIDES else ("", name)
    measure, _, details = rest.partition("/")
    if (side, measure) in wording.FREEDOM:
        return Cue(side, measure, (details,) if details else ())
    return Cue(side, measure, tuple(details.split("/")) if details else ())


def family(name: str) -> str | None:
    """None if there is no such cue."""
    return _FAMILY_OF.get(name) or (
        f"{cue.side}_wording" if (cue := parse(name)).is_wording else None
    )


def is_language_neutral(name: str) -> bool:
    if name in paper.NAMES:
        return family(name) == "chains"
    cue = parse(name)
    return not cue.is_wording and {*JAPANESE_UNITS, *shape.JAPANESE_TRAITS}.isdisjoint(cue.details)

"""A point's contributions in families, the weightiest first. The amounts add up to the score."""

from typing import Any

from nanameyomi.messages import Translator
from nanameyomi.ui.segment.labels import cue_label
from segmentation import AnalysedText, Model
from segmentation.cues import paper
from segmentation.cues.catalogue import CONSTANT, family
from segmentation.explanation import Contribution, Evidence, explain

_CUES_SHOWN = 6  # in a family; the others are summed
_FAMILIES_OPEN = 2


def families(
    model: Model, analysed: AnalysedText, point: int, text: Translator
) -> list[dict[str, Any]]:
    # A small model keeps the paper's order and shows idle cues too, to have every weight at hand.
    is_small = model.weights.keys() <= {CONSTANT, *paper.NAMES}
    members: dict[str, list[Contribution]] = {}
    for own in explain(model, analysed, point):
        if is_small or own.value:
            members.setdefault(family(own.cue) or "", []).append(own)
    totals = {name: sum(cue.amount for cue in cues) for name, cues in members.items()}
    evidence = Evidence(analysed, point)
    by_size = sorted(members, key=lambda name: (name == CONSTANT, -abs(totals[name])))
    # Products are many and small, and take the longest to read.
    opened = [name for name in by_size if name != "products"][:_FAMILIES_OPEN]
    return [
        {
            "name": name,
            "label": text(f"family_{name}"),
            "amount": totals[name],
            "is_base": name == CONSTANT,
            "is_open": name != CONSTANT and (bool(totals[name]) if is_small else name in opened),
            "cues": _rows(
                members[name]
                if is_small
                else sorted(members[name], key=lambda own: -abs(own.amount)),
                evidence,
                text,
            ),
        }
        for name in (members if is_small else by_size)
    ]


def _rows(cues: list[Contribution], evidence: Evidence, text: Translator) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [
        {
            "cue": cue.cue,
            "label": cue_label(cue.cue, text),
            "words": evidence.of(cue.cue) if cue.value else [],
            "value": f"{round(cue.value, 2) + 0:g}".replace("-", "−"),
            "weight": round(cue.weight, 3),
            "amount": cue.amount,
        }
        for cue in cues[:_CUES_SHOWN]
    ]
    if rest := cues[_CUES_SHOWN:]:
        amount = sum(own.amount for own in rest)
        rows.append({"label": text("other_cues", n=len(rest)), "words": [], "amount": amount})
    return rows

"""Lays out the contributions that add up to a point's score, for the workbench."""

from nanameyomi.messages import Translator
from nanameyomi.ui.segment.labels import cue_label
from nanameyomi.ui.segment.protocol import CueFamilyView, CueRow, OtherCuesRow
from segmentation import AnalysedText, Model
from segmentation.cues import paper
from segmentation.cues.catalogue import CONSTANT, family
from segmentation.explanation import Contribution, CueWords, explain

_MAX_CUES_SHOWN = 6  # in each family, whose other cues are summed in one row
_N_FAMILIES_OPEN = 2


def families(
    model: Model, analysed: AnalysedText, point: int, text: Translator
) -> list[CueFamilyView]:
    """Group a point's contributions by family of cues, with the largest family first."""
    # A model of the paper's cues keeps their order and shows idle ones, so each can be edited.
    is_paper_model = model.weights.keys() <= {CONSTANT, *paper.NAMES}
    members: dict[str, list[Contribution]] = {}
    for contribution in explain(model, analysed, point):
        if is_paper_model or contribution.value:
            members.setdefault(family(contribution.cue) or "", []).append(contribution)
    totals = {name: sum(cue.amount for cue in cues) for name, cues in members.items()}
    cue_words = CueWords(analysed, point)
    by_size = sorted(members, key=lambda name: (name == CONSTANT, -abs(totals[name])))
    # Products are many and small, and take the longest to read.
    opened = [name for name in by_size if name != "products"][:_N_FAMILIES_OPEN]
    return [
        {
            "name": name,
            "label": text(f"family_{name}"),
            "amount": totals[name],
            "is_base": name == CONSTANT,
            "is_open": name != CONSTANT
            and (bool(totals[name]) if is_paper_model else name in opened),
            "cues": _rows(
                members[name]
                if is_paper_model
                else sorted(members[name], key=lambda contribution: -abs(contribution.amount)),
                cue_words,
                text,
            ),
        }
        for name in (members if is_paper_model else by_size)
    ]


def _rows(
    cues: list[Contribution], cue_words: CueWords, text: Translator
) -> list[CueRow | OtherCuesRow]:
    """Describe one family's first cues, and sum up the rest in a last row."""
    rows: list[CueRow | OtherCuesRow] = [
        CueRow(
            cue=cue.cue,
            label=cue_label(cue.cue, text),
            words=cue_words.of(cue.cue) if cue.value else [],
            value=f"{round(cue.value, 2) + 0:g}".replace("-", "−"),
            weight=round(cue.weight, 3),
            amount=cue.amount,
        )
        for cue in cues[:_MAX_CUES_SHOWN]
    ]
    if rest := cues[_MAX_CUES_SHOWN:]:
        amount = sum(contribution.amount for contribution in rest)
        rows.append({"label": text("other_cues", n=len(rest)), "words": [], "amount": amount})
    return rows

"""One text under one model, as the workbench shows it."""

import math
from typing import Any, NamedTuple

import numpy as np

from language.words import unwrap
from nanameyomi.messages import Translator
from nanameyomi.ui.segment.charts import chain_chart, score_chart
from nanameyomi.ui.segment.contributions import families
from segmentation import AnalysedText, Model, describe_paragraphs
from segmentation.labelled import Example
from segmentation.measures import measure
from segmentation.model import Cuts, Scores, chances, ranking

_CONTEXT = 34  # characters on either side of the point
_WORDS = (
    "scores", "chains", "text", "help", "point", "add", "accept", "remove", "really_discard",
    "score", "formula", "no_points", "gap_cut", "gap_right", "gap_wrong", "gap_missed",
    "unsaved",
)  # fmt: skip


class Sheet(NamedTuple):
    text: AnalysedText
    model: Model
    scores: Scores
    cuts: Cuts
    example: Example | None  # if the text has an answer
    is_corrected: bool

    @property
    def id(self) -> str:
        """Changes whenever the points' numbers may."""
        return f"{self.text.fingerprint}-{len(self.text.text)}"

    @property
    def boundaries(self) -> Cuts:
        """What a click on a gap changes."""
        return self.example.truth if self.example else self.cuts


def describe(
    sheet: Sheet, point: int | None, follows_answer: bool | None, text: Translator
) -> dict[str, Any]:
    analysed, truth = sheet.text, sheet.example.truth if sheet.example else None
    follows_answer = sheet.is_corrected if follows_answer is None else follows_answer
    if analysed.n_points and (point is None or not 0 <= point < analysed.n_points):
        point = int(np.argmax(sheet.cuts))  # the first, which is likeliest to be in sight
    kinds = ["", "cut"] if truth is None else ["", "wrong", "missed", "right"]
    marks = [
        ("model", text("legend_model")),
        *[("answer", text("legend_answer"))] * (truth is not None),
    ]
    return {
        "text_id": sheet.id,
        "words": {word: text(f"workbench_{word}") for word in _WORDS},
        "sentences": [
            (unwrap(analysed.sentence_text(number)), sentence.n_line_breaks > 0)
            for number, sentence in enumerate(analysed.sentences)
        ],
        "paragraphs": [
            {
                "first": paragraph.sentences.start,
                "stop": paragraph.sentences.stop,
                "keywords": paragraph.keywords,
                "key_sentence": paragraph.key_sentence,
            }
            for paragraph in describe_paragraphs(
                analysed, sheet.boundaries if follows_answer else sheet.cuts
            )
        ],
        "gaps": np.take(kinds, sheet.cuts + 2 * (0 if truth is None else truth)).tolist(),
        "boundaries": sheet.boundaries.tolist(),
        "tools": _tools(sheet, follows_answer, text),
        "status": text("correction_saved" if sheet.is_corrected else "key_sentences_bold"),
        "figures": _figures(sheet, text),
        "legends": {
            "scores": [*marks, ("line", text("legend_threshold"))],
            "chains": [("line", text("legend_chains")), *marks],
        },
        "charts": {
            "scores": score_chart(analysed, sheet.scores, sheet.cuts, truth, point, text),
            "chains": chain_chart(analysed, sheet.cuts, truth, point, text),
        },
        "point": _point(sheet, point, text) if analysed.n_points and point is not None else None,
    }


def _tools(sheet: Sheet, follows_answer: bool, text: Translator) -> list[dict[str, Any]]:
    if sheet.example is None:
        return [{"action": "accept", "label": text("accept_cuts")}] if sheet.text.n_points else []
    return [
        {"action": "follow_model", "label": text("follow_model"), "is_on": not follows_answer},
        {"action": "follow_answer", "label": text("follow_answer"), "is_on": follows_answer},
        *[{"action": "discard", "label": text("discard_correction")}] * sheet.is_corrected,
    ]


def _figures(sheet: Sheet, text: Translator) -> dict[str, Any]:
    rows = []
    if not sheet.text.n_points:
        caption = ""
    elif sheet.example is None:
        caption = text("figures_need_answer")
    elif not sheet.example.n_boundaries:
        caption = text("figures_no_boundary", n=int(sheet.cuts.sum()))
    else:
        figures = measure(sheet.scores, sheet.cuts, sheet.example)
        own = figures.own_recall, figures.own_precision, figures.own_f1
        rows = [
            [name, *("–" if math.isnan(value) else f"{value:.2f}" for value in values)]
            for name, values in (
                (text("own_cuts", n=int(sheet.cuts.sum())), own),
                (text("top_fifth"), (figures.recall, figures.precision, figures.f1)),
            )
        ]
        is_training = sheet.model.was_trained_on(sheet.text)
        caption = text(
            "figures_training" if is_training else "figures_test", n=sheet.example.n_boundaries
        )
        caption += text("figures_corrected") * (sheet.is_corrected and not is_training)
    columns = ["", *(text(f"figure_{name}") for name in ("recall", "precision", "f1"))]
    return {"caption": caption, "columns": columns, "rows": rows}


def _point(sheet: Sheet, point: int, text: Translator) -> dict[str, Any]:
    before, after = (unwrap(sheet.text.sentence_text(number)) for number in (point, point + 1))
    score = float(sheet.scores[point])
    rank = int(np.argmax(ranking(sheet.scores) == point)) + 1
    standing = text("point_rank", rank=rank, n=len(sheet.scores))
    if sheet.model.boundary_share is None:
        standing += text("point_chance", chance=chances(sheet.scores)[point])
    return {
        "number": point,
        "heading": text("point_heading", before=point + 1, after=point + 2),
        "before": "…" * (len(before) > _CONTEXT) + before[-_CONTEXT:],
        "after": after[:_CONTEXT] + "…" * (len(after) > _CONTEXT),
        "score": score,
        "standing": standing,
        "change": "remove" if sheet.boundaries[point] else "accept" if sheet.cuts[point] else "add",
        "families": families(sheet.model, sheet.text, point, text),
    }

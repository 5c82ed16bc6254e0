"""Turns a scored text into the message from which workbench.js draws the workbench."""

import math
from functools import lru_cache

import numpy as np

from language.words import unwrap
from nanameyomi.messages import Translator
from nanameyomi.segments.reports import heading
from nanameyomi.segments.scored_text import ScoredText
from nanameyomi.ui.segment.captions import text_charts
from nanameyomi.ui.segment.contributions import families
from nanameyomi.ui.segment.protocol import (
    AccuracyTable,
    GapKind,
    PointView,
    SegmentedTextView,
    SentenceGroup,
    ToolButton,
)
from segmentation import AnalysedText
from segmentation.measures import measure
from segmentation.model import probabilities, ranking
from segmentation.paragraphs import DividedText

_CONTEXT_LENGTH = 34  # characters that are quoted on either side of the chosen point
# The keys, after `workbench_`, of the wording that the script needs.
_WORDS = (
    "scores", "chains", "text", "help", "point", "add", "accept", "remove", "really_discard",
    "score", "formula", "no_points", "gap_cut", "gap_right", "gap_wrong", "gap_missed",
    "unsaved", "copy", "copied", "not_copied", "save", "corpus", "bad_weight",
)  # fmt: skip


def workbench_data(
    scored: ScoredText, point: int | None, follows_answer: bool | None, text: Translator
) -> SegmentedTextView:
    """Describe the text, its paragraphs and charts, and one point's score.

    `point` is the chosen point, and `follows_answer` says whether the paragraphs are cut at the
    true boundaries. Either is None until the user has chosen.
    """
    analysed, truth = scored.text, scored.truth
    follows_answer = scored.is_corrected if follows_answer is None else follows_answer
    if analysed.n_points and (point is None or not 0 <= point < analysed.n_points):
        point = int(np.argmax(scored.cuts))  # the first cut is the likeliest to be in sight
    kinds: list[GapKind] = ["", "cut"] if truth is None else ["", "wrong", "missed", "right"]
    marks = [
        ("model", text("legend_model")),
        *[("answer", text("legend_answer"))] * (truth is not None),
    ]
    cuts = scored.boundaries if follows_answer else scored.cuts
    paragraphs, steps, attributions = _outline(analysed, tuple(cuts.tolist()))
    return {
        "text_id": scored.id,
        "words": {word: text(f"workbench_{word}") for word in _WORDS}
        | text.starting_with("summary_"),
        "sentences": [
            (_shown_sentence(analysed, number), sentence.n_line_breaks > 0)
            for number, sentence in enumerate(analysed.sentences)
        ],
        "steps": steps,
        "attributions": attributions,
        "paragraphs": paragraphs,
        "gaps": np.take(kinds, scored.cuts + 2 * (0 if truth is None else truth)).tolist(),
        "boundaries": scored.boundaries.tolist(),
        "tools": _tools(scored, follows_answer, text),
        "status": text("correction_saved" if scored.is_corrected else "key_sentences_bold"),
        "figures": _metrics_table(scored, text),
        "legends": {
            "scores": [*marks, ("line", text("legend_threshold"))],
            "chains": [("line", text("legend_chains")), *marks],
        },
        "charts": text_charts(scored, point, text),
        "point": _point_data(scored, point, text)
        if analysed.n_points and point is not None
        else None,
    }


@lru_cache(8)  # most clicks leave the cuts as they are
def _outline(
    analysed: AnalysedText, cuts: tuple[bool, ...]
) -> tuple[list[SentenceGroup], list[int], list[str]]:
    divided = DividedText(analysed, np.array(cuts, np.bool_))
    paragraphs: list[SentenceGroup] = [
        {
            "first": paragraph.sentences.start,
            "stop": paragraph.sentences.stop,
            "heading": paragraph.heading,
            "keywords": [
                word for word in paragraph.keywords if word.lower() not in paragraph.heading.lower()
            ],
            "key_sentence": paragraph.key_sentence,
            "speakers": analysed.speakers(paragraph.sentences),
            "time": analysed.sentences[paragraph.sentences.start].time,
        }
        for paragraph in divided.paragraphs
    ]
    return paragraphs, divided.summariser.steps(), divided.attributions


def _shown_sentence(analysed: AnalysedText, number: int) -> str:
    """Give a sentence on one line, with no timestamps, and with its speaker where a turn starts."""
    speaker, said = analysed.sentences[number].speaker, unwrap(analysed.speech_text(number))
    starts_turn = speaker and (number == 0 or analysed.sentences[number - 1].speaker != speaker)
    return f"{speaker}: {said}" if starts_turn else said


def _tools(scored: ScoredText, follows_answer: bool, text: Translator) -> list[ToolButton]:
    """List the buttons above the text."""
    if scored.example is None:
        return [{"action": "accept", "label": text("accept_cuts")}] if scored.text.n_points else []
    return [
        {"action": "follow_model", "label": text("follow_model"), "is_on": not follows_answer},
        {"action": "follow_answer", "label": text("follow_answer"), "is_on": follows_answer},
        *[ToolButton(action="discard", label=text("discard_correction"))] * scored.is_corrected,
    ]


def _metrics_table(scored: ScoredText, text: Translator) -> AccuracyTable:
    """Measure the cuts against the true boundaries, or say why that cannot be done."""
    rows = []
    if not scored.text.n_points:
        caption = ""
    elif scored.example is None:
        caption = text("figures_need_answer")
    elif not scored.example.n_boundaries:
        caption = text("figures_no_boundary", n=int(scored.cuts.sum()))
    else:
        figures = measure(scored.scores, scored.cuts, scored.example)
        of_cuts = figures.own_recall, figures.own_precision, figures.own_f1
        rows = [
            [name, *("–" if math.isnan(value) else f"{value:.2f}" for value in values)]
            for name, values in (
                (text("own_cuts", n=int(scored.cuts.sum())), of_cuts),
                (text("top_fifth"), (figures.recall, figures.precision, figures.f1)),
            )
        ]
        is_training = scored.model.was_trained_on(scored.text)
        caption = text(
            "figures_training" if is_training else "figures_test", n=scored.example.n_boundaries
        )
        caption += text("figures_corrected") * (scored.is_corrected and not is_training)
    columns = ["", *(text.of(heading(name)) for name in ("recall", "precision", "f1"))]
    return {"caption": caption, "columns": columns, "rows": rows}


def _point_data(scored: ScoredText, point: int, text: Translator) -> PointView:
    """Describe the chosen point: the words around it, its rank, and its contributions."""
    before, after = (unwrap(scored.text.speech_text(number)) for number in (point, point + 1))
    score = float(scored.scores[point])
    rank = int(np.argmax(ranking(scored.scores) == point)) + 1
    standing = text("point_rank", rank=rank, n=len(scored.scores))
    if scored.model.boundary_share is None:
        standing += text("point_chance", chance=probabilities(scored.scores)[point])
    return {
        "number": point,
        "heading": text("point_heading", before=point + 1, after=point + 2),
        "before": "…" * (len(before) > _CONTEXT_LENGTH) + before[-_CONTEXT_LENGTH:],
        "after": after[:_CONTEXT_LENGTH] + "…" * (len(after) > _CONTEXT_LENGTH),
        "score": score,
        "standing": standing,
        "change": "remove"
        if scored.boundaries[point]
        else "accept"
        if scored.cuts[point]
        else "add",
        "families": families(scored.model, scored.text, point, text),
    }

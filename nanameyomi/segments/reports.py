"""A comparison as rows and tables, for the command line and the page alike."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from language.lead import headline
from nanameyomi.messages import Message
from nanameyomi.segments.study import Comparison
from segmentation.experiments import ORACLE, ORACLE_TRAINING, TEST, TRAINING, Result
from segmentation.measures import Figures
from segmentation.methods import CLUSTER_METHODS

Row = dict[str, Any]

# The paper's tables: their methods, and the parts that stand side by side.
_PAPER_TABLES = {
    2: (("hand",), (TEST,)),
    3: (("regression",), (TRAINING, TEST)),
    4: (("stepwise",), (TRAINING, TEST)),
    5: (tuple(CLUSTER_METHODS), (TRAINING, TEST)),
    6: (tuple(CLUSTER_METHODS), (ORACLE_TRAINING, ORACLE)),
}


class PaperTable(NamedTuple):
    number: int
    parts: tuple[str, ...]
    # Method, answers, and each part's recall and precision.
    rows: list[tuple[str, str, list[float]]]


@dataclass(frozen=True, eq=False)
class Report:
    """All that the page shows of a comparison, in values that JSON can hold.

    It waits on disk until it is fetched, so it knows texts by their fingerprints and has none of
    their words. Rows of tested methods that rank the points have a `curve` of recall and precision.
    """

    n_folds: int
    keeps_line_breaks: bool
    summary: list[Row]  # as `summary_rows`
    texts: list[Row]  # as `text_rows`, with a `fingerprint` and an empty `title`
    tables: list[PaperTable]
    notes: list[tuple[str, Message]]  # by answer set

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        tables = [PaperTable(*table) for table in stored["tables"]]
        notes = [(answers, Message(**note)) for answers, note in stored["notes"]]
        return replace(cls(**stored), tables=tables, notes=notes)


def make_report(comparison: Comparison) -> Report:
    results = [result for results in comparison.results.values() for result in results]
    by_text = [pair for result in results for pair in result.split_by_text().items()]
    summary = [
        row | _curve(result) for row, result in zip(summary_rows(comparison), results, strict=True)
    ]
    texts = [
        row | _curve(result) | {"title": "", "fingerprint": example.source.fingerprint}
        for row, (example, result) in zip(text_rows(comparison), by_text, strict=True)
    ]
    return Report(
        comparison.protocol.n_folds,
        comparison.keeps_line_breaks,
        summary,
        texts,
        paper_tables(comparison),
        comparison.notes,
    )


def _curve(result: Result) -> Row:
    has_curve = result.part == TEST and result.ranks and result.curve.size
    return {"curve": result.curve.tolist()} if has_curve else {}


def paper_tables(comparison: Comparison) -> list[PaperTable]:
    """Tables 2 to 6, as far as their methods were run."""
    figures = {
        (result.method, answers, result.part): (result.figures.recall, result.figures.precision)
        for answers, results in comparison.results.items()
        for result in results
        if not result.is_model
    }
    tables = []
    for number, (methods, parts) in _PAPER_TABLES.items():
        rows = [
            (
                method,
                answers,
                [value for part in parts for value in figures[method, answers, part]],
            )
            for method in methods
            for answers in comparison.results
            if all((method, answers, part) in figures for part in parts)
        ]
        tables.append(PaperTable(number, parts, rows))
    return [table for table in tables if table.rows]


def summary_rows(comparison: Comparison) -> list[Row]:
    """Means over the texts. A figure that does not exist is None."""
    return [
        _place(answers, result) | {"n_texts": len(result.by_text)} | _numbers(result.figures)
        for answers, results in comparison.results.items()
        for result in results
    ]


def text_rows(comparison: Comparison) -> list[Row]:
    return [
        _place(answers, result)
        | {
            "id": example.source.id,
            "title": headline(example.source.title, example.source.text),
            "n_points": example.text.n_points,
            "n_boundaries": example.n_boundaries,
        }
        | _numbers(figures)
        for answers, results in comparison.results.items()
        for result in results
        for example, figures in result.by_text.items()
    ]


def _place(answers: str, result: Result) -> Row:
    return {
        "answers": answers,
        "method": result.method,
        "is_model": result.is_model,
        "part": result.part,
    }


def _numbers(figures: Figures) -> Row:
    return {
        name: None if math.isnan(value) else round(value, 6)
        for name, value in figures._asdict().items()
    }

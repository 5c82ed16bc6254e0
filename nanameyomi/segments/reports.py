"""Lays out a comparison as rows and tables, for the API, the commands and the page alike."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from language.lead import headline
from nanameyomi.messages import Message
from nanameyomi.segments.dataset import MethodComparison
from segmentation.experiments import ORACLE, ORACLE_TRAINING, TEST, TRAINING, MethodResult
from segmentation.measures import Metrics
from segmentation.methods import BASELINES, CLUSTER_METHODS

ResultRow = dict[str, Any]

# The metrics that tables for people have room for. JSON and CSV have all of them.
SHOWN_METRICS = [name for name in Metrics._fields if name not in ("own_recall", "own_precision")]

_PAPER_METRICS = ("recall", "precision")
# The paper's tables by their numbers: the methods of each, and the parts that stand side by side.
_PAPER_TABLES = {
    2: (("hand",), (TEST,)),
    3: (("regression",), (TRAINING, TEST)),
    4: (("stepwise",), (TRAINING, TEST)),
    5: (tuple(CLUSTER_METHODS), (TRAINING, TEST)),
    6: (tuple(CLUSTER_METHODS), (ORACLE_TRAINING, ORACLE)),
}


class PaperTable(NamedTuple):
    """One of Mochizuki, Honda and Okumura's tables, filled in with the user's results."""

    number: int
    parts: tuple[str, ...]  # such as training and test, which stand side by side
    # Each row has a method, an answer set, and the figures that `columns` names.
    rows: list[tuple[str, str, list[float]]]

    @property
    def title(self) -> Message:
        return Message(f"paper_table_{self.number}")

    @property
    def columns(self) -> list[Message]:
        """The headings of the figures, such as "Training Recall"."""
        return [
            Message("paper_column", {"part": Message(f"in_{part}"), "measure": heading(metric)})
            for part in self.parts
            for metric in _PAPER_METRICS
        ]

    def cells(self) -> list[tuple[Any, ...]]:
        """Give each row flat: its method, its answer set, and then its figures."""
        return [(method, answers, *figures) for method, answers, figures in self.rows]


def heading(metric: str) -> Message:
    """Give the column heading for one of `SHOWN_METRICS`."""
    return Message(f"figure_{metric}")


@dataclass(frozen=True, eq=False)
class ComparisonReport:
    """All that the page shows of a comparison, in values that JSON can hold.

    It waits on disk until it is fetched, so it knows texts by their fingerprints and has none of
    their words. Rows of tested methods that rank the points have a `curve` of recall and precision.
    """

    n_folds: int
    keeps_line_breaks: bool
    summary: list[ResultRow]  # as `summary_rows`
    texts: list[ResultRow]  # as `text_rows`, with a `fingerprint` and an empty `title`
    tables: list[PaperTable]
    notes: list[tuple[str, Message]]  # by answer set

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        tables = [PaperTable(*table) for table in stored["tables"]]
        notes = [(answers, Message(**note)) for answers, note in stored["notes"]]
        return replace(cls(**stored), tables=tables, notes=notes)


def make_report(comparison: MethodComparison) -> ComparisonReport:
    """Reduce a comparison to what the page shows of it."""
    results = [result for results in comparison.results.values() for result in results]
    by_text = [pair for result in results for pair in result.split_by_text().items()]
    summary = [
        row | _curve(result) for row, result in zip(summary_rows(comparison), results, strict=True)
    ]
    texts = [
        row | _curve(result) | {"title": "", "fingerprint": example.source.fingerprint}
        for row, (example, result) in zip(text_rows(comparison), by_text, strict=True)
    ]
    return ComparisonReport(
        comparison.validation.n_folds,
        comparison.keeps_line_breaks,
        summary,
        texts,
        paper_tables(comparison),
        comparison.notes,
    )


def _curve(result: MethodResult) -> ResultRow:
    has_curve = result.part == TEST and result.has_ranking and result.curve.size
    return {"curve": result.curve.tolist()} if has_curve else {}


def curves(
    rows: Iterable[ResultRow], name_of: Callable[[ResultRow], str]
) -> dict[str, list[list[float]]]:
    """Gather a report's curves by name, with the models first and the baselines last."""
    ranked = [row for row in rows if "curve" in row]
    ranked.sort(key=lambda row: (not row["is_model"], row["method"] in BASELINES))
    return {name_of(row): row["curve"] for row in ranked}


def paper_tables(comparison: MethodComparison) -> list[PaperTable]:
    """Fill in Tables 2 to 6, as far as their methods were run."""
    figures = {
        (result.method, answers, result.part): [
            getattr(result.metrics, metric) for metric in _PAPER_METRICS
        ]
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


def summary_rows(comparison: MethodComparison) -> list[ResultRow]:
    """Give a row of means for each answer set, method and part. A missing metric is None."""
    return [
        _key_columns(answers, result)
        | {"n_texts": len(result.by_text)}
        | _metric_columns(result.metrics)
        for answers, results in comparison.results.items()
        for result in results
    ]


def text_rows(comparison: MethodComparison) -> list[ResultRow]:
    """Give the same rows as `summary_rows` for each text."""
    return [
        _key_columns(answers, result)
        | {
            "id": example.source.id,
            "title": headline(example.source.title, example.source.text),
            "n_points": example.text.n_points,
            "n_boundaries": example.n_boundaries,
        }
        | _metric_columns(figures)
        for answers, results in comparison.results.items()
        for result in results
        for example, figures in result.by_text.items()
    ]


def _key_columns(answers: str, result: MethodResult) -> ResultRow:
    return {
        "answers": answers,
        "method": result.method,
        "is_model": result.is_model,
        "part": result.part,
    }


def _metric_columns(figures: Metrics) -> ResultRow:
    return {
        name: None if math.isnan(value) else round(value, 6)
        for name, value in figures._asdict().items()
    }

"""A comparison as rows and tables, for the command line and the page alike."""

import math
from typing import Any, NamedTuple

from language.lead import headline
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

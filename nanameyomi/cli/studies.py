"""What `train` and `evaluate` do and print."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from nanameyomi.cli.output import print_json, print_table, tell
from nanameyomi.cli.segmenting import read_with_options
from nanameyomi.ingest.texts import read_labelled
from nanameyomi.messages import Message
from nanameyomi.progress import OnProgress
from nanameyomi.progress_display import showing
from nanameyomi.segments import models, reports, thesauri
from nanameyomi.segments.study import Comparison, Study
from segmentation import Model
from segmentation.experiments import ORACLE, ORACLE_TRAINING, TEST, TRAINING, Protocol
from segmentation.methods import BASELINES, PAPER_METHODS

_PART_NAMES = {TRAINING: "training", TEST: "test", ORACLE_TRAINING: "training", ORACLE: "oracle"}
_FIGURE_NAMES = {
    "recall": "recall", "precision": "precision", "f1": "F1",
    "near_recall": "near recall", "near_precision": "near precision",
    "f_at_true_count": "F at true count", "own_f1": "own F1",
    "pk": "Pk", "window_diff": "WindowDiff",
}  # fmt: skip
_LEGEND = """\
Recall, precision and F1 are for the top fifth of the points; near ones allow one sentence's error.
Own F1, Pk and WindowDiff are for the method's own cuts. Lower Pk and WindowDiff are better."""


def _open_study(
    progress: OnProgress, thesaurus: Path | None, voters: Sequence[str], **reading: Any
) -> Study:
    classes = thesauri.from_option(thesaurus)
    study = Study(read_with_options(read_labelled, **reading), classes, progress, voters)
    for note in study.notes:
        tell(note.text())
    return study


def train_model(
    out: Path, method: str, answers: str, alpha: float, note: str, **options: Any
) -> None:
    models.check_destination(out)
    with showing(True) as progress:
        model, examples = _open_study(progress, **options).train(method, answers, alpha)
    models.write(out, replace(model, note=note))
    _print_statistics(model)
    counts = {
        "n_texts": len(examples),
        "n_points": sum(example.text.n_points for example in examples),
        "n_boundaries": sum(int(example.truth.sum()) for example in examples),
    }
    tell(Message("model_written", {"file": str(out), **counts}).text())


def _print_statistics(model: Model) -> None:
    statistics = model.statistics
    rows: list[tuple[object, ...]]
    if statistics.steps:
        rows = [
            (number, *step[:2], step.f, f"{step.p:.2g}")
            for number, step in enumerate(statistics.steps, 1)
        ]
        print_table("Steps", ("step", "action", "cue", "F", "p"), rows)
    if statistics.significance or statistics.left_out:
        rows = [
            (cue, weights[0], *test[:2], f"{test.p:.2g}", "")
            if (test := statistics.significance.get(cue))
            else (
                cue,
                weights[0],
                None,
                None,
                None,
                statistics.left_out.get(cue, "").replace("_", " "),
            )
            for cue, weights in model.weights.items()
        ]
        print_table("Weights", ("cue", "weight", "standard error", "F", "p", "left out"), rows)


def print_evaluation(
    methods: Sequence[str],
    model_names: Sequence[str],
    answers: Sequence[str],
    folds: int,
    by_author: bool,
    alpha: float,
    keep_line_breaks: bool,
    per_text: bool,
    as_json: bool,
    **options: Any,
) -> None:
    chosen = {name: models.get_or_read(name) for name in model_names or [models.DEFAULT]}
    with showing(True) as progress:
        study = _open_study(progress, **options)
        comparison = study.compare(
            [*BASELINES, *dict.fromkeys(methods or (() if model_names else PAPER_METHODS))],
            chosen,
            Protocol(folds, by_author, alpha),
            answers or study.answer_sets,
            keep_line_breaks=keep_line_breaks,
        )
    rows = reports.text_rows(comparison) if per_text else reports.summary_rows(comparison)
    if as_json:
        for row in rows:
            print_json(row)
    else:
        if not per_text:
            _print_paper_tables(comparison)
        _print_rows(
            rows, ("id",) if per_text else ("n_texts",), has_sets=len(comparison.results) > 1
        )
    for name, note in comparison.notes:
        tell(f"Answer set {name}: {note.text()}" if len(comparison.results) > 1 else note.text())
    if methods and comparison.notes:  # they were asked for by name
        raise SystemExit(1)


def _print_paper_tables(comparison: Comparison) -> None:
    for number, parts, rows in reports.paper_tables(comparison):
        columns = [
            f"{_PART_NAMES[part]} {name}" for part in parts for name in ("recall", "precision")
        ]
        title = Message(f"paper_table_{number}").text()
        cells = [(method, answers, *figures) for method, answers, figures in rows]
        print_table(title, ("method", "answers", *columns), cells)


def _print_rows(rows: list[reports.Row], keys: tuple[str, ...], *, has_sets: bool) -> None:
    keys = ("method", *["answers"] * has_sets, *keys)
    titles = {
        TEST: "Test figures",
        TRAINING: "Training figures, on texts that the weights were fitted to",
    }
    for part, title in titles.items():
        cells = [
            [row[key] for key in (*keys, *_FIGURE_NAMES)] for row in rows if row["part"] == part
        ]
        if cells:
            heading = [key.removeprefix("n_") for key in keys]
            print_table(title, (*heading, *_FIGURE_NAMES.values()), cells)
    print(_LEGEND)

"""`nanameyomi.evaluate`: segmentation methods and models, measured side by side."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Unpack

from nanameyomi.api.arguments import PathLike, to_strings
from nanameyomi.api.display import frame_of
from nanameyomi.api.segmentation_arguments import Paths, TextOptions, check_range, check_training
from nanameyomi.api.segmentation_models import ModelLike, SegmentationModel, open_dataset, to_model
from nanameyomi.api.segmenting import to_translator
from nanameyomi.errors import UserError
from nanameyomi.figures.segmentation import curve_chart
from nanameyomi.figures.standalone import to_figure
from nanameyomi.messages import Message
from nanameyomi.progress_display import Progress, showing
from nanameyomi.segments import reports
from nanameyomi.segments.dataset import MethodComparison
from nanameyomi.segments.models import DEFAULT
from segmentation import Model
from segmentation.experiments import N_FOLDS, TEST, TRAINING, CrossValidation
from segmentation.labelled import MAJORITY
from segmentation.measures import Metrics
from segmentation.methods import BASELINES, DEFAULT_ALPHA, PAPER_METHODS

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

    from nanameyomi.ingest.frames import Data

Models = ModelLike | Iterable[ModelLike] | Mapping[str, ModelLike]
TitledTable = tuple[str, list[str], list[tuple[Any, ...]]]  # a title, the headings, and the rows

_MIN_FOLDS, _MAX_FOLDS = 2, 100


class Evaluation:
    """How well each method and model found the true boundaries. Get one from `evaluate`.

    In its tables, `part` is "test" for texts that the weights have not seen, and "training" for
    those that they were fitted to. docs/segmentation.md explains the other columns.

    Attributes:
        notes: A sentence for each reason why methods were left out, such as too few texts.
    """

    def __init__(self, comparison: MethodComparison) -> None:
        self._comparison = comparison
        self._has_several_sets = len(comparison.results) > 1
        self.notes = [
            Message("note_on_answers", {"name": name, "note": note}).text()
            if self._has_several_sets
            else note.text()
            for name, note in comparison.notes
        ]

    def __repr__(self) -> str:
        methods = dict.fromkeys(row["method"] for row in self.records())
        return f"<Evaluation of {', '.join(methods)}>"

    def summary(self) -> "DataFrame":
        """List the means over the texts, with a row for each answer set, method and part."""
        return _to_frame(self.records())

    def by_text(self) -> "DataFrame":
        """List the same for each text, with its `id`, `title`, `n_points` and `n_boundaries`."""
        return _to_frame(self.records(per_text=True))

    def paper_tables(self) -> dict[int, "DataFrame"]:
        """Give the paper's Tables 2 to 6 by their numbers, as far as their methods were run."""
        from pandas import DataFrame

        return {
            table.number: DataFrame(table.cells(), columns=_headings(table))
            for table in reports.paper_tables(self._comparison)
        }

    def plot(
        self,
        *,
        answers: str | None = None,
        id: str | None = None,
        language: Literal["en", "ja"] = "en",
    ) -> "Figure":
        """Draw each method's precision against its recall on the test texts.

        Args:
            answers: The answer set. By default it is the majority, or else the first.
            id: The one text to draw. By default the curves are means over all the texts.
            language: The language of the chart's own words.
        """
        sets = [*self._comparison.results]
        answers = answers or (MAJORITY if MAJORITY in sets else sets[0])
        if answers not in sets:
            raise UserError("bad_choice", name="answers", choices=", ".join(sets))
        report = reports.make_report(self._comparison)
        rows = report.summary if id is None else [row for row in report.texts if row["id"] == id]
        if not rows:
            raise UserError("no_such_text", id=id)
        curves = reports.curves((row for row in rows if row["answers"] == answers), _curve_name)
        text = to_translator(language)
        figure = to_figure(curve_chart(curves, text), text.of(Message("test_table")), "")
        return figure.update_layout(showlegend=True)

    def records(self, *, per_text: bool = False) -> list[dict[str, Any]]:
        """Give the lines that `nanameyomi evaluate --json` prints, as plain dicts."""
        return (reports.text_rows if per_text else reports.summary_rows)(self._comparison)

    def titled_tables(self, *, per_text: bool = False) -> list[TitledTable]:
        """Give the tables that `nanameyomi evaluate` prints."""
        paper_tables = [] if per_text else reports.paper_tables(self._comparison)
        tables = [(table.title.text(), _headings(table), table.cells()) for table in paper_tables]
        keys = ["method", *["answers"] * self._has_several_sets, "id" if per_text else "n_texts"]
        headings = [key.removeprefix("n_") for key in keys]
        headings += [reports.heading(metric).text() for metric in reports.SHOWN_METRICS]
        records, columns = self.records(per_text=per_text), [*keys, *reports.SHOWN_METRICS]
        titles = {TEST: Message("test_table"), TRAINING: Message("training_table")}
        for part, title in titles.items():
            rows = [tuple(row[key] for key in columns) for row in records if row["part"] == part]
            if rows:
                tables.append((title.text(), headings, rows))
        return tables


def evaluate(
    data: "Data | None" = None,
    *,
    paths: Paths = (),
    methods: str | Iterable[str] = (),
    models: Models = (),
    answers: str | Iterable[str] = (),
    voters: str | Iterable[str] = (),
    folds: int = N_FOLDS,
    by_author: bool = False,
    keep_line_breaks: bool = False,
    alpha: float = DEFAULT_ALPHA,
    thesaurus: PathLike | None = None,
    progress: Progress = True,
    **options: Unpack[TextOptions],
) -> Evaluation:
    """Measure methods and models on texts whose boundaries are known, beside three baselines.

    Args:
        data: It, `paths`, `voters`, `alpha`, `thesaurus`, `progress` and the options are as for
            `SegmentationModel.train`.
        methods: Those to cross-validate. By default they are the paper's, unless models are given.
        models: Those to test as they are, by default "default". A dict gives each a name.
        answers: The answer sets to measure against. By default they are each set and the majority.
        folds: The number of folds of the cross-validation.
        by_author: Whether to keep each author's texts in one fold.
        keep_line_breaks: By default the line breaks are removed, as in the paper.

    Example:
        >>> evaluate(paths="held-out.jsonl", models=["default", "mine"]).summary()
    """
    chosen_methods = [*dict.fromkeys(to_strings(methods))]
    check_training(chosen_methods, alpha)
    check_range("folds", folds, _MIN_FOLDS, _MAX_FOLDS)
    if not (named_models := _to_named_models(models)):
        named_models = _to_named_models(DEFAULT)
        chosen_methods = chosen_methods or [*PAPER_METHODS]
    with showing(progress) as report:
        dataset = open_dataset(data, paths, thesaurus, voters, report, options)
        comparison = dataset.compare(
            [*BASELINES, *chosen_methods],
            named_models,
            CrossValidation(folds, by_author, alpha),
            to_strings(answers) or dataset.answer_sets,
            keep_line_breaks=keep_line_breaks,
        )
    return Evaluation(comparison)


def _to_named_models(given: Models) -> dict[str, Model]:
    """Name each model. One that has no name yet is called by its place, such as "model 2"."""
    if isinstance(given, Mapping):
        return {name: to_model(model).model for name, model in given.items()}
    listed = [given] if isinstance(given, SegmentationModel | str | os.PathLike) else given
    opened = enumerate(map(to_model, listed), 1)
    return {model.name or f"model {number}": model.model for number, model in opened}


def _to_frame(records: list[dict[str, Any]]) -> "DataFrame":
    return frame_of(records, Metrics._fields).astype(dict.fromkeys(Metrics._fields, float))


def _headings(table: reports.PaperTable) -> list[str]:
    return ["method", "answers", *(column.text() for column in table.columns)]


def _curve_name(row: reports.ResultRow) -> str:
    """Tell a model from a method of the same name, as there are with "hand"."""
    return f"{row['method']} (model)" if row["is_model"] else str(row["method"])

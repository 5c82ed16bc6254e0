"""`nanameyomi.SegmentationModel`: training, inspecting, saving and moving segmentation models."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from nanameyomi.api.arguments import PathLike, check_known, to_strings
from nanameyomi.api.display import frame_of
from nanameyomi.api.segmentation_arguments import (
    Paths,
    TextOptions,
    check_training,
    note_listener,
    read_with,
    to_thesaurus,
)
from nanameyomi.ingest.texts import read_labelled
from nanameyomi.progress import OnProgress
from nanameyomi.progress_display import Progress, showing
from nanameyomi.segments import models
from nanameyomi.segments.errors import as_user_errors
from segmentation import Model
from segmentation.cues.catalogue import family
from segmentation.labelled import MAJORITY
from segmentation.methods import DEFAULT_ALPHA
from segmentation.model import SelectionStep, Significance

if TYPE_CHECKING:
    from pandas import DataFrame

    from nanameyomi.ingest.frames import Data
    from nanameyomi.segments.dataset import LabelledDataset


@dataclass(frozen=True, eq=False, repr=False)
class SegmentationModel:
    """A weight for each cue, by which points are scored. Get one from `open`, `read` or `train`.

    A model never changes. The Segment page and the commands see those that have been saved.

    Attributes:
        name: What it was opened or saved as. It is empty for one that is new or edited.
        counts: The `n_texts`, `n_points` and `n_boundaries` learnt from, if `train` made it.

    Example:
        >>> model = SegmentationModel.train(paths="essays.jsonl", method="stepwise").save("mine")
        >>> model.weights().nsmallest(5, "p")
    """

    model: Model
    name: str = ""
    counts: dict[str, int] = field(default_factory=dict)

    @classmethod
    @as_user_errors()
    def open(cls, name: str = models.DEFAULT) -> Self:
        """Open "default", "hand" or a saved model."""
        return cls(models.get(name), name)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read a model's file. To import it, go on to `save` it."""
        file = Path(path).expanduser()
        return cls(models.read(file.name, file), str(path))

    @classmethod
    @as_user_errors()
    def all(cls) -> list[Self]:
        """Open the built-in models, and then the saved ones from the oldest on."""
        return [cls.open(name) for name in models.names()]

    @classmethod
    def train(
        cls,
        data: "Data | None" = None,
        *,
        paths: Paths = (),
        method: str = "adapted",
        answers: str = MAJORITY,
        voters: str | Iterable[str] = (),
        alpha: float = DEFAULT_ALPHA,
        thesaurus: PathLike | None = None,
        note: str = "",
        out: PathLike | None = None,
        progress: Progress = True,
        **options: Unpack[TextOptions],
    ) -> Self:
        """Train a model on texts whose boundaries are known.

        Args:
            data: A DataFrame, or a list of dicts, with `text` and `boundaries` or with `sections`.
                Strings may mark their boundaries with headings or lines of `---`.
            paths: Files or folders of labelled texts, as in docs/files.md.
            method: "adapted" starts from the default model, which suits a few texts.
                docs/segmentation.md describes the others.
            answers: The answer set to learn, if the texts have several.
            voters: The only answer sets that count toward the majority.
            alpha: The significance level of "stepwise".
            thesaurus: A file for the lexical chains, or the name of one that has been loaded.
            note: A line to keep in the model's file, such as the texts' credits.
            out: A file to export the model to. It is checked before the work begins.
            progress: True draws a bar, False is silent, and a function is told each stage.
            **options: `text_column`, `encoding` and `on_note`.

        Example:
            >>> SegmentationModel.train(list_corrections()).save("my cuts")
        """
        check_training([method], alpha)
        if out is not None:
            models.check_destination(Path(out).expanduser())
        with showing(progress) as report:
            dataset = open_dataset(data, paths, thesaurus, voters, report, options)
            model, examples = dataset.train(method, answers, alpha)
        counts = {
            "n_texts": len(examples),
            "n_points": sum(example.text.n_points for example in examples),
            "n_boundaries": sum(int(example.truth.sum()) for example in examples),
        }
        trained = cls(replace(model, note=note), counts=counts)
        if out is not None:
            trained.export(out)
        return trained

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<SegmentationModel{name}: {self.model.method}, {len(self.model.weights):,} cues>"

    @as_user_errors()
    def save(self, name: str) -> Self:
        """Store the model under a name that no other has, and return it with that name."""
        return replace(self, name=models.save(name, self.model))

    @as_user_errors()
    def export(self, path: PathLike) -> None:
        """Write the model's JSON file. It replaces another model, but no other kind of file."""
        models.write(Path(path).expanduser(), self.model)

    def with_weights(self, weights: Mapping[str, float | Iterable[float]]) -> Self:
        """Make a copy in which these cues have other weights.

        Args:
            weights: By cue, one number for all of the model's columns, or a number for each.

        Example:
            >>> SegmentationModel.open("hand").with_weights({"next/conjunction/change": 10})
        """
        return type(self)(models.with_weights(self.model, weights))

    def weights(self) -> "DataFrame":
        """List the cues, with their families and their weights in each of the model's columns.

        A model of one column calls it `weight`. The paper's regressions also fill in
        `standard_error`, `f` and `p`, or say in `left_out` why a cue has no test.
        """
        columns = ["cue", "family", *self.weight_columns, *Significance._fields, "left_out"]
        frame = frame_of(self.weight_records(), columns).set_index("cue")
        return frame.astype(dict.fromkeys(Significance._fields, float))

    def steps(self) -> "DataFrame":
        """List what stepwise selection added and removed, with each step's `f` and `p`."""
        return frame_of(self.step_records(), ["step", *SelectionStep._fields])

    @property
    def weight_columns(self) -> tuple[str, ...]:
        return self.model.columns if len(self.model.columns) > 1 else ("weight",)

    def weight_records(self) -> list[dict[str, Any]]:
        """Give the rows of `weights` as plain dicts, without pandas."""
        tests, left_out = self.model.statistics.significance, self.model.statistics.left_out
        return [
            {"cue": cue, "family": family(cue)}
            | dict(zip(self.weight_columns, weights, strict=True))
            | (tests[cue]._asdict() if cue in tests else dict.fromkeys(Significance._fields))
            | {"left_out": left_out.get(cue, "")}
            for cue, weights in self.model.weights.items()
        ]

    def step_records(self) -> list[dict[str, Any]]:
        """Give the rows of `steps` as plain dicts, without pandas."""
        steps = enumerate(self.model.statistics.steps, 1)
        return [{"step": number, **step._asdict()} for number, step in steps]

    def to_record(self) -> dict[str, Any]:
        """Give the model's row of `list_models`."""
        return {
            "name": self.name,
            "method": self.model.method,
            "n_cues": len(self.model.weights),
            "n_texts": models.n_training_texts(self.model),
        }


ModelLike = SegmentationModel | PathLike


def list_models() -> "DataFrame":
    """List the built-in and the saved models: `name`, `method`, `n_cues` and `n_texts`."""
    return frame_of((model.to_record() for model in SegmentationModel.all()), ())


@as_user_errors()
def delete_model(name: str) -> None:
    """Delete a saved model for good."""
    models.delete(name)


def to_model(given: ModelLike) -> SegmentationModel:
    """Open a `model` argument. A file comes after the built-in models and before a saved one."""
    if isinstance(given, SegmentationModel):
        return given
    if not isinstance(given, str):
        return SegmentationModel.read(given)
    is_file = given not in models.BUILT_IN and Path(given).is_file()
    return SegmentationModel.read(given) if is_file else SegmentationModel.open(given)


def open_dataset(
    data: "Data | None",
    paths: Paths,
    thesaurus: PathLike | None,
    voters: str | Iterable[str],
    on_progress: OnProgress,
    options: TextOptions,
) -> "LabelledDataset":
    """Read labelled texts for training or evaluation, and tell of those that are left out."""
    from nanameyomi.segments.dataset import LabelledDataset  # loads SciPy, which scoring does not

    check_known(options, TextOptions)
    texts = read_with(read_labelled, data, paths, options)
    dataset = LabelledDataset(texts, to_thesaurus(thesaurus), on_progress, to_strings(voters))
    for note in dataset.notes:
        note_listener(options)(note.text())
    return dataset

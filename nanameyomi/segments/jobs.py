"""Runs the page's training and comparisons as background jobs."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from nanameyomi.build.jobs.job import Job, JobOutcome, JobRequest, list_jobs, start
from nanameyomi.errors import UserError
from nanameyomi.progress import OnProgress
from nanameyomi.read_only import check_writable, is_read_only
from nanameyomi.segments import models, reports, thesauri
from nanameyomi.segments.dataset import LabelledDataset
from nanameyomi.segments.errors import as_user_errors
from nanameyomi.storage.names import clean_name
from segmentation import Model, Thesaurus, read_model, write_model
from segmentation.experiments import CrossValidation
from segmentation.labelled import LabelledText

_TEXTS_INPUT, _MODELS_INPUT = range(2)  # the numbers of the inputs
_DEMO_KEEPS_SECONDS = 3600  # after which a demo's visitor is taken to have left


@dataclass(frozen=True)
class TrainingRequest(JobRequest):
    """Trains a model and saves it. The result has its `name` and `n_texts`."""

    name: str
    thesaurus: str
    method: str
    answers: str
    alpha: float

    def run(self, input_path: Callable[[int], Path], on_progress: OnProgress) -> JobOutcome:
        with as_user_errors():
            dataset = _open_dataset(input_path(_TEXTS_INPUT), self.thesaurus, on_progress)
            model, examples = dataset.train(self.method, self.answers, self.alpha)
            on_progress("save", 1)  # the last moment at which it can be cancelled
            # If the name has been taken since the start, the work is kept under another.
            name = models.free_name(self.name) if self.name in models.names() else self.name
            return JobOutcome(result={"name": models.save(name, model), "n_texts": len(examples)})


@dataclass(frozen=True)
class ComparisonRequest(JobRequest):
    """Compares methods and models. The result has the fields of a `ComparisonReport`."""

    thesaurus: str
    methods: list[str]
    validation: dict[str, Any]
    keeps_line_breaks: bool
    digest: str = ""  # of its `ComparisonConditions`

    def run(self, input_path: Callable[[int], Path], on_progress: OnProgress) -> JobOutcome:
        with as_user_errors():
            dataset = _open_dataset(input_path(_TEXTS_INPUT), self.thesaurus, on_progress)
            documents = json.loads(input_path(_MODELS_INPUT).read_bytes())
            comparison = dataset.compare(
                self.methods,
                {name: read_model(name, document) for name, document in documents.items()},
                CrossValidation(**self.validation),
                dataset.answer_sets,
                keep_line_breaks=self.keeps_line_breaks,
            )
            return JobOutcome(result=asdict(reports.make_report(comparison)))


def start_training(
    name: str,
    texts: Sequence[LabelledText],
    thesaurus: Thesaurus,
    method: str,
    answers: str,
    alpha: float,
) -> Job[TrainingRequest]:
    """Start to train a model, once it is clear that it could be saved under this name."""
    check_writable()
    if (name := clean_name(name)) in models.names():
        raise UserError("model_name_taken", name=name)
    with as_user_errors():
        return start(
            TrainingRequest(name, thesaurus.name, method, answers, alpha), [_texts_as_json(texts)]
        )


class ComparisonConditions(NamedTuple):
    """All that a comparison's figures depend on."""

    texts: Sequence[LabelledText]
    thesaurus: Thesaurus
    methods: Sequence[str]
    named_models: Mapping[str, Model]
    validation: CrossValidation
    keeps_line_breaks: bool

    def digest(self) -> str:
        """Hash the conditions, so that a page can tell whether its results are still current."""
        described = [
            sorted((text.fingerprint, sorted(text.answers.items())) for text in self.texts),
            self.thesaurus.name,
            sorted(self.methods),
            sorted(map(_digest_of_model, self.named_models.values())),
            asdict(self.validation),
            self.keeps_line_breaks,
        ]
        return hashlib.sha256(json.dumps(described).encode()).hexdigest()


@lru_cache(16)
def _digest_of_model(model: Model) -> str:
    return hashlib.sha256(write_model(model).encode()).hexdigest()


def start_comparing(conditions: ComparisonConditions) -> Job[ComparisonRequest]:
    """Start a comparison. It stores nothing, so a read-only server runs it too."""
    texts, thesaurus, methods, named_models, validation, keeps_line_breaks = conditions
    request = ComparisonRequest(
        thesaurus.name, [*methods], asdict(validation), keeps_line_breaks, conditions.digest()
    )
    documents = {name: write_model(model) for name, model in named_models.items()}
    with as_user_errors():
        if is_read_only():
            _dismiss_abandoned()
        return start(request, [_texts_as_json(texts), json.dumps(documents).encode()])


def _dismiss_abandoned() -> None:
    """Dismiss a demo's old jobs, which only a visitor who has since left could see."""
    for job in list_jobs(ComparisonRequest):
        if job.started < time.time() - _DEMO_KEEPS_SECONDS and job.status().state != "running":
            job.dismiss()


def _texts_as_json(texts: Sequence[LabelledText]) -> bytes:
    return json.dumps([asdict(text) for text in texts]).encode()


def _open_dataset(path: Path, thesaurus: str, on_progress: OnProgress) -> LabelledDataset:
    texts = []
    for stored in json.loads(path.read_bytes()):
        answers = {name: tuple(offsets) for name, offsets in stored.pop("answers").items()}
        texts.append(LabelledText(**stored, answers=answers))
    return LabelledDataset(texts, thesauri.get(thesaurus), on_progress)

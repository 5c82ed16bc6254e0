"""Trains and compares methods on a set of labelled texts, and reports the progress."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from nanameyomi.errors import UserError
from nanameyomi.messages import Message
from nanameyomi.progress import OnProgress
from nanameyomi.segments import thesauri
from nanameyomi.segments.errors import as_user_errors
from segmentation import AnalysedText, Model, Thesaurus, experiments, training
from segmentation.cues import paper
from segmentation.experiments import CrossValidation, MethodResult
from segmentation.labelled import (
    Example,
    LabelledText,
    analyse,
    answer_sets,
    examples_of,
    merge_answers,
)


@dataclass(eq=False)
class MethodComparison:
    """The results of some methods and models, with the settings that gave them."""

    validation: CrossValidation
    keeps_line_breaks: bool
    results: dict[str, list[MethodResult]] = field(default_factory=dict)  # by answer set
    # By answer set, why a method is missing.
    notes: list[tuple[str, Message]] = field(default_factory=list)


class LabelledDataset:
    """Labelled texts, each analysed once however many methods and answer sets use it."""

    def __init__(
        self,
        texts: Iterable[LabelledText],
        thesaurus: Thesaurus,
        progress: OnProgress,
        voters: Sequence[str] = (),
    ) -> None:
        merged = merge_answers(texts)
        self._texts = [text for text in merged if text.answers]
        self._thesaurus = thesaurus
        self._progress = progress
        self._voters = voters
        self._analysed: dict[tuple[Thesaurus, bool], list[tuple[LabelledText, AnalysedText]]] = {}
        if not self._texts:
            raise UserError("no_labelled_texts")
        n_unlabelled = len(merged) - len(self._texts)
        self.notes = [Message("unlabelled_texts", {"n": n_unlabelled})] if n_unlabelled else []
        self.answer_sets = answer_sets(self._texts)

    @as_user_errors()
    def train(self, method: str, answers: str, alpha: float) -> tuple[Model, list[Example]]:
        """Train a model and return it with its examples. Line breaks stay, as they are cues."""
        examples = self._examples(answers, self._thesaurus, keep_line_breaks=True)
        progress = partial(self._progress, "training")
        progress(0)
        model = training.train(method, examples, alpha=alpha, on_progress=progress)
        if method == "stepwise" and not model.statistics.significance.keys() & {*paper.NAMES}:
            raise UserError("no_cue_selected", alpha=alpha)
        return model, examples

    @as_user_errors()
    def compare(
        self,
        methods: Sequence[str],
        models: Mapping[str, Model],
        validation: CrossValidation,
        answers: Sequence[str],
        *,
        keep_line_breaks: bool,
    ) -> MethodComparison:
        """Measure methods and models. One that these texts cannot support gets a note instead."""
        comparison = MethodComparison(validation, keep_line_breaks)
        examples = {
            name: self._examples(name, self._thesaurus, keep_line_breaks) for name in answers
        }
        runs = [(name, method) for name in answers for method in methods]
        for n_done, (name, method) in enumerate(runs):

            def progress(share_done: float, n_done: int = n_done) -> None:
                self._progress("comparing", (n_done + share_done) / len(runs))

            progress(0)
            try:
                with as_user_errors():
                    results = experiments.run_method(method, examples[name], validation, progress)
                comparison.results.setdefault(name, []).extend(results)
            except UserError as error:
                if (name, error.message) not in comparison.notes:
                    comparison.notes.append((name, error.message))
        for name in answers:
            for model_name, model in models.items():
                thesaurus = thesauri.for_model(model, self._thesaurus)
                results = experiments.apply_model(
                    model_name, model, self._examples(name, thesaurus, keep_line_breaks)
                )
                comparison.results.setdefault(name, []).extend(results)
        return comparison

    def _examples(
        self, answers: str, thesaurus: Thesaurus, keep_line_breaks: bool
    ) -> list[Example]:
        key = thesaurus, keep_line_breaks
        if key not in self._analysed:
            analysed = []
            for n_done, text in enumerate(self._texts):
                self._progress("sentences", n_done / len(self._texts))
                analysed.append((text, analyse(text, thesaurus, keep_line_breaks=keep_line_breaks)))
            self._analysed[key] = analysed
        if examples := examples_of(self._analysed[key], answers, self._voters):
            return examples
        raise UserError("no_points")

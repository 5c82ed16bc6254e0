"""Measures how well segmentation finds the sections that authors made."""

from pathlib import Path

from benchmarks import common
from nanameyomi.ingest import ReadOptions, Receipt
from nanameyomi.ingest.texts import read_labelled
from segmentation import Thesaurus, default_model, read_thesaurus
from segmentation.experiments import (
    TEST,
    CrossValidation,
    MethodResult,
    Prediction,
    apply_model,
    run_method,
)
from segmentation.labelled import (
    MAJORITY,
    UNNAMED,
    Example,
    LabelledText,
    analyse,
    examples_of,
    join_sections,
)
from segmentation.methods import BASELINES
from segmentation.model import top
from segmentation.thesaurus import BUILT_IN

GENRES = ("essays", "wiki")
COLUMNS = ("F", "recall", "precision", "own F1", "Pk", "WindowDiff")


class RepetitionOnly(Thesaurus):
    def senses(self, lemma: str) -> tuple[str, ...]:
        return ()


def load(
    data: Path, name: str, thesaurus: Thesaurus = BUILT_IN, *, lines: bool = False
) -> list[Example]:
    path = data / "sections" / f"{name}.jsonl.gz"
    return prepare(
        [*read_labelled([(path.name, path)], ReadOptions(), Receipt())], thesaurus, lines=lines
    )


def prepare(texts: list[LabelledText], thesaurus: Thesaurus, *, lines: bool) -> list[Example]:
    return examples_of(
        [(text, analyse(text, thesaurus, keep_line_breaks=lines)) for text in texts], MAJORITY
    )


def report(name: str, label: str, results: list[MethodResult]) -> None:
    (metrics,) = (result.metrics for result in results if result.part == TEST)
    values = (
        metrics.f_at_true_count,
        *metrics[:2],
        metrics.own_f1,
        metrics.pk,
        metrics.window_diff,
    )
    common.row(name, label, *(f"{value:.3f}".replace("nan", "") for value in values))


def report_baselines(name: str, examples: list[Example]) -> None:
    for method in BASELINES:
        report(name, method, results := run_method(method, examples, CrossValidation()))
    told = [
        Prediction(example, scores, top(scores, example.n_boundaries))
        for example, scores, _ in results[0].predictions
    ]
    report(name, "texttiling, told the true count", [MethodResult("", TEST, told)])


def english(data: Path) -> list[LabelledText]:
    """Translate wiki-dev's articles, keeping each line in the section of its original."""
    originals = {
        row["id"]: row for row in common.read_jsonl(data / "sections" / "wiki-dev.jsonl.gz")
    }
    texts = []
    for row in common.read_jsonl(data / "parallel" / "kyoto.jsonl.gz"):
        if row["id"] in originals:
            sections = ["".join(section) for section in originals[row["id"]]["sections"]]
            translated: list[list[str]] = [[] for _ in sections]
            current = 0
            for line, translation in zip(
                row["text"].split("\n"), row["translation"].split("\n"), strict=True
            ):
                found = [
                    place for place in range(current, len(sections)) if line in sections[place]
                ]
                if found and line.endswith("。"):  # and so is no heading
                    translated[current := found[0]].append(translation)
            text, offsets = join_sections(translated)
            texts.append(LabelledText(row["id"], "", text, {UNNAMED: offsets}))
    return texts


def default_on_dev(data: Path) -> None:
    common.heading("Texts", "Method", *COLUMNS)
    for name in (f"{genre}-dev" for genre in GENRES):
        report_baselines(name, examples := load(data, name))
        report(name, "**default**", apply_model("", default_model(), examples))
        report(
            name,
            "default, line breaks kept",
            apply_model("", default_model(), load(data, name, lines=True)),
        )
    examples = prepare(english(data), BUILT_IN, lines=False)
    report_baselines(name := f"{len(examples)} of wiki-dev in English", examples)
    report(name, "**default**", apply_model("", default_model(), examples))


def thesauri(data: Path) -> None:
    files = {"Sudachi": "sudachi-synonyms.txt.gz", "WordNet": "wn-data-jpn.tab.gz"}
    kinds = {"repetition": RepetitionOnly(), "+ kanji stems (built in)": BUILT_IN} | {
        f"+ {name}": read_thesaurus(name, common.read_text(data / "thesaurus" / file))
        for name, file in files.items()
    }
    common.heading("Chains", *(f"{genre}: nouns in chains, F, recall" for genre in GENRES))
    for label, thesaurus in kinds.items():
        cells = []
        for genre in GENRES:
            examples = load(data, f"{genre}-train", thesaurus)
            n_links = sum(len(example.text.chains.word) for example in examples)
            n_nouns = sum(example.text.word_table.records["is_noun"].sum() for example in examples)
            metrics = run_method("regression", examples, CrossValidation(by_author=True))[
                -1
            ].metrics
            cells.append(
                f"{n_links / n_nouns:.0%}, {metrics.f_at_true_count:.3f}, {metrics.recall:.3f}"
            )
        common.row(label, *cells)


def cross_validation(data: Path) -> None:
    """Cross-validate with one model for both genres in each fold, as the default is trained."""
    by_genre = {genre: load(data, f"{genre}-train") for genre in GENRES}
    everything = [example for examples in by_genre.values() for example in examples]
    tested = run_method("logistic", everything, CrossValidation(4, by_author=True))[-1]
    common.heading("Texts", "Method", *COLUMNS)
    for genre, examples in by_genre.items():
        report_baselines(f"{genre}-train", examples)
        of_genre = [
            prediction for prediction in tested.predictions if prediction.example in examples
        ]
        report(f"{genre}-train", "**logistic**", [MethodResult("", tested.part, of_genre)])


def main() -> None:
    benchmarks = {"dev": default_on_dev, "thesauri": thesauri, "folds": cross_validation}
    arguments = common.parser(__doc__)
    arguments.add_argument("--only", choices=benchmarks)
    options = arguments.parse_args()
    for name, benchmark in benchmarks.items():
        if options.only in (None, name):
            benchmark(options.data)


if __name__ == "__main__":
    main()

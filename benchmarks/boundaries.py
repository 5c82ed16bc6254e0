"""Measures how well segmentation finds the sections that authors made."""

from collections.abc import Iterable
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from benchmarks import bulletins, common
from nanameyomi.ingest import ReadOptions, Receipt
from nanameyomi.ingest.texts import read_labelled
from segmentation import AnalysedText, Thesaurus, default_model, read_thesaurus
from segmentation.cues import Indices
from segmentation.experiments import (
    TEST,
    CrossValidation,
    MethodResult,
    Prediction,
    apply_model,
    run_method,
)
from segmentation.folds import make_folds
from segmentation.kind_training import train_column, with_kinds, without_kinds
from segmentation.kinds import BULLETIN, KINDS, OTHER_LANGUAGE_BULLETIN, SPEECH
from segmentation.labelled import (
    MAJORITY,
    UNNAMED,
    Example,
    LabelledText,
    analyse,
    examples_of,
    join_sections,
)
from segmentation.measures import window_errors
from segmentation.methods import BASELINES
from segmentation.model import top
from segmentation.thesaurus import BUILT_IN

GENRES = ("essays", "wiki")
COLUMNS = ("F", "recall", "precision", "own F1", "Pk", "WindowDiff")


class RepetitionOnly(Thesaurus):
    def senses(self, lemmas: Iterable[str]) -> list[tuple[str, ...]]:
        return [() for _ in lemmas]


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


def default_on_bulletins(data: Path) -> None:
    sets = {"bulletins-dev": load(data, "bulletins-dev")}
    for name in ("ntrex", "kyoto"):
        articles = bulletins.english_articles(data, name, held_out=True)
        middles = [article[max(len(article) - 11, 0) // 2 :] for article in articles]
        for part, stories in (("openings", articles), ("middles", middles)):
            made = map(bulletins.as_prose, bulletins.standard_bulletins(stories, 100, seed=7))
            sets[f"English, {name}'s {part}"] = prepare([*made], BUILT_IN, lines=False)
    common.heading("Texts", "Method", *COLUMNS)
    for name, examples in sets.items():
        report(name, "**default**", apply_model("", default_model(), examples))
        report(name, "texttiling", run_method("texttiling", examples, CrossValidation()))


def bulletins_in_folds(data: Path) -> None:
    """Train and test on the training articles, in three folds with no article on both sides."""
    prose = without_kinds(default_model())
    english = (bulletins.english_articles(data, n, held_out=False) for n in ("ntrex", "kyoto"))
    common.heading("Texts", "Method", *COLUMNS)
    for kind, articles in (
        (BULLETIN, bulletins.japanese_articles(data, "wikinews")),
        (OTHER_LANGUAGE_BULLETIN, [*chain.from_iterable(english)]),
    ):
        predictions = []
        for fold in range(3):
            others = [article for number, article in enumerate(articles) if number % 3 != fold]
            made = (
                bulletins.varied_bulletins(others, 250, fold, excerpt_share=0.3),
                bulletins.standard_bulletins(articles[fold::3], 40, fold),
            )
            training, tested = (
                prepare([*map(bulletins.as_prose, part)], BUILT_IN, lines=False) for part in made
            )
            singles = [AnalysedText(" ".join(article)) for article in others[:250]]
            column = train_column(kind, prose, training, singles)
            model = with_kinds(prose, dict.fromkeys(KINDS, column))
            predictions += apply_model("", model, tested)[0].predictions
        report(kind, "in 3 folds by article", [MethodResult("", TEST, predictions)])


def default_on_captions(data: Path) -> None:
    """Measure on the sentences of the punctuated text, so that a missed sentence end is an error.

    Each cut counts for the true sentence end that is nearest to it.
    """
    model, originals = default_model(), load(data, "bulletins-dev")
    common.heading("bulletins-dev without punctuation", "Pk", "Sentence ends: recall", "precision")
    for style in bulletins.CAPTION_STYLES:
        errors, n_right, n_true, n_found = [], 0, 0, 0
        for original in originals:
            sentences = [*map(original.text.sentence_text, range(original.text.n_points + 1))]
            edges = [0, *(np.flatnonzero(original.truth) + 1), len(sentences)]
            stories = [sentences[start:stop] for start, stop in pairwise(edges)]
            text = AnalysedText(bulletins.as_captions(stories, style).text)
            true_ends, ends = _n_letters_before(original.text), _n_letters_before(text)
            cuts = np.zeros(len(true_ends), np.bool_)
            cuts[abs(ends[model.cuts(model.scores(text)), None] - true_ends).argmin(axis=1)] = True
            errors.append(window_errors(cuts, original.truth)[0])
            n_right += len(np.intersect1d(ends, true_ends))
            n_true, n_found = n_true + len(true_ends), n_found + len(ends)
        figures = np.mean(errors), n_right / n_true, n_right / max(n_found, 1)
        common.row(style, *(f"{figure:.3f}" for figure in figures))


def _n_letters_before(text: AnalysedText) -> Indices:
    return np.cumsum([0, *map(str.isalnum, text.text)])[text.offsets]


def default_on_speeches(data: Path) -> None:
    """The default was trained on these, so its column is also trained again without each fold."""
    speeches, default = load(data, "speeches-dev"), default_model()
    prose = without_kinds(default)
    others = [example.text for genre in GENRES for example in load(data, f"{genre}-dev")]
    predictions = []
    for fold in make_folds(speeches, 7, by_author=True):
        column = train_column(SPEECH, prose, [one for one in speeches if one not in fold], others)
        model = with_kinds(prose, dict.fromkeys(KINDS, column))
        predictions += apply_model("", model, fold)[0].predictions
    trained = [one for result in apply_model("", default, speeches) for one in result.predictions]
    common.heading("Texts", "Method", *COLUMNS)
    report("speeches-dev", "**in 7 folds by speaker**", [MethodResult("", TEST, predictions)])
    report("speeches-dev", "default, trained on them", [MethodResult("", TEST, trained)])
    report_baselines("speeches-dev", speeches)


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
    benchmarks = {
        "dev": default_on_dev,
        "bulletins": default_on_bulletins,
        "bulletin-folds": bulletins_in_folds,
        "captions": default_on_captions,
        "speeches": default_on_speeches,
        "thesauri": thesauri,
        "folds": cross_validation,
    }
    arguments = common.parser(__doc__)
    arguments.add_argument("--only", choices=benchmarks)
    options = arguments.parse_args()
    for name, benchmark in benchmarks.items():
        if options.only in (None, name):
            benchmark(options.data)


if __name__ == "__main__":
    main()

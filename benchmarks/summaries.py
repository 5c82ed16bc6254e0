"""Measures summaries and headings against those that people wrote, beside LexRank and the lead."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import networkx
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import common
from language.normalize import fold
from language.words import LATIN, NUMBER, Word
from segmentation import AnalysedText, default_model, describe_paragraphs
from segmentation.model import Cuts
from segmentation.paragraphs import DividedText, paragraph_ranges
from segmentation.sentence_worth import DEFAULT_SETTINGS, SummarySettings

SHARE = 0.2
N_FOLDS = 5
N_OTHER_TEXTS = 100
OTHER_LENGTHS = range(1000, 6000)  # characters, like the speeches
GRID = {
    "act": (2, 3.5),
    "question": (1.5, 2.8),
    "asking": (1, 2.5),
    "last": (1, 1.8),
    "lead": (1, 4),
    "centrality_power": (0, 0.7),
    "length_power": (0.7, 0.9),
}
# LexRank links sentences whose cosine passes a threshold, or all of them by their cosines (0).
LEXRANK_THRESHOLDS = (0, 0.05, 0.1, 0.2, 0.3)


class Case(NamedTuple):
    """A text without line breaks, cut by the default model, and what a person said of it."""

    text: AnalysedText
    cuts: Cuts
    words: list[list[str]]  # each sentence's content words
    wanted: set[str]  # the content words of the person's summary
    group: str  # cases of one group share a fold


Method = Callable[[Case], list[int]]


def content_words(words: Iterable[Word]) -> list[str]:
    """Go by parts of speech alone, so that the measure does not share the summariser's terms."""
    return [
        word.lemma
        for word in words
        if word.category in ("名詞", "動詞", "形容詞", "形状詞", LATIN)
        and word.kind not in (NUMBER, "非自立可能", "助動詞語幹")
    ]


def make_case(text: str, summary: str, group: str) -> Case:
    analysed, model = AnalysedText(text), default_model()
    cuts = model.cuts(model.scores(analysed))
    wanted = content_words(AnalysedText(summary).word_table.words)
    words = [content_words(sentence.words) for sentence in analysed.sentences]
    return Case(analysed, cuts, words, {*wanted}, group)


def joined(sections: list[list[str]]) -> str:
    return "".join(map("".join, sections))


def load(data: Path) -> dict[str, list[Case]]:
    speeches, wiki = (
        common.read_jsonl(data / "sections" / f"{name}-dev.jsonl.gz")
        for name in ("speeches", "wiki")
    )
    others = {
        "wiki, by its introduction": [
            (joined(row["sections"][1:]), joined(row["sections"][:1]), row["id"]) for row in wiki
        ],
        "Wikinews, by its headline": [
            (row["text"], row["title"], row["id"]) for row in common.read_corpus(data, "wikinews")
        ],
    }
    sets = {
        "speeches": [
            (joined(row["sections"]), "\n".join(row["summaries"]), row["author"])
            for row in speeches
        ]
    } | {
        name: [row for row in rows if len(row[0]) in OTHER_LENGTHS][:N_OTHER_TEXTS]
        for name, rows in others.items()
    }
    return {name: [make_case(*row) for row in rows] for name, rows in sets.items()}


def recall(case: Case, chosen: list[int]) -> float:
    said = {word for number in chosen for word in case.words[number]}
    return len(case.wanted & said) / len(case.wanted)


def fill(case: Case, order: Iterable[int]) -> list[int]:
    """Take each sentence that still fits, so that a peer uses its room as fully as we do."""
    room, chosen = SHARE * len(case.text.text), []
    for number in order:
        if (length := len(case.text.sentence_text(number))) <= room:
            chosen.append(number)
            room -= length
    return chosen


def lexrank(cases: list[Case]) -> Iterator[Method]:
    """Give Erkan and Radev's LexRank at each threshold, with two sources of IDF.

    It gets our sentences and our tagger's content words. Each variant comes with and without a
    reranker that drops a sentence which is too like a chosen one.
    """
    of_set = TfidfVectorizer(analyzer=list)
    of_set.fit([[word for words in case.words for word in words] for case in cases])

    def rank(case: Case, threshold: float, uses_set: bool, reranks: bool) -> list[int]:
        vectorize = of_set.transform if uses_set else TfidfVectorizer(analyzer=list).fit_transform
        vectors = vectorize(case.words)
        cosines = (vectors @ vectors.T).toarray()
        links = 1.0 * (cosines > threshold) if threshold else cosines
        scores = networkx.pagerank(networkx.from_numpy_array(links), max_iter=1000)
        order: list[int] = []
        for number in sorted(scores, key=scores.__getitem__, reverse=True):
            if not (reranks and cosines[number, order].max(initial=0) > 0.5):
                order.append(number)
        return fill(case, order)

    for threshold, uses_set, reranks in product(LEXRANK_THRESHOLDS, (True, False), (True, False)):
        yield partial(rank, threshold=threshold, uses_set=uses_set, reranks=reranks)


def ours(case: Case, settings: SummarySettings = DEFAULT_SETTINGS) -> list[int]:
    return DividedText(case.text, case.cuts, settings).summariser.within(SHARE)


def recalls(cases: list[Case], method: Method) -> list[float]:
    return [recall(case, method(case)) for case in cases]


def covered(case: Case, chosen: list[int]) -> float:
    paragraphs = paragraph_ranges(case.text, case.cuts)
    return mean(any(number in paragraph for number in chosen) for paragraph in paragraphs)


def cross_validate(sets: dict[str, list[Case]]) -> dict[str, float]:
    """Choose settings on the other folds of all the sets, with no speaker on both sides."""
    grid = [
        replace(DEFAULT_SETTINGS, **dict(zip(GRID, values, strict=True)))
        for values in product(*GRID.values())
    ]
    scores, folds = {}, {}
    for name, cases in sets.items():
        scores[name] = np.array([recalls(cases, partial(ours, settings=item)) for item in grid])
        groups = sorted({case.group for case in cases})
        random.Random(0).shuffle(groups)
        folds[name] = np.array([groups.index(case.group) % N_FOLDS for case in cases])
    held_out = {name: np.zeros(len(cases)) for name, cases in sets.items()}
    for number in [*range(N_FOLDS), None]:  # the last round trains on everything
        means = [scores[name][:, folds[name] != number].mean(axis=1) for name in sets]
        best = int(np.argmax(np.sum(means, axis=0)))
        print("All folds:" if number is None else f"Without fold {number}:", grid[best])
        for name, is_tested in ((name, folds[name] == number) for name in sets):
            held_out[name][is_tested] = scores[name][best, is_tested]
    return {name: float(values.mean()) for name, values in held_out.items()}


def report_summaries(sets: dict[str, list[Case]], *, is_validated: bool) -> None:
    held_out = cross_validate(sets) if is_validated else {}
    unworded = replace(DEFAULT_SETTINGS, act=1, question=1, opinion=1, leaning=1)
    common.heading(
        "Texts", "n", "lead", "LexRank, best of 20", "ours", "cross-validated", "without wording",
        "ours ÷ LexRank (95%)", "paragraphs covered: LexRank", "ours",
    )  # fmt: skip
    for name, cases in sets.items():
        peer = max(lexrank(cases), key=lambda method: mean(recalls(cases, method)))
        theirs, mine = np.array(recalls(cases, peer)), np.array(recalls(cases, ours))
        draws = np.random.default_rng(0).integers(len(cases), size=(2000, len(cases)))
        low, high = np.percentile(mine[draws].mean(1) / theirs[draws].mean(1), (2.5, 97.5))
        lead = mean(recalls(cases, lambda case: fill(case, range(len(case.words)))))
        common.row(
            name,
            len(cases),
            *(f"{value:.3f}" for value in (lead, theirs.mean(), mine.mean())),
            f"{held_out[name]:.3f}" if held_out else "",
            f"{mean(recalls(cases, partial(ours, settings=unworded))):.3f}",
            f"{mine.mean() / theirs.mean():.2f} ({low:.2f} to {high:.2f})",
            *(f"{mean(covered(case, way(case)) for case in cases):.2f}" for way in (peer, ours)),
        )


@cache
def character_pairs(heading: str) -> Counter[str]:
    folded = fold(heading)
    return Counter(folded[place : place + 2] for place in range(len(folded) - 1))


def pair_f1(heading: str, wanted: str) -> float:
    found, true = character_pairs(heading), character_pairs(wanted)
    return 2 * (found & true).total() / max(found.total() + true.total(), 1)


def report_headings(data: Path) -> None:
    """Head the speeches' true sections, and compare with the newsletter's headings."""
    scores = []
    for row in common.read_jsonl(data / "sections" / "speeches-dev.jsonl.gz"):
        text = AnalysedText(joined(row["sections"]))
        starts = np.cumsum([len("".join(section)) for section in row["sections"]])
        paragraphs = describe_paragraphs(text, np.isin(text.offsets, starts))
        if len(paragraphs) == len(row["headings"]):
            scores += [
                [
                    pair_f1(heading, wanted)
                    for heading in (" ".join(keywords), "".join(keywords[:1]), paragraph.heading)
                ]
                for paragraph, wanted in zip(paragraphs, row["headings"], strict=True)
                for keywords in [paragraph.keywords]
            ]
    common.heading("Headings, F1 of character pairs", "four keywords", "first keyword", "ours")
    common.row(f"{len(scores)} sections", *(f"{value:.2f}" for value in np.mean(scores, axis=0)))


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--validate", action="store_true", help="cross-validate the settings too")
    arguments = parser.parse_args()
    report_summaries(load(arguments.data), is_validated=arguments.validate)
    report_headings(arguments.data)


if __name__ == "__main__":
    main()

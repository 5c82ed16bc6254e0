"""Measures rewrites, a day's batch, misfits and vocabulary changes on real articles."""

import random
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import common
from clustering import ROOT
from language.sentences import split_sentences
from nanameyomi import Corpus
from nanameyomi.analysis.misfits import find_misfits
from nanameyomi.ingest.identity import squeezed

N_PLANTED, BATCH, N_BATCHES = 1000, 500, 5
COMPOUNDS = ("東京都内", "応仁の乱", "女子会の")
# Two real articles count as versions if they share this much of their five-character runs.
TRUE_RESEMBLANCE = 0.5
Article = dict[str, Any]


def edited(article: Article, others: list[Article], rng: random.Random) -> Article:
    """Copy an article with a tenth of its sentences dropped, replaced, added to or reworded.

    The copy always differs, since a corpus does not take the same wording twice.
    """
    text = article["text"]
    spans = [span[:2] for span in split_sentences(text)]
    for start, stop in sorted(rng.sample(spans, -(-len(spans) // 10)), reverse=True):
        other, sentence = rng.choice(others)["text"], text[start:stop]
        foreign = other[slice(*rng.choice(list(split_sentences(other)))[:2])]
        half = len(sentence) // 2
        new = rng.choice(
            ["", foreign, sentence + foreign, sentence[:half] + foreign[len(foreign) // 2 :]]
        )
        text = text[:start] + new + text[stop:]
    if squeezed(text) == squeezed(article["text"]) or not text.strip():
        return edited(article, others, rng)
    return article | {"id": f"{article['id']}-{rng.random()}", "text": text}


def resemblance(one: Article, other: Article) -> float:
    """Give the share of their five-character runs that two articles have in common."""
    texts = ("".join(article["text"].split()) for article in (one, other))
    first, second = ({text[at : at + 5] for at in range(len(text))} for text in texts)
    return len(first & second) / max(len(first | second), 1)


def rewrites(name: str, articles: list[Article], n_copies: int) -> None:
    """Plant edited copies among the articles, and print how well they are folded."""
    rng = random.Random(0)
    fit = [
        row for row, article in enumerate(articles) if len([*split_sentences(article["text"])]) >= 5
    ]
    originals = rng.sample(fit, N_PLANTED // n_copies) * n_copies
    every = articles + [edited(articles[row], articles, rng) for row in originals]
    source = [*range(len(articles)), *originals]
    with common.imported(every) as snapshot:
        groups = snapshot.contents.rewrite_groups.copy()
    members = defaultdict(list)
    for row, group in enumerate(groups.tolist()):
        members[group].append(row)
    pairs = [pair for rows in members.values() for pair in combinations(rows, 2)]
    planted = [source[one] == source[other] for one, other in pairs]
    alike = [
        is_planted or resemblance(every[source[one]], every[source[other]]) >= TRUE_RESEMBLANCE
        for is_planted, (one, other) in zip(planted, pairs, strict=True)
    ]
    recall = np.mean(groups[len(articles) :] == groups[originals])
    common.row(
        name, n_copies, *(f"{share:.3f}" for share in (recall, np.mean(alike), np.mean(planted)))
    )


def misfits(name: str, articles: list[Article], strangers: list[Article]) -> None:
    """Print the share of misfits in a batch of the corpus's kind, and in one of another kind."""
    random.Random(0).shuffle(shuffled := articles.copy())
    shares = []
    with common.created(shuffled[BATCH:]) as corpus:
        for batch in (shuffled[:BATCH], random.Random(0).sample(strangers, BATCH)):
            # Real data has a few exact copies, which are not added again.
            n_added = corpus.add(batch).n_added
            shares.append(find_misfits(corpus.snapshot()).is_misfit[-n_added:].mean())
    common.row(name, *(f"{share:.0%}" for share in shares))


def time_batch(corpus: Corpus, batch: list[Article], add: Callable[[Path], object]) -> float:
    """Time one way of adding a batch, and undo it so that the next finds the same corpus."""
    path = common.write_jsonl(corpus.entry.folder.parents[1] / "batch.jsonl", batch)
    n_before = len(corpus)
    seconds = common.median_seconds(partial(add, path), 1)
    if len(corpus) != n_before + len(batch):
        raise ValueError("Some of the batch was taken for articles that were already there.")
    corpus.undo_batch()
    return seconds


def changes(articles: list[Article]) -> None:
    """Print the median time of each kind of change to a corpus."""

    def report(label: str, seconds: list[float]) -> None:
        common.row(label, f"{np.median(seconds):.2f} s")

    def batch() -> list[Article]:
        return [edited(article, articles, rng) for article in rng.sample(articles, BATCH)]

    rng = random.Random(0)
    with common.created(articles) as corpus:
        for label, add in {
            f"adding {BATCH} articles, in the library": lambda path: corpus.add(paths=path),
            "the same by `import`, start to exit": partial(
                common.run_command, "import", corpus.name
            ),
        }.items():
            report(label, [time_batch(corpus, batch(), add) for _ in range(N_BATCHES)])

        snapshot, vocabulary = corpus.snapshot(), corpus.vocabulary
        mains = snapshot.tree.branches(ROOT)
        keywords = [snapshot.keywords(main) for main in mains]
        report("ban", common.seconds_each(lambda words: vocabulary.ban(words[0]), keywords[:3]))
        merged = [words[:2] for words in keywords[3:] if len(words) > 1][:3]
        report("merge", common.seconds_each(lambda words: vocabulary.merge(*words), merged))
        report("compound", common.seconds_each(vocabulary.compound, COMPOUNDS))
        bans = [edit for edit, _ in vocabulary.changes()[:3]]
        report("undo", common.seconds_each(vocabulary.undo, bans))
        report("remove", common.seconds_each(lambda row: corpus.remove(rows=[row]), range(3)))
        branches = [np.sort(snapshot.tree.rows(main)) for main in mains]
        refit = partial(snapshot.refit, snapshot.entry.build.settings)
        report("a main branch's own tree", common.seconds_each(refit, branches))


def main() -> None:
    files = common.article_files(common.parser(__doc__).parse_args().data)
    corpora = {path.name.partition(".")[0]: common.read_jsonl(path) for path in files}
    common.heading("Rewrites", "Copies of each", "Recall", "Precision", "Planted pairs only")
    for name, articles in corpora.items():
        for n_copies in (1, 20) if name in ("livedoor", "wikinews") else (1,):
            rewrites(name, articles, n_copies)
    common.heading("Misfits", "Of its own articles", "Of another corpus's")
    for name, other in [("livedoor", "kyoto"), ("wikinews", "livedoor"), ("kyoto", "wikinews")]:
        misfits(f"{name}, with {other}", corpora[name], corpora[other])
    common.heading("Change", "Median")
    changes([article for articles in corpora.values() for article in articles])


if __name__ == "__main__":
    main()

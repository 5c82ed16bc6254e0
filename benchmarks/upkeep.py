"""Rewrites, a day's batch, misfits and vocabulary changes, on real articles."""

import random
import shutil
from collections import defaultdict
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import common
from clustering import ROOT
from language.sentences import split_sentences
from nanameyomi.analysis.misfits import find_misfits
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build import edits as editing
from nanameyomi.build import removal
from nanameyomi.build.importing import import_files
from nanameyomi.storage import catalog

N_PLANTED, BATCH = 1000, 500
# Two real articles count as versions if they share this much of their five-character runs.
TRUE_RESEMBLANCE = 0.5
Article = dict[str, Any]


def edited(article: Article, others: list[Article], rng: random.Random) -> Article:
    """A tenth of its sentences, rounded up, are dropped, replaced, added to or reworded."""
    text = article["text"]
    spans = [span[:2] for span in split_sentences(text)]
    for start, stop in sorted(rng.sample(spans, -(-len(spans) // 10)), reverse=True):
        other, own = rng.choice(others)["text"], text[start:stop]
        foreign = other[slice(*rng.choice(list(split_sentences(other)))[:2])]
        half = len(own) // 2
        new = rng.choice(["", foreign, own + foreign, own[:half] + foreign[len(foreign) // 2 :]])
        text = text[:start] + new + text[stop:]
    return article | {"id": f"{article['id']}-{rng.random()}", "text": text}


def resemblance(one: Article, other: Article) -> float:
    texts = ("".join(own["text"].split()) for own in (one, other))
    first, second = ({text[at : at + 5] for at in range(len(text))} for text in texts)
    return len(first & second) / max(len(first | second), 1)


def rewrites(name: str, articles: list[Article], n_copies: int) -> None:
    rng = random.Random(0)
    fit = [row for row, own in enumerate(articles) if len([*split_sentences(own["text"])]) >= 5]
    originals = rng.sample(fit, N_PLANTED // n_copies) * n_copies
    every = articles + [edited(articles[row], articles, rng) for row in originals]
    source = [*range(len(articles)), *originals]
    with common.imported(every) as corpus:
        groups = corpus.contents.rewrite_groups.copy()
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
        name, n_copies, *(f"{own:.3f}" for own in (recall, np.mean(alike), np.mean(planted)))
    )


def misfits(name: str, articles: list[Article], strangers: list[Article]) -> None:
    random.Random(0).shuffle(shuffled := articles.copy())
    with common.imported(shuffled[BATCH:]) as corpus:
        for batch in (shuffled[:BATCH], random.Random(0).sample(strangers, BATCH)):
            path = common.write_jsonl(corpus.entry.folder.parent / "batch.jsonl", batch)
            import_files("benchmark", [(path.name, path)])
        flags = find_misfits(Snapshot.open(catalog.get("benchmark"))).is_misfit[-2 * BATCH :]
    common.row(name, *(f"{own.mean():.0%}" for own in np.split(flags, 2)))


def changes(articles: list[Article]) -> None:
    rng = random.Random(0)
    with common.imported(articles) as corpus:
        folder, home = corpus.entry.folder, corpus.entry.folder.parents[1]
        saved = shutil.copytree(folder, home / "saved")

        def batch() -> Path:
            shutil.rmtree(folder)
            shutil.copytree(saved, folder)
            rows = [edited(own, articles, rng) for own in rng.sample(articles, BATCH)]
            return common.write_jsonl(home / "batch.jsonl", rows)

        def report(label: str, seconds: list[float]) -> None:
            common.row(label, f"{np.median(seconds):.2f} s")

        for label, add in {
            "adding 500 articles, in the library": lambda path: import_files(
                "benchmark", [(path.name, path)]
            ),
            "the same by `import`, start to exit": partial(
                common.run_command, "import", "benchmark"
            ),
        }.items():
            report(label, common.seconds_each(add, (batch() for _ in range(5))))
        words = [corpus.keywords(main) for main in corpus.tree.branches(ROOT)]
        for kind, chosen in {
            "ban": [own[:1] for own in words[:3]],
            "merge": [own[:2] for own in words[3:6]],
            "compound": [[own] for own in ("東京都内", "応仁の乱", "女子会の")],
        }.items():
            times = common.seconds_each(
                lambda own, kind=kind: editing.edit_words("benchmark", kind, own), chosen
            )
            report(kind, times)
        edits = catalog.get("benchmark").build.edits[:3]
        report("undo", common.seconds_each(lambda edit: editing.undo("benchmark", edit), edits))
        report(
            "remove", common.seconds_each(lambda row: removal.remove("benchmark", [row]), range(3))
        )
        branches = [np.sort(corpus.tree.rows(main)) for main in corpus.tree.branches(ROOT)]
        settings = corpus.entry.build.settings
        times = common.seconds_each(lambda rows: corpus.refit(settings, rows), branches)
        report("a main branch's own tree", times)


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

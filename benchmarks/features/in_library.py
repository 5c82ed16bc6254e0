"""Runs each feature through `nanameyomi.Corpus`, or as the page calls it if only a page has it."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.features.inputs import (
    COMPOUND,
    EXPORTS,
    N_PICKS,
    QUERY,
    SINCE,
    SOURCE,
    Inputs,
    Steps,
)
from nanameyomi import Corpus, summarize
from nanameyomi.analysis.selection import Scope
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.ingest import ReadOptions, Receipt, read_articles
from nanameyomi.ingest.texts import read_labelled
from nanameyomi.messages import Translator
from nanameyomi.paths import data_folder
from nanameyomi.segments import thesauri
from nanameyomi.segments.dataset import LabelledDataset
from nanameyomi.storage import backups
from nanameyomi.ui.skim.article import versions
from nanameyomi.ui.skim.trend import trend
from segmentation import AnalysedText, default_model, describe_paragraphs
from segmentation.experiments import CrossValidation
from segmentation.methods import BASELINES, PAPER_METHODS

NAME = "articles"


def current() -> Snapshot:
    return Corpus.open(NAME).snapshot()


def star_some(snapshot: Snapshot) -> None:
    Corpus.open(NAME).marks.star(rows=snapshot.ranked_rows(0)[:N_PICKS].tolist())


def words_to_edit(snapshot: Snapshot) -> dict[str, list[str]]:
    return {
        "ban": snapshot.keywords(1)[:1],
        "merge": snapshot.keywords(2)[:2],
        "compound": [COMPOUND],
    }


def most_rewritten(snapshot: Snapshot) -> int:
    return int(np.argmax(snapshot.contents.n_versions))


def steps(inputs: Inputs) -> Steps:
    for kind, path in inputs.formats.items():
        yield (
            f"read {kind}",
            lambda path=path: [*read_articles(_named(path), ReadOptions(), Receipt())],
        )
    yield "import", partial(Corpus.create, NAME, paths=inputs.articles, progress=False)
    corpus = Corpus.open(NAME, progress=False)
    for criterion in ("variance", "topic"):
        yield f"rebuild as `{criterion}`", partial(corpus.rebuild, criterion=criterion)
    yield "open", lambda: current().ranked_rows(0)
    yield from _reading(corpus, inputs)
    for kind, words in words_to_edit(current()).items():
        yield kind, partial(getattr(corpus.vocabulary, kind), *words)
    yield "merge branches", partial(corpus.tree.merge, 1, 2)
    yield "add a batch", partial(corpus.add, paths=inputs.batch)
    yield "undo a batch", corpus.undo_batch
    yield "remove an article", partial(corpus.remove, rows=[0])
    yield "erase an article", partial(corpus.erase, rows=[1])
    yield from _segmenting(inputs)


def _reading(corpus: Corpus, inputs: Inputs) -> Steps:
    star_some(current())
    selection, english, row = corpus.select(), Translator("en"), most_rewritten(current())
    yield "a branch's own tree", partial(corpus.select, Scope(refit_nodes=(1,)))
    yield "search", partial(corpus.search, QUERY)
    yield "similar articles", partial(corpus.similar, inputs.draft.read_text(encoding="utf-8"))
    yield "rewrites", partial(versions, selection, row, english)
    yield "filter", partial(corpus.select, Scope(since=SINCE, where=(("source", SOURCE),)))
    yield "trend", partial(trend, selection, 0, "", english)
    yield "stories", partial(corpus.stories, 10)
    yield "compare outlets", partial(corpus.compare, "source")
    yield "word network", corpus.comparison.word_links
    yield "`to_frame`", corpus.to_frame
    yield "`classify` a batch", partial(corpus.classify, pd.read_json(inputs.batch, lines=True))
    for name, suffix in (EXPORTS | {"back up": backups.SUFFIX}).items():
        yield name, partial(corpus.export, data_folder("output") / f"export{suffix}")


def _segmenting(inputs: Inputs) -> Steps:
    def segment() -> object:
        text, model = AnalysedText(inputs.long_text.read_text(encoding="utf-8")), default_model()
        return describe_paragraphs(text, model.cuts(model.scores(text)))

    def dataset() -> LabelledDataset:
        texts = read_labelled(_named(inputs.labelled), ReadOptions(), Receipt())
        return LabelledDataset(texts, thesauri.get(""), lambda stage, share_done: None)

    def compare(dataset: LabelledDataset) -> object:
        methods, models = [*BASELINES, *PAPER_METHODS], {"default": default_model()}
        return dataset.compare(
            methods, models, CrossValidation(), dataset.answer_sets, keep_line_breaks=False
        )

    yield "segment a text", segment
    yield "summarise it", partial(summarize, inputs.long_text.read_text(encoding="utf-8"))
    by_paragraph = partial(Corpus.create, "parts", by_paragraph=True, progress=False)
    yield "import by paragraph", partial(by_paragraph, paths=inputs.long_text)
    yield "train", lambda: (opened := dataset()).train("adapted", opened.answer_sets[0], 0.05)
    yield "compare methods", lambda: compare(dataset())


def _named(path: Path) -> list[tuple[str, Path]]:
    return [(path.name, path)]

"""Each feature as the calls that the commands and the pages make."""

import io
from functools import partial
from pathlib import Path

import numpy as np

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
from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.analysis.selection import Scope, Selection, select
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.build import edits, removal
from nanameyomi.build.importing import import_files, rebuild
from nanameyomi.exports.files import export
from nanameyomi.ingest import ReadOptions, Receipt, read_articles
from nanameyomi.ingest.texts import read_labelled
from nanameyomi.messages import Translator
from nanameyomi.segments import thesauri
from nanameyomi.segments.study import Study
from nanameyomi.storage import backups, catalog, marks
from nanameyomi.ui.skim.article import versions
from nanameyomi.ui.skim.trend import trend
from segmentation import AnalysedText, default_model, describe_paragraphs
from segmentation.experiments import Protocol
from segmentation.methods import BASELINES, PAPER_METHODS

NAME = "articles"


def current() -> Snapshot:
    return Snapshot.open(catalog.get(NAME))


def star_some(corpus: Snapshot) -> None:
    for row in corpus.ranked_rows(0)[:N_PICKS].tolist():
        marks.set_star(corpus.entry.folder, row, True)


def words_to_edit(corpus: Snapshot) -> dict[str, list[str]]:
    return {"ban": corpus.keywords(1)[:1], "merge": corpus.keywords(2)[:2], "compound": [COMPOUND]}


def most_rewritten(corpus: Snapshot) -> int:
    return int(np.argmax(corpus.contents.n_versions))


def steps(inputs: Inputs) -> Steps:
    for kind, path in inputs.formats.items():
        yield (
            f"read {kind}",
            lambda path=path: [*read_articles(_named(path), ReadOptions(), Receipt())],
        )
    yield "import", partial(import_files, NAME, _named(inputs.articles))
    for criterion in ("variance", "topic"):
        yield f"rebuild as `{criterion}`", partial(rebuild, NAME, {"criterion": criterion})
    yield "open", lambda: current().ranked_rows(0)
    yield from _reading(current(), inputs.draft.read_text(encoding="utf-8"))
    for kind, words in words_to_edit(current()).items():
        yield kind, partial(edits.edit_words, NAME, kind, words)
    yield "add a batch", partial(import_files, NAME, _named(inputs.batch))
    yield "remove an article", partial(removal.remove, NAME, [0])
    yield from _segmenting(inputs)


def _reading(corpus: Snapshot, draft: str) -> Steps:
    star_some(corpus)
    own = marks.load(corpus.entry.folder, corpus.entry.build.n_rows)

    def selected(**scope: object) -> Selection:
        return select(corpus, Scope(**scope), own)

    selection, english, row = selected(), Translator("en"), most_rewritten(corpus)
    yield "a branch's own tree", partial(selected, refit_nodes=(1,))
    yield "search", lambda: selected(query=QUERY).ranked_rows(0)
    yield "similar articles", lambda: SimilarityQuery(corpus, "", draft).nearest(10)
    yield "rewrites", partial(versions, selection, row, english)
    yield "filter", partial(selected, since=SINCE, where=(("source", SOURCE),))
    yield "trend", partial(trend, selection, 0, "", english)
    for name, suffix in EXPORTS.items():
        yield name, partial(export, suffix, selected(), "en")
    yield "back up", partial(backups.write, catalog.get(NAME), io.BytesIO())


def _segmenting(inputs: Inputs) -> Steps:
    def segment() -> object:
        text, model = AnalysedText(inputs.long_text.read_text(encoding="utf-8")), default_model()
        return describe_paragraphs(text, model.cuts(model.scores(text)))

    def study() -> Study:
        texts = read_labelled(_named(inputs.labelled), ReadOptions(), Receipt())
        return Study(texts, thesauri.get(""), lambda stage, share_done: None)

    def compare(study: Study) -> object:
        methods, models = [*BASELINES, *PAPER_METHODS], {"default": default_model()}
        return study.compare(methods, models, Protocol(), study.answer_sets, keep_line_breaks=False)

    yield "segment a text", segment
    yield "train", lambda: (own := study()).train("adapted", own.answer_sets[0], 0.05)
    yield "compare methods", lambda: compare(study())


def _named(path: Path) -> list[tuple[str, Path]]:
    return [(path.name, path)]

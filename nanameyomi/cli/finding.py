"""What `search`, `similar` and `rewrites` print."""

from pathlib import Path

import numpy as np

from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.analysis.selection import Scope, Selection, select
from nanameyomi.cli.inputs import read_all
from nanameyomi.cli.opening import open_corpus
from nanameyomi.cli.output import print_json, print_row
from nanameyomi.errors import UserError
from nanameyomi.ingest import Article, ReadOptions, read_articles
from nanameyomi.search.excerpts import hit_spans, snippet
from nanameyomi.search.index import best_rows
from nanameyomi.storage import marks

_SNIPPET_LENGTH = 60
_N_SHARED = 5


def open_selection(name: str, scope: Scope) -> Selection:
    corpus = open_corpus(name)
    own = marks.load(corpus.entry.folder, corpus.entry.build.n_rows)
    for column, _ in scope.where:
        if column not in (columns := corpus.contents.facets.names):
            listed = ", ".join(f'"{known}"' for known in columns)
            raise UserError("no_such_column", file=name, column=column, columns=listed)
    return select(corpus, scope, own)


def print_hits(name: str, scope: Scope, top: int, *, as_json: bool) -> None:
    selection = open_selection(name, scope)
    if (hits := selection.hits) is None:
        raise UserError("empty_query")
    rows = best_rows(hits.scores, np.flatnonzero(selection.is_selected), top).tolist()
    for row, article in zip(rows, selection.corpus.articles(rows), strict=True):
        start, stop = snippet(article.text, hit_spans(article.text, hits), _SNIPPET_LENGTH)
        line = _describe(article, float(hits.scores[row]))
        line |= {"snippet": article.text[start:stop], "is_full": bool(hits.is_full[row])}
        if as_json:
            print_json(line)
        else:
            print_row(*(line[key] for key in ("id", "score", "title", "snippet")))


def print_similar(
    name: str, path: Path, reading: ReadOptions, top: int, *, by_tree: bool, as_json: bool
) -> None:
    corpus, articles = open_corpus(name), [*read_all(read_articles, [path], reading)]
    subjects = SimilarityQuery.each(corpus, [(article.title, article.text) for article in articles])
    for article, subject in zip(articles, subjects, strict=True):
        near = subject.nearest_by_descent(top).neighbours if by_tree else subject.nearest(top)
        found = corpus.articles(row for row, _ in near)
        hits = [_describe(own, score) for own, (_, score) in zip(found, near, strict=True)]
        if as_json:
            print_json({"id": article.id, "hits": hits})
            continue
        print_row(article.id, article.headline(), " > ".join(corpus.path_names(subject.leaf)))
        for hit, (row, _) in zip(hits, near, strict=True):
            print_row("", *hit.values(), " ".join(subject.shared_keywords(row, _N_SHARED)))


def print_rewrites(name: str, *, as_json: bool) -> None:
    contents = open_corpus(name).contents
    rewritten = np.flatnonzero(contents.is_present & (contents.n_versions > 1))
    for first in contents.ranked_stories(rewritten).tolist():
        versions = contents.articles([first, *contents.versions(first)])
        ids, title = [version.id for version in versions[1:]], versions[0].headline()
        if as_json:
            print_json({"ids": ids, "title": title})
        else:
            print_row(len(ids), title, *ids)


def _describe(article: Article, score: float) -> dict[str, object]:
    return {"id": article.id, "score": round(score, 4), "title": article.headline()}

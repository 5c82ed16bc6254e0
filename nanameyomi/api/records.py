"""`corpus.records`: the tables of a corpus as plain dicts.

`Corpus` makes its DataFrames of these, and the commands print them, so the two always agree.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from clustering import ROOT, Effort, compile_kernels
from language.batches import in_batches
from nanameyomi.analysis.effort_table import effort_table
from nanameyomi.analysis.explanations import TopicStep
from nanameyomi.analysis.neighbours import SimilarityQuery, count_new_texts
from nanameyomi.analysis.selection import Scope, Selection
from nanameyomi.analysis.shaping.reasons import EditEffect, Reasons
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.analysis.stories.membership import followed_since
from nanameyomi.analysis.stories.ranking import describe_stories, rank_stories, timeline_rows
from nanameyomi.analysis.stories.sentences import added_sentences
from nanameyomi.api.arguments import to_scope, to_tree_changes
from nanameyomi.errors import UserError
from nanameyomi.exports.tree import describe_nodes
from nanameyomi.ingest import Article, analysed_text
from nanameyomi.progress_display import showing
from nanameyomi.search.excerpts import hit_spans, snippet
from nanameyomi.search.index import best_rows
from nanameyomi.storage import database

if TYPE_CHECKING:
    from nanameyomi.api.corpus import Corpus

Record = dict[str, Any]

_SNIPPET_LENGTH = 60
N_SHARED_KEYWORDS = 5
_SCORE_DIGITS = 4
_STORIES_AT_ONCE = 2000


class CorpusRecords:
    """Each method stands behind the method of `Corpus` with its name, which describes it."""

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus

    def select(self, scope: Scope) -> Selection:
        """Do as `Corpus.select` does, but raise for a column or a node that the corpus lacks."""
        selection = self._corpus.select(scope)
        for column, _ in scope.where:
            check_column(selection.snapshot, column)
        for (outer, _), node in zip(selection.refit_path, scope.refit_nodes, strict=True):
            if node >= len(outer.tree):
                raise UserError("no_such_branch", node=node)
        return selection

    def articles(self) -> Iterator[tuple[Article, list[Article]]]:
        """Give each article with its earlier versions, one by one, so a million need no memory."""
        with database.connect(self._corpus.refresh().folder) as stored:
            absent, versions = stored.presence.absent_rows(), stored.presence.versions()
            for row, article in stored.articles.in_order():
                if row not in absent:
                    yield article, [stored.articles[other] for other in versions.of(row)[:-1]]

    def placed_articles(self, scope: Scope) -> Iterator[tuple[int, Record]]:
        """Give the selected articles in import order, with their places in the tree and marks."""
        selection = self.select(scope)
        snapshot, tree = selection.snapshot, selection.tree
        leaves = dict(sorted(zip(tree.order.tolist(), tree.leaves().tolist(), strict=True)))
        places = {leaf: _place(snapshot, leaf) for leaf in {*leaves.values()}}
        for (row, leaf), article in zip(leaves.items(), snapshot.articles(leaves), strict=True):
            pick = selection.marks.pick(row)
            added = places[leaf] | {
                "read": bool(selection.marks.is_read[row]),
                "starred": pick.is_starred,
                "tags": [*pick.tags],
                "note": pick.note,
            }
            record = article.as_record().items()
            yield row, {_apart_from(added, name): value for name, value in record} | added

    def tree(
        self, options: Mapping[str, Any], max_depth: int | None = None
    ) -> tuple[Snapshot, Effort | None]:
        """Give the stored tree or, if the options ask for another, one built on the spot."""
        snapshot, scope = self._corpus.snapshot(), to_scope(options)
        build = snapshot.entry.build
        settings = build.settings.updated(to_tree_changes(options))
        if settings == build.settings and scope == Scope():
            return snapshot, build.effort
        rows = np.flatnonzero(self.select(scope).is_selected) if scope != Scope() else None
        if rows is not None and not len(rows):
            raise UserError("nothing_found")
        with showing(self._corpus.library.progress) as report:
            report("compile", 0)
            compile_kernels(settings.criterion)  # or the reported time would include it
            report("tree", 0)
            return snapshot.refit(settings, rows, max_depth)

    def effort(self, effort: Effort | None, language: str = "en") -> list[tuple[str, str]]:
        """Give the paper's Table 2, which only a `variance` tree has."""
        return effort_table(effort, language) if effort else []

    def branches(self, snapshot: Snapshot, depth: int | None) -> Iterator[Record]:
        return describe_nodes(snapshot, snapshot.tree, depth)

    def groups(self, options: Mapping[str, Any]) -> Iterator[Record]:
        snapshot, _ = self.tree(options, max_depth=1)
        tree, ids = snapshot.tree, snapshot.contents.ids()
        mains = tree.branches(ROOT) or [ROOT]
        names = [snapshot.name(node) for node in mains]
        keywords = [(snapshot.keywords(node) or [snapshot.name(node)])[0] for node in mains]
        rows, groups = sorted(tree.order.tolist()), tree.main_branches().tolist()
        for row, group in zip(rows, groups, strict=True):
            yield {"id": ids[row], "group": group, "keyword": keywords[group], "name": names[group]}

    def search(self, filters: Mapping[str, Any], top: int) -> Iterator[tuple[int, Record]]:
        selection = self.select(replace(to_scope(filters), partial=True))
        if (hits := selection.hits) is None:
            raise UserError("empty_query")
        rows = best_rows(hits.scores, np.flatnonzero(selection.is_selected), top).tolist()
        for row, article in zip(rows, selection.snapshot.articles(rows), strict=True):
            start, stop = snippet(article.text, hit_spans(article.text, hits), _SNIPPET_LENGTH)
            excerpt = {"snippet": article.text[start:stop], "is_full": bool(hits.is_full[row])}
            yield row, _hit(article, float(hits.scores[row])) | excerpt

    def similar(
        self, articles: Sequence[Article], top: int, *, by_tree: bool, explained: bool = True
    ) -> Iterator[list[tuple[int, Record]]]:
        """Give the hits for each article. `explained` adds the keywords that each one shares."""
        snapshot = self._corpus.snapshot()
        for query in _queries(snapshot, articles):
            yield similar_hits(snapshot, query, top, by_tree=by_tree, explained=explained)

    def classify(self, articles: Sequence[Article]) -> Iterator[Record]:
        snapshot = self._corpus.snapshot()
        for texts in in_batches(analysed_text(new.title, new.text) for new in articles):
            for leaf in snapshot.route(count_new_texts(snapshot, texts)).tolist():
                yield _place(snapshot, leaf)

    def explain(self, snapshot: Snapshot, reasons: Reasons) -> Iterator[Record]:
        vocabulary = snapshot.vocabulary
        for reason in reasons.listed:
            edit, node = "", reason.node
            if isinstance(reason, EditEffect):
                edit = reason.cause
                found = [(vocabulary[term], count, 0) for term, count in reason.counts.items()]
            elif isinstance(step := reason.step, TopicStep):
                found = [(vocabulary[item.term], item.count, item.points) for item in step.evidence]
            else:
                found = [(word, step.count, step.count) for word in snapshot.keywords(step.branch)]
            if node is None:
                continue
            depth = len(snapshot.tree.path(node)) - 1
            branch = {"depth": depth, "node": node, "name": snapshot.name(node)}
            for term, count, points in found or [("", 0, 0)]:
                yield branch | {"term": term, "count": count, "points": points, "edit": edit}

    def stories(self, filters: Mapping[str, Any], top: int | None = None) -> Iterator[Record]:
        selection = self.select(to_scope(filters))
        contents, ranked = selection.snapshot.contents, rank_stories(selection)
        ids, followed = contents.ids(), followed_since(contents, selection.marks)
        stories = describe_stories(selection, ranked, range(len(ranked))[:top])
        while chunk := [*islice(stories, _STORIES_AT_ONCE)]:
            titles = contents.articles(story.title_row for story in chunk)
            for story, title in zip(chunk, titles, strict=True):
                first_new = followed.get(story.number, len(ids))
                yield {
                    "title": title.headline(),
                    "ids": [ids[row] for row in story.rows],
                    "first": story.first,
                    "last": story.last,
                    "n_articles": len(story.rows),
                    "n_sources": story.n_sources,
                    "words": story.words,
                    "importance": round(story.importance, _SCORE_DIGITS),
                    "is_followed": story.number in followed,
                    "new_ids": [ids[row] for row in story.rows if row >= first_new],
                }

    def timeline(self, row: int) -> Iterator[tuple[int, Record]]:
        selection = self._corpus.select()
        contents = selection.snapshot.contents
        rows = timeline_rows(selection, row).tolist()
        found = zip(rows, contents.articles(rows), added_sentences(contents, rows), strict=True)
        for report, article, sentence in found:
            facts = {"id": article.id, "date": article.date, "title": article.headline()}
            yield report, facts | {"sentence": sentence.text if sentence else ""}

    def rewrites(self) -> Iterator[Record]:
        contents = self._corpus.snapshot().contents
        rewritten = np.flatnonzero(contents.is_present & (contents.n_versions > 1))
        for first in contents.without_rewrites(rewritten).tolist():
            shown, *versions = contents.articles([first, *contents.versions(first)])
            yield {"ids": [version.id for version in versions], "title": shown.headline()}

    def removed(self) -> Iterator[tuple[int, Record]]:
        with database.connect(self._corpus.refresh().folder) as stored:
            for row in stored.presence.removed_articles():
                article = stored.articles[row]
                yield row, {"id": article.id, "date": article.date, "title": article.headline()}

    def with_words(self, words: str, limit: int, also: int | None = None) -> dict[int, Article]:
        """Find articles by their headline or id without opening the index, and `also` that row."""
        with database.connect(self._corpus.refresh().folder) as stored:
            absent = stored.presence.absent_rows()
            found = (row for row in stored.articles.rows_with_words(words) if row not in absent)
            rows = [row for row, _ in zip(found, range(limit), strict=False)]
            if (
                also is not None
                and (also := stored.presence.versions().current(also)) not in absent
            ):
                rows = rows if also in rows else [also, *rows]
            return {row: stored.articles[row] for row in rows}


def check_column(snapshot: Snapshot, column: str) -> None:
    """Raise an error that lists the corpus's columns, unless this is one of them."""
    if column not in (columns := snapshot.contents.facets.names):
        listed = ", ".join(f'"{known}"' for known in columns)
        raise UserError("no_such_column", file=snapshot.entry.name, column=column, columns=listed)


def similar_hits(
    snapshot: Snapshot, query: SimilarityQuery, top: int, *, by_tree: bool, explained: bool = True
) -> list[tuple[int, Record]]:
    """List the articles nearest to a query, each with its row."""
    near = query.nearest_by_descent(top).neighbours if by_tree else query.nearest(top)
    found = snapshot.articles(row for row, _ in near)
    hits = [(row, _hit(hit, score)) for hit, (row, score) in zip(found, near, strict=True)]
    for row, hit in hits if explained else ():
        hit["shared_keywords"] = query.shared_keywords(row, N_SHARED_KEYWORDS)
    return hits


def _queries(snapshot: Snapshot, articles: Sequence[Article]) -> Iterator[SimilarityQuery]:
    return SimilarityQuery.each(snapshot, [(article.title, article.text) for article in articles])


def _hit(article: Article, score: float) -> Record:
    return {"id": article.id, "score": round(score, _SCORE_DIGITS), "title": article.headline()}


def _place(snapshot: Snapshot, leaf: int) -> Record:
    path = snapshot.path_names(leaf)
    return {"branch": path[0], "path": " > ".join(path), "node": leaf}


def _apart_from(taken: Record, name: str) -> str:
    """A user's column must not be overwritten by one of ours that has its name."""
    return f"{name} (column)" if name in taken else name

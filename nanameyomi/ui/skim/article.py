"""The open article: its text with highlights, its translation, its versions and its neighbours."""

from itertools import pairwise
from typing import Any

import numpy as np

from nanameyomi.analysis.explanations import TopicStep, VarianceStep, explain
from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.ingest import (
    DATE_AS_WRITTEN,
    Article,
    analysed_text,
    as_text,
    find_field,
    time_of_day,
)
from nanameyomi.search.differences import differences
from nanameyomi.search.excerpts import hit_spans
from nanameyomi.search.parallel import Pair, align
from nanameyomi.search.similar import Neighbour
from nanameyomi.segments.outline import MAX_LENGTH, Part, outline
from nanameyomi.ui.common.labels import Labels
from nanameyomi.ui.common.reasons import describe_steps
from nanameyomi.ui.common.stretches import (
    ADDED,
    MAIN,
    PLAIN,
    REMOVED,
    SUB,
    Marking,
    Stretches,
    marking,
    stretches,
)

_MARKED_TERMS_PER_STEP = 3
_FOLDABLE_LENGTHS = range(800, MAX_LENGTH)
_MAX_SHORT_FIELD = 80
_MAX_VERSIONS = 30
_UNCHANGED_KEPT = 40  # characters on either side of a difference
_N_NEIGHBOURS, _N_SHARED = 10, 5


def open_article(labels: Labels, row: int) -> dict[str, Any]:
    (article,) = labels.snapshot.articles([row])
    steps = explain(labels.snapshot, row)
    title_marking, body_marking = _markings(labels, row, article, steps)
    url, written = article.web_address(), as_text(article.fields.get(DATE_AS_WRITTEN))
    uses = ["translation", "url"] if url else ["translation"]
    shown_apart = {DATE_AS_WRITTEN, *(find_field(use, article.fields) for use in uses)}
    fields = [
        (name, as_text(value)) for name, value in article.fields.items() if name not in shown_apart
    ]
    date = f"{article.date} {time_of_day(written) or ''}" if article.date else written
    n_versions = int(labels.snapshot.contents.n_versions[row])
    is_corrected = row in labels.snapshot.contents.corrections
    compare = labels.text(
        "compare_corrections" if is_corrected else "compare_versions", n=n_versions
    )
    return {
        "title": stretches(article.title, title_marking),
        "paragraphs": _paragraphs(article.text, body_marking),
        "parallel": _side_by_side(article, body_marking),
        "versions": compare if n_versions > 1 else "",
        "date": date,
        "url": url,
        "facts": [("ID", article.id)]
        + [field for field in fields if len(field[1]) <= _MAX_SHORT_FIELD],
        "appendices": [field for field in fields if len(field[1]) > _MAX_SHORT_FIELD],
        "reasons": describe_steps(labels, steps),
    }


def versions(labels: Labels, row: int) -> list[dict[str, Any]]:
    """The changes between this version and each other, the latest first."""
    rows = [version for version in labels.snapshot.contents.versions(row)[::-1] if version != row][
        :_MAX_VERSIONS
    ]
    article, *others = labels.snapshot.articles([row, *rows])
    compared, earlier = [], labels.snapshot.contents.corrections.earlier_rows()
    for other_row, own in zip(rows, others, strict=True):
        is_older = other_row in earlier or (own.date or "", other_row) < (article.date or "", row)
        status = labels.text("before_correction") if other_row in earlier else ""
        facts = [status, own.date, own.field("source"), f"ID {own.id}"]
        old, new = (own, article) if is_older else (article, own)
        compared.append(
            {
                "article": other_row,
                "facts": " · ".join(filter(None, facts)),
                "title": _changes(old.title, new.title),
                "text": _changes(old.text, new.text) if old.text != new.text else [],
            }
        )
    return compared


def neighbours(labels: Labels, row: int) -> list[dict[str, Any]]:
    (article,) = labels.snapshot.articles([row])
    subject = SimilarityQuery(labels.snapshot, article.title, article.text, row)
    return describe_neighbours(labels, subject, subject.nearest(_N_NEIGHBOURS))


def describe_neighbours(
    labels: Labels, subject: SimilarityQuery, near: list[Neighbour]
) -> list[dict[str, Any]]:
    articles = labels.snapshot.articles(row for row, _ in near)
    return [
        {
            "article": row,
            "title": article.headline(),
            "date": article.date or "",
            "score": f"{score:.2f}",
            "shared": subject.shared_keywords(row, _N_SHARED),
        }
        for (row, score), article in zip(near, articles, strict=True)
    ]


def _paragraphs(text: str, highlights: Marking) -> list[dict[str, Any]]:
    """Each in three parts, the middle one its key sentence. All the parts add up to the text."""
    parts = outline(text) if len(text) in _FOLDABLE_LENGTHS else []
    parts = parts if len(parts) > 1 else [Part([], 0, 0, len(text))]
    edges = [0, *(part.start for part in parts[1:]), len(text)]
    return [
        {
            "keywords": part.keywords,
            "parts": [
                stretches(text, highlights, *span)
                for span in pairwise((start, part.key_start, part.key_stop, stop))
            ],
        }
        for part, (start, stop) in zip(parts, pairwise(edges), strict=True)
    ]


def _side_by_side(article: Article, highlights: Marking) -> list[tuple[Stretches, str]]:
    """One pair of whole texts, if the lines do not align."""
    text, translation = article.text, article.field("translation")
    if not translation.strip():
        return []
    pairs, stop = [], 0
    for original, translated in align(text, translation) or [Pair(text, translation)]:
        start = text.index(original, stop)
        stop = start + len(original)
        pairs.append((stretches(text, highlights, start, stop), translated))
    return pairs


def _changes(old: str, new: str) -> Stretches:
    def abridged(text: str) -> str:
        is_long = len(text) > 3 * _UNCHANGED_KEPT
        return f"{text[:_UNCHANGED_KEPT]} … {text[-_UNCHANGED_KEPT:]}" if is_long else text

    mark = {"removed": REMOVED, "added": ADDED}
    return [
        (abridged(text), PLAIN) if kind == "same" else (text, mark[kind])
        for kind, text in differences(old, new)
    ]


def _markings(
    labels: Labels, row: int, article: Article, steps: list[TopicStep | VarianceStep]
) -> tuple[Marking, Marking]:
    """For each character of the title and of the body: the query's words, or else the rules'."""
    snapshot = labels.snapshot
    if hits := labels.selection.hits:
        title, body = (marking(own, hit_spans(own, hits)) for own in (article.title, article.text))
        return title, body
    mark_of: dict[int, int] = {}
    for step in steps:
        if isinstance(step, TopicStep):
            # The words that scored most, and those that the branch is called by.
            names = snapshot.keywords(step.branch) + snapshot.name_words(step.branch)
            terms = [
                item.term
                for place, item in enumerate(step.evidence)
                if place < _MARKED_TERMS_PER_STEP or snapshot.terms.vocabulary[item.term] in names
            ]
        else:
            terms = snapshot.tree.rule(step.branch).terms.tolist()
        mark_of = dict.fromkeys(terms, MAIN if step is steps[0] else SUB) | mark_of

    whole = analysed_text(article.title, article.text)
    highlights, mentions = np.full(len(whole), PLAIN), snapshot.contents.mentions(row)
    for start, stop, term in mentions[np.isin(mentions[:, 2], [*mark_of])].tolist():
        highlights[start:stop] = np.maximum(highlights[start:stop], mark_of[term])
    return highlights[: len(article.title)], highlights[len(whole) - len(article.text) :]

"""The headline list, and the open article with its highlights and reasons."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from language.lead import headline_and_lead
from nanameyomi.corpus.index import analyzed_text
from nanameyomi.corpus.reasons import TopicStep, VarianceStep, explain
from nanameyomi.ingest import DATE_AS_WRITTEN, Article, as_text, time_of_day
from nanameyomi.segments.outline import MAX_LENGTH, Part, outline
from nanameyomi.ui.labels import Labels, page_of

HEADLINES_PER_PAGE = 40
PLAIN, SUB, MAIN = 0, 1, 2  # how a stretch of text is marked; the higher wins where they overlap

_MARKED_TERMS_PER_STEP = 3
_FOLDABLE_LENGTHS = range(800, MAX_LENGTH)
_MAX_NEAR_MISSES = 8
_MAX_SHORT_FIELD = 80


def headlines(labels: Labels, node: int, row: int) -> list[dict[str, Any]]:
    """The page of headlines that holds the open article, with links to the pages beside it."""
    corpus, text = labels.corpus, labels.text
    ranked = corpus.ranked_rows(node)
    page = page_of(int(np.argmax(ranked == row)), len(ranked), HEADLINES_PER_PAGE)
    rows = ranked[page.start : page.stop].tolist()
    items: list[dict[str, Any]] = []
    for own_row, article in zip(rows, corpus.articles(rows), strict=True):
        title, lead = headline_and_lead(article.title, article.text)
        items.append({"article": own_row, "title": title, "lead": lead, "date": article.date or ""})
    if page.start:
        label = text("earlier_articles", n=page.start)
        items.insert(0, {"article": int(ranked[page.start - 1]), "title": label, "gap": True})
    if page.stop < len(ranked):
        label = text("later_articles", n=len(ranked) - page.stop)
        items.append({"article": int(ranked[page.stop]), "title": label, "gap": True})
    return items


def open_article(labels: Labels, row: int) -> dict[str, Any]:
    (article,) = labels.corpus.articles([row])
    steps = explain(labels.corpus, row)
    title_marks, body_marks = _marks(labels, article, steps)
    others = {name: as_text(value) for name, value in article.fields.items()}
    written = others.pop(DATE_AS_WRITTEN, "")
    date = f"{article.date} {time_of_day(written) or ''}" if article.date else written
    fields = list(others.items())
    return {
        "title": _stretches(article.title, title_marks),
        "paragraphs": _paragraphs(article.text, body_marks),
        "date": date,
        "facts": [("ID", article.id)]
        + [field for field in fields if len(field[1]) <= _MAX_SHORT_FIELD],
        "appendices": [field for field in fields if len(field[1]) > _MAX_SHORT_FIELD],
        "reasons": [_reason(labels, step, is_main=step is steps[0]) for step in steps],
    }


def _paragraphs(text: str, marks: NDArray[np.int64]) -> list[dict[str, Any]]:
    """Each in three parts, the middle one its key sentence. All the parts add up to the text."""
    parts = outline(text) if len(text) in _FOLDABLE_LENGTHS else []
    parts = parts if len(parts) > 1 else [Part([], 0, 0, len(text))]
    edges = [0, *(part.start for part in parts[1:]), len(text)]
    return [
        {
            "keywords": keywords,
            "parts": [
                _stretches(text[first:last], marks[first:last])
                for first, last in pairwise((start, key_start, key_stop, stop))
            ],
        }
        for (keywords, _, key_start, key_stop), (start, stop) in zip(
            parts, pairwise(edges), strict=True
        )
    ]


def _marks(
    labels: Labels, article: Article, steps: list[TopicStep | VarianceStep]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each character of the title and of the body."""
    corpus = labels.corpus
    mark_of: dict[int, int] = {}
    for step in steps:
        if isinstance(step, TopicStep):
            # The words that scored most, and those that the branch is called by.
            names = corpus.keywords(step.branch)
            terms = [
                item.term
                for place, item in enumerate(step.evidence)
                if place < _MARKED_TERMS_PER_STEP or corpus.terms.vocabulary[item.term] in names
            ]
        else:
            terms = corpus.tree.rule(step.branch).terms.tolist()
        mark_of = dict.fromkeys(terms, MAIN if step is steps[0] else SUB) | mark_of

    whole = analyzed_text(article.title, article.text)
    marks = np.full(len(whole), PLAIN)
    for start, stop, term in corpus.contents.glossary.mentions(whole):
        if term in mark_of:
            marks[start:stop] = np.maximum(marks[start:stop], mark_of[term])
    return marks[: len(article.title)], marks[len(whole) - len(article.text) :]


def _stretches(text: str, marks: NDArray[np.int64]) -> list[tuple[str, int]]:
    edges = np.flatnonzero(np.diff(marks, prepend=-1, append=-1)).tolist()
    return [(text[start:stop], int(marks[start])) for start, stop in pairwise(edges)]


def _reason(labels: Labels, step: TopicStep | VarianceStep, *, is_main: bool) -> dict[str, Any]:
    verdict, keywords = (
        _topic_reason(labels, step)
        if isinstance(step, TopicStep)
        else _variance_reason(labels, step)
    )
    return {
        "node": step.branch,
        "name": labels.name(step.branch),
        "mark": MAIN if is_main else SUB,
        "verdict": verdict,
        "keywords": keywords,
    }


def _topic_reason(labels: Labels, step: TopicStep) -> tuple[str, list[dict[str, str]]]:
    text, vocabulary = labels.text, labels.corpus.terms.vocabulary
    if not step.evidence:
        is_rest = labels.corpus.tree.is_rest(step.branch)
        verdict = text("why_rest" if is_rest else "why_no_score")
    elif step.runner_up is None:
        verdict = text("why_unrivalled", n=step.score)
    else:
        key = "why_tie" if step.score == step.runner_up_score else "why_score"
        rival = labels.name(step.runner_up)
        verdict = text(key, n=step.score, rival=rival, rival_score=step.runner_up_score)
    return verdict, [
        {
            "term": vocabulary[item.term],
            "value": f"+{item.points}",
            "help": text("why_points", n=item.count, strength=item.strength, weight=item.weight),
        }
        for item in step.evidence
    ]


def _variance_reason(labels: Labels, step: VarianceStep) -> tuple[str, list[dict[str, str]]]:
    text, keywords = labels.text, labels.corpus.keywords(step.branch)
    sentences = [text("why_count", term=keywords[0], n=step.count)] if keywords else []
    if step.n_failed:
        sentences.append(text("why_failed", n=step.n_failed))
    return " ".join(sentences), [
        {"term": labels.name(branch), "value": text("why_too_few", n=count)}
        for branch, count in step.near_misses[:_MAX_NEAR_MISSES]
    ]

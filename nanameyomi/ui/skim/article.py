"""The open article: its text with highlights, its translation, its versions and its neighbours."""

from itertools import pairwise

import numpy as np

from nanameyomi.analysis.conditions import term_of
from nanameyomi.analysis.documents import (
    PLACE_COLUMNS,
    column_label,
    paragraph_number,
    paragraphs_around,
)
from nanameyomi.analysis.explanations import TopicStep
from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.analysis.outline import OutlineEntry, outline
from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.shaping.reasons import EditEffect, Reasons, find_reasons
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.analysis.version_pairs import pair_versions
from nanameyomi.ingest import (
    DATE_AS_WRITTEN,
    Article,
    analysed_text,
    as_text,
    find_field,
    time_of_day,
)
from nanameyomi.messages import Translator
from nanameyomi.search.differences import differences
from nanameyomi.search.excerpts import hit_spans
from nanameyomi.search.parallel import align_or_whole
from nanameyomi.ui.common.neighbours import N_NEIGHBOURS, describe_neighbours
from nanameyomi.ui.common.protocol import NeighbourRow, Stretches
from nanameyomi.ui.common.reasons import describe_reasons, spellings_in
from nanameyomi.ui.common.stretches import (
    ADDED,
    HIT,
    MAIN,
    PLAIN,
    REMOVED,
    SUB,
    Marking,
    marking,
    stretches,
)
from nanameyomi.ui.skim.protocol import (
    ArticleParagraph,
    ArticleView,
    DocumentParagraph,
    ParallelLine,
    VersionView,
)

_MARKED_TERMS_PER_STEP = 3
_MAX_SHORT_FIELD = 80  # characters; a longer field goes below the text
_MAX_VERSIONS = 30
_UNCHANGED_KEPT = 40  # characters on either side of a difference


def open_article(selection: Selection, row: int, text: Translator) -> ArticleView:
    """Describe an article for the reading pane, with the reasons why it is in its branch."""
    (article,) = selection.snapshot.articles([row])
    reasons = find_reasons(selection.snapshot, selection.snapshot.terms.counts[[row]], row)
    mentions = selection.snapshot.contents.mentions(row).tolist()
    spellings = spellings_in(analysed_text(article.title, article.text), mentions)
    title_marking, body_marking = _markings(selection, row, article, reasons)
    url, written = article.web_address(), as_text(article.fields.get(DATE_AS_WRITTEN))
    uses = ["translation", "url"] if url else ["translation"]
    shown_apart = {DATE_AS_WRITTEN, *(find_field(use, article.fields) for use in uses)}
    has_document = paragraph_number(article) is not None
    shown_apart.update(PLACE_COLUMNS if has_document else ())
    fields = [
        (column_label(name, text.language), as_text(value))
        for name, value in article.fields.items()
        if name not in shown_apart
    ]
    date = f"{article.date} {time_of_day(written) or ''}" if article.date else written
    n_versions = int(selection.snapshot.contents.n_versions[row])
    is_corrected = row in selection.snapshot.contents.corrections
    compare = text(
        "comparison_corrections" if is_corrected else "comparison_versions", n=n_versions
    )
    entries = outline(article.text)
    return {
        "title": stretches(article.title, title_marking),
        "paragraphs": _paragraphs(article.text, entries, body_marking),
        "parallel": _side_by_side(article, entries, body_marking),
        "has_document": has_document,
        "versions": compare if n_versions > 1 else "",
        "date": date,
        "url": url,
        "facts": [("ID", article.id)]
        + [field for field in fields if len(field[1]) <= _MAX_SHORT_FIELD],
        "appendices": [field for field in fields if len(field[1]) > _MAX_SHORT_FIELD],
        "reasons": describe_reasons(selection, reasons, spellings, text),
    }


def versions(selection: Selection, row: int, text: Translator) -> list[VersionView]:
    """List the changes between an article and each of its other versions, the latest first."""
    compared: list[VersionView] = []
    for pair in pair_versions(selection.snapshot, row, _MAX_VERSIONS):
        other, old, new = pair.other, pair.old, pair.new
        status = text("before_correction") if pair.is_other_replaced else ""
        facts = [status, other.date, other.field("source"), f"ID {other.id}"]
        compared.append(
            {
                "article": pair.other_row,
                "facts": " · ".join(filter(None, facts)),
                "title": _changes(old.title, new.title),
                "text": _changes(old.text, new.text) if old.text != new.text else [],
            }
        )
    return compared


def neighbours(snapshot: Snapshot, row: int) -> list[NeighbourRow]:
    """List the articles that are most like this one."""
    (article,) = snapshot.articles([row])
    query = SimilarityQuery(snapshot, article.title, article.text, row)
    return describe_neighbours(snapshot, query, query.nearest(N_NEIGHBOURS))


def document(snapshot: Snapshot, row: int) -> list[DocumentParagraph]:
    """List the paragraphs around an article that was cut from a longer text."""
    return [
        {"article": other, "number": number, "heading": article.title, "text": article.text.strip()}
        for number, other, article in paragraphs_around(snapshot.contents, row)
    ]


def _paragraphs(
    text: str, entries: list[OutlineEntry], highlights: Marking
) -> list[ArticleParagraph]:
    """Cut a text into paragraphs of sentences, which add up to it."""
    if not entries:
        return [{"heading": "", "sentences": [(stretches(text, highlights), 0, "")]}]
    starts = [start for entry in entries for start in entry.starts]
    spans = pairwise([0, *starts[1:], len(text)])
    return [
        {
            "heading": entry.heading,
            "sentences": [
                (stretches(text, highlights, *next(spans)), steps, speaker)
                for steps, speaker in zip(entry.steps, entry.speakers, strict=True)
            ],
        }
        for entry in entries
    ]


def _side_by_side(
    article: Article, entries: list[OutlineEntry], highlights: Marking
) -> list[ParallelLine]:
    """Pair each line with its translation, or the two whole texts if their lines do not align."""
    text, stop = article.text, 0
    headings = {entry.starts[0]: entry.heading for entry in entries if len(entries) > 1}
    lines: list[ParallelLine] = []
    for original, translated in align_or_whole(text, article.field("translation")):
        start = text.index(original, stop)
        stop = start + len(original)
        opened = {at: heading for at, heading in headings.items() if start <= at < stop}
        # A paragraph that only white space precedes in its line opens that line.
        first = min(opened, default=stop)
        opened[start] = "" if text[start:first].strip() else opened.pop(first, "")
        parts = [
            (opened[span[0]], stretches(text, highlights, *span))
            for span in pairwise([*sorted(opened), stop])
        ]
        lines.append({"parts": parts, "translation": translated})
    return lines


def _changes(old: str, new: str) -> Stretches:
    """Mark what was removed and added, and shorten the long stretches that are unchanged."""

    def abridged(text: str) -> str:
        is_long = len(text) > 3 * _UNCHANGED_KEPT
        return f"{text[:_UNCHANGED_KEPT]} … {text[-_UNCHANGED_KEPT:]}" if is_long else text

    mark = {"removed": REMOVED, "added": ADDED}
    return [
        (abridged(text), PLAIN) if kind == "same" else (text, mark[kind])
        for kind, text in differences(old, new)
    ]


def _markings(
    selection: Selection, row: int, article: Article, reasons: Reasons
) -> tuple[Marking, Marking]:
    """Highlight the query's words in the title and the body, or else the words of the rules."""
    snapshot = reasons.rules
    if hits := selection.hits:
        title, body = article.title, article.text
        return marking(title, hit_spans(title, hits)), marking(body, hit_spans(body, hits))
    mark_of: dict[int, int] = {}
    for reason in reasons.listed:
        if isinstance(reason, EditEffect):
            terms = [*reason.counts]
        elif isinstance(step := reason.step, TopicStep):
            # The words that scored most, and those that the branch is called by.
            names = snapshot.keywords(step.branch) + snapshot.name_words(step.branch)
            terms = [
                item.term
                for place, item in enumerate(step.evidence)
                if place < _MARKED_TERMS_PER_STEP or snapshot.vocabulary[item.term] in names
            ]
        else:
            terms = snapshot.tree.rule(step.branch).terms.tolist()
        mark_of = (
            dict.fromkeys(terms, MAIN if reason is reasons.first_with_words else SUB) | mark_of
        )

    for condition in selection.scope.exact:
        if condition.kind == "term" and (term := term_of(snapshot, condition)) is not None:
            mark_of[term] = HIT

    whole = analysed_text(article.title, article.text)
    highlights, mentions = np.full(len(whole), PLAIN), snapshot.contents.mentions(row)
    for start, stop, term in mentions[np.isin(mentions[:, 2], [*mark_of])].tolist():
        highlights[start:stop] = np.maximum(highlights[start:stop], mark_of[term])
    return highlights[: len(article.title)], highlights[len(whole) - len(article.text) :]

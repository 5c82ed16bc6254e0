"""Writes the items of a briefing: chooses their sentences, and puts the editor's wording in."""

import re
from urllib.parse import urlsplit

from nanameyomi.analysis.selection import Selection
from nanameyomi.analysis.stories.ranking import Story
from nanameyomi.analysis.stories.sentences import (
    Quotation,
    adds_to,
    best_sentence,
    key_sentences,
    quotable_sentences,
)
from nanameyomi.exports.briefing import BriefingItem, BriefingLine
from nanameyomi.exports.coverage import SEPARATOR
from nanameyomi.ingest import Article
from nanameyomi.messages import Message
from nanameyomi.storage.briefing_edits import DraftEdits, DraftPart

# The part for a line is this and the place at which its sentence starts in the article.
_LINE_PREFIX = "line-"
_N_RECENT_REPORTS = 10
_SENTENCE_END = re.compile(r"。|\. ")


class ItemWriter:
    """Makes the items of one draft."""

    def __init__(self, selection: Selection, edits: DraftEdits, language: str) -> None:
        self._snapshot, self._marks = selection.snapshot, selection.marks
        self._contents = selection.snapshot.contents
        self._edits, self._language = edits, language

    def pick(self, row: int, story: Story, n_sentences: int) -> BriefingItem:
        """Write a picked article, with its key sentences."""
        (article,) = self._contents.articles([row])
        return self._item(row, story, {row: key_sentences(self._contents, article, n_sentences)})

    def story(
        self, story: Story, rows: list[int], edited_rows: list[int], n_sentences: int
    ) -> BriefingItem:
        """Write a story from these rows: what happened and, given room, what the latest adds.

        An article whose headline the editor has reworded stays the one that stands for it.
        """
        retitled = (row for row in edited_rows if DraftPart("headline", row) in self._edits)
        row = next(retitled, story.title_row if story.title_row in rows else edited_rows[0])
        first = self._opening(row)
        quoted = {row: [first] if first else []}
        reports = [other for other in rows if not self._are_rewrites(other, row)]
        if first:
            reports = self._latest_on_subject(story, row, reports)
        is_followed_up = reports and story.rows.index(reports[-1]) > story.rows.index(row)
        if reports and (not first or (is_followed_up and n_sentences > 1)):
            latest = self._opening(reports[-1])
            quoted[reports[-1]] = [latest] if latest and adds_to(quoted[row], latest) else []
        return self._item(row, story, {other: [] for other in edited_rows} | quoted)

    def _latest_on_subject(self, story: Story, row: int, reports: list[int]) -> list[int]:
        """Find the latest report whose headline has the story's word that its title has, if any.

        The very last report is the likeliest to have been threaded by mistake. One without a date
        is listed last, which does not make it the latest.
        """
        recent = reports[-_N_RECENT_REPORTS:]
        titled, *articles = self._contents.articles([row, *recent])
        word = next((word for word in story.words if word in titled.headline()), "")
        return [
            other
            for other, article in zip(recent, articles, strict=True)
            if word in article.headline() and article.date
        ][-1:]

    def _opening(self, row: int) -> Quotation | None:
        """Choose an article's lead, which says what happened, or else its best sentence."""
        (article,) = self._contents.articles([row])
        sentences = quotable_sentences(self._contents, article)
        has_lead = sentences and not _SENTENCE_END.search(article.text, 0, sentences[0].start)
        return sentences[0] if has_lead else best_sentence(self._contents, article)

    def _are_rewrites(self, row: int, other: int) -> bool:
        return bool(self._contents.rewrite_groups[row] == self._contents.rewrite_groups[other])

    def _item(self, row: int, story: Story, quoted: dict[int, list[Quotation]]) -> BriefingItem:
        rows = [other for other in story.rows if other in quoted] or [row]
        articles = dict(zip(rows, self._contents.articles(rows), strict=True))
        article, pick = articles[row], self._marks.pick(row)
        lines = [
            line for other in rows for line in self._lines(other, articles[other], quoted[other])
        ]
        headline = self._edits.get(DraftPart("headline", row), "").strip() or article.headline()
        is_edited = headline != article.headline()
        is_cited = any(line.row == row and line.text.strip() for line in lines)
        facts = [
            "" if is_cited else _citation(article),
            *self._facts(row, story),
            " ".join(f"#{tag}" for tag in pick.tags),
            Message("briefing_edited_headline").text(self._language) * is_edited,
        ]
        versions = [version for other in rows for version in self._contents.corrections.of(other)]
        headings = (self._edits.get(DraftPart("heading", other)) for other in [row, *versions])
        return BriefingItem(
            row=row,
            heading=next((heading for heading in headings if heading is not None), ""),
            headline=headline,
            is_headline_edited=is_edited,
            url=article.web_address(),
            is_pick=row in self._marks.picks,
            is_starred=pick.is_starred,
            facts=SEPARATOR.join(filter(None, facts)),
            lines=lines,
            note=pick.note,
            outdated=[
                BriefingLine(part.row, part.name, text, True, "", "")
                for part, text in self._edits.items()
                if part.row in versions and part.row not in rows and text
                if part.name == "headline" or part.name.startswith(_LINE_PREFIX)
            ],
        )

    def _facts(self, row: int, story: Story) -> list[str]:
        facts = []
        if len(story.rows) > 1:
            facts.append(Message("briefing_reports", {"n": len(story.rows)}))
        if story.first != story.last:
            facts.append(Message("period", {"since": story.first, "until": story.last}))
        if story.n_sources > 1:
            facts.append(Message("briefing_sources", {"n": story.n_sources}))
        if self._edits.get(DraftPart("paths")):
            names = self._snapshot.path_names(self._snapshot.tree.leaf_of(row), self._language)
            facts.append(Message("briefing_branch", {"path": " › ".join(names)}))
        return [fact.text(self._language) for fact in facts]

    def _lines(self, row: int, article: Article, chosen: list[Quotation]) -> list[BriefingLine]:
        """List an article's chosen sentences and any that were reworded, in text order."""
        reworded = {
            int(part.name.removeprefix(_LINE_PREFIX)): text
            for part, text in self._edits.items()
            if part.row == row and part.name.startswith(_LINE_PREFIX)
        }
        originals = {sentence.start: sentence.text for sentence in chosen}
        lines = []
        for start, text in sorted((originals | reworded).items()):
            is_edited = text != originals.get(start)
            label = Message("briefing_edited").text(self._language) * is_edited
            citation = SEPARATOR.join(filter(None, [label, _citation(article)]))
            part = f"{_LINE_PREFIX}{start}"
            lines.append(BriefingLine(row, part, text, is_edited, citation, article.web_address()))
        return lines


def _citation(article: Article) -> str:
    """Name an article by its date and source, and by its id if it has no address of its own."""
    address = article.web_address()
    source = article.field("source") or urlsplit(address).netloc
    return SEPARATOR.join(
        filter(None, [article.date, source, "" if address else f"ID {article.id}"])
    )

"""Links a paragraph that is stored as an article to its place in the document that it came from.

The document is not stored a second time. Its paragraphs add up to it, so one that is removed or
erased is gone from it too.
"""

from dataclasses import replace
from typing import Any, NamedTuple

from nanameyomi.analysis.contents import Contents
from nanameyomi.ingest import Article
from nanameyomi.messages import Message
from nanameyomi.storage import database

# The columns that a paragraph gets: its document's headline and id, its number from 1, and its
# offsets into the document's text.
DOCUMENT = "document"
PLACE_COLUMNS = ("document_id", "document_paragraph", "document_start", "document_stop")
_DOCUMENT_ID, _NUMBER = PLACE_COLUMNS[:2]
OWN_COLUMNS = (DOCUMENT, *PLACE_COLUMNS, "document_speakers", "document_time")
_N_AROUND = 40  # paragraphs that are shown on either side of one


class StoredParagraph(NamedTuple):
    number: int
    row: int
    article: Article


def as_paragraph(
    document: Article, heading: str, number: int, start: int, stop: int, fields: dict[str, Any]
) -> Article:
    """Make an article of a slice of a document, with these other columns."""
    place = dict(zip(PLACE_COLUMNS, (document.id, number, start, stop), strict=True))
    ours = {DOCUMENT: document.headline(), **place}
    theirs = {f"{name} (column)" if name in ours else name: cell for name, cell in fields.items()}
    return replace(
        document,
        id=f"{document.id}#{number}",
        title=heading,
        text=document.text[start:stop],
        fields=theirs | ours,
    )


def column_label(name: str, language: str) -> str:
    """Name a column for the reader. Those of the user's own files keep their names."""
    return Message(f"column_{name}").text(language) if name in OWN_COLUMNS else name


def paragraph_number(article: Article) -> int | None:
    """Give an article's number in its document, or None if it is not a paragraph of one.

    The id is read, and not the column, since an export that is imported again may have either
    a number or its digits there.
    """
    stem, _, number = article.id.rpartition("#")
    is_paragraph = stem == article.fields.get(_DOCUMENT_ID) and _NUMBER in article.fields
    return int(number) if is_paragraph and number.isdecimal() and len(number) < 10 else None


def paragraphs_around(contents: Contents, row: int) -> list[StoredParagraph]:
    """List a paragraph with those before and after it that the corpus has, in their order."""
    (article,) = contents.articles([row])
    if (middle := paragraph_number(article)) is None:
        return []
    document = article.date, article.fields.get(DOCUMENT)
    found = []
    with database.connect(contents.entry.folder) as stored:
        for number in range(max(middle - _N_AROUND, 1), middle + _N_AROUND + 1):
            namesakes = [
                StoredParagraph(number, other_row, other)
                for other_row, other in stored.articles.with_id(
                    f"{article.fields[_DOCUMENT_ID]}#{number}"
                )
                if other_row < len(contents.is_present) and contents.is_present[other_row]
                if (other.date, other.fields.get(DOCUMENT)) == document
            ]
            # Documents may share an id, but the paragraphs of each were stored together.
            found += sorted(namesakes, key=lambda paragraph: abs(paragraph.row - row))[:1]
    return found

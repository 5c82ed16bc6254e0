"""The rule that says which article is which. docs/identity.md states it for users.

Rows are compared by what they say, since the ids in users' files are often only row numbers.
"""

import hashlib
import unicodedata
from difflib import SequenceMatcher
from typing import NamedTuple

from language.width import display_width
from nanameyomi.ingest import Article

# Widths are in Latin letters, and a Japanese character counts two. Two people do not write this
# much in the same words by chance, whether in one answer or in several that follow one another.
DISTINCTIVE_WIDTH = 100
# A review may have a heading of its own, such as 大満足, and still be anybody's words.
_DISTINCTIVE_WIDTH_WITH_HEADLINE = 40

# How much of the shorter text a correction shares with what it corrects. On the same day the id
# says most of it. Otherwise the id may be that of a daily column, which has a form of its own.
_SHARED_ON_THE_SAME_DAY, _SHARED_OTHERWISE = 0.5, 0.8
_ALIKE_HEADLINES = 0.6  # difflib's ratio, from which one headline may be a revision of the other
# Texts are compared in runs of this many bytes: three Japanese characters, or nine Latin letters.
_SHINGLE_BYTES = 9
# Saving a file as Shift_JIS on Windows turns the second of each pair into the first.
_CHANGED_BY_SHIFT_JIS = (("～", "〜"), ("－", "−"))

# The hashes of erased texts, each with that of its headline, or with None for any headline.
ErasedWordings = set[tuple[int, int | None]]


class WordingHash(NamedTuple):
    """Hashes of an article's text and headline, whatever their spaces and line breaks."""

    text: int
    title: int

    @classmethod
    def of(cls, article: Article) -> "WordingHash":
        return cls(hash_of(squeezed(article.text)), hash_of(squeezed(article.title)))


def hash_of(content: bytes) -> int:
    """Hash bytes to a signed 64-bit integer, as SQLite holds. These hashes are stored data."""
    return int.from_bytes(hashlib.sha256(content).digest()[:8], signed=True)


def width_of(text: str) -> int:
    """Measure a text's width, reading no more than it takes to reach `DISTINCTIVE_WIDTH`."""
    return display_width(text.strip()[:DISTINCTIVE_WIDTH])


def is_short_answer(article: Article) -> bool:
    """Tell whether a text is so short that somebody else could have written the same words."""
    if len(article.text) >= DISTINCTIVE_WIDTH:
        return False
    if not article.title.strip():
        return width_of(article.text) < DISTINCTIVE_WIDTH
    is_review = bool(article.text.strip()) and article.date is None
    return is_review and width_of(article.title + article.text) < _DISTINCTIVE_WIDTH_WITH_HEADLINE


def is_erased(wording: WordingHash, erased: ErasedWordings) -> bool:
    return wording in erased or (wording.text, None) in erased


def is_same_source(article: Article, stored: Article) -> bool:
    """Tell whether two articles name the same source, or either names none."""
    sources = article.field("source"), stored.field("source")
    return sources[0] == sources[1] or not all(sources)


def is_repeat(article: Article, stored: Article) -> bool:
    """Tell whether an article with a stored one's wording also has its source and its day."""
    has_same_day = article.date == stored.date or None in (article.date, stored.date)
    brings_its_day = article.id == stored.id and article.date and not stored.date
    return has_same_day and not brings_its_day and is_same_source(article, stored)


def have_conflicting_columns(article: Article, stored: Article) -> bool:
    """Tell whether a column that both articles have holds different values."""
    return any(stored.fields.get(name, value) != value for name, value in article.fields.items())


def is_correction(article: Article, stored: Article, *, is_id_trusted: bool) -> bool:
    """Tell whether two articles with the same id are versions of one article.

    An id is not trusted if it is a row's number, or if unrelated articles already share it.
    """
    if not is_same_source(article, stored):
        return False
    is_same_day = article.date is not None and article.date == stored.date
    has_same_headline = squeezed(article.title) == squeezed(stored.title)
    has_same_text = squeezed(article.text) == squeezed(stored.text)
    is_another_day = stored.date not in (None, article.date)
    if is_short_answer(article) and (is_another_day or has_same_text or not is_id_trusted):
        return False  # one person's answers to two surveys
    if not is_id_trusted:
        if is_another_day:
            return False
        if has_same_text:
            return has_same_headline or width_of(article.text) >= _DISTINCTIVE_WIDTH_WITH_HEADLINE
        return has_same_headline and bool(article.title) and _is_mostly_same(article, stored)
    if is_same_day:
        is_titled_alike = has_same_headline and bool(article.title)
        return is_titled_alike or _shared(article, stored) >= _SHARED_ON_THE_SAME_DAY
    if has_same_text and article.text.strip():
        return True
    is_titled_alike = SequenceMatcher(None, article.title, stored.title).ratio() >= _ALIKE_HEADLINES
    return is_titled_alike and _is_mostly_same(article, stored)


def is_correction_in_one_file(article: Article, stored: Article) -> bool:
    """Tell whether a row corrects an earlier row of its own file that has the same id.

    The test is stricter than `is_correction`, since within a file an id may also stand for a
    person, or for a document in several parts.
    """
    is_changed = WordingHash.of(article) != WordingHash.of(stored)
    return (
        is_changed
        and not is_short_answer(article)
        and _is_mostly_same(article, stored)
        and is_correction(article, stored, is_id_trusted=True)
    )


def _is_mostly_same(article: Article, stored: Article) -> bool:
    return _shared(article, stored) >= _SHARED_OTHERWISE


def _shared(article: Article, stored: Article) -> float:
    """Give the share of the shorter text that the longer has too, as a first report may grow."""
    one, other = (_shingles(version.text or version.title) for version in (article, stored))
    return len(one & other) / min(len(one), len(other))


def _shingles(text: str) -> set[bytes]:
    content = squeezed(text)
    starts = range(max(len(content) - _SHINGLE_BYTES + 1, 1))
    return {content[start : start + _SHINGLE_BYTES] for start in starts}


def squeezed(text: str) -> bytes:
    """Encode a text without its white space, or anything else that saving it again may change."""
    text = unicodedata.normalize("NFC", "".join(text.split()))
    for changed, original in _CHANGED_BY_SHIFT_JIS:
        text = text.replace(changed, original)
    return text.encode()

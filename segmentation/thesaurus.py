"""Reads thesauri, which say what classes of meaning a word may belong to."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from language.memo import memoized
from language.words import Word, tag_words
from segmentation.errors import SegmentationError
from segmentation.word_lists import COMMON_KANJI

_WORDNET_ROW = re.compile(r"^(\d{8}-[nvars])\t(?:jpn:lemma\t)?([^\t:\r\n]+)(?:\t\w+)?\r?$", re.M)
_SUDACHI_ROW = re.compile(r"^\d{6},\d?,\d?,", re.M)
_WORD_HEADINGS = {"word", "term", "lemma", "単語", "語", "語句", "見出し語"}
_CLASS_HEADINGS = {"class", "category", "group", "分類", "クラス", "意味分類", "カテゴリ"}
_KANJI_STEM = re.compile("[一-鿿]{1,2}")
_SUDACHI_NEVER_EXPANDED = "2"
_SAMPLE_LENGTH = 5000  # characters, from which a file's format and separator are told
_MAX_ENTRY_WORDS = 8
_MAX_CELL_LENGTH = 60  # characters; a longer cell is prose
_NO_WORD = re.compile(r"[a-z]*[\d\W_]+")  # a number, a date or an id


class FoundEntry(NamedTuple):
    """A listed word in a text, as the numbers of the tagger's words."""

    start: int
    stop: int
    key: str  # which its spellings share
    senses: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Thesaurus:
    name: str = ""  # empty for the one that needs no file
    classes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by word
    # Whether its words are as people write them, and not the dictionary's lemmas.
    is_free_spelling: bool = False

    def senses(self, lemmas: Iterable[str]) -> list[tuple[str, ...]]:
        """Give each word's listed classes. With none, it is related to the words with its stem.

        The stem is the first kanji, as in 審判 and 審査. If that is a common one, it is the word's
        leading kanji up to two, which still links 光 with 光り.
        """
        listed = self.classes.get
        return [listed(lemma) or _stem_class(lemma) for lemma in lemmas]

    def find_entries(self, words: Sequence[Word]) -> Iterator[FoundEntry]:
        """Find the listed words in a text, in any spelling, and even where the tagger splits them.

        The longest wins. A thesaurus of lemmas finds none, as `senses` serves for it.
        """
        start = 0
        while self.is_free_spelling and start < len(words):
            found = self._entry_at(words, start)
            if found:
                yield found
            start = found.stop if found else start + 1

    def _entry_at(self, words: Sequence[Word], start: int) -> FoundEntry | None:
        keys, senses, beginnings = self._spellings
        found, written, lemmas = None, "", ""
        for stop, word in enumerate(words[start : start + _MAX_ENTRY_WORDS], start + 1):
            written, lemmas = written + word.surface.lower(), lemmas + word.lemma.lower()
            if written not in beginnings and lemmas not in beginnings:
                break
            key = keys.get(written) or keys.get(lemmas)
            # The particle か is not the か of a table of insects.
            if key and any(
                part.is_content or part.category == "名詞" for part in words[start:stop]
            ):
                found = FoundEntry(start, stop, key, senses[key])
        return found

    @cached_property
    def _spellings(self) -> tuple[dict[str, str], dict[str, tuple[str, ...]], set[str]]:
        """Give each spelling's key, each key's classes, and all the ways a spelling can begin.

        A key is a word's lemmas, so りんご and リンゴ share one.
        """
        keys: dict[str, str] = {}
        senses: dict[str, tuple[str, ...]] = {}
        for (written, classes), words in zip(
            self.classes.items(), tag_words([*self.classes]), strict=True
        ):
            key = "".join(word.lemma.lower() for word in words) or written
            keys[written.replace(" ", "")] = keys[key] = key
            senses[key] = tuple(dict.fromkeys(senses.get(key, ()) + classes))
        return (
            keys,
            senses,
            {spelling[:n] for spelling in keys for n in range(1, len(spelling) + 1)},
        )


@memoized
def _stem_class(lemma: str) -> tuple[str, ...]:
    stem = _KANJI_STEM.match(lemma)
    return (f"stem:{stem[0] if stem[0][0] in COMMON_KANJI else stem[0][0]}",) if stem else ()


BUILT_IN = Thesaurus()


def read_thesaurus(name: str, text: str) -> Thesaurus:
    """Parse Japanese WordNet's rows, Sudachi's synonym file, or a table of word and class."""
    is_table = False
    if _WORDNET_ROW.search(text[:_SAMPLE_LENGTH]):
        pairs: Iterable[tuple[str, str]] = (
            (word.removesuffix("+する"), synset) for synset, word in _WORDNET_ROW.findall(text)
        )
    elif _SUDACHI_ROW.search(text[:_SAMPLE_LENGTH]):
        rows = (cells for _, cells in _rows(name, text) if len(cells) > 8)
        pairs = ((row[8], row[0]) for row in rows if row[2] != _SUDACHI_NEVER_EXPANDED)
    else:
        pairs, is_table = _table(name, text), True
    classes: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for word, class_name in pairs:
        classes[_fold(word)][_fold(class_name)] = None
    if not classes:
        raise SegmentationError("empty_thesaurus", file=name)
    return Thesaurus(name, {word: tuple(names) for word, names in classes.items()}, is_table)


def check_is_thesaurus(name: str, text: str, thesaurus: Thesaurus) -> None:
    """Refuse a table of something else, such as articles. Any table has two columns to read."""
    if not thesaurus.is_free_spelling:
        return
    rows = [cells for _, cells in _rows(name, text)]
    n_with_prose = sum(
        any("。" in cell or len(cell) > _MAX_CELL_LENGTH for cell in row) for row in rows
    )
    words = thesaurus.classes
    n_words = sum(not _NO_WORD.fullmatch(word) for word in words)
    sizes = Counter(class_name for classes in words.values() for class_name in classes)
    if 2 * n_with_prose > len(rows) or 2 * n_words <= len(words) or max(sizes.values()) < 2:
        raise SegmentationError("not_a_thesaurus", file=name)


def _table(name: str, text: str) -> Iterator[tuple[str, str]]:
    """Yield each word with its class. Headings are optional, and may put the class first."""
    is_swapped = False
    rows = ((line, [*filter(None, cells)]) for line, cells in _rows(name, text))
    below_titles = dropwhile(lambda row: len(row[1]) < 2, rows)
    for place, (line, cells) in enumerate(below_titles):
        if len(cells) < 2:
            raise SegmentationError("bad_thesaurus_row", file=name, line=line)
        first, second = _fold(cells[0]), _fold(cells[1])
        if place == 0 and {first, second} <= _WORD_HEADINGS | _CLASS_HEADINGS:
            is_swapped = first in _CLASS_HEADINGS
        else:
            yield (second, first) if is_swapped else (first, second)


def _rows(name: str, text: str) -> Iterator[tuple[int, list[str]]]:
    separator = max(",\t;，、", key=text[:_SAMPLE_LENGTH].count)
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells) and not cells[0].startswith("#"):
                yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise SegmentationError("bad_thesaurus_row", file=name, line=reader.line_num) from error


def _fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).strip().lower()

"""Reads thesauri, which say what classes of meaning a word may belong to."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile

from language.memo import memoized
from segmentation.errors import SegmentationError
from segmentation.word_lists import COMMON_KANJI

_WORDNET_ROW = re.compile(r"^(\d{8}-[nvars])\t(?:jpn:lemma\t)?([^\t:\r\n]+)(?:\t\w+)?\r?$", re.M)
_SUDACHI_ROW = re.compile(r"^\d{6},\d?,\d?,", re.M)
_WORD_HEADINGS = {"word", "term", "lemma", "単語", "語", "語句", "見出し語"}
_CLASS_HEADINGS = {"class", "category", "group", "分類", "クラス", "意味分類", "カテゴリ"}
_KANJI_STEM = re.compile("[一-鿿]{1,2}")
_SUDACHI_NEVER_EXPANDED = "2"
_SAMPLE_LENGTH = 5000  # characters, from which a file's format and separator are told


@dataclass(frozen=True, eq=False)
class Thesaurus:
    name: str = ""  # empty for the one that needs no file
    classes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by word

    def senses(self, lemma: str) -> tuple[str, ...]:
        """A word's listed classes. With none, it is related to the words that have its stem.

        The stem is the first kanji, as in 審判 and 審査. If that is a common one, it is the word's
        leading kanji up to two, which still links 光 with 光り.
        """
        return self.classes.get(lemma) or _stem_class(lemma)


@memoized
def _stem_class(lemma: str) -> tuple[str, ...]:
    stem = _KANJI_STEM.match(lemma)
    return (f"stem:{stem[0] if stem[0][0] in COMMON_KANJI else stem[0][0]}",) if stem else ()


BUILT_IN = Thesaurus()


def read_thesaurus(name: str, text: str) -> Thesaurus:
    """Parse Japanese WordNet's rows, Sudachi's synonym file, or a table of word and class."""
    if _WORDNET_ROW.search(text[:_SAMPLE_LENGTH]):
        pairs: Iterable[tuple[str, str]] = (
            (word.removesuffix("+する"), synset) for synset, word in _WORDNET_ROW.findall(text)
        )
    elif _SUDACHI_ROW.search(text[:_SAMPLE_LENGTH]):
        rows = (cells for _, cells in _rows(name, text) if len(cells) > 8)
        pairs = ((row[8], row[0]) for row in rows if row[2] != _SUDACHI_NEVER_EXPANDED)
    else:
        pairs = _table(name, text)
    classes: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for word, class_name in pairs:
        classes[_fold(word)][_fold(class_name)] = None
    if not classes:
        raise SegmentationError("empty_thesaurus", file=name)
    return Thesaurus(name, {word: tuple(names) for word, names in classes.items()})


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

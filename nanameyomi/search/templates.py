"""Tells two reports that fill in one template from two versions of one report.

Both kinds share most of their wording. A template's reports differ in its *slots*: short stretches
that each has in the same place, with other names and figures. A correction changes a figure or a
sentence, and a rewrite changes ordinary words, but neither changes whom the report is about.
"""

import re
from functools import cached_property

from language import stopwords
from language.tokens import look_up_names

_OPENING_LENGTH = 300  # characters, in which a report says whom it is about
# The words that a slot may have, if the reports agree on both of its neighbours or on only one.
_MAX_WORDS_BETWEEN, _MAX_WORDS_BESIDE = 8, 3
_MIN_UNSHARED_NUMBERS = 3  # a correction may well change one or two
# Two signs of another subject are needed, since one name alone may be a credit or a correction.
_MIN_SIGNS = 2

_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
# Runs of one script stand in for words, and a number takes its unit along.
_WORD = re.compile(
    r"[一-鿿々ァ-ヺー𠀀-𯿿]+|[a-z][a-z0-9]*|[0-9]+(?:[.,:/][0-9]+)*(?:[a-z]+|[一-鿿%])?"
)
# A date or serial number says which event it is. A time of day changes with every update.
_OCCASION = re.compile(r"[0-9]+[年月日号回/]|(?:19|20)[0-9]{2}$")
_FIGURE = re.compile(rf"(?!{_OCCASION.pattern}|[0-9]+[時分:])[0-9]")
_AFTER_A_SUBJECT = ("は", "が", "さん")
_PARTICLES = ("の", "で", "に", "を", "と")

# Successive words that the other report lacks, after the shared words before and behind them.
Stretch = tuple[str, str, list[str]]


class NewsReport:
    """An article's simplified text, analysed as far as comparing it with another requires."""

    def __init__(self, simplified: str) -> None:
        self.text = simplified

    def is_another(self, other: "NewsReport") -> bool:
        """Tell whether two reports that are worded alike are of different subjects or occasions."""
        if self.text == other.text:
            return False
        if not self.text.startswith(other.text[:_OPENING_LENGTH]):
            mine, theirs = self._stretches(other), other._stretches(self)
            is_filled_otherwise = self._fills_otherwise(_slots(mine, theirs), other)
            if is_filled_otherwise and other._fills_otherwise(_slots(theirs, mine), self):
                return True
        return self._differs_in_most_figures(other)

    @property
    def wording(self) -> list[str]:
        """The distinct words of its opening, without the numbers."""
        return [word for word in dict.fromkeys(self._words) if not word[0].isdigit()]

    @cached_property
    def _words(self) -> list[str]:
        return _WORD.findall(self.text, 0, _OPENING_LENGTH)

    @cached_property
    def _figures(self) -> frozenset[str]:
        return frozenset(filter(_FIGURE.match, self._words))

    @cached_property
    def _numbers(self) -> frozenset[str]:
        return frozenset(_NUMBER.findall(self.text))

    def _stretches(self, other: "NewsReport") -> list[Stretch]:
        """List the short stretches of its opening whose words the other report lacks."""
        words, shared = self._words, {*other._words}
        stretches, start = [], 0
        for stop, word in enumerate(words):
            if word in shared:
                if 0 < stop - start <= _MAX_WORDS_BETWEEN:
                    stretches.append((words[start - 1] if start else "", word, words[start:stop]))
                start = stop + 1
        # Where an opening is cut off, the other report may have the last words further on.
        if len(self.text) <= _OPENING_LENGTH and 0 < len(words) - start <= _MAX_WORDS_BETWEEN:
            stretches.append((words[start - 1] if start else "", "", words[start:]))
        return stretches

    def _fills_otherwise(self, slots: list[list[str]], other: "NewsReport") -> bool:
        """Tell whether these slots name another subject, or give figures for another occasion."""
        words = [word for slot in slots for word in slot]
        n_figures = len(self._figures.intersection(words))
        if 2 * n_figures < len(self._figures):
            n_figures = 0  # a template has new figures throughout, unlike a correction
        if n_figures and any(map(_OCCASION.match, words)):
            return True
        n_signs = min(n_figures, 1)
        for slot in slots:
            n_signs += max([self._count_signs(word, other, n_figures) for word in slot])
            if n_signs >= _MIN_SIGNS:
                return True
        return False

    def _count_signs(self, word: str, other: "NewsReport", n_figures: int) -> int:
        """Give 1 for a name that the other report lacks, and 2 if this one is plainly about it."""
        if word[0].isdigit():  # such as 16gb, unless it recurs as a model's name does
            is_model = word.isascii() and word[-1].isalpha() and self.text.count(word) > 2
            return _MIN_SIGNS * (is_model and word not in other.text)
        if word.isascii():
            if word in other.text or word in stopwords.ENGLISH_FUNCTION_WORDS:
                return 0
            # The capitals are lost, so any word may be a name, and none is sure to be one.
            has_name, may_be_name = n_figures > 1 or self.text.startswith(word), True
        else:
            names, is_one_word = look_up_names(word)
            has_name = any(name not in other.text for name in names)
            may_be_name = bool(names) or not is_one_word  # 青葉製作所 is made of common nouns
        if may_be_name and (self.text.count(word) > 1 or self._is_subject(word)):
            return self._count_signs_of_subject(word, other)
        is_credit = f"{word})" in self.text or f"{word}】" in self.text
        return int(has_name and not is_credit)

    def _count_signs_of_subject(self, word: str, other: "NewsReport") -> int:
        """Count the signs that a subject gives, which the other report may have in longer words.

        A name is shortened at its end: トヨタ may be トヨタ自動車, but 大阪市 is not 東大阪市.
        """
        if word not in other.text:
            return _MIN_SIGNS
        longer = [run for run in _WORD.findall(other.text) if word in run]
        if any(run in self.text for run in longer):
            return 0
        return 1 if any(run.startswith(word) for run in longer) else _MIN_SIGNS

    def _is_subject(self, word: str) -> bool:
        """Tell whether a word is the subject of the first sentence, which includes the headline."""
        before, _, after = self.text.partition(word)
        return "。" not in before and (
            word.endswith("氏")
            or after.startswith(_AFTER_A_SUBJECT)
            or (not before and after.startswith(_PARTICLES))
        )

    def _differs_in_most_figures(self, other: "NewsReport") -> bool:
        """Tell whether most numbers differ, as in two days' market reports with the same words."""
        n_shared = len(self._numbers & other._numbers)
        n_unshared = min(len(self._numbers), len(other._numbers)) - n_shared
        return n_unshared >= max(_MIN_UNSHARED_NUMBERS, n_shared + 1)


def _slots(stretches: list[Stretch], others: list[Stretch]) -> list[list[str]]:
    """List the words of each stretch that stands where one of the other report's does."""
    places = {(before, after) for before, after, _ in others}
    befores, afters = {before for before, _ in places}, {after for _, after in places}
    return [
        words
        for before, after, words in stretches
        if (before, after) in places
        or (len(words) <= _MAX_WORDS_BESIDE and (before in befores or after in afters))
    ]

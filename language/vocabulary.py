"""Holds a corpus's terms, and finds where they stand in a text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple, Self, overload

import numpy as np
from numpy.typing import NDArray

from language.boilerplate import is_boilerplate
from language.hashing import hash_strings, look_up
from language.lead import lead_length
from language.normalize import fold, original_offsets
from language.phrases import Phrases, find_phrases
from language.rules import ALL_NOUNS, CountingRules
from language.strings import CodePoints, gather, offsets_of, to_code_points, to_text
from language.tokens import tokenize


class Mention(NamedTuple):
    """One counted occurrence of a term in a text."""

    start: int  # code points into the text as given
    stop: int
    term: int


@dataclass(frozen=True)
class Vocabulary(Sequence[str]):
    """The terms of a corpus as a sequence of strings, in the order of the columns of its counts.

    Among the terms that one import brought, those in more articles come first. The field names
    are stored file names.
    """

    characters: CodePoints  # each term's commonest spelling, end to end
    character_offsets: NDArray[np.intp]  # (n_terms + 1,)
    name_share: NDArray[np.float32]  # (n_terms,): how often it is or holds a proper noun
    verb_share: NDArray[np.float32]  # how often it is a verb, as 発売 is in 発売する
    keys: NDArray[np.uint64]  # ascending
    key_terms: NDArray[np.intp]  # the term of each key; `with_terms` says why some have several
    passed_over: NDArray[np.uint64]  # keys of phrases that are common enough, but are no terms
    repeated_passages: NDArray[np.uint64]  # hashes, ascending
    repeats: NDArray[np.intp]  # the number of articles with each of those passages
    # The fields of `rules`. A vocabulary of format 1 has no such file.
    rule_flags: NDArray[np.bool_] = field(default_factory=lambda: np.array(ALL_NOUNS))

    @property
    def rules(self) -> CountingRules:
        """The rules by which its counts were made, and by which any further text is counted."""
        return CountingRules(*self.rule_flags.tolist())

    def __len__(self) -> int:
        return len(self.name_share)

    @overload
    def __getitem__(self, term: int) -> str: ...

    @overload
    def __getitem__(self, term: slice) -> list[str]: ...

    def __getitem__(self, term: int | slice) -> str | list[str]:
        """Return a term's usual spelling, or a list of spellings for a slice."""
        if isinstance(term, slice):
            return [self[number] for number in range(len(self))[term]]
        if not -len(self) <= term < len(self):
            raise IndexError(f"There is no term {term}; the vocabulary has {len(self)}.")
        number = int(term) % len(self)
        start, stop = self.character_offsets[number : number + 2]
        return to_text(self.characters[start:stop])

    def spellings(self, terms: NDArray[np.integer]) -> list[str]:
        """Return the usual spellings of many terms, faster than one by one."""
        starts = self.character_offsets[terms]
        lengths = self.character_offsets[terms + 1] - starts
        text = to_text(gather(self.characters, starts, lengths))
        return [text[start:stop] for start, stop in pairwise(offsets_of(lengths).tolist())]

    def __contains__(self, word: object) -> bool:
        """Return whether this is a term's usual spelling. `find` knows its other spellings too."""
        return isinstance(word, str) and self._shown_as(word) is not None

    def find(self, word: str) -> int | None:
        """Return the number of the term that a word spells in any way (子供, 子ども), or None."""
        word = fold(word).strip()
        if (term := self._shown_as(word)) is not None:
            return term
        whole = (
            mention.term
            for mention in self.mentions(word)
            if mention.stop - mention.start == len(word)
        )
        return next(whole, None)

    def _shown_as(self, word: str) -> int | None:
        terms = np.flatnonzero(np.diff(self.character_offsets) == len(word))
        for place, character in enumerate(to_code_points(word)):
            terms = terms[self.characters[self.character_offsets[terms] + place] == character]
        return int(terms[0]) if len(terms) else None

    def mentions(self, text: str) -> list[Mention]:
        """Return the occurrences of terms that are counted for this text, in reading order.

        They may nest, as 容疑者 does in 田中容疑者.
        """
        (found,) = self.mentions_in_each([text])
        return sorted(map(Mention._make, found.tolist()))

    def mentions_in_each(self, texts: Sequence[str]) -> list[NDArray[np.intp]]:
        """Return each text's mentions as an array's lines, in no order, tagging all at once."""
        tokens = tokenize(texts)
        phrases = find_phrases(tokens, self.rules)
        term, text_of_phrase = self.counted_terms(phrases), phrases.passage_text[phrases.passage]
        found = []
        for number, text in enumerate(texts):
            counted = (term >= 0) & (text_of_phrase == number)
            spans = np.column_stack([phrases.start[counted], phrases.stop[counted]])
            spans = original_offsets(text)[spans - tokens.text_starts[number]]
            found.append(np.column_stack([spans, term[counted]]))
        return found

    def counted_part(self, text: str) -> str:
        """Return the part of a text in which terms are counted: all, or its headline and lead."""
        if not self.rules.lead_only:
            return text
        headline, line_end, body = text.partition("\n")
        stop = len(fold(headline)) + lead_length(fold(line_end + body))
        return text[: original_offsets(text)[stop]]

    def counted_terms(self, phrases: Phrases) -> NDArray[np.intp]:
        """Return the term that each occurrence of a phrase counts for, or -1 if there is none."""
        term = look_up(phrases.key, self.keys, self.key_terms, default=-1)
        is_counted = phrases.is_counted & ~self.is_boilerplate(phrases)[phrases.passage]
        return np.where(is_counted, term, -1)

    def is_boilerplate(self, phrases: Phrases) -> NDArray[np.bool_]:
        """Return, for each passage of these phrases, whether it is boilerplate in this corpus."""
        return is_boilerplate(
            look_up(phrases.passage_hash, self.repeated_passages, self.repeats, default=1),
            np.bincount(phrases.passage),
            phrases.passage_text,
            phrases.spelling[np.argsort(phrases.passage, stable=True)],
        )

    def with_terms(
        self,
        keys: NDArray[np.uint64],
        characters: CodePoints,
        lengths: NDArray[np.integer],
        *,
        name_share: NDArray[Any],
        verb_share: NDArray[Any],
    ) -> Self:
        """Return a copy of the vocabulary with these terms added at its end.

        The tagger cuts a word such as コスパ in two ways, depending on its neighbours, and so gives
        it two keys. A key whose spelling an earlier term has therefore leads to that term.
        """
        offsets = offsets_of(lengths)
        spellings, firsts, places = np.unique(
            hash_strings(characters, offsets), return_index=True, return_inverse=True
        )
        own = hash_strings(self.characters, self.character_offsets)
        shared = look_up(own, spellings, np.arange(len(spellings)), default=-1)
        terms = np.full(len(spellings), -1)
        terms[shared[shared >= 0]] = np.flatnonzero(shared >= 0)
        new = np.sort(firsts[terms < 0])
        terms[places[new]] = len(self) + np.arange(len(new))

        all_keys = np.append(self.keys, keys)
        order = np.argsort(all_keys, stable=True)
        stops = self.character_offsets[-1] + np.cumsum(lengths[new], dtype=np.intp)
        return replace(
            self,
            characters=np.append(self.characters, gather(characters, offsets[new], lengths[new])),
            character_offsets=np.append(self.character_offsets, stops),
            name_share=np.append(self.name_share, name_share[new].astype(np.float32)),
            verb_share=np.append(self.verb_share, verb_share[new].astype(np.float32)),
            keys=all_keys[order],
            key_terms=np.append(self.key_terms, terms[places])[order],
        )


NO_VOCABULARY = Vocabulary(
    characters=to_code_points(""),
    character_offsets=np.zeros(1, np.intp),
    name_share=np.empty(0, np.float32),
    verb_share=np.empty(0, np.float32),
    keys=np.empty(0, np.uint64),
    key_terms=np.empty(0, np.intp),
    passed_over=np.empty(0, np.uint64),
    repeated_passages=np.empty(0, np.uint64),
    repeats=np.empty(0, np.intp),
)

"""A corpus's terms, and where they stand in a text."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.boilerplate import is_boilerplate
from language.normalize import original_offsets
from language.phrases import find_phrases
from language.strings import CodePoints, to_text


class Mention(NamedTuple):
    start: int  # code points into the text as given
    stop: int
    term: int


@dataclass(frozen=True)
class Vocabulary:
    """Terms are numbered by falling number of articles. The numbers are the counts' columns."""

    characters: CodePoints  # each term's commonest spelling, end to end
    character_offsets: NDArray[np.intp]  # (n_terms + 1,)
    name_share: NDArray[np.float32]  # (n_terms,): how often it is or holds a proper noun
    verb_share: NDArray[np.float32]  # how often it is a verb, as 発売 is in 発売する
    keys: NDArray[np.uint64]  # (n_terms,), ascending
    key_terms: NDArray[np.intp]  # the term of each key
    repeated_passages: NDArray[np.uint64]  # hashes, ascending
    repeats: NDArray[np.intp]  # the number of articles with each of those passages

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, term: int) -> str:
        start, stop = self.character_offsets[term : term + 2]
        return to_text(self.characters[start:stop])

    def mentions(self, text: str) -> list[Mention]:
        """Exactly the occurrences that are counted for this text, in order. They may nest."""
        phrases = find_phrases([text])
        boilerplate = is_boilerplate(
            look_up(phrases.passage_hash, self.repeated_passages, self.repeats, default=1),
            np.bincount(phrases.passage),
            phrases.passage_text,
        )
        term = look_up(phrases.key, self.keys, self.key_terms, default=-1)
        counted = (term >= 0) & ~boilerplate[phrases.passage]
        offsets = original_offsets(text)
        columns = offsets[phrases.start[counted]], offsets[phrases.stop[counted]], term[counted]
        return sorted(map(Mention, *(column.tolist() for column in columns)))


def look_up(
    wanted: NDArray[np.uint64], keys: NDArray[np.uint64], values: NDArray[np.intp], *, default: int
) -> NDArray[np.intp]:
    """The value of each wanted key. `keys` is ascending."""
    if len(keys) == 0:
        return np.full(wanted.shape, default)
    position = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[position] == wanted, values[position], default)

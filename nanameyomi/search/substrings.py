"""Finds any string in all the texts: a scan, which a small table of letter pairs steers.

The texts lie end to end in blocks. For each hashed pair of characters the table has a bit for each
block, so only blocks that may hold all of a string's pairs are read.
"""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from language.strings import to_code_points, to_text
from language.tokens import TEXT_END

Units = NDArray[np.uint16]  # UTF-16, in which a string matches where its characters do

GAP = "\1"  # in a string that is looked for, a space or nothing; no folded text has one

_BLOCK = 512
_BUCKET_BITS = 11
_MAX_PAIRS = 16  # a string's further pairs would rule out hardly any more blocks
_BLOCKS_AT_ONCE = 512  # what fits the processor's cache; a multiple of 8

# Forms that people type for one another, each group with its standard first.
_ALIKE = (
    " \n", "~〜", "-‐‑‒–−", "—―─", "'‘’", '"“”〝〟', "・=゠",
    "高髙", "崎﨑", "吉𠮷", "浜濱濵", "辺邊邉", "沢澤", "斎齋", "斉齊", "国國", "広廣", "桜櫻",
    "徳德", "恵惠", "竜龍", "学學", "会會", "真眞", "黒黑", "戸戶", "ケヶヵ",
)  # fmt: skip


def simplify(folded: str) -> str:
    """Put a folded text into the form in which it is compared, keeping its length.

    Letters lose their case and accents, and variant characters become the standard one, so that
    Émile becomes emile and 髙橋 becomes 高橋.
    """
    return to_text(_simpler().take(to_code_points(folded)))


def to_units(simplified: str) -> Units:
    """Encode a text as UTF-16 with each run of spaces as one, so that line ends do not matter."""
    units = np.frombuffer(simplified.encode("utf-16-le"), "<u2")
    if "  " not in simplified:
        return units
    is_space = units == ord(" ")
    return np.delete(units, np.flatnonzero(is_space[1:] & is_space[:-1]))


def is_katakana(codes: NDArray[np.unsignedinteger]) -> NDArray[np.bool_]:
    return np.asarray((codes >= ord("ァ")) & (codes <= ord("ー")) & (codes != ord("・")))


def is_word_edge(codes: NDArray[np.unsignedinteger], places: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Tell whether a cut before each place leaves runs of Latin letters and katakana whole."""
    sides = codes.take([places - 1, places], mode="clip")
    is_latin = (sides >= ord("a")) & (sides <= ord("z"))
    is_inside = is_latin.all(axis=0) | is_katakana(sides).all(axis=0)
    return np.asarray(~is_inside | (places == 0) | (places == len(codes)))


@dataclass(frozen=True)
class Texts:
    """Simplified texts laid end to end, with the table that tells where a string may stand."""

    units: Units  # padded to whole blocks and one unit more
    ends: NDArray[np.intp]  # (n_texts,): where each text's `TEXT_END` stands
    pair_blocks: NDArray[np.uint8]  # buckets by blocks, eight blocks a byte

    @classmethod
    def join(cls, pieces: Iterable[Units]) -> Self:
        """Join and index pieces that each hold whole texts, with a `TEXT_END` after every text."""
        pieces = list(pieces)
        n_units = sum(map(len, pieces))
        padding = np.full(_BLOCK - n_units % _BLOCK + 1, ord(" "), np.uint16)
        units = np.concatenate([*pieces, padding])
        return cls(units, np.flatnonzero(units == ord(TEXT_END)), _index_pairs(units))

    def __getitem__(self, number: int) -> str:
        start = self.ends[number - 1] + 1 if number else 0
        return self.units[start : self.ends[number]].tobytes().decode("utf-16-le").strip()

    def unpadded(self) -> Units:
        return self.units[: self.ends[-1] + 1]

    def count(self, simplified: str, *, whole: bool = False) -> NDArray[np.intp]:
        """Count a string's occurrences in each text, or only those that are `whole` words."""
        numbers = self.ends.searchsorted(self.find(simplified, whole=whole))
        return np.bincount(numbers, minlength=len(self.ends))

    def find(
        self, simplified: str, among: NDArray[np.bool_] | None = None, *, whole: bool = False
    ) -> NDArray[np.intp]:
        """Find where a string starts, in order. Places outside the texts `among` may be missing."""
        wanted = to_units(simplified)
        anchor, candidates = self._candidate_blocks(wanted)
        if among is not None and len(candidates) and not among.all():
            candidates = candidates[self._overlaps(candidates, among)]
        pair = wanted[anchor : anchor + 2]
        starts = self._starts_in(candidates, pair[pair != ord(GAP)]) - anchor
        starts = starts[slice(*starts.searchsorted([0, self.ends[-1]]))]
        n_checked = 0 if anchor else np.count_nonzero(pair != ord(GAP))
        stops = starts + n_checked
        # No string runs past the end of its text, since none holds a `TEXT_END`.
        for unit in wanted[n_checked:].tolist():
            if not len(starts):
                break
            if unit == ord(GAP):
                stops += self.units[stops] == ord(" ")
            else:
                goes_on = np.flatnonzero(self.units.take(stops) == unit)
                starts, stops = starts[goes_on], stops[goes_on] + 1
        if whole:
            starts = starts[is_word_edge(self.units, starts) & is_word_edge(self.units, stops)]
        return starts

    def _candidate_blocks(self, wanted: Units) -> tuple[int, NDArray[np.intp]]:
        """Give the offset of the string's rarest pair, and the blocks in which it may start."""
        head = wanted[: _MAX_PAIRS + 1]
        has_gap = (head[:-1] == ord(GAP)) | (head[1:] == ord(GAP))
        has_pair = self.pair_blocks[_bucket(head[:-1], head[1:])]
        has_pair[has_gap] = 0xFF
        # After a gap, a pair's distance from the start is not known.
        n_fixed = int(has_gap.argmax()) if has_gap.any() else len(has_gap)
        anchor = int(np.bitwise_count(has_pair[:n_fixed]).sum(axis=1).argmin()) if n_fixed else 0
        # The other pairs may lie in the block before or after, which are the neighbouring bits.
        earlier = np.bitwise_and.reduce(_or_neighbours(has_pair[:anchor], -1), axis=0)
        later = np.bitwise_and.reduce(_or_neighbours(has_pair[anchor + 1 :], 1), axis=0)
        has_all = earlier & np.bitwise_and.reduce(has_pair[anchor : anchor + 1], axis=0) & later
        is_candidate = np.unpackbits(has_all, count=len(_blocks(self.units))).view(np.bool_)
        return anchor, np.flatnonzero(is_candidate)

    def _overlaps(self, blocks: NDArray[np.intp], among: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Tell whether each of these blocks holds a part of these texts."""
        numbers = np.flatnonzero(among)
        if not len(numbers):
            return np.zeros(len(blocks), np.bool_)
        stops = self.ends[numbers]
        following = stops.searchsorted(blocks * _BLOCK).clip(max=len(numbers) - 1)
        starts = np.where(numbers[following] > 0, self.ends[numbers[following] - 1], 0)
        return np.asarray((starts < (blocks + 1) * _BLOCK) & (stops[following] >= blocks * _BLOCK))

    def _starts_in(self, blocks: NDArray[np.intp], head: Units) -> NDArray[np.intp]:
        """Find where one or two units stand in these blocks, and perhaps in some between them."""
        found = [np.empty(0, np.intp)]
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            chosen = blocks[first : first + _BLOCKS_AT_ONCE]
            start, stop = chosen[0] * _BLOCK, (chosen[-1] + 1) * _BLOCK
            if stop - start < 2 * len(chosen) * _BLOCK:  # picking them out would cost more
                found.append(start + _starts(self.units[start : stop + 1], head))
            else:
                block, offset = np.divmod(_starts(_blocks(self.units)[chosen], head), _BLOCK)
                found.append(chosen[block] * _BLOCK + offset)
        return np.concatenate(found)


def _or_neighbours(bits: NDArray[np.uint8], step: int) -> NDArray[np.uint8]:
    """Set each of these packed bits also if the next (step 1) or previous (-1) one is set."""
    spread = bits.copy()
    if step > 0:
        spread |= bits << 1
        spread[:, :-1] |= bits[:, 1:] >> 7
    else:
        spread |= bits >> 1
        spread[:, 1:] |= bits[:, :-1] << 7
    return spread


def _starts(read: Units, wanted: Units) -> NDArray[np.intp]:
    """Find the first two wanted units. A row's last unit is there only to be the second."""
    matches = read[..., :-1] == wanted[0]
    if len(wanted) > 1:
        matches &= read[..., 1:] == wanted[1]
    return np.flatnonzero(matches)


def _blocks(units: Units) -> Units:
    """View the units as blocks, each with the first unit of the next.

    `sliding_window_view` would do the same, but takes ten times as long.
    """
    shape = (len(units) - 1) // _BLOCK, _BLOCK + 1
    return np.ndarray(shape, units.dtype, units, strides=(_BLOCK * units.itemsize, units.itemsize))


def _bucket(first: Units, second: Units) -> Units:
    return (first * np.uint16(40503) + second) * np.uint16(25173) >> np.uint16(16 - _BUCKET_BITS)


def _index_pairs(units: Units) -> NDArray[np.uint8]:
    blocks, packed = _blocks(units), []
    block_starts = np.arange(_BLOCKS_AT_ONCE)[:, None] << _BUCKET_BITS
    bit = np.uint8(128) >> np.arange(8, dtype=np.uint8)
    for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
        read = blocks[first : first + _BLOCKS_AT_ONCE]
        has_pair = np.zeros(_BLOCKS_AT_ONCE << _BUCKET_BITS, np.uint8)
        has_pair[block_starts[: len(read)] + _bucket(read[:, :-1], read[:, 1:])] = 1
        # As `packbits` would, which is slow across rows.
        in_eights = has_pair.reshape(-1, 8, 1 << _BUCKET_BITS)[: (len(read) + 7) // 8]
        packed.append((in_eights * bit[:, None]).sum(axis=1, dtype=np.uint8))
    return np.ascontiguousarray(np.concatenate(packed).T)


@cache
def _simpler() -> NDArray[np.uint32]:
    table = np.arange(0x110000, dtype="<u4")
    for code in (*range(0x41, 0x530), *range(0x1E00, 0x2000)):  # Latin, Greek and Cyrillic
        table[code] = ord(chr(code).lower()[0])
        if (base := unicodedata.normalize("NFD", chr(table[code]))[0]).isascii():
            table[code] = ord(base)
    for group in _ALIKE:
        table[to_code_points(group)] = ord(group[0])
    return table

"""Cuts large amounts of text exactly as MeCab does, several times as fast.

It searches the same lattice with the costs in MeCab's own dictionary files, and breaks ties in the
same way. The time is saved by looking up all of a piece's words at once, so that the processor
waits for many reads of memory together, and by making neither node objects nor printed output.
Loading it takes half a second, so single texts and small batches are left to MeCab.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from clustering.kernels import kernel
from language.strings import offsets_of, slices_of, to_code_points
from language.tagger import DICTIONARY, context_features, in_pieces

Integers = NDArray[np.int32]

# A dictionary file's header has this size, and these of its integers are the sizes of its parts.
_HEADER_BYTES, _TRIE_SIZE, _ENTRIES_SIZE = 72, 6, 7
_SCRIPT_NAME_BYTES = 32
# An unknown word that is a whole run of one script is at most this long.
_MAX_UNKNOWN_RUN = 25
# A *word* is the place of its first entry, with the number of its entries in these low bits.
_COUNT_BITS = 8
_COUNT_MASK = 2**_COUNT_BITS - 1
# A *path* is its cost less its last node's number in these low bits. So the least of several is
# the cheapest, and of equals the one whose node was made last.
_NODE_BITS = 24
_NODE_MASK = 2**_NODE_BITS - 1
_NO_PATH = 2**62
_MIX = np.uint64(0x9E3779B97F4A7C15)
_EDGE = 0  # the context of a piece's start and end

# What the dictionary says of a character, for the making of unknown words.
_CHARACTER = np.dtype(
    [
        ("unknown_word", np.int32),
        ("scripts", np.uint16),  # a bit for each that it belongs to
        ("max_length", np.uint8),  # it starts an unknown word of each length up to this
        ("starts_run", np.bool_),  # and one that is the whole run of its script
        ("is_always_tried", np.bool_),  # even where a known word starts
    ],
    align=True,
)

# With an unsigned index, numba leaves out its test for a negative one.
_index = cast(Callable[[Any], int], np.uint64)


class _Dictionary(NamedTuple):
    trie: Integers  # a double array over UTF-8, as pairs of base and check
    entries: NDArray[np.int16]  # pairs of context and cost; UniDic's two contexts are always equal
    connections: NDArray[np.int16]  # costs, by the later entry's context and then the earlier's
    characters: NDArray[np.void]  # of `_CHARACTER`, by code point


class _Words(NamedTuple):
    """The words that may start at each place in a piece, as linked lists. Word 0 ends a list."""

    latest: Integers  # by place
    found: Integers  # a line for each word: the word, its stop, and the one found before it


class HashedTags(NamedTuple):
    """The tokens of some texts, of which only those that are new need be spelt out as tags."""

    text: str  # the texts, joined
    offsets: Integers  # (n_tokens + 1,)
    contexts: NDArray[np.int16]
    hashes: NDArray[np.uint64]  # of the surface and the part of speech

    def spell(self, tokens: NDArray[np.intp]) -> Iterator[str]:
        """Give these tokens as `Tagger.tag` would."""
        surfaces = slices_of(self.text, self.offsets[tokens], self.offsets[tokens + 1])
        return map("{}\t{}".format, surfaces, self.contexts[tokens].tolist())


def tag(texts: Iterable[str]) -> HashedTags:
    """Cut normalised texts into tokens. Any number of threads may do so at once."""
    pieces = in_pieces(texts)
    text = "".join(pieces)
    codes, utf8 = to_code_points(text), np.frombuffer(text.encode(), np.uint8)
    piece_offsets = offsets_of(np.fromiter(map(len, pieces), np.intp, len(pieces)))
    offsets, contexts = _cut(codes, utf8, piece_offsets, _dictionary())
    return HashedTags(text, offsets, contexts, _hash(codes, offsets, _parts_of_speech()[contexts]))


@cache
def _parts_of_speech() -> NDArray[np.uint16]:
    """Number the parts of speech, as far as `Tagger.read` gives them, and list them by context."""
    numbers: dict[tuple[str, ...], int] = {}
    by_context = np.zeros(len(context_features()), np.uint16)
    for context, features in context_features().items():
        by_context[int(context)] = numbers.setdefault(features[:3], len(numbers))
    return by_context


@cache
def _dictionary() -> _Dictionary:
    trie, entries = _read_words(DICTIONARY / "sys.dic")
    unknown_trie, unknown_entries = _read_words(DICTIONARY / "unk.dic")
    _drop_costlier_twins(trie, entries)
    costs = np.asarray(np.memmap(DICTIONARY / "matrix.bin", "<i2", "r"))
    return _Dictionary(
        trie,
        np.concatenate([entries, unknown_entries]),
        costs[2:].reshape(costs[1], costs[0]),
        _read_characters(unknown_trie, first_entry=len(entries)),
    )


def _read_words(file: Path) -> tuple[Integers, NDArray[np.int16]]:
    content = np.asarray(np.memmap(file, np.uint8, "r"))
    sizes = content[:_HEADER_BYTES].view("<u4")[[_TRIE_SIZE, _ENTRIES_SIZE]]
    trie, entries, _ = np.split(content[_HEADER_BYTES:], sizes.cumsum())
    # An entry's eight short integers are its two contexts, an unused id, its cost, and pointers.
    entries = entries.view("<i2").reshape(-1, 8)[:, :4:3]
    return trie.view("<i4").reshape(-1, 2).copy(), entries.copy()


def _read_characters(unknown_trie: Integers, first_entry: int) -> NDArray[np.void]:
    content = (DICTIONARY / "char.bin").read_bytes()
    names = np.frombuffer(content, f"S{_SCRIPT_NAME_BYTES}", content[0], offset=4)
    unknown_words = []
    for name in names.tolist():
        state = unknown_trie[0, 0]
        for byte in name:
            state = unknown_trie[state + byte + 1, 0]
        unknown_words.append(~unknown_trie[state, 0] + (first_entry << _COUNT_BITS))
    # The file lacks U+FFFF, for which MeCab reads a zero.
    bits = np.frombuffer(content + bytes(4), "<u4", offset=4 + names.nbytes)
    characters = np.empty(len(bits), _CHARACTER)
    characters["scripts"] = bits & 0xFFFF
    characters["unknown_word"] = np.take(unknown_words, bits >> 18 & 0xFF)
    characters["max_length"] = bits >> 26 & 0xF
    characters["starts_run"] = bits >> 30 & 1
    characters["is_always_tried"] = bits >> 31
    return characters


@kernel
def _drop_costlier_twins(trie: Integers, entries: NDArray[np.int16]) -> None:
    """Keep, of a word's entries with one context, only the first of the cheapest, in its place.

    The others differ in their reading, and are on no best path.
    """
    for cell in range(len(trie)):
        word = ~trie[cell, 0]
        if word < 0 or word & _COUNT_MASK == 1:
            continue
        first, n_kept = word >> _COUNT_BITS, 0
        twins = entries[first : first + (word & _COUNT_MASK)].copy()
        for entry in range(len(twins)):
            context, cost, is_kept = twins[entry, 0], twins[entry, 1], True
            for other in range(len(twins)):
                is_kept &= twins[other, 0] != context or (twins[other, 1], other) >= (cost, entry)
            if is_kept:
                entries[first + n_kept, 0], entries[first + n_kept, 1] = context, cost
                n_kept += 1
        trie[cell, 0] = ~(first << _COUNT_BITS | n_kept)


@kernel
def _cut(
    codes: NDArray[np.uint32],
    utf8: NDArray[np.uint8],
    piece_offsets: NDArray[np.intp],
    dictionary: _Dictionary,
) -> tuple[Integers, NDArray[np.int16]]:
    byte_offsets, narrow = np.zeros(len(codes) + 1, np.int32), np.empty(len(codes), np.uint16)
    for place in range(len(codes)):
        code = codes[place]
        n_bytes = 1 + (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF)
        byte_offsets[place + 1] = byte_offsets[place] + n_bytes
        narrow[place] = code if code <= 0xFFFF else 0  # as MeCab classes those beyond 16 bits

    # A path is read from its end, so the pieces are too, and the tokens fill these from the back.
    offsets, contexts = np.empty(len(codes) + 1, np.int32), np.empty(len(codes), np.int16)
    token = len(codes)
    for piece in range(len(piece_offsets) - 2, -1, -1):
        start, stop = piece_offsets[piece], piece_offsets[piece + 1]
        words = _find_known_words(utf8, byte_offsets[start : stop + 1], dictionary.trie)
        words = _add_unknown_words(words, narrow[start:stop], dictionary.characters)
        first_nodes, node_stops, entries = _make_nodes(words, dictionary.entries)
        node, previous = _find_best_path(first_nodes, node_stops, entries, dictionary.connections)
        while node:
            token -= 1
            offsets[token + 1], contexts[token] = start + node_stops[node], entries[node, 0]
            node = previous[node]
    offsets[token] = 0
    return offsets[token:], contexts[token:]


@kernel
def _hash(
    codes: NDArray[np.uint32], offsets: Integers, parts_of_speech: NDArray[np.uint16]
) -> NDArray[np.uint64]:
    hashes = np.empty(len(parts_of_speech), np.uint64)
    for token in range(len(hashes)):
        value = (parts_of_speech[token] + np.uint64(1)) * _MIX
        for place in range(_index(offsets[token]), _index(offsets[token + 1])):
            value = (value + codes[place]) * _MIX
        hashes[token] = value
    return hashes


@kernel
def _find_known_words(utf8: NDArray[np.uint8], byte_offsets: Integers, trie: Integers) -> _Words:
    """Walk down the trie from every place at once, a character at a time.

    Whether a walk goes on or has found a word cannot be predicted, so nothing here branches on it.
    """
    n_places = n_walks = len(byte_offsets) - 1
    starts, states = np.arange(n_places), np.full(n_places, trie[0, 0])
    latest, found = np.zeros(n_places, np.int32), np.empty((4 * n_places, 3), np.int32)
    n_found, length = 1, 0
    while n_walks:
        found, length, n_left = _with_room(found, n_found + n_walks), length + 1, 0
        for walk in range(n_walks):
            start, state = starts[walk], states[walk]
            stop = start + length
            for byte in range(byte_offsets[_index(stop - 1)], byte_offsets[_index(stop)]):
                cell = _index(state + utf8[_index(byte)] + 1)
                state = trie[cell, 0] * ((trie[cell, 1] == state) & (state != 0))
            starts[_index(n_left)], states[_index(n_left)] = start, state
            n_left += state != 0
        n_walks = 0
        for walk in range(n_left):
            start, state = starts[walk], states[walk]
            word, before = ~trie[_index(state), 0], latest[_index(start)]
            is_word = (trie[_index(state), 1] == state) & (word >= 0)
            line = _index(n_found)
            found[line, 0], found[line, 1], found[line, 2] = word, start + length, before
            latest[_index(start)] = before + (n_found - before) * is_word
            n_found += is_word
            starts[_index(n_walks)], states[_index(n_walks)] = start, state
            n_walks += start + length < n_places
    return _Words(latest, found[:n_found])


@kernel
def _add_unknown_words(
    known: _Words, codes: NDArray[np.uint16], characters: NDArray[np.void]
) -> _Words:
    """Add the words that MeCab makes up from runs of one script, in the order that it does."""
    latest, n_found = known.latest, len(known.found)
    tried = [
        place
        for place in range(len(codes))
        if characters[codes[place]].is_always_tried or not latest[place]
    ]
    n_more = sum([1 + characters[codes[place]].max_length for place in tried])
    found = _with_room(known.found, n_found + n_more)

    def add(start: int, stop: int) -> None:
        nonlocal n_found
        found[n_found, 0] = characters[codes[start]].unknown_word
        found[n_found, 1], found[n_found, 2] = stop, latest[start]
        latest[start] = n_found
        n_found += 1

    def share_a_script(place: int, other: int) -> bool:
        return (
            other < len(codes)
            and (characters[codes[place]].scripts & characters[codes[other]].scripts) != 0
        )

    for start in tried:
        character, run_stop = characters[codes[start]], start
        if character.starts_run:
            run_stop += 1
            while run_stop - start <= _MAX_UNKNOWN_RUN and share_a_script(run_stop - 1, run_stop):
                run_stop += 1
            if run_stop - start <= _MAX_UNKNOWN_RUN:
                add(start, run_stop)
        for stop in range(start + 1, start + 1 + character.max_length):
            if stop == run_stop:
                break
            add(start, stop)
            if not share_a_script(start, stop):
                break
        if not latest[start]:
            add(start, start + 1)
    return _Words(latest, found[:n_found])


@kernel
def _with_room(lines: Integers, n_lines: int) -> Integers:
    if n_lines <= len(lines):
        return lines
    larger = np.empty((2 * n_lines, lines.shape[1]), np.int32)
    source, target = lines.ravel(), larger.ravel()
    for place in range(len(source)):
        target[place] = source[place]
    return larger


@kernel
def _make_nodes(
    words: _Words, entries: NDArray[np.int16]
) -> tuple[Integers, Integers, NDArray[np.int16]]:
    """Make a node of each entry of each word, in the order in which MeCab connects them.

    Returns the first node that starts at each place, and each node's stop and entry. Node 0 is the
    start of the piece.
    """
    latest, found = words
    n_nodes = 1
    for line in range(1, len(found)):
        n_nodes += found[line, 0] & _COUNT_MASK
    first_nodes = np.empty(len(latest) + 1, np.int32)
    stops, numbers = np.empty(n_nodes, np.int32), np.empty(n_nodes, np.uint32)
    node = 1
    for place in range(len(latest)):
        first_nodes[place], line = node, _index(latest[place])
        while line:
            word, stop, line = found[line, 0], found[line, 1], _index(found[line, 2])
            last = (word >> _COUNT_BITS) + (word & _COUNT_MASK) - 1
            for entry in range(word & _COUNT_MASK):
                stops[_index(node)], numbers[_index(node)] = stop, last - entry
                node += 1
    first_nodes[-1] = n_nodes
    node_entries = np.empty((n_nodes, 2), np.int16)
    for node in range(1, n_nodes):
        number = numbers[node]
        node_entries[node, 0], node_entries[node, 1] = entries[number, 0], entries[number, 1]
    return first_nodes, stops, node_entries


@kernel
def _find_best_path(
    first_nodes: Integers,
    stops: Integers,
    entries: NDArray[np.int16],
    connections: NDArray[np.int16],
) -> tuple[int, Integers]:
    """Run Viterbi's algorithm. Returns the best path's last node, and the node before each node."""
    # The paths that stop at one place lie together, from `first_path` up to `next_path`.
    n_places = len(first_nodes) - 1
    first_path = np.zeros(n_places + 2, np.uint32)
    first_path[1] = 1
    for node in range(1, len(stops)):
        first_path[_index(stops[node] + 1)] += 1
    for place in range(n_places):
        first_path[place + 1] += first_path[place]
    next_path = first_path.copy()
    paths, contexts = np.empty(len(stops), np.int64), np.empty(len(stops), np.uint16)
    paths[0], contexts[0], next_path[0] = _NODE_MASK, _EDGE, 1
    previous = np.empty(len(stops), np.int32)

    def best_path_into(context: int, first: int, stop: int) -> int:
        best = _NO_PATH
        for path in range(first, stop):
            cost = connections[_index(context), contexts[path]]
            best = min(best, paths[path] + (np.int64(cost) << _NODE_BITS))
        return best

    for place in range(n_places):
        first, stop = first_path[place], next_path[place]
        if first == stop:
            continue
        for node in range(_index(first_nodes[place]), _index(first_nodes[place + 1])):
            best = best_path_into(entries[node, 0], first, stop)
            previous[node] = ~best & _NODE_MASK
            path = next_path[_index(stops[node])]
            next_path[_index(stops[node])] = path + 1
            cost = np.int64(entries[node, 1]) << _NODE_BITS
            paths[path], contexts[path] = (
                (best | _NODE_MASK) + cost - np.int64(node),
                entries[node, 0],
            )
    last = best_path_into(_EDGE, first_path[n_places], next_path[n_places])
    return ~last & _NODE_MASK, previous

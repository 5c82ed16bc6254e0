"""Normalises a text for analysis, and maps offsets in the result back to the original."""

import re
import unicodedata
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from language.lookalikes import KANJI_OF_RADICAL, mend_kana
from language.memo import memoized
from language.strings import offsets_of, to_code_points, to_text

# MeCab skips ASCII white space. It keeps these two, so its tokens tile a normalised text.
SPACE = "\u3000"
LINE_END = "。"

_DELETED = "\0"
_compose = partial(unicodedata.normalize, "NFKC")
_ASCII_RUN = re.compile(r"[!-~]{6,}")
_ADDRESS = re.compile(
    r"(?:(?:https?|ftp)://|\bwww\.).*"
    r"|[\w.+-]{1,64}@[\w-]+\.[\w.-]+"
    r"|[\w.-]{1,64}\.(?:com|net|org|jp|gov|edu|info|io|uk|ly)\b(?:/.*)?",
    re.IGNORECASE,
)


def normalize(text: str) -> str:
    """Return a text as the tagger reads it: ﾃﾞｰﾀ becomes データ, and a URL becomes spaces."""
    return prepare(fold(text))


def prepare(folded: str) -> str:
    """Blank out a folded text's web and mail addresses for the tagger, keeping its length."""
    if "." in folded or "://" in folded:
        folded = _ASCII_RUN.sub(_blank_addresses, folded)
    return folded.replace(" ", SPACE).replace("\n", LINE_END)


def original_offsets(text: str) -> NDArray[np.intp]:
    """Return the offset into `text` of each offset into `fold(text)`, its end included.

    Folding merges and expands characters, but both texts have the same full decomposition, and
    a decomposition's length adds up character by character. So offsets are matched through it.
    """
    original = _decomposed_offsets(_replace_characters(text))
    return np.searchsorted(original, _decomposed_offsets(fold(text)), side="right") - 1


def fold(text: str) -> str:
    """Fold width, compatibility variants and look-alikes, and blank out control characters."""
    text = _replace_characters(text).replace(_DELETED, "")
    if not unicodedata.is_normalized("NFKC", text):
        # A sentence at a time, since only those that fail NFKC's quick check cost anything.
        text = LINE_END.join(map(_compose, text.split(LINE_END)))
    return mend_kana(text)


def _replace_characters(text: str) -> str:
    return to_text(_replacements().take(to_code_points(text)))


@cache
def _replacements() -> NDArray[np.uint32]:
    table = np.arange(0x110000, dtype="<u4")
    # NFKC would do these too, but a text without them usually passes its quick check.
    table[0xFF01:0xFF5F] = np.arange(0x21, 0x7F)
    table[ord(SPACE)] = ord(" ")
    # A NUL ends MeCab's input, and a lone surrogate cannot be handed to it.
    table[np.r_[0:0x20, 0x7F:0xA1, 0xD800:0xE000]] = ord(" ")
    table[[0x0A, 0x0B, 0x0C, 0x0D, 0x85, 0x2028, 0x2029]] = ord("\n")
    # The dictionary classes the letter Ð as white space; Đ looks the same.
    table[ord("Ð")] = ord("Đ")
    table[[*KANJI_OF_RADICAL]] = [*KANJI_OF_RADICAL.values()]
    # Soft hyphens, zero-width characters and variation selectors split words invisibly.
    invisible = np.r_[0xAD, 0x200B:0x2010, 0x2060, 0xFE00:0xFE10, 0xFEFF, 0xE0100:0xE01F0]
    table[invisible] = ord(_DELETED)
    return table


def _blank_addresses(run: re.Match[str]) -> str:
    if "." not in run[0] and "/" not in run[0]:
        return run[0]
    return _ADDRESS.sub(lambda address: " " * len(address[0]), run[0])


def _decomposed_offsets(text: str) -> NDArray[np.intp]:
    return offsets_of(np.fromiter(map(_decomposed_length, text), np.intp, len(text)))


@memoized
def _decomposed_length(char: str) -> int:
    return 0 if char == _DELETED else len(unicodedata.normalize("NFKD", char))

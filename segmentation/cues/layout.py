"""Cues from the text's line breaks. In a text without any, all of them are 0."""

import numpy as np
from numpy.typing import NDArray

from segmentation.cues import Values
from segmentation.word_table import WordTable

# The weights that training starts from.
LEARNT = {
    "inside_paragraph": -5.0,
    "line_break": 0.0,
    "previous/paragraph_size": 0.3,
    "next/paragraph_size": 0.3,
}
# Set by reasoning, and left alone by training: in labelled texts the blank lines and headings
# were the labels, so those that are left are just the misleading ones.
FIXED = {
    "blank_line": 1.5,
    "next/heading": 2.0,
    "next/bulleted_heading": 3.5,
    "previous/heading": -8.0,
}
NAMES = [*LEARNT, *FIXED]

# A line of very many sentences is no paragraph: its line breaks were lost. Trust fades over these.
_PARAGRAPH_SIZES = (20, 50)
_MAX_HEADING_WORDS = 24


def values(table: WordTable, n_breaks: NDArray[np.intp]) -> Values:
    """Compute the cues in `NAMES`, given the number of line breaks at each point."""
    is_break = n_breaks > 0
    if not is_break.any():
        return np.zeros((len(NAMES), len(n_breaks)))
    paragraph = np.append(0, is_break.cumsum())
    size = np.bincount(paragraph)[paragraph]
    trust = np.interp(size[1:], _PARAGRAPH_SIZES, (1, 0))
    log_size = np.log(np.minimum(size, _PARAGRAPH_SIZES[0]))
    # A blank line says little where most paragraphs have one.
    is_blank = n_breaks > 1
    blank_line_weight = 1 - is_blank.sum() / is_break.sum()

    is_closing = np.arange(len(table.words)) >= table.predicate_stop[table.sentence]
    is_prose = table.has(is_closing & table.records["ends_prose"])
    is_bare = (size == 1) & (table.sizes <= _MAX_HEADING_WORDS) & ~is_prose
    # Bare lines in a row are a list or a poem, and so are bulleted ones.
    is_heading = _stands_alone(is_bare)
    is_bulleted = _stands_alone(
        is_bare & table.has(table.records["bullet"] & (table.from_start == 0))
    )
    return np.array(
        [
            ~is_break * trust,
            is_break,
            is_break * log_size[:-1],
            is_break * log_size[1:],
            is_blank * blank_line_weight,
            (is_heading | is_bulleted)[1:],
            is_bulleted[1:],
            is_bare[:-1],
        ]
    )


def _stands_alone(marks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Keep the marks whose neighbours have none, apart from the last sentence's."""
    return np.asarray(marks & ~np.append(marks[1:], True) & ~np.append(False, marks[:-1]))

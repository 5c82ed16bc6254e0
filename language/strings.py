"""Keeps many short strings as an array of code points and one of offsets, to save memory."""

import numpy as np
from numpy.typing import NDArray

CodePoints = NDArray[np.uint32]


def to_code_points(text: str) -> CodePoints:
    """Return a text's code points as a read-only array. Lone surrogates are kept."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def to_text(code_points: CodePoints) -> str:
    """Return the text that these code points spell."""
    return code_points.tobytes().decode("utf-32-le")


def offsets_of(lengths: NDArray[np.integer | np.bool_]) -> NDArray[np.intp]:
    """Return where strings of these lengths start when laid end to end, and where the last stops.

    For example, the lengths 2, 3 give 0, 2, 5.
    """
    offsets = np.zeros(len(lengths) + 1, np.intp)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def gather(
    code_points: CodePoints, start: NDArray[np.integer], length: NDArray[np.integer]
) -> CodePoints:
    """Return the slices that have these starts and lengths, joined end to end."""
    offsets = offsets_of(length)
    positions: NDArray[np.intp] = np.arange(offsets[-1]) + np.repeat(start - offsets[:-1], length)
    return code_points[positions]

"""Many short strings in two arrays, with no Python object for each."""

import numpy as np
from numpy.typing import NDArray

CodePoints = NDArray[np.uint32]


def to_code_points(text: str) -> CodePoints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def to_text(code_points: CodePoints) -> str:
    return code_points.tobytes().decode("utf-32-le")


def offsets_of(lengths: NDArray[np.integer | np.bool_]) -> NDArray[np.intp]:
    """Where each string starts when they are laid end to end, and where the last one stops."""
    offsets = np.zeros(len(lengths) + 1, np.intp)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def gather(
    code_points: CodePoints, start: NDArray[np.integer], length: NDArray[np.integer]
) -> CodePoints:
    """The given slices, end to end."""
    offsets = offsets_of(length)
    positions: NDArray[np.intp] = np.arange(offsets[-1]) + np.repeat(start - offsets[:-1], length)
    return code_points[positions]

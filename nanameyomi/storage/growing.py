"""Array files to which each batch appends its rows, since writing them anew would take seconds.

A build knows such a file only up to its own length, and no byte before that ever changes. So
appending disturbs no reader, and whatever a failed batch has left at the end is written over by the
next. The file starts as a .npy file of no rows, whose header gives the type of a row.
"""

import os
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from numpy.typing import NDArray

from nanameyomi.storage import checksums

GROWING_ARRAYS = ("counts.data", "counts.indices", "signatures")


@dataclass(frozen=True)
class GrowingFile:
    """Says how much of one such file belongs to a build."""

    folder: str  # an index folder, which holds nothing else
    array: str
    n_rows: int
    n_bytes: int  # with the header
    checksum: int  # of those bytes
    # The file's size and time when it was known to be sound. A copy of the corpus has others.
    stamp: tuple[int, ...] = field(compare=False)

    @classmethod
    def of_header(cls, folder: Path, array: str) -> Self:
        """Describe a file that has just been written without any rows."""
        header = (folder / f"{array}.npy").read_bytes()
        return cls(folder.name, array, 0, len(header), zlib.crc32(header), ())

    def path(self, corpus: Path) -> Path:
        return corpus / self.folder / f"{self.array}.npy"

    def appended(self, corpus: Path, parts: Iterable[NDArray[Any]]) -> Self:
        """Write more rows of the file's own type, and have them on disk."""
        n_rows, n_bytes, checksum = self.n_rows, self.n_bytes, self.checksum
        with self.path(corpus).open("r+b") as file:
            file.seek(n_bytes)
            for part in parts:
                content = part.ravel().data
                n_rows, n_bytes = n_rows + len(part), n_bytes + file.write(content)
                checksum = zlib.crc32(content, checksum)
            file.flush()
            os.fsync(file.fileno())
        return replace(self, n_rows=n_rows, n_bytes=n_bytes, checksum=checksum)._stamped(corpus)

    def verified(self, corpus: Path, *, thorough: bool = False) -> Self:
        """Do as `checksums.verify` does, and return the record with the file's present stamp."""
        current, path = self._stamped(corpus), self.path(corpus)
        is_touched = current.stamp != self.stamp
        if (thorough or is_touched) and checksums.of(path, self.n_bytes) != self.checksum:
            raise ValueError(f"{path} has changed.")
        return current

    def _stamped(self, corpus: Path) -> Self:
        return replace(self, stamp=tuple(checksums.stamp(self.path(corpus))))

"""Keeps arrays that are needed only much later in a nameless temporary file, once they are many."""

from collections.abc import Callable
from pathlib import Path
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Up to this size they stay in memory. It is what some 50,000 articles need.
_MAX_BYTES_IN_MEMORY = 64_000_000


class ArraySpool:
    """Takes one-dimensional arrays, and gives each back on request to any thread."""

    def __init__(self, folder: Path | None = None) -> None:
        """`folder` is for the file, which goes when it is closed or its process ends."""
        name = str(folder) if folder else None
        self._file = SpooledTemporaryFile(_MAX_BYTES_IN_MEMORY, dir=name)  # noqa: SIM115
        self._n_bytes, self._lock = 0, Lock()

    def put(self, array: NDArray[Any]) -> Callable[[], NDArray[Any]]:
        """Store an array, and return the function that reads it back."""
        dtype, n_bytes = array.dtype, array.nbytes
        with self._lock:
            start = self._file.seek(self._n_bytes)
            self._n_bytes += self._file.write(array.tobytes())

        def read() -> NDArray[Any]:
            with self._lock:
                self._file.seek(start)
                return np.frombuffer(self._file.read(n_bytes), dtype)

        return read

    def close(self) -> None:
        self._file.close()

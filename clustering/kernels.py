"""How loops are compiled: cached on disk, and free of the GIL so that threads can share them."""

import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

# Between kernels a tree's work holds the GIL, so more threads would only cost memory.
N_THREADS = min(os.cpu_count() or 1, 4)


def kernel(function: Function) -> Function:
    """Compile a function of arrays and numbers when it is first called."""
    return _compiled(function)


def vector_kernel(function: Function) -> Function:
    """Compile a kernel whose sums may be reordered, which lets them use vector instructions."""
    return _compiled(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Give a view that cannot be written to.

    Stored arrays are read-only and new ones are not, and a kernel would be compiled for each.
    """
    view = array.view()
    view.flags.writeable = False
    return view


def _compiled(function: Function, **options: Any) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:
        # numba can write neither beside the source nor in the user's home, so each process
        # compiles for itself. A shared temporary folder would not do: the cache holds code.
        return cast(Function, numba.njit(nogil=True, **options)(function))

"""How loops are compiled: cached on disk, and free of the GIL so that threads can share them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function of arrays and numbers when it is first called."""
    return _compiled(function)


def vector_kernel(function: Function) -> Function:
    """Compile a kernel whose sums may be reordered, which lets them use vector instructions."""
    return _compiled(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def _compiled(function: Function, **options: Any) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:
        # numba can write neither beside the source nor in the user's home, so each process
        # compiles for itself. A shared temporary folder would not do: the cache holds code.
        return cast(Function, numba.njit(nogil=True, **options)(function))

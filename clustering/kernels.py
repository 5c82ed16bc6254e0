"""How loops are compiled: cached on disk, and free of the GIL so that threads can share them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def vector_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, which lets them use vector instructions."""
    fast = {"reassoc", "contract", "nsz", "arcp"}
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=fast)(function))

"""Shares work between the cores, in the same way on Windows, macOS and Linux."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Self, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MAX_THREADS = 4  # more would mostly wait for Python's lock
_ITEMS_AT_ONCE = 16
_HIDING = threading.Lock()


class WorkerPool:
    """Processes that start when they are first given work, and end with the `with` block."""

    def __init__(self, n_workers: int) -> None:
        self._n_workers = n_workers
        self._executor: Executor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self, *, wait: bool = True) -> None:
        """End the workers, and drop the work that they have not begun."""
        if self._executor:
            self._executor.shutdown(wait, cancel_futures=True)

    def submit(self, work: Callable[[], _Result]) -> Future[_Result]:
        if not self._executor:
            # These take long to load, and most commands start no workers.
            import multiprocessing
            from concurrent.futures import ProcessPoolExecutor

            # They are spawned and not forked, because the caller may have threads.
            context = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(self._n_workers, context, _start_worker)
            # All workers must start before the pool watches any, as forked ones do. If one dies
            # while another is starting, Python 3.11 waits for the new one for ever.
            self._executor._safe_to_dynamically_spawn_children = False  # type: ignore[attr-defined]
        with _main_module_hidden():  # since `submit` is what starts the workers
            return self._executor.submit(work)


def map_on_cores(function: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """Do as `map` does, in threads, for work that NumPy and SciPy do without Python's lock."""
    items = [*items]
    if len(items) < 2:
        return [*map(function, items)]
    with ThreadPoolExecutor(min(count_cores(), _MAX_THREADS)) as pool:
        return [*pool.map(function, items)]


def map_and_empty(function: Callable[[_Item], _Result], items: list[_Item]) -> Iterator[_Result]:
    """Do as `map_on_cores` does, and take the items out of their list on the way to free them."""
    while items:
        results = map_on_cores(function, items[:_ITEMS_AT_ONCE])
        del items[:_ITEMS_AT_ONCE]
        yield from results


def tune_own_process() -> None:
    """Set up a process that is ours alone. It must not have loaded NumPy yet."""
    # Our work makes few cycles, so searching for them often, or at the very end, is a waste.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Our matrices are small, and our work is shared between the cores already. OpenBLAS's threads
    # would mostly spin, and on a busy machine make a product several times slower.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


def return_freed_memory() -> None:
    """Give the system back the memory of freed arrays, which glibc keeps if they lay among others.

    A large import frees gigabytes in small pieces, which its later, larger arrays could not use.
    """
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)


def count_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Keep a new worker from running the caller's script again, which it has no use for.

    A spawned process first imports its parent's main module. A script without a `__main__` guard
    would then start its whole analysis anew in every worker.
    """
    with _HIDING:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    tune_own_process()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """End this worker when its parent ends, or it would wait for ever after a kill."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

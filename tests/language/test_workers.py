"""The pool of worker processes ends, whenever one of them dies."""

import time
from concurrent.futures import BrokenExecutor
from functools import partial
from multiprocessing.context import SpawnProcess
from threading import Thread

import pytest

from language.workers import WorkerPool


@pytest.mark.parametrize("is_next_running", [False, True])
def test_the_pool_closes_if_a_worker_dies_while_the_next_is_starting(monkeypatch, is_next_running):
    started, start = [], SpawnProcess.start

    def start_amid_a_death(process):
        if is_next_running:
            start(process)
        if started:
            started[-1].kill()
            time.sleep(0.5)  # which lets a pool that is watching notice the death
        if not is_next_running:
            start(process)
        started.append(process)

    monkeypatch.setattr(SpawnProcess, "start", start_amid_a_death)
    # The pool may still count the dead worker as alive, and its word to stop would end the next.
    monkeypatch.setattr(SpawnProcess, "terminate", lambda process: (process.kill(), process.join()))
    pool = WorkerPool(2)
    with pytest.raises(BrokenExecutor):
        for future in [pool.submit(partial(time.sleep, 60)) for _ in range(2)]:
            future.result()
    closing = Thread(target=pool.close)
    closing.start()
    closing.join(30)
    has_hung = closing.is_alive()
    for process in started:
        process.kill()  # A pool that hangs must not outlive the test.
    assert len(started) == 2 and not has_hung

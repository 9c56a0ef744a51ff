"""Shares work among processes, and leaves none behind, however the run ends."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import active_children, parent_process
from threading import Thread
from typing import Any, TypeVar

CORES = os.cpu_count() or 1
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_work: Callable  # a worker gets it once, and so keeps what it has worked out


@contextmanager
def in_parallel(
    work: Callable[[Item], Outcome], items: Mapping[str, Item], jobs: int = CORES
) -> Iterator[Iterator[tuple[str, Outcome]]]:
    """Each key with its outcome, as they come. Unlike a Pool, this notices a killed worker."""
    others = set(active_children())
    with ProcessPoolExecutor(min(jobs, len(items)) or 1, None, _prepare_worker, (work,)) as pool:
        try:
            futures = {pool.submit(_stoppable, item): key for key, item in items.items()}
            yield ((futures[future], future.result()) for future in as_completed(futures))
        except BrokenProcessPool:
            raise OSError(
                "A process was killed, perhaps for lack of memory. Run the command again. "
                "In marking, fewer --jobs need less memory."
            ) from None
        finally:
            for worker in set(active_children()) - others:
                worker.terminate()  # or else the pool would finish all the work first


def _stoppable(item: object) -> Any:
    # Only while there is a student's process to stop. An idle worker waits for a lock, where it
    # can miss a handler in Python and never end.
    signal.signal(signal.SIGTERM, _unwind)
    try:
        return _work(item)
    except SystemExit:
        os._exit(1)  # the pool would report it as an error, and take the next item
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one must not cut the clearing up short
    sys.exit()


def _prepare_worker(work: Callable) -> None:
    """Ctrl+C is left to the main process, which then ends its workers in good order."""
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

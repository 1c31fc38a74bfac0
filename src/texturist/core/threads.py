"""How many threads a job may use, and running work on them.

A pool never outlives the job that made it, so a forked child does not inherit a dead one.
Work is always cut up by its size and never by the thread count, which keeps results identical.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

from texturist.core.errors import check_integer

Item = TypeVar("Item")
Result = TypeVar("Result")

_WAKE_SECONDS = 0.1

_count: ContextVar[int | None] = ContextVar("thread_count", default=None)
_pool: ContextVar[ThreadPoolExecutor | None] = ContextVar("thread_pool", default=None)


def thread_count() -> int:
    """The enclosing `threads` block's count, else TEXTURIST_THREADS, else the usable cores."""
    if count := _count.get():
        return count
    if text := os.environ.get("TEXTURIST_THREADS"):
        return check_integer("TEXTURIST_THREADS", int(text) if text.isdecimal() else text, 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Limit the number of threads that the calls inside a ``with`` block use.

    Outside any block, the limit is the environment variable TEXTURIST_THREADS, or else the number
    of cores. Results do not depend on it.

    Parameters
    ----------
    count : int
        The most threads to use, 1 or more.

    Yields
    ------
    None
        The limit holds until the block ends.

    Examples
    --------
    >>> import texturist as tx
    >>> with tx.threads(1):
    ...     statistics = tx.measure(tx.sample("gravel"), "ps")
    """
    token = _count.set(check_integer("threads", count, 1))
    try:
        yield
    finally:
        _count.reset(token)


@contextmanager
def shared_pool() -> Iterator[ThreadPoolExecutor]:
    """Let every `run_each` in the block share one pool; its threads start on first use."""
    if pool := _pool.get():
        yield pool
        return
    with ThreadPoolExecutor(thread_count()) as pool:
        token = _pool.set(pool)
        try:
            yield pool
        finally:
            _pool.reset(token)


def submit(
    pool: ThreadPoolExecutor, work: Callable[..., Result], *arguments: Any
) -> Future[Result]:
    """Start work on a pool, under the options of the blocks that enclose the caller."""
    context = copy_context()
    context.run(_pool.set, None)  # work that waited for its own pool could wait for ever
    return pool.submit(context.run, work, *arguments)


def wait_for(futures: Iterable[Future[Any]]) -> None:
    """Wait until all have ended, or raise the first error among them.

    It wakes often, because on Windows Ctrl-C does not interrupt a wait that has no timeout.
    """
    running = set(futures)
    while running:
        ended, running = wait(running, _WAKE_SECONDS, FIRST_EXCEPTION)
        for future in ended:
            future.result()


def run_each(work: Callable[[Item], object], items: Sequence[Item], parallel: bool = True) -> None:
    """Call `work` on every item, spread over the threads. `work` should release the GIL."""
    count = min(len(items), thread_count()) if parallel and len(items) > 1 else 1
    if count == 1:
        for item in items:
            work(item)
        return

    stopped = False

    def run_share(index: int) -> None:
        for item in items[index::count]:
            if not stopped:
                work(item)

    with shared_pool() as pool:
        others = [submit(pool, run_share, index) for index in range(1, count)]
        try:
            run_share(0)
            for other in others:  # in order, so that the same error is raised each time
                wait_for([other])
        except BaseException:
            stopped = True
            wait(others)  # each has one item at most to finish
            raise


def map_each(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The result for each item. Items are spread over the threads, and each gets one of them."""
    results: dict[int, Result] = {}

    def run(place: int) -> None:
        with threads(1 if len(items) > 1 else thread_count()):
            results[place] = work(items[place])

    run_each(run, range(len(items)))
    return [results[place] for place in range(len(items))]


def run_strips(shape: Sequence[int], work: Callable[[slice], object], pixels: int = 2**18) -> None:
    """Call `work` on runs of rows, of about this many pixels each, spread over the threads."""
    rows = max(1, pixels // shape[1])
    run_each(work, [slice(top, min(top + rows, shape[0])) for top in range(0, shape[0], rows)])

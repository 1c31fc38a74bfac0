"""Independent jobs, and running many of them on this machine's threads."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Lock
from typing import Any, TypeAlias

from texturist.core.errors import TexturistError
from texturist.core.progress import Progress
from texturist.core.threads import submit, thread_count, threads, wait_for

Row: TypeAlias = dict[str, Any]

# More jobs at once would mostly wait for the GIL, and each holds its own images.
_MOST_AT_ONCE = 4


@dataclass(frozen=True)
class Job:
    """One unit of work in a batch, which gives one row of its table."""

    labels: Row
    """The row's first cells. The very first is the job's name, which is unique in a batch."""
    work: Callable[[Progress], Row]
    """Does the job and returns the other cells."""
    inputs: Sequence[Path] = ()
    output: Path | None = None
    companions: Sequence[Path] = ()
    """The files that it writes besides `output`."""

    @property
    def outputs(self) -> list[Path]:
        return [self.output, *self.companions] if self.output else []

    @property
    def name(self) -> str:
        return str(next(iter(self.labels.values())))

    def run(self, progress: Progress) -> Row:
        """Do the job and return its row. A `TexturistError` is recorded in the cell "problem"."""
        try:
            return {**self.labels, **self.work(progress), "problem": ""}
        except TexturistError as error:
            return self.failed(str(error))

    def failed(self, problem: str) -> Row:
        named = any(str(source) in problem for source in self.inputs) or not self.inputs
        return {**self.labels, "problem": problem if named else f"{self.inputs[0]}: {problem}"}


Finish: TypeAlias = Callable[[Job, Row], None]


def run_on_threads(jobs: Iterable[Job], count: int, finish: Finish, progress: Progress) -> None:
    """Call `finish` with each job's row, one call at a time. Jobs are drawn only as they start."""
    workers = max(1, min(count, thread_count(), _MOST_AT_ONCE))
    share, stopping, lock, done = thread_count() // workers, Event(), Lock(), 0.0
    waiting = iter(jobs)

    def run(job: Job) -> None:
        reached = 0.0

        def advance(fraction: float) -> None:
            nonlocal done, reached
            if stopping.is_set():
                raise CancelledError
            with lock:
                done, reached = done + fraction - reached, fraction
                progress(min(1, done / count))

        advance(0)
        with threads(share):
            row = job.run(advance)
        with lock:
            finish(job, row)
        advance(1)

    def take() -> Job | None:
        with lock:
            return next(waiting, None)

    def work() -> None:
        for job in iter(take, None):
            run(job)

    with ThreadPoolExecutor(workers) as pool:
        try:
            wait_for(submit(pool, work) for _ in range(workers))
        finally:
            stopping.set()

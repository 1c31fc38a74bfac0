"""The one batch runner: many jobs, a row each, going on after a failure or a kill."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock
from typing import Any, TypeAlias

from texturist.core.errors import TexturistError
from texturist.core.files import check_output, replacing
from texturist.core.progress import Progress, silent
from texturist.core.tables import write_table
from texturist.core.threads import thread_count, threads
from texturist.core.version import VERSION

Row: TypeAlias = dict[str, Any]

JOURNAL_FORMAT = 1

# More jobs at once would mostly wait for the GIL, and each holds its own images.
_MOST_AT_ONCE = 4


@dataclass(frozen=True)
class Job:
    """One row's worth of work."""

    labels: Row
    """The row's first cells. The first of all names the job, and is unique in the batch."""
    work: Callable[[Progress], Row]
    """Does the job and returns the other cells."""
    inputs: Sequence[Path] = ()
    output: Path | None = None

    @property
    def name(self) -> str:
        return str(next(iter(self.labels.values())))


@dataclass
class Batch:
    """What a batch did."""

    rows: list[Row] = field(default_factory=list)
    """One for each job, in order. Its `problem` is empty unless the job failed."""
    resumed: int = 0
    """How many were already done."""

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(row["problem"] for row in self.rows if row["problem"]))


def run_batch(
    jobs: Sequence[Job],
    table: Path | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress = silent,
) -> Batch:
    """Run the jobs and write their rows to `table`.

    A hidden journal beside the table records each finished job. A later run skips a job whose
    labels, `settings`, files and texturist version are all unchanged. The table also keeps the
    rows of earlier runs whose output files are still there.
    """
    inputs = {os.path.realpath(source) for job in jobs for source in job.inputs}
    for output in (table, *(job.output for job in jobs)):
        if output and os.path.realpath(output) in inputs:
            check_output(output, [output])
    journal = _Journal(table, settings or {})
    rows = {job.name: row for job in jobs if (row := journal.finished(job))}
    batch = Batch(resumed=len(rows))
    waiting = [job for job in jobs if job.name not in rows]
    try:
        with journal.recording() as record:

            def finish(job: Job, row: Row) -> None:
                rows[job.name] = row
                record(job, row)

            _run_all(waiting, finish, progress)
    finally:
        batch.rows = [rows[job.name] for job in jobs if job.name in rows]
        if table and (everything := [*journal.earlier_outputs(jobs), *batch.rows]):
            write_table(table, everything)
    return batch


def _run_all(jobs: list[Job], finish: Callable[[Job, Row], None], progress: Progress) -> None:
    workers = max(1, min(len(jobs), thread_count(), _MOST_AT_ONCE))
    share, stopping, lock, done = thread_count() // workers, Event(), Lock(), 0.0

    def run(job: Job) -> None:
        reached = 0.0

        def advance(fraction: float) -> None:
            nonlocal done, reached
            if stopping.is_set():
                raise CancelledError
            with lock:
                done, reached = done + fraction - reached, fraction
                progress(min(1, done / len(jobs)))

        advance(0)
        try:
            with threads(share):
                row = {**job.labels, **job.work(advance), "problem": ""}
        except TexturistError as error:
            named = any(str(source) in str(error) for source in job.inputs) or not job.inputs
            row = {**job.labels, "problem": str(error) if named else f"{job.inputs[0]}: {error}"}
        with lock:
            finish(job, row)
        advance(1)

    with ThreadPoolExecutor(workers) as pool:
        try:
            for future in as_completed([pool.submit(run, job) for job in jobs]):
                future.result()
        finally:
            stopping.set()


class _Journal:
    """A line of JSON for each finished job, after one that gives the format's version."""

    def __init__(self, table: Path | None, settings: Mapping[str, Any]) -> None:
        self._path = table and table.with_name(f".{table.name}.journal")
        self._settings = dict(settings)
        self._entries: dict[str, Row] = {}
        if self._path and self._path.is_file():
            self._load(self._path)

    def finished(self, job: Job) -> Row | None:
        entry = self._entries.get(job.name)
        return entry["row"] if entry and entry["state"] == self._state(job) else None

    def earlier_outputs(self, jobs: Sequence[Job]) -> list[Row]:
        names = {job.name for job in jobs}
        return [
            entry["row"]
            for name, entry in self._entries.items()
            if self._path and name not in names and entry["output"]
            if (self._path.parent / entry["output"]).exists()
        ]

    @contextmanager
    def recording(self) -> Iterator[Callable[[Job, Row], None]]:
        if (path := self._path) is None:
            yield lambda job, row: None
            return
        with replacing(path) as temporary, temporary.open("w") as fresh:  # drops stale lines
            for line in ({"format": JOURNAL_FORMAT}, *self._entries.values()):
                print(json.dumps(line), file=fresh)
        with path.open("a") as file:

            def record(job: Job, row: Row) -> None:
                if not row["problem"]:
                    output = job.output and os.path.relpath(job.output, path.parent)
                    entry = {"name": job.name, "state": self._state(job), "output": output}
                    print(json.dumps({**entry, "row": row}), file=file, flush=True)

            yield record

    def _load(self, path: Path) -> None:
        for line in path.read_bytes().splitlines():
            try:
                entry = json.loads(line)
            except ValueError:
                continue  # cut short by a kill: that job runs again
            if entry.get("format", 0) > JOURNAL_FORMAT:
                raise TexturistError(f"{path} is from a newer texturist. Upgrade, or delete it.")
            if "name" in entry:
                self._entries[entry["name"]] = entry

    def _state(self, job: Job) -> str:
        """A digest of everything that, if it changed, would call for doing the job again."""
        files = [path for path in (*job.inputs, job.output) if path]
        stamps = [(p.stat().st_size, p.stat().st_mtime_ns) if p.exists() else None for p in files]
        state = json.dumps([VERSION, job.labels, self._settings, stamps], sort_keys=True)
        return hashlib.sha256(state.encode()).hexdigest()[:24]

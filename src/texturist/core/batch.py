"""The one batch runner: many jobs, a row each, going on after a failure or a kill."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from texturist.core.errors import TexturistError
from texturist.core.files import check_output, replacing
from texturist.core.jobs import Job, Row, run_jobs
from texturist.core.progress import Progress, silent
from texturist.core.tables import write_table
from texturist.core.version import VERSION

JOURNAL_FORMAT = 1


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
    scheduler: str | None = None,
    keep_earlier: bool = True,
) -> Batch:
    """Run the jobs and write their rows to `table`.

    A hidden journal beside the table records each finished job. A later run skips a job whose
    labels, `settings`, files and texturist version are all unchanged. With `keep_earlier`, the
    table also has the rows of earlier runs whose output files are still there.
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

            run_jobs(waiting, len(waiting), finish, progress, scheduler)
    finally:
        batch.rows = [rows[job.name] for job in jobs if job.name in rows]
        earlier = journal.earlier_outputs(jobs) if table and keep_earlier else []
        if table and (everything := [*earlier, *batch.rows]):
            write_table(table, everything)
    return batch


def run_all(work: Callable[[Path], Any], paths: Sequence[Path], progress: Progress) -> list[Any]:
    """The result for each file, for work that needs them all: the first failure stops it."""
    results = {}

    def finish(job: Job, row: Row) -> None:
        if row["problem"]:
            raise TexturistError(row["problem"])
        results[row["place"]] = row["result"]

    def run(path: Path, _advance: Progress) -> Row:
        return {"result": work(path)}

    jobs = (Job({"place": place}, partial(run, path), [path]) for place, path in enumerate(paths))
    run_jobs(jobs, len(paths), finish, progress)
    return [results[place] for place in range(len(paths))]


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

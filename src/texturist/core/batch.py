"""Running many jobs as a batch, which survives failed jobs and can resume after an interruption."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from texturist.core.errors import TexturistError
from texturist.core.files import check_output
from texturist.core.jobs import Finish, Job, Row, run_on_threads
from texturist.core.journal import Journal
from texturist.core.progress import Progress, silent
from texturist.core.provenance import Origin, check_replaceable, has_record, recording
from texturist.core.tables import write_table


@dataclass
class Batch:
    """The result of a function that works on many files, such as `measure_files`.

    Attributes
    ----------
    rows : list of dict
        One row for each job, in order. Its ``"problem"`` is empty unless the job failed.
    resumed : int
        The number of jobs that were skipped because an earlier run had done them.

    Examples
    --------
    >>> import texturist as tx
    >>> batch = tx.measure_files([tx.sample("brick"), "missing.png"], features="histogram")
    >>> len(batch.rows), batch.problems
    (2, ['There is no file missing.png. Check its name and folder.'])
    """

    rows: list[Row] = field(default_factory=list)
    resumed: int = 0

    @property
    def problems(self) -> list[str]:
        """The distinct error messages of the jobs that failed, as a list."""
        return list(dict.fromkeys(row["problem"] for row in self.rows if row["problem"]))


def run_batch(
    jobs: Sequence[Job],
    table: Path | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress = silent,
    scheduler: str | None = None,
    keep_earlier: bool = True,
    verb: str = "",
) -> Batch:
    """Run the jobs and write their rows to `table`.

    A hidden journal beside the table records each finished job. A later run skips a job whose
    labels, `settings`, files and texturist version are all unchanged. With `keep_earlier`, the
    table also has the rows of earlier runs whose output files are still there.

    If the jobs write files, then those and the table have names that the user did not choose. They
    replace only what the same `verb` made from the same first input.
    """
    inputs = {os.path.realpath(source) for job in jobs for source in job.inputs}
    for output in (table, *(output for job in jobs for output in job.outputs)):
        if output and os.path.realpath(output) in inputs:
            check_output(output, [output])
    journal = Journal(table, settings or {})
    rows = {job.name: row for job in jobs if (row := journal.finished(job))}
    batch = Batch(resumed=len(rows))
    waiting = [job for job in jobs if job.name not in rows]
    derived_table = [table] if table and any(job.output for job in jobs) else []
    for job in waiting:
        if not journal.matches_release_0_1(job):
            check_replaceable(job.outputs, Origin(verb, job.inputs[:1]))
    check_replaceable((t for t in derived_table if has_record(t) or not journal), Origin(verb))
    try:
        with journal.recording() as record:

            def finish(job: Job, row: Row) -> None:
                rows[job.name] = row
                record(job, row)

            recorded = (replace(job, work=partial(_run_recorded, job, verb)) for job in waiting)
            run_jobs(recorded, len(waiting), finish, progress, scheduler)
    finally:
        batch.rows = [rows[job.name] for job in jobs if job.name in rows]
        earlier = journal.earlier_outputs(jobs) if keep_earlier else []
        if table and (everything := [*earlier, *batch.rows]):
            with recording(derived_table, Origin(verb)):
                write_table(table, everything)
    return batch


def run_jobs(
    jobs: Iterable[Job],
    count: int,
    finish: Finish,
    progress: Progress,
    scheduler: str | None = None,
) -> None:
    """Call `finish` with each job's row. They run on a Dask cluster if it has an address."""
    if scheduler is None:
        run_on_threads(jobs, count, finish, progress)
    else:
        from texturist.core.cluster import run_on_cluster  # Dask is optional

        run_on_cluster(jobs, count, finish, progress, scheduler)


def _run_recorded(job: Job, verb: str, progress: Progress) -> Row:
    with recording(job.outputs, Origin(verb, job.inputs[:1])):
        return job.work(progress)


def run_all(work: Callable[[Path], Any], paths: Sequence[Path], progress: Progress) -> list[Any]:
    """Call `work` on every file and return the results. The first failure stops the run."""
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

"""Jobs on an existing Dask cluster, whose workers see the same files under the same paths."""

import io
import logging
import os
import pickle
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from texturist.core.errors import TexturistError
from texturist.core.file_options import current_file_options, file_options
from texturist.core.jobs import Finish, Job, Row
from texturist.core.progress import Progress, silent
from texturist.core.threads import threads
from texturist.core.version import VERSION

try:
    import cloudpickle
    import distributed
except ImportError as missing:
    raise TexturistError("A scheduler needs Dask. Install texturist's [dask] extra.") from missing

_SECONDS_TO_CONNECT = 10
_TASK_SECONDS = 0.5  # short jobs travel together, or the scheduler would take longer than they do
_TASKS_A_THREAD = 3


def run_on_cluster(
    jobs: Iterable[Job], count: int, finish: Finish, progress: Progress, address: str
) -> None:
    """Dask runs the jobs of a lost worker again elsewhere."""
    waiting, sent, done, size = iter(jobs), 0, 0, 1
    options = list(current_file_options())
    with _connected(address) as client:
        tasks: dict[Any, list[Job]] = {}
        arriving = distributed.as_completed(loop=client.loop)
        room, counted = 0, -1.0
        while done < count:
            if time.monotonic() > counted + 2:  # workers come and go
                room, counted = _TASKS_A_THREAD * _thread_count(client, address), time.monotonic()
            while len(tasks) < room and sent < count:
                share = list(islice(waiting, max(1, min(size, (count - sent) // room))))
                task = client.submit(_run_share, _packed(share), VERSION, options, pure=False)
                tasks[task], sent = share, sent + len(share)
                arriving.add(task)
            share = tasks.pop(task := next(arriving))
            rows, seconds = _result(task, share)
            for job, row in zip(share, rows, strict=True):
                finish(
                    job,
                    row | {"problem": row["problem"].replace(os.path.join(os.getcwd(), ""), "")},
                )
            size, done = round(_TASK_SECONDS * len(share) / max(seconds, 1e-3)), done + len(share)
            progress(done / count)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """A client. Losing the scheduler is one error of ours, in place of Dask's many."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise TexturistError(
            f"No Dask scheduler answers at {address!r}. Give its address, such as tcp://HOST:8786."
        ) from error
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield client
    except Exception as error:
        lost = isinstance(error, distributed.CancelledError | OSError)
        if lost or client.status != "running":
            raise TexturistError(
                f"The scheduler at {address} is gone. Run this again to go on."
            ) from error
        raise
    finally:
        with suppress(OSError, RuntimeError):
            client.close()
        logger.setLevel(level)


def _thread_count(client: Any, address: str) -> int:
    count = sum(client.nthreads().values())
    if not count:
        logging.getLogger("texturist").warning("Waiting for a worker to join %s.", address)
    return max(1, count)


def _result(task: Any, share: list[Job]) -> tuple[list[Row], float]:
    try:
        result: tuple[list[Row], float] = task.result()
    except distributed.KilledWorker:
        return [
            job.failed("Several workers died on this job, or one near it.") for job in share
        ], 1e9
    return result


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Makes every path absolute, as a worker has a working folder of its own."""

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, Path):
            return Path, (str(thing.absolute()),)
        return super().reducer_override(thing)


def _packed(jobs: list[Job]) -> bytes:
    _Packer(file := io.BytesIO()).dump(jobs)
    return file.getvalue()


def _run_share(packed: bytes, version: str, options: list[Any]) -> tuple[list[Row], float]:
    if version != VERSION:
        raise TexturistError(
            f"A worker has texturist {VERSION}, not {version}. Install one on all."
        )
    start = time.perf_counter()
    with threads(1), file_options(*options):
        return [job.run(silent) for job in pickle.loads(packed)], time.perf_counter() - start

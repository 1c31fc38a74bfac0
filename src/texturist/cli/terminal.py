"""What a verb shows: results on standard output; progress and messages on standard error."""

import json
import logging
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

from texturist.core.batch import Batch
from texturist.core.progress import Progress

_QUIET_SECONDS = 2  # between two lines of progress in a log


def say(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def report_written(
    paths: Sequence[Path], json: bool, about: Mapping[str, object], remark: str
) -> None:
    if json:
        print_json({"outputs": list(map(str, paths)), **about})
    say(f"Wrote {', '.join(map(str, paths))}{remark}.")


class _Messages(logging.Handler):
    """Prints each distinct log message once."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            say(message)  # looks up sys.stderr afresh, which a live bar replaces


@contextmanager
def working(title: str) -> Iterator[Progress]:
    """Show the library's messages and progress: a bar in a terminal, or else a line every 10%."""
    logger, handler = logging.getLogger("texturist"), _Messages()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with _bar(title) if sys.stderr.isatty() else _lines(title) as progress:
            yield progress
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


def finish_batch(batch: Batch, done: str) -> None:
    """Print a batch's problems and a summary, and exit with status 1 if any file failed."""
    for problem in batch.problems:
        say(f"texturist: {problem}")
    failed = sum(bool(row["problem"]) for row in batch.rows)
    earlier = f" ({batch.resumed} from an earlier run)" if batch.resumed else ""
    say(f"{len(batch.rows) - failed} of {len(batch.rows)} {done}{earlier}.")
    if failed:
        raise typer.Exit(1)


def finish_verdicts(batch: Batch) -> None:
    """The exit status is 1 if a file could not be judged, or else 3 if one failed."""
    failed = sum(row.get("passed") is False for row in batch.rows)
    finish_batch(batch, f"judged, of which {failed} failed")
    if failed:
        raise typer.Exit(3)


@contextmanager
def _bar(title: str) -> Iterator[Progress]:
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=1)
        yield lambda fraction: bar.update(task, completed=fraction)


@contextmanager
def _lines(title: str) -> Iterator[Progress]:
    shown, due = 0, time.monotonic() + _QUIET_SECONDS

    def show(fraction: float) -> None:
        nonlocal shown, due
        if int(10 * fraction) > shown and time.monotonic() >= due:
            shown, due = int(10 * fraction), time.monotonic() + _QUIET_SECONDS
            say(f"{title}: {fraction:.0%}")

    yield show

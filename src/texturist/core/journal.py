"""The hidden file in which a batch records each finished job, so that it can be resumed."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from texturist.core.errors import TexturistError
from texturist.core.file_options import current_file_options
from texturist.core.files import replacing, writing_errors
from texturist.core.jobs import Job, Row
from texturist.core.provenance import relative_name
from texturist.core.version import VERSION

JOURNAL_FORMAT = 1


class Journal:
    """A line of JSON for each finished job, after one that gives the format's version."""

    def __init__(self, table: Path | None, settings: Mapping[str, Any]) -> None:
        self._path = table and table.with_name(f".{table.name}.journal")
        self._settings = dict(settings)
        self._entries: dict[str, Row] = {}
        if self._path and self._path.is_file():
            self._load(self._path)

    def __len__(self) -> int:
        return len(self._entries)

    def matches_release_0_1(self, job: Job) -> bool:
        """Whether release 0.1.0, which kept no other record, left this job's output as it is."""
        entry = self._entries.get(job.name)
        labels = {name: "0.1.0" if name == "version" else v for name, v in job.labels.items()}
        return bool(entry and entry["state"] == self._digest("0.1.0", replace(job, labels=labels)))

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

        def record(job: Job, row: Row) -> None:
            if not row["problem"]:
                output = job.output and os.path.relpath(job.output, path.parent)
                entry = {"name": job.name, "state": self._state(job), "output": output}
                with writing_errors(path), path.open("a") as file:
                    print(json.dumps({**entry, "row": row}), file=file)

        yield record

    def _load(self, path: Path) -> None:
        for line in path.read_bytes().splitlines():
            try:
                entry = json.loads(line)
            except ValueError:
                continue  # a line cut short by an interruption; that job runs again
            if entry.get("format", 0) > JOURNAL_FORMAT:
                raise TexturistError(f"{path} is from a newer texturist. Upgrade, or delete it.")
            if "name" in entry:
                self._entries[entry["name"]] = entry

    def _state(self, job: Job) -> str:
        """A digest of everything that, if it changed, would call for doing the job again."""
        folder = self._path.parent if self._path else Path()
        places = [relative_name(path, folder) for path in job.inputs]
        options, made = current_file_options(), [path.exists() for path in job.companions]
        return self._digest([VERSION, places, options.bit_depth, options.white, made], job)

    def _digest(self, circumstances: object, job: Job) -> str:
        files = [path for path in (*job.inputs, job.output) if path]
        stamps = [(p.stat().st_size, p.stat().st_mtime_ns) if p.exists() else None for p in files]
        state = json.dumps([circumstances, job.labels, self._settings, stamps], sort_keys=True)
        return hashlib.sha256(state.encode()).hexdigest()[:24]

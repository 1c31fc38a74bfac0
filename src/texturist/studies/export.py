"""A study's stored responses as tables."""

import logging
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from texturist.core.database import database_errors
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.core.jobs import Row
from texturist.core.provenance import Origin, check_replaceable, is_made_by, recording
from texturist.core.tables import write_table
from texturist.studies.schedule import Plan
from texturist.studies.store import STORE_NAME, Participant, Store

TABLES = ("participants", "ratings", "groups", "batches")


def study_tables(study: PathLike) -> dict[str, list[Row]]:
    """Every response so far; the study may be running. Each table is a list of rows."""
    tables: dict[str, list[Row]] = {name: [] for name in TABLES}
    with database_errors(Path(study, STORE_NAME)), closing(Store(Path(study))) as store:
        for number in range(1, store.count() + 1):
            person, responses = store.participant(number), list(store.responses(number))
            who = {"participant": person.name}
            tables["participants"].append(who | _about(person, store))
            answered = list(zip(person.plan["steps"], responses, strict=False))
            tables["ratings"] += (who | row for row in _ratings(person.plan, answered))
            batches = list(_batches(person.plan, answered))
            tables["batches"] += (who | row for batch in batches for row in batch)
            tables["groups"] += (who | row for batch in batches[-1:] for row in batch)
    return tables


def participants_so_far(study: PathLike) -> list[Row]:
    """How far each participant is, without reading all their responses."""
    with database_errors(Path(study, STORE_NAME)), closing(Store(Path(study))) as store:
        people = map(store.participant, range(1, store.count() + 1))
        return [
            {"participant": person.name, "awaited": person.awaited}
            | {"holds_code": bool(person.code) and not person.freed}
            | _about(person, store)
            for person in people
        ]


def export_study(study: PathLike, folder: PathLike | None = None) -> list[Path]:
    """Write a study's responses so far as CSV tables. The study may be running.

    The tables are participants.csv, ratings.csv, groups.csv and batches.csv. One that has no rows
    is not written, and an unchanged copy that this study exported earlier is removed.

    Parameters
    ----------
    study : path
        The study's folder.
    folder : path, optional
        Where to write the tables. By default, the folder `results` inside the study's.

    Returns
    -------
    list of pathlib.Path
        The tables that were written.

    Examples
    --------
    >>> import texturist as tx
    >>> [path.name for path in tx.export_study("mystudy")]  # doctest: +SKIP
    ['participants.csv', 'ratings.csv']
    """
    folder, origin = Path(folder or Path(study, "results")), Origin("study export", [Path(study)])
    tables = {folder / f"{name}.csv": rows for name, rows in study_tables(study).items()}
    if not any(tables.values()):
        raise TexturistError(f"Nobody has taken part in {study} yet.")
    check_replaceable((path for path, rows in tables.items() if rows), origin)
    for path, rows in tables.items():
        if rows:
            with recording([path], origin):
                write_table(path, rows)
        elif is_made_by(path, origin):
            path.unlink()
            logging.getLogger("texturist").info("Removed %s, as those responses are gone.", path)
        elif path.is_file():
            logging.getLogger("texturist").warning("%s is not of these responses. Move it.", path)
    return [path for path, rows in tables.items() if rows]


def _about(person: Participant, store: Store) -> Row:
    done, steps = store.steps_done(person.number), len(person.plan["steps"])
    last, display = (
        next(store.responses(person.number, done - 1), {}),
        person.plan.get("display", {}),
    )
    return {
        "number": person.number,
        "finished": done == steps,
        "steps_done": done,
        "steps": steps,
        "consented": person.started,
        "last_response": last.get("received", ""),
        **person.screen,
        **{setting: display.get(setting) for setting in ("grey", "degrees", "gap")},
    }


def _ratings(plan: Plan, answered: list[tuple[Plan, Row]]) -> Iterator[Row]:
    trials = [(step, response) for step, response in answered if step["kind"] == "trial"]
    for number, (step, response) in enumerate(trials, 1):
        task = plan["tasks"][step["task"]]
        for scale, rating in zip(task["scales"], response["ratings"], strict=True):
            yield {
                "task": task["name"],
                "trial": number,
                "practice": step.get("practice", False),
                "stimulus": task["stimuli"][step["stimulus"]],
                "scale": scale["name"],
                "rating": rating,
                "original": {None: "", True: "left", False: "right"}[step.get("left")],
                "milliseconds": response["milliseconds"],
                "shown_milliseconds": response.get("shown"),
                "shown_whole": response.get("fits"),
                "received": response["received"],
                "kind": task["kind"],
                "lowest": task["range"][0],
                "highest": task["range"][1],
                "shown_width": response.get("width"),
                "showings": response.get("showings"),
            }


def _batches(plan: Plan, answered: list[tuple[Plan, Row]]) -> Iterator[list[Row]]:
    """A row for each stimulus that was out, after each batch and after the merge."""
    groups: list[Any] = []
    sortings = [pair for pair in answered if pair[0]["kind"] in ("batch", "merge")]
    for batch, (step, response) in enumerate(sortings, 1):
        merges = response["groups"] if step["kind"] == "merge" else []
        groups = groups if step["kind"] == "merge" else response["groups"]
        merged = {
            member: {"merged": number, "merged_reason": merge["reason"]}
            for number, merge in enumerate(merges, 1)
            for member in merge["members"]
        }
        yield [
            {
                "batch": "merge" if step["kind"] == "merge" else batch,
                "stimulus": plan["tasks"][step["task"]]["stimuli"][member],
                "group": place + 1,
                "reason": group["reason"],
                **merged.get(place, {"merged": "", "merged_reason": ""}),
                "milliseconds": response["milliseconds"],
            }
            for place, group in enumerate(groups)
            for member in group["members"]
        ]

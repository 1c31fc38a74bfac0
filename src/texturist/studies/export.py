"""A study's stored responses as tables."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from texturist.core.database import database_errors
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.core.jobs import Row
from texturist.core.tables import write_table
from texturist.studies.schedule import Plan
from texturist.studies.store import STORE_NAME, Participant, Store

TABLES = ("participants", "ratings", "groups", "batches")


def study_tables(study: PathLike) -> dict[str, list[Row]]:
    """Every response so far; the study may be running. docs/studies.md lists the columns."""
    tables: dict[str, list[Row]] = {name: [] for name in TABLES}
    with database_errors(Path(study, STORE_NAME)), closing(Store(Path(study))) as store:
        for number in range(1, store.count() + 1):
            person, responses = store.participant(number), list(store.responses(number))
            who = {"participant": person.code or f"p{number:03}"}
            tables["participants"].append(who | _about(person, responses))
            answered = list(zip(person.plan["steps"], responses, strict=False))
            tables["ratings"] += (who | row for row in _ratings(person.plan, answered))
            batches = list(_batches(person.plan, answered))
            tables["batches"] += (who | row for batch in batches for row in batch)
            tables["groups"] += (who | row for batch in batches[-1:] for row in batch)
    return tables


def export_study(study: PathLike, folder: PathLike | None = None) -> list[Path]:
    """Write participants.csv, ratings.csv, groups.csv and batches.csv, those that have rows.

    By default they go into the study's folder `results`.
    """
    tables = {name: rows for name, rows in study_tables(study).items() if rows}
    if not tables:
        raise TexturistError(f"Nobody has taken part in {study} yet.")
    paths = [Path(folder or Path(study, "results"), f"{name}.csv") for name in tables]
    for path, rows in zip(paths, tables.values(), strict=True):
        write_table(path, rows)
    return paths


def _about(person: Participant, responses: list[Row]) -> Row:
    done, steps = len(responses), len(person.plan["steps"])
    return {
        "number": person.number,
        "finished": done == steps,
        "steps_done": done,
        "steps": steps,
        "consented": person.started,
        "last_response": responses[-1]["received"] if responses else "",
        **person.screen,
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

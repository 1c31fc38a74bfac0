"""A study while it runs: who may join, what their page is sent, and which responses are kept."""

import hmac
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from texturist.core.database import database_errors
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, replacing
from texturist.studies.definition import FILE_NAME, read_definition
from texturist.studies.metadata.stripping import without_metadata
from texturist.studies.responses import Arrival, Release, Response, check_response
from texturist.studies.schedule import Plan, plan_for
from texturist.studies.stimuli import Shown, shown_files, unplayable
from texturist.studies.store import STORE_NAME, Store

MOST_PARTICIPANTS = 20_000
_PLANS_KEPT = 512


class OutOfDateError(TexturistError):
    """A page answered another step than the participant's next, as a forgotten tab does."""


class RunningStudy:
    """For use from one thread. Nothing is safe on the disk until `store.commit()`."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self.definition = read_definition(self.folder / FILE_NAME)
        files = shown_files(self.folder, self.definition.has_pairs)
        self._stimuli = [name for folder, name in files if folder == "stimuli"]
        plan_for(self.definition, self._stimuli, 1)  # refuses one that is too long
        with database_errors(self.folder / STORE_NAME):
            self.store = Store(self.folder, create=True)
            try:
                self.store.register(files)
                self.store.fill_in_display(self.definition.display.model_dump())
                self.key, self.owner_token, salt = map(self.store.secret, ("key", "owner", "salt"))
                self.store.commit()
            except BaseException:
                self.store.close()
                raise
        self._aliases = {
            shown: hmac.new(salt.encode(), ascii(tuple(shown)).encode(), "sha256").hexdigest()[:16]
            for shown in files
        }
        self.files = {self._aliases[shown]: path for shown, path in files.items()}
        """Keyed by random-looking aliases, so that participants cannot tell which is which."""
        self._plan = lru_cache(_PLANS_KEPT)(lambda number: self.store.participant(number).plan)

    @contextmanager
    def without_metadata(self) -> Iterator[None]:
        """Within this block, `files` gives a stripped copy of each file that has metadata.

        `new_study` leaves none, but a file may have been put into the folder by hand.
        """
        with TemporaryDirectory(prefix="texturist-") as copies:
            for alias, path in self.files.items():
                stripped = without_metadata(path)
                # Once anyone has begun the file cannot be changed, so the study must go on.
                if not stripped.playable and not self.store.count():
                    raise unplayable(path)
                if stripped.contents != path.read_bytes():
                    self.files[alias] = Path(copies, alias + path.suffix)
                    with replacing(self.files[alias]) as temporary:
                        temporary.write_bytes(stripped.contents)
            yield

    def front(self) -> dict[str, Any]:
        """Return the texts and settings that anyone with the link may read."""
        shown = {"title", "consent", "instructions", "thanks", "display"}
        return self.definition.model_dump(include=shown) | {"code": bool(self.definition.codes)}

    def join(self, token: str, arrival: Arrival) -> int:
        """The number of the participant with this token, who is added if they are new."""
        if number := self.store.number_of(token):
            return number
        code = self._code(arrival.code)
        if holder := self.store.holder_of(code):
            if not holder.awaited:
                raise TexturistError(
                    "That code is in use. Go on in the browser where you began, or ask the "
                    "researcher to free the code."
                )
            self.store.set_token(holder.number, token)
            return holder.number
        if (number := self.store.count() + 1) > MOST_PARTICIPANTS:
            raise TexturistError("This study is full.")
        plan = plan_for(self.definition, self._stimuli, number)
        self.store.add_participant(token, code, arrival.screen.model_dump_json(), plan)
        return number

    def release(self, release: Release) -> None:
        """Let a participant's code be entered again. None of their answers is lost."""
        if release.number > self.store.count() or not self._held_code(release.number):
            raise TexturistError(f"Participant {release.number} holds no code. Reload the page.")
        if release.resume:
            self.store.set_token(release.number, None)
        else:
            self.store.free_code(release.number)

    def state(self, number: int) -> dict[str, Any]:
        """Return the remaining steps, without the stimuli's names or which side is the original."""
        plan, done = self._plan(number), self.store.steps_done(number)
        listed = [task["kind"] == "grouping" or task.get("reference") for task in plan["tasks"]]
        tasks = [
            task
            | {"stimuli": [self._aliases[Shown("stimuli", n)] for n in task["stimuli"] if wanted]}
            for task, wanted in zip(plan["tasks"], listed, strict=True)
        ]
        steps = [self._anonymised(step, plan) for step in plan["steps"][done:]]
        return {
            "code": self._held_code(number),
            "display": plan["display"],
            "tasks": tasks,
            "done": done,
            "steps": steps,
            "groups": self._groups(number, done),
        }

    def record(self, number: int, response: Response) -> None:
        """Keep the answer to the next step. The same answer may be sent again, and counts once."""
        plan, done = self._plan(number), self.store.steps_done(number)
        answer = response.model_dump_json(exclude_none=True)
        if response.step < done:
            stored = next(self.store.responses(number, response.step))
            if json.loads(answer) | {"received": stored["received"]} == stored:
                return
        if response.step != done or done == len(plan["steps"]):
            raise OutOfDateError(f"The next step is not {response.step}. Reload the page.")
        check_response(response, plan, len(self._groups(number, done)) if response.groups else 0)
        self.store.add_response(number, done, answer)

    def abandon(self) -> None:
        """Forget all that was not committed."""
        self._plan.cache_clear()
        self.store.rollback()

    def _code(self, typed: str) -> str:
        allowed, code = self.definition.codes, typed.strip()
        if not allowed:
            return ""
        if isinstance(allowed, list):
            code = next((each for each in allowed if each.casefold() == code.casefold()), "")
        if not code:
            raise TexturistError("That code is not one of this study's. Check it and try again.")
        return code

    def _held_code(self, number: int) -> str | None:
        person = self.store.participant(number)
        return None if person.freed else person.code

    def _groups(self, number: int, done: int) -> list[Any]:
        last = next(self.store.responses(number, done - 1), {}) if done else {}
        return list(last.get("groups", []))

    def _anonymised(self, step: Plan, plan: Plan) -> Plan:
        if step["kind"] != "trial":
            return step
        name = plan["tasks"][step["task"]]["stimuli"][step["stimulus"]]
        folders = {
            None: ["stimuli"],
            True: ["stimuli", "syntheses"],
            False: ["syntheses", "stimuli"],
        }
        show = [self._aliases[Shown(folder, name)] for folder in folders[step.get("left")]]
        return {k: v for k, v in step.items() if k not in ("stimulus", "left")} | {"show": show}

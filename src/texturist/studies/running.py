"""A study while it runs: who may join, what they are told, and which responses are kept."""

import hmac
from functools import lru_cache
from pathlib import Path
from typing import Any

from texturist.core.database import database_errors
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.studies.definition import FILE_NAME, read_definition
from texturist.studies.responses import Arrival, Response, check_response
from texturist.studies.schedule import Plan, plan_for
from texturist.studies.stimuli import Shown, shown_files
from texturist.studies.store import STORE_NAME, Store

MOST_PARTICIPANTS = 20_000
_PLANS_KEPT = 512


class RunningStudy:
    """For use from one thread. Nothing is safe on the disk until `store.commit()`."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self.definition = read_definition(self.folder / FILE_NAME)
        files = shown_files(self.folder, any(t.kind == "resemblance" for t in self.definition.task))
        self._stimuli = [name for folder, name in files if folder == "stimuli"]
        plan_for(self.definition, self._stimuli, 1)  # refuses one that is too long
        with database_errors(self.folder / STORE_NAME):
            self.store = Store(self.folder, create=True)
            try:
                self.store.register(files)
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
        """By names that give nothing away."""
        self._plan = lru_cache(_PLANS_KEPT)(lambda number: self.store.participant(number).plan)

    def front(self) -> dict[str, Any]:
        """What anyone with the link may read."""
        shown = {"title", "consent", "instructions", "thanks", "display"}
        return self.definition.model_dump(include=shown) | {"code": bool(self.definition.codes)}

    def join(self, token: str, arrival: Arrival) -> int:
        """The number of the participant with this token, who is added if they are new."""
        if number := self.store.number_of(token):
            return number
        if (number := self.store.count() + 1) > MOST_PARTICIPANTS:
            raise TexturistError("This study is full.")
        code, plan = self._code(arrival.code), plan_for(self.definition, self._stimuli, number)
        self.store.add_participant(token, code, arrival.screen.model_dump_json(), plan)
        return number

    def state(self, number: int) -> dict[str, Any]:
        """What a page needs to go on: the steps that are left, with no name and no side in them."""
        plan, done = self._plan(number), self.store.steps_done(number)
        listed = [task["kind"] == "grouping" or task.get("reference") for task in plan["tasks"]]
        tasks = [
            task
            | {"stimuli": [self._aliases[Shown("stimuli", n)] for n in task["stimuli"] if wanted]}
            for task, wanted in zip(plan["tasks"], listed, strict=True)
        ]
        steps = [self._disguised(step, plan) for step in plan["steps"][done:]]
        return {"tasks": tasks, "done": done, "steps": steps, "groups": self._groups(number, done)}

    def record(self, number: int, response: Response) -> None:
        """Keep the answer to the next step. One that is sent again is kept as it first came."""
        plan, done = self._plan(number), self.store.steps_done(number)
        if response.step < done:
            return
        if response.step > done or done == len(plan["steps"]):
            raise TexturistError(f"The next step is not {response.step}. Reload the page.")
        check_response(response, plan, len(self._groups(number, done)) if response.groups else 0)
        self.store.add_response(number, done, response.model_dump_json(exclude_none=True))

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
        if self.store.has_code(code):
            raise TexturistError("That code is in use. Go on in the browser where you began.")
        return code

    def _groups(self, number: int, done: int) -> list[Any]:
        last = next(self.store.responses(number, done - 1), {}) if done else {}
        return list(last.get("groups", []))

    def _disguised(self, step: Plan, plan: Plan) -> Plan:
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

"""The schema of study.toml."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from texturist.core.errors import TexturistError, suggestion
from texturist.core.files import PathLike
from texturist.core.schema import Message

FORMAT = 1
FILE_NAME = "study.toml"
_MOST_BYTES = 2**20

Name = Annotated[str, Field(min_length=1, max_length=64)]


class Scale(Message):
    name: Name
    question: str = ""
    low: str = ""
    high: str = ""


class _Task(Message):
    name: Name | None = None
    instructions: str = ""
    stimuli: Annotated[int, Field(ge=1)] | None = None
    """How many each participant gets; by default all."""


class Grouping(_Task):
    kind: Literal["grouping"]
    batch: Annotated[int, Field(ge=2)] = 50
    merge: bool = True
    reason: bool = True


class _Trials(_Task):
    repeats: Annotated[int, Field(ge=1, le=100)] = 1
    practice: Annotated[int, Field(ge=0, le=100)] = 0
    duration: Annotated[float, Field(ge=0.01, le=600)] | None = None
    """In seconds; by default until the response."""
    break_every: Annotated[int, Field(ge=1)] | None = None


class Rating(_Trials):
    kind: Literal["rating"]
    scales: Annotated[list[Scale], Field(min_length=1, max_length=40)]
    points: Annotated[int, Field(ge=2, le=9)] = 9
    slider: bool = False
    reference: bool = False


class Judgment(_Trials):
    """Whether an image is a texture, or whether it and its synthesis are alike."""

    kind: Literal["texture", "resemblance"]
    points: Literal[2, 5] = 2
    question: str = ""
    low: str = ""
    high: str = ""


class Display(Message):
    grey: Annotated[int, Field(ge=0, le=255)] = 128
    degrees: Annotated[float, Field(ge=0.1, le=90)] | None = None
    """A stimulus's width; by default one of its pixels is one of the screen's."""
    pixels_per_degree: Annotated[float, Field(ge=1, le=1000)] | None = None
    """For a known screen and viewing distance. By default each participant measures their own."""
    gap: Annotated[float, Field(ge=0, le=10)] = 0.25
    """The gap between the two images of a pair, as a fraction of an image's width."""


Task = Annotated[Grouping | Rating | Judgment, Field(discriminator="kind")]


class Definition(Message):
    format: int = FORMAT
    title: str
    consent: Annotated[str, Field(min_length=1)]
    instructions: str = ""
    thanks: str = "Thank you. Your answers are saved, and you may close this page."
    seed: Annotated[int, Field(ge=0)] = 0
    codes: bool | list[Name] = False
    """True asks for a participant's code; a list also admits only those."""
    display: Display = Display()
    task: Annotated[list[Task], Field(min_length=1, max_length=20)]

    @model_validator(mode="after")
    def _named_once(self) -> Self:
        for task in self.task:
            task.name = task.name or task.kind
        scales = [s.name for task in self.task if isinstance(task, Rating) for s in task.scales]
        judged = [task.name for task in self.task if isinstance(task, Judgment)]
        for names in ([task.name for task in self.task], scales + judged):
            folded = [str(name).casefold() for name in names]
            if twice := [name for name in folded if folded.count(name) > 1]:
                raise ValueError(f"two tasks or scales are called {twice[0]!r}; give one a name")
        if sum(isinstance(task, Grouping) for task in self.task) > 1:
            raise ValueError("a study has one grouping task at most")
        return self

    @property
    def has_pairs(self) -> bool:
        """Whether a task shows each stimulus beside its synthesis."""
        return any(task.kind == "resemblance" for task in self.task)


def read_definition(path: PathLike) -> Definition:
    if not Path(path).is_file():
        raise TexturistError(f"There is no {path}. Make a study with 'texturist study new'.")
    if Path(path).stat().st_size > _MOST_BYTES:
        raise TexturistError(f"{path} is over 1 MB, far too large for a study's definition.")
    try:
        stored = tomllib.loads(Path(path).read_text("utf-8-sig"))
        if isinstance(stored.get("format"), int) and stored["format"] > FORMAT:
            raise TexturistError(f"{path} is from a newer texturist. Upgrade to use it.")
        return Definition.model_validate(stored)
    except TexturistError:
        raise
    except ValidationError as error:
        worst = max(error.errors(), key=lambda each: each["type"] == "extra_forbidden")
        raise TexturistError(f"{path}: {_explained(worst)}") from error
    except (OSError, ValueError, RecursionError) as error:
        raise TexturistError(f"{path} is not TOML in UTF-8: {error}.") from error


def _explained(problem: Any) -> str:
    tables = (Definition, Display, Grouping, Rating, Judgment, Scale)
    known = {name for table in tables for name in table.model_fields}
    steps = [part + 1 if isinstance(part, int) else part for part in problem["loc"]]
    place = " ".join(str(part) for part in steps if isinstance(part, int) or part in known)
    if problem["type"] == "extra_forbidden":
        name = str(steps[-1])
        inside = place.removesuffix(name).strip()
        hint = suggestion(name, known - {name}) or " Move or remove it."
        return f"{inside or 'the top'} has no setting {name!r}.{hint}"
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}." if place else f"{message}."

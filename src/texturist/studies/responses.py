"""What a participant's page may send, and whether it answers the step that it names."""

from typing import Annotated

from pydantic import Field

from texturist.core.errors import TexturistError
from texturist.core.schema import Message
from texturist.studies.schedule import Plan

Milliseconds = Annotated[float, Field(ge=0, le=1e10)]
Pixels = Annotated[float, Field(gt=0, le=1e5)]
Place = Annotated[int, Field(ge=0, le=10**6)]


class Screen(Message):
    """Sizes are in device pixels."""

    screen_width: Pixels
    screen_height: Pixels
    pixel_ratio: Pixels
    pixels_per_degree: Pixels | None = None


class Arrival(Message):
    code: Annotated[str, Field(max_length=64, pattern=r"^[^\x00-\x1f]*$")] = ""
    screen: Screen


class Group(Message):
    members: Annotated[list[Place], Field(min_length=1)]
    """Places among the task's stimuli; in a merge, among the last batch's groups."""
    reason: Annotated[str, Field(max_length=500, pattern=r"^[^\x00-\x1f]*$")] = ""


class Response(Message):
    step: Place
    milliseconds: Milliseconds
    """From the stimulus's onset to the answer."""
    ratings: list[int] | None = None
    shown: Milliseconds | None = None
    """How long a timed stimulus was really on the screen."""
    fits: bool | None = None
    """Whether all of the stimulus was inside the window."""
    width: Pixels | None = None
    """The stimulus's width on the screen, in device pixels."""
    showings: Annotated[int, Field(ge=1, le=10**6)] | None = None
    """How often the stimulus appeared. It is over 1 if the page was reloaded in the trial."""
    groups: list[Group] | None = None


class Release(Message):
    """The owner's request to let a participant's code be entered again."""

    number: Annotated[int, Field(ge=1, le=10**6)]
    resume: bool
    """Whether whoever enters the code goes on where this participant stopped."""


def check_response(response: Response, plan: Plan, last_groups: int) -> None:
    """Refuse an answer that its step could not have had. `last_groups` counts those to merge."""
    step = plan["steps"][response.step]
    task, ratings = plan["tasks"][step["task"]], response.ratings
    if (ratings is not None) != (step["kind"] == "trial"):
        raise TexturistError("Ratings answer a trial, and nothing else does.")
    if (response.groups is not None) != (step["kind"] in ("batch", "merge")):
        raise TexturistError("Groups answer a grouping step, and nothing else does.")
    if ratings is not None:
        low, high = task["range"]
        if len(ratings) != len(task["scales"]) or not low <= min(ratings) <= max(ratings) <= high:
            raise TexturistError(f"Give {len(task['scales'])} rating(s) from {low} to {high}.")
    if response.groups is not None:
        members = sorted(member for group in response.groups for member in group.members)
        if step["kind"] == "batch" and members != list(range(step["count"])):
            raise TexturistError("Put every stimulus in one group.")
        mergeable = len(set(members) & set(range(last_groups)))
        if step["kind"] == "merge" and mergeable < len(members):
            raise TexturistError("Merge only your own groups, each once.")

"""One participant's plan: every step that they will take, in their own seeded order."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from texturist.core.errors import TexturistError
from texturist.core.seeds import derive_seed
from texturist.studies.definition import Definition, Grouping, Judgment, Rating

Plan: TypeAlias = dict[str, Any]
"""`tasks`, each with its settings and the names of its `stimuli`; `steps`; and the `display`.

A step has its `task`'s number and a `kind`: intro, break, trial, batch or merge. A trial has the
place of its `stimulus` among the task's, and for a pair whether the original is on the `left`. A
batch has the `count` of stimuli that are out by then. The plan is stored with the participant, so
editing study.toml changes nothing for those who have begun.
"""

MOST_STEPS = 50_000

_QUESTIONS = {
    ("texture", 2): ("Is this a texture?", "No", "Yes"),
    ("texture", 5): ("How much is this a texture?", "not at all", "wholly"),
    ("resemblance", 2): ("Do the two look alike?", "No", "Yes"),
    ("resemblance", 5): ("How alike do the two look?", "plainly different", "nearly the same"),
}


def plan_for(definition: Definition, stimuli: Sequence[str], participant: int) -> Plan:
    """Make a plan. It depends only on the definition, the stimuli and the participant's number."""
    tasks, steps = [], []
    for number, task in enumerate(definition.task):
        seed = derive_seed(definition.seed, str(task.name), participant)
        generator = np.random.default_rng(seed)
        chosen = _subset(definition, task, len(stimuli), participant)
        names = [stimuli[place] for place in generator.permutation(chosen)]
        settings = task.model_dump() | {"stimuli": names}
        if isinstance(task, Grouping):
            own = _batches(task, len(names))
        else:
            settings |= _response_form(task)
            own = _trials(task, len(names), generator)
        tasks.append(settings)
        steps += [{"task": number, **step} for step in ({"kind": "intro"}, *own)]
    if len(steps) > MOST_STEPS:
        raise TexturistError(f"A participant would get over {MOST_STEPS} trials. Ask for fewer.")
    return {"tasks": tasks, "steps": steps, "display": definition.display.model_dump()}


def _subset(
    definition: Definition, task: Grouping | Rating | Judgment, count: int, participant: int
) -> Sequence[int]:
    """Participants take successive parts of a shuffled set, so all are seen equally often."""
    size = min(count, task.stimuli or count)
    cycle, start = divmod((participant - 1), math.ceil(count / size))
    order = np.random.default_rng(derive_seed(definition.seed, "share", cycle)).permutation(count)
    return list(np.sort(order.take(np.arange(start * size, (start + 1) * size), mode="wrap")))


def _batches(task: Grouping, count: int) -> Iterator[Plan]:
    batches = math.ceil(count / task.batch)
    for number in range(1, batches + 1):
        yield {"kind": "batch", "count": round(number * count / batches)}
    if task.merge:
        yield {"kind": "merge", "count": count}


def _trials(task: Rating | Judgment, count: int, generator: np.random.Generator) -> Iterator[Plan]:
    """Each repeat is a block in a new order. A stimulus changes sides from one to the next."""
    sides = generator.permutation(count) + generator.integers(2)

    def trial(place: int, block: int) -> Plan:
        side = {"left": bool((sides[place] + block) % 2)} if task.kind == "resemblance" else {}
        return {"kind": "trial", "stimulus": int(place), **side}

    for place in np.resize(generator.permutation(count), task.practice):
        yield trial(int(place), int(generator.integers(2))) | {"practice": True}
    if task.practice:
        yield {"kind": "break", "practice": True}
    order = [(p, block) for block in range(task.repeats) for p in generator.permutation(count)]
    for done, (place, block) in enumerate(order):
        if done and task.break_every and done % task.break_every == 0:
            yield {"kind": "break"}
        yield trial(place, block)


def _response_form(task: Rating | Judgment) -> Plan:
    """The scales to answer, and the `range` of an answer: the papers' 1-9, 0-100, 0-1 and 0-4."""
    if isinstance(task, Rating):
        return {"range": [0, 100] if task.slider else [1, task.points]}
    given, usual = (task.question, task.low, task.high), _QUESTIONS[task.kind, task.points]
    words = {
        key: own or default
        for key, own, default in zip(("question", "low", "high"), given, usual, strict=True)
    }
    return {"range": [0, task.points - 1], "scales": [{"name": task.name, **words}]}

"""From scales and words to what is wished for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_choice, check_number
from texturist.perception.scales import SCALES
from texturist.perception.vocabulary import PATTERNS, Meaning, meanings

STEPS_IN_A_UNIT = 2.3
"""An adjective means this many steps from the middle of a scale, or one unit of an attribute."""

_MOST_CHARACTERS = 1000
_PLAINLY = 0.7
_CHANGE, _OVERSHOOT = 2.0, 0.25

_DEGREES = {
    **dict.fromkeys(["slightly", "somewhat", "fairly", "rather", "bit", "little", "mildly"], 0.6),
    **dict.fromkeys(["very", "highly", "strongly", "really", "much", "far", "lot", "too"], 1.45),
    **dict.fromkeys(["extremely", "perfectly", "completely", "totally"], 1.65),
    **dict.fromkeys(["medium", "moderately", "moderate", "middling"], 0.0),
    **{"low": -1.0, "weak": -1.0, "high": 1.0, "strong": 1.0, "quite": 1.0},
}
_COMPARATIVES = {"more": 1, "higher": 1, "less": -1, "lower": -1}
_NEGATIONS = {"not", "no", "non", "without", "nor", "neither"}
_FILLERS = {
    *("a", "an", "the", "and", "but", "yet", "with", "of"),
    *("in", "on", "at", "all", "is", "it", "that"),
    *("like", "this", "texture", "pattern", "surface", "material", "looking", "look", "looks"),
}


class Level(NamedTuple):
    value: float
    side: int = 0
    """The way in which going further hardly matters: more than regular is still regular."""

    def gap(self, reached: Any) -> Any:
        over = reached - self.value
        return abs(over) * np.where(over * self.side > 0, _OVERSHOOT, 1)


@dataclass
class Wish:
    """Scales are from 1 to 9, and attributes in their own units."""

    levels: dict[str, Level] = field(default_factory=dict)
    changes: dict[str, float] = field(default_factory=dict)
    patterns: dict[str, bool] = field(default_factory=dict)
    """Whether each that was named is wanted."""
    colours: list[str] = field(default_factory=list)
    direction: str | None = None

    @property
    def is_empty(self) -> bool:
        return not any(vars(self).values())

    def levels_from(self, example: Mapping[str, float] | None) -> dict[str, Level]:
        """The levels, and the changes made to an example's qualities, or else to middling ones."""
        changed = {}
        for name, change in self.changes.items():
            value = (example or {}).get(name, 5 * (name in SCALES)) + change
            changed[name] = Level(min(9, max(1, value)) if name in SCALES else value)
        return changed | self.levels

    def heading(self, across: Array, rising: Array) -> Array:
        """Up to 1, for a texture that plainly runs in the wished direction."""
        ways = {"horizontal": across, "vertical": -across, None: np.ones_like(across)}
        ways["diagonal"] = abs(rising) - abs(across) - 0.2
        share: Array = np.minimum(1, ways[self.direction] / _PLAINLY)
        return share

    def implied(self) -> dict[str, float]:
        """The scales that go with the wanted patterns and direction, and that were not named."""
        looks = [PATTERNS[name].look for name, wanted in self.patterns.items() if wanted]
        looks += [{"directional": 7.5}] if self.direction else []
        return {
            name: float(np.mean(values))
            for name in SCALES
            if name not in self.levels and name not in self.changes
            if (values := [look[name] for look in looks if name in look])
        }


def wish_for(scales: Mapping[str, float] | None = None, words: str | None = None) -> Wish:
    """A number for a scale overrules a word for it.

    Examples
    --------
    >>> wish = wish_for({"rough": 3}, "very regular, woven, not directional, a bit darker")
    >>> {name: round(level.value, 1) for name, level in wish.levels.items()}, wish.patterns
    ({'regular': 8.3, 'directional': 2.2, 'rough': 3.0}, {'woven': True})
    >>> round(wish.changes["brightness"], 2)
    -0.52
    """
    if not isinstance(words, str | None) or len(words or "") > _MOST_CHARACTERS:
        raise TexturistError(f"words must be text of up to {_MOST_CHARACTERS} characters.")
    if not isinstance(scales, Mapping | None):
        raise TexturistError(f"scales must be a dict, such as {{'regular': 8}}, not {scales!r}.")
    wish = Wish()
    for modifiers, phrase in _phrases(words or ""):
        _add(wish, modifiers, meanings()[phrase], phrase)
    for name, value in (scales or {}).items():
        scale = check_choice("scale", str(name).strip().lower(), SCALES)
        wish.levels[scale] = Level(check_number(scale, value, 1, 9))
    return wish


def _phrases(text: str) -> Iterator[tuple[list[str], str]]:
    """Each known phrase, the longest first, with the modifiers that come before it."""
    known, modifying = meanings(), {*_DEGREES, *_COMPARATIVES, *_NEGATIONS}
    for clause in re.split(r"[,;.!\n]", text.lower()):
        words, modifiers = re.findall(r"[^\s\-_\"'\u201c\u201d()]+", clause), list[str]()
        while words:
            length = next((n for n in (4, 3, 2, 1) if " ".join(words[:n]) in known), 0)
            if length:
                yield modifiers, " ".join(words[:length])
                modifiers = []
            elif words[0] in modifying:
                modifiers.append(words[0])
            elif words[0] not in _FILLERS:
                near = get_close_matches(words[0], [*known, *modifying], 3, 0.6)
                hint = f"Did you mean {' or '.join(map(repr, near))}? " if near else ""
                raise TexturistError(
                    f"Unknown word: {words[0][:40]!r}. {hint}'texturist design --list' "
                    "shows them all."
                )
            words = words[length or 1 :]
        if modifiers:
            raise TexturistError(f"{modifiers[-1]!r} needs a word after it, such as 'regular'.")


def _add(wish: Wish, modifiers: list[str], meaning: Meaning, phrase: str) -> None:
    kind, name, sign = meaning
    degree = float(np.prod([_DEGREES.get(word, 1) for word in modifiers]))
    way = int(np.prod([_COMPARATIVES.get(word, 1) for word in modifiers]))
    negated = bool(_NEGATIONS & set(modifiers))
    if kind == "pattern":
        wish.patterns[name] = not negated and way > 0
    elif kind in ("colour", "direction"):
        if negated or way < 0:
            raise TexturistError(f"Name the {kind} that you want, rather than not {phrase!r}.")
        if kind == "colour":
            wish.colours.append(name)
        else:
            wish.direction = name
    else:
        unit = 1 if name in SCALES else STEPS_IN_A_UNIT
        if kind == "change" or _COMPARATIVES.keys() & modifiers:
            wish.changes[name] = 0 if negated else sign * way * degree * _CHANGE / unit
            return
        if negated:  # "not very" is only a little the other way
            degree = -0.5 if degree > 1 else -1.2 * np.sign(degree)
        steps = float(np.clip(sign * degree * STEPS_IN_A_UNIT, -3.8, 3.8))
        level = Level(5 * (name in SCALES) + steps / unit, int(np.sign(steps)))
        if wish.levels.get(name, level).side * level.side < 0:
            raise TexturistError(f"{phrase!r} contradicts an earlier word for {name}. Keep one.")
        wish.levels[name] = level

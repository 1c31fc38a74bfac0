"""Parsing scales and words into a query for design and search."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_choice, check_number
from texturist.perception.scales import SCALES
from texturist.perception.vocabulary import DIRECTIONS, PATTERNS, Meaning, meanings

STEPS_IN_A_UNIT = 2.3
"""How far from the middle of a scale an adjective lies. For an attribute it lies one unit away."""

_MAX_CHARACTERS = 1000
_CLEAR_DIRECTION = 0.7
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
_MODIFIERS = {*_DEGREES, *_COMPARATIVES, *_NEGATIONS}
_FILLERS = {
    *("a", "an", "the", "and", "but", "yet", "with", "of"),
    *("in", "on", "at", "all", "is", "it", "that"),
    *("like", "this", "texture", "pattern", "surface", "material", "looking", "look", "looks"),
}


class Level(NamedTuple):
    """A target value for one scale or attribute."""

    value: float
    side: int = 0
    """The direction in which overshooting hardly matters: very regular is still regular."""

    def gap(self, reached: Any) -> Any:
        over = reached - self.value
        return abs(over) * np.where(over * self.side > 0, _OVERSHOOT, 1)


@dataclass
class Query:
    """What a description asks for. Scales are from 1 to 9; attributes are in their own units."""

    levels: dict[str, Level] = field(default_factory=dict)
    changes: dict[str, float] = field(default_factory=dict)
    patterns: dict[str, bool] = field(default_factory=dict)
    """For each pattern that was named: True if it is wanted, False if it is excluded."""
    colours: list[str] = field(default_factory=list)
    direction: str | None = None
    subject: str = ""
    """In free text: all that it says of what is shown, if that is more than colour and scales."""
    excluded: list[str] = field(default_factory=list)
    """In free text: the words after "not" or "without" that are no scale's."""

    @property
    def is_empty(self) -> bool:
        return not any(vars(self).values())

    def levels_from(self, example: Mapping[str, float] | None) -> dict[str, Level]:
        """Return all target levels. Changes apply to the example, or to mid-scale if none."""
        changed = {}
        for name, change in self.changes.items():
            value = (example or {}).get(name, 5 * (name in SCALES)) + change
            changed[name] = Level(min(9, max(1, value)) if name in SCALES else value)
        return changed | self.levels

    def direction_match(self, across: Array, rising: Array) -> Array:
        """Score how clearly a texture runs in the requested direction. The best score is 1."""
        strengths = {"horizontal": across, "vertical": -across, None: np.ones_like(across)}
        strengths["diagonal"] = abs(rising) - abs(across) - 0.2
        share: Array = np.minimum(1, strengths[self.direction] / _CLEAR_DIRECTION)
        return share

    def implied_scales(self) -> dict[str, float]:
        """Return typical values for unnamed scales, given the requested patterns and direction."""
        typical = [
            PATTERNS[name].typical_scales for name, wanted in self.patterns.items() if wanted
        ]
        typical += [{"directional": 7.5}] if self.direction else []
        return {
            name: float(np.mean(values))
            for name in SCALES
            if name not in self.levels and name not in self.changes
            if (values := [scales[name] for scales in typical if name in scales])
        }


def parse_query(
    scales: Mapping[str, float] | None = None, words: str | None = None, free_text: bool = False
) -> Query:
    """Parse target scales and a description. A number overrules a word for the same scale.

    Examples
    --------
    >>> query = parse_query({"rough": 3}, "very regular, woven, not directional, a bit darker")
    >>> {name: round(level.value, 1) for name, level in query.levels.items()}, query.patterns
    ({'regular': 8.3, 'directional': 2.2, 'rough': 3.0}, {'woven': True})
    >>> round(query.changes["brightness"], 2)
    -0.52
    """
    if not isinstance(words, str | None) or len(words or "") > _MAX_CHARACTERS:
        raise TexturistError(f"words must be text of up to {_MAX_CHARACTERS} characters.")
    if not isinstance(scales, Mapping | None):
        raise TexturistError(f"scales must be a dict, such as {{'regular': 8}}, not {scales!r}.")
    phrases = list(_phrases(words or ""))
    query = _free_query(phrases) if free_text else _vocabulary_query(phrases)
    for name, value in (scales or {}).items():
        scale = check_choice("scale", str(name).strip().lower(), SCALES)
        query.levels[scale] = Level(check_number(scale, value, 1, 9))
    return query


def _phrases(text: str) -> Iterator[tuple[list[str], str]]:
    """Yield each phrase with the modifiers before it, preferring the longest that is known.

    An unknown word is a phrase by itself. Modifiers that end a clause come with an empty one.
    """
    for clause in re.split(r"[,;.!\n]", text.lower()):
        words, modifiers = re.findall(r"[^\s\-_\"'\u201c\u201d()]+", clause), list[str]()
        while words:
            length = next((n for n in (4, 3, 2, 1) if " ".join(words[:n]) in meanings()), 0)
            if not length and words[0] in _MODIFIERS:
                modifiers.append(words[0])
            elif length or words[0] not in _FILLERS:
                yield modifiers, " ".join(words[: length or 1])
                modifiers = []
            words = words[length or 1 :]
        if modifiers:
            yield modifiers, ""


def _vocabulary_query(phrases: list[tuple[list[str], str]]) -> Query:
    query = Query()
    for modifiers, phrase in phrases:
        if not phrase:
            raise TexturistError(f"{modifiers[-1]!r} needs a word after it, such as 'regular'.")
        if phrase not in meanings():
            raise unknown_word(phrase)
        _add(query, modifiers, meanings()[phrase], phrase)
    return query


def unknown_word(word: str) -> TexturistError:
    near = get_close_matches(word, [*meanings(), *_MODIFIERS], 3, 0.6)
    hint = f"Did you mean {' or '.join(map(repr, near))}? " if near else ""
    return TexturistError(
        f"Unknown word: {word[:40]!r}. {hint}'texturist design --list' shows them all."
    )


def _free_query(phrases: list[tuple[list[str], str]]) -> Query:
    """Words for scales and their changes keep their exact meaning. The rest say what is shown."""
    kinds = [meanings()[p].kind if p in meanings() else "pattern" for _, p in phrases if p]
    if "pattern" not in kinds and not any(
        kind == "colour" and _is_negated(modifiers)
        for kind, (modifiers, _) in zip(kinds, phrases, strict=False)
    ):
        return _vocabulary_query(phrases)
    query, subject, contradicted = Query(), [], set()
    for kind, (modifiers, phrase) in zip(kinds, (each for each in phrases if each[1]), strict=True):
        is_exact = kind in ("level", "change")
        if is_exact or (kind == "direction" and not _is_negated(modifiers)):
            try:
                _add(query, modifiers, meanings()[phrase], phrase)
            except TexturistError:  # as in "light and dark stripes"
                contradicted.add(meanings()[phrase].name)
        if not _is_negated(modifiers):
            subject += [] if kind == "change" else [phrase]
        elif not is_exact:
            query.excluded.append(phrase)
    query.levels = {name: own for name, own in query.levels.items() if name not in contradicted}
    if len({phrase for phrase in subject if phrase in DIRECTIONS}) > 1:
        query.direction = None
    query.subject = " ".join(subject)
    return query


def _is_negated(modifiers: list[str]) -> bool:
    return bool(_NEGATIONS & set(modifiers)) or "less" in modifiers


def _add(query: Query, modifiers: list[str], meaning: Meaning, phrase: str) -> None:
    kind, name, sign = meaning
    degree = float(np.prod([_DEGREES.get(word, 1) for word in modifiers]))
    comparative = int(np.prod([_COMPARATIVES.get(word, 1) for word in modifiers]))
    negated = bool(_NEGATIONS & set(modifiers))
    if kind == "pattern":
        query.patterns[name] = not negated and comparative > 0
    elif kind in ("colour", "direction"):
        if negated or comparative < 0:
            raise TexturistError(f"Name the {kind} that you want, rather than not {phrase!r}.")
        if kind == "colour":
            query.colours.append(name)
        else:
            query.direction = name
    else:
        unit = 1 if name in SCALES else STEPS_IN_A_UNIT
        if kind == "change" or _COMPARATIVES.keys() & modifiers:
            query.changes[name] = 0 if negated else sign * comparative * degree * _CHANGE / unit
            return
        if negated:  # "not very" is only a little the other way
            degree = -0.5 if degree > 1 else -1.2 * np.sign(degree)
        steps = float(np.clip(sign * degree * STEPS_IN_A_UNIT, -3.8, 3.8))
        level = Level(5 * (name in SCALES) + steps / unit, int(np.sign(steps)))
        if query.levels.get(name, level).side * level.side < 0:
            raise TexturistError(f"{phrase!r} contradicts an earlier word for {name}. Keep one.")
        query.levels[name] = level

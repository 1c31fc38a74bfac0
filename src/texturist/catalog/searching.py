"""Finding images in an index by example, by scales and by words."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from texturist.catalog.library import QUALITIES, Library, open_library, quality
from texturist.catalog.records import model_id, row_of
from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_choice, check_integer
from texturist.core.files import PathLike
from texturist.core.registry import split_names
from texturist.images.colour import to_lab
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike
from texturist.perception.embedding import DIRECTIONS, SCALE_UNIT, Aspects, Names
from texturist.perception.query import Level, Wish, wish_for
from texturist.perception.scales import SCALES
from texturist.perception.vocabulary import COLOURS, PATTERNS
from texturist.rendering.ramps import ramp_colours

_NAMED, _IMPLIED, _COLOUR_UNIT = 2.5, 1.2, 14  # weights beside the embedding; units of CIELAB
_PLAINLY = 0.35  # an image must make this share of a change that is asked for
_PATTERN_ATTRIBUTES = {"striped": "striped_pattern", "chequered": "checkered_pattern"}
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


@dataclass(frozen=True)
class Hit:
    name: str
    """Its path inside the indexed folder."""
    path: Path
    distance: float
    """From the request. For an example alone, it is the distance that `compare` gives."""
    qualities: dict[str, float] = field(repr=False)
    """Its scales, attributes and texturality."""
    place: int = field(repr=False)
    """Among the library's `names`."""


def search(
    library: Library | PathLike,
    like: ImageLike | Hit | None = None,
    scales: Mapping[str, float] | None = None,
    words: str | None = None,
    *,
    where: Names = (),
    ignore: Names = (),
    attributes: Names | None = None,
    count: int = 12,
) -> list[Hit]:
    """The images that come nearest to an example, to scales and words, or to both; nearest first.

    Parameters
    ----------
    like
        An image; or, as a `Hit`, one of the library's own.
    scales, words
        As for `design`. With an example, "darker" finds only images that are darker than it.
    where
        Filters on scales, attributes or texturality, such as "shininess>0.5, coarse<=4".
    ignore, attributes
        What counts in likeness to the example, as for `embed`.

    Examples
    --------
    >>> import texturist as tx
    >>> _ = tx.index(tx.sample("brick").parent, "library.db")
    >>> tx.search("library.db", like=tx.read(tx.sample("grass"))[:256])[0].name
    'grass.png'
    """
    library, wish, aspects = (
        open_library(library),
        wish_for(scales, words),
        Aspects.chosen(attributes, ignore),
    )
    count, rows = check_integer("count", count, 1), library.rows
    source = "embedding" if aspects.colour else "grey_embedding"
    allowed, squares = _passing(rows, where), np.zeros(len(rows), np.float32)
    if like is None and wish.is_empty and not split_names(where):
        raise TexturistError("Say what to look for: give an example, scales, words or a filter.")
    own = None
    if like is not None:
        example = _row_of_example(library, like)
        own = {name: float(quality(example, name, source)) for name in QUALITIES}
        squares += _squared_distances(rows, example, source, aspects, wish, own)
        for name in wish.changes:
            change = wish.levels_from(own)[name].value - own[name]
            allowed &= (quality(rows, name, source) - own[name]) * change >= _PLAINLY * change**2
            if name == "brightness":  # rated brightness is partly gloss
                allowed &= (rows["colour"][:, 0] - example["colour"][0]) * change >= 0
    squares += _squared_gaps(rows, source, wish, own)
    found = np.flatnonzero(allowed)
    if len(found) > count:
        found = found[squares[found] <= np.partition(squares[found], count - 1)[count - 1]]
    best = found[np.argsort(squares[found], kind="stable")[:count]]
    return [hit_of(library, place, float(squares[place]) ** 0.5) for place in best.tolist()]


def hit_of(library: Library, place: int, distance: float = 0) -> Hit:
    name, row = library.names[place], library.rows[place]
    return Hit(
        name, library.folder / name, distance, {q: float(quality(row, q)) for q in QUALITIES}, place
    )


def _row_of_example(library: Library, like: ImageLike | Hit) -> Array:
    if isinstance(like, Hit):
        if library.names[like.place : like.place + 1] != [like.name]:
            raise TexturistError(f"{like.name} is not in {library.path}. Give the image itself.")
        own: Array = library.rows[like.place]
        return own
    if library.model != model_id():
        raise TexturistError(
            f"{library.path} was measured by another model, so a new image cannot be compared with "
            "it. Run 'texturist index' again."
        )
    return row_of(as_rectangle(like))


def _passing(rows: Array, where: Names) -> Array:
    allowed = np.ones(len(rows), bool)
    for text in [part for each in split_names(where) for part in split_names(str(each))]:
        if not (parts := re.fullmatch(r"([\w ]+?)\s*([<>]=?)\s*([-+]?(?:\d+\.?\d*|\.\d+))", text)):
            raise TexturistError(f"A filter is like shininess>0.5 or coarse<=4, not {text!r}.")
        name = check_choice("scale or attribute", parts[1].lower().replace(" ", "_"), QUALITIES)
        allowed &= _COMPARISONS[parts[2]](quality(rows, name), float(parts[3]))
    return allowed


def _squared_distances(
    rows: Array, example: Array, source: str, aspects: Aspects, wish: Wish, own: dict[str, float]
) -> Array:
    """To the example, in all but what the words would have otherwise."""
    named = wish.levels_from(own)
    if aspects.attributes:
        kept = [name for name in aspects.attributes if name not in named]
        apart = [(quality(rows, name, source) - own[name]) / _unit(name) for name in kept]
        return sum((gap**2 for gap in apart), np.zeros(len(rows), np.float32))
    weights, turned = np.ones(example[source].shape, np.float32), len(DIRECTIONS)
    weights[[QUALITIES.index(n) - len(SCALES) for n in named if n not in SCALES]] = 0
    weights[-turned:] = aspects.direction and not wish.direction
    weights[-turned - 2 : -turned] = not wish.colours
    squares = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), 2048):  # in pieces that stay in the processor's cache
        gaps = rows[source][start : start + 2048] - example[source]
        squares[start : start + 2048] = np.square(gaps, out=gaps) @ weights
    return squares


def _squared_gaps(rows: Array, source: str, wish: Wish, own: dict[str, float] | None) -> Array:
    def summed(levels: dict[str, Level]) -> Array:
        gaps = (level.gap(quality(rows, n, source)) / _unit(n) for n, level in levels.items())
        return sum((gap**2 for gap in gaps), np.zeros(len(rows), np.float32))

    # A pattern comes in any size, and more than the usual of a quality is no fault.
    implied = {
        n: Level(v, int(np.sign(v - 5)))
        for n, v in wish.implied().items()
        if n != "coarse" or abs(v - 5) > 2
    }
    for pattern, wanted in wish.patterns.items():
        if attribute := _PATTERN_ATTRIBUTES.get(pattern):
            implied[attribute] = Level(1.5, 1) if wanted else Level(-0.7, -1)
    squares = (_NAMED if own else 1) ** 2 * summed(wish.levels_from(own)) + _IMPLIED**2 * summed(
        implied
    )
    for pattern in (name for name, wanted in wish.patterns.items() if not wanted):
        usual = {name: Level(value) for name, value in PATTERNS[pattern].look.items()}
        squares += np.maximum(0, 2 - summed(usual))
    if wish.colours:
        wanted = ramp_colours([COLOURS[name] for name in wish.colours]).mean(0)
        unit = _COLOUR_UNIT / (_NAMED if own else 1)
        target = np.ravel(to_lab(wanted.astype(np.float32).reshape(1, 1, 3)))
        lightness = 0.2 if "brightness" in wish.levels_from(own) else 0.6
        squares += np.square((rows["colour"] - target) / unit) @ np.array(
            [lightness**2, 1, 1], np.float32
        )
    if wish.direction:
        across, rising = (
            2 * rows[source][:, DIRECTIONS.index(f"direction.{kind}.overall") - len(DIRECTIONS)]
            for kind in ("horizontal", "rising")
        )
        squares += (_NAMED * (1 - wish.heading(across, rising))) ** 2
    return squares


def _unit(name: str) -> float:
    return SCALE_UNIT if name in SCALES else 1

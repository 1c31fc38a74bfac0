"""Finding images in an index by example, by scales and by words."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from texturist.catalog.library import QUALITIES, Library, open_library, quality
from texturist.catalog.records import row_of
from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_choice, check_integer
from texturist.core.files import PathLike
from texturist.core.registry import split_names
from texturist.images.colour import to_lab
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike
from texturist.perception.embedding import DIRECTIONS, SCALE_UNIT, Aspects, Names
from texturist.perception.language import phrase_vector
from texturist.perception.query import Query, parse_query, unknown_word
from texturist.perception.scales import SCALES
from texturist.perception.vocabulary import COLOURS, meanings
from texturist.rendering.ramps import ramp_colours

_NAMED_WEIGHT, _SUBJECT_WEIGHT = 2.5, 14  # of scales and of free text, relative to the embedding
_BESIDE_A_SUBJECT = 0.7
_COLOUR_UNIT = 14  # in CIELAB
_MIN_CHANGE = 0.35  # the fraction of a requested change that a hit must show
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


@dataclass(frozen=True)
class Hit:
    """One image of an index, as found by `search` or `near_duplicates`.

    Attributes
    ----------
    name : str
        The image's path inside the indexed folder.
    path : pathlib.Path
        Its full path.
    distance : float
        How far it is from the query. If the query is only an example image, this is the distance
        that `compare` gives.
    qualities : dict of str to float
        Its scales, material attributes and texturality.
    place : int
        Its index in the library's ``names``.
    model : str
        The perceptual model that measured it: "dinov2" or "light".

    Examples
    --------
    >>> import texturist as tx
    >>> _ = tx.index(tx.sample("brick").parent, "library.db")
    >>> hit = tx.search("library.db", like=tx.sample("brick"))[0]
    >>> hit.name, round(hit.distance, 2)
    ('brick.png', 0.0)
    """

    name: str
    path: Path
    distance: float
    qualities: dict[str, float] = field(repr=False)
    place: int = field(repr=False)
    model: str = field(repr=False)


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
    """Find the images of an index that are nearest to an example, a description or both.

    Parameters
    ----------
    library : Library or path
        An index made by `index`: its file, or what `open_library` returned.
    like : path, PIL.Image.Image, array or Hit, optional
        An example image. A `Hit` stands for one of the library's own images.
    scales : dict of str to float, optional
        Target values from 1 to 9 for any of the scales of `rate_scales`, such as ``{"regular":
        8}``. A number overrules a word for the same scale.
    words : str, optional
        Any English description, such as ``"faded denim"`` or ``"cracked mud, not shiny"``. Words
        for scales and attributes keep their exact meaning, and a comparative such as ``"darker"``
        finds only images that are darker than the example. An index made by the light model
        knows about 1,100 common words.
    where : str or sequence of str, default ()
        Conditions on scales, attributes or texturality, such as ``"shininess>0.5, coarse<=4"``.
    ignore : str or sequence of str, default ()
        What should not count: ``"colour"`` judges the images in grey, and ``"direction"`` leaves
        out which way the texture runs.
    attributes : str or sequence of str, optional
        Compare only these scales and material attributes, such as ``["shininess", "coarse"]``. By
        default the whole appearance counts.
    count : int, default 12
        The largest number of images to return.

    Returns
    -------
    list of Hit
        The images, nearest first. The list is empty if none meets the conditions.

    Examples
    --------
    >>> import texturist as tx
    >>> _ = tx.index(tx.sample("brick").parent, "library.db")
    >>> tx.search("library.db", like=tx.read(tx.sample("grass"))[:256])[0].name
    'grass.png'
    """
    library, query, aspects = (
        open_library(library),
        parse_query(scales, words, free_text=True),
        Aspects.from_options(attributes, ignore),
    )
    count, rows = check_integer("count", count, 1), library.rows
    source = "embedding" if aspects.colour else "grey_embedding"
    allowed, squares = _passing(rows, where), np.zeros(len(rows), np.float32)
    if like is None and query.is_empty and not split_names(where):
        raise TexturistError("Say what to look for: give an example, scales, words or a filter.")
    example_qualities = None
    if like is not None:
        example = _row_of_example(library, like)
        example_qualities = {name: float(quality(example, name, source)) for name in QUALITIES}
        squares += _squared_distances(rows, example, source, aspects, query, example_qualities)
        for name in query.changes:
            change = query.levels_from(example_qualities)[name].value - example_qualities[name]
            allowed &= (
                quality(rows, name, source) - example_qualities[name]
            ) * change >= _MIN_CHANGE * change**2
            if name == "brightness":  # rated brightness is partly gloss
                allowed &= (rows["colour"][:, 0] - example["colour"][0]) * change >= 0
    errors = _squared_query_errors(rows, source, query, example_qualities)
    squares += errors * (_BESIDE_A_SUBJECT if query.subject else 1) + _mismatch(library, query)
    found = np.flatnonzero(allowed)
    if len(found) > count:
        found = found[squares[found] <= np.partition(squares[found], count - 1)[count - 1]]
    best = found[np.argsort(squares[found], kind="stable")[:count]]
    return [hit_of(library, place, float(squares[place]) ** 0.5) for place in best.tolist()]


def hit_of(library: Library, place: int, distance: float = 0) -> Hit:
    name, row = library.names[place], library.rows[place]
    return Hit(
        name,
        library.folder / name,
        distance,
        {q: float(quality(row, q)) for q in QUALITIES},
        place,
        library.model,
    )


def _row_of_example(library: Library, like: ImageLike | Hit) -> Array:
    if isinstance(like, Hit):
        if library.names[like.place : like.place + 1] != [like.name]:
            raise TexturistError(f"{like.name} is not in {library.path}. Give the image itself.")
        row: Array = library.rows[like.place]
        return row
    return row_of(as_rectangle(like), library.model)


def _passing(rows: Array, where: Names) -> Array:
    allowed = np.ones(len(rows), bool)
    for text in [part for each in split_names(where) for part in split_names(str(each))]:
        if not (parts := re.fullmatch(r"([\w ]+?)\s*([<>]=?)\s*([-+]?(?:\d+\.?\d*|\.\d+))", text)):
            raise TexturistError(f"A filter is like shininess>0.5 or coarse<=4, not {text!r}.")
        name = check_choice("scale or attribute", parts[1].lower().replace(" ", "_"), QUALITIES)
        allowed &= _COMPARISONS[parts[2]](quality(rows, name), float(parts[3]))
    return allowed


def _squared_distances(
    rows: Array,
    example: Array,
    source: str,
    aspects: Aspects,
    query: Query,
    example_qualities: dict[str, float],
) -> Array:
    """Return squared distances to the example, leaving out the qualities that the query sets."""
    named = query.levels_from(example_qualities)
    if aspects.attributes:
        kept = [name for name in aspects.attributes if name not in named]
        apart = [
            (quality(rows, name, source) - example_qualities[name]) / _unit(name) for name in kept
        ]
        return sum((gap**2 for gap in apart), np.zeros(len(rows), np.float32))
    weights, directions = np.ones(example[source].shape, np.float32), len(DIRECTIONS)
    weights[[QUALITIES.index(n) - len(SCALES) for n in named if n not in SCALES]] = 0
    weights[-directions:] = aspects.direction and not query.direction
    weights[-directions - 2 : -directions] = not query.colours
    squares = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), 2048):  # in pieces that stay in the processor's cache
        gaps = rows[source][start : start + 2048] - example[source]
        squares[start : start + 2048] = np.square(gaps, out=gaps) @ weights
    return squares


def _mismatch(library: Library, query: Query) -> Array:
    """Return how far each image is from the subject, plus how near it is to what is excluded."""

    def likeness(phrase: str) -> Array:
        if (vector := phrase_vector(phrase, library.model)) is None:
            raise unknown_word(next(w for w in phrase.split() if w not in meanings()))
        cosines: Array = library.rows["meaning"] @ vector
        return cosines

    costs = 1 - likeness(query.subject) if query.subject else np.zeros(len(library), np.float32)
    for phrase in query.excluded:
        costs += np.maximum(likeness(phrase), 0)
    weighted: Array = _SUBJECT_WEIGHT * costs.clip(0)
    return weighted


def _squared_query_errors(
    rows: Array, source: str, query: Query, example_qualities: dict[str, float] | None
) -> Array:
    squares = np.zeros(len(rows), np.float32)
    for name, level in query.levels_from(example_qualities).items():
        squares += (level.gap(quality(rows, name, source)) / _unit(name)) ** 2
    squares *= (_NAMED_WEIGHT if example_qualities else 1) ** 2
    if query.colours:
        wanted = ramp_colours([COLOURS[name] for name in query.colours]).mean(0)
        unit = _COLOUR_UNIT / (_NAMED_WEIGHT if example_qualities else 1)
        target = np.ravel(to_lab(wanted.astype(np.float32).reshape(1, 1, 3)))
        lightness = 0.2 if "brightness" in query.levels_from(example_qualities) else 0.6
        squares += np.square((rows["colour"] - target) / unit) @ np.array(
            [lightness**2, 1, 1], np.float32
        )
    if query.direction:
        across, rising = (
            2 * rows[source][:, DIRECTIONS.index(f"direction.{kind}.overall") - len(DIRECTIONS)]
            for kind in ("horizontal", "rising")
        )
        squares += (_NAMED_WEIGHT * (1 - query.direction_match(across, rising))) ** 2
    return squares


def _unit(name: str) -> float:
    return SCALE_UNIT if name in SCALES else 1

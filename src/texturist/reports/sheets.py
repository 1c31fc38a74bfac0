"""Pictures of filter banks, feature maps, texton maps and recipes."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.descriptors.dense.maps import FeatureMaps
from texturist.filters.banks import FilterBank
from texturist.images.writing import check_format, write
from texturist.procedural.recipe import Recipe
from texturist.reports.drawing import INK, MUTED, SIGNED, figure_picture, heat
from texturist.reports.scores import score_figure
from texturist.segmentation.scoring import BoundaryScore

_GAP, _LINE, _POINTS = 12, 17, 8.5  # pixels between cells, pixels a line, the size of the type
_MOST_CELLS = 300


def draw(
    subject: FilterBank | FeatureMaps | Array | Sequence[Recipe] | BoundaryScore, path: PathLike
) -> None:
    """Write a picture of a filter bank, feature maps, labels, recipes or a boundary score.

    Parameters
    ----------
    subject : FilterBank, FeatureMaps, (H, W) int array, sequence of Recipe, or BoundaryScore
        What to draw. A bank's kernels are red where positive and blue where negative. Feature maps
        are coloured from their 1st to their 99th percentile. Labels get distinct colours, and -1 is
        transparent. Recipes are rendered. A score is a precision-recall plot.
    path : path
        The image file to write. Its extension chooses the format.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.draw(tx.filter_bank("leung-malik"), "bank.png")
    >>> tx.draw(tx.load_textons().map(tx.sample("brick")), "textons.png")
    """
    check_format(Path(path), 8)
    if isinstance(subject, FilterBank):
        write(path, _bank_sheet(subject))
    elif isinstance(subject, FeatureMaps):
        write(path, _maps_sheet(subject))
    elif isinstance(subject, BoundaryScore):
        write(path, figure_picture(score_figure(subject)))
    elif isinstance(subject, np.ndarray) and subject.ndim == 2 and subject.dtype.kind in "iu":
        write(path, label_picture(subject))
    elif isinstance(subject, list | tuple) and {isinstance(each, Recipe) for each in subject} == {
        True
    }:
        write(path, _recipe_sheet(subject))
    else:
        raise TexturistError("draw takes a filter bank, feature maps, labels, recipes or a score.")


def _recipe_sheet(recipes: Sequence[Recipe]) -> Array:
    _check_count(len(recipes))
    lit = (_fitted(on_a_backdrop(recipe.render()), 256) for recipe in recipes)
    cells = [(p, each.model, f"seed {each.seed}") for p, each in zip(lit, recipes, strict=True)]
    return labelled_sheet(
        cells, min(len(cells), 4 if len(cells) <= 12 else 6 if len(cells) <= 48 else 10)
    )


def on_a_backdrop(picture: Array) -> Array:
    """Holes show a dark grey, against which lace and wire both stand out."""
    if picture.shape[2:] != (4,):
        return picture
    return np.asarray(0.15 + (picture[..., :3] - 0.15) * picture[..., 3:])


def _check_count(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise TexturistError(f"A sheet holds up to {_MOST_CELLS} pictures. Ask for fewer.")


def _bank_sheet(bank: FilterBank) -> Array:
    """Red is positive and blue negative. All kernels are shown at one magnification."""
    names = {k: name for name, pool in zip(bank.names, bank.pools, strict=True) for k in pool}
    cells = []
    for index, kernel in enumerate(bank.kernels):
        colours = colormaps[SIGNED](0.5 + 0.5 * kernel / (abs(kernel).max() or 1))[..., :3]
        first, _, rest = names.get(index, "").partition(".")
        cells.append((_fitted(colours, 98), first, rest.replace(".", " ")))
    count = len(cells)
    return labelled_sheet(cells, 16 if count > 48 else 12 if count > 24 else min(count, 8))


def _maps_sheet(maps: FeatureMaps) -> Array:
    """Each map is coloured from its 1st to its 99th percentile, which are written under it."""
    side, columns = (
        (340, 3) if len(maps.names) < 9 else (250, 4) if len(maps.names) < 16 else (170, 8)
    )
    about = f"window {maps.window}, step {maps.step}"
    cells = [(_fitted(maps.picture, side), "image", about)]
    for name, values in zip(maps.names, maps.values, strict=True):
        low, high = np.nanpercentile(values, [1, 99]).round(9)
        title = name.replace(".", " ").replace("_", " ")
        cells.append((heat(_fitted(values, side), low, high), title, f"{low:.3g} to {high:.3g}"))
    if columns == 8:  # the image gets a row of its own, so that a row of maps is one scale
        cells[1:1] = [(np.ones_like(cells[0][0]), "", "")] * (columns - 1)
    return labelled_sheet(cells, columns)


def label_picture(labels: Array) -> Array:
    """Low labels dark and high ones light, in hues that tell neighbours apart; -1 is clear."""
    numbers = np.arange(max(1, int(labels.max(initial=0)) + 1))
    if len(numbers) > 2**16:
        raise TexturistError("Labels must be below 65536. Number them from 0.")
    hls = np.stack(
        [numbers * 137.5 % 360, 0.15 + 0.7 * numbers / len(numbers), 0 * numbers + 0.5], 1
    )
    colours = cv2.cvtColor(hls[None].astype(np.float32), cv2.COLOR_HLS2RGB)[0]
    palette = np.round(255 * np.column_stack([colours, np.ones(len(colours))])).astype(np.uint8)
    picture: Array = np.vstack([palette, np.zeros(4, np.uint8)])[labels.astype(np.int32).clip(-1)]
    return picture


def _fitted(plane: Array, side: int) -> Array:
    """Scaled so that its longer side is `side`; enlarged pixels stay square."""
    factor = side / max(plane.shape[:2])
    width, height = (max(1, round(length * factor)) for length in plane.shape[1::-1])
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_NEAREST_EXACT
    return cv2.resize(plane.astype(np.float32), (width, height), interpolation=method)


def labelled_sheet(cells: list[tuple[Array, str, str]], columns: int) -> Array:
    """Equal pictures in a grid, each above a title and a note, which may have several lines."""
    _check_count(len(cells))
    height, width = cells[0][0].shape[:2]
    lines = 2 + max(note.count("\n") for _, _, note in cells)
    pitch = height + lines * _LINE + _GAP, max(width, min(2 * height, 200) // 2) + _GAP
    size = math.ceil(len(cells) / columns) * pitch[0] + _GAP, columns * pitch[1] + _GAP
    corners = [
        (_GAP + index // columns * pitch[0], _GAP + index % columns * pitch[1])
        for index in range(len(cells))
    ]
    figure = Figure(((size[1] + 0.5) / 100, (size[0] + 0.5) / 100), dpi=100)
    for (top, left), (_, title, note) in zip(corners, cells, strict=True):
        for number, text in enumerate([title, *note.split("\n")], 1):
            colour = INK if number == 1 else MUTED
            x, y = left / size[1], 1 - (top + height + number * _LINE - 2) / size[0]
            figure.text(x, y, text, color=colour, fontsize=_POINTS, parse_math=False)
    sheet = figure_picture(figure)
    for (top, left), (picture, _, _) in zip(corners, cells, strict=True):
        sheet[top : top + height, left : left + width] = np.atleast_3d(picture)
    return sheet

"""A library's map, as one page."""

import base64
import hashlib
import logging
import math
import os
import tempfile
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import cv2
import numpy as np

from texturist.catalog.indexing import index
from texturist.catalog.layout import Layout, lay_out
from texturist.catalog.library import Library, open_library, quality
from texturist.catalog.records import THUMBNAIL
from texturist.core.arrays import Array
from texturist.core.files import PathLike
from texturist.core.progress import Progress
from texturist.images.pixels import as_rgb
from texturist.images.thumbnails import decoded, encoded
from texturist.images.validation import covering
from texturist.perception.embedding import SCALE_UNIT, Names
from texturist.perception.scales import SCALES
from texturist.perception.words import WORDS, adjectives, listed
from texturist.reports.drawing import data_url, figure_url
from texturist.reports.structure import hue, matrix_figure, tree_figure
from texturist.reports.writing import check_page, write_page

_SHEET_CELLS, _MOST_PIXELS = 16, 46e6  # sprites a side; and in all the sheets together
_SHOWN = 10


def map_library(
    library: Library | PathLike,
    path: PathLike,
    *,
    most: int = 5000,
    clusters: int | None = None,
    ignore: Names = (),
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[str, int]:
    """Write an HTML page that maps a collection of images by their similarity.

    The page has a zoomable t-SNE of thumbnails, clusters, a dendrogram and a similarity matrix.
    Each thumbnail links to its file, as long as the page and the images stay where they are or
    move together.

    Parameters
    ----------
    library : Library or path
        An index, or a folder, which is measured first.
    path : path
        The page to write, ending in .html.
    most : int, default 5000
        The largest number of images to map, up to 10,000. A larger library is sampled at random.
    clusters : int, optional
        How many clusters to make. By default it follows from the number of images, up to 20.
    ignore : str or list of str, optional
        What should not count towards similarity: "colour", "direction" or both.
    seed : int, default 0
        The seed for sampling the images and for the layout.
    progress : callable, optional
        Called with the share of a folder that has been measured, from 0 to 1.

    Returns
    -------
    dict of str to int
        Each mapped image's name and its cluster, numbered from 1.

    Notes
    -----
    It follows the comparison of materials by Filip et al., but uses the distances of `embed` and
    Ward's linkage.

    Examples
    --------
    >>> import texturist as tx
    >>> len(tx.map_library(tx.sample("brick").parent, "map.html"))
    4
    """
    check_page(path, library)
    with tempfile.TemporaryDirectory() as scratch:
        if not isinstance(library, Library) and Path(library).is_dir():
            folder, library = library, Path(scratch, "library.db")
            for problem in index(folder, library, progress=progress).problems:
                logging.getLogger("texturist").warning("Left out: %s", problem)
        library = open_library(library)
        layout = lay_out(library, most, clusters, ignore, seed)
        names = [library.names[place] for place in layout.places]
        side = min(THUMBNAIL, int((_MOST_PIXELS / len(names)) ** 0.5) // 16 * 16)
        sheets = _sprite_sheets(library.thumbnails(names), side)
    points = layout.points - layout.points.min(0)
    script = files("texturist.reports").joinpath("templates/map.js").read_text("utf-8")
    cut = layout.tree.height_for(layout.clusters.max() + 1)
    write_page(
        path,
        "map.html",
        title=library.folder.name,
        total=len(library),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data={
            "names": names,
            "folder": _link_to(library.folder, Path(path).resolve().parent),
            "links": [quote(os.fsencode(name)) for name in names],
            "points": (points / points.max()).astype(float).round(5).tolist(),
            "clusters": layout.clusters.tolist(),
            "hues": [hue(number) for number in range(layout.clusters.max() + 1)],
            "sprites": {"sheets": sheets, "side": side, "cells": _SHEET_CELLS},
        },
        clusters=_clusters(library, layout),
        tree=figure_url(tree_figure(layout.tree, names, [cut])),
        matrix=_matrix(layout),
    )
    return dict(zip(names, (layout.clusters + 1).tolist(), strict=True))


def _link_to(folder: Path, start: Path) -> str:
    """Relative where it can be, so that the page can move with the images and be shared."""
    try:
        relative = Path(os.path.relpath(folder.resolve(), start))
    except ValueError:  # on Windows, it lies on another drive
        return f"{folder.resolve().as_uri()}/"
    return f"{quote(os.fsencode(relative.as_posix()))}/"


def _sprite_sheets(thumbnails: Sequence[bytes], side: int) -> list[str]:
    urls = []
    for start in range(0, len(thumbnails), _SHEET_CELLS**2):
        own = thumbnails[start : start + _SHEET_CELLS**2]
        sheet = np.zeros(
            (math.ceil(len(own) / _SHEET_CELLS) * side, _SHEET_CELLS * side, 3), np.float32
        )
        for place, jpeg in enumerate(own):
            top, left = (side * count for count in divmod(place, _SHEET_CELLS))
            sheet[top : top + side, left : left + side] = as_rgb(
                covering(decoded(jpeg), (side, side))
            )
        urls.append(data_url(encoded(sheet, ".jpg", 72), "image/jpeg"))
    return urls


def _clusters(library: Library, layout: Layout) -> list[dict[str, Any]]:
    """Describe how each cluster differs from the rest, and choose images from across it."""
    rows, order, found = library.rows[layout.places], layout.tree.order, []
    values: dict[str, Array] = {
        n: quality(rows, n) / (SCALE_UNIT if n in SCALES else 1) for n in WORDS
    }
    for number in range(layout.clusters.max() + 1):
        members = order[layout.clusters[order] == number]
        departures = {name: float(v[members].mean() - v.mean()) for name, v in values.items()}
        shown = members[np.linspace(0, len(members) - 1, min(_SHOWN, len(members))).astype(int)]
        words = listed(adjectives(departures, 0.3, 3)) or "middling"
        found.append(
            {"size": len(members), "words": words, "shown": shown.tolist(), "hue": hue(number)}
        )
    return found


def _matrix(layout: Layout) -> str:
    order = layout.tree.order
    usual = float(np.median(layout.distances[:: 1 + len(order) // 200])) or 1
    ordered = layout.distances[np.ix_(order, order)]
    if len(order) > 700:
        ordered = cv2.resize(ordered, (700, 700), interpolation=cv2.INTER_AREA)
    edges = np.cumsum(np.bincount(layout.clusters))[:-1] * len(ordered) / len(order)
    numbers = range(1, len(edges) + 2)
    return figure_url(
        matrix_figure(0.25 ** ((ordered / usual) ** 2), False, numbers, edges.tolist())
    )

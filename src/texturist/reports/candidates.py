"""Pictures of designs: a sheet of candidates, and the report's section on perceptual space."""

import textwrap
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from texturist.atlas.design import Candidate, design
from texturist.atlas.entries import atlas
from texturist.core.arrays import Array, Picture
from texturist.core.files import PathLike, check_output
from texturist.core.threads import map_each
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike, covering
from texturist.images.writing import check_format, write
from texturist.perception.scales import SCALES
from texturist.perception.space import AXES, coordinates_of, locate
from texturist.reports.drawing import ACCENT, INK, RULE, chart, figure_url, picture_url
from texturist.reports.sheets import labelled_sheet

_SIDE, _CHARACTERS = 320, 50


def draw_candidates(
    candidates: Sequence[Candidate], path: PathLike, like: ImageLike | None = None
) -> None:
    """Write a sheet of rendered candidates, with the scales that each one reaches.

    Under each picture, the wanted value of a scale follows the reached value in brackets.

    Parameters
    ----------
    candidates : sequence of Candidate
        What `design` returned.
    path : path
        The image file to write. Its extension chooses the format.
    like : path, PIL.Image.Image or array, optional
        The example that they were designed from, to show first.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.draw_candidates(tx.design(words="woven", count=2, refine=False), "sheet.png")
    """
    check_format(path, 8)
    check_output(path, [like])
    pictures = map_each(lambda each: covering(each.render(), (_SIDE, _SIDE)), candidates)
    cells = [
        (
            picture,
            f"{number}. {each.model}",
            "\n".join(textwrap.wrap(summary_of(each), _CHARACTERS, max_lines=4)),
        )
        for number, (picture, each) in enumerate(zip(pictures, candidates, strict=True), 1)
    ]
    if like is not None:
        cells.insert(0, (covering(as_rectangle(like), (_SIDE, _SIDE)), "the example", ""))
    write(path, labelled_sheet(cells, 3 if len(cells) in (5, 6, 9) else min(4, len(cells))))


def summary_of(candidate: Candidate) -> str:
    """List each scale's reached value with the wanted one in brackets, then what was missed."""
    wanted, reached = candidate.wanted, candidate.reached
    gaps = {name: abs(reached[name] - value) for name, value in wanted.items()}
    shown = list(wanted) if len(wanted) <= 4 else sorted(gaps, key=lambda name: -gaps[name])[:2]
    text = ", ".join(f"{name}\u00a0{reached[name]:.1f}\u00a0({wanted[name]:.1f})" for name in shown)
    if len(shown) < len(wanted):
        text = f"{np.mean(list(gaps.values())):.1f} off on average; most on {text}"
    missed = f"Missed: {'; '.join(candidate.missed)}" if candidate.missed else ""
    return ". ".join(filter(None, [text, missed]))


def place_section(picture: Picture) -> dict[str, Any]:
    place, nearest = locate(picture), design(like=picture, count=4, refine=False)
    theirs = coordinates_of(np.array([[each.reached[n] for n in SCALES] for each in nearest]))
    titles, planes = [f"{name}: {meaning}" for name, meaning in AXES.items()], []
    for up in (1, 2):
        figure, axes = chart(titles[0], titles[up])
        axes.scatter(_cloud()[:, 0], _cloud()[:, up], 5, RULE, linewidths=0)
        for number, point in enumerate(theirs, 1):
            axes.text(point[0], point[up], str(number), color=INK, ha="center", va="center")
        axes.scatter(place[0], place[up], 70, ACCENT, edgecolors="white", zorder=4)
        axes.yaxis.label.set_fontsize(8)
        planes.append(figure_url(figure))
    urls = map_each(lambda each: picture_url(each.render((256, 256))), nearest)
    return {
        "place": place.tolist(),
        "planes": planes,
        "recipes": list(zip(nearest, urls, strict=True)),
    }


@cache
def _cloud() -> Array:
    stored = atlas().scales[~atlas().transposed]
    return coordinates_of(stored[::5])

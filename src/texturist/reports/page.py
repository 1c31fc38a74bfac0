"""The report: one self-contained page about one image."""

import math
import os
from pathlib import Path

from texturist.core.arrays import Picture
from texturist.core.files import PathLike
from texturist.core.progress import Progress, part_of, silent
from texturist.descriptors.appearance.view import LEAST_SIDE
from texturist.descriptors.family import DESCRIPTORS
from texturist.descriptors.ps.layout import Settings
from texturist.images.region import Region, as_rectangle
from texturist.images.transparency import surface_of
from texturist.images.validation import ImageLike, as_picture, shrink_to
from texturist.reports.boundaries import boundaries_section
from texturist.reports.candidates import place_section
from texturist.reports.descriptors import descriptors_section
from texturist.reports.drawing import middle_of, over_chequers, picture_url, wrapped_strip
from texturist.reports.perception import perception_section
from texturist.reports.statistics import statistics_section
from texturist.reports.synthesis import synthesis_section
from texturist.reports.writing import check_page, write_page

_LEAST_SIDE, _DETAIL_SIDE = 16, 512
_GREY_PIXELS, _COLOUR_PIXELS = 512**2, 288**2  # a synthesis of these takes a few seconds


def report(
    image: ImageLike, path: PathLike, seed: int = 0, *, progress: Progress | None = None
) -> None:
    """Write an HTML page about an image's appearance, statistics, regions and synthesis.

    The numbers and regions are those that `describe`, `measure`, `find_boundaries` and `segment`
    give for the image. Only the synthesis is made from a reduced copy, of about 512x512 pixels in
    grey or 288x288 in colour.

    Parameters
    ----------
    image : path, Pillow image or array
        A photo of a texture, at least 16 pixels a side.
    path : path
        The page to write, ending in .html. It needs no other file and no network.
    seed : int, default 0
        The seed of the synthesis.
    progress : callable, optional
        Called with the share of the work that is done, from 0 to 1.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.report(tx.sample("wood"), "wood.html")
    """
    check_page(path, image)
    picture, progress = as_picture(image), progress or silent
    # Measures that cannot leave out clear pixels all take this rectangle, so it is found once.
    Region(rectangle := as_rectangle(picture)).check_size(_LEAST_SIDE, "a report")
    middle, detail = middle_of(rectangle), middle_of(rectangle, _DETAIL_SIDE)
    sample = shrink_to(middle, _GREY_PIXELS if rectangle.ndim == 2 else _COLOUR_PIXELS)
    perception = perception_section(picture, rectangle)
    # For a scene a draft is enough: the map took time, and no synthesis will look like it.
    quality = "draft" if perception and perception["maps"] else "standard"
    synthesis = synthesis_section(
        sample, _settings_for(sample), seed, quality, part_of(progress, 0.05, 0.5)
    )
    write_page(
        path,
        "report.html",
        name=Path(image).name if isinstance(image, str | os.PathLike) else "Image",
        size=picture.shape,
        middle=middle.shape,
        sample=sample.shape,
        detail=detail.shape,
        url=picture_url(sample),
        cut_out=_cut_out_url(picture),
        synthesis=synthesis,
        perception=perception,
        place=place_section(rectangle) if min(rectangle.shape[:2]) >= LEAST_SIDE else None,
        boundaries=boundaries_section(picture, part_of(progress, 0.5, 0.9)),
        statistics=statistics_section(rectangle, detail, _settings_for(rectangle)),
        descriptors=descriptors_section(picture, rectangle, detail),
    )
    progress(1)


def _cut_out_url(picture: Picture) -> str | None:
    """Return a picture of an image with transparent parts, which the other figures do not show."""
    if surface_of(picture) is None:
        return None
    return picture_url(wrapped_strip(over_chequers(shrink_to(picture, _GREY_PIXELS))))


def _settings_for(picture: Picture) -> Settings:
    """The default scales, or as many as fit the picture once the model has reduced it."""
    rows, columns = picture.shape[:2]
    factor = math.ceil(math.sqrt(rows * columns) / DESCRIPTORS.settings("ps", {})["working_size"])
    side = min(rows, columns) // factor
    return Settings(scales=max(1, min(Settings().scales, side.bit_length() - 3)))

"""The report: one self-contained page about one image."""

import os
from pathlib import Path

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.core.progress import Progress, part_of, silent
from texturist.descriptors.appearance.view import LEAST_SIDE
from texturist.descriptors.ps.layout import Settings
from texturist.images.entrance import ImageLike, shrink_to
from texturist.images.region import as_rectangle
from texturist.reports.boundaries import boundaries_section
from texturist.reports.candidates import place_section
from texturist.reports.descriptors import descriptors_section
from texturist.reports.drawing import picture_url
from texturist.reports.perception import perception_section
from texturist.reports.statistics import statistics_section
from texturist.reports.synthesis import synthesis_section
from texturist.reports.writing import check_page, write_page

# The report looks at no more pixels than these, which keeps it to a few seconds.
_GREY_PIXELS, _COLOUR_PIXELS = 512**2, 288**2
_CLOSE_PIXELS = 1024**2  # for finding patches and recipes


def report(
    image: ImageLike, path: PathLike, seed: int = 0, *, progress: Progress | None = None
) -> None:
    """Write an HTML page with the image, its synthesis, its look and nearest recipes, and more.

    A large image is first reduced, to as many pixels as 512x512 in grey or 288x288 in colour.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.report(tx.sample("wood"), "wood.html")
    """
    check_page(path, image)
    whole = as_rectangle(image)
    picture = shrink_to(whole, _GREY_PIXELS if whole.ndim == 2 else _COLOUR_PIXELS)
    if min(picture.shape[:2]) < 16:
        raise TexturistError(
            f"The image is {whole.shape[1]}x{whole.shape[0]} pixels, too small or narrow for a "
            "report. Use one of 64 a side or more."
        )
    settings = Settings(scales=min(Settings().scales, min(picture.shape[:2]).bit_length() - 3))
    close = shrink_to(whole, _CLOSE_PIXELS)
    progress = progress or silent
    perception = perception_section(whole, close)
    # A scene has spent its time on a map, and no synthesis will look like it.
    quality = "draft" if perception and perception["maps"] else "standard"
    synthesis = synthesis_section(picture, settings, seed, quality, part_of(progress, 0.05, 0.8))
    write_page(
        path,
        "report.html",
        name=Path(image).name if isinstance(image, str | os.PathLike) else "Image",
        size=whole.shape,
        shown=picture.shape,
        url=picture_url(picture),
        synthesis=synthesis,
        perception=perception,
        place=place_section(close) if min(whole.shape[:2]) >= LEAST_SIDE else None,
        boundaries=boundaries_section(shrink_to(close, _GREY_PIXELS)),
        statistics=statistics_section(picture, settings),
        descriptors=descriptors_section(picture),
    )
    progress(1)

"""Pictures and figures as data URLs for a page, and the style that all figures share."""

import base64
import io
import math

import cv2
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from texturist.core.arrays import Array, Picture
from texturist.images.thumbnails import encoded
from texturist.images.transparency import alpha_of, laid_over
from texturist.images.validation import shrink_to

INK, MUTED, RULE, ACCENT = "#1f2328", "#656d76", "#d8dbe0", "#b4532a"
SERIES = (ACCENT, "#2a6fb4", "#3d8b5f", "#8a63b8")
SIGNED = "RdBu_r"

_CHEQUERS = np.float32(0.7), np.float32(0.85)
_PIXELS_PER_INCH = 160
_MOST_OBLONG = 3


def picture_url(picture: Array) -> str:
    """A grey or RGB picture in [0, 1] as a PNG data URL."""
    return data_url(encoded(picture))


def over_chequers(picture: Picture) -> Picture:
    """Show what is transparent as a grey chequerboard, as image editors do."""
    if alpha_of(picture) is None:
        return picture
    side = max(4, min(picture.shape[:2]) // 48)
    rows, columns = (np.arange(length) // side % 2 for length in picture.shape[:2])
    return laid_over(picture, np.where(rows[:, None] == columns, *_CHEQUERS)[..., None])


def lines_shrunk_to(lines: Picture, pixels: int) -> Picture:
    """A map of thin lines, reduced. They are widened first, so that averaging does not dim them."""
    width = math.ceil(math.sqrt(lines.size / pixels))
    widened: Array = cv2.dilate(lines, np.ones((width, width)))
    return shrink_to(widened, pixels)


def middle_of(picture: Picture, most: int | None = None) -> Picture:
    """The middle of a picture, at most three times as long as it is wide, and `most` a side."""
    longest = min(_MOST_OBLONG * min(picture.shape[:2]), most or max(picture.shape[:2]))
    top, left = (max(0, side - longest) // 2 for side in picture.shape[:2])
    return picture[top : top + longest, left : left + longest]


def wrapped_strip(picture: Array) -> Array:
    """Cut a long strip into pieces and lay them side by side. Other pictures are unchanged."""
    if is_tall := len(picture) > picture.shape[1]:
        picture = picture.swapaxes(0, 1)
    rows, columns = picture.shape[:2]
    if (count := int(math.sqrt(columns / rows / 2))) > 1:
        length, gap, rest = -(-columns // count), 1 + rows // 8, [(0, 0)] * (picture.ndim - 2)
        padded = np.pad(picture, [(0, gap), (0, -columns % length), *rest], constant_values=1)
        picture = np.vstack(np.split(padded, padded.shape[1] // length, 1))[:-gap]
    return np.ascontiguousarray(picture.swapaxes(0, 1) if is_tall else picture)


def heat_url(values: Array) -> str:
    """A map of values as a picture, dark to light from its 1st to its 99th percentile."""
    return picture_url(heat(values, *np.nanpercentile(values, [1, 99])))


def heat(values: Array, low: float, high: float) -> Array:
    """RGB for a map of values; white where one is missing."""
    colours = colormaps["viridis"]((values - low) / max(high - low, 1e-9))
    return np.where(colours[..., 3:], colours[..., :3], 1)


def figure_url(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=_PIXELS_PER_INCH, pil_kwargs={"compress_level": 3})
    return data_url(file.getvalue())


def figure_picture(figure: Figure) -> Array:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()  # type: ignore[no-untyped-call]
    picture: Array = np.asarray(canvas.buffer_rgba())[..., :3] / np.float32(255)  # type: ignore[no-untyped-call]
    return picture


def chart(
    x_label: str, y_label: str, inches: tuple[float, float] | None = None
) -> tuple[Figure, Axes]:
    """Make a half-width figure with light axes. Other sizes need a slower automatic layout."""
    figure = Figure(inches or (5, 3.1), layout="constrained" if inches else None)
    axes = figure.add_subplot() if inches else figure.add_axes((0.14, 0.16, 0.84, 0.81))
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(RULE)
    axes.tick_params(which="both", colors=RULE, labelcolor=MUTED, labelsize=9)
    axes.set_xlabel(x_label, color=MUTED, fontsize=9)
    axes.set_ylabel(y_label, color=MUTED, fontsize=9)
    return figure, axes


def correlation_grid(cells: list[list[Array]], rows: list[str], columns: list[str]) -> Figure:
    """Equal matrices of values in [-1, 1], side by side, drawn as one image for speed."""
    height, width = cells[0][0].shape
    gap = max(1, round(height / 7))
    sheet = np.full((len(rows) * (height + gap) - gap, len(columns) * (width + gap) - gap), np.nan)
    for i, row in enumerate(cells):
        for j, cell in enumerate(row):
            top, left = i * (height + gap), j * (width + gap)
            sheet[top : top + height, left : left + width] = cell
    inches = 3.4 * sheet.shape[0] / sheet.shape[1]
    figure = Figure((5, inches + 0.4))
    share = inches / (inches + 0.4)
    axes = figure.add_axes((0.19, 0.1 * (1 - share), 0.68, share))
    image = axes.imshow(sheet, cmap=SIGNED, vmin=-1, vmax=1, interpolation="nearest")
    axes.set_xticks(np.arange(len(columns)) * (width + gap) + (width - 1) / 2, columns)
    axes.set_yticks(np.arange(len(rows)) * (height + gap) + (height - 1) / 2, rows)
    axes.tick_params(length=0, labeltop=True, labelbottom=False, labelcolor=MUTED, labelsize=9)
    axes.spines[:].set_visible(False)
    bar = figure.add_axes((0.9, 0.1 * (1 - share) + 0.08 * share, 0.02, 0.84 * share))
    figure.colorbar(image, bar, ticks=[-1, 0, 1])
    bar.spines[:].set_visible(False)
    bar.tick_params(length=0, labelcolor=MUTED, labelsize=9)
    return figure


def data_url(contents: bytes, kind: str = "image/png") -> str:
    return f"data:{kind};base64," + base64.b64encode(contents).decode()

"""Layouts that fill the canvas with elements: bonds, herringbone, hexagons and irregular stones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.jit import kernel
from texturist.core.jit import row as pointer
from texturist.core.threads import run_strips
from texturist.procedural.blocks.elements import Elements, uniform
from texturist.procedural.blocks.fields import (
    Field,
    Points,
    extent,
    fraction,
    in_cells,
    length,
    whole,
    wrapped,
)
from texturist.procedural.canvas import Canvas

_MOST_SIDES, _NEAR = 18, 2.05  # sites further apart than this many cells hardly ever share a side
_STEPS = 24  # the joints of a course lie on a grid of this many steps to an element

# For each course in turn: its shift, and the lengths that repeat along it, in steps.
BONDS: dict[str, Sequence[tuple[int, Sequence[int]]]] = {
    "running": [(0, [24]), (12, [24])],
    "stack": [(0, [24])],
    "english": [(0, [24]), (6, [12])],
    "flemish": [(0, [24, 12]), (18, [24, 12])],
}


@dataclass(frozen=True)
class Layout(Elements):
    """Elements that meet at joints. `u`, `v` and the distance to the `edge` are in sides."""

    edge: Field


@dataclass(frozen=True)
class Courses(Layout):
    """Rectangles, with half the length and half the height of each as a (count, 2) table."""

    halves: Array

    def hewn(self, amount: float) -> Field:
        """The distance to the edge, once a slanting piece has been struck from each corner."""
        edge = self.edge
        for right, down in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            angle, depth = uniform(self.canvas, 2, self.count)
            a, b = np.cos(0.12 + 1.33 * angle), np.sin(0.12 + 1.33 * angle)
            along, across = a * self.halves[:, 0], b * self.halves[:, 1]
            reach = (
                along
                + across
                - amount
                * (0.2 + depth)
                * np.minimum(np.minimum(along, across), 0.5 * self.halves.min(1))
            )
            cut = self.each(reach) - self.u * self.each(right * a) - self.v * self.each(down * b)
            edge = np.minimum(edge, cut)
        return edge


def box(along: Field, across: Field, rounding: float) -> Field:
    """The distance to the edge of a box with rounded corners, from the distances to its sides."""
    nearest = np.minimum(along, across)
    if not rounding:
        return nearest
    corner = length(np.maximum(rounding - along, 0), np.maximum(rounding - across, 0))
    return np.maximum(nearest, rounding) - corner


def grid(
    canvas: Canvas, lattice: Shape, shift: float = 0, at: Points | None = None, rounding: float = 0
) -> Layout:
    """Equal rectangles, numbered row by row. Every other row is moved by `shift` of one."""
    (rows, columns) = lattice
    (x, y) = in_cells(canvas, lattice, at)
    (width, height) = extent(canvas)
    row = np.floor(y)
    if shift:
        x = x + 2 * shift * fraction(row / 2)
    column, width, height = np.floor(x), width / columns, height / rows
    u, v = (x - column - 0.5) * width, (y - row - 0.5) * height
    index = wrapped(row, rows) * columns + wrapped(column, columns)
    edge = box(width / 2 - abs(u), height / 2 - abs(v), rounding)
    return Layout(canvas, rows * columns, index, u, v, edge)


def courses(
    canvas: Canvas,
    frequency: int,
    aspect: float,
    bond: str = "running",
    at: Points | None = None,
    rounding: float = 0,
    uneven: float = 0,
) -> Courses:
    """Rows of rectangles, `aspect` times as long as high, in one of `BONDS` or "random".

    In a random bond, `uneven` from 0 to 1 varies the rows' heights and splits some elements in two.
    """
    random, pattern = canvas.fork(), BONDS.get(bond, BONDS["stack"])
    repeat = sum(pattern[0][1])
    rows, repeats = canvas.cells(frequency, aspect * repeat / _STEPS)
    rows += rows % len(pattern)
    labels = np.empty((rows * 8, repeats * repeat), np.int32)
    tops = 8 * np.arange(rows + 1)
    tops[1:-1] += np.rint(uneven * random.random(rows - 1, low=-2.4, high=2.4)).astype(int)
    boxes: list[tuple[float, float, float, float]] = []
    for row in range(rows):
        shift, lengths = pattern[row % len(pattern)]
        ends = np.cumsum([0, *list(lengths) * (labels.shape[1] // sum(lengths))])
        if bond == "random":
            ends[1:-1] += np.rint(random.random(len(ends) - 2, low=-8, high=8)).astype(int)
            shift = int(_STEPS * (0.382 * row + 0.25 * random.random(1)[0]))
        top, bottom = tops[row : row + 2].tolist()
        splits = random.random(len(ends) - 1) < 0.4 * uneven * (bottom - top >= 8)
        for left, right, split in zip(ends.tolist(), ends[1:].tolist(), splits, strict=False):
            middle = (top + bottom + left % 3 - 1) // 2
            for a, b in ((top, middle), (middle, bottom)) if split else ((top, bottom),):
                labels[a:b, left:right] = len(boxes)
                boxes.append(((left + right) / 2 + shift, (a + b) / 2, right - left, b - a))
        labels[top:bottom] = np.roll(labels[top:bottom], shift, 1)
    return _rectangles(canvas, labels, np.array(boxes, np.float32), at, rounding)


def _rectangles(
    canvas: Canvas, labels: Array, boxes: Array, at: Points | None, rounding: float
) -> Courses:
    """The layout of a grid of labels, from each one's centre x and y, width and height in cells."""
    (rows, columns), (width, height) = labels.shape, extent(canvas)
    x, y = in_cells(canvas, (rows, columns), at)
    index = labels.take(wrapped(np.floor(y), rows) * columns + wrapped(np.floor(x), columns))
    u, v = (x - boxes[:, 0].take(index)) / columns, (y - boxes[:, 1].take(index)) / rows
    u, v = (u - np.rint(u)) * width, (v - np.rint(v)) * height
    halves = boxes[:, 2:] * np.array([width / columns / 2, height / rows / 2], np.float32)
    edge = box(halves[:, 0].take(index) - abs(u), halves[:, 1].take(index) - abs(v), rounding)
    return Courses(canvas, len(boxes), index, u, v, edge, halves)


def herringbone(
    canvas: Canvas, frequency: int, aspect: int, at: Points | None = None, rounding: float = 0
) -> Layout:
    """Rectangles at 45 degrees, each of which ends against the side of the next."""
    rows = canvas.cells(frequency / math.sqrt(2))[0]
    columns = canvas.cells(frequency / math.sqrt(2), multiple=aspect)[1]
    x, y = in_cells(canvas, (rows, columns), at)
    p, q = x + y, y - x
    i, j = np.floor(p), np.floor(q)
    phase = wrapped(i - j, 2 * aspect).astype(np.float32)
    first = phase < aspect
    i = np.where(first, i - phase, i)
    j = np.where(first, j, j - (2 * aspect - 1 - phase))
    size = math.sqrt(canvas.area / (2 * rows * columns))
    u = (np.where(first, p - i, q - j) - aspect / 2) * size
    v = (np.where(first, q - j, p - i) - 0.5) * size
    index = wrapped(i + j, 2 * rows) * 2 * columns + wrapped(i - j, 2 * columns)
    edge = box(aspect * size / 2 - abs(u), size / 2 - abs(v), rounding)
    return Layout(canvas, 4 * rows * columns, index, u, v, edge)


def chevron(canvas: Canvas, frequency: int, aspect: float) -> Layout:
    """Columns of slanted boards, whose mitred ends meet in straight joints."""
    rows = canvas.cells(frequency / math.sqrt(2))[0]
    columns = canvas.cells(frequency * math.sqrt(2) / aspect, multiple=2)[1]
    (x, y), (width, height) = in_cells(canvas, (rows, columns)), extent(canvas)
    column, width, height = np.floor(x), width / columns, height / rows
    along = (x - column - 0.5) * width * (4 * fraction(column / 2) - 1)
    y = y + along / height
    v = (fraction(y) - 0.5) * (height / math.sqrt(2))
    index = wrapped(np.floor(y), rows) * columns + wrapped(column, columns)
    edge = np.minimum(width / 2 - abs(along), height / math.sqrt(8) - abs(v))
    return Layout(canvas, rows * columns, index, along * math.sqrt(2) - v, v, edge)


def basket(canvas: Canvas, frequency: int, slats: int, at: Points | None = None) -> Layout:
    """Squares of `slats` rectangles each, laid across and down in turn."""
    rows, columns = canvas.cells(frequency / slats, multiple=2)
    x, y = in_cells(canvas, (rows, columns), at)
    i = np.floor(x)
    j = np.floor(y)
    size = math.sqrt(canvas.area / (rows * columns))
    turned = fraction((i + j) / 2) > 0
    across = np.where(turned, x - i, y - j) * slats
    u, v = (np.where(turned, y - j, x - i) - 0.5) * size, (fraction(across) - 0.5) * (size / slats)
    index = (wrapped(j, rows) * columns + wrapped(i, columns)) * slats + across.astype(np.int32)
    edge = np.minimum(size / 2 - abs(u), size / slats / 2 - abs(v))
    return Layout(canvas, rows * columns * slats, index, u, v, edge)


def hexagons(
    canvas: Canvas, frequency: int, at: Points | None = None, rounding: float = 0
) -> Layout:
    """A honeycomb with about `frequency` cells along a side."""
    rows = canvas.cells(frequency * 2 / math.sqrt(3), multiple=2)[0]
    sites = np.full((rows, canvas.cells(frequency)[1], 2), 0.5, np.float32)
    sites[0::2, :, 0], sites[1::2, :, 0] = 0.25, 0.75
    return _voronoi(canvas, sites, math.sqrt(3) / 2, at, rounding)


def stones(
    canvas: Canvas,
    frequency: float,
    stretch: float = 1,
    at: Points | None = None,
    rounding: float = 0,
    jitter: float = 0.9,
) -> Layout:
    """Irregular polygons, `stretch` times as wide as high: the cells of a Voronoi diagram."""
    sites = 0.5 + jitter * uniform(canvas, *canvas.cells(frequency, stretch), 2, low=-0.5, high=0.5)
    # Rows are staggered as far as the jitter leaves room for, which hides the columns.
    sites[0::2, :, 0] -= (1 - jitter) / 2
    sites[1::2, :, 0] += (1 - jitter) / 2
    return _voronoi(canvas, sites, 1, at, rounding)


def _voronoi(
    canvas: Canvas, sites: Array, squash: float, at: Points | None, rounding: float
) -> Layout:
    (rows, columns), (width, height) = sites.shape[:2], extent(canvas)
    x, y = (whole(canvas, each) for each in in_cells(canvas, (rows, columns), at))
    padded = np.pad(sites, ((2, 2), (2, 2), (0, 0)), "wrap")
    sizes = np.array([width / columns, height / rows, squash**2, rounding], np.float32)
    sides = np.empty((rows * columns, 3 * _MOST_SIDES), np.float32)
    counts = np.empty(rows * columns, np.uint8)
    _bisect(padded, sizes, sides, counts)
    index = np.empty(canvas.shape, np.int32)
    u, v, edge = (np.empty(canvas.shape, np.float32) for _ in range(3))

    def work(part: slice) -> None:
        planes = (each[part].ravel() for each in (x, y, index, u, v, edge))
        _nearest(padded, sizes, sides, counts, *planes)

    run_strips(canvas.shape, work)
    return Layout(canvas, rows * columns, index, u, v, edge)


@kernel
def _bisect(sites: Array, sizes: Array, sides: Array, counts: Array) -> None:
    """List the lines halfway to each site's neighbours, as a unit normal and a distance."""
    columns, width, height, weight = sites.shape[1] - 4, sizes[0], sizes[1], sizes[2]
    for n in range(len(counts)):
        i, j, count, lines = n // columns + 2, n % columns + 2, 0, pointer(sides, (n,))
        for a in range(-2, 3):
            others = pointer(sites, (i + a, j))
            for b in range(-2, 3):
                dx = others[2 * b] + np.float32(b) - sites[i, j, 0]
                dy = others[2 * b + 1] + np.float32(a) - sites[i, j, 1]
                square = dx * dx + weight * dy * dy
                if 0 < square < _NEAR**2 and count < _MOST_SIDES:
                    dx, dy = dx / width, weight * dy / height
                    scale = np.float32(1) / np.sqrt(dx * dx + dy * dy)
                    lines[3 * count], lines[3 * count + 1] = dx * scale, dy * scale
                    lines[3 * count + 2], count = np.float32(0.5) * square * scale, count + 1
        counts[n] = count


@kernel
def _nearest(
    sites: Array,
    sizes: Array,
    sides: Array,
    counts: Array,
    xs: Array,
    ys: Array,
    index: Array,
    u: Array,
    v: Array,
    edge: Array,
) -> None:
    """Find each point's nearest site among nine, and its distance to the sides of that cell."""
    rows, columns = sites.shape[0] - 4, sites.shape[1] - 4
    width, height, weight, rounding = sizes[0], sizes[1], sizes[2], sizes[3]
    zero, far, row, column = np.float32(0), np.float32(1e6), 0, 0
    cell_x, cell_y = far, far
    for n in range(len(xs)):
        left, top = np.floor(xs[n]), np.floor(ys[n])
        if left != cell_x or top != cell_y:  # divisions are slow, and neighbours share a cell
            cell_x, cell_y, row, column = left, top, int(top) % rows, int(left) % columns
        least, i, j, x, y = far, 0, 0, zero, zero
        for a in range(-1, 2):
            others = pointer(sites, (row + 2 + a, column + 2))
            for b in range(-1, 2):
                dx = xs[n] - left - others[2 * b] - np.float32(b)
                dy = ys[n] - top - others[2 * b + 1] - np.float32(a)
                square = dx * dx + weight * dy * dy
                if square < least:
                    least, i, j, x, y = square, row + a, column + b, dx * width, dy * height
        i = rows - 1 if i < 0 else 0 if i == rows else i
        j = columns - 1 if j < 0 else 0 if j == columns else j
        lines, least, corner = pointer(sides, (i * columns + j,)), far, zero
        for k in range(counts[i * columns + j]):
            distance = lines[3 * k + 2] - x * lines[3 * k] - y * lines[3 * k + 1]
            within = max(rounding - distance, zero)
            least, corner = min(least, distance), corner + within * within
        index[n], u[n], v[n] = i * columns + j, x, y
        edge[n] = max(least, rounding) - np.sqrt(corner)

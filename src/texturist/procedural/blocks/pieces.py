"""Loose pieces that lie over each other, such as stones, leaves, hairs, scales and stitches."""

from dataclasses import dataclass

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.jit import kernel
from texturist.procedural.blocks.elements import Elements, uniform
from texturist.procedural.blocks.fields import TURN, Field, Points, extent, whole
from texturist.procedural.canvas import Canvas

_FORM = 64
FORM_U, FORM_V = np.meshgrid(*[np.linspace(-1, 1, _FORM, dtype=np.float32)] * 2)
"""A form is a piece's thickness at these coordinates, from about 1 to below 0 outside it."""

OVAL: Field = (1 - FORM_U**2 - FORM_V**2)[None]


@dataclass(frozen=True)
class Pieces(Elements):
    """The uppermost piece at each pixel. `u` and `v` run from -1 to 1 over a piece.

    `form` is its thickness there, up to about 1. Where no piece lies, that and `height` are 0.
    """

    form: Field
    height: Field

    @property
    def mask(self) -> Field:
        return (self.form > 0).astype(np.float32)


def strewn(canvas: Canvas, count: float) -> Points:
    """Random places, `count` of them to a square side."""
    (x, y) = uniform(canvas, 2, max(1, round(count * canvas.area)))
    (width, height) = extent(canvas)
    return x * width, y * height


def spaced(canvas: Canvas, lattice: Shape, shift: float = 0, jitter: float = 0) -> Points:
    """Places in rows and columns. Every other row is moved by `shift`, and each by `jitter`."""
    (row, column) = np.indices(lattice).reshape(2, -1)
    (width, height) = extent(canvas)
    dx, dy = jitter * uniform(canvas, 2, len(row), low=-0.5, high=0.5)
    x, y = column + 0.5 + shift * (row % 2) + dx, row + 0.5 + dy
    return x * (width / lattice[1]), y * (height / lattice[0])


def value_at(canvas: Canvas, field: Field, places: Points) -> Field:
    """A field's values at some places, interpolated so that they are the same at any size."""
    x, y = (each * canvas.side - 0.5 for each in places)
    (rows, columns), i, j = canvas.shape, np.floor(y).astype(int), np.floor(x).astype(int)
    return sum(
        field[(i + a) % rows, (j + b) % columns] * (1 - abs(y - i - a)) * (1 - abs(x - j - b))
        for a in (0, 1)
        for b in (0, 1)
    )


def scatter(
    canvas: Canvas,
    forms: Array,
    places: Points,
    radius: Field,
    *,
    aspect: Field = 1.0,
    angle: Field = None,
    thickness: Field = 0.5,
    lift: Field = 0.0,
    rise: Field = 0.0,
    tilt: float = 0.0,
) -> Pieces:
    """Lay a random one of `forms` at each place. Each argument may have a value for each piece.

    A piece reaches `radius` along `angle`, in radians clockwise, and is `aspect` times as long as
    wide. `thickness` is relative to half its width. It lies at the height `lift`, with the slope
    `rise` along it and a random slope of up to `tilt`.
    """
    count = len(places[0])
    turn, kind, lean_u, lean_v = uniform(canvas, 4, count)
    angle, across = turn * TURN if angle is None else angle, radius / aspect
    along_slope, across_slope = rise + tilt * (2 * lean_u - 1), tilt * (2 * lean_v - 1)
    columns = (
        *(each * canvas.side for each in (*places, radius, across)),
        *(np.cos(angle), np.sin(angle), np.floor(kind * 0.9999 * len(forms))),
        # Raised so that its lowest corner is at `lift`.
        lift + abs(along_slope) * radius + abs(across_slope) * across + 1e-7,
        *(along_slope * radius, across_slope * across, thickness * across),
    )
    table = np.stack(np.broadcast_arrays(*columns), 1).astype(np.float32)
    index = np.zeros(canvas.shape, np.int32)
    u, v, form, height = (np.zeros(canvas.shape, np.float32) for _ in range(4))
    _lay(table, np.ascontiguousarray(forms, np.float32), index, u, v, form, height)
    return Pieces(canvas, count, index, u, v, form, height)


@kernel
def _lay(
    table: Array, forms: Array, index: Array, us: Array, vs: Array, values: Array, top: Array
) -> None:
    """Draw pieces into a depth buffer. Only the run of each row that a piece covers is visited."""
    rows, columns = top.shape
    one, half, tiny = np.float32(1), np.float32(0.5), np.float32(1e-6)
    middle = np.float32(forms.shape[1] - 1.01) * half
    for n in range(len(table)):
        piece = table[n]
        x0 = piece[0] - half
        y0 = piece[1] - half
        cosine = piece[4]
        sine = piece[5]
        form = int(piece[6])
        ux, uy, vx, vy = cosine / piece[2], sine / piece[2], -sine / piece[3], cosine / piece[3]
        per_u = one / (ux if abs(ux) > tiny else tiny)
        per_v = one / (vx if abs(vx) > tiny else tiny)
        reach = abs(sine) * piece[2] + abs(cosine) * piece[3]
        base, lean_u, lean_v, thickness = piece[7], piece[8], piece[9], piece[10]
        first = int(np.ceil(y0 - reach))
        y = (first - 1) % rows
        for row in range(first, int(np.floor(y0 + reach)) + 1):
            y, dy = y + 1 if y + 1 < rows else 0, np.float32(row) - y0
            by_u, by_v = -uy * dy * per_u, -vy * dy * per_v
            start = int(np.ceil(x0 + max(by_u - abs(per_u), by_v - abs(per_v))))
            stop = int(np.floor(x0 + min(by_u + abs(per_u), by_v + abs(per_v))))
            x = start - 1 if 0 < start <= columns else (start - 1) % columns
            for column in range(start, stop + 1):
                x, dx = x + 1 if x + 1 < columns else 0, np.float32(column) - x0
                u, v = ux * dx + uy * dy, vx * dx + vy * dy
                floor = base + lean_u * u + lean_v * v
                if floor + thickness > top[y, x] and abs(u) <= one and abs(v) <= one:
                    p, q = (u + one) * middle, (v + one) * middle
                    j, i = int(p), int(q)
                    p, q = p - np.float32(j), q - np.float32(i)
                    upper = forms[form, i, j] * (one - p) + forms[form, i, j + 1] * p
                    lower = forms[form, i + 1, j] * (one - p) + forms[form, i + 1, j + 1] * p
                    value = upper + (lower - upper) * q
                    if value > 0 and floor + thickness * value > top[y, x]:
                        top[y, x], index[y, x] = floor + thickness * value, n
                        us[y, x], vs[y, x], values[y, x] = u, v, value


def rounded(forms: Array) -> Field:
    """Forms with steep sides and a full top, as an ellipsoid has beside a paraboloid."""
    return np.sign(forms) * np.sqrt(abs(forms))


def chip_forms(canvas: Canvas, count: int = 12) -> Field:
    """Broken stones: convex shapes with steep sides and a few flat faces on top."""
    sides = 7
    angle = (np.arange(sides) + uniform(canvas, count, sides)) * (TURN / sides)
    reach = uniform(canvas, count, sides, low=0.55, high=0.85)
    steep = uniform(canvas, count, sides, low=1.3, high=4)
    planes = np.stack([-np.cos(angle) * steep, -np.sin(angle) * steep, reach * steep], -1)
    tops = uniform(canvas, count, 3, 3, low=-0.55, high=0.55) * [1, 1, 0.2] + [0, 0, 0.85]
    a, b, c = np.hstack([planes, tops]).astype(np.float32).T[..., None, None]
    return np.minimum((a * FORM_U + b * FORM_V + c).min(0), np.minimum(4 * OVAL, 1))


def pebble_forms(canvas: Canvas, count: int = 12) -> Field:
    """Worn stones: ellipsoids that are a little lopsided."""
    a, b, c, d = uniform(canvas, 4, count, 1, 1, low=-1, high=1)
    u, v = FORM_U, FORM_V
    bulge = 0.22 * (a * u * (u * u - 3 * v * v) + b * v * (3 * u * u - v * v)) + 0.2 * c * u * v
    return rounded(1 - 1.3 * (u * u + v * v) + bulge + 0.6 * (d + 0.5) * (u * v) ** 2)


def blade_forms(width: float = 0.3, taper: float = 1) -> Field:
    """Curved strands that take up `width` of a piece, and narrow towards u = 1 by `taper`."""
    bend = np.linspace(-1, 1, 7, dtype=np.float32)[:, None, None] * (1 - width)
    across = (FORM_V - bend * (2 * FORM_U**2 - 1)) / width
    outline = 1 - taper * ((FORM_U + 1) / 2) ** 3 - across**2
    return np.minimum(outline, 12 * (1 - abs(FORM_U)) - 0.1)


def strands(
    canvas: Canvas,
    count: float,
    reach: float,
    width: Field,
    heap: float,
    angle: Field = None,
    spread: float = 0.5,
    taper: float = 1,
    rise: float = 0.2,
    thriving: Field = None,
) -> Pieces:
    """Blades, hairs or fibres, piled `heap` high.

    `angle` is a field, or None for any direction. `thriving` is a field of the share that grow.
    """
    places = strewn(canvas, count)
    size, lift, turn, chance = uniform(canvas, 4, len(places[0]))
    if angle is not None:
        angle = value_at(canvas, whole(canvas, angle), places) + spread * (2 * turn - 1)
    radius, forms = reach * (0.5 + 0.7 * size), blade_forms(0.4, taper)
    if thriving is not None:
        width = np.where(chance < value_at(canvas, thriving, places), width, 1e-9)
    return scatter(
        canvas,
        forms,
        places,
        radius,
        aspect=radius * 0.8 / width,
        angle=angle,
        thickness=0.25,
        lift=heap * lift,
        rise=rise,
    )

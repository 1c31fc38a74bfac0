"""Pictures as vision laboratories draw them, each with the ratings that it plainly has.

The ratings are model-labelled from each picture's parameters, and are not people's. A scale on
which a picture has no plain place is left out. "texture" is 1 or 0.
"""

import cv2
import numpy as np

SIDE = 512
ROWS, COLUMNS = (np.indices((SIDE, SIDE)) + 0.5) / SIDE - 0.5
PERIODIC = {"texture": 1, "repetitive": 8.7, "regular": 8.9, "random": 1.1, "uniform": 8.6}
SHAPES = ("dot", "dot", "dot", "square", "ring", "bar", "cross", "ell", "gabor", "triangle", "blob")


def between(generator, low, high):
    return float(np.exp(generator.uniform(np.log(low), np.log(high))))


def sized(count):
    """For this many elements across."""
    return {"coarse": 11.5 - 1.6 * np.log2(count), "density": 1.6 * np.log2(count) - 0.8}


def turned(generator, upright=0.5):
    angle = generator.integers(4) * np.pi / 2
    angle += (generator.random() > upright) * generator.uniform(0, np.pi / 2)
    cosine, sine = np.cos(angle), np.sin(angle)
    return ROWS * cosine + COLUMNS * sine + 0.5, COLUMNS * cosine - ROWS * sine + 0.5


def wave(places, generator):
    """A sine, a square wave or thin lines, from 0 to 1."""
    sine, kind = np.sin(2 * np.pi * (places + generator.random())), generator.integers(3)
    return 0.5 + sine / 2 if kind == 0 else 1.0 * (sine > (0 if kind == 1 else 0.85))


def grating(generator):
    count = between(generator, 3, 64)
    plain = {"granular": 1.2, "rough": 1.8, "complexity": 1.6}
    return wave(count * turned(generator)[0], generator), PERIODIC | plain | sized(1.3 * count)


def checkerboard(generator):
    count, (y, x) = round(between(generator, 4, 64)), turned(generator, 0.75)
    plain = {"granular": 1.8, "rough": 1.9, "complexity": 2.3}
    return (np.floor(count * y) + np.floor(count * x)) % 2, PERIODIC | plain | sized(count)


def plaid(generator):
    count, (y, x) = between(generator, 4, 48), turned(generator)
    first, second = wave(count * y, generator), wave(count * x, generator)
    picture = (first + second) / 2 if generator.random() < 0.6 else np.maximum(first, second)
    return picture, PERIODIC | {"granular": 2.2, "rough": 2, "complexity": 2.6} | sized(1.2 * count)


def tiles(generator):
    """Square tiles or bricks, perhaps of unequal tones."""
    count, (y, x) = round(between(generator, 3, 32)), turned(generator, 0.9)
    length = generator.choice([1, 1, 2, 3])
    y = count * y
    x = count * x / length + (length > 1) * np.floor(y) / 2
    joint = generator.uniform(0.03, 0.14)
    tones = 1 - generator.choice([0, 0.15, 0.3]) * generator.random((97, 89))
    picture = tones[np.int_(np.floor(y)) % 97, np.int_(np.floor(x)) % 89]
    picture *= (y % 1 > joint) & (x % 1 > joint / length)
    plain = {"granular": 1.7, "rough": 2.3, "complexity": 2.6, "uniform": 8}
    return picture, PERIODIC | plain | sized(count / length**0.5)


def stamp(shape, radius, angle):
    reach = int(1.5 * radius) + 2
    rows, columns = np.mgrid[-reach : reach + 1, -reach : reach + 1] / radius
    y = rows * np.cos(angle) + columns * np.sin(angle)
    x = columns * np.cos(angle) - rows * np.sin(angle)
    far, box = np.hypot(y, x), np.maximum(abs(y), abs(x))
    if shape in ("gabor", "blob"):
        return np.exp(-2.5 * far**2) * (np.sin(9 * y) if shape == "gabor" else 1)
    inside = {
        "dot": 1 - far,
        "square": 0.9 - box,
        "ring": 0.2 - abs(far - 0.8),
        "bar": np.minimum(0.2 - abs(y), 1.1 - abs(x)),
        "cross": np.minimum(0.2 - np.minimum(abs(y), abs(x)), 1 - box),
        "ell": np.minimum(np.maximum(y, x) - 0.55, 0.9 - box),
        "triangle": np.minimum(0.6 - y, 0.55 + y / 2 - 0.87 * abs(x)),
    }[shape]
    return (inside * radius + 0.5).clip(0, 1)


def stamped(shape, places, radii, angles):
    margin = int(1.5 * np.max(radii)) + SIDE // 3
    canvas = np.zeros((SIDE + 2 * margin,) * 2)
    for (y, x), radius, angle in zip(places, radii, angles, strict=True):
        mark = stamp(shape, radius, angle)
        top, left = (int(at * SIDE) + margin - len(mark) // 2 for at in (y, x))
        part = canvas[top : top + len(mark), left : left + len(mark)]
        part[:] = np.where(abs(mark) > abs(part), mark, part)
    picture = canvas[margin:-margin, margin:-margin]
    return 0.5 + picture / 2 if shape == "gabor" else picture


def elements(generator):
    """Marks on a lattice, jittered, or scattered; alike or of many sizes and directions."""
    count, shape = between(generator, 4.5, 40), generator.choice(SHAPES)
    disorder = generator.choice([0, generator.uniform(0.1, 0.9), 1, 1])
    places = np.indices((int(count) + 1,) * 2).reshape(2, -1).T + 0.5
    places[:, 1] -= generator.choice([0, 0.5]) * (places[:, 0] // 1 % 2)
    places += disorder * generator.uniform(-0.5, 0.5, places.shape)
    places = generator.random((round(count**2), 2)) if disorder == 1 else places / count
    fill, variety = generator.uniform(0.1, 0.4), generator.choice([0, 0, 0, 0.5]) * (disorder > 0)
    radii = np.maximum(1.5, fill * SIDE / count * np.exp(generator.normal(0, variety, len(places))))
    spin = (shape not in ("dot", "ring", "blob")) * (generator.random() < 0.5)
    angles = generator.choice([0, generator.uniform(0, 3)]) + spin * generator.uniform(
        0, 7, len(radii)
    )
    size = 0.5 * SIDE / radii.mean()
    ratings = {
        "texture": 1,
        "regular": 8.8 - 7 * disorder**0.8 - spin * (1 - disorder),
        "random": 1.2 + 6.5 * disorder**0.8 + spin * (1.5 - disorder),
        "repetitive": 8.8 - 1.4 * disorder - 4 * variety - 0.6 * spin,
        "uniform": 8.5 - 2 * disorder - 2 * variety,
        "rough": 2 + 0.35 * np.log2(count / 4) * (1 + disorder),
        "complexity": 2.2 + 1.2 * disorder + spin + 1.5 * variety + 0.3 * np.log2(count / 4),
        "coarse": sized(np.sqrt(size * count))["coarse"],
        "density": sized(count)["density"] + 4 * (fill - 0.35),
    }
    if shape in ("dot", "blob"):
        ratings["granular"] = 2 + np.log2(count) + disorder / 2
    return stamped(shape, places, radii, angles), ratings


def filtered_noise(generator, amplitudes):
    y, x = np.meshgrid(*[np.fft.fftfreq(SIDE, 1 / SIDE)] * 2, indexing="ij")
    spectrum = np.fft.fft2(generator.normal(size=y.shape))
    noise = np.fft.ifft2(
        spectrum * amplitudes(np.maximum(np.hypot(y, x), 0.8), np.arctan2(y, x))
    ).real
    return (0.5 + (noise - noise.mean()) / noise.std() / generator.uniform(5, 8)).clip(0, 1)


NOISE = {"texture": 1, "regular": 1.4, "random": 8.4}


def power_law(generator):
    """From white noise to smooth clouds. Its amplitude falls as 1/f at a slope of 1."""
    slope = generator.choice([0, 1, 1, generator.uniform(0, 2.2), generator.uniform(0.8, 2)])
    by_slope = {
        "granular": (7, 5, 2.3, 1.3, 1.1),
        "rough": (6.2, 5.8, 4.3, 2.4, 1.2),
        "coarse": (1, 2.2, 5, 7.2, 8.6),
        "density": (8.9, 8, 5.5, 3, 1.5),
        "uniform": (8.8, 8, 5.5, 3.5, 2.5),
        "complexity": (3.8, 4.4, 4.6, 3.2, 2),
        "repetitive": (2.8, 2.3, 1.7, 1.4, 1.2),
    }
    ratings = {n: np.interp(slope, (0, 0.5, 1, 1.5, 2), v) for n, v in by_slope.items()}
    ratings = NOISE | ratings | ({"texture": np.nan} if slope > 1.5 else {})
    return filtered_noise(generator, lambda f, _: f**-slope), ratings


def band_noise(generator):
    cycles, way = between(generator, 4, 80), generator.uniform(0, np.pi)
    focus = generator.choice([0, 0, between(generator, 2, 30)])

    def amplitudes(f, angle):
        return np.exp(-2 * np.log2(f / cycles) ** 2 - focus * np.sin(angle - way) ** 2)

    ratings = NOISE | sized(1.3 * cycles) | {"regular": 2.3, "rough": np.log2(cycles) - 0.3}
    ratings |= (
        {"granular": 1.6, "random": 6.3} if focus else {"granular": 1.3 * np.log2(cycles) - 0.8}
    )
    return filtered_noise(generator, amplitudes), ratings


def mosaic(generator):
    """Cells of flat tones."""
    count = between(generator, 5, 40)
    seeds = np.uint8(generator.random((SIDE, SIDE)) > (count / SIDE) ** 2)
    cells = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 5)[1]
    ratings = {"texture": 1, "regular": 2, "random": 7.5, "rough": 1.5 + 0.4 * np.log2(count)}
    return generator.random(cells.max() + 1)[cells], ratings | sized(count)


def lone_things(generator):
    """One mark on a plain ground, or two or three."""
    count = generator.choice([1, 1, 1, 2, 3])
    shape = generator.choice([*SHAPES, "square"])
    spread = generator.choice([0, 0.2]) if count == 1 else 0.3
    places = 0.5 + generator.uniform(-spread, spread, (count, 2))
    radii = np.full(count, between(generator, 0.05, 0.38 / count**0.6) * SIDE)
    angles = np.full(count, generator.choice([0, generator.uniform(0, 3)]))
    return stamped(shape, places, radii, angles), LONE


def gabor_patch(generator):
    """A grating seen through a Gaussian or a round window."""
    width, far = generator.uniform(0.05, 0.19), np.hypot(ROWS, COLUMNS)
    window = np.exp(-((far / width) ** 2) / 2) if generator.random() < 0.85 else far < 1.3 * width
    places = between(generator, 0.5, 3.5) / width * turned(generator)[0] + generator.random()
    known = {name: LONE[name] for name in ("texture", "rough", "granular", "uniform", "random")}
    return 0.5 + window * np.sin(2 * np.pi * places) / 2, known | {"complexity": 1.8}


LONE = {"texture": 0, "repetitive": 1.3, "granular": 1.1, "rough": 1.2, "density": 1.1}
LONE |= {"complexity": 1.4, "coarse": 8.4, "uniform": 2.5, "random": 1.8}


def plain_field(generator):
    """An edge, a ramp or nothing."""
    y, kind = turned(generator)[0], generator.integers(3)
    picture = (1.0 * (y > generator.uniform(0.3, 0.7)), y.clip(0, 1), y * 0 + generator.random())[
        kind
    ]
    ratings = {"complexity": 1.05, "rough": 1, "random": 1.2, "uniform": (1.5, 3, 9)[kind]}
    return picture, LONE | ratings | {"coarse": np.nan}


def two_textures(generator):
    first, second = (generator.choice(TEXTURES)(generator)[0] for _ in range(2))
    faint = second.mean() + 0.2 * (second - second.mean())
    return np.where(turned(generator, 0.9)[0] < 0.5, first, faint), {"uniform": 2.2}


TEXTURES = (grating, checkerboard, plaid, tiles, elements, power_law, band_noise, mosaic)
FAMILIES = (
    *TEXTURES,
    *(elements, elements, elements, grating, checkerboard, power_law),
    *(lone_things, lone_things, gabor_patch, plain_field, two_textures),
)


def laboratory_picture(number):
    """A picture of a family in turn, in any tones, at any size; and its ratings."""
    generator = np.random.default_rng([1, number])
    pattern, ratings = FAMILIES[number % len(FAMILIES)](generator)
    span = generator.choice([1, generator.uniform(0.25, 1)])
    middle = generator.choice([0.5, generator.uniform(span / 2, 1 - span / 2)])
    ends = generator.permutation([middle - span / 2, middle + span / 2])
    if generator.random() < 0.2:
        ends = (ends[:, None] + generator.uniform(-0.3, 0.3, (2, 3))).clip(0, 1)
        pattern = pattern[..., None]
    picture = np.float32(ends[0] + pattern * (ends[1] - ends[0]))
    side = int(generator.choice([256, 256, 512, generator.integers(200, 512)]))
    method = generator.choice([cv2.INTER_AREA, cv2.INTER_NEAREST])
    picture = cv2.resize(picture, (side, side), interpolation=int(method))
    picture += generator.choice([0, 0, 0, 0.01]) * generator.normal(size=picture.shape).astype("f4")
    return np.rint(picture.clip(0, 1) * 255) / 255, ratings

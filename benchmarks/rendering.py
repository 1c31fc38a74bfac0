"""Our renderers beside Mitsuba's path tracer: matt at 512x512, and glossy at 256x256.

Mitsuba's LLVM variant needs a libLLVM in DRJIT_LIBLLVM_PATH. Its scene is built beforehand: a mesh
through the pixels' centres, with enough of the neighbouring tiles to shade and light the edges.
Errors are the root mean square difference from its converged picture, over that picture's mean.
Glossy pictures are compared after their highlights are rolled off, as they are for display.
"""

import argparse
import time
from functools import partial

import mitsuba as mi
import numpy as np
from common import header, median_seconds, row

import texturist as tx
from texturist.images.colour import from_linear
from texturist.rendering.glossy import lights, rolled_off
from texturist.rendering.relief import as_relief

SIDE, MARGIN, ALBEDO, SLANT, TILT = 512, 96, 0.8, 45, 135
SURFACES = [
    ("perlin", {"octaves": 4}),
    ("cellular", {"feature": "domes"}),
    ("reaction-diffusion", {}),
]
GLOSSY_SIDE, SKY = 256, 0.35
FINISHES = {  # the linear albedo, the roughness and the metalness
    "matt": (0.5, 0.9, 0),
    "glazed": (0.2, 0.3, 0),
    "rough metal": (0.8, 0.6, 1),
    "polished metal": (0.8, 0.3, 1),
}


def scene_of(heights, bsdf, sky=None):
    """Lengths are in pixels, with y up."""
    side = len(heights)
    z = np.pad(heights, MARGIN, "wrap")
    rows, columns = np.indices(z.shape) - (len(z) - 1) / 2
    index = np.arange(z.size).reshape(z.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    properties = mi.Properties()
    properties["bsdf"] = mi.load_dict(bsdf)
    mesh = mi.Mesh("relief", z.size, 2 * a.size, has_vertex_normals=True, props=properties)
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"] = np.stack([columns, -rows, z], -1).astype(np.float32).ravel()
    buffers["faces"] = np.stack([a, b, c, a, c, d], -1).astype(np.uint32).ravel()
    buffers.update()
    towards, sun, glow = lights(SLANT, TILT, sky or 0)
    towards, power = towards.astype(float), np.pi * (sun if sky else 1)
    emitters = {"light": {"type": "directional", "direction": list(-towards), "irradiance": power}}
    if sky:  # the map's pole, its y axis, points at the light
        rings = glow * (1 + np.cos(np.linspace(0, np.pi, 64)))
        radiance = mi.Bitmap(np.tile(rings[:, None, None], (1, 128, 3)).astype(np.float32))
        turn = mi.ScalarTransform4f().look_at([0, 0, 0], np.cross(towards, [1, 0, 0]), towards)
        emitters["sky"] = {"type": "envmap", "bitmap": radiance, "to_world": turn}
    view = mi.ScalarTransform4f().look_at([0, 0, side], [0, 0, 0], [0, 1, 0])
    film = {
        "type": "hdrfilm",
        "pixel_format": "luminance",
        "width": side,
        "height": side,
        "rfilter": {"type": "box"},
    }
    return mi.load_dict(
        {
            "type": "scene",
            "integrator": {"type": "path"},
            "sensor": {
                "type": "orthographic",
                "to_world": view.scale([side / 2, side / 2, 1]),
                "film": film,
            },
            **emitters,
            "relief": mesh,
        }
    )


def traced(scene, passes):
    """The mean of some passes, and the seconds that one takes."""
    pictures, times = [], []
    for seed in range(passes):
        start = time.perf_counter()
        pictures.append(np.array(mi.render(scene, spp=256, seed=seed))[..., 0])
        times.append(time.perf_counter() - start)
    return np.mean(pictures, 0), min(times)


def error(picture, reference):
    return float(100 * np.sqrt(np.mean((picture - reference) ** 2)) / reference.mean())


def matt(passes):
    header("surface", "ours, s", "Mitsuba, s", "times faster", "our error, %", "direct light's, %")
    pictures = []
    for model, options in SURFACES:
        height = tx.generate(model, (SIDE, SIDE), seed=12, **options)
        bsdf = {"type": "diffuse", "reflectance": ALBEDO}
        reference, theirs = traced(scene_of(as_relief(height, None, True).heights, bsdf), passes)
        ours = partial(tx.render, height, SLANT, TILT, albedo=ALBEDO, linear=True)
        (seconds,), ways = median_seconds(ours), [ours(), ours(mode="direct")]
        pictures.append(np.hstack([reference, *ways]))
        row(model, seconds, theirs, theirs / seconds, *(error(each, reference) for each in ways))
    tx.write("build/rendering.png", np.vstack(pictures).clip(0, 1) ** (1 / 2.2))


def glossy_cases(seed, passes):
    """Each surface and finish, as maps, with Mitsuba's picture and time."""
    for model, options in SURFACES:
        height = tx.generate(model, (GLOSSY_SIDE, GLOSSY_SIDE), seed=seed, **options)
        relief = as_relief(height, None, True)
        for finish, (albedo, roughness, metalness) in FINISHES.items():
            colour = np.full((*height.shape, 3), from_linear(np.float32(albedo)))
            settings = {"depth": relief.depth, "roughness": roughness, "metalness": metalness}
            bsdf = {"base_color": albedo, "roughness": roughness, "metallic": float(metalness)}
            scene = scene_of(relief.heights, {"type": "principled", **bsdf}, SKY)
            yield model, finish, tx.MaterialMaps(colour, height, **settings), *traced(scene, passes)


def glossy(passes):
    header("surface", "finish", "error, %", "of the mean, %", "r")
    pictures = []
    for model, finish, maps, reference, _ in glossy_cases(12, passes):
        ours = rolled_off(maps.lit(SLANT, TILT, sky=SKY, linear=True)[..., 0])
        reference = rolled_off(reference)
        pictures.append(np.vstack([reference, ours]))
        bias = float(100 * (ours.mean() / reference.mean() - 1))
        r = np.corrcoef(ours.ravel(), reference.ravel())[0, 1]
        row(model, finish, error(ours, reference), bias, r)
    sheet = np.vstack([np.hstack(each) for each in np.split(np.array(pictures), len(SURFACES))])
    tx.write("build/glossy.png", from_linear(sheet))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passes", type=int, default=4, help="of 256 samples, for the reference")
    parser.add_argument("--only", choices=["matt", "glossy"])
    given = parser.parse_args()
    mi.set_variant("llvm_ad_mono")
    for part in (matt, glossy):
        if given.only in (None, part.__name__):
            part(given.passes)


if __name__ == "__main__":
    main()

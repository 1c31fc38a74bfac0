"""Our renderer beside Mitsuba's path tracer, at 512x512 and an albedo of 0.8.

Mitsuba's LLVM variant needs a libLLVM in DRJIT_LIBLLVM_PATH. Its scene is built beforehand: a mesh
through the pixels' centres, with enough of the neighbouring tiles to shade and light the edges.
Errors are the root mean square difference from its converged picture, over that picture's mean.
"""

import argparse
import time
from functools import partial

import mitsuba as mi
import numpy as np
from common import header, median_seconds, row

import texturist as tx
from texturist.rendering.relief import as_relief

SIDE, MARGIN, ALBEDO, SLANT, TILT = 512, 96, 0.8, 45, 135
SURFACES = [
    ("perlin", {"octaves": 4}),
    ("cellular", {"feature": "domes"}),
    ("reaction-diffusion", {}),
]


def scene_of(heights):
    """Lengths are in pixels, with y up."""
    z = np.pad(heights, MARGIN, "wrap")
    rows, columns = np.indices(z.shape) - (len(z) - 1) / 2
    index = np.arange(z.size).reshape(z.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    properties = mi.Properties()
    properties["bsdf"] = mi.load_dict({"type": "diffuse", "reflectance": ALBEDO})
    mesh = mi.Mesh("relief", z.size, 2 * a.size, has_vertex_normals=True, props=properties)
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"] = np.stack([columns, -rows, z], -1).astype(np.float32).ravel()
    buffers["faces"] = np.stack([a, b, c, a, c, d], -1).astype(np.uint32).ravel()
    buffers.update()
    slant, tilt = np.radians([SLANT, TILT])
    towards = np.array([np.sin(slant) * np.cos(tilt), np.sin(slant) * np.sin(tilt), np.cos(slant)])
    view = mi.ScalarTransform4f().look_at([0, 0, SIDE], [0, 0, 0], [0, 1, 0])
    film = {
        "type": "hdrfilm",
        "pixel_format": "luminance",
        "width": SIDE,
        "height": SIDE,
        "rfilter": {"type": "box"},
    }
    return mi.load_dict(
        {
            "type": "scene",
            "integrator": {"type": "path"},
            "sensor": {
                "type": "orthographic",
                "to_world": view.scale([SIDE / 2, SIDE / 2, 1]),
                "film": film,
            },
            "light": {"type": "directional", "direction": list(-towards), "irradiance": np.pi},
            "relief": mesh,
        }
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passes", type=int, default=4, help="of 256 samples, for the reference")
    passes = parser.parse_args().passes
    mi.set_variant("llvm_ad_mono")
    header("surface", "ours, s", "Mitsuba, s", "times faster", "our error, %", "direct light's, %")
    pictures = []
    for model, options in SURFACES:
        height = tx.generate(model, (SIDE, SIDE), seed=12, **options)
        scene, theirs, times = scene_of(as_relief(height, None, True).heights), [], []
        for seed in range(passes):
            start = time.perf_counter()
            theirs.append(np.array(mi.render(scene, spp=256, seed=seed))[..., 0])
            times.append(time.perf_counter() - start)
        ours = partial(tx.render, height, SLANT, TILT, albedo=ALBEDO, linear=True)
        (seconds,), reference = median_seconds(ours), np.mean(theirs, 0)
        pictures.append(np.hstack([reference, ours(), ours(mode="direct")]))
        errors = np.sqrt(np.mean((np.hsplit(pictures[-1], 3)[1:] - reference) ** 2, (1, 2)))
        row(
            model,
            seconds,
            min(times),
            min(times) / seconds,
            *(100 * errors / reference.mean()).tolist(),
        )
    tx.write("build/rendering.png", np.vstack(pictures).clip(0, 1) ** (1 / 2.2))


if __name__ == "__main__":
    main()

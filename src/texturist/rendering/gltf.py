"""Writing a material's maps as a glTF 2.0 scene that holds one flat rectangle."""

import base64
import json
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

import numpy as np

from texturist.core.arrays import Picture
from texturist.core.files import replacing
from texturist.core.version import VERSION
from texturist.images.transparency import alpha_of

_FLOAT, _VERTICES, _STRIP, _REPEAT, _LINEAR, _TRILINEAR = 5126, 34962, 5, 10497, 9729, 9987


def write_gltf(path: Path, maps: Mapping[str, Path], albedo: Picture, depth: float) -> None:
    """Write a glTF file that refers to maps in its folder.

    The normals must follow OpenGL's convention. The rectangle is one unit wide. glTF reads
    occlusion from the red channel and roughness from the green one, so grey maps serve for both.
    Metalness is in the blue one, so a material with metal needs the packed map, "orm". glTF has
    no place for heights, so their file and depth go into the material's extras.
    """
    shape = albedo.shape
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])  # in the picture, from its top left
    attributes = {
        "POSITION": np.column_stack([(corners - 0.5) * (1, -shape[0] / shape[1]), np.zeros(4)]),
        "NORMAL": np.tile([0, 0, 1], (4, 1)),
        "TANGENT": np.tile([1, 0, 0, 1], (4, 1)),
        "TEXCOORD_0": corners,
    }
    data, views, accessors = b"", [], []
    for place, values in enumerate(each.astype("<f4") for each in attributes.values()):
        views.append(
            {"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes, "target": _VERTICES}
        )
        ends = {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
        accessors.append(
            {
                "bufferView": place,
                "componentType": _FLOAT,
                "count": 4,
                "type": f"VEC{values.shape[1]}",
                **ends,
            }
        )
        data += values.tobytes()
    is_packed = "orm" in maps
    kinds = ("albedo", "normal", *(["orm"] if is_packed else ["ao", "roughness"]))
    texture = {kind: {"index": place} for place, kind in enumerate(kinds)}
    primitive = {
        "attributes": {name: n for n, name in enumerate(attributes)},
        "mode": _STRIP,
        "material": 0,
    }
    material = {
        "name": path.stem,
        "pbrMetallicRoughness": {
            "baseColorTexture": texture["albedo"],
            "metallicRoughnessTexture": texture["orm" if is_packed else "roughness"],
            "metallicFactor": int(is_packed),
        },
        "normalTexture": texture["normal"],
        "occlusionTexture": texture["orm" if is_packed else "ao"],
        "extras": {"height": maps["height"].name, "depth": depth},
        **_transparency(alpha_of(albedo)),
    }
    scene = {
        "asset": {"version": "2.0", "generator": f"texturist {VERSION}"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "name": path.stem}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [material],
        "textures": [{"source": place, "sampler": 0} for place in range(len(kinds))],
        "images": [{"uri": quote(maps[kind].name, errors="surrogateescape")} for kind in kinds],
        "samplers": [
            {"wrapS": _REPEAT, "wrapT": _REPEAT, "magFilter": _LINEAR, "minFilter": _TRILINEAR}
        ],
        "buffers": [
            {
                "byteLength": len(data),
                "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode(),
            }
        ],
        "bufferViews": views,
        "accessors": accessors,
    }
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(scene, indent=1) + "\n")


def _transparency(alpha: Picture | None) -> dict[str, object]:
    """A mask needs no sorting, but breaks up a material that is mostly faint, such as a web."""
    if alpha is None:
        return {}
    is_faint = np.count_nonzero(alpha > 0.1) > 3 * np.count_nonzero(alpha > 0.9)
    return {"alphaMode": "BLEND" if is_faint else "MASK", "doubleSided": True}

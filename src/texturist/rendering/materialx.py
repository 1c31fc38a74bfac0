"""Writing a MaterialX document that feeds a material's maps to a Standard Surface."""

import re
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from texturist.core.files import replacing

_VERSION = "1.38"  # later libraries upgrade it as they read, and earlier ones cannot read theirs


def write_materialx(path: Path, maps: Mapping[str, Path], depth: float) -> None:
    """Write a document that refers to maps in its folder. The normals must be OpenGL's.

    The displacement suits a tile whose shorter side is one unit long. A Standard Surface has no
    input for occlusion, which its renderers compute.
    """
    document = Element("materialx", version=_VERSION, colorspace="lin_rec709")
    name = "M_" + re.sub(r"\W", "_", path.stem, flags=re.ASCII)

    def node(category: str, role: str, kind: str, **inputs: Element | float) -> Element:
        element = SubElement(document, category, name=f"{name}{role}", type=kind)
        for port, source in inputs.items():
            if isinstance(source, Element):
                link = {"type": source.attrib["type"], "nodename": source.attrib["name"]}
            else:
                link = {"type": "float", "value": f"{source:.6g}"}
            SubElement(element, "input", {"name": port, **link})
        return element

    def image(role: str, kind: str = "float") -> Element:
        element = node("image", f"_{role}", kind)
        file = SubElement(element, "input", name="file", type="filename", value=maps[role].name)
        if role == "albedo" and maps[role].suffix != ".exr":
            file.set("colorspace", "srgb_texture")
        return element

    inputs = {
        "base_color": image("albedo", "color3"),
        "specular_roughness": image("roughness"),
        "normal": node("normalmap", "_bent", "vector3", **{"in": image("normal", "vector3")}),
    }
    if "metalness" in maps:
        inputs["metalness"] = image("metalness")
    if "opacity" in maps:
        inputs["opacity"] = node("convert", "_cover", "color3", **{"in": image("opacity")})
    surface = node("standard_surface", "_surface", "surfaceshader", base=1, **inputs)
    relief = node(
        "displacement", "_relief", "displacementshader", displacement=image("height"), scale=depth
    )
    node("surfacematerial", "", "material", surfaceshader=surface, displacementshader=relief)
    ElementTree.indent(document)
    with replacing(path) as temporary:
        temporary.write_bytes(ElementTree.tostring(document, "utf-8", xml_declaration=True) + b"\n")

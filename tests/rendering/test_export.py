"""Each target's files, as the target's own reader sees them where that can be installed."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import OpenImageIO
import pytest

import texturist as tx
from texturist.cli.main import main
from texturist.images.colour import to_linear
from texturist.rendering.export import FORMATS, TARGETS

# bpy needs an older NumPy than ours, so it usually has an environment of its own.
BLENDER = os.environ.get("BLENDER_PYTHON", sys.executable if find_spec("bpy") else None)
VALIDATOR = Path(
    os.environ.get(
        "GLTF_VALIDATOR", Path(__file__).parents[2] / ".venv/node_modules/gltf-validator"
    )
)


@pytest.fixture(scope="module")
def maps():
    """Gentle waves in which every map differs, with metal on the left and one hole."""
    y, x = np.mgrid[:64, :64] / 64
    return tx.MaterialMaps(
        np.dstack([0.4 + 0.4 * x, 0.8 - 0.4 * y, np.full_like(x, 0.5)]),
        0.5 + 0.25 * np.sin(6 * np.pi * y) + 0.25 * np.sin(4 * np.pi * x),
        depth=0.04,
        roughness=0.45 + 0.3 * y,
        metalness=x < 0.4,
        opacity=np.hypot(x - 0.7, y - 0.3) > 0.1,
    )


def stored(path):
    """A file's values as they are, without the premultiplying that is usual for alpha."""
    settings = OpenImageIO.ImageSpec()
    settings["oiio:UnassociatedAlpha"] = 1
    file = OpenImageIO.ImageInput.open(str(path), settings)
    values = file.read_image("float").squeeze()
    file.close()
    return values


def status_of(line):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    return stop.value.code


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("target", [None, *TARGETS])
def test_each_file_holds_its_maps(maps, target, format):
    if (target, format) in {("godot", "tif"), ("gltf", "tif"), ("gltf", "exr")}:
        with pytest.raises(tx.TexturistError, match="must be png"):
            maps.save("out", "m", target=target, format=format)
        assert not Path("out").exists()
        return
    albedo = maps.albedo
    if format == "exr":
        albedo = np.dstack([to_linear(albedo[..., :3]), maps.opacity])
    orm = np.dstack([maps.ao, maps.roughness, maps.metalness])
    mask = np.dstack([maps.metalness, maps.ao, np.ones((64, 64)), 1 - maps.roughness])
    flipped = maps.normal * [1, -1, 1] + [0, 1, 0]
    three = {"m_albedo": albedo, "m_height": maps.height, "m_normal": maps.normal}
    five = three | {"m_ao": maps.ao, "m_roughness": maps.roughness}
    separate = five | {"m_metalness": maps.metalness, "m_opacity": maps.opacity}
    separate["m_albedo"] = albedo[..., : 3 if format == "exr" else 4]
    wanted = {
        "gltf": five | {"m_orm": orm},
        "godot": three | {"m_orm": orm},
        "unity": {"m_BaseMap": albedo, "m_Height": maps.height, "m_Normal": maps.normal}
        | {"m_MaskMap": mask},
        "unreal": {"T_m_BC": albedo, "T_m_H": maps.height, "T_m_N": flipped, "T_m_ORM": orm},
    }.get(target, separate)
    paths = maps.save("out", "m", target=target, format=format)
    assert set(paths) == set(Path("out").glob("[!.]*"))
    images = {path.stem: stored(path) for path in paths if path.suffix == f".{format}"}
    assert list(images) == list(wanted)
    for place, name in enumerate(wanted):
        np.testing.assert_allclose(
            images[name], wanted[name], atol=1e-5 if place in (1, 2) else 2e-3
        )


def test_a_target_converts_the_normals_and_none_keeps_them(maps):
    directx = maps.replace(normals="directx")
    np.testing.assert_allclose(stored(directx.save("a", "m")[2]), directx.normal, atol=1e-5)
    np.testing.assert_allclose(stored(directx.save_gltf("b", "m")[2]), maps.normal, atol=1e-5)


def test_an_optional_map_is_never_stale_and_the_users_own_is_kept(maps):
    plain = maps.replace(metalness=0, opacity=None)
    assert len(plain.save("a", "m")) == 5
    maps.save("a", "m")
    *_, metalness, opacity = plain.save("a", "m")
    assert (stored(metalness).max(), stored(opacity).min()) == (0, 1)
    tx.write("b/m_metalness.png", np.eye(8))
    assert len(plain.save("b", "m")) == 5
    with pytest.raises(tx.TexturistError, match="is already there"):
        maps.save("b", "m")
    assert stored("b/m_metalness.png").shape == (8, 8)


@pytest.mark.parametrize(
    "verb",
    [
        "render in.png --maps",
        "material in.png --no-grow --no-pick --no-rectify",
        "generate perlin --size 32 --maps",
    ],
)
def test_the_verbs_share_the_flags(gravel, verb, capsys):
    tx.write("in.png", gravel[:96, :96])
    for folder, flags in enumerate(["", "--normals directx", "--for unreal --format exr"]):
        assert status_of(f"{verb} -o {folder} {flags}") == 0
    name = verb.split()[1].removesuffix(".png")
    flipped = stored(f"0/{name}_normal.png") * [1, -1, 1] + [0, 1, 0]
    for path in (f"1/{name}_normal.png", f"2/T_{name}_N.exr"):
        np.testing.assert_allclose(stored(path), flipped, atol=3e-5)
    assert status_of(f"{verb} -o 3 --for gltf --normals directx") == 1
    assert "needs OpenGL's normals" in capsys.readouterr().err
    assert not Path("3").exists()


@pytest.mark.skipif(
    not VALIDATOR.is_dir(), reason="needs Khronos's validator; run 'make validator'"
)
@pytest.mark.parametrize(("changes", "images"), [({}, 3), ({"metalness": 0, "opacity": None}, 4)])
def test_the_gltf_passes_the_validator(maps, changes, images):
    scene = maps.replace(**changes).save_gltf("out", "oak #1 é")[-2]
    script = """
    const [validator, file] = [require(process.argv[1]), process.argv[2]];
    const read = (name) => new Uint8Array(require("fs").readFileSync(name));
    const externalResourceFunction = async (uri) => read("out/" + decodeURIComponent(uri));
    validator.validateBytes(read(file), { externalResourceFunction })
        .then((r) => console.log(JSON.stringify(r)));
    """
    report = json.loads(subprocess.check_output(["node", "-e", script, VALIDATOR, scene]))
    assert report["issues"]["messages"] == []
    assert len(report["info"]["resources"]) == 1 + images


def test_holes_are_masked_and_a_veil_is_blended(maps):
    for opacity, mode in [(maps.opacity, "MASK"), (0.4, "BLEND"), (None, None)]:
        scene = json.loads(maps.replace(opacity=opacity).save_gltf("out", "m")[-2].read_text())
        assert scene["materials"][0].get("alphaMode") == mode


def test_the_materialx_document_names_its_maps(maps):
    *files, document, _ = maps.save("out", "1 oak & é", target="materialx")
    inputs = ElementTree.parse(document).findall("image/input")
    assert {each.get("value") for each in inputs} == {f.name for f in files if "_ao" not in f.name}
    assert [each.get("value") for each in inputs if each.get("colorspace")] == [files[0].name]


@pytest.mark.parametrize("format", ["png", "exr"])
def test_materialx_validates_the_document_and_makes_its_shader(maps, format):
    mx = pytest.importorskip("MaterialX")
    shaders = pytest.importorskip("MaterialX.PyMaterialXGenShader")
    glsl = pytest.importorskip("MaterialX.PyMaterialXGenGlsl")
    path = maps.save("out", "1 oak & é", target="materialx", format=format)[-2]
    document, library, folders = (
        mx.createDocument(),
        mx.createDocument(),
        mx.getDefaultDataSearchPath(),
    )
    mx.readFromXmlFile(document, str(path))
    mx.loadLibraries(mx.getDefaultDataLibraryFolders(), folders, library)
    nodes = document.getNodes()
    document.importLibrary(library)
    assert document.validate() == (True, "")
    assert all(node.getNodeDef() for node in nodes)
    context = shaders.GenContext(generator := glsl.GlslShaderGenerator.create())
    context.registerSourceCodeSearchPath(folders)
    (surface,) = mx.getShaderNodes(document.getMaterialNodes()[0])
    code = generator.generate("oak", surface, context).getSourceCode("pixel")
    for role in ("albedo", "normal", "roughness", "metalness", "opacity"):
        assert f"_{role}_file" in code


@pytest.mark.skipif(not BLENDER, reason="needs bpy; set BLENDER_PYTHON to a Python that has it")
def test_blender_renders_the_gltf_as_we_do_and_recognises_the_maps(maps):
    scene, files = maps.save_gltf("out", "m")[-2], maps.save("maps", "m", target="blender")
    script = Path(__file__).with_name("in_blender.py")
    subprocess.run([BLENDER, "-I", script, scene, "lit.exr", "64", "45", "120"], check=True)
    assert json.loads(Path("sockets.json").read_text()) == [file.name for file in files]
    theirs = stored("lit.exr")
    assert np.mean(abs(theirs[..., 3] - maps.opacity)) < 0.005

    def error(own, tilt=120):
        ours = own.lit(45, tilt, sky=0, linear=True)[..., :3] * maps.opacity[..., None]
        return np.mean(abs(ours - theirs[..., :3])) / theirs[..., :3].mean()

    wrong = [error(maps.replace(metalness=0)), error(maps.replace(roughness=0.6))]
    assert error(maps) < 0.035 < min(*wrong, error(maps, -120), error(maps, 60))

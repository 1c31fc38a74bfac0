"""Run by a Python that has bpy: import a glTF file, and render it from above under a sun.

Arguments: the glTF file, the OpenEXR file to write, its side, and the light's slant and tilt. It
also lists in sockets.json the file that Node Wrangler would give each input from the folder "maps".
"""

import json
import math
import sys
from pathlib import Path

if __name__ == "__main__":
    import bpy  # first, for it makes the next one importable

    # isort: split
    import addon_utils

    source, output, side, slant, tilt = sys.argv[1:]
    slant, tilt = math.radians(float(slant)), math.radians(float(tilt))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=source)
    scene = bpy.context.scene
    plane = bpy.context.selected_objects[0]
    plane.rotation_mode = "XYZ"
    plane.rotation_euler = -math.pi / 2, 0, 0  # glTF's y is up, and Blender's z
    bpy.ops.object.camera_add(location=(0, 0, 2))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 1
    bpy.ops.object.light_add(type="SUN", rotation=(0, slant, tilt))
    bpy.context.object.data.energy, bpy.context.object.data.angle = math.pi / math.cos(slant), 0
    scene.render.engine, scene.render.film_transparent = "CYCLES", True
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 16, False, 0.01
    scene.render.resolution_x = scene.render.resolution_y = int(side)
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = str(Path(output).absolute())
    bpy.ops.render.render(write_still=True)

    addon_utils.enable("node_wrangler", default_set=True)
    from node_wrangler.utils.paths import match_files_to_socket_names

    tags = bpy.context.preferences.addons["node_wrangler"].preferences.principled_tags
    inputs = (
        "base_color",
        "displacement",
        "normal",
        "ambient_occlusion",
        "rough",
        "metallic",
        "alpha",
    )
    sockets = [[name, getattr(tags, name).split(), None] for name in inputs]
    match_files_to_socket_names(list(Path("maps").glob("*.png")), sockets)
    Path("sockets.json").write_text(json.dumps([file for _, _, file in sockets]))

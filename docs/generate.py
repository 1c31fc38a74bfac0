"""Write the parts of the manual that come from the code: the reference pages and the pictures."""

import inspect
import re
import textwrap
from pathlib import Path

import numpy as np
from typer.main import get_command

import texturist as tx
from texturist.cli.main import VERBS, build
from texturist.descriptors.appearance.glossary import MEANINGS
from texturist.descriptors.dense.maps import DENSE
from texturist.descriptors.family import DESCRIPTORS
from texturist.filters.banks import BANKS
from texturist.images.pixels import as_rgb
from texturist.images.validation import covering
from texturist.procedural.family import MODELS
from texturist.reports.boundaries import overlay
from texturist.reports.sheets import labelled_sheet
from texturist.segmentation.detectors import DETECTORS
from texturist.synthesis.family import METHODS

DOCS = Path(__file__).parent
FAMILIES = {
    "Descriptors: `tx.measure`, `texturist measure`": DESCRIPTORS,
    "Dense maps: `tx.feature_maps`, `texturist dense`": DENSE,
    "Filter banks: `tx.filter_bank`, `texturist filters`": BANKS,
    "Procedural models: `tx.generate`, `texturist generate`": MODELS,
    "Synthesis: `tx.synthesize`, `texturist synthesize`": METHODS,
    "Boundaries: `tx.find_boundaries`, `texturist boundaries`": DETECTORS,
}


def options_page():
    lines = [
        "# Formulas and options",
        "",
        "Written by `docs/generate.py` from the code. In the command, `mix_weight` is",
        "`--mix-weight`, and a list is typed with commas: `--radii 1,2`, `--offsets 0:1,-1:1`.",
    ]
    for title, family in FAMILIES.items():
        lines += ["", f"## {title}"]
        for name in family:
            lines += [
                "",
                f"### `{name}`",
                "",
                "```text",
                inspect.getdoc(family.function(name)),
                "```",
            ]
            if parameters := family.parameters(name).values():
                lines += ["", "| option | meaning | range |", "|---|---|---|"]
            lines += [f"| `{each.name}` | {each.summary} | {each.limits} |" for each in parameters]
    lines += ["", "## The measures of `appearance`", "", "| name begins | meaning |", "|---|---|"]
    lines += [f"| `{start}` | {meaning} |" for start, meaning in MEANINGS.items()]
    return "\n".join(lines) + "\n"


def commands_page():
    lines = ["# Command reference", "", "Written by `docs/generate.py` from the code."]
    for verb in VERBS:
        top = get_command(build(verb)).commands[verb]
        for name, command in getattr(top, "commands", {"": top}).items():
            lines += ["", f"## {verb} {name}".rstrip(), "", inspect.cleandoc(command.help)]
            lines += ["", "| argument | meaning | default |", "|---|---|---|"]
            for each in (p for p in command.params if not p.hidden):
                flags = " ".join(each.opts + each.secondary_opts) if each.opts[0][0] == "-" else ""
                shown = f"{flags} {each.metavar or ''}".strip()
                default = "" if each.default is None or each.default is False else each.default
                lines.append(
                    f"| `{shown}` | {each.help} | {'required' if each.required else default} |"
                )
    return "\n".join(lines) + "\n"


def api_page():
    lines = [
        "# Python reference",
        "",
        "Written by `docs/generate.py` from the code. `help(tx.NAME)` adds an example.",
    ]
    for name in sorted(tx.__all__, key=str.casefold):
        thing = getattr(tx, name)
        members = {name: thing}
        if inspect.isclass(thing):
            members |= {
                f"{name}.{n}": m
                for n, m in vars(thing).items()
                if n[0] != "_" and inspect.isfunction(m)
            }
        lines += [
            "",
            f"## {name}",
            "",
            "```text",
            "\n\n".join(entry(*each) for each in members.items()),
            "```",
        ]
    return "\n".join(lines) + "\n"


def entry(name, thing):
    """A signature without its types, and the docstring without its example."""
    call = ""
    if not (inspect.isclass(thing) and issubclass(thing, Exception)):
        own = [
            p
            for p in inspect.signature(thing).parameters.values()
            if p.name[0] != "_" and p.name != "self"
        ]
        call = inspect.Signature([p.replace(annotation=p.empty) for p in own])
    text = re.split(r"\n+(?:Examples\n-|>>> )", inspect.getdoc(thing) or "")[0]
    heading = textwrap.fill(f"tx.{name}{call}", 100, subsequent_indent=" " * 8)
    return f"{heading}\n{textwrap.indent(text, '  ')}".rstrip()


PAGES = {"options.md": options_page, "verbs.md": commands_page, "api.md": api_page}


def draw_designs():
    """Some of the best results and of the worst."""
    requests = ["cracked, brown", "woven, coarse, beige", "starry, gold", "tangled fibres, green"]
    requests += [
        "wood, vertical, brown",
        "marbled, white, black",
        "red bricks",
        "chequered",
        "cloudy",
        "very regular, very random",
    ]
    cells = [(covering(tx.design(words=w)[0].render(), (200, 200)), w, "") for w in requests]
    photos = [tx.read(tx.sample(name)) for name in ("gravel", "grass", "wood", "brick")]
    pairs = [[(covering(photo, (200, 200)), "a photo", "")] for photo in photos]
    for pair, photo in zip(pairs, photos, strict=True):
        best = tx.design(like=photo)[0]
        pair.append((covering(best.render(), (200, 200)), "like it", best.model))
    tx.write(DOCS / "images/words.jpg", labelled_sheet(cells, 5))
    tx.write(DOCS / "images/like.jpg", labelled_sheet([cell for pair in pairs for cell in pair], 4))


def draw_pictures():
    for name in BANKS:
        tx.draw(tx.filter_bank(name), DOCS / "images" / f"{name}.png")
    gravel, brick, grass = (tx.read(tx.sample(n)) for n in ("gravel", "brick", "grass"))
    cells = []
    for sample in (grass[:256, :256], brick[128:384, 128:384]):
        made = tx.synthesize(sample, shape=(256, 384)).image
        pair = as_rgb(sample), as_rgb(made)
        framed = [np.pad(x, ((0, 264 - len(x)), (0, 8), (0, 0)), constant_values=1) for x in pair]
        cells.append(np.hstack(framed))
    tx.write(DOCS / "images" / "synthesis.jpg", np.hstack(cells)[:-8, :-8])
    tx.draw_methods(gravel[:200, :200], DOCS / "images" / "methods.jpg", (280, 280))
    mosaic = np.hstack([gravel[:, :256], brick[:, 256:]])
    disc = np.hypot(*(np.indices(mosaic.shape) - 256)) < 120
    tx.draw(tx.feature_maps(np.where(disc, grass, mosaic)), DOCS / "images" / "dense.jpg")
    lines, parted = tx.find_boundaries(scene := np.where(disc, grass, mosaic)), tx.segment(scene)
    row = [as_rgb(scene), as_rgb(1 - lines), overlay(scene, parted) / 255]
    tx.write(DOCS / "images" / "regions.jpg", np.hstack(row))
    tx.draw([tx.Recipe(name) for name in MODELS], DOCS / "images" / "models.jpg")
    maps = tx.material_maps(
        tx.generate("cellular", (256, 256), feature="cobbles", frequency=6), ramp="clay"
    )
    planes = maps.albedo, maps.height, maps.normal, maps.ao, maps.roughness
    row = list(map(as_rgb, planes))
    tx.write(DOCS / "images" / "maps.jpg", np.hstack(row))


if __name__ == "__main__":
    for name, page in PAGES.items():
        (DOCS / name).write_text(page(), "utf-8")
    draw_designs()
    draw_pictures()

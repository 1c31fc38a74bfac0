"""The `texturist` command. Only the verb that is asked for is imported, so help is instant."""

import atexit
import gc
import glob
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from itertools import pairwise
from typing import Annotated

import typer

from texturist.cli.shared_flags import with_shared_flags
from texturist.core.errors import TexturistError
from texturist.core.version import VERSION

# Each verb is the function `run`, or the group of verbs `app`, in the module of that name.
VERBS = {
    "report": "Write one HTML page about an image.",
    "measure": "Describe images by named numbers.",
    "describe": "Predict how images look to people.",
    "compare": "Say how alike two images look, and what differs.",
    "dense": "Map descriptors over an image in a sliding window.",
    "textons": "Learn a dictionary of textons, or map an image to one.",
    "filters": "Draw the kernels of a filter bank.",
    "synthesize": "Make more of a texture, or of each in a folder.",
    "tile": "Make a photo tile at its own size.",
    "inpaint": "Fill a masked hole with texture from around it.",
    "boundaries": "Find the boundaries between textures, or score them.",
    "segment": "Divide an image into regions.",
    "rectify": "Estimate a textured plane's slant, and undo it.",
    "generate": "Make a procedural height map, material or stimulus set.",
    "render": "Light a height map, or make its material maps.",
    "design": "Find procedural textures from words, scales or a photo.",
    "index": "Index a folder's images for search and map.",
    "search": "Find indexed images by example, words or scales.",
    "map": "Write a zoomable map of a library.",
    "reduce": "Reduce a stack of lights or views, or restore one.",
    "stimuli": "Make metamers and controls of equal luminance and contrast.",
    "material": "Turn a photo into a material that tiles.",
    "inspect": "Find flaws, given samples of a good surface.",
    "match": "Judge samples against an approved batch.",
    "study": "Run an experiment in browsers, and analyse it.",
    "studio": "Look, grow, design and search in a local page.",
}
_INTERRUPTED = 130


def build(verb: str | None) -> typer.Typer:
    """The command, with the one verb in working order and the others only listed."""
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_options)
    for name, summary in VERBS.items():
        module = import_module(f"texturist.cli.{name}") if name == verb else None
        if module and hasattr(module, "app"):
            group = typer.Typer(rich_markup_mode=None, help=summary)
            for each in module.app.registered_commands:
                own = each.name or each.callback.__name__
                group.command(own)(with_shared_flags(each.callback, f"{name} {own}"))
            app.add_typer(group, name=name, short_help=summary)
        else:
            command = with_shared_flags(module.run, name) if module else lambda: None
            app.command(name, short_help=summary)(command)
    return app


def run() -> None:
    """The command as a process."""
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # redirected on Windows, it would be cp1252
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    ended: list[int] = []
    atexit.register(_leave, ended)  # first, so that it runs last
    try:
        main(expanded(sys.argv[1:]) if os.name == "nt" else None)
    except SystemExit as end:
        ended.append(int(end.code or 0))
        raise


def _leave(ended: list[int]) -> None:
    """After a normal end, skip unloading the libraries, which can take longer than the job."""
    if ended:
        os._exit(ended[0])


def expanded(arguments: Sequence[str]) -> list[str]:
    """With patterns such as *.png replaced by the files that match, as Windows' shells do not."""

    def matches(word: str) -> list[str]:
        is_pattern = not word.startswith("-") and ("*" in word or "?" in word)
        return sorted(glob.glob(word.replace("[", "[[]"))) if is_pattern else []

    return [each for word in arguments for each in matches(word) or [word]]


def main(arguments: Sequence[str] | None = None) -> None:
    # The video decoder would add its own lines to our one about a bad file.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    verb = next((word for word in arguments if not word.startswith("-")), None)
    try:
        try:
            status = build(verb)(_spread(arguments), prog_name="texturist", standalone_mode=False)
        finally:
            print(end="", flush=True)
    except TexturistError as error:
        status = _refuse(str(error), 1)
    except KeyboardInterrupt:  # while importing; later, the parser turns it into this status
        status = _INTERRUPTED
    except MemoryError:
        status = _refuse("There is not enough memory. Use a smaller image or size.", 1)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        status = 1
    except OSError as error:
        subject = f"use {error.filename}" if error.filename else "write the results"
        status = _refuse(f"Cannot {subject}: {error.strerror or error}. Check its disk.", 1)
    except typer.TyperException as error:
        command = f"texturist {verb}" if verb in VERBS else "texturist"
        status = _refuse(f"{error.format_message()} See '{command} --help'.", 2)
    if status == _INTERRUPTED:
        _refuse("Stopped.", status)
    sys.exit(status or 0)


def _spread(arguments: list[str]) -> list[str]:
    """`--also a b` as `--also a --also b`, since the parser gives an option one value."""
    spread, listing = [], False
    for before, word in pairwise(["", *arguments]):
        listing = before == "--also" or (listing and not word.startswith("-"))
        spread += ["--also", word] if listing and before != "--also" else [word]
    return spread


def _refuse(message: str, status: int) -> int:
    with suppress(OSError):  # then only the status can tell
        print("texturist:", " ".join(message.splitlines()), file=sys.stderr, flush=True)
    return status


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"texturist {VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Measure textures, synthesise more of them, and generate new ones."""

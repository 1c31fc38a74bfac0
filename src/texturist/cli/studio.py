"""`texturist studio`."""

import sys
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from texturist.cli.options import Json, Port
from texturist.cli.terminal import print_json, say
from texturist.web.studio.server import studio


def run(
    library: Annotated[
        Path | None, typer.Option(metavar="LIBRARY.db", help="An index to search and browse.")
    ] = None,
    port: Port = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    json: Json = False,
) -> None:
    """Look, grow, design and search in a page on this computer. It runs until Ctrl-C."""

    def ready(link: str) -> None:
        if json:
            print_json({"link": link})
        else:
            print(link)
        sys.stdout.flush()
        say("The studio runs until Ctrl-C.")
        if browser:  # on a thread, as some browsers do not return
            Thread(target=webbrowser.open, args=[link], daemon=True).start()

    studio(library, port, ready)

import shlex
from types import SimpleNamespace

import pytest

import texturist as tx
from texturist.cli.main import main


@pytest.fixture
def run(capsys, gravel, wood):
    """Runs a command line in a folder with photos/gravel.png and photos/wood.png."""
    tx.write("photos/gravel.png", gravel[:96, :128])
    tx.write("photos/wood.png", wood[:64, :64], bits=16)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run

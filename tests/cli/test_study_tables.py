"""Naming roles and rows on the command line."""

from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture
def tables():
    for name, level in {"ann": 1, "ben": 3}.items():
        rows = [
            f"{wood},{view},{level + n + 4 * (view == 'far')}"
            for view in ("near", "far")
            for n, wood in enumerate(("oak", "ash"))
        ]
        Path(f"{name}.csv").write_text("\n".join(["wood,view,rough", *rows]))


def test_the_roles_are_named_and_printed(run, tables):
    line = "study analyze --ratings ann.csv --ratings ben.csv -o r.html"
    assert "--column stimulus=wood" in run(line).err
    done = run(f"{line} --column stimulus=wood --where view=far")
    assert "stimulus = wood; participant = source_file; rating = rough" in done.err
    assert list(pd.read_csv("r_tables/mean_ratings.csv")["rough"]) == [6, 7]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--column wood", "takes a name, = and a value"),
        ("--where view=close", "Choose from: near, far"),
        ("--judgment-range five", "takes LOW,HIGH"),
        ("--judgment-range 4,0", "lowest answer first"),
    ],
)
def test_a_mistaken_option_gets_one_line(run, tables, options, message):
    done = run(f"study analyze --ratings ann.csv -o r.html {options}")
    assert (bool(done.status), done.err.count("\n")) == (True, 1)
    assert message in done.err

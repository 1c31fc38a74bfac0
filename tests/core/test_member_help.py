"""Each member's formula and options can be read from `help()` and from the command."""

import inspect
import pickle
import pydoc
import subprocess
import sys

import pytest

import texturist as tx
from texturist.cli.main import main
from texturist.descriptors.dense.maps import DENSE
from texturist.descriptors.family import DESCRIPTORS
from texturist.filters.banks import BANKS
from texturist.procedural.family import MODELS
from texturist.segmentation.detectors import DETECTORS
from texturist.synthesis.family import METHODS

FAMILIES = [
    ("measure", "measure", DESCRIPTORS),
    ("feature_maps", "dense", DENSE),
    ("filter_bank", "filters", BANKS),
    ("generate", "generate", MODELS),
    ("synthesize", "synthesize", METHODS),
    ("find_boundaries", "boundaries", DETECTORS),
]


def on_one_line(text):
    return " ".join(text.split())


def printed(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 0
    return on_one_line(capsys.readouterr().out)


@pytest.mark.parametrize(("function", "verb", "family"), FAMILIES)
def test_help_has_every_formula_and_option(function, verb, family, capsys):
    text = on_one_line(pydoc.plain(pydoc.render_doc(getattr(tx, function))))
    assert f"{function}(" in text
    assert ".md" not in text, "the wheel has no pages"
    assert "--about NAME" in printed(capsys, verb, "--help")
    for name in family:
        about = printed(capsys, verb, "--about", name)
        formula = on_one_line(inspect.getdoc(family.function(name)))
        assert f'"{name}" {formula}' in text
        assert formula in about
        for each in family.parameters(name).values():
            assert f"{each.name} : {each.type_name} {each.summary}" in text
            assert f"{each.flag} : {each.type_name} {each.summary}" in about


def test_an_option_shows_its_type_range_and_default(capsys):
    assert "Range: 1 to 10. Default: 5." in printed(capsys, "generate", "--about", "perlin")
    assert "Range: 8 to 4096." in printed(capsys, "synthesize", "--help")
    assert "radii : list of int" in tx.measure.__doc__


def test_a_call_imports_only_the_member_that_it_needs():
    code = (
        "import sys, texturist as tx; tx.filter_bank; tx.measure([[0.0, 1.0]] * 2, 'histogram');"
        "print([name for name in sys.modules if name.endswith(('.tamura', '.bank_kernels'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_function_still_pickles_and_has_its_signature():
    assert pickle.loads(pickle.dumps(tx.measure)) is tx.measure
    assert "features" in inspect.signature(tx.measure).parameters

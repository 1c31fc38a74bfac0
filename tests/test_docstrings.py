"""`help()` is enough: every public name has a full NumPy docstring, and its types are public too.

Choose names with -k: `pytest tests/test_docstrings.py -k "Recipe or generate"`. A test's name also
has the package, so `-k "synthesis."` chooses all of one.
"""

import inspect
import re
from functools import cached_property
from typing import get_args, get_type_hints

import pytest
from numpydoc.docscrape import get_doc_object
from numpydoc.validate import validate

import texturist as tx

IGNORED_CHECKS = {
    "GL01",  # the summary starts on the line of the opening quotes, as in scikit-image
    "ES01",  # a summary may be enough
    "SA01",  # See Also is optional
    "SS05",  # a summary may be a noun phrase
}
PROPERTIES = property | cached_property


def public_objects():
    """(name, object, its class or None) for each public name, method and property."""
    for name in tx.__all__:
        thing = inspect.unwrap(getattr(tx, name))
        package = thing.__module__.split(".")[1]
        yield pytest.param(thing, None, id=f"{package}.{name}")
        for key, member in vars(thing).items() if inspect.isclass(thing) else ():
            member = getattr(member, "__func__", member)  # class methods and static methods
            is_ours = inspect.isfunction(member) and member.__module__.startswith("texturist")
            is_public = not key.startswith("_") or key == "__call__"
            if is_public and (is_ours or isinstance(member, PROPERTIES)):
                yield pytest.param(member, thing, id=f"{package}.{name}.{key}")


def undocumented_fields(kind, docstring):
    """A class may list what it is made from under Parameters or under Attributes."""
    entries = docstring["Parameters"] + docstring["Attributes"]
    described = {
        name.strip(" *\\")
        for entry in entries
        if entry.type and entry.desc
        for name in entry.name.split(",")
    }
    fields = inspect.signature(kind).parameters if not issubclass(kind, Exception | dict) else ()
    return [name for name in fields if name not in described and not name.startswith("_")]


@pytest.mark.parametrize(("thing", "owner"), list(public_objects()))
def test_docstring(thing, owner):
    text, ignored, problems = thing.__doc__ or "", set(IGNORED_CHECKS), []
    docstring = get_doc_object(thing)
    if inspect.isclass(thing):
        ignored |= {"PR01", "PR03"}
        fields = undocumented_fields(thing, docstring)
        problems += [f"{name} needs a type and a description" for name in fields]
    elif isinstance(thing, PROPERTIES):
        ignored.add("EX01")
    elif owner and (thing.__name__ == "__call__" or f".{thing.__name__}(" in (owner.__doc__ or "")):
        ignored.add("EX01")  # the class's own example shows it
    problems += [
        f"{code}: {why}" for code, why in validate(docstring)["errors"] if code not in ignored
    ]
    problems += [f"the wheel has no {page}" for page in re.findall(r"[\w/-]+\.md\b", text)]
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)


def classes_in(hint):
    if inspect.isclass(hint) and hint.__module__.startswith("texturist"):
        yield hint
    for argument in hint if isinstance(hint, list) else get_args(hint):
        yield from classes_in(argument)


def test_what_public_functions_take_and_return_is_exported():
    public = [getattr(tx, name) for name in tx.__all__]
    annotated = [pair for thing in public for pair in get_type_hints(thing).items()]
    hints = [hint for name, hint in annotated if not name.startswith("_")]
    hidden = {kind.__name__ for hint in hints for kind in classes_in(hint) if kind not in public}
    assert hidden <= {"KernelModel"}  # a rating model's fitted arrays, of no use on their own

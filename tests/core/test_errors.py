"""A `TexturistError` is a `ValueError`, so no handler of the second may hide the first."""

import ast
from pathlib import Path

import pytest

import texturist as tx


def test_a_bad_argument_is_a_value_error():
    with pytest.raises(ValueError, match="Unknown model"):
        tx.generate("no such model")


def test_no_handler_of_value_errors_replaces_a_message_of_ours():
    hiding = []
    for path in Path(tx.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Try):
                caught = " ".join(ast.unparse(each.type) for each in node.handlers if each.type)
                body = ast.unparse(node.body)
                is_broad = "ValueError" in caught or "_ERRORS" in caught
                may_raise_ours = any(w in body for w in ("TexturistError", "check_", "yield"))
                if is_broad and may_raise_ours and not caught.startswith("TexturistError"):
                    hiding.append(f"{path.name}:{node.lineno}")
    assert hiding == [], "begin with `except TexturistError: raise`"

"""Choosing between the two perceptual models."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import texturist as tx
from texturist.perception.models import VARIABLE


def described(*flags, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != VARIABLE}
    command = [sys.executable, "-m", "texturist", "describe", tx.sample("wood"), "--json", *flags]
    return subprocess.run(command, env=inherited | environment, capture_output=True, text=True)


def test_the_better_model_is_the_default(networks):
    assert json.loads(described().stdout)["model"] == "dinov2"


def test_a_hub_that_never_answers_gives_the_light_model_and_one_line():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        done = described(HF_ENDPOINT=address, HF_HUB_CACHE="empty", NO_PROXY="127.0.0.1")
    assert json.loads(done.stdout)["model"] == "light"
    (line,) = [line for line in done.stderr.splitlines() if "Compiling" not in line]
    assert "Using the light perceptual model" in line


def test_a_pinned_model_is_never_swapped():
    Path("weights").mkdir()
    done = described("--perceptual-model", "dinov2", TEXTURIST_WEIGHTS="weights")
    assert done.returncode != 0
    assert not done.stdout
    assert "model.safetensors" in done.stderr


def test_a_block_chooses_the_model_of_every_result(full_model, wood):
    assert tx.describe(wood).model == "dinov2"
    with tx.perceptual_model("light"):
        results = tx.describe(wood), tx.compare(wood, wood), tx.rate_scales(wood)
        assert {result.model for result in results} == {"light"}
        rows = tx.describe_files(tx.sample("wood").parent).rows
        assert {row["model"] for row in rows} == {"light"}
    with pytest.raises(tx.TexturistError, match="dinov2"), tx.perceptual_model("dino"):
        pass

"""The batch runner on a real Dask scheduler, with two workers on loopback."""

import json
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import texturist as tx
from texturist.core import cluster as running
from texturist.core.jobs import Job
from texturist.core.progress import silent

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its processes work in a folder of their own, as on another machine."""
    home, processes = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments):
        shared = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *shared, "--scheduler-file=s.json"]
        processes.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))

    start("scheduler", "--port=0")
    for _ in range(2):
        start("worker", "--nthreads=1", "--no-nanny")
    try:
        for _ in range(600):
            time.sleep(0.1)
            if (home / "s.json").exists() and (home / "s.json").read_text().endswith("}"):
                break
        address = json.loads((home / "s.json").read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield SimpleNamespace(address=address, scheduler=processes[0], workers=processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def folder(gravel, wood):
    for number in range(60):
        tx.write(f"in/{number:02}.png", (gravel, wood)[number % 2][number : number + 48, :64])
    Path("in/bad.png").write_text("not an image")


def test_measure_describe_and_synthesize_give_the_same(cluster, folder):
    tx.write("mask.png", np.ones((48, 64)))
    for run in (
        lambda name, **more: tx.measure_files(
            "in", f"{name}.csv", "lbp,cooccurrence", mask="mask.png", **more
        ),
        lambda name, **more: tx.synthesize_files(["in/00.png", "in/01.png"], name, count=2, **more),
    ):
        assert run("there", scheduler=cluster.address).rows == run("here").rows
    assert Path("there/01_2.png").read_bytes() == Path("here/01_2.png").read_bytes()
    there, here = (tx.describe_files("in", scheduler=s).rows for s in (cluster.address, None))
    assert there == [pytest.approx(row, abs=1e-5) for row in here]


def test_ctrl_c_is_noticed_while_the_workers_work(cluster, ctrl_c_as_on_windows):
    job = Job({"name": "a"}, lambda _: time.sleep(0.5) or {})
    with pytest.raises(KeyboardInterrupt):
        running.run_on_cluster([job], 1, lambda *_: None, silent, cluster.address)


def test_an_index_is_whole_though_a_worker_is_killed_midway(cluster, folder):
    def kill_one(fraction):
        if fraction > 0.05:
            cluster.workers[0].kill()

    there = tx.index("in", "there.db", scheduler=cluster.address, progress=kill_one)
    assert cluster.workers[0].wait(5) < 0
    assert there == tx.index("in", "here.db")
    vectors = [tx.open_library(name).rows["embedding"] for name in ("there.db", "here.db")]
    np.testing.assert_allclose(*vectors, atol=1e-5)


def test_a_scheduler_that_is_not_there_is_named(folder, monkeypatch):
    monkeypatch.setattr(running, "_SECONDS_TO_CONNECT", 0.2)
    for address in ("tcp://127.0.0.1:1", "nonsense://x"):
        with pytest.raises(tx.TexturistError, match="No Dask scheduler answers"):
            tx.describe_files("in", scheduler=address)


def test_workers_read_files_as_the_caller_does(cluster):
    np.save("a.npy", np.full((8, 8), 4095, np.uint16))
    with tx.file_options(bit_depth=12):
        (row,) = tx.measure_files("a.npy", None, "histogram", scheduler=cluster.address).rows
    assert row["histogram.mean"] == 1


def test_a_scheduler_that_dies_gets_one_line(cluster, folder):
    """It ends the cluster, so it comes last."""
    line = f"synthesize in --count 50 --size 256 -o out --scheduler {cluster.address}"
    command = [sys.executable, "-m", "texturist", *line.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not any(Path("out").glob("0*.png")):
            time.sleep(0.05)
        cluster.scheduler.kill()
        lines = process.communicate(timeout=100)[1].splitlines()
    assert process.returncode == 1
    assert [line for line in lines if not line.startswith("Synthesising")] == [
        f"texturist: The scheduler at {cluster.address} is gone. Run this again to go on."
    ]

import json
import zipfile
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.spatial.distance import cdist

import texturist as tx
from texturist.catalog.frame_selection import cover, medoids


@pytest.fixture
def lights():
    height = tx.generate("cellular", (64, 64))
    frames = {
        f"{s}_{t:03}.png": tx.render(height, s, t) for s in (20, 45, 70) for t in range(0, 360, 45)
    }
    for name, frame in frames.items():
        tx.write(f"stack/{name}", frame, bits=16)
    Path("stack/dirs.lp").write_text("24")
    return np.array(list(frames.values()))


@given(st.integers(0, 999), st.integers(1, 4))
def test_no_single_swap_betters_the_choice(seed, count):
    points = np.random.default_rng(seed).random((9, 2))
    costs = cdist(points, points).astype(np.float32)
    kept = medoids(costs, count)
    near = [c for c in combinations(range(9), count) if len(set(c) & set(kept)) >= count - 1]
    assert costs[:, kept].min(1).sum() <= min(costs[:, c].min(1).sum() for c in near) + 1e-5
    assert costs[:, cover(costs, costs < 0.3)].min(1).max() < 0.3


def test_the_restored_stack_has_the_error_that_is_reported(lights):
    reduced = tx.reduce_stack("stack", "small.zip", count=6)
    loaded = tx.load_stack("small.zip")
    assert (loaded, loaded.ratio) == (reduced, 4)
    restored = np.array([tx.read(path) for path in loaded.restore("again")])
    np.testing.assert_allclose(restored, list(loaded), atol=1e-4)
    assert -10 * np.log10(np.mean((restored - lights) ** 2)) == pytest.approx(
        reduced.errors.psnr, abs=0.01
    )
    for name in (*reduced.kept, "dirs.lp"):
        assert Path("again", name).read_bytes() == Path("stack", name).read_bytes()
    with pytest.raises(tx.TexturistError, match="not an empty folder"):
        loaded.restore("stack")


def test_pixels_and_scaling_help_and_a_tolerance_holds(lights):
    paper, ours = (
        tx.reduce_stack("stack", "s.zip", count=8, **o)
        for o in ({"scaling": False, "pixel_weight": 0}, {})
    )
    assert {frame.gain for frame in paper.frames} == {1}
    assert ours.errors.psnr > paper.errors.psnr + 2
    counts = []
    for tolerance in (0, 0.3, 0.8):
        reduced = tx.reduce_stack("stack", "s.zip", tolerance=tolerance)
        assert reduced.errors.worst_statistics <= tolerance
        counts.append(len(reduced.kept))
    assert 24 == counts[0] > counts[1] > counts[2]


def test_pages_are_frames_and_sizes_must_agree(lights):
    pages = [Image.fromarray((255 * frame).astype(np.uint8)) for frame in lights]
    pages[0].save("stack.tif", save_all=True, append_images=pages[1:])
    assert len(tx.reduce_stack("stack.tif", "s.zip", count=3).restore("out")) == 24
    tx.write("stack/odd.png", lights[0, :40])
    with pytest.raises(tx.TexturistError, match="one size"):
        tx.reduce_stack("stack", "t.zip")
    assert not Path("t.zip").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer"),
        ({"frames": [["../x.png", 0, 1]]}, "outside its folder"),
        ({"extras": ["/x"]}, "outside its folder"),
        ({"frames": [["x.png", 5, 1]]}, "not a whole reduced stack"),
        ({"frames": [["x.png", 0, -1]]}, "gain"),
    ],
)
def test_a_bad_file_is_refused(change, message):
    errors = {"statistics": 0, "worst_statistics": 0, "psnr": None}
    about = {"format": 1, "frames": [["x.png", 0, 1]], "errors": errors, "extras": []}
    with zipfile.ZipFile("s.zip", "w") as archive:
        archive.writestr("stack.json", json.dumps(about | change))
    with pytest.raises(tx.TexturistError, match=message):
        tx.load_stack("s.zip")

"""Every verb, given what users will give it, ends in a result or in one clear line."""

import re
from pathlib import Path

import imagecodecs
import numpy as np
import pytest

import texturist as tx

# IN is the image, DIR a folder of three like it, and OUT the start of the output's name.
LINES = {
    "report": "report IN -o OUT.html",
    "measure": "measure IN --features ps,lbp,material --json",
    "describe": "describe IN --map OUT.png --json",
    "compare": "compare IN good/0.png --json",
    "dense": "dense IN -o OUT.png",
    "textons": "textons IN -o OUT.png",
    "synthesize": "synthesize IN --size SIZE -o OUT.png",
    "tile": "tile IN -o OUT.png",
    "inpaint": "inpaint IN hole.png -o OUT.png",
    "boundaries": "boundaries IN -o OUT.png",
    "segment": "segment IN -o OUT.png",
    "rectify": "rectify IN -o OUT.png --json",
    "generate": "generate perlin --size SIZE -o OUT.png",
    "render": "render IN -o OUT.png",
    "design": "design --like IN --no-refine --count 1 -o OUT --json",
    "index": "index DIR -o OUT.db",
    "search": "search good.db --like IN -o OUT.png --json",
    "map": "map DIR -o OUT.html",
    "reduce": "reduce DIR -o OUT.zip --json",
    "stimuli": "stimuli IN --metamers 0 --size SIZE -o OUT --json",
    "material": "material IN --size SIZE -o OUT --json",
    "inspect": "inspect IN --good good -o OUT --json",
    "match": "match IN --approved good --json",
    "study": "study new IN --size SIZE -o OUT",
}
READING = [verb for verb, line in LINES.items() if re.search("IN|DIR", line)]


@pytest.fixture
def attempt(run, gravel):
    """Runs a verb on an image, or on bytes, or on no file; and checks how it ends."""
    for number in range(4):
        tx.write(f"good/{number}.png", gravel[128 * number :, :128][:128])
    tx.write("hole.png", np.pad(np.ones((16, 16)), 56))

    def attempt_(verb, image, bits=8, out="out/made", size="96"):
        for path in (Path(f"in/{number}.png") for number in range(3 * (image is not None))):
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(image) if isinstance(image, bytes) else tx.write(path, image, bits)
        if verb == "search":
            tx.index("good", "good.db")
        words = {"IN": "in/0.png", "DIR": "in", "OUT": out, "SIZE": size}
        done = run(re.sub("|".join(words), lambda found: words[found[0]], LINES[verb]))
        assert not list(Path().rglob(".texturist-*"))
        if done.status not in (0, 3):
            problems = [line for line in done.err.splitlines() if line.startswith("texturist: ")]
            assert len(problems) in (1, 3 if verb == "index" else 1), done.err
            assert not [p for p in Path().glob("out/**/*") if p.suffix in (".png", ".html", ".zip")]
        return done

    return attempt_


@pytest.mark.parametrize("verb", READING)
def test_a_missing_truncated_or_tiny_file(attempt, verb):
    whole = Path("good/0.png").read_bytes()
    for image in (None, whole[: len(whole) // 2]):
        done = attempt(verb, image)
        assert done.status == 1
        assert re.search(r"\bin\b", done.err)
    attempt(verb, np.full((1, 1), 0.5))


@pytest.mark.parametrize("verb", READING)
def test_a_flat_image_and_one_with_alpha_and_16_bits(attempt, verb, gravel):
    attempt(verb, np.full((128, 128), 0.5), out="out/flat")
    picture = np.dstack([gravel[:128, :128, None] * [1, 0.8, 0.6], np.pad(np.ones((120, 120)), 4)])
    assert attempt(verb, picture, 16, "other/made").status in (0, 3)


@pytest.mark.parametrize("verb", [verb for verb, line in LINES.items() if "OUT" in line])
def test_an_unwritable_output_and_an_absurd_size(attempt, verb, gravel):
    assert attempt(verb, gravel[:128, :128], out="hole.png/made").status == 1
    if "SIZE" in LINES[verb]:
        assert "over the limit" in attempt(verb, gravel[:128, :128], size="999999").err


@pytest.mark.parametrize("verb", [verb for verb, line in LINES.items() if "OUT" in line])
def test_a_full_disk_leaves_the_old_files_and_nothing_else(attempt, run, verb, gravel):
    resource = pytest.importorskip("resource")

    def files():
        return {path: path.read_bytes() for path in Path("out").rglob("*.*") if path.is_file()}

    assert attempt(verb, gravel[:128, :128]).status in (0, 3)
    for journal in Path("out").rglob("*.journal"):
        journal.unlink()
    tx.write("in/0.png", gravel[128:256, 128:256])
    words = {"IN": "in/0.png", "DIR": "in", "OUT": "out/made", "SIZE": "96"}
    before, limits = files(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        done = run(re.sub("|".join(words), lambda found: words[found[0]], LINES[verb]))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (done.status, done.err.count("texturist: ")) == (1, 1), done.err
    assert {path: data for path, data in files().items() if path.suffix != ".journal"} == before


@pytest.mark.parametrize("verb", [verb for verb in READING if verb != "render"])  # it reads data
def test_twelve_bits_are_asked_for_and_then_read(attempt, verb, gravel, monkeypatch):
    levels = np.rint(gravel[:128, :128] * 4095).astype(np.uint16)
    contents = imagecodecs.png_encode(levels)
    assert "--bit-depth 12" in attempt(verb, contents).err
    monkeypatch.setitem(LINES, verb, LINES[verb] + " --bit-depth 12")
    assert attempt(verb, contents, out="other/made").status in (0, 3)

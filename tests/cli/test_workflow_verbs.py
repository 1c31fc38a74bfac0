import json
from pathlib import Path

import pytest

import texturist as tx


def test_stimuli_and_material(run):
    done = run("stimuli photos -o set --transfer 2,2 --metamers 1 --quality draft --json")
    assert (done.status, len(json.loads(done.out)), "The contrast is" in done.err) == (0, 6, True)
    done = run("material photos/gravel.png -o m --size 160x96 --no-rectify --light 90 --json")
    assert json.loads(done.out)["light"] == {"tilt": 90, "directness": 1}
    assert tx.read("m/gravel_normal.png").shape == (96, 160, 3)
    assert Path("m/gravel.gltf").exists()


def test_verdicts_are_the_exit_status(run, gravel):
    for n in range(15):
        tx.write(f"good/{n}.png", gravel[n // 4 * 128 :, n % 4 * 128 :][:128, :128])
    flawed = gravel[384:, 384:].copy()
    tx.write("new/fine.png", flawed)
    flawed[60, 20:110] = 1
    tx.write("new/scratched.png", flawed)
    tx.write("dark.png", gravel[384:, 384:] * 0.6)
    assert (
        run("inspect new/fine.png --good good").status
        == run("match new/fine.png --approved good").status
        == 0
    )
    done = run("inspect new --good good -o out --json")
    assert (done.status, [row["passed"] for row in json.loads(done.out)["images"]]) == (
        3,
        [True, False],
    )
    assert tx.read("out/scratched_map.png")[60].max() > 0.5
    assert tx.read("out/scratched_flaws.png").shape == (128, 128, 3)
    done = run("match dark.png --approved good")
    assert (done.status, done.out.startswith("FAIL"), "darker" in done.out) == (3, True, True)
    assert run("match dark.png --approved good --grey-card 72 --approved-grey-card 120").status == 0
    assert run("inspect none.png new --good good").status == 1


def test_inspect_checks_its_outputs_before_it_reads_the_good_samples(run, gravel):
    tx.write("out/wood_map.png", gravel[:8, :8])
    assert "wood_map.png is already there" in run("inspect photos/wood.png --good none -o out").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("stimuli photos -o set --transfer srbg", "Did you mean 'srgb'"),
        ("stimuli photos -o photos", "holds inputs"),
        ("material photos/wood.png -o m", "needs 96"),
        ("material photos/gravel.png -o m --size 99999", "over the limit"),
        ("inspect photos --good none", "no file none"),
        ("inspect missing.png --good none", "no file missing.png"),
        ("inspect photos/wood.png --good photos -o photos/out", "among the good"),
        ("match photos --approved photos", "from 3 to"),
        ("match photos --approved photos --grey-card 118", "--approved-grey-card"),
    ],
)
def test_a_mistake_gets_one_line(run, line, message):
    done = run(line)
    assert (done.status, message in done.err, done.err.count("\n")) == (1, True, 1)

"""A study's videos keep their frames exactly, and nothing else."""

import struct
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texturist as tx
from texturist.studies.metadata.stripping import without_metadata

SECRET = b"+51.5000-000.1200/PRIVATE"
FRAME = b"\0\0\0\x06\x65FRAME"  # an H.264 unit after its length


def box(kind, *parts):
    """Integers among the parts take four bytes each."""
    body = b"".join(part.to_bytes(4) if isinstance(part, int) else part for part in parts)
    return struct.pack(">I4s", 8 + len(body), kind.encode()) + body


def track(number, handler, entry, sizes, chunks):
    tables = box(
        "stbl",
        box("stsd", 0, 1, entry),
        box("stsc", 0, 1, 1, 1, 1),
        box("stsz", 0, 0, len(sizes), *sizes),
        box("stco", 0, len(chunks), *chunks),
    )
    media = box("mdia", box("hdlr", 0, 0, handler, SECRET), box("minf", tables))
    return box("trak", box("tkhd", 0, b"DATEDATE", number), media, box("udta", SECRET))


def camera_mp4(profile=100, user_data=SECRET, fragmented=False):
    """H.264 with a position in its first frame, between the samples of a metadata track."""
    unit = b"\x06\x05" + user_data
    first = len(unit).to_bytes(4) + unit + FRAME
    samples = SECRET + first + SECRET + FRAME
    starts = (8 + np.cumsum([0, len(SECRET), len(first), len(SECRET)])).tolist()
    entry = box("avc1", bytes(42), SECRET.ljust(36), box("avcC", bytes([1, profile, 0, 30, 255])))
    sizes, fragment = [len(first), len(FRAME)], b""
    if fragmented:
        runs = [box("trun", 0x201, 1, *run) for run in zip(starts[1::2], sizes, strict=True)]
        parts = [box("traf", box("tfhd", 1, number, 0, 0), *runs) for number in (1, 2)]
        fragment, starts, sizes = box("moof", *parts), [], []
    return (
        box("mdat", samples)
        + box(
            "moov",
            box("mvhd", 0, b"DATEDATE", 600),
            track(1, b"meta", box("mebx", SECRET), [len(SECRET)] * 2, starts[::2]),
            track(2, b"vide", entry, sizes, starts[1::2]),
            box("mvex", box("trex", 0, 2, 1, 0, 0, 0)),
            box("meta", SECRET),
        )
        + fragment
        + box("uuid", SECRET)
    )


def element(kind, *parts):
    body = b"".join(parts)
    return bytes.fromhex(kind) + (2**56 + len(body)).to_bytes(8) + body


def recorded_webm(codec=b"V_VP9"):
    """With sound, tags and an attachment, and with the open sizes that a browser records."""
    tracks = [
        element(
            "AE",
            element("D7", number),
            element("83", kind),
            element("86", name),
            element("536E", SECRET),
        )
        for number, kind, name in ((b"\1", b"\2", b"A_OPUS"), (b"\2", b"\1", codec))
    ]
    return b"".join(
        [
            element("1A45DFA3"),
            bytes.fromhex("18538067FF"),
            element("1549A966", element("7BA9", SECRET), element("4461", b"DATEDATE")),
            element("1654AE6B", *tracks),
            bytes.fromhex("1F43B675FF"),
            element("A3", b"\x81", SECRET * 9),
            element("A3", b"\x82FRAME"),
            element("A0", element("A1", b"\x81", SECRET)),
            element("A0", element("A1", b"\x82FRAME")),
            *(element(kind, SECRET) for kind in ("1254C367", "1941A469", "EC")),
        ]
    )


def stripped(contents):
    Path("video").write_bytes(contents)
    return without_metadata(Path("video"))


FILES = {"mp4": camera_mp4(), "fragments": camera_mp4(fragmented=True), "webm": recorded_webm()}


@pytest.mark.parametrize("name", FILES)
def test_only_the_frames_stay_and_each_in_its_place(name):
    result, playable = stripped(original := FILES[name])
    assert playable
    assert not any(part in result for part in (b"PRIVATE", b"+51", b"DATE", b"OPUS", b"mebx"))
    assert result.count(b"FRAME") == 2
    assert result.rindex(b"FRAME") == original.rindex(b"FRAME")
    assert stripped(bytes(result)).contents == result


def test_blanked_user_data_states_its_own_length():
    for size in (19, *range(254, 261), 513, 700):
        result = stripped(camera_mp4(user_data=b"?" * size)).contents
        message = result[8 + len(SECRET) + 5 : result.index(FRAME)].removeprefix(b"\3\0")
        run = len(message[1:]) - len(message[1:].lstrip(b"\xff"))
        assert message[run + 2 :] == b" " * sum(message[1 : run + 2]) + b"\x80"


@pytest.mark.parametrize(
    "contents", [camera_mp4(profile=244), recorded_webm(b"V_MPEG4/ISO/AVC")], ids=range(2)
)
def test_a_codec_that_some_browsers_lack_is_noticed(contents):
    assert not stripped(contents).playable


@given(st.sampled_from(list(FILES.values())), st.data())
def test_a_damaged_file_is_stripped_or_refused_in_one_line(contents, data):
    at = data.draw(st.integers(0, len(contents)))
    damage = data.draw(st.binary(max_size=4))
    with suppress(tx.TexturistError):
        changed = contents[:at] + damage + contents[at + len(damage) :]
        assert len(stripped(changed).contents) == len(changed)
    with pytest.raises(tx.TexturistError, match="not a whole"):
        stripped(contents[:-3])


def test_a_new_study_keeps_every_frame_and_refuses_what_cannot_be_played(write_video):
    tags = {"a.mp4": box("uuid", SECRET), "b.webm": element("1254C367", SECRET), "c.mp4": b""}
    for (name, tag), codec in zip(tags.items(), ("vp09", "VP80", "mp4v"), strict=True):
        write_video(path := Path("in", name), codec)
        path.write_bytes(path.read_bytes() + tag)
    (problem,) = tx.new_study("in", "study").problems
    assert "c.mp4 has a codec that some browsers cannot play" in problem
    assert sorted(path.name for path in Path("study/stimuli").glob("?.*")) == ["a.mp4", "b.webm"]
    for path in Path("study/stimuli").glob("?.*"):
        assert b"PRIVATE" not in path.read_bytes()
        assert b"Lavf" not in path.read_bytes()
        np.testing.assert_array_equal([*tx.frames(path)], [*tx.frames(f"in/{path.name}")])

"""Blanking all of an MP4 file (ISO/IEC 14496-12) except its first video track.

The result starts as zeros, and what is needed is copied to the place that it had. Every offset
in the file therefore stays right. Any other box becomes an empty `free` box, which players skip.
A file that does not follow the format raises `ValueError`, `LookupError` or `struct.error`.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat

_CONTAINERS = "moov trak edts mdia minf stbl mvex moof traf"
_STRUCTURE = "ftyp elst vmhd dinf mehd trex mfhd tfhd tfdt trun"
_SAMPLE_TABLES = "stts ctts cslg stss sdtp stsc stsz stco co64"
_DECODING = "avcC hvcC vpcC av1C esds colr pasp clap"
_KEPT = f"{_STRUCTURE} {_SAMPLE_TABLES} {_DECODING}".split()
_DATED = ("mvhd", "tkhd", "mdhd")

_H264_PROFILES = (66, 77, 100)  # Baseline, Main and High: those with 8 bits and 4:2:0 colour
_SAMPLE_ENTRY_BYTES = 78  # a video's sample entry has this many before its own boxes
_SEI = 6  # the kind of H.264 unit in which cameras write their position
_LEAST_USER_DATA_BYTES = 21  # a shorter SEI has no room for a maker's 16-byte name and data


@dataclass(frozen=True)
class _Box:
    file: bytes
    kind: str
    start: int
    body: int
    end: int

    def children(self, skip: int = 0) -> Iterator["_Box"]:
        start = self.body + skip
        while start + 8 <= self.end:
            size, kind = struct.unpack_from(">I4s", self.file, start)
            body = start + 8
            if size == 1:
                (size,), body = struct.unpack_from(">Q", self.file, body), body + 8
            end = start + size if size else self.end
            if not body <= end <= self.end:
                raise ValueError("a box runs past its parent's end")
            yield _Box(self.file, kind.decode("latin-1"), start, body, end)
            start = end

    def all(self, *kinds: str) -> list["_Box"]:
        return [child for child in self.children() if child.kind in kinds]

    def __truediv__(self, kind: str) -> "_Box":
        return self.all(kind)[0]

    def number(self, offset: int, size: int = 4, signed: bool = False) -> int:
        start = self.body + offset
        if start + size > self.end:
            raise ValueError("a box is too short")
        return int.from_bytes(self.file[start : start + size], signed=signed)

    @property
    def dates_end(self) -> int:
        """A header starts with its version and two dates, which are longer in version 1."""
        return 20 if self.number(0, 1) else 12


def strip_mp4(contents: bytes) -> tuple[bytearray, bool]:
    """The blanked file, and whether browsers can decode its video."""
    root, result = _Box(contents, "", 0, 0, len(contents)), bytearray(len(contents))
    tracks = (root / "moov").all("trak")
    track, *_ = (t for t in tracks if (t / "mdia" / "hdlr").number(8).to_bytes(4) == b"vide")
    track_id = (track / "tkhd").number((track / "tkhd").dates_end)
    _copy_boxes(root.children(), result, track, track_id)

    tables = track / "mdia" / "minf" / "stbl"
    entry, *_ = (tables / "stsd").children(8)
    h264 = next((box for box in entry.children(_SAMPLE_ENTRY_BYTES) if box.kind == "avcC"), None)
    room = len(contents)  # bounds the work on a damaged table
    for start, size in chain(_samples(tables), _fragment_samples(root, track_id)):
        if (room := room - max(size, 1)) < 0 or not 0 <= start <= len(contents) - size:
            raise ValueError("a frame lies outside the file")
        result[start : start + size] = contents[start : start + size]
        if h264:
            _blank_user_data(result, start, start + size, 1 + h264.number(4, 1) % 4)
    return result, h264.number(1, 1) in _H264_PROFILES if h264 else entry.kind in ("vp09", "av01")


def _copy_boxes(boxes: Iterator[_Box], result: bytearray, track: _Box, track_id: int) -> None:
    def copy(start: int, end: int) -> None:
        result[start:end] = track.file[start:end]

    for box in boxes:
        copy(box.start, box.body)
        if box.kind in _KEPT and (box.kind != "trex" or box.number(4) == track_id):
            copy(box.body, box.end)
        elif box.kind in _CONTAINERS.split() and not _of_another_track(box, track, track_id):
            _copy_boxes(box.children(), result, track, track_id)
        elif box.kind in _DATED:
            copy(box.body, box.body + 4)
            copy(box.body + box.dates_end, box.end)
        elif box.kind == "hdlr":
            copy(box.body, box.body + 12)  # the handler's name follows its type
        elif box.kind == "stsd":
            copy(box.body, box.body + 8)
            for entry in box.children(8):
                copy(entry.start, entry.body + 42)  # the encoder's name follows, in 32 bytes
                copy(entry.body + 74, entry.body + _SAMPLE_ENTRY_BYTES)
                _copy_boxes(entry.children(_SAMPLE_ENTRY_BYTES), result, track, track_id)
        elif box.kind != "mdat":
            result[box.start + 4 : box.start + 8] = b"free"


def _of_another_track(box: _Box, track: _Box, track_id: int) -> bool:
    if box.kind == "moof":
        return all(_of_another_track(part, track, track_id) for part in box.all("traf"))
    if box.kind == "traf":
        return (box / "tfhd").number(4) != track_id
    return box.kind == "trak" and box.start != track.start


def _samples(tables: _Box) -> Iterator[tuple[int, int]]:
    """The start and size of each frame. Frames are stored end to end, in chunks."""
    stsz, stsc, chunks = tables / "stsz", tables / "stsc", tables.all("stco", "co64")[0]
    common_size, count = stsz.number(4), stsz.number(8)
    sizes = (common_size or stsz.number(12 + 4 * frame) for frame in range(count))
    changes = {stsc.number(8 + 12 * n): stsc.number(12 + 12 * n) for n in range(stsc.number(4))}
    width, per_chunk = 4 if chunks.kind == "stco" else 8, 0
    for chunk in range(chunks.number(4)):
        start, per_chunk = (
            chunks.number(8 + width * chunk, width),
            changes.get(chunk + 1, per_chunk),
        )
        for size in islice(sizes, per_chunk):
            yield start, size
            start += size


def _fragment_samples(root: _Box, track_id: int) -> Iterator[tuple[int, int]]:
    """The same for a file written in fragments, as screen recorders and browsers write it."""
    defaults = {
        trex.number(4): trex.number(16)
        for mvex in (root / "moov").all("mvex")
        for trex in mvex.all("trex")
    }
    for fragment in root.all("moof"):
        for place, part in enumerate(fragment.all("traf")):
            if (header := part / "tfhd").number(4) != track_id:
                continue
            # Each flag that is set adds a field, which moves the later ones along.
            flags = header.number(0)
            if place and not flags & 0x20001:
                raise ValueError("the frames' place depends on a track that is removed")
            start = base = header.number(8, 8) if flags & 0x1 else fragment.start
            size_at = 8 + 8 * (flags & 0x1) + 4 * (flags & 0xA).bit_count()
            common_size = header.number(size_at) if flags & 0x10 else defaults[track_id]
            for run in part.all("trun"):
                flags, count = run.number(0), run.number(4)
                start = base + run.number(8, signed=True) if flags & 0x1 else start
                size_at, stride = (
                    8 + 4 * (flags & 0x105).bit_count(),
                    4 * (flags & 0xF00).bit_count(),
                )
                own_sizes = (run.number(size_at + stride * frame) for frame in range(count))
                for size in own_sizes if flags & 0x200 else repeat(common_size, count):
                    yield start, size
                    start += size


def _blank_user_data(file: bytearray, start: int, end: int, length_bytes: int) -> None:
    """Overwrite each long SEI unit of an H.264 frame with user data that is all spaces."""
    while start + length_bytes < end:
        size = int.from_bytes(file[start : start + length_bytes])
        start += length_bytes
        if file[start] % 32 == _SEI and _LEAST_USER_DATA_BYTES <= size <= end - start:
            # A length is a run of 255s and a rest under 255, so one size in 256 needs a filler.
            filler = b"\x03\x00" if (size - 4) % 256 == 255 else b""
            run, rest = divmod(size - 4 - len(filler), 256)
            header = bytes([_SEI, *filler, 5, *[255] * run, rest])
            file[start : start + size] = header.ljust(size - 1) + b"\x80"
        start += size

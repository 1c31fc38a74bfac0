"""Blanking all of a WebM file (Matroska, RFC 9559) except its first video track.

An element that is not needed becomes a Void element of the same size, which players skip. Every
offset in the file therefore stays right. A file that does not follow the format raises
`ValueError` or `LookupError`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

_SEGMENT, _INFO, _TRACKS, _CLUSTER = 0x18538067, 0x1549A966, 0x1654AE6B, 0x1F43B675
_TRACK, _TRACK_NUMBER, _TRACK_TYPE, _CODEC = 0xAE, 0xD7, 0x83, 0x86
_SIMPLE_BLOCK, _BLOCK_GROUP, _BLOCK = 0xA3, 0xA0, 0xA1
_VOID = b"\xec"
_KEPT = {
    *(0x1A45DFA3, 0x114D9B74, 0x1C53BB6B),  # EBML header, SeekHead, Cues
    *(0x2AD7B1, 0x4489, 0xE7),  # TimestampScale, Duration, a cluster's Timestamp
    *(_TRACK_NUMBER, _TRACK_TYPE, _CODEC, 0x63A2),  # the last is CodecPrivate
    *(0x73C5, 0x9C, 0x23E383, 0xE0),  # TrackUID, FlagLacing, DefaultDuration, Video
    *(_BLOCK, 0x9B, 0xFB),  # BlockDuration, ReferenceBlock
    *(0x55EE, 0x75A1),  # MaxBlockAdditionID and BlockAdditions, which hold transparency
}
_PLAYABLE = (b"V_VP8", b"V_VP9", b"V_AV1")


@dataclass(frozen=True)
class _Element:
    file: bytes
    kind: int
    start: int
    body: int
    end: int

    def children(self) -> Iterator["_Element"]:
        """A segment's or a cluster's own children follow it, as a recorder leaves its size open."""
        start = self.body
        while start < self.end:
            _, after_kind = _variable_integer(self.file, start)
            kind = int.from_bytes(self.file[start:after_kind])
            size, body = _variable_integer(self.file, after_kind)
            is_open = size == 2 ** (7 * (body - after_kind)) - 1
            if not is_open and body + size > self.end:
                raise ValueError("an element runs past its parent's end")
            end = body if kind in (_SEGMENT, _CLUSTER) else min(body + size, self.end)
            yield _Element(self.file, kind, start, body, end)
            start = end

    def all(self, kind: int) -> list["_Element"]:
        return [child for child in self.children() if child.kind == kind]

    def value(self, kind: int) -> bytes:
        child = self.all(kind)[0]
        return self.file[child.body : child.end]

    @property
    def track_number(self) -> int:
        """The track that a track entry, a block or a block group belongs to."""
        if self.kind == _TRACK:
            return int.from_bytes(self.value(_TRACK_NUMBER))
        block = self.all(_BLOCK)[0] if self.kind == _BLOCK_GROUP else self
        return _variable_integer(self.file, block.body)[0]


def strip_webm(contents: bytes) -> tuple[bytearray, bool]:
    """The blanked file, and whether browsers can decode its video."""
    root, result = _Element(contents, 0, 0, 0, len(contents)), bytearray(contents)
    tracks = root.all(_TRACKS)[0].all(_TRACK)
    video, *_ = (track for track in tracks if int.from_bytes(track.value(_TRACK_TYPE)) == 1)
    _blank_children(root, result, video.track_number)
    return result, video.value(_CODEC).rstrip(b"\0") in _PLAYABLE


def _blank_children(parent: _Element, result: bytearray, video_track: int) -> None:
    for element in parent.children():
        if element.kind in (_TRACK, _BLOCK_GROUP, _SIMPLE_BLOCK):
            needed = element.track_number == video_track
        else:
            needed = element.kind in _KEPT or element.kind in (_SEGMENT, _CLUSTER, _INFO, _TRACKS)
        if not needed:
            result[element.start : element.end] = _void(element.end - element.start)
        elif element.kind in (_INFO, _TRACKS, _TRACK, _BLOCK_GROUP):
            _blank_children(element, result, video_track)


def _void(size: int) -> bytes:
    width = 1 if size < 128 else 8
    return (_VOID + ((1 << 7 * width) + size - 1 - width).to_bytes(width)).ljust(size, b"\0")


def _variable_integer(file: bytes, start: int) -> tuple[int, int]:
    """Read an EBML integer, and return its value and end. Its first set bit gives its width."""
    if (width := 9 - file[start].bit_length()) > 8:
        raise ValueError("a number is too wide")
    return int.from_bytes(file[start : start + width]) % 2 ** (7 * width), start + width

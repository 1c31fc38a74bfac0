"""The frames of a folder, a multi-page file or a video, one at a time."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2

from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.core.limits import check_pixels
from texturist.images.folders import VIDEO_SUFFIXES, find_images
from texturist.images.pixels import to_picture
from texturist.images.reading import read, read_pages


def frames(source: PathLike) -> Iterator[Picture]:
    """Each image below a folder, each page of a TIFF, GIF or WebP, or each frame of a video.

    Only one frame is in memory at a time. A plain image is its own one frame.

    Examples
    --------
    >>> import texturist as tx
    >>> [frame.shape for frame in tx.frames(tx.sample("brick").parent)]
    [(512, 512), (512, 512), (512, 512), (120, 300, 3)]
    """
    if os.path.isdir(source):
        return map(read, find_images(source).values())
    if Path(source).suffix.lower() in VIDEO_SUFFIXES and os.path.isfile(source):
        return _video_frames(source)
    return read_pages(source)


def _video_frames(path: PathLike) -> Iterator[Picture]:
    # An absolute path cannot be taken for an address.
    video, count = cv2.VideoCapture(os.path.abspath(path), cv2.CAP_FFMPEG), 0
    try:
        height, width = video.get(cv2.CAP_PROP_FRAME_HEIGHT), video.get(cv2.CAP_PROP_FRAME_WIDTH)
        check_pixels(str(path), int(height), int(width))
        while (frame := video.read()[1]) is not None:
            count += 1
            yield to_picture(frame[..., ::-1])
        # The header's count may be only an estimate, from the length and the frame rate.
        if count == 0 or count < 0.9 * video.get(cv2.CAP_PROP_FRAME_COUNT) - 1:
            raise TexturistError(f"{path} is not a video, or is cut short. Get a whole copy.")
    finally:
        video.release()

"""The frames of a folder, a multi-page file or a video, one at a time."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2

from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, open_input
from texturist.core.limits import check_pixels
from texturist.images.containers import VIDEO_SUFFIXES, damaged, is_whole_video
from texturist.images.folders import find_images
from texturist.images.pixels import to_picture
from texturist.images.reading import read, read_pages


def frames(source: PathLike) -> Iterator[Picture]:
    """Read the frames of a video, an animation, a multi-page file or a folder, one at a time.

    Only one frame is in memory at a time. An ordinary image file has one frame.

    Parameters
    ----------
    source : path
        A video (MP4, MOV, AVI, MKV or WebM), an image file, or a folder. A folder is searched with
        its subfolders, and its images are read in the order of their names.

    Returns
    -------
    iterator of float32 arrays
        Each frame, as `read` would return it. Videos are decoded at 8 bits.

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
    with open_input(path) as file:
        if not is_whole_video(file):
            raise damaged(path)
    # An absolute path cannot be taken for an address.
    video, count = cv2.VideoCapture(os.path.abspath(path), cv2.CAP_FFMPEG), 0
    try:
        height, width = video.get(cv2.CAP_PROP_FRAME_HEIGHT), video.get(cv2.CAP_PROP_FRAME_WIDTH)
        check_pixels(str(path), int(height), int(width))
        while (frame := video.read()[1]) is not None:
            count += 1
            yield to_picture(frame[..., ::-1])
        if count == 0:
            raise TexturistError(f"{path} is not a video, or is cut short. Get a whole copy.")
    finally:
        video.release()

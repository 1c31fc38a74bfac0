"""The peers of patch synthesis and inpainting, as functions of float pictures."""

import gmic
import numpy as np
from patchmatch import patch_match
from PIL import Image
from resynthesizer import resynthesize


def levels(picture):
    rgb = np.broadcast_to(np.atleast_3d(picture), (*picture.shape[:2], 3))
    return np.round(255 * rgb).astype(np.uint8)


def by_gmic(command, sample, side):
    images = gmic.ImageList([gmic.Image.from_yxc(levels(sample).astype(np.float32))])
    gmic.run(f"srand 0 {command} {side},{side}", images)
    return np.array(images[0].as_numpy()[:, :, 0].swapaxes(0, 1) / 255).clip(0, 1)


def by_resynthesizer(sample, side):
    """It only fills holes, so the output is one large hole beside the sample."""
    frame = np.zeros((side, side + sample.shape[1], 3), np.uint8)
    frame[: len(sample), side:] = levels(sample)
    hole = np.full(frame.shape[:2], 255, np.uint8)
    hole[: len(sample), side:] = 0
    made = resynthesize(Image.fromarray(frame), Image.fromarray(hole))
    return np.asarray(made)[:, :side, :3] / np.float32(255)


def by_pypatchmatch(picture, hole):
    return patch_match.inpaint(levels(picture), hole.astype(np.uint8), patch_size=3) / np.float32(
        255
    )

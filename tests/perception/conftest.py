import cv2
import numpy as np
import pytest


@pytest.fixture(scope="session")
def scene(gravel, brick):
    """A brick house with a door, under a sky with a sun, on gravel."""
    picture = np.linspace(0.9, 0.6, 384, dtype=np.float32)[:, None].repeat(512, 1)
    picture[230:] = 0.8 * gravel[:154]
    picture[110:250, 60:230] = 0.7 * brick[:140, :170]
    cv2.fillPoly(picture, [np.array([(40, 110), (145, 40), (250, 110)])], 0.15)
    cv2.rectangle(picture, (120, 180), (160, 250), 0.05, -1)
    cv2.circle(picture, (420, 70), 30, 1.0, -1)
    return picture

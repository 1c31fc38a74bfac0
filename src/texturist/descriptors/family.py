"""The registry of descriptors, and `measure`, which runs them."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.core.member_help import documents_members
from texturist.core.registry import Registry
from texturist.core.threads import shared_pool
from texturist.descriptors.measurement import Measurement
from texturist.images.frames import frames as frames_of
from texturist.images.region import Region, as_mask, as_region
from texturist.images.validation import ImageLike

# Each takes a `Region` and its options, and returns a `Measurement`.
DESCRIPTORS = Registry(
    "descriptor",
    {
        "ps": "texturist.descriptors.ps.statistics:ps",
        "ps-summary": "texturist.descriptors.ps.summary:ps_summary",
        "histogram": "texturist.descriptors.histogram:histogram",
        "cooccurrence": "texturist.descriptors.cooccurrence:cooccurrence",
        "covariance": "texturist.descriptors.covariance:covariance",
        "lbp": "texturist.descriptors.lbp:lbp",
        "tamura": "texturist.descriptors.tamura:tamura",
        "wavelet": "texturist.descriptors.wavelet:wavelet",
        "gabor": "texturist.descriptors.gabor:gabor",
        "textons": "texturist.descriptors.textons.dictionary:textons",
        "material": "texturist.descriptors.material:material",
        "appearance": "texturist.descriptors.appearance.descriptor:appearance",
    },
)


@documents_members(DESCRIPTORS)
def measure(
    image: ImageLike,
    features: str | Sequence[str] = "ps",
    *,
    mask: ImageLike | None = None,
    frames: bool | None = None,
    **options: Any,
) -> Measurement:
    """Measure a texture with one or more descriptors.

    Parameters
    ----------
    image : path, Pillow image or array
        A grey or colour image. With `frames`, it may be the path of a folder or a video.
    features : str or list of str, default "ps"
        The descriptors, as a list or with commas between them. The default is the
        Portilla-Simoncelli statistics.
    mask : path, Pillow image or array, optional
        An (H, W) mask that is true or white at the pixels to measure. Pixels that are less than
        half opaque are always left out. "ps", "ps-summary", "material" and "appearance" need a
        rectangle, so they fill small holes and use the largest rectangle inside the mask.
    frames : bool, optional
        Average the measurements over the frames of a folder, a multi-page file or a video. By
        default this is done only if "material" is among the features.
    **options : dict
        The options of the chosen descriptors. Each goes to all the descriptors that have it.

    Returns
    -------
    Measurement
        The values and their names.

    See Also
    --------
    measure_files : Measure many files into a table.
    feature_maps : Measure in a sliding window.
    TextureFeatures : The same as a scikit-learn transformer.

    Examples
    --------
    >>> import texturist as tx
    >>> m = tx.measure(tx.sample("brick"), "tamura,lbp", radii=[1])
    >>> len(m), m.names[0]
    (16, 'tamura.coarseness')
    """
    settings = DESCRIPTORS.settings_of_each(features, options)
    with shared_pool():
        if isinstance(image, str | os.PathLike) and averages_frames(settings, frames):
            return _mean_over_frames(image, None if mask is None else as_mask(mask), settings)
        return measure_region(as_region(image, mask).trimmed(), settings)


def averages_frames(settings: Mapping[str, object], frames: bool | None) -> bool:
    return "material" in settings if frames is None else frames


def measure_region(region: Region, settings: Mapping[str, Mapping[str, Any]]) -> Measurement:
    """Run each named descriptor with its checked settings."""
    parts: list[Measurement] = [
        DESCRIPTORS.function(name)(region, **own) for name, own in settings.items()
    ]
    names = sum((part.names for part in parts), ())
    return Measurement(names, np.concatenate([part.values for part in parts]))


def _mean_over_frames(
    source: PathLike, mask: ImageLike | None, settings: Mapping[str, Mapping[str, Any]]
) -> Measurement:
    each = (measure_region(as_region(f, mask).trimmed(), settings) for f in frames_of(source))
    first, count = next(each), 1
    total = first.values.copy()
    for other in each:
        if other.names != first.names:
            raise TexturistError(f"{source} has both grey and colour frames. Set grey to mix them.")
        total, count = total + other.values, count + 1
    return Measurement(first.names, total / count)

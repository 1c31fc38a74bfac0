"""Writing a synthesis, and the other maps of its material synthesised in the same way."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError
from texturist.core.files import check_output
from texturist.core.provenance import Origin, check_replaceable, recording
from texturist.images.reading import bit_depth, read, read_with_profile
from texturist.images.writing import check_format, depth_for, holds_profile, write, write_picture
from texturist.synthesis.result import Synthesis


class Outputs:
    """The files that one job will write. All are checked before any work is done.

    Parameters
    ----------
    bits
        By default the samples' depth, as far as the output's format allows.
    also
        Other maps; for several samples, each map of every sample in turn. Each is written beside
        `output` as OUTPUT_MAP.png at its own depth, or as .tif or .exr if it holds floats.
    inputs
        Any other files that must not be replaced.
    """

    def __init__(
        self,
        samples: Sequence[Path],
        output: Path,
        bits: int | None,
        also: Sequence[Path] = (),
        inputs: Sequence[object] = (),
    ) -> None:
        check_format(output, 8 if bits is None else bits)
        self.output, self._sample = output, samples[0]
        self.bits = depth_for(output, bits or max(map(bit_depth, samples)))
        if len(also) % len(samples):
            raise TexturistError(f"Give each map for every one of the {len(samples)} samples.")
        self._maps: dict[Path, tuple[Sequence[Path], int]] = {}
        for start in range(0, len(also), len(samples)):
            maps = also[start : start + len(samples)]
            depth = max(map(bit_depth, maps))
            is_exr = maps[0].suffix.lower() == ".exr"
            suffix = ".exr" if is_exr else ".tif" if depth > 16 else ".png"
            path = output.with_name(f"{output.stem}_{maps[0].stem}{suffix}")
            if path.name.casefold() in (other.name.casefold() for other in self._maps):
                raise TexturistError(f"Two maps are named {maps[0].stem}. Rename one.")
            self._maps[path] = maps, depth
        for path in self.paths:
            check_output(path, [*samples, *also, *inputs])
        self._origin = Origin(f"maps of {output.name}")
        check_replaceable(self._maps, self._origin)

    @property
    def paths(self) -> list[Path]:
        return [self.output, *self._maps]

    def write(self, result: Synthesis) -> None:
        """A map that does not fit its sample is refused before anything is written."""
        given = {
            path: [read(each, data=True) for each in maps] for path, (maps, _) in self._maps.items()
        }
        for path, pictures in given.items():
            result.check_maps(pictures, str(self._maps[path][0][0]))
        picture, profile = self._in_own_colours(result) or (result.image, b"")
        write_picture(self.output, picture, self.bits, profile=profile)
        with recording(self._maps, self._origin):
            for path, pictures in given.items():
                write(path, result.replay(pictures), self._maps[path][1], data=True)

    def _in_own_colours(self, result: Synthesis) -> tuple[Picture, bytes] | None:
        """A retouched photo keeps its profile, so that its other pixels keep their values."""
        stored = read_with_profile(self._sample) if result.method in ("inpaint", "tile") else None
        if stored is None or not holds_profile(self.output, *stored):
            return None
        is_pure_copy = np.array_equal(result.replay(read(self._sample)), result.image)
        return (result.replay(stored[0]), stored[1]) if is_pure_copy else None

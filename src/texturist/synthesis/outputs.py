"""Writing a synthesis, and the same copy of its material's other maps."""

from collections.abc import Sequence
from pathlib import Path

from texturist.core.errors import TexturistError
from texturist.core.files import check_output
from texturist.images.reading import bit_depth, read
from texturist.images.writing import bit_depths, check_format, write
from texturist.synthesis.result import Synthesis


class Outputs:
    """The files that one job will write. All are checked before any work is done.

    Parameters
    ----------
    bits
        By default the samples' depth, as far as the output's format allows.
    also
        Other maps; for several samples, each map of every sample in turn. Each is written beside
        `output` as OUTPUT_MAP.png at its own depth, or as .tif if it holds floats.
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
        self.output = output
        self.bits = bits or min(max(map(bit_depth, samples)), max(bit_depths(output)))
        if len(also) % len(samples):
            raise TexturistError(f"Give each map for every one of the {len(samples)} samples.")
        self._maps: dict[Path, tuple[Sequence[Path], int]] = {}
        for start in range(0, len(also), len(samples)):
            maps = also[start : start + len(samples)]
            depth = max(map(bit_depth, maps))
            path = output.with_name(
                f"{output.stem}_{maps[0].stem}.{'tif' if depth > 16 else 'png'}"
            )
            if path.name.casefold() in (other.name.casefold() for other in self._maps):
                raise TexturistError(f"Two maps are named {maps[0].stem}. Rename one.")
            self._maps[path] = maps, depth
        for path in self.paths:
            check_output(path, [*samples, *also, *inputs])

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
        write(self.output, result.image, self.bits)
        for path, pictures in given.items():
            write(path, result.replay(pictures), self._maps[path][1])

"""Running many Portilla-Simoncelli syntheses as one batch, to keep a GPU busy."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any

from texturist.core.arrays import Shape
from texturist.core.errors import TexturistError, check_integer
from texturist.core.limits import check_shape
from texturist.core.progress import Progress, silent
from texturist.core.threads import map_each
from texturist.images.validation import Images, listed
from texturist.synthesis.family import METHODS, prepare_samples
from texturist.synthesis.ps.devices import solver_primitives
from texturist.synthesis.ps.method import request_for, run_requests
from texturist.synthesis.ps.primitives import SolverPrimitives
from texturist.synthesis.ps.schedule import Request
from texturist.synthesis.result import Synthesis
from texturist.synthesis.samples import Samples

_MOST_AHEAD, _MOST_VALUES_AHEAD, _PREPARED_AT_ONCE = 512, 2**26, 16


def metamers(
    images: Images,
    seeds: Sequence[int] = (0,),
    shape: Shape | None = None,
    *,
    progress: Progress | None = None,
    **options: Any,
) -> list[list[Synthesis]]:
    """Make several Portilla-Simoncelli metamers of each of several images.

    A metamer is a new image with the same statistics as its sample. On the CPU each equals the
    result of ``synthesize(image, "ps", shape, seed)``. On a GPU, those of one size run as a batch.

    Parameters
    ----------
    images : path, Pillow image or array, or a list of them
        The samples, in grey or colour.
    seeds : sequence of int, default (0,)
        One metamer of each sample is made from each seed.
    shape : (int, int), optional
        The rows and columns of each result. By default it has its sample's.
    progress : callable, optional
        Called with the fraction of the work that is done, from 0 to 1.
    **options : dict
        The options of the "ps" method of `synthesize`, such as ``device="cuda"``.

    Returns
    -------
    list of list of Synthesis
        Item ``[i][j]`` is the metamer of image ``i`` from seed ``j``.

    References
    ----------
    Portilla and Simoncelli (2000), "A parametric texture model based on joint statistics of complex
    wavelet coefficients".

    Examples
    --------
    >>> import texturist as tx
    >>> made = tx.metamers([tx.sample("gravel")], seeds=[1, 2], shape=(64, 64), quality="draft")
    >>> [each.seed for each in made[0]]
    [1, 2]
    """
    settings, shape = METHODS.settings("ps", options), None if shape is None else check_shape(shape)
    ops, seeds = (
        solver_primitives(settings.pop("device")),
        [check_integer("seed", s, 0) for s in seeds],
    )
    if not seeds:
        raise TexturistError("seeds is empty. Give at least one.")
    first = map_each(
        lambda image: request_for(prepare_samples(image, None, False, False), shape, 0, **settings),
        listed(images),
    )
    made = run_requests(
        [each._replace(seed=seed) for each in first for seed in seeds], ops, progress or silent
    )
    return [made[start : start + len(seeds)] for start in range(0, len(made), len(seeds))]


class Prefetcher:
    """Lets jobs that each need one synthesis share a GPU batch.

    The first job that asks for its result also computes those of the jobs that follow it.
    """

    def __init__(self, shape: Shape | None, options: dict[str, Any]) -> None:
        self._shape, self._settings = shape, METHODS.settings("ps", options)
        self._ops = solver_primitives(self._settings.pop("device"))
        self._registered: list[tuple[Callable[[], Samples], int]] = []
        self._made: dict[int, Synthesis | TexturistError] = {}
        self._next, self._lock = 0, Lock()

    def register(
        self, samples: Callable[[], Samples], seed: int
    ) -> Callable[[Progress], Synthesis]:
        """Register a synthesis that may be needed, and return the function that gets it."""
        position = len(self._registered)
        self._registered.append((samples, seed))
        return lambda progress: self._take(position, progress)

    def _take(self, position: int, progress: Progress) -> Synthesis:
        if type(self._ops) is SolverPrimitives:  # the CPU gains nothing from a batch
            return run_requests([self._request(position)], self._ops, progress)[0]
        with self._lock:
            if position not in self._made:
                self._make_from(position, progress)
            made = self._made.pop(position)
        if isinstance(made, TexturistError):
            raise made
        return made

    def _make_from(self, first: int, progress: Progress) -> None:
        # A job that was passed over by an earlier batch is computed alone.
        stop = first + 1 if first < self._next else min(len(self._registered), first + _MOST_AHEAD)
        requests: dict[int, Request] = {}
        for start in range(first, stop, _PREPARED_AT_ONCE):
            positions = range(start, min(stop, start + _PREPARED_AT_ONCE))
            for position, request in zip(
                positions, map_each(self._request_or_error, positions), strict=True
            ):
                (requests if isinstance(request, Request) else self._made)[position] = request
            self._next = max(self._next, positions.stop)
            if sum(each.job.values for each in requests.values()) > _MOST_VALUES_AHEAD:
                break
        self._made |= zip(
            requests, run_requests(list(requests.values()), self._ops, progress), strict=True
        )

    def _request(self, position: int) -> Request:
        samples, seed = self._registered[position]
        return request_for(samples(), self._shape, seed, **self._settings)

    def _request_or_error(self, position: int) -> Any:
        try:
            return self._request(position)
        except TexturistError as error:
            return error

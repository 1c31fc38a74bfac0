"""The two perceptual models, and choosing between them."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from texturist.core.errors import check_choice

FULL, LIGHT = MODELS = "dinov2", "light"
VARIABLE = "TEXTURIST_PERCEPTUAL_MODEL"

_pinned: ContextVar[str | None] = ContextVar("perceptual_model", default=None)


@contextmanager
def perceptual_model(name: str | None) -> Iterator[None]:
    """Choose the model that predicts how images look, for every call inside a ``with`` block.

    By default "dinov2" is used, and its network's weights (88 MB) are downloaded once. If they
    cannot be had within seconds, "light" is used and a message says so. The environment variable
    TEXTURIST_PERCEPTUAL_MODEL chooses a model for a whole program.

    Parameters
    ----------
    name : {"dinov2", "light"} or None
        "dinov2" reads our measures and a pretrained vision network, and agrees better with people.
        "light" reads only our measures; it is quicker and needs no download. None changes nothing.

    Yields
    ------
    None
        The choice holds until the block ends.

    Examples
    --------
    >>> import texturist as tx
    >>> with tx.perceptual_model("light"):
    ...     tx.describe(tx.sample("gravel")).model
    'light'
    """
    chosen = None if name is None else check_choice("perceptual model", name, MODELS)
    token = _pinned.set(chosen or _pinned.get())
    try:
        yield
    finally:
        _pinned.reset(token)


def pinned_model() -> str | None:
    """The model that the user has chosen, if any."""
    if name := _pinned.get() or os.environ.get(VARIABLE):
        return check_choice("perceptual model", name, MODELS)
    return None


def current_model() -> str:
    return pinned_model() or _best_available()


@cache
def _best_available() -> str:
    from texturist.networks.vision import vision_network
    from texturist.networks.weights import MissingWeightsError

    try:
        vision_network()
    except MissingWeightsError as error:
        logging.getLogger("texturist").warning("Using the light perceptual model. %s", error)
        return LIGHT
    return FULL

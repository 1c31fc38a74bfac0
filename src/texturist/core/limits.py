"""The largest images that are accepted."""

from texturist.core.errors import TexturistError, check_integer

MAX_PIXELS = 2**28  # 268 megapixels, or 16384 squared; the largest phone photos have 200
MAX_VALUES = 2**29  # in a stack of maps or filter responses: 2 GB of float32


def check_pixels(subject: str, height: int, width: int, limit: int = MAX_PIXELS) -> None:
    """Refuse a size over `limit`. Call it before allocating anything of that size."""
    if height * width > limit:
        raise TexturistError(
            f"{subject} is {width}x{height} pixels, over the limit of {limit / 1e6:.1f} "
            "megapixels. Use a smaller size."
        )


def check_shape(shape: object) -> tuple[int, int]:
    """Return a requested (rows, columns), or refuse it."""
    match shape:
        case (rows, columns):
            size = check_integer("The height", rows, 1), check_integer("The width", columns, 1)
            check_pixels("The output", *size)
            return size
    raise TexturistError(f"shape must be (rows, columns), such as (512, 512), not {shape!r}.")

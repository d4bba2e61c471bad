"""Run a window over a batch of images, for pooling."""

from .._core.dtypes import int64
from .._primitives.pool import Slide, pool
from .._tensor.tensor import Tensor, allocate
from .legacy import plan, produce


def pool_windows(join: str, source: Tensor, slides: tuple[Slide, ...]) -> Tensor:
    """Each window's "mean" or "max", of float32, float64 or int64."""
    ttype = source._type
    launch, layout = plan(pool, join, ttype, source._layout, slides)
    return produce(launch, layout, ttype, source._address, 0)


def locate_maxima(source: Tensor, slides: tuple[Slide, ...]) -> tuple[Tensor, Tensor]:
    """Each window's maximum, and its flat index within the channel."""
    ttype = source._type
    launch, layout = plan(pool, "argmax", ttype, source._layout, slides)
    indices = allocate(layout, ttype.siblings[int64])
    return produce(launch, layout, ttype, source._address, indices._address), indices

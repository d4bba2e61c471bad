"""The launches that compute a chain.

Where its pieces interleave in the result, their loops take turns on a band of it, which stays in
the cache with the inputs that they share.
"""

from typing import NamedTuple

from .._backends.interface import Launch, launch_for
from .._backends.registry import loop_on
from .._core import caches
from .._core.layout import Layout, strided
from .._core.tensor_types import TensorType
from .._core.views import resized
from .._tensor.types import HOST
from .lowering import loops
from .values import Outline

_BAND_BYTES = 512 << 10
"""For each thread."""
_MOST_BANDS = 256
_BYTES_PER_CALL = 256


class Call(NamedTuple):
    launch: Launch
    numel: int
    start: int
    """In bytes, from the result's."""
    reads: list[tuple[int, int]]


@caches.plans
def launches(outline: Outline, layout: Layout, ttype: TensorType, threads: int) -> list[Call]:
    found = loops(outline, layout, 0, ttype.dtype)
    dim = max(range(layout.ndim), key=lambda k: layout.strides[k] * (layout.shape[k] > 1))
    size, stride = layout.shape[dim], layout.strides[dim]
    band = size
    whole = all(len(box.shape) == layout.ndim and box.shape[dim] == size for box, *_ in found)
    if len(found) > 1 and whole and ttype.backend is HOST:
        band = max(_BAND_BYTES * threads // (stride * ttype.width), size // _MOST_BANDS, 1)
    calls, prepared = [], {}
    for start in range(0, size, band):
        for (shape, (strides, shift)), typed, layouts, reads, _ in found:
            out = strided(shape, strides)
            if band < size:
                length = min(band, size - start)
                out, *layouts = (resized(each, dim, length) for each in (out, *layouts))
                reads = [
                    (operand, offset + start * each.strides[dim] * of.itemsize)
                    for (operand, offset), each, of in zip(reads, layouts, typed.stored[1:])
                ]
            if (key := (typed, out, *layouts)) not in prepared:
                prepared[key] = launch_for(loop_on(ttype.backend, typed).strided, out, layouts)
            calls.append(
                Call(prepared[key], out.numel, (shift + start * stride) * ttype.width, reads)
            )
    caches.charge(len(calls) * _BYTES_PER_CALL)
    return calls

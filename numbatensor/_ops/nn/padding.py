"""`pad`."""

from ..._core import caches
from ..._core.arguments import Ints
from ..._core.numbers import Number, pack_checked
from ..._dispatch.copying import clone_of
from ..._dispatch.movement import run_pad
from ..._primitives.movement.pad import Pad
from ..._primitives.spec import Spec, decomposes
from ..._tensor.tensor import Tensor
from ..declaration import function
from ..manipulation.rearranging import copy_blocks

_pad_by = caches.small(Pad)
"""Finding a primitive again is quicker than making it."""


@function(namespace="nn.functional")
def pad(input: Tensor, pad: Ints, mode: str = "constant", value: Number | None = None) -> Tensor:
    """Add to the ends of the last dims, last first: constant, reflect, replicate, circular."""
    if mode != "constant":
        if value:
            raise RuntimeError(f"pad(): the mode {mode!r} takes no value")
        return run_pad(_pad_by(pad, mode), input)
    if pad and max(pad) > 0:
        constant = pack_checked("pad", 0 if value is None else value, input._type.dtype)
        return run_pad(_pad_by(pad, mode), input, constant)
    Pad(pad, mode).results(Spec(input._type, input._layout))  # it checks the amounts
    for dim, before, after in zip(range(input.ndim - 1, -1, -1), pad[::2], pad[1::2]):
        input = input.narrow(dim, -before, input.shape[dim] + before + after)
    return clone_of(input)


@decomposes(Pad)
def _pad_by_blocks(pad: Pad, input: Tensor, constant: bytes) -> Tensor:
    return copy_blocks(pad, input, constant)

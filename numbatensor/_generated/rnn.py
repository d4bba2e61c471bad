"""The functions of `nn.utils.rnn`. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .._core.arguments import SEQUENCES
from .._core.numbers import NUMBER_TYPES, Number
from .._tensor.overrides import PLAIN_TENSORS, overrides, redirect
from .._tensor.tensor import Tensor
from . import defer

if TYPE_CHECKING:
    from .._dispatch.access import make_room
    from .._dispatch.host import number
    from .._ops.nn.sequences import pad_sequence as _pad_sequence
defer(globals(), "numbatensor._dispatch.host", number="number")
defer(globals(), "numbatensor._dispatch.access", make_room="make_room")
defer(globals(), "numbatensor._ops.nn.sequences", _pad_sequence="pad_sequence")


def pad_sequence(
    sequences: Sequence[Tensor],
    batch_first: bool = False,
    padding_value: Number | Tensor = 0.0,
    padding_side: str = "right",
) -> Tensor:
    """Stack tensors whose first dimensions differ, each filled up to the longest."""
    for each in sequences if isinstance(sequences, SEQUENCES) else ():
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(pad_sequence, locals())
    if type(padding_value) not in NUMBER_TYPES:
        padding_value = number(padding_value, "pad_sequence")
    try:
        return _pad_sequence(sequences, batch_first, padding_value, padding_side)
    except MemoryError as error:
        make_room(error)
    return _pad_sequence(sequences, batch_first, padding_value, padding_side)


__all__ = ["pad_sequence"]

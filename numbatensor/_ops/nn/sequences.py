"""Batches of sequences."""

from collections.abc import Sequence

from ..._core import dtypes, views
from ..._core.layout import row_major
from ..._core.numbers import Number
from ..._dispatch.copying import copy_into
from ..._tensor.tensor import Tensor, check_tensor, view_of
from ..creation.factories import filled
from ..declaration import function


@function(namespace="nn.utils.rnn")
def pad_sequence(
    sequences: Sequence[Tensor],
    batch_first: bool = False,
    padding_value: Number = 0.0,
    padding_side: str = "right",
) -> Tensor:
    """Stack tensors whose first dimensions differ, each filled up to the longest."""
    rows = [check_tensor(each, "pad_sequence", "sequences") for each in sequences]
    if not rows or not all(each.ndim for each in rows) or padding_side not in ("left", "right"):
        raise RuntimeError(
            "pad_sequence(): expected one or more tensors that have dimensions, and 'left' or "
            f"'right'; got shapes {[list(each.shape) for each in rows]} and {padding_side!r}"
        )
    lengths = [each._layout.shape[0] for each in rows]
    longest, rest = max(lengths), rows[0]._layout.shape[1:]
    shape = (len(rows), longest, *rest) if batch_first else (longest, len(rows), *rest)
    result = filled("pad_sequence", row_major(shape), rows[0]._type, padding_value)
    slot, _, spacing = views.select(result._layout, 0 if batch_first else 1)
    for number, (row, length) in enumerate(zip(rows, lengths)):
        start = (longest - length) * slot.strides[0] if padding_side == "left" else 0
        copy_into(view_of(result, views.resized(slot, 0, length), number * spacing + start), row)
    return result


def step_sizes(op: str, data: Tensor, batch_sizes: Tensor) -> list[int]:
    """The number of rows in each step of packed data."""
    sizes = check_tensor(batch_sizes, op, "batch_sizes").tolist()
    is_list = batch_sizes.ndim == 1 and batch_sizes.dtype is dtypes.int64 and sizes
    if not is_list or sizes != sorted(sizes)[::-1] or sizes[-1] < 1 or sum(sizes) != len(data):
        raise RuntimeError(
            f"{op}(): batch_sizes must be positive int64 that never rise, and add up to the "
            f"data's {len(data)} rows; got {sizes}"
        )
    return list(sizes)

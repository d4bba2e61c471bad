"""Batches of sequences."""

from collections.abc import Sequence

from ..._core.numbers import Number
from ..._tensor.tensor import Tensor, check_tensor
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
    longest, rest = max(map(len, rows)), rows[0].shape[1:]
    shape = (len(rows), longest, *rest) if batch_first else (longest, len(rows), *rest)
    result = rows[0].new_full(shape, padding_value)
    for slot, row in zip(result.unbind(0 if batch_first else 1), rows):
        start = longest - len(row) if padding_side == "left" else 0
        slot[start : start + len(row)].copy_(row)
    return result

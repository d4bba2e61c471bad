"""Look values up and count them."""

import numpy as np

from .._backends.cpu.launches.search import searcher
from .._core import dtypes
from .._core.arguments import integer
from .._core.layout import row_major
from .._core.numbers import Number
from .._dispatch.copying import contiguous
from .._dispatch.folding import reduce_op
from .._dispatch.host import from_numpy
from .._dispatch.recipes import UnsupportedDtype
from .._dispatch.results import copy_to_out, host_only
from .._scalar import reductions as folds
from .._scalar import table
from .._tensor.tensor import Tensor, allocate, check_tensor
from . import reductions
from .arithmetic import result_type
from .conversion import cast
from .data import as_tensor
from .factories import number, zeros
from .gathering import gather
from .scattering import by_slice, put
from .sorting import ordered, sortable

__all__ = ["bincount", "isin", "searchsorted"]

_FEW = 16
"""With no more to look for, comparing with each is quicker than sorting."""


def _in_common(op: str, a: Tensor | Number, b: Tensor | Number) -> list[Tensor]:
    place = check_tensor(a if isinstance(a, Tensor) else b, op).device
    of = result_type(a, b)
    return [
        cast(x, of) if isinstance(x, Tensor) else as_tensor(number(op, x), of, place)
        for x in (a, b)
    ]


@host_only
def searchsorted(
    sorted_sequence: Tensor,
    input: Tensor | Number,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    out: Tensor | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    """Where each value would go in a sorted vector, or in its own row of a batch of them."""
    op = "searchsorted"
    if side not in (None, "left", "right") or (right and side == "left"):
        raise RuntimeError(f"{op}(): side must be 'left' or 'right', and agree with `right`")
    rows, sought = _in_common(op, check_tensor(sorted_sequence, op, "sorted_sequence"), input)
    ordered(op, rows)
    ordered(op, sought)
    if rows.ndim != 1 and (
        not rows.ndim or not sought.ndim or rows.shape[:-1] != sought.shape[:-1]
    ):
        raise RuntimeError(
            f"{op}(): the sequence must be a vector, or match the input in all but the last "
            f"dimension; got shapes {list(rows.shape)} and {list(sought.shape)}"
        )
    if sorter is not None:
        if (
            check_tensor(sorter, op, "sorter").shape != rows.shape
            or sorter.dtype is not dtypes.int64
        ):
            raise RuntimeError(f"{op}(): sorter must be int64, of the shape {list(rows.shape)}")
        rows = gather(rows, -1, sorter)
    rows, sought = contiguous(rows), contiguous(sought)
    result = allocate(row_major(sought._layout.shape), rows._type.siblings[dtypes.int64])
    if count := sought._layout.numel:
        addresses = result._address, rows._address, sought._address
        sizes = rows.shape[-1], count if rows.ndim == 1 else sought.shape[-1]
        searcher(rows.dtype)(count, *addresses, *sizes, int(bool(right) or side == "right"))
    return copy_to_out(op, cast(result, dtypes.int32) if out_int32 else result, out)


def isin(
    elements: Tensor | Number,
    test_elements: Tensor | Number,
    *,
    assume_unique: bool = False,
    invert: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Whether each element is among the test elements. `assume_unique` is only a hint."""
    given, tests = _in_common("isin", elements, test_elements)
    if given.dtype is dtypes.bool_ or given.dtype.is_complex:
        raise UnsupportedDtype(f"isin() is not implemented for {given.dtype}")
    if given.is_cpu and tests.is_cpu and tests.numel() > _FEW:
        result = from_numpy(np.asarray(np.isin(sortable(given), sortable(tests))))
    else:
        pairs = given[..., None], tests.reshape(-1)
        result = reduce_op("any", folds.MAX, table.EQ, pairs, dtypes.bool_, -1, False)
    return copy_to_out("isin", ~result if invert else result, out)


def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """How often each integer from 0 occurs in a vector, or the sum of its weights."""
    op, least = "bincount", integer(minlength, "bincount")
    if check_tensor(input, op).dtype not in dtypes.INTEGERS:
        raise UnsupportedDtype(f"{op}() is not implemented for {input.dtype}")
    if input.ndim != 1 or least < 0 or (input.numel() and reductions.amin(input) < 0):
        raise RuntimeError(f"{op}() takes a vector of integers and a minlength, none negative")
    if not input.numel():
        return zeros(least, dtype=dtypes.int64, device=input.device)
    of, source = dtypes.int64, 1
    if weights is not None:
        of = dtypes.float32 if check_tensor(weights, op).dtype is dtypes.float32 else dtypes.float64
    size = max(int(reductions.amax(input)) + 1, least)
    counts, index = zeros(size, dtype=of, device=input.device), cast(input, dtypes.int64)
    return put(
        op, by_slice, table.ADD, counts, 0, index, source if weights is None else cast(weights, of)
    )

"""What the devices share of resizing: a pass for each dimension, by a table of weights."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..._core import caches, dtypes, formats
from ..._core.dtypes import dtype
from ..._planner import nest
from ..._primitives.resize.resize import Resize
from ..._primitives.resize.weights import NEAREST, ResizeAxis, to_fixed_point, weight_type
from ..._primitives.spec import Spec
from ..interface import Launch
from ..registry import Staged
from .passes import Pass, as_input, chain

if TYPE_CHECKING:
    from ..._jit.registry import Wanted

WEIGHTS_AT = 8
"""Where an entry of a `WeightTable` has its weights. They follow the index of its first tap."""


class WeightTable(NamedTuple):
    """An entry for each output along one axis. Zeros pad its weights to an even number."""

    entries: bytes
    entry_bytes: int
    taps: int
    shift: int
    """The fractional bits of the weights for bytes, which are int32. Other weights are floats."""
    max_advance: int
    """The furthest that the first tap moves from one output to the next."""


PassPlan = Callable[[int, WeightTable, Spec, Spec], Launch]
"""`plan(dim, table, out, input)` gives the launch that resamples one dimension."""


def picked_dtypes(wanted: "Wanted") -> list[str]:
    """The dtypes of the kernels for the nearest modes, which have one tap."""
    return [of._name for of in wanted.dtypes if of in dtypes.FLOATS or of is dtypes.uint8]


def blended_dtypes(wanted: "Wanted") -> list[str]:
    """The dtypes of the kernels for the other modes, which take 16-bit floats as float32."""
    return wanted.computed() + ["uint8"] * (dtypes.uint8 in wanted.dtypes)


def plan_passes(resize: Resize, input: Spec, plan: PassPlan) -> Staged:
    """Resample one dimension after the other, in the result's memory format."""
    of = input.dtype
    source = input = input if resize.axes[0].mode in NEAREST else input.cast(of._opmath)
    passes = []
    table_bytes = 0
    for dim in resize.dims:
        axis = resize.axes[dim - 2]
        table = _weight_table(axis, of)
        table_bytes += len(table.entries)
        shape = (*source.shape[:dim], axis.output_size, *source.shape[dim + 1 :])
        out = Spec(source.ttype, formats.in_format(shape, resize.format, "interpolate"))
        passes.append(Pass(plan(dim, table, out, source), out))
        source = as_input(out)
    caches.charge(table_bytes)  # making one table may have dropped the charge for another
    return Staged(chain(passes), (out, input))


def nest_of_pass(dim: int, table: WeightTable, out: Spec, input: Spec) -> nest.Nest:
    """The loops over the result, the input and the table's words.

    Along `dim` only the result and the table move, since an entry says where to read the input.
    """
    input_strides = (*input.strides[:dim], 0, *input.strides[dim + 1 :])
    table_strides = (table.entry_bytes // 8,) + (0,) * (out.ndim - dim - 1)
    return nest.merge(out.shape, None, out.layout, input_strides, table_strides)


@caches.tables
def _weight_table(axis: ResizeAxis, of: dtype) -> WeightTable:
    taps = axis.taps(of)
    if of is dtypes.uint8:
        weights, shift = to_fixed_point(taps.weights)
    else:
        weights, shift = taps.weights.astype(weight_type(of), copy=False), 0
    count = weights.shape[1]
    start = WEIGHTS_AT // weights.itemsize
    entries = np.zeros((axis.output_size, start + count + count % 2), weights.dtype)
    entries.view(np.int64)[:, 0] = taps.first
    entries[:, start : start + count] = weights
    return WeightTable(
        entries=entries.tobytes(),
        entry_bytes=entries[0].nbytes,
        taps=count,
        shift=shift,
        max_advance=int((taps.first[1:] - taps.first[:-1]).max(initial=0)),
    )

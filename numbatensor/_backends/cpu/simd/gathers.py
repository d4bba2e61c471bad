"""Gather elements into vectors by ordinary loads, which beat the CPUs' own instruction for it."""

from llvmlite import ir

from ...._jit.codegen.machine import Constant
from ..runtime.abi import LANE
from .flow import Variable, compute_now, exits, keep_apart, when
from .lanes import with_lane
from .moves import load, store, stream
from .tracing import unrolled
from .value import Value

GROUP = LANE
"""The most elements that are picked at once, so that even bytes fill a lane."""


@unrolled
def gather_group(
    width: Constant,
    index_width: Constant,
    column_stride: Constant,
    most_bytes: Constant,
    dst: Value,
    picks: Value,
    src: Value,
    size: Value,
    stride: Value,
    streams: Value,
) -> Value:
    """Gather a group of elements into whole lanes, and say whether its indices were below `size`.

    The group fills `most_bytes`, or has `GROUP` elements if those are fewer. Its element k lies at
    `src + k * column_stride + picks[k] * stride`. Each index is read once, and checked before use.
    """
    word_bytes = min(width, 8)
    lane_type = ir.VectorType(ir.IntType(8 * word_bytes), LANE // word_bytes)
    count = min(GROUP, most_bytes // width)
    lanes = [Value(lane_type(ir.Undefined))] * (count * width // LANE)
    succeeded = Variable(size < 0)
    with exits() as leave_if:
        for k in range(count):
            index = load(picks + k * index_width, ir.IntType(8 * index_width)).astype(size.element)
            leave_if(index.is_not_below(size))
            for offset in range(0, width, word_bytes):
                word = load(src + k * column_stride + index * stride + offset, lane_type.element)
                lane, place = divmod(k * width + offset, LANE)
                lanes[lane] = with_lane(lanes[lane], place // word_bytes, word)
                compute_now(lanes[lane])
        for write, applies in (stream, streams != 0), (store, streams == 0):
            with when(applies):
                for k, vector in enumerate(lanes):
                    write(dst + k * LANE, vector)
                keep_apart()
        succeeded.value = size >= 0
    return succeeded.value

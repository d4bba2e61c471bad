"""Reductions and scans. The first dimensions of the shape run along a line.

A long line is shared by several threads, each taking every n-th element and leaving its state in
memory. Further launches of the same kernel reduce those states. No thread waits for another, and
the result does not depend on timing.

In a scan, each thread takes a stretch of neighbours. Launches go up, leaving each stretch's total,
and then down again, where each stretch starts from the scanned total of those before it.
"""

from typing import Any

from numba import types

from ...._core import dtypes
from ...._jit.codegen.scalars import Accumulator
from ...._jit.registry import Variants, registered
from ...._scalar.library.arithmetic import is_finite
from ...._scalar.reductions import REDUCTIONS, STATE_BYTES, Form
from ..elementwise.elementwise import evaluator
from ..loops.access import cast, cuda, device, forbid_contraction, load, store
from ..loops.offsets import Int, indexer, over
from ..loops.sweeps import NARROW
from .plan import Pass, reduction_kernel

PassTuple: Any = types.UniTuple(Int, len(Pass._fields))
_EXTRA = STATE_BYTES // 2


def _variants(*forms: Form) -> Variants:
    return lambda wanted: [
        reduction_kernel(each, NARROW).constants for each in wanted.reductions(*forms)
    ]


@registered(_variants(Form.REDUCE, Form.LOCATE))
def reduce(name: str, op: str, mode: str, signature: str, in_memory: str) -> Any:
    """`in_memory` starts with the dtype of the output. It locates, if that is the row's form."""
    element, (out, *stored) = signature.split("-")[0], in_memory.split("-")
    rule = Accumulator(REDUCTIONS[name], dtypes.BY_NAME[element])
    locating, last = REDUCTIONS[name].form is Form.LOCATE, len(stored) + 1
    wide, extra_type = rule.state._name, rule.extra._name
    identity, no_extra, compensated = rule.identity, rule.no_extra, rule.has_extra
    lift, join, finish = rule.lift, rule.paired_join, rule.finish
    evaluate = evaluator(op, mode, signature, in_memory)
    split = indexer(mode).split
    Shape, Operands, unravel, address = over(mode, last + 1 + locating)

    @device
    def store_place(operands: Any, position: Any, best: Any, place: Any) -> None:
        store(address(operands[0], position), out, place)
        store(address(operands[last], position), element, best)

    @device
    def store_total(operands: Any, position: Any, total: Any, lost: Any) -> None:
        total = cast(total + lost, wide) if compensated and is_finite(lost) else total
        divisor, root = load(operands[last][0], "float64"), load(operands[last][0] + 8, "float64")
        store(address(operands[0], position), out, finish(total, divisor, root))

    index_at = device(lambda operands, position: address(operands[-1], position))
    extra_at = index_at if locating else device(lambda operands, position: no_extra)
    store_result = store_place if locating else store_total

    @cuda.jit
    def reduce(shape: Shape, operands: Operands, this: PassTuple) -> None:
        forbid_contraction()
        lines, length, items, parts, neighbours, source, target, _ = this
        thread = cuda.grid(1)
        while thread < lines * parts:
            line, part = split(thread, parts)
            if not neighbours:
                part, line = split(thread, lines)
            value, extra, item = identity, no_extra, part
            while item < items:
                if source:
                    at = source + (line * items + item) * STATE_BYTES
                    other, other_extra = load(at, wide), load(at + _EXTRA, extra_type)
                else:
                    position = unravel(line * length + item, shape)
                    other = lift(cast(evaluate(operands, position), wide))
                    other_extra = extra_at(operands, position)
                value, extra = join(value, extra, other, other_extra)
                item += parts
            if target:
                store(target + (line * parts + part) * STATE_BYTES, wide, value)
                store(target + (line * parts + part) * STATE_BYTES + _EXTRA, extra_type, extra)
            else:
                store_result(operands, unravel(line * length, shape), value, extra)
            thread += cuda.gridsize(1)

    return reduce


@registered(_variants(Form.SCAN))
def scan(name: str, op: str, mode: str, signature: str, in_memory: str) -> Any:
    """It writes the running values over its source, unless it has a target for the totals."""
    element, (out, *stored) = signature.split("-")[0], in_memory.split("-")
    rule = Accumulator(REDUCTIONS[name], dtypes.BY_NAME[element])
    wide, identity, step = rule.state._name, rule.identity, rule.step
    split = indexer(mode).split
    evaluate = evaluator(op, mode, signature, in_memory)
    Shape, Operands, unravel, address = over(mode, len(stored) + 1)

    @cuda.jit
    def scan(shape: Shape, operands: Operands, this: PassTuple) -> None:
        forbid_contraction()
        lines, length, items, parts, neighbours, source, target, before = this
        thread, (stretch, _) = cuda.grid(1), split(items + parts - 1, parts)
        while thread < lines * parts:
            line, part = split(thread, parts)
            if not neighbours:
                part, line = split(thread, lines)
            total, own = identity, (line * parts + part) * STATE_BYTES
            if before and part:
                total = load(before + own - STATE_BYTES, wide)
            for item in range(part * stretch, min((part + 1) * stretch, items)):
                if source:
                    at = source + (line * items + item) * STATE_BYTES
                    total = step(total, load(at, wide))
                    if not target:
                        store(at, wide, total)
                else:
                    position = unravel(line * length + item, shape)
                    total = step(total, cast(evaluate(operands, position), wide))
                    if not target:
                        store(address(operands[0], position), out, total)
            if target:
                store(target + own, wide, total)
            thread += cuda.gridsize(1)

    return scan

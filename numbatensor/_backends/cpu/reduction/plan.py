"""The plans of reductions, scans and softmax."""

import math
from functools import partial
from typing import Any, NamedTuple

from ...._core import caches
from ...._jit.kernel import Kernel
from ...._planner.nest import Nest, numel_of
from ...._primitives.reduction import Reduce, RunningExtreme, Scan, Softmax
from ...._primitives.spec import Operand, Spec
from ...._scalar.reductions import SUM, Form, TypedReduction
from ...._scalar.table import SQUARED_SIZE, WIDE_FLOATS
from ...interface import Launch
from ...registry import Staged
from .. import implements, kernel
from ..loops import records, routines
from ..loops.records import Window
from ..loops.routines import Movers, Routine
from ..loops.walkers import Walker, read_choice
from ..runtime import memory
from ..runtime.launcher import launch_of

_METHODS = {Form.SCAN: records.SCANNING, Form.NORMALISE: records.NORMALISING}
_SCAN_TRAFFIC = 8
"""A scan or a softmax takes so many times as long over an element as a sum does."""
_TOTALS = Spec(None, None, slot=1)  # type: ignore[arg-type]
_PARTS = records.Parts(
    states=Spec(None, None, slot=-2),  # type: ignore[arg-type]
    counters=Spec(None, None, slot=-1),  # type: ignore[arg-type]
)


class LineWindows(NamedTuple):
    """The windows of every step here. Those of `ReduceWindows` or `LocateWindows` may follow."""

    out: Window
    source: Window
    state: Window
    """The lines' states. Its two strides say whether a line changes by row, and by column."""
    phase: Window
    """A sum of `PHASE_` flags; to merge, also the number of parts and the bytes between them."""


class ReduceWindows(NamedTuple):
    out: Window
    source: Window
    state: Window
    phase: Window
    finish: Window
    """The address of a `Finish`."""


class LocateWindows(NamedTuple):
    out: Window
    source: Window
    state: Window
    phase: Window
    values: Window
    indices: Window
    """Its address is the index of the block's first element, and its strides count indices."""


class ExtremeParams(NamedTuple):
    length: int
    """The elements in a line."""
    stride: int
    """The elements from one of them to the next."""


class ExtremeOperands(NamedTuple):
    values: Operand
    indices: Operand
    input: Operand


@implements(Reduce)
def plan_reduce(primitive: Reduce, out: Spec, *specs: Spec) -> Launch | None:
    """The specs are those of the inputs; to locate, the spec of the values comes first."""
    if primitive.reducer.reduction.form is Form.LOCATE:
        typed, nest, last = primitive.loops(out, specs[1:])
        return _walk_lines(typed, nest, (out, *specs[1:], specs[0], last))
    typed, nest, last = primitive.loops(out, specs)
    if primitive.chain and (launch := _fold_chain(primitive, out, specs, last)):
        return launch
    return _walk_lines(typed, nest, (out, *specs, last))


def _fold_chain(
    primitive: Reduce, out: Spec, specs: tuple[Spec, ...], finish: int | bytes
) -> Launch | None:
    """The launch that reduces a chain in its own loop, if there is such a one."""
    from ..chains.fold_plan import Lines, plan_fold  # only `compile` needs it

    def finish_totals(typed: TypedReduction, nest: Nest) -> Any:
        return _walk_lines(typed, nest, (out, _TOTALS, finish))

    assert primitive.chain
    shape, (typed, _, axes, *_) = primitive.lines(specs)
    kept = [1 if axes >> dim & 1 else size for dim, size in enumerate(shape)]
    out_strides = tuple([math.prod(kept[dim + 1 :]) * (size > 1) for dim, size in enumerate(kept)])
    lines = Lines(
        typed=typed,
        inputs=primitive.chain.layouts,
        out_strides=out_strides,
        divisor=primitive.divisor(shape, out),
        root=primitive.reducer.root,
    )
    return plan_fold(lines, out.numel, finish_totals)


@implements(Scan)
@implements(Softmax)
def plan_scan(primitive: Scan, out: Spec, *inputs: Spec) -> Launch | None:
    """It declines a softmax whose lines are too long to stay in the cache."""
    typed, nest = primitive.loops(out, inputs)
    return _walk_lines(typed, nest, (out, *inputs))


@implements(RunningExtreme)
def plan_running_extreme(
    primitive: RunningExtreme, values: Spec, indices: Spec, input: Spec
) -> Staged | None:
    if input.numel == 1:  # it may have no dimension
        return None
    reduction, dim = primitive
    operands = ExtremeOperands(values=values, indices=indices, input=input.contiguous())
    params = ExtremeParams(length=input.shape[dim], stride=math.prod(input.shape[dim + 1 :]))
    task = kernel("reduction.cummax", "running_extreme", reduction.name, input.dtype._name)
    return Staged(launch_of(task, operands, params, traffic=32), operands)


def _walk_lines(typed: TypedReduction, nest: Nest, operands: tuple[Any, ...]) -> Launch | None:
    walker = _walker(typed)
    choice = walker.choose(nest)
    if not choice and typed.reduction.form is Form.NORMALISE:
        return None
    if numel_of(nest) >= records.SMALL:
        head, walk = read_choice(choice)
        if walk.parts > 1:
            launch = walker.launch(nest, operands + _PARTS, choice)
            lines = head.units // walk.parts
            return partial(_launch_in_parts, launch, head.units * walk.state_bytes, lines)
    return walker.launch(nest, operands, choice)


def _launch_in_parts(launch: Launch, state_bytes: int, counters: int, *arguments: Any) -> object:
    states = memory.allocate(state_bytes)
    return launch(*arguments, states.address, bytearray(8 * counters))


@caches.small
def _walker(typed: TypedReduction) -> Walker:
    method = _METHODS.get(typed.reduction.form, records.REDUCING)
    reduces = method == records.REDUCING
    widths = [of.itemsize for of in typed.prologue.stored]
    # Reading is cheap beside writing, so a second thread pays later than the bytes would say.
    traffic = max(sum(widths[1:]), 2) // 2
    return Walker(
        method,
        partial(_routine, typed),
        [0 if reduces else typed.out.itemsize, *routines.movable(typed.prologue)],
        routines.block_width(typed.prologue, max(typed.element.itemsize, 4, *widths)),
        traffic if reduces else _SCAN_TRAFFIC * traffic,
        **_shortest_blocks(typed),
    )


def _shortest_blocks(typed: TypedReduction) -> dict[str, int]:
    """Fields of the `Demand`: some steps take shorter rows than the loops that LLVM vectorises."""
    form = typed.reduction.form
    if form is Form.SCAN:
        return {"short_line": 0, "few_lines": 0}
    if form is Form.NORMALISE:
        return {"short_line": 8, "few_lines": 8}
    has_vectors = form is Form.REDUCE and typed.element in WIDE_FLOATS
    return {"short_line": 8, "few_lines": 3} if has_vectors else {}


def _sums_squares(typed: TypedReduction) -> bool:
    """Whether the prologue is that of a norm, which the reduction's own loop can take over."""
    op, signature, _ = typed.prologue
    return op is SQUARED_SIZE and signature.inputs[0].is_floating_point and typed.reduction is SUM


def step_kernel(typed: TypedReduction) -> Kernel:
    """The last step of the walk."""
    name, form = typed.reduction.name, typed.reduction.form
    element, out = typed.element, typed.out._name
    if form is Form.NORMALISE:
        return kernel("reduction.softmax", "softmax", name, element._opmath._name)
    if form is Form.LOCATE:
        return kernel("reduction.argmax", "locate", name, element._name)
    if form is Form.SCAN:
        return kernel("reduction.scan", "scan", name, element._name, out)
    if _sums_squares(typed):
        (element,) = typed.prologue.signature.inputs
        return kernel("reduction.reduce", "reduce", name, element._name, out, "squares")
    return kernel("reduction.reduce", "reduce", name, element._name, out)


def _routine(typed: TypedReduction, movers: Movers) -> Routine:
    """The steps: those that bring the inputs into rows, the prologue, and the reduction."""
    prologue = typed.prologue
    routine = Routine(typed.widths)
    state, phase = routine.buffer(0), routine.buffer(0)
    inputs = routine.inputs(prologue, movers)
    source = inputs[0]
    if not (prologue.is_plain_copy or _sums_squares(typed)):
        step, inputs = routine.last_step(prologue, inputs)
        source = routine.add(step, 0, routine.buffer(typed.element.itemsize), *inputs)
    written = typed.out
    if typed.reduction.form is Form.NORMALISE:
        written = typed.element._opmath
        source = routine.cast(source, typed.element, written)
    rest = range(len(prologue.stored), routine.operands)
    routine.output(step_kernel(typed), written, typed.out, movers[0], source, state, phase, *rest)
    return routine

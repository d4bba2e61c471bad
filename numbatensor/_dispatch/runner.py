"""Run a primitive. This is the one way from an op to a kernel.

    run(LayerNorm(shape=(768,), eps=1e-5), input, weight, bias)

An operand is a tensor, None, or an int or a buffer whose value may change from call to call. The
plan is remembered for the primitive, the operands' types and layouts, and the number of threads.
So a repeated call decides nothing, and with a plain launch it runs no Python.

Each function here raises `UnusableValue` if the kernel fails, as for an index out of range.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from .._backends.cpu.runtime.launcher import get_num_threads
from .._core.layout import FLAT, NUMBER
from .._primitives.spec import Primitive
from .._tensor.tensor import Tensor
from .native.binding import Plan, bind_kernel
from .planning import follow, plan_in_place, plan_new


def _find_plan(plans: Any, with_layouts: bool, primitive: Any, *operands: Any) -> Plan:
    described: list[Any] = []
    for each in operands:
        if isinstance(each, Tensor):
            described += each._type, each._layout if with_layouts else FLAT
        else:
            described += type(each), NUMBER
    return plans(type(primitive), primitive, get_num_threads(), *described)


def _run(plans: Any, with_layouts: bool, primitive: Any, *operands: Any) -> Any:
    return follow(_find_plan(plans, with_layouts, primitive, *operands), primitive, *operands)


def _runner(plans: Any, with_layouts: bool) -> Callable[..., Any]:
    definition = partial(_run, plans, with_layouts)
    return bind_kernel("runner", "run", definition, plans=plans, with_layouts=with_layouts)


run = _runner(plan_new, with_layouts=True)
"""`run(primitive, *operands)`: the primitive's result, or a tuple if it has several."""

run_into = _runner(plan_in_place, with_layouts=True)
"""`run_into(primitive, out, *operands)`, which writes to a tensor that exists, and gives it back.

The implementations get its spec in place of a result's. The primitive may have a method `check`,
of all the specs. The caller has called `check_writable`, and keeps the operands apart from `out`.
"""

run_flat = _runner(plan_in_place, with_layouts=False)
"""`run_into` by a plan that holds no sizes, so that a new shape costs nothing more.

Every tensor must be dense, and its spec has the layout `FLAT`. The launch counts the elements of
the first, which need not be written, and any other length goes as an operand.
"""


def results_of(primitive: Primitive, *operands: Any) -> tuple[Any, ...]:
    """The `Spec`s of what `run` would give. It raises what that would, and computes nothing."""
    return _find_plan(plan_new, True, primitive, *operands).results


def has_kernel(primitive: Primitive, *operands: Any) -> bool:
    """Whether `run` would launch an implementation on these operands as they are."""
    return _find_plan(plan_new, True, primitive, *operands).function is None

"""Check that each kernel which a call uses is among those that selecting its op would give."""

import sys
import threading
import traceback
from collections import defaultdict
from contextlib import contextmanager

import pytest

from numbatensor import _warmup
from numbatensor._core import dtypes
from numbatensor._jit.kernel import Kernel
from numbatensor._routes import needs, tracing
from numbatensor._tensor.tensor import scopes

# fmt: off
CONVERSIONS = {
    "type_", "bool", "byte", "char", "short", "int", "long", "half", "bfloat16", "float", "double",
    "cfloat", "cdouble", "tensor", "as_tensor", "asarray", "new_tensor", "new", "construct",
    "__call__", "__init__", "__new__", "__getitem__", "__setitem__",
}
"""Their arguments need not show the dtype of their result or their data, which a user selects."""
# fmt: on


def _public_call():
    """The definition by which the running code entered the ops, and the dtypes that it has."""
    # Without this frame, which would make a cycle and keep every caller's tensors alive.
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe(1))]
    if threading.get_ident() in scopes:
        return None  # in a compiled function, a call computes what earlier ones asked for
    for frame in frames:
        if definition := tracing.op_entered(frame):
            given = tracing.dtypes_among(frame.f_locals.values())
            return definition, frozenset([dtypes.get_default_dtype(), *given])
    return None


@contextmanager
def watch():
    """Gather the CPU's kernels that are planned, under each kind of call."""
    used = defaultdict(set)
    address = Kernel.address.fget

    def note_and_find(kernel):
        if kernel.is_built_in and (call := _public_call()):
            used[call].add(kernel)
        return address(kernel)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Kernel, "address", property(note_and_find))
        yield used


def unforeseen(used):
    """A line for each kernel that selecting its call's op and dtypes would have left out."""
    lines = []
    for (definition, given), kernels in used.items():
        if definition.startswith("_dispatch."):  # a test has handed it a row of its own choice
            continue
        if definition.rpartition(".")[2] in CONVERSIONS:
            given = dtypes.ALL
        needed = needs.of_definitions([definition], given)
        for kernel in kernels - {*_warmup.kernels_of_routes("cpu", [needed])}:
            lines.append(f"{definition} of {sorted(map(str, given))} used {kernel.symbol}")
    return sorted(lines)

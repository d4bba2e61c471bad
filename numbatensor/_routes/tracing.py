"""How a script that `freeze --run` has started tells of the ops that it calls, and on what dtypes.

The kernels that it loads would not do, since they show only the routes that its shapes took.
"""

import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.dtypes import dtype
from .._ops.storage.base import StorageBase
from .._tensor.tensor import Tensor
from . import call_graph, needs

VARIABLE = "_NUMBATENSOR_CALLS"
"""It names a file, to which each process adds a line for each kind of call."""

_PACKAGE = "numbatensor."
_FOLLOWED = tuple(_PACKAGE + layer for layer in call_graph.LAYERS)
_ENTERED = _FOLLOWED[call_graph.LAYERS.index("_dispatch") :]


def _module(frame: FrameType | None) -> str:
    return str(frame and frame.f_globals.get("__name__"))


def dtypes_among(values: Iterable[Any], nested: bool = False) -> Iterator[dtype]:
    """The dtypes among some values, and those of their tensors, arrays and complex numbers."""
    for value in values:
        if issubclass(type(value), Tensor):
            yield value._type.dtype
        elif issubclass(type(value), StorageBase):
            yield from (dtypes.uint8, getattr(value, "dtype", dtypes.uint8))
        elif type(value) is dtype:
            yield value
        elif isinstance(value, np.ndarray) and value.dtype in dtypes.BY_NUMPY:
            yield dtypes.BY_NUMPY[value.dtype]
        elif type(value) is complex:
            yield dtypes.complex64
        elif issubclass(type(value), list | tuple) and not nested:
            yield from dtypes_among(value, nested=True)


def op_entered(frame: FrameType) -> str | None:
    """The definition that a frame runs, if code outside the ops has called it. What the ops call
    in turn, the call graph finds."""
    if not _module(frame).startswith(_ENTERED) or _module(frame.f_back).startswith(_FOLLOWED):
        return None
    if frame.f_code.co_name == "__init_subclass__":  # an import, which computes nothing
        return None
    # The stand-in's copy of a function is named as a method.
    function = frame.f_code.co_qualname.removeprefix("Tensor.").partition(".<locals>")[0]
    return f"{_module(frame).removeprefix(_PACKAGE)}.{function}"


def start(journal: str) -> None:
    """From now on, note each call into the ops that this thread or a new one makes."""
    noted: set[str] = set()

    def on_call(frame: FrameType, event: str, _: Any) -> Any:
        if (definition := op_entered(frame)) is None:
            return None
        operands = set(dtypes_among(frame.f_locals.values()))

        def on_return(frame: FrameType, event: str, result: Any) -> Any:
            if event == "return":
                used = operands.union(dtypes_among([result]))
                line = " ".join([definition, *sorted(of._name for of in used)])
                if used and line not in noted:
                    noted.add(line)
                    with open(journal, "a") as file:
                        file.write(f"{line}\n")
            return on_return

        frame.f_trace_lines = False
        return on_return

    threading.settrace(on_call)
    sys.settrace(on_call)


def read(journal: Path) -> list[needs.Needs]:
    """The needs of the calls that a script has noted."""
    calls = [line.split() for line in set(journal.read_text().splitlines())]
    return [
        needs.of_definitions([definition], [dtypes.BY_NAME[name] for name in names])
        for definition, *names in calls
    ]

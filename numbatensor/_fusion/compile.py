"""`compile` and `explain`. They switch on the recording that the other files here do."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import get_ident
from types import MethodType
from typing import Any, NamedTuple, ParamSpec, TypedDict, TypeVar, Unpack, overload

from .._backends.cpu.runtime.scope_plan import scope_caller
from .._core.arguments import Ints
from .._core.callers import entry
from .._tensor.tensor import Tensor, recorders, scopes
from .lowering import Loop
from .payoff import Payoff
from .recorder import Recorder
from .wrapper import Wrapper

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Options(TypedDict, total=False):
    """PyTorch's, which tune its own compiler. They are accepted, and change nothing."""

    fullgraph: bool
    dynamic: bool | None
    backend: Any
    mode: str | None
    name: str | None
    options: dict[str, Any] | None
    recompile_limit: int | None
    isolate_recompiles: bool
    shapes_spec: Any


@overload
def compile(
    model: Callable[Arguments, Result], *, disable: bool = False, **options: Unpack[Options]
) -> Callable[Arguments, Result]: ...
@overload
def compile(
    *, disable: bool = False, **options: Unpack[Options]
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]: ...
def compile(model: Any = None, *, disable: bool = False, **options: Unpack[Options]) -> Any:
    """Make a function run its chains of views, casts and arithmetic in one pass over memory.

    The function itself runs on every call, and means what it meant. Its ops wait until their
    values are needed, and then run as one kernel. An op does not wait to read memory that
    another library can write to, such as a NumPy array's.

    PyTorch's options, such as `mode` and `fullgraph`, are accepted and change nothing. A module
    gives a module, with the same members.
    """
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"compile() got an unexpected keyword argument {min(unknown)!r}")
    if model is None:
        return functools.partial(compile, disable=disable)
    if not callable(model):
        raise TypeError(f"compile(): expected a function, got {type(model).__name__}")
    if disable:
        return model
    if hasattr(type(model), "_with_forward"):
        return model._with_forward(compile)
    return _Compiled(model)


class _Compiled(Wrapper):
    # Each instance has its own `__call__`, which is compiled code, so that no Python comes between.
    __slots__ = ("__call__",)

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.__call__ = MethodType(_call_in_scope, (function, Payoff()))

    def __reduce__(self) -> tuple[Any, ...]:
        return compile, (self._picklable_function,), self._own_attributes()


def _finish() -> None:
    thread = get_ident()
    recorder = recorders[thread]
    recorder.finish()
    scopes[thread].note_call(recorder.has_fused, recorder.largest)


_call_in_scope = scope_caller(scopes, recorders, _finish)


class Kernel(NamedTuple):
    """One pass over memory."""

    ops: tuple[str, ...]
    shape: tuple[int, ...]
    bytes_read: int
    bytes_written: int
    reason: str
    """Why the chain ended here."""


@dataclass
class Explanation:
    """What `compile` made of one call: its `kernels` in order, and the call's `result`."""

    kernels: list[Kernel] = field(default_factory=list)
    result: Any = field(default=None, repr=False)
    enlarged: bool = False
    """The arguments are too small to fuse, so the kernels are those that larger ones would get."""

    def __str__(self) -> str:
        lines = []
        for number, (ops, shape, read, written, reason) in enumerate(self.kernels, 1):
            lines.append(f"kernel {number}: {', '.join(ops)}")
            lines.append(f"  over {list(shape)}: reads {read:,} bytes, writes {written:,}")
            lines.append(f"  ends because {reason}")
        if lines and self.enlarged:
            lines.append("This is for larger tensors. On these, compile runs each op as it comes.")
        return "\n".join(lines) or "nothing to fuse: each op ran as it came"

    def _note(
        self, ops: Sequence[str], shape: Ints, loops: list[Loop], written: int, reason: str
    ) -> None:
        read = sum(
            math.prod([size for size, stride in zip(layout.shape, layout.strides) if stride])
            * of.itemsize
            for loop in loops
            for layout, of in zip(loop.layouts, loop.typed.stored[1:])
            if any(layout.strides)
        )
        reason = reason or f"`{entry()[0].f_code.co_name.strip('_')}` needs its values"
        self.kernels.append(Kernel(tuple(ops), shape, read, written, reason))


def explain(model: Callable[..., Any], *args: Any, **kwargs: Any) -> Explanation:
    """Call a function as `compile` would, and show which ops went into which kernel, and why."""
    if get_ident() in scopes:
        raise RuntimeError("explain() cannot be called inside a compiled function")
    tensors = [each for each in (*args, *kwargs.values()) if isinstance(each, Tensor)]
    small = [each._layout.numel < each._type.backend.fuse_from for each in tensors]
    explanation = Explanation(enlarged=bool(small) and all(small))

    def witnessed() -> Any:
        recorders[get_ident()] = Recorder(explanation._note, any_size=explanation.enlarged)
        return model(*args, **kwargs)

    explanation.result = _call_in_scope((witnessed, Payoff()))
    return explanation


Explanation.__module__ = "numbatensor"

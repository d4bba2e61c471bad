"""The switches of autograd, autocasting and determinism.

Each reads back as it was set, since programs save, restore and assert them. None changes a result,
except that deterministic mode fills memory that would be uninitialised.
"""

import functools
import inspect
import math
import threading
from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeVar

from ..._core import dtypes
from ..._core.devices import device
from ..._core.dtypes import dtype as DType
from ..._core.limits import iinfo
from ..._core.numbers import pack_checked
from ..._dispatch.copying import fill
from ..._tensor.tensor import Tensor
from ..declaration import function

Function = TypeVar("Function", bound=Callable[..., Any])


class GradMode(NamedTuple):
    grad_enabled: bool
    inference: bool


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.mode = GradMode(grad_enabled=False, inference=False)
        self.outer_modes: list[GradMode] = []
        """What each open block will restore."""


_thread = _PerThread()


class no_grad:
    """A context manager and a decorator within which `is_grad_enabled()` is False."""

    _mode = False

    def __new__(cls, function: Any = None) -> Any:
        switch = super().__new__(cls)
        return switch(function) if callable(function) else switch

    def _mode_inside(self) -> GradMode:
        return GradMode(self._mode, _thread.mode.inference)

    def __enter__(self) -> None:
        _thread.outer_modes.append(_thread.mode)
        _thread.mode = self._mode_inside()

    def __exit__(self, *exception: object) -> None:
        if _thread.outer_modes:  # a generator can open a block on one thread and end on another
            _thread.mode = _thread.outer_modes.pop()

    def _call_inside(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        outer = _thread.mode
        try:
            _thread.mode = self._mode_inside()
            return function(*args, **kwargs)
        finally:
            _thread.mode = outer

    def _resume_inside(self, generator: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """Pass a generator on. The mode holds while it runs, and not while it is suspended."""
        resume: Callable[[Any], Any] = generator.send
        received = None
        while True:
            try:
                produced = self._call_inside(resume, received)
            except StopIteration as end:
                return end.value
            try:
                received = yield produced
                resume = generator.send
            except BaseException as error:
                received = error
                resume = generator.throw

    def __call__(self, function: Function) -> Function:
        if inspect.isclass(function):  # it must stay a class
            return function

        def call(*args: Any, **kwargs: Any) -> Any:
            return self._call_inside(function, *args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            return (yield from self._resume_inside(function(*args, **kwargs)))

        wrapper = generate if inspect.isgeneratorfunction(function) else call
        return functools.wraps(function)(wrapper)  # type: ignore[return-value]


class enable_grad(no_grad):
    """Within it `is_grad_enabled()` is True, though no tensor has a gradient."""

    _mode = True


class inference_mode(no_grad):
    """Within it `is_inference_mode_enabled()` is `mode`, and `is_grad_enabled()` the opposite."""

    def __new__(cls, mode: Any = True) -> Any:
        if callable(mode):
            return cls()(mode)
        switch = super().__new__(cls)
        switch._mode = bool(mode)
        return switch

    def _mode_inside(self) -> GradMode:
        return GradMode(grad_enabled=not self._mode, inference=self._mode)


class set_grad_enabled(no_grad):
    """Set what `is_grad_enabled()` gives: from now on, or for a block or a decorated function."""

    _outer: GradMode | None

    def __new__(cls, mode: Any = True) -> Any:
        if callable(mode):
            return cls()(mode)
        switch = super().__new__(cls)
        switch._mode = bool(mode)
        switch._outer = _thread.mode
        _thread.mode = switch._mode_inside()
        return switch

    def _undo_plain_call(self) -> None:
        """It acted when it was made, before it could know that a block or a function follows."""
        if self._outer is not None:
            _thread.mode = self._outer
            self._outer = None

    def __enter__(self) -> None:
        self._undo_plain_call()
        super().__enter__()

    def __call__(self, function: Function) -> Function:
        self._undo_plain_call()
        return super().__call__(function)


@function
def is_grad_enabled() -> bool:
    """False, unless `enable_grad` or `set_grad_enabled` says otherwise. There is no autograd."""
    return _thread.mode.grad_enabled


@function
def is_inference_mode_enabled() -> bool:
    """Whether this thread is within `inference_mode`."""
    return _thread.mode.inference


@function
def is_autocast_enabled(device_type: str = "cuda") -> bool:
    """Always False: no op changes its dtype unasked."""
    return False


@function
def is_autocast_cpu_enabled() -> bool:
    """`is_autocast_enabled("cpu")`."""
    return False


@function
def is_autocast_cache_enabled() -> bool:
    """Always True, as PyTorch starts."""
    return True


@function
def get_autocast_dtype(device_type: str) -> DType:
    """The dtype to which PyTorch's autocasting would convert, by default, on a type of device."""
    kind = device(device_type).type
    if kind == "meta":
        raise RuntimeError("get_autocast_dtype(): nothing is computed on 'meta'; ask for 'cpu'")
    return dtypes.bfloat16 if kind in ("cpu", "hpu", "maia", "xla") else dtypes.float16


@function
def get_autocast_cpu_dtype() -> DType:
    """`get_autocast_dtype("cpu")`."""
    return get_autocast_dtype("cpu")


@function
def get_autocast_gpu_dtype() -> DType:
    """`get_autocast_dtype("cuda")`."""
    return get_autocast_dtype("cuda")


_determinism = {"mode": False, "warn_only": False, "fill_uninitialized_memory": True}


def uninitialised(tensor: Tensor) -> Tensor:
    """New memory on its way to a program. Deterministic mode sets it to NaN or the largest int."""
    if _determinism["mode"] and _determinism["fill_uninitialized_memory"] and tensor._layout.numel:
        of = tensor._type.dtype
        value: Any = complex(math.nan, math.nan) if of.is_complex else math.nan
        if of._category < dtypes.Category.FLOAT:
            value = True if of is dtypes.bool_ else iinfo(of).max
        fill(tensor, pack_checked("empty", value, of))
    return tensor


@function
def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Have `empty` and `resize_` fill new memory. No op has another algorithm to change to."""
    if not (isinstance(mode, bool) and isinstance(warn_only, bool)):
        raise TypeError(
            f"use_deterministic_algorithms(): expected bools, got {mode!r} and {warn_only!r}"
        )
    _determinism.update(mode=mode, warn_only=warn_only)


@function
def are_deterministic_algorithms_enabled() -> bool:
    """The `mode` that `use_deterministic_algorithms` was last given."""
    return _determinism["mode"]


@function
def is_deterministic_algorithms_warn_only_enabled() -> bool:
    """The `warn_only` that `use_deterministic_algorithms` was last given."""
    return _determinism["warn_only"]

"""PyTorch's small helpers, mostly private, on which packages lean outside their models."""

import contextlib
import dataclasses
import functools
import itertools
import os
import typing
from collections.abc import Callable, Iterable
from typing import Any

from .. import _distributions, cuda, overrides
from .._core import dtypes
from .._core.devices import DeviceLike, device
from .._core.torch_version import TorchVersion
from .._generated import functions
from .._interop import dlpack
from .._nn.hooks import RemovableHandle
from .._nn.module import IncompatibleKeys
from .._tensor.overrides import converted, disabled, transparent
from .._tensor.tensor import Tensor
from ..utils import _pytree
from . import VERSION, placeholders


class _Context:
    """What `Function.forward` would keep for a backward pass."""

    def __init__(self, inputs: int) -> None:
        self.needs_input_grad = (False,) * inputs

    def _ignore(self, *args: Any) -> None:
        pass

    save_for_backward = save_for_forward = mark_dirty = _ignore
    mark_non_differentiable = set_materialize_grads = _ignore


class _Dual(typing.NamedTuple):
    primal: Tensor
    tangent: None


class Function:
    """Without autograd, a custom function is its `forward`."""

    forward: Callable[..., Any]
    setup_context: Any = None
    backward = jvp = vjp = vmap = staticmethod(placeholders.function("torch.autograd.backward"))

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        context = () if cls.setup_context else (_Context(len(args)),)
        return cls.forward(*context, *args, **kwargs)


class autocast(contextlib.ContextDecorator):
    """PyTorch, too, leaves it off for a device that is not there."""

    def __init__(
        self, device_type: str, dtype: Any = None, enabled: bool = True, cache_enabled: Any = None
    ) -> None:
        self.device = device_type
        self._enabled = enabled

    def __enter__(self) -> "autocast":
        if self._enabled and (
            self.device == "cpu" or (self.device == "cuda" and cuda.is_available())
        ):
            placeholders.refuse("torch.autocast")
        return self

    def __exit__(self, *exception: object) -> None:
        pass


def _autocast_on(device_type: str) -> Any:
    return lambda enabled=True, dtype=None, cache_enabled=True: autocast(
        device_type, dtype, enabled
    )


def _check_with(error: type[Exception], cond: Any, message: Any = None) -> None:
    if not (cond.all() if isinstance(cond, Tensor) else cond):
        raise error(message() if callable(message) else message or "Expected cond to be True")


def _checker(error: type[Exception]) -> Callable[..., None]:
    return lambda cond, message=None: _check_with(error, cond, message)


def _is_instance(value: Any, annotation: Any) -> bool:
    """`isinstance`, for annotations such as `List[int]`."""
    origin, inner = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is list:
        return isinstance(value, list) and all(_is_instance(each, inner[0]) for each in value)
    if origin is tuple:
        fits = isinstance(value, tuple) and len(value) == len(inner)
        return fits and all(map(_is_instance, value, inner))
    if origin is dict:
        return isinstance(value, dict) and _is_instance(list(value.items()), list[tuple[inner]])  # type: ignore[valid-type]
    if inner or isinstance(annotation, tuple):
        return any(_is_instance(value, each) for each in inner or annotation)
    return isinstance(value, annotation)


def _ntuple(n: int, name: str = "parse") -> Callable[[Any], tuple[Any, ...]]:
    return lambda x: tuple(x if isinstance(x, Iterable) else itertools.repeat(x, n))


def _torch_home() -> str:
    caches = os.environ.get("XDG_CACHE_HOME", "~/.cache")
    return os.path.expanduser(os.environ.get("TORCH_HOME", os.path.join(caches, "torch")))


def _set_default_device(place: DeviceLike | None) -> None:
    if place is not None and device(place).type != "cpu":
        placeholders.refuse("torch.set_default_device")


@functools.cache
def _cpu_capability() -> str:
    """torchvision resizes bytes without a detour through floats only on these CPUs."""
    from .._jit import levels

    return {levels.AVX512: "AVX512", levels.AVX2: "AVX2"}.get(levels.permitted()[0], "DEFAULT")


def _any_overrides(*args: Any) -> bool:
    return overrides.has_torch_function(args)


class _BroadcastingList:
    """Only TorchScript reads these annotations."""

    def __getitem__(self, of: Any) -> None:
        return None


def _register_dataclass(cls: Any, *, serialized_type_name: str | None = None) -> None:
    """Make a dataclass a node of trees. Its children are the fields that are not None."""

    def flatten(node: Any) -> tuple[list[Any], list[list[str]]]:
        names = [field.name for field in dataclasses.fields(cls) if field.init]
        given = [name for name in names if getattr(node, name) is not None]
        absent = [name for name in names if name not in given]
        return [getattr(node, name) for name in given], [given, absent]

    def unflatten(children: Iterable[Any], context: list[list[str]]) -> Any:
        given, absent = context
        return cls(**dict(zip(given, children)), **dict.fromkeys(absent))

    _pytree.register_pytree_node(cls, flatten, unflatten)


def _register_constant(cls: type) -> None:
    """Make a class's instances nodes of trees that have no leaves."""
    _pytree.register_pytree_node(cls, lambda node: ([], node), lambda children, node: node)


def _substitute_in_graph(original_fn: Callable[..., Any], **options: Any) -> Any:
    """The decorated function only serves tracing. A plain call of it runs the original."""
    return lambda traceable_fn: original_fn


def _current_accelerator(check_available: bool = False) -> device | None:
    return device("cuda") if cuda.is_available() else None


_TUPLES = "_single", "_pair", "_triple", "_quadruple"
TABLE: dict[str, Any] = {
    "torch.__version__": TorchVersion(VERSION),
    "torch.version.__version__": VERSION,
    "torch.torch_version.TorchVersion": TorchVersion,
    "torch.OutOfMemoryError": cuda.OutOfMemoryError,
    "torch.accelerator.current_accelerator": _current_accelerator,
    "torch.accelerator.device_count": cuda.device_count,
    "torch.accelerator.is_available": cuda.is_available,
    "torch.backends.cuda.is_built": cuda.is_available,
    "torch.compiler.substitute_in_graph": _substitute_in_graph,
    "torch.distributed.is_torchelastic_launched": lambda: "TORCHELASTIC_RUN_ID" in os.environ,
    "torch.export.register_dataclass": _register_dataclass,
    "torch.utils._pytree.register_constant": _register_constant,
    "torch.autocast": autocast,
    "torch.cpu.amp.autocast": _autocast_on("cpu"),
    "torch.cuda.amp.autocast": _autocast_on("cuda"),
    "torch.autograd.Function": Function,
    "torch.autograd.forward_ad.unpack_dual": lambda tensor, level=None: _Dual(tensor, None),
    "torch.backends.cpu.get_cpu_capability": _cpu_capability,
    "torch.set_default_device": _set_default_device,
    "torch._assert": _checker(AssertionError),
    "torch._assert_async": _checker(RuntimeError),
    "torch._check": _checker(RuntimeError),
    "torch._check_index": _checker(IndexError),
    "torch._check_tensor_all": _checker(RuntimeError),
    "torch._check_tensor_all_with": _check_with,
    "torch._check_type": _checker(TypeError),
    "torch._check_value": _checker(ValueError),
    "torch._check_with": _check_with,
    "torch._sample_dirichlet": _distributions.sample_dirichlet,
    "torch._shape_as_tensor": lambda tensor: functions.tensor(tensor.shape, dtype=dtypes.int64),
    "torch.sym_float": float,
    "torch.sym_int": int,
    "torch.sym_max": max,
    "torch.sym_min": min,
    "torch.distributions.utils.broadcast_all": _distributions.broadcast_all,
    "torch._C.DisableTorchFunction": disabled,
    "torch._C.DisableTorchFunctionSubclass": disabled,
    "torch._C._TensorMeta": type,
    "torch._C._disabled_torch_function_impl": transparent,
    "torch._tensor._convert": converted,
    "torch.overrides.get_default_nowrap_functions": set,
    "torch.overrides.has_torch_function_unary": _any_overrides,
    "torch.overrides.has_torch_function_variadic": _any_overrides,
    "torch.hub._get_torch_home": _torch_home,
    "torch.hub.get_dir": lambda: os.path.join(_torch_home(), "hub"),
    "torch.jit.annotate": lambda the_type, the_value: the_value,
    "torch.jit.isinstance": _is_instance,
    **{f"torch.jit.annotations.BroadcastingList{n}": _BroadcastingList() for n in (1, 2, 3)},
    "torch.nn.modules.module._IncompatibleKeys": IncompatibleKeys,
    "torch.nn.modules.utils._ntuple": _ntuple,
    **{f"torch.nn.modules.utils.{name}": _ntuple(n) for n, name in enumerate(_TUPLES, 1)},
    "torch.nn.init.constant_": lambda tensor, val: tensor.fill_(val),
    "torch.nn.init.eye_": lambda tensor: tensor.copy_(functions.eye(*tensor.shape)),
    "torch.nn.init.ones_": lambda tensor: tensor.fill_(1),
    "torch.nn.init.zeros_": Tensor.zero_,
    "torch.types.Number": int | float | bool,
    "torch.utils._pytree._dict_flatten": _pytree._dict_flatten,
    "torch.utils._pytree._dict_unflatten": _pytree._dict_unflatten,
    "torch.utils._pytree._register_pytree_node": _pytree.register_pytree_node,
    "torch.utils.dlpack.from_dlpack": dlpack.from_dlpack,
    "torch.utils.dlpack.to_dlpack": dlpack.to_dlpack,
    "torch.utils.hooks.RemovableHandle": RemovableHandle,
}

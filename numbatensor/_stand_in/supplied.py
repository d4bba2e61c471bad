"""PyTorch's small helpers, mostly private, on which packages lean outside their models."""

import contextlib
import dataclasses
import functools
import importlib
import os
import typing
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

from .. import _distributions, cuda, overrides
from .._core import dtypes
from .._core.devices import device
from .._core.torch_version import TorchVersion
from .._device_modules import device_type_for
from .._generated import functional, functions
from .._interop import dlpack
from .._tensor.overrides import converted, disabled, transparent
from .._tensor.tensor import Tensor
from .._version import __version__
from ..nn.utils._norms import with_norm
from ..utils import _pytree
from . import VERSION, placeholders


class _Dual(typing.NamedTuple):
    primal: Tensor
    tangent: None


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


def _device_module(device: Any = None) -> Any:
    """`torch.cuda` or `torch.cpu`, by default for the best device that there is."""
    return importlib.import_module(f"torch.{device_type_for(device, ('mps', 'mtia', 'xpu'))}")


def _grouped_mm(
    self: Tensor, mat2: Tensor, offs: Any = None, bias: Any = None, out_dtype: Any = None
) -> Tensor:
    return functional.grouped_mm(self, mat2, offs=offs, bias=bias, out_dtype=out_dtype)


TABLE: dict[str, Any] = {
    "torch.__version__": TorchVersion(VERSION),
    "torch.version.__version__": VERSION,
    "torch.torch_version.TorchVersion": TorchVersion,
    "torch.OutOfMemoryError": cuda.OutOfMemoryError,
    "torch.get_device_module": _device_module,
    "torch.accelerator.current_accelerator": _current_accelerator,
    "torch.accelerator.current_device_index": cuda.current_device,
    "torch.accelerator.set_device_index": cuda.set_device,
    "torch.accelerator.synchronize": cuda.synchronize,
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
    "torch.autograd.forward_ad.unpack_dual": lambda tensor, level=None: _Dual(tensor, None),
    "torch.backends.cpu.get_cpu_capability": _cpu_capability,
    "torch._assert": _checker(AssertionError),
    "torch._assert_async": _checker(RuntimeError),
    "torch._check": _checker(RuntimeError),
    "torch._check_index": _checker(IndexError),
    "torch._check_tensor_all": _checker(RuntimeError),
    "torch._check_tensor_all_with": _check_with,
    "torch._check_type": _checker(TypeError),
    "torch._check_value": _checker(ValueError),
    "torch._check_with": _check_with,
    "torch._grouped_mm": _grouped_mm,
    "torch._sample_dirichlet": _distributions.sample_dirichlet,
    "torch._shape_as_tensor": lambda tensor: functions.tensor(tensor.shape, dtype=dtypes.int64),
    "torch._weight_norm": with_norm,
    "torch.__config__.show": lambda: f"numbatensor {__version__}, standing in for PyTorch\n",
    "torch.storage._dtype_to_storage_type_map": lambda: {
        of: f"{of._classic_name}Storage" for of in dtypes.WITH_STORAGE_CLASS
    },
    "torch.sym_float": float,
    "torch.sym_int": int,
    "torch.sym_max": max,
    "torch.sym_min": min,
    "torch.distributions.constraints.positive_definite": SimpleNamespace(
        check=_distributions.is_positive_definite
    ),
    "torch.distributions.utils.broadcast_all": _distributions.broadcast_all,
    "torch._C.DisableTorchFunction": disabled,
    "torch._C.DisableTorchFunctionSubclass": disabled,
    "torch._C._TensorMeta": type,
    "torch._C._disabled_torch_function_impl": transparent,
    "torch._tensor._convert": converted,
    "torch.overrides.get_default_nowrap_functions": set,
    "torch.overrides.has_torch_function_unary": _any_overrides,
    "torch.overrides.has_torch_function_variadic": _any_overrides,
    "torch.jit.annotate": lambda the_type, the_value: the_value,
    "torch.jit.isinstance": _is_instance,
    **{f"torch.jit.annotations.BroadcastingList{n}": _BroadcastingList() for n in (1, 2, 3)},
    "torch.types.Number": int | float | bool,
    "torch.utils._pytree._dict_flatten": _pytree._dict_flatten,
    "torch.utils._pytree._dict_unflatten": _pytree._dict_unflatten,
    "torch.utils._pytree._register_pytree_node": _pytree.register_pytree_node,
    "torch.utils.dlpack.from_dlpack": dlpack.from_dlpack,
    "torch.utils.dlpack.to_dlpack": dlpack.to_dlpack,
}

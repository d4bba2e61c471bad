"""`quantize_dynamic`: give a model's linear layers int8 weights. It needs no calibration."""

import copy
from collections.abc import Iterator, Mapping, Set
from typing import Any, NamedTuple, TypeVar

from .. import _missing
from .._core import callers
from ..nn.modules.linear import Linear
from ..nn.modules.module import Module
from ._qint8 import qint8
from .nn.quantized import dynamic

__all__ = ["default_dynamic_qconfig", "per_channel_dynamic_qconfig", "quantize_dynamic"]

_Model = TypeVar("_Model", bound=Module)
_FORWARD_HOOKS = (
    "_forward_pre_hooks", "_forward_pre_hooks_with_kwargs",
    "_forward_hooks", "_forward_hooks_with_kwargs", "_forward_hooks_always_called",
)  # fmt: skip


class _QConfig(NamedTuple):
    """How to quantise a layer. There is one way: int8 weights, with a scale for each output."""

    dtype: Any


default_dynamic_qconfig = per_channel_dynamic_qconfig = _QConfig(qint8)


def quantize_dynamic(
    model: _Model,
    qconfig_spec: Set[type | str] | Mapping[Any, Any] | None = None,
    dtype: Any = qint8,
    mapping: Mapping[type, Any] | None = None,
    inplace: bool = False,
) -> _Model:
    """A model in evaluation mode, whose chosen linear layers are replaced by ones of int8.

    `qconfig_spec` is a set of classes and of dotted names, by default `{nn.Linear}`. Each stands
    for the modules that it matches and for all inside them. As a dict it gives each a qconfig, or
    None to leave it in floats. `mapping` goes from each class that may be replaced to one with a
    method `from_float`.
    """
    spec = _as_dict(qconfig_spec, dtype)
    if mapping is None:
        named = [each for each in spec if isinstance(each, type) and dynamic.is_conv1d(each)]
        mapping = dict.fromkeys([Linear, *named], dynamic.Linear)
    chosen = {id(each): each for each in _chosen(model, "", spec, None) if each is not model}
    layers = {key: each for key, each in chosen.items() if _is_convertible(each, mapping)}
    _warn_of_what_stays(model, spec, layers)
    converted = {key: mapping[type(each)].from_float(each) for key, each in layers.items()}

    # A copy takes the new layers for those of the old, whose floats are thus never copied.
    memo: dict[int, Any] = dict(converted)
    if inplace:
        for parent in list(model.modules()):
            for name, child in parent._modules.items():
                parent._modules[name] = converted.get(id(child), child)
    else:
        model = copy.deepcopy(model, memo)
    for key, layer in layers.items():
        for name in _FORWARD_HOOKS:
            hooks = getattr(layer, name)
            setattr(converted[key], name, hooks if inplace else copy.deepcopy(hooks, memo))
    return model.eval()


def _as_dict(spec: Any, dtype: Any) -> Mapping[Any, Any]:
    if isinstance(spec, Mapping):
        for key, qconfig in spec.items():
            if qconfig is not None and not isinstance(qconfig, _QConfig):
                raise NotImplementedError(
                    f"quantize_dynamic(): the qconfig of {key!r} must be default_dynamic_qconfig, "
                    f"per_channel_dynamic_qconfig or None, got {qconfig!r}"
                )
        return spec
    if spec is not None and not isinstance(spec, Set):
        raise TypeError(
            "quantize_dynamic(): qconfig_spec must be a set or a dict of classes and names, such "
            f"as {{nn.Linear}}, got {spec!r}"
        )
    if dtype is not qint8:
        raise NotImplementedError(
            f"quantize_dynamic(): dtype must be torch.qint8, got {dtype}; for 16-bit weights call "
            "model.half() or model.bfloat16()"
        )
    return dict.fromkeys({Linear} if spec is None else spec, default_dynamic_qconfig)


def _chosen(module: Module, path: str, spec: Mapping[Any, Any], inherited: Any) -> Iterator[Module]:
    """The modules that have a qconfig: by their name, or else their class, or else their parent."""
    qconfig = spec.get(path, spec.get(type(module), inherited))
    if qconfig is not None:
        yield module
    for name, child in module._modules.items():
        if child is not None:
            yield from _chosen(child, f"{path}.{name}" if path else name, spec, qconfig)


def _is_convertible(module: Module, mapping: Mapping[type, Any]) -> bool:
    """A subclass may compute anything, and so may a hook that sets `weight`, as `weight_norm`'s."""
    return type(module) in mapping and "weight" not in vars(module)


def _warn_of_what_stays(model: Module, spec: Mapping[Any, Any], layers: dict[int, Module]) -> None:
    with_own_weights = {type(each) for each in model.modules() if each._parameters}
    holding_layers = {
        type(module)
        for module in model.modules()
        if type(module) in spec and any(id(each) in layers for each in module.modules())
    }
    ignored = [each.__name__ for each in with_own_weights - holding_layers if spec.get(each)]
    if ignored or not layers:
        callers.warn(
            f"quantize_dynamic(): no {' or '.join(sorted(ignored)) or 'layer'} was quantised; only "
            "the nn.Linear and Conv1D layers inside a model can be, where qconfig_spec names them"
        )


if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)

"""Calling a module with other tensors than its own, as in `torch.func`."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from . import _missing
from ._tensor.tensor import Tensor
from .nn.modules.module import Module

__all__ = ["functional_call"]

Tensors = Mapping[str, Tensor]


def functional_call(
    module: Module,
    parameter_and_buffer_dicts: Tensors | Sequence[Tensors],
    args: Any = None,
    kwargs: dict[str, Any] | None = None,
    *,
    tie_weights: bool = True,
    strict: bool = False,
) -> Any:
    """Call a module while these tensors stand at their paths in it.

    With `tie_weights`, a tensor that has several paths is replaced at all of them. If `strict`,
    the paths must be just those of the module's parameters and buffers.
    """
    given = _merged(parameter_and_buffer_dicts)
    own = dict(module.named_parameters(remove_duplicate=False))
    own.update(module.named_buffers(remove_duplicate=False))  # type: ignore[arg-type]
    if tie_weights:
        given |= _tied(given, own)
    if strict and given.keys() != own.keys():
        raise RuntimeError(
            f"functional_call(): missing keys {sorted(own.keys() - given)}, "
            f"unexpected keys {sorted(given.keys() - own)}"
        )
    args = () if args is None else args if isinstance(args, tuple) else (args,)
    with ExitStack() as restoring:
        for path, tensor in given.items():
            store, name = _place(module, path)
            if name in store:
                restoring.callback(store.__setitem__, name, store[name])
            else:
                restoring.callback(store.pop, name, None)
            store[name] = tensor
        return module(*args, **kwargs or {})


def _merged(dicts: Tensors | Sequence[Tensors]) -> dict[str, Tensor]:
    merged: dict[str, Tensor] = {}
    for each in [dicts] if isinstance(dicts, Mapping) else dicts:
        if repeated := merged.keys() & each.keys():
            raise ValueError(f"functional_call(): {sorted(repeated)} are in several of the dicts")
        merged.update(each)
    return merged


def _tied(given: Tensors, own: Tensors) -> dict[str, Tensor]:
    """The replacements, under every path of the tensors that they replace."""
    by_id: dict[int, Tensor] = {}
    for path in given.keys() & own.keys():
        if by_id.setdefault(id(own[path]), given[path]) is not given[path]:
            raise ValueError(
                f"functional_call(): {path!r} is tied to a tensor that was given another value; "
                "pass tie_weights=False"
            )
    return {path: by_id[id(tensor)] for path, tensor in own.items() if id(tensor) in by_id}


def _place(module: Module, path: str) -> tuple[dict[str, Any], str]:
    """The dict that holds the tensor at a path, and its key there."""
    owner_path, _, name = path.rpartition(".")
    owner = module.get_submodule(owner_path)
    stores = owner._parameters, owner._buffers
    return next((each for each in stores if name in each), vars(owner)), name


if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)

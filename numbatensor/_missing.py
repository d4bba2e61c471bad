"""What a name that PyTorch has, and numbatensor does not, raises."""

import importlib
import sys
from collections.abc import Callable, Iterable, Mapping
from inspect import getattr_static
from typing import TYPE_CHECKING as TYPE_CHECKING
from typing import Any, NoReturn


class NoSuchName(AttributeError):
    """It looks for the nearest names only when it is shown, so that `hasattr` stays quick."""

    def __init__(
        self, owner: str, name: str, known: Callable[[], Iterable[str]], remark: str = ""
    ) -> None:
        super().__init__(f"{owner} has no attribute {name!r}{remark}", name=name)
        self._known = known

    def __str__(self) -> str:
        from difflib import get_close_matches

        public = [each for each in self._known() if not each.startswith("_")]
        nearest = " or ".join(map(repr, get_close_matches(self.name or "", public, 2, 0.7)))
        return self.args[0] + (f". Did you mean {nearest}?" if nearest else "")

    def __reduce__(self) -> tuple[Any, ...]:
        return AttributeError, (str(self),)


def error(owner: str, name: str, holder: object) -> AttributeError:
    remark = ": numbatensor implements only part of PyTorch, and not this name"
    return NoSuchName(owner, name, lambda: dir(holder), remark * (not name.startswith("_")))


class DoesNotTrain(NotImplementedError):
    """A program asked for a gradient or an optimiser."""


def refuse_training(name: str) -> NoReturn:
    raise DoesNotTrain(
        f"{name} is for training, and numbatensor does not train: it computes no gradients. "
        "Train with PyTorch, and load the weights here"
    )


def in_module(
    module: str, submodules: Iterable[str] = (), members: Mapping[str, str] | None = None
) -> Callable[[str], Any]:
    """A module's `__getattr__`. Type checkers must not see it, or they would accept any name.

    It imports submodules on first use, and members from the private ones that they map to.
    """

    def __getattr__(name: str) -> Any:
        if name in submodules:
            return importlib.import_module(f"{module}.{name}")
        if members and name in members:
            member = getattr(importlib.import_module(f"{module}.{members[name]}"), name)
            member.__module__ = module
            return vars(sys.modules[module]).setdefault(name, member)
        raise error(f"module {module!r}", name, sys.modules[module])

    return __getattr__


class _Missing:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: Any) -> NoReturn:
        raise error("'Tensor' object", self.name, object.__new__(owner))


class MissingMethods:
    """The base class of Tensor, with a member that raises for each of PyTorch's that it lacks.

    A `__getattr__` would need no list, but Python then takes its slow path to every attribute,
    which adds half to the time of a small call.
    """

    __slots__ = ()

    def __dir__(self) -> list[str]:
        return [
            name
            for name in super().__dir__()
            if not isinstance(getattr_static(self, name), _Missing)
        ]


METHODS = frozenset(
    """
    ccol_indices chalf col_indices const_data_ptr crow_indices dequantize eig hardshrink hash_tensor
    index int_repr ipu is_distributed lstsq module_load mtia name prelu q_per_channel_axis
    q_per_channel_scales q_per_channel_zero_points q_scale q_zero_point qscheme register_hook
    register_post_accumulate_grad_hook reinforce resize resize_as resize_as_sparse_ retain_grad
    row_indices slice_inverse smm solve sparse_mask sparse_resize_ sparse_resize_and_clear_ sspaddmm
    symeig to_mkldnn to_padded_tensor to_sparse_bsc to_sparse_bsr to_sparse_csc to_sparse_csr xpu
    """.split()  # noqa: SIM905
)
for _name in METHODS:
    setattr(MissingMethods, _name, _Missing(_name))

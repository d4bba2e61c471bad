"""Ask a module, or something in one, how it is to be made again, as `pickle` would."""

import copyreg
import sys
from collections.abc import Iterable
from functools import reduce
from pickle import PicklingError
from types import FunctionType
from typing import Any, NamedTuple

from .chosen import is_of_nn, module_in_files


class Reduction(NamedTuple):
    """What `__reduce_ex__` gives, by name."""

    function: Any
    arguments: tuple[Any, ...]
    state: Any = None
    items: Iterable[Any] | None = None
    pairs: Iterable[tuple[Any, Any]] | None = None

    @property
    def is_new(self) -> bool:
        """Whether it asks for `__new__` of its first argument, with the others."""
        return getattr(self.function, "__name__", None) == "__newobj__"


def reduction_of(value: Any) -> Reduction | str:
    """How to make an object; or its dotted name in a file, if it is a class or the like."""
    if isinstance(value, type | FunctionType):
        return _by_name(value, value.__qualname__)
    reducer = copyreg.dispatch_table.get(type(value))
    found = reducer(value) if reducer else value.__reduce_ex__(2)
    if isinstance(found, str):
        return _by_name(value, found)
    reduction = Reduction(*found)
    if is_of_nn(value, "RNNBase") and isinstance(reduction.state, dict):
        # PyTorch stores this list, and needs it to unpickle. Ours is computed.
        return reduction._replace(state=reduction.state | {"_flat_weights": value._flat_weights})
    return reduction


def _by_name(value: Any, name: str) -> Reduction | str:
    module = sys.modules.get(value.__module__)
    *outer, last = name.split(".")
    owner = reduce(lambda each, part: getattr(each, part, None), outer, module)
    if getattr(owner, last, None) is not value:
        raise PicklingError(
            f"save(): {value!r} cannot be found again as {value.__module__}.{name}; define it at "
            "the top of a module, or save the state_dict()"
        )
    # Protocol 2 can name only what is at the top of a module.
    return Reduction(getattr, (owner, last)) if outer else f"{module_in_files(value)}.{name}"

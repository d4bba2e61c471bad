"""Each kernel says, beside its definition, which variants of it a warm-up compiles."""

import importlib
import importlib.util
import pkgutil
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import product
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from .._core.dtypes import FLOAT8, FLOATS, dtype
from .._scalar.op import ROWS, TypedOp
from .._scalar.reductions import REDUCTIONS, Form, TypedReduction
from .._scalar.table import COPY, typed_copy
from .kernel import Kernel

WORDS = 1, 2, 4, 8, 16
"""The widths by which data moves."""


class Wanted(NamedTuple):
    """The names of some ops, on tensors of some dtypes and of any shape."""

    ops: Collection[str]
    dtypes: Collection[dtype]

    def widths(self) -> list[int]:
        return sorted({of.itemsize for of in self.dtypes})

    def words(self, most: int = 16) -> list[int]:
        """Those widths and all above them, for a device that moves short runs as one element."""
        return [width for width in WORDS if self.widths()[0] <= width <= most]

    def typed_ops(self) -> Iterator[TypedOp]:
        """All but the plain copies."""
        for to, of in product(self.dtypes, self.dtypes if "cast" in self.ops else ()):
            if to is not of:
                yield typed_copy(to, of)
        for name, of in product(self.ops, self.dtypes):
            if name in ROWS and ROWS[name] is not COPY:
                yield from ROWS[name].variants(of)

    def reductions(self, *forms: Form) -> Iterator[TypedReduction]:
        for name, of in product(self.ops, self.dtypes):
            if name in REDUCTIONS and REDUCTIONS[name].form in forms:
                yield from REDUCTIONS[name].variants(of)

    def summed(self) -> list[str]:
        """The dtypes in which a scatter adds."""
        return [each._name for of in self.dtypes if of not in FLOAT8 for each in (of, of._opmath)]

    def floats(self) -> list[str]:
        """The floating-point dtypes, for a kernel that reads 16-bit floats as they are."""
        return [of._name for of in self.dtypes if of in FLOATS]

    def computed(self) -> list[str]:
        """The dtypes in which the floating-point ones are computed."""
        return [of._opmath._name for of in self.dtypes if of in FLOATS]


Variants = Callable[[Wanted], Iterable[tuple[int | str, ...]]]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_registry: dict[tuple[str, str], tuple[Any, Variants, Collection[str]]] = {}


def registered(
    variants: Variants = lambda wanted: [()], ops: Collection[str] = ()
) -> Callable[[_Function], _Function]:
    """Make a function a kernel. `variants` gives the constants of each that a warm-up compiles.

    With `ops`, that is only if one of those is wanted.
    """

    def register(function: _Function) -> _Function:
        _registry[function.__module__, function.__name__] = function, variants, ops
        return function

    return register


def definition(kernel: Kernel) -> Any:
    importlib.import_module(kernel.module)
    if kernel[:2] not in _registry:
        raise LookupError(f"{kernel.symbol} is not `@registered`, so the warm-up would miss it")
    return _registry[kernel[:2]][0]


@cache
def _may_have_kernels(module: str) -> bool:
    """Other modules are left alone, since they may need a package that is optional."""
    spec: Any = importlib.util.find_spec(module)
    source = spec.loader.get_source(module)
    return source is None or "@registered(" in source


def kernels(package: ModuleType, wanted: Wanted) -> Iterator[Kernel]:
    """What those ops can need of a package's kernels. This imports them all, and so Numba."""
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if _may_have_kernels(found.name):
            importlib.import_module(found.name)
        for (module, name), (_, variants, ops) in list(_registry.items()):
            if module == found.name and (not ops or any(op in ops for op in wanted.ops)):
                yield from (Kernel(module, name, constants) for constants in variants(wanted))

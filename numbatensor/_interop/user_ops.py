"""`@elementwise`: a user's scalar function as an elementwise op."""

import builtins
import cmath
import dis
import functools
import inspect
import math
import operator
import os
from collections.abc import Callable, Iterator, Sequence
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, Protocol, overload

import numpy as np

from .._core import dtypes
from .._core.dtypes import Category, as_dtype
from .._core.dtypes import dtype as DType
from .._core.promotion import Term, common_dtype, number_dtype
from .._dispatch.elementwise import apply_all, as_operand
from .._dispatch.elementwise_plans import term
from .._jit import frozen, guard
from .._ops.arguments import Operand
from .._scalar.op import Op
from .._scalar.rules import Signature
from .._tensor.tensor import Tensor

_STABLE_MODULES = ("math", "cmath", "operator", "numpy", "numba")
_PYTHON_TYPES = dict(zip(Category, (bool, int, float, complex)))
_MOST_OPERANDS = 8


class Elementwise(Protocol):
    def __call__(self, *operands: Operand, out: Tensor | None = None) -> Tensor: ...


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        yield from _codes(each) if isinstance(each, CodeType) else ()


def _frozen(function: FunctionType) -> tuple[FunctionType, list[Any]]:
    """A copy that keeps today's globals and closure, so that all its kernels agree; and those."""
    names = {name for code in _codes(function.__code__) for name in code.co_names}
    scope = {name: value for name, value in function.__globals__.items() if name in names}
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    closure = tuple(map(CellType, cells))
    copy = FunctionType(function.__code__, {**scope, "__name__": "__user__"}, closure=closure)
    return copy, [*cells, *[each for name in sorted(scope) for each in (name, scope[name])]]


def _identity(value: Any) -> str | None:
    """A text that stands for just this value in every process, if there is one."""
    if isinstance(value, tuple):
        parts = list(map(_identity, value))
        return None if None in parts else repr((getattr(value, "_fields", ()), parts))
    if type(value) in (bool, int, float, complex, str) or isinstance(value, np.number):
        return repr(value)
    name = getattr(value, "__name__", "")
    if isinstance(value, ModuleType):
        return name if name in _STABLE_MODULES else None
    for module in (math, cmath, operator, np, builtins):
        if value is not None and vars(module).get(name) is value:
            return f"{module.__name__}.{name}"
    return None


class _UserOp:
    """The ops for one function: one for each dtype, since what it returns can depend on that."""

    def __init__(self, function: FunctionType, result: DType | None) -> None:
        self.name, self.result = function.__name__, result
        self.function, used = _frozen(function)
        known = _identity(tuple(used))
        self.stable = known is not None
        codes = [
            (
                code.co_code,
                code.co_names,
                code.co_argcount,
                [c for c in code.co_consts if not isinstance(c, CodeType)],
            )
            for code in _codes(function.__code__)
        ]
        facts = repr((codes, known, result, self.name)) if self.stable else os.urandom(16).hex()
        import hashlib  # it is slow to import

        self.digest = hashlib.sha256(facts.encode()).hexdigest()[:24]
        self.examined = functools.cache(self._examine)
        self.op = functools.cache(self._op)

    def _examine(self, of: DType) -> tuple[Category, bool]:
        """The result's category, and whether the code can be cached."""
        entry = f"kernel.user_{self.digest}.{of._name}"
        if frozen.IS_FROZEN:
            if entry not in frozen.manifest().categories:
                raise frozen.lacks(self.name, of._name)
            return Category(frozen.manifest().categories[entry]), True
        with guard.undisturbed():
            from .._jit import cache as disk
            from .._jit import journal

            if self.stable and (known := disk.read(entry)):
                journal.note(entry, "cached")
                return Category(known[0]), True
            from .._jit.compiler import examine

            try:
                category, needs_numba = examine(
                    self.function, [of] * self.function.__code__.co_argcount
                )
            except TypeError as error:
                raise TypeError(f"{self.name}(): {error}") from None
            if cacheable := self.stable and not needs_numba:
                disk.keep(entry, bytes([category]))
            else:
                journal.note(self.name, "transient")
            return category, cacheable

    def _rule(self, terms: Sequence[Term]) -> Signature:
        shared = common_dtype(terms)
        category = self.examined(shared)[0]
        if category is Category.FLOAT and shared.is_complex:
            natural = shared.to_real()
        elif category is Category.COMPLEX and shared.is_floating_point:
            natural = shared.to_complex()
        else:
            natural = (
                shared if category is shared._category else number_dtype(_PYTHON_TYPES[category])
            )
        return Signature(self.result or natural, (shared,) * len(terms))

    def _op(self, cacheable: bool) -> Op:
        name, arity = f"user_{self.digest}_{cacheable:d}", self.function.__code__.co_argcount
        return Op(
            name,
            arity,
            self.function,
            self._rule,
            dtypes.ALL,
            called=self.name,
            calls=True,
            built_in=False,
            cacheable=cacheable,
        )


@overload
def elementwise(function: Callable[..., Any], /, *, dtype: DType | None = None) -> Elementwise: ...
@overload
def elementwise(*, dtype: DType | None = None) -> Callable[[Callable[..., Any]], Elementwise]: ...
def elementwise(function: Any = None, /, *, dtype: DType | None = None) -> Any:
    """Turn a function of numbers into an op on tensors: broadcasting, threaded, on both devices.

    The operands are promoted to one dtype. The result has that too, if the function returns that
    kind of number, unless `dtype` names another. Globals are read once, at the first call.
    """
    result = None if dtype is None else as_dtype(dtype, "elementwise")
    if function is None:
        return functools.partial(elementwise, dtype=result)
    scalar = getattr(function, "py_func", function)  # it may be under @njit already
    _check(scalar)
    arity, prepared = scalar.__code__.co_argcount, functools.cache(lambda: _UserOp(scalar, result))

    @functools.cache
    def op_for(*types: Any) -> Op:
        shared = common_dtype([term(*each) for each in types])
        return prepared().op(prepared().examined(shared)[1])

    @functools.wraps(scalar)
    def op(*operands: Operand, out: Tensor | None = None) -> Tensor:
        given = [each for each in map(as_operand, operands) if each is not None]
        if not len(given) == len(operands) == arity:
            raise TypeError(f"{scalar.__name__}() takes {arity} tensors or numbers")
        types: list[Any] = [
            (x._type, not x.ndim) if isinstance(x, Tensor) else (type(x), False) for x in given
        ]
        return apply_all(op_for(*types), out, *given)

    return op


def _check(function: Any) -> None:
    if not isinstance(function, FunctionType):
        raise TypeError(f"elementwise(): expected a Python function, got {function!r}")
    parameters = inspect.signature(function).parameters.values()
    plain = all(p.kind <= p.POSITIONAL_OR_KEYWORD and p.default is p.empty for p in parameters)
    if not (plain and 1 <= len(parameters) <= _MOST_OPERANDS):
        raise TypeError(
            f"elementwise(): {function.__name__} must take 1 to {_MOST_OPERANDS} positional "
            "arguments, with no defaults"
        )
    if any(step.opname == "RAISE_VARARGS" for step in dis.get_instructions(function)):
        raise TypeError(
            f"elementwise(): {function.__name__} raises or asserts, which a kernel cannot"
        )

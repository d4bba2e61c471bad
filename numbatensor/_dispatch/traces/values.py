"""The values that a traced planner computes with. Each knows what it is for the call in hand.

They derive from no built-in type, so nothing can read one without its tape knowing.
"""

import operator
from collections.abc import Callable
from typing import Any, NoReturn

from ..._core.tracing import Untraceable
from .steps import Operation


class Traced:
    """Whatever a register holds."""

    __slots__ = ("register", "tape", "value")

    def __init__(self, tape: Any, register: int, value: Any) -> None:
        self.tape, self.register, self.value = tape, register, value

    def _refuse(self, *_: Any) -> NoReturn:
        raise Untraceable

    __bool__ = __eq__ = __hash__ = __index__ = __float__ = __iter__ = _refuse


def _arithmetic(operation: Operation, function: Callable[[int, int], int]) -> tuple[Any, Any]:
    """An operator, and its reflected form."""
    return (
        lambda self, other: self.tape.compute(operation, function, self, other),
        lambda self, other: self.tape.compute(operation, function, other, self),
    )


class TracedInt(Traced):
    __slots__ = ()
    __hash__ = Traced._refuse

    __add__, __radd__ = _arithmetic(Operation.ADD, operator.add)
    __sub__, __rsub__ = _arithmetic(Operation.SUBTRACT, operator.sub)
    __mul__, __rmul__ = _arithmetic(Operation.MULTIPLY, operator.mul)
    __floordiv__, __rfloordiv__ = _arithmetic(Operation.DIVIDE, operator.floordiv)
    __mod__, __rmod__ = _arithmetic(Operation.MODULO, operator.mod)
    __and__, __rand__ = _arithmetic(Operation.AND, operator.and_)
    __or__, __ror__ = _arithmetic(Operation.OR, operator.or_)

    def __neg__(self) -> Any:
        return 0 - self

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __eq__(self, other: object) -> Any:
        return other is not None and self.tape.compare(Operation.EQUAL, self, other)

    def __lt__(self, other: Any) -> Any:
        return self.tape.compare(Operation.LESS, self, other)

    def __gt__(self, other: Any) -> Any:
        return self.tape.compare(Operation.LESS, other, self)

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __bool__(self) -> Any:
        return not self.tape.compare(Operation.EQUAL, self, 0)

    def __int__(self) -> Any:
        self.tape.compare(Operation.EQUAL, self, self.value)
        return self.value


class TracedBytes(Traced):
    """A packed record or table, or what a function gave that is `one_step`."""

    __slots__ = ()

    def __add__(self, other: Any) -> Any:
        return self.tape.call(operator.add, (self, other))

    def __radd__(self, other: Any) -> Any:
        return self.tape.call(operator.add, (other, self))

    def __bool__(self) -> Any:
        return bool(self.tape.length_of(self))

"""Run a planner on traced layouts, and record what it does with their sizes and strides."""

import ctypes
import struct
from collections.abc import Callable, Sequence
from typing import Any

from ..._core import native
from ..._core.layout import Layout, fresh, row_major
from ..._core.tracing import Untraceable, tapes
from ..._primitives.spec import TRACED_FIELDS
from .parts import is_same, take_apart
from .steps import LIMIT, MOST_STEPS, Address, Operation, Step
from .values import Traced, TracedBytes, TracedInt

_SHAPE_AT = native.slot_offset(Layout, "shape")
_STRIDES_AT = native.slot_offset(Layout, "strides")
_IS_STANDARD_AT = native.slot_offset(Layout, "is_standard")
_LENGTH_AT = object.__basicsize__
_ITEMS_AT = tuple.__basicsize__
_BYTES_AT = bytes.__basicsize__ - 1

_REFUSALS = (
    Untraceable,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
    ctypes.ArgumentError,
    struct.error,
)
"""How Python and NumPy refuse a traced value. Anything else, such as a signal handler's error, is
not ours to catch."""
_RIGHT_IDENTITY = {
    Operation.ADD: 0,
    Operation.SUBTRACT: 0,
    Operation.MULTIPLY: 1,
    Operation.DIVIDE: 1,
}
_COMMUTING = Operation.ADD, Operation.MULTIPLY


def trace(planner: Callable[..., Any], arguments: tuple[Any, ...], plan: Any) -> list[Step] | None:
    """The steps that make the plan for these arguments; or None if they would make another."""
    tape = Tape(len(arguments))
    try:
        tapes.append(tape)
        made = tape.build(planner(*tape.read_arguments(arguments)))
        if not is_same(_value_of(made), plan):
            return None
        tape.record(Operation.RETURN, _address_of(made))
    except _REFUSALS:  # the planner has just succeeded on plain ints, so the tracing is at fault
        tape.steps.append(Step(Operation.GIVE_UP, 0, 0, 0, 0))
    finally:
        if tape in tapes:
            tapes.remove(tape)
    return tape.steps


def _value_of(value: Any) -> Any:
    return value.value if isinstance(value, Traced) else value


def _address_of(value: Any) -> Traced | Address:
    return value if isinstance(value, Traced) else Address(value)


def _integer_of(value: Any) -> Any:
    if not isinstance(value, TracedInt | int):
        raise Untraceable
    return _value_of(value)


def _operand(word: Traced | int) -> tuple[int, int]:
    return (word.register, 0) if isinstance(word, Traced) else (0, word)


class _RowMajors:
    """A tape's own table of `row_major`, so that traced shapes meet again as plain ones would."""

    def __init__(self) -> None:
        self._layouts: dict[tuple[Any, ...], Layout] = {}

    def get(self, shape: Sequence[Any]) -> Layout | None:
        return self._layouts.get(tuple(map(_operand, shape)))

    def add(self, shape: Sequence[Any], layout: Layout) -> Layout:
        return self._layouts.setdefault(tuple(map(_operand, shape)), layout)


class Tape:
    """The steps so far. Nothing is computed or built twice, and no guard is repeated."""

    def __init__(self, arguments: int) -> None:
        self.steps: list[Step] = []
        self.layouts = _RowMajors()
        self._last_register = arguments
        self._registers: dict[Step, int] = {}
        self._boxes: dict[int, Traced] = {}
        """The Python int for the integer in a register."""
        self._objects: dict[tuple[Any, ...], Traced] = {}
        self._given: dict[Layout, Traced] = {}
        """The argument that a traced layout stands for."""

    def _append(self, step: Step) -> int:
        if len(self.steps) >= MOST_STEPS:
            raise Untraceable
        self.steps.append(step)
        self._last_register += step.operation > Operation.NOT_LESS
        return self._last_register

    def record(self, operation: Operation, left: Traced | int, right: Traced | int = 0) -> int:
        """The register of a step that depends only on its two operands."""
        step = Step(operation, *_operand(left), *_operand(right))
        if step not in self._registers:
            self._registers[step] = self._append(step)
        return self._registers[step]

    # Integers

    def _integer(self, register: int, value: int) -> TracedInt:
        if not -LIMIT < value < LIMIT:
            raise Untraceable
        return TracedInt(self, register, value)

    def compute(self, operation: Operation, function: Any, left: Any, right: Any) -> Any:
        a, b = _integer_of(left), _integer_of(right)
        if max(abs(a), abs(b)) >= LIMIT:
            raise Untraceable
        if operation in _COMMUTING and _operand(left) < _operand(right):
            left, right = right, left
        if not isinstance(right, Traced) and right == _RIGHT_IDENTITY.get(operation):
            return left
        return self._integer(self.record(operation, left, right), function(a, b))

    def compare(self, guard: Operation, left: Any, right: Any) -> bool:
        """The outcome of `EQUAL` or `LESS`, which becomes a condition of the trace."""
        a, b = _integer_of(left), _integer_of(right)
        holds: bool = a == b if guard is Operation.EQUAL else a < b
        is_certain = _operand(left) == _operand(right) or max(abs(a), abs(b)) >= LIMIT
        if not is_certain:
            self.record(guard if holds else Operation(guard ^ 1), left, right)
        return holds

    # The planner's arguments

    def read_arguments(self, arguments: tuple[Any, ...]) -> list[Any]:
        """The arguments, with traced ints for the sizes in layouts and primitives."""
        traced = list(arguments)
        for position, each in enumerate(arguments):
            if type(each) is Layout and each.ndim:
                traced[position] = self._read_layout(Traced(self, 1 + position, each))
            elif type(each) in TRACED_FIELDS:
                traced[position] = self._read(Traced(self, 1 + position, each))
        return traced

    def _read(self, given: Traced) -> Any:
        """An int, bytes or a tuple of such, as traced values. Some classes name what to read."""
        value = given.value
        if type(value) is bytes:
            return TracedBytes(self, given.register, value)
        if not isinstance(value, tuple):
            return self._read_int(given)
        items = list(value)
        for position in TRACED_FIELDS.get(type(value), range(len(value))):
            items[position] = self._read(self._item(given, position))
        return tuple.__new__(type(value), items)

    def _read_layout(self, given: Traced) -> Layout:
        for layout, earlier in self._given.items():  # planners look for the very same layout
            if layout.ndim == given.value.ndim:
                is_repeated = earlier.value is given.value
                self.record(Operation.EQUAL if is_repeated else Operation.UNEQUAL, earlier, given)
                if is_repeated:
                    return layout
        is_standard = self._field(given, _IS_STANDARD_AT, given.value.is_standard)
        guard = Operation.EQUAL if is_standard.value else Operation.UNEQUAL
        self.record(guard, is_standard, Address(True))
        shape = self._read(self._field(given, _SHAPE_AT, given.value.shape))
        if is_standard.value:
            layout = row_major(shape)
        else:
            strides = self._field(given, _STRIDES_AT, given.value.strides)
            layout = fresh(shape, self._read(strides))
        self._given[layout] = given
        return layout

    def _field(self, owner: Traced, offset: int, value: Any) -> Traced:
        return Traced(self, self.record(Operation.FIELD, owner, offset), value)

    def _item(self, owner: Traced, position: int) -> Traced:
        return self._field(owner, _ITEMS_AT + 8 * position, owner.value[position])

    def _read_int(self, boxed: Traced) -> TracedInt:
        integer = self._integer(self.record(Operation.UNBOX, boxed), boxed.value)
        self._boxes[integer.register] = boxed
        return integer

    # Objects

    def has(self, value: Any) -> bool:
        """Whether any part of a value is traced on this tape."""
        if isinstance(value, Traced):
            return value.tape is self
        found = take_apart(value)
        return found is not None and any(map(self.has, found[1]))

    def build(self, value: Any) -> Any:
        """Record the steps that make an object. One with no traced part comes back as it is."""
        if type(value) is TracedInt:
            if value.register not in self._boxes:
                register = self.record(Operation.BOX, value)
                self._boxes[value.register] = Traced(self, register, value.value)
            return self._boxes[value.register]
        if type(value) is Layout and value in self._given:
            return self._given[value]
        if (found := take_apart(value)) is None:
            return value
        maker, parts = found[0], list(map(self.build, found[1]))
        if not any(isinstance(each, Traced) for each in parts):
            return value
        return self._make(
            Operation.TUPLE if isinstance(value, tuple) else Operation.CALL, maker, parts
        )

    def _make(self, operation: Operation, maker: Any, parts: Sequence[Any]) -> Traced:
        addresses = list(map(_address_of, parts))
        key = id(maker), *map(_operand, addresses)
        if key not in self._objects:
            values = map(_value_of, parts)
            made = maker(*values) if operation is Operation.CALL else tuple.__new__(maker, values)
            self._objects[key] = Traced(self, self._gather(operation, maker, addresses), made)
        return self._objects[key]

    def _gather(self, operation: Operation, maker: Any, words: Sequence[Traced | int]) -> int:
        """Copy some words to neighbouring registers, and record a step that takes them."""
        for each in words:
            self._append(Step(Operation.COPY, *_operand(each), 0, 0))
        return self._append(Step(operation, 0, Address(maker), 0, len(words)))

    # Bytes

    def call(self, function: Any, arguments: Sequence[Any]) -> Any:
        return self._read(self._make(Operation.CALL, function, list(map(self.build, arguments))))

    def pack(self, codes: str, numbers: Sequence[Any]) -> TracedBytes:
        """`struct.pack`, with one letter for each number: `q`, or `d` for a float."""
        packed = struct.pack(codes, *map(_value_of, numbers))
        words = list(struct.unpack(f"{len(numbers)}q", packed))
        for position, each in enumerate(numbers):
            if type(each) is TracedInt and codes[position] == "d":
                words[position] = Traced(self, self.record(Operation.TO_DOUBLE, each), None)
            elif type(each) is TracedInt:
                words[position] = each
        return TracedBytes(self, self._gather(Operation.PACK, None, words), packed)

    def length_of(self, data: TracedBytes) -> TracedInt:
        return self._integer(self.record(Operation.FIELD, data, _LENGTH_AT), len(data.value))

    def unpack(self, data: TracedBytes, offset: int, count: int) -> list[TracedInt]:
        """The 64-bit integers that lie from an offset in bytes."""
        if self.length_of(data) < offset + 8 * count:
            raise Untraceable
        integers = []
        for k, value in enumerate(struct.unpack_from(f"{count}q", data.value, offset)):
            word = self._field(data, _BYTES_AT + offset + 8 * k, value)
            # Unlike a field, a sum is checked against the limit.
            integers.append(self._integer(self.record(Operation.ADD, word), value))
        return integers

"""An interpreter for the part of pickle that describes data.

Python's own unpickler is unsafe even behind an allow-list: a few bytes can make it allocate
gigabytes, set attributes on whatever was allowed, or overflow the C stack by hashing a deep tuple.
This one imports nothing, calls only the `Builder`s that it is given, and bounds its work.
"""

import pickle
import struct
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from .._core.layout import Size
from .._tensor.tensor import Tensor
from .limits import MAX_INSTRUCTIONS, MAX_NESTING, BadFile, quoted

_DICTS = (dict, OrderedDict, Counter)
_SIZED = frozenset({str, bytes, bytearray, tuple, Size, list, set, frozenset, *_DICTS})
_MAX_KEY_PARTS = 100
_COPIES_PER_BYTE = 8
_U8, _U16, _U32, _U64, _I32, _F64 = map(struct.Struct, ("<B", "<H", "<I", "<Q", "<i", ">d"))


class Builder:
    """A name that a pickle may mention and, if it has a function, call. It is never a result."""

    def __init__(self, name: str, function: Callable[..., Any] | None = None) -> None:
        self.name = name
        self.function = function


def check_key(key: Any) -> Any:
    """Hashing a tuple visits all of its parts, recursively, however often they are shared."""
    parts = [key]
    for part in parts:
        if isinstance(part, tuple | frozenset):
            parts.extend(part)
            if len(parts) > _MAX_KEY_PARTS:
                raise BadFile(f"a key or a set's member has more than {_MAX_KEY_PARTS} parts")
    return key


def check_attributes(target: Any, state: Any) -> dict[str, Any]:
    """Only new, plain names: one such as `__array_interface__` would be taken for an address."""
    if type(state) is not dict:
        raise BadFile(f"the attributes of a {type(target).__name__} are {quoted(state)}")
    for name in state:
        if type(name) is not str or name.startswith("__") or hasattr(type(target), name):
            raise BadFile(f"it may not set {quoted(name)} on a {type(target).__name__}")
    return state


def _parts(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return (*value, *value.values(), *getattr(value, "__dict__", {}).values())
    if isinstance(value, Builder):
        raise BadFile(f"it holds {value.name} itself, which is code and not data")
    return vars(value).values() if isinstance(value, Tensor) else value


def _check_nesting(result: Any) -> None:
    level = [result]
    for _ in range(MAX_NESTING + 1):
        holders = {
            id(value): value
            for value in level
            if isinstance(value, (Tensor, dict, list, tuple, set, frozenset, Builder))
        }
        level = [part for holder in holders.values() for part in _parts(holder)]
        if not level:
            return
    raise BadFile(f"its data is nested more than {MAX_NESTING} deep, or contains itself")


class Unpickler:
    """`find` turns a dotted name into a value or a `Builder`, and `fetch` a persistent id."""

    def __init__(
        self, data: bytes, find: Callable[[str], Any], fetch: Callable[[Any], Any], encoding: str
    ) -> None:
        self._data, self._find, self._fetch, self._encoding = data, find, fetch, encoding
        self._position = 0
        self._stack: list[Any] = []
        self._marks: list[int] = []
        self._memo: dict[int, Any] = {}
        self._allowance = _COPIES_PER_BYTE * len(data)

    def load(self) -> Any:
        data, actions, stop = self._data, self._actions(), pickle.STOP[0]
        try:
            for _ in range(MAX_INSTRUCTIONS):
                code = data[self._position]
                self._position += 1
                if code == stop:
                    _check_nesting(self._stack[-1])
                    return self._stack.pop()
                if code not in actions:
                    raise BadFile(
                        f"its pickle has the instruction {bytes([code])!r}, which plain data "
                        "in protocols 2 to 5 does not need"
                    )
                actions[code]()
        except BadFile:
            raise
        except (LookupError, TypeError, ValueError, OverflowError, struct.error) as error:
            raise BadFile(f"its pickle is damaged at byte {self._position}: {error}") from None
        raise BadFile(f"its pickle has more than {MAX_INSTRUCTIONS} instructions")

    def _actions(self) -> dict[int, Callable[[], object]]:
        """The table is not kept on `self`: the cycle would delay the release of every tensor."""
        stack, memo, number, sized = self._stack, self._memo, self._number, self._sized
        push, pop, top, marked = stack.append, stack.pop, self._top, self._marked
        actions: dict[bytes, Callable[[], object]] = {
            pickle.PROTO: partial(number, _U8),
            pickle.FRAME: partial(number, _U64),
            pickle.MARK: lambda: self._marks.append(len(stack)),
            # Numbers and strings
            pickle.NONE: partial(push, None),
            pickle.NEWTRUE: partial(push, True),
            pickle.NEWFALSE: partial(push, False),
            pickle.BININT1: lambda: push(number(_U8)),
            pickle.BININT2: lambda: push(number(_U16)),
            pickle.BININT: lambda: push(number(_I32)),
            pickle.LONG1: lambda: push(int.from_bytes(sized(_U8), "little", signed=True)),
            pickle.BINFLOAT: lambda: push(number(_F64)),
            pickle.SHORT_BINUNICODE: lambda: push(sized(_U8).decode("utf-8", "surrogatepass")),
            pickle.BINUNICODE: lambda: push(sized(_U32).decode("utf-8", "surrogatepass")),
            pickle.SHORT_BINSTRING: lambda: push(sized(_U8).decode(self._encoding)),
            pickle.BINSTRING: lambda: push(sized(_U32).decode(self._encoding)),
            pickle.SHORT_BINBYTES: lambda: push(sized(_U8)),
            pickle.BINBYTES: lambda: push(sized(_U32)),
            pickle.BYTEARRAY8: lambda: push(bytearray(sized(_U64))),
            # Containers
            pickle.EMPTY_TUPLE: partial(push, ()),
            pickle.TUPLE1: lambda: push((pop(),)),
            pickle.TUPLE2: lambda: push((pop(-2), pop())),
            pickle.TUPLE3: lambda: push((pop(-3), pop(-2), pop())),
            pickle.TUPLE: lambda: push(tuple(marked())),
            pickle.EMPTY_LIST: lambda: push([]),
            pickle.APPEND: lambda: self._append([pop()]),
            pickle.APPENDS: lambda: self._append(marked()),
            pickle.EMPTY_DICT: lambda: push({}),
            pickle.SETITEM: lambda: self._set_items([pop(-2), pop()]),
            pickle.SETITEMS: lambda: self._set_items(marked()),
            pickle.EMPTY_SET: lambda: push(set()),
            pickle.ADDITEMS: lambda: self._add(marked()),
            pickle.FROZENSET: lambda: push(frozenset(map(check_key, marked()))),
            # References
            pickle.BINPUT: lambda: memo.__setitem__(number(_U8), stack[-1]),
            pickle.LONG_BINPUT: lambda: memo.__setitem__(number(_U32), stack[-1]),
            pickle.MEMOIZE: lambda: memo.__setitem__(len(memo), stack[-1]),
            pickle.BINGET: lambda: push(memo[number(_U8)]),
            pickle.LONG_BINGET: lambda: push(memo[number(_U32)]),
            pickle.BINPERSID: lambda: push(self._fetch(pop())),
            # Objects
            pickle.GLOBAL: lambda: push(self._global(self._line(), self._line())),
            pickle.STACK_GLOBAL: lambda: push(self._global(pop(-2), pop())),
            pickle.REDUCE: lambda: push(self._call(pop(-2), pop())),
            pickle.BUILD: lambda: self._build(pop(), top(OrderedDict)),
        }
        return {code[0]: action for code, action in actions.items()}

    def _number(self, form: struct.Struct) -> Any:
        (value,) = form.unpack_from(self._data, self._position)
        self._position += form.size
        return value

    def _sized(self, form: struct.Struct) -> bytes:
        nbytes = self._number(form)
        start, self._position = self._position, self._position + nbytes
        if self._position > len(self._data):
            raise BadFile("its pickle ends in the middle of a string")
        return self._data[start : self._position]

    def _line(self) -> str:
        start, self._position = self._position, self._data.index(b"\n", self._position) + 1
        return self._data[start : self._position - 1].decode()

    def _marked(self) -> list[Any]:
        start = self._marks.pop()
        items = self._stack[start:]
        del self._stack[start:]
        return items

    def _top(self, *types: type) -> Any:
        """The container that an instruction is about to change."""
        if type(self._stack[-1]) not in types:
            found = type(self._stack[-1]).__name__
            raise BadFile(f"its pickle changes a {found} as if it were a {types[0].__name__}")
        return self._stack[-1]

    def _append(self, items: list[Any]) -> None:
        self._top(list).extend(items)

    def _add(self, items: list[Any]) -> None:
        self._top(set).update(map(check_key, items))

    def _set_items(self, items: list[Any]) -> None:
        target = self._top(*_DICTS)
        for key, value in zip(items[::2], items[1::2], strict=True):
            target[check_key(key)] = value

    def _global(self, module: Any, name: Any) -> Any:
        if type(module) is not str or type(name) is not str:
            raise TypeError("a global's name is not a string")
        return self._find(f"{module}.{name}")

    def _call(self, builder: Any, arguments: Any) -> Any:
        if type(builder) is not Builder or not builder.function or type(arguments) is not tuple:
            raise BadFile("its pickle calls something that is not on the allow-list")
        self._charge(arguments)
        return builder.function(*arguments)

    def _build(self, state: Any, target: Any) -> None:
        self._charge([state])
        vars(target).update(check_attributes(target, state))

    def _charge(self, arguments: Iterable[Any]) -> None:
        """A call may copy its arguments, and a pickle can reuse a huge one at two bytes a time."""
        for argument in arguments:
            self._allowance -= 1 + (len(argument) if type(argument) in _SIZED else 0)
        if self._allowance < 0:
            raise BadFile("its pickle copies the same data over and over, to exhaust memory")

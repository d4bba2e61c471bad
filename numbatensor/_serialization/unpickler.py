"""An interpreter for pickles that builds data and never runs code.

Python's own unpickler is unsafe even behind an allow-list: a few bytes can make it allocate
gigabytes, set attributes on whatever was allowed, or overflow the C stack by hashing a deep tuple.
This one imports nothing and bounds its work. Every class or function that a pickle names is an
`Inert`. Calling one runs our function of that name, or else only makes a record of the call. That
holds for what the program has allowed, too: those records are noted for `rebuilding.py`.
"""

import pickle
import struct
from argparse import Namespace
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from .._core.layout import Size
from .._tensor.tensor import Tensor
from . import allowed, arrays
from .checks import Foreign, check_attributes, check_key, check_nesting, class_name, expect
from .inert import Inert
from .limits import MAX_HEADER_BYTES, MAX_INSTRUCTIONS, BadFile, quoted
from .literals import binary_integer, decimal, unquoted
from .rebuilding import Making, Rebuilder
from .request import Request
from .source import Source
from .tensors import STORAGE_DTYPES, WITH_ATTRIBUTES, Tensors, with_attributes

_DICTS = (dict, OrderedDict, Counter, defaultdict)
_SIZED = frozenset({str, bytes, bytearray, tuple, Size, list, set, frozenset, *_DICTS})
_FREE_COPIES, _COPIES_PER_BYTE = 1 << 18, 16
_LONGEST_NAME = 1000
_FIRST_READ = 512
_U8, _U16, _U32, _U64, _I32, _F64 = map(struct.Struct, ("<B", "<H", "<I", "<Q", "<i", ">d"))
_RECONSTRUCTOR = "copyreg._reconstructor"
_INDIRECT = _RECONSTRUCTOR, *WITH_ATTRIBUTES
"""Functions that are given the class of what they make."""
_ONLY_NAMED = {*STORAGE_DTYPES, *allowed.FACTORIES, "numpy.ndarray", "builtins.object"}
"""Classes that are arguments of the allowed functions."""


class Unpickler:
    """It reads the pickles of one file, and its limits are on them all together."""

    def __init__(self, request: Request, tensors: Tensors) -> None:
        self._request, self._tensors = request, tensors
        self._functions = {
            **allowed.FUNCTIONS,
            **arrays.functions(request.encoding),
            **tensors.functions(),
        }
        self._finishers = arrays.finishers(request.encoding)
        self._known = {*self._functions, *self._finishers, *_ONLY_NAMED, *_INDIRECT}
        self._rebuilder = request.rebuilder or Rebuilder({})
        # What we build ourselves stays with us: NumPy's own functions trust their input.
        self._chosen = self._rebuilder.targets.keys() - (self._known - allowed.FACTORIES.keys())
        self._names: dict[str, Any] = dict(allowed.CONSTANTS)
        self._instructions = iter(range(MAX_INSTRUCTIONS))
        self._allowance = _FREE_COPIES
        self.inert: list[Inert] = []
        """The inert objects in the last value."""

    def load(
        self, source: Source, start: int, fetch: Callable[[Any], Any] | None = None
    ) -> tuple[Any, int]:
        """The value of the pickle at an offset, and where it ends.

        `fetch` resolves persistent ids. A pickle without it is a header, and may name classes.
        """
        self._source, self._start = source, start
        self._data, self._position = b"", 0
        self._stack: list[Any] = []
        self._marks: list[int] = []
        self._memo: dict[int, Any] = {}
        self._replaced: dict[int, tuple[Any, Any]] = {}
        """For the id of a value that its state turned into another: that other, and the first."""
        try:
            value = self._run(self._actions(fetch))
        except BadFile:
            raise
        except (LookupError, TypeError, ValueError, OverflowError, struct.error) as error:
            raise BadFile(f"its pickle is damaged at byte {self._position}: {error}") from None
        self.inert = check_nesting(value)
        left = [each for each in self.inert if fetch and not self._rebuilder.will_rebuild(each)]
        for name in dict.fromkeys(each.pickled_name for each in left):
            self._request.admit(name, f"it holds {quoted(name)} itself, which is code and not data")
        return value, start + self._position

    def _run(self, actions: dict[int, Callable[[], object]]) -> Any:
        stop = pickle.STOP[0]
        for _ in self._instructions:
            if self._position >= len(self._data):
                self._read_to(self._position + 1)
            code = self._data[self._position]
            self._position += 1
            if code == stop:
                return self._stack.pop()
            if code not in actions:
                raise BadFile(f"its pickle has the instruction {bytes([code])!r}, so is damaged")
            actions[code]()
        raise BadFile(f"its pickle has more than {MAX_INSTRUCTIONS} instructions")

    def _actions(self, fetch: Callable[[Any], Any] | None) -> dict[int, Callable[[], object]]:
        """The table is not kept on `self`: the cycle would delay the release of every tensor."""
        stack, memo, number, sized = self._stack, self._memo, self._number, self._sized
        push, pop, marked, line = stack.append, stack.pop, self._marked, self._line
        actions: dict[bytes, Callable[[], object]] = {
            pickle.PROTO: partial(number, _U8),
            pickle.FRAME: partial(number, _U64),
            pickle.MARK: lambda: self._marks.append(len(stack)),
            pickle.POP: lambda: marked() if self._marks[-1:] == [len(stack)] else pop(),
            pickle.POP_MARK: marked,
            pickle.DUP: lambda: push(stack[-1]),
            # Numbers
            pickle.NONE: partial(push, None),
            pickle.NEWTRUE: partial(push, True),
            pickle.NEWFALSE: partial(push, False),
            pickle.BININT1: lambda: push(number(_U8)),
            pickle.BININT2: lambda: push(number(_U16)),
            pickle.BININT: lambda: push(number(_I32)),
            pickle.LONG1: lambda: push(binary_integer(sized(_U8))),
            pickle.LONG4: lambda: push(binary_integer(sized(_U32))),
            pickle.INT: lambda: push(decimal(line())),
            pickle.LONG: lambda: push(decimal(line())),
            pickle.BINFLOAT: lambda: push(number(_F64)),
            pickle.FLOAT: lambda: push(float(line())),
            # Strings
            pickle.SHORT_BINUNICODE: lambda: push(sized(_U8).decode("utf-8", "surrogatepass")),
            pickle.BINUNICODE: lambda: push(sized(_U32).decode("utf-8", "surrogatepass")),
            pickle.BINUNICODE8: lambda: push(sized(_U64).decode("utf-8", "surrogatepass")),
            pickle.UNICODE: lambda: push(line().decode("raw-unicode-escape")),
            pickle.SHORT_BINSTRING: lambda: push(self._old_string(sized(_U8))),
            pickle.BINSTRING: lambda: push(self._old_string(sized(_U32))),
            pickle.STRING: lambda: push(self._old_string(unquoted(line()))),
            pickle.SHORT_BINBYTES: lambda: push(sized(_U8)),
            pickle.BINBYTES: lambda: push(sized(_U32)),
            pickle.BINBYTES8: lambda: push(sized(_U64)),
            pickle.BYTEARRAY8: lambda: push(bytearray(sized(_U64))),
            # Containers
            pickle.EMPTY_TUPLE: partial(push, ()),
            pickle.TUPLE1: lambda: push((pop(),)),
            pickle.TUPLE2: lambda: push((pop(-2), pop())),
            pickle.TUPLE3: lambda: push((pop(-3), pop(-2), pop())),
            pickle.TUPLE: lambda: push(tuple(marked())),
            pickle.EMPTY_LIST: lambda: push([]),
            pickle.LIST: lambda: push(marked()),
            pickle.APPEND: lambda: self._append([pop()]),
            pickle.APPENDS: lambda: self._append(marked()),
            pickle.EMPTY_DICT: lambda: push({}),
            pickle.DICT: lambda: push(_filled({}, marked())),
            pickle.SETITEM: lambda: self._set_items([pop(-2), pop()]),
            pickle.SETITEMS: lambda: self._set_items(marked()),
            pickle.EMPTY_SET: lambda: push(set()),
            pickle.ADDITEMS: lambda: self._add(marked()),
            pickle.FROZENSET: lambda: push(frozenset(map(check_key, marked()))),
            # References
            pickle.BINPUT: lambda: memo.__setitem__(number(_U8), stack[-1]),
            pickle.LONG_BINPUT: lambda: memo.__setitem__(number(_U32), stack[-1]),
            pickle.PUT: lambda: memo.__setitem__(int(line()[:10]), stack[-1]),
            pickle.MEMOIZE: lambda: memo.__setitem__(len(memo), stack[-1]),
            pickle.BINGET: lambda: self._recall(number(_U8)),
            pickle.LONG_BINGET: lambda: self._recall(number(_U32)),
            pickle.GET: lambda: self._recall(int(line()[:10])),
            # Objects
            pickle.GLOBAL: lambda: push(self._global(line().decode(), line().decode())),
            pickle.STACK_GLOBAL: lambda: push(self._global(pop(-2), pop())),
            pickle.REDUCE: lambda: push(self._call(pop(-2), pop())),
            pickle.NEWOBJ: lambda: push(self._call(pop(-2), pop(), "new")),
            pickle.NEWOBJ_EX: lambda: push(self._call_with_keywords(pop(-3), pop(-2), pop())),
            pickle.OBJ: lambda: push(self._instance(*marked())),
            pickle.INST: lambda: push(
                self._instance(self._global(line().decode(), line().decode()), *marked())
            ),
            pickle.BUILD: lambda: self._build(pop()),
        }
        if fetch:
            actions[pickle.BINPERSID] = lambda: push(fetch(pop()))
            actions[pickle.PERSID] = lambda: push(fetch(line().decode()))
        return {code[0]: action for code, action in actions.items()}

    # Reading

    def _read_to(self, end: int) -> None:
        """Nothing tells how long a pickle is, and gigabytes of tensors may follow it."""
        have, left = len(self._data), self._source.stop - self._start
        if end > left:
            raise BadFile("it is truncated or damaged: its pickle ends in the middle")
        if end > MAX_HEADER_BYTES:
            raise BadFile(f"its pickle is longer than the limit of {MAX_HEADER_BYTES} bytes")
        more = min(max(end, 2 * have, _FIRST_READ), left, MAX_HEADER_BYTES) - have
        self._data += self._source.read(self._start + have, more)
        self._allowance += _COPIES_PER_BYTE * more

    def _number(self, form: struct.Struct) -> Any:
        start = self._position
        self._position = end = start + form.size
        if end > len(self._data):
            self._read_to(end)
        return form.unpack_from(self._data, start)[0]

    def _sized(self, form: struct.Struct) -> bytes:
        nbytes, start = self._number(form), self._position
        if start + nbytes > len(self._data):
            self._read_to(start + nbytes)
        self._position += nbytes
        return self._data[start : self._position]

    def _line(self) -> bytes:
        while (end := self._data.find(b"\n", self._position)) < 0:
            self._read_to(len(self._data) + 1)
        start, self._position = self._position, end + 1
        return self._data[start:end]

    def _old_string(self, data: bytes) -> str | bytes:
        """Python 2 kept text and an array's bytes alike. What cannot be text stays bytes."""
        encoding = self._request.encoding
        with suppress(UnicodeError):
            if encoding != "bytes" and (string := data.decode(encoding)).encode(encoding) == data:
                return string
        return data

    # The stack

    def _marked(self) -> list[Any]:
        start = self._marks.pop()
        items = self._stack[start:]
        del self._stack[start:]
        return items

    def _recall(self, index: int) -> None:
        value = self._memo[index]
        self._stack.append(self._replaced[id(value)][0] if id(value) in self._replaced else value)

    def _top(self, *types: type) -> Any:
        """The container that an instruction is about to change."""
        target = self._stack[-1]
        if type(target) is Inert and types[0] in (list, dict):
            if target.pickled_items is None:
                target.pickled_items = types[0]()
            target = target.pickled_items
        if type(target) not in types:
            found = type(target).__name__
            raise BadFile(f"its pickle changes a {found} as if it were a {types[0].__name__}")
        return target

    def _append(self, items: list[Any]) -> None:
        self._top(list).extend(items)

    def _add(self, items: list[Any]) -> None:
        self._top(set).update(map(check_key, items))

    def _set_items(self, items: list[Any]) -> None:
        _filled(self._top(*_DICTS), items)

    # Objects

    def _global(self, module: Any, last: Any) -> Any:
        if type(module) is not str or type(last) is not str:
            raise TypeError("a global's name is not a string")
        if len(module) + len(last) > _LONGEST_NAME:
            raise ValueError(f"a global's name has more than {_LONGEST_NAME} characters")
        self._charge((module, last))
        name = allowed.qualified(module, last)
        if name not in self._names:
            if name not in self._known and name not in self._chosen:
                self._request.admit(name, allowed.cause(name))
            self._names[name] = self._record(name, None, "name")
        return self._names[name]

    def _record(self, name: str, arguments: Any, making: Making, state: Any = None) -> Inert:
        record = Inert(name, arguments, state)
        if name in (self._rebuilder.targets if making == "name" else self._chosen):
            self._rebuilder.note(record, making)
        return record

    def _call(self, callee: Any, arguments: Any, making: Making = "call") -> Any:
        if type(callee) is not Inert or type(arguments) is not tuple:
            raise TypeError("it calls something that is neither a class nor a function")
        self._charge(arguments)
        name = callee.pickled_name
        if callee.pickled_args is not None:  # the result of another call, such as a bound method
            return Inert("operator.call", (callee, *arguments))
        if name == _RECONSTRUCTOR:  # protocols 0 and 1 make every instance with this
            cls, _, contents = arguments
            return self._call(cls, () if contents is None else (contents,), "builtin")
        has_state = name in WITH_ATTRIBUTES
        if build := self._tensor_with_attributes if has_state else self._functions.get(name):
            try:
                return build(*arguments)
            except Foreign as error:
                self._request.admit(name, str(error))
        return self._record(name, arguments, making)

    def _tensor_with_attributes(self, function: Any, cls: Any, arguments: Any, state: Any) -> Any:
        """A subclass loads as a plain tensor, unless it is allowed or only wraps others."""
        tensor = self._tensors.by_function(function, arguments)
        if tensor is None:
            is_plain = class_name(cls) == "torch.Tensor"
            return Inert(class_name(function if is_plain else cls), expect(arguments, tuple), state)
        if isinstance(tensor, Tensor) and class_name(cls) in self._chosen:
            return self._record(cls.pickled_name, (tensor,), "subclass", state)
        return with_attributes(tensor, state)

    def _instance(self, cls: Any, *arguments: Any) -> Any:
        return self._call(cls, arguments)

    def _call_with_keywords(self, cls: Any, arguments: Any, keywords: Any) -> Inert:
        """Nothing on the allow-list is pickled in this way."""
        result = self._record(class_name(cls), expect(arguments, tuple), "new")
        result.pickled_kwargs = expect(keywords, dict)
        return result

    def _build(self, state: Any) -> None:
        target = self._stack[-1]
        self._charge([state])
        if isinstance(target, Tensor):
            self._replace(self._tensors.restored(target, state))
        elif type(target) is not Inert:
            vars(self._top(OrderedDict, Namespace)).update(check_attributes(target, state))
        else:
            target.pickled_state = state
            if finish := self._finishers.get(target.pickled_name):
                try:
                    self._replace(finish(state, *expect(target.pickled_args, tuple)))
                except Foreign as error:
                    self._request.admit(target.pickled_name, str(error))

    def _replace(self, value: Any) -> None:
        self._replaced[id(self._stack[-1])] = value, self._stack[-1]
        self._stack[-1] = value

    def _charge(self, arguments: Iterable[Any], depth: int = 2) -> None:
        """A call may copy its arguments, and a pickle can reuse a huge one at two bytes a time."""
        for argument in arguments:
            cls = type(argument)
            self._allowance -= 1 + (
                len(argument) if cls in _SIZED else argument.nbytes if cls is np.ndarray else 0
            )
            if self._allowance < 0:
                raise BadFile("its pickle copies the same data over and over, to exhaust memory")
            if cls is tuple and depth > 1:
                self._charge(argument, depth - 1)


def _filled(target: dict[Any, Any], items: list[Any]) -> dict[Any, Any]:
    for key, value in zip(items[::2], items[1::2], strict=True):
        target[check_key(key)] = value
    return target

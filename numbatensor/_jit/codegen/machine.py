"""What kernels need and Numba lacks: raw pointers, indirect calls and atomics."""

import itertools
import operator
import platform
from typing import Any, Protocol

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.extending import intrinsic, lower_builtin, register_jitable, register_model

from ..._core import integers
from ..._core.records import is_record

KERNEL = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
"""Options for `njit`: kernels raise nothing, allocate nothing and are not called from Python."""
helper = register_jitable(**KERNEL)
"""For a callee with no `Constant`. `njit` would compile it anew for each literal argument."""
register_jitable(forceinline=True, **KERNEL)(integers.ceil_div)
register_jitable(forceinline=True, **KERNEL)(integers.round_up)

I32, I64 = ir.IntType(32), ir.IntType(64)


class Constant(int):
    """Annotates an integer that is known at compile time."""


class Words(Protocol):
    """Annotates a pointer to 64-bit integers."""

    def __getitem__(self, index: int) -> int: ...
    def __setitem__(self, index: int, value: int) -> None: ...


class Block(Protocol):
    """Annotates a pointer to windows: each an address, a row step and a column step."""

    def __getitem__(self, index: int) -> tuple[int, int, int]: ...
    def __setitem__(self, index: int, value: tuple[int, int, int]) -> None: ...


NUMBA_TYPES = {
    int: types.int64,
    Words: types.CPointer(types.int64),
    Block: types.CPointer(types.UniTuple(types.int64, 3)),
}
WORDS = {1: types.int8, 2: types.int16, 4: types.int32, 8: types.int64, 16: types.complex128}


class Elements(types.CPointer):
    """A pointer to an operand's elements, of any alignment.

    LLVM is told that no store through one affects a load through another. That holds in place too,
    where each element is read before it is written; LLVM's own check would fall back to scalar
    code. A kernel must not read back through such a pointer what it wrote through one.
    """

    def __init__(self, dtype: Any) -> None:
        super().__init__(dtype)
        self.name = f"elements({dtype})"


register_model(Elements)(models.PointerModel)


def _inputs_scope(module: Any) -> Any:
    return module.add_metadata([module.add_metadata(["inputs", module.add_metadata(["operands"])])])


def load_element(builder: Any, pointer: Any, index: Any) -> Any:
    value = builder.load(builder.gep(pointer, [index], inbounds=True), align=1)
    value.set_metadata("alias.scope", _inputs_scope(builder.module))
    return value


def store_element(builder: Any, pointer: Any, index: Any, value: Any) -> None:
    store = builder.store(value, builder.gep(pointer, [index], inbounds=True), align=1)
    store.set_metadata("noalias", _inputs_scope(builder.module))


@lower_builtin(operator.getitem, Elements, types.Integer)
def _getitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return load_element(builder, *args)


@lower_builtin(operator.setitem, Elements, types.Integer, types.Any)
def _setitem(context: Any, builder: Any, signature: Any, args: Any) -> None:
    store_element(builder, *args)


def _pointer_cast(pointer_type: Any, *other_args: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(pointer_type))

    return pointer_type(types.int64, *other_args), emit


@intrinsic(prefer_literal=True)
def elements(_: Any, address: Any, width: Any) -> Any:
    return _pointer_cast(Elements(WORDS[width.literal_value]), width)


@intrinsic
def words(_: Any, address: Any) -> Any:
    return _pointer_cast(NUMBA_TYPES[Words])


@intrinsic(prefer_literal=True)
def stack(_: Any, count: Any) -> Any:
    """A constant number of words in the calling function's frame."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.alloca_once(builder, I64, count.literal_value)

    return NUMBA_TYPES[Words](count), emit


@intrinsic
def windows(_: Any, address: Any) -> Any:
    return _pointer_cast(NUMBA_TYPES[Block])


def record_type(record: Any) -> Any:
    """Numba's type for a record of `_core/records.py`. What is no float or record is an integer."""
    members = [
        record_type(each) if is_record(each) else types.float64 if each is float else types.int64
        for each in record.__annotations__.values()
    ]
    return types.BaseTuple.from_types(members, record)


def load_record(context: Any, builder: Any, of: Any, address: Any) -> Any:
    """Emit the loads of the record that lies at an address."""
    start = builder.inttoptr(address, I64.as_pointer())
    places = itertools.count()

    def load(member: Any) -> Any:
        if isinstance(member, types.BaseTuple):
            return context.make_tuple(builder, member, list(map(load, member)))
        word = builder.load(builder.gep(start, [I64(next(places))]))
        return builder.bitcast(word, context.get_value_type(member))

    return load(of)


@intrinsic
def fields(_: Any, record: Any, address: Any) -> Any:
    """`fields(Record, address)`: the record that lies at an address."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return load_record(context, builder, signature.return_type, args[1])

    return record_type(record.instance_class)(record, types.int64), emit


@intrinsic
def windows_of(_: Any, record: Any, block: Any) -> Any:
    """`windows_of(Record, block)`: a step's windows, by the names that its plan gave them."""
    of = types.NamedUniTuple(block.dtype, len(record.instance_class._fields), record.instance_class)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return load_record(context, builder, of, builder.ptrtoint(args[1], I64))

    return of(record, block), emit


@intrinsic
def store_fields(_: Any, address: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        start = builder.inttoptr(args[0], I64.as_pointer())
        for k, of in enumerate(record):
            value = context.cast(builder, builder.extract_value(args[1], k), of, types.int64)
            builder.store(value, builder.gep(start, [I64(k)]))

    return types.void(types.int64, record), emit


@intrinsic
def address_of(_: Any, pointer: Any, index: Any) -> Any:
    """The address of `pointer[index]`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(builder.gep(args[0], [args[1]]), I64)

    return types.int64(pointer, types.int64), emit


@intrinsic
def call(_: Any, kernel: Any, *arguments: Any) -> Any:
    """Call a kernel by its address, with some integers."""
    count = len(arguments)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.inttoptr(args[0], ir.FunctionType(I64, [I64] * count).as_pointer())
        return builder.call(pointer, cgutils.unpack_tuple(builder, args[1], count))

    return types.int64(types.int64, types.StarArgUniTuple(types.int64, count)), emit


def call_llvm(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Emit a call to one of LLVM's intrinsic functions."""
    function = builder.module.globals.get(name) or ir.Function(
        builder.module, ir.FunctionType(result, [arg.type for arg in args]), name
    )
    return builder.call(function, args)


def _atomic(result: Any, operands: int, operation: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return operation(builder, builder.gep(args[0], [args[1]]), *args[2:])

    return result(NUMBA_TYPES[Words], *[types.int64] * (1 + operands)), emit


@intrinsic
def atomic_load(_: Any, pointer: Any, index: Any) -> Any:
    return _atomic(types.int64, 0, lambda builder, word: builder.load_atomic(word, "seq_cst", 8))


@intrinsic
def atomic_swap(_: Any, pointer: Any, index: Any, value: Any) -> Any:
    return _atomic(types.int64, 1, lambda b, word, new: b.atomic_rmw("xchg", word, new, "seq_cst"))


@intrinsic
def atomic_add(_: Any, pointer: Any, index: Any, value: Any) -> Any:
    return _atomic(types.int64, 1, lambda b, word, new: b.atomic_rmw("add", word, new, "seq_cst"))


@intrinsic
def atomic_replace(_: Any, pointer: Any, index: Any, old: Any, new: Any) -> Any:
    """Store `new` if the word still holds `old`, and say whether it did."""

    def exchange(builder: Any, word: Any, old: Any, new: Any) -> Any:
        return builder.extract_value(builder.cmpxchg(word, old, new, "seq_cst", "seq_cst"), 1)

    return _atomic(types.boolean, 2, exchange)


@intrinsic
def barrier(_: Any) -> Any:
    """The compiler moves no load or store across this, so `Elements` may then be read back."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], True)

    return types.void(), emit


def _hint(on_x86: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if platform.machine() in ("x86_64", "AMD64"):
            call_llvm(builder, on_x86, ir.VoidType())
        else:
            builder.fence("seq_cst")

    return types.void(), emit


@intrinsic
def pause(_: Any) -> Any:
    """One turn of a spin loop."""
    return _hint("llvm.x86.sse2.pause")


@intrinsic
def finish_streaming(_: Any) -> Any:
    """Make this thread's streaming stores visible to the others."""
    return _hint("llvm.x86.sse.sfence")

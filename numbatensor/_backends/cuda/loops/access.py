"""Loads, stores and casts. Each is plain Python for the simulator, and IR for the compiler.

`element` is a constant: a dtype's name, or a width in bytes for a word that is only moved.
"""

import ctypes
import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload, register_jitable

from ...._core import dtypes
from ...._core.dtypes import Category
from ...._core.numbers import PACKERS, UNPACKERS
from ...._jit.codegen import scalars  # noqa: F401 (it lets Numba compile the scalar functions)
from ...._jit.codegen.convert import decode, encode, on_gpu, stored_type, value_type
from ...._jit.codegen.machine import I32, WORDS
from ..runtime import toolkit

cuda = toolkit.load()
device = register_jitable(error_model="numpy")
"""For functions that kernels call. The simulator runs them as they are."""

_GLOBAL_MEMORY = 1


def _memory(address: int, element: str | int) -> Any:
    width = element if isinstance(element, int) else dtypes.BY_NAME[element].itemsize
    if address % width:
        raise ValueError(f"a GPU would fault: {width} bytes at the misaligned address {address:#x}")
    return (ctypes.c_char * width).from_address(int(address))


def _as_number(raw: Any, of: dtypes.dtype) -> Any:
    np.seterr(all="ignore")  # in this simulated thread only: a GPU does not warn of overflow
    return np.dtype(value_type(of).name).type(UNPACKERS[of](raw))


def _as_bytes(value: Any, to: dtypes.dtype) -> bytes:
    number = np.asarray(value).item()
    if not to.is_complex and to is not dtypes.bool_:
        number = number.real
    if isinstance(number, float) and to._category is Category.INTEGER:
        limit = 1 << (63 if to.itemsize == 8 or to is dtypes.uint32 else 31)
        fits = -limit < number < (2 * limit if to is dtypes.uint64 else limit)
        number = math.trunc(number) if fits else -limit
    return PACKERS[to](number)


def load(address: int, element: Any) -> Any:
    if isinstance(element, int):
        return np.frombuffer(_memory(address, element).raw, WORDS[element].name)[0]
    return _as_number(_memory(address, element), dtypes.BY_NAME[element])


def store(address: int, element: Any, value: Any) -> None:
    if isinstance(element, int):
        _memory(address, element).raw = np.asarray(value, WORDS[element].name).tobytes()
    else:
        _memory(address, element).raw = _as_bytes(value, dtypes.BY_NAME[element])


def cast(value: Any, element: Any) -> Any:
    """The value as it would be after storing it as this dtype and loading it again."""
    return _as_number(_as_bytes(value, dtypes.BY_NAME[element]), dtypes.BY_NAME[element])


def forbid_contraction() -> None:
    """Have a kernel round each product and each sum. Call it in the kernel's own body.

    NVVM would join a product and a sum into one multiply-add wherever it sees both, so a fused
    chain would round differently from its ops one by one. An explicit `fma` stays one.
    """


def _pointer(context: Any, builder: Any, address: Any, stored: Any) -> tuple[Any, int]:
    """A pointer and its alignment. A complex number is a vector, so that it takes one access."""
    element = context.get_data_type(stored)
    if isinstance(stored, types.Complex):
        element = ir.VectorType(element.elements[0], 2)
    space = _GLOBAL_MEMORY if on_gpu(builder) else 0
    return builder.inttoptr(address, element.as_pointer(space)), stored.bitwidth // 8


@intrinsic(prefer_literal=True)
def _load(_: Any, address: Any, element: Any) -> Any:
    of = dtypes.BY_NAME.get(element.literal_value)
    stored = stored_type(of) if of else WORDS[element.literal_value]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, alignment = _pointer(context, builder, args[0], stored)
        value = builder.load(pointer, align=alignment)
        if isinstance(stored, types.Complex):
            number = context.make_complex(builder, stored)
            number.real, number.imag = (builder.extract_element(value, I32(k)) for k in (0, 1))
            value = number._getvalue()
        return decode(builder, value, of) if of else value

    return (value_type(of) if of else stored)(types.int64, element), emit


@intrinsic(prefer_literal=True)
def _store(_: Any, address: Any, element: Any, value: Any) -> Any:
    to, source = dtypes.BY_NAME.get(element.literal_value), types.unliteral(value)
    stored = stored_type(to) if to else WORDS[element.literal_value]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, alignment = _pointer(context, builder, args[0], stored)
        value = encode(context, builder, args[2], source, to) if to else args[2]
        if isinstance(stored, types.Complex):
            vector = ir.VectorType(value.type.elements[0], 2)(ir.Undefined)
            for k in (0, 1):
                vector = builder.insert_element(vector, builder.extract_value(value, k), I32(k))
            value = vector
        builder.store(value, pointer, align=alignment)
        return context.get_dummy_value()

    return types.void(types.int64, element, source if to else stored), emit


@intrinsic(prefer_literal=True)
def _cast(_: Any, value: Any, element: Any) -> Any:
    to = dtypes.BY_NAME[element.literal_value]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return decode(builder, encode(context, builder, args[0], value, to), to)

    return value_type(to)(value, element), emit


@intrinsic
def _forbid_contraction(_: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if on_gpu(builder):  # `cuda.jit` has no option for NVVM's `-fma=0`
            library = context.active_code_library
            library._nvvm_options = {**library._nvvm_options, "fma": False}
        return context.get_dummy_value()

    return types.void(), emit


# Inlined, so that the library that it changes is the kernel's.
@overload(forbid_contraction, inline="always", strict=False)
def _compiled_forbid_contraction() -> Any:
    return lambda: _forbid_contraction()


@overload(load, prefer_literal=True, strict=False)
def _compiled_load(address: Any, element: Any) -> Any:
    return lambda address, element: _load(address, element)


@overload(store, prefer_literal=True, strict=False)
def _compiled_store(address: Any, element: Any, value: Any) -> Any:
    return lambda address, element, value: _store(address, element, value)


@overload(cast, prefer_literal=True, strict=False)
def _compiled_cast(value: Any, element: Any) -> Any:
    return lambda value, element: _cast(value, element)

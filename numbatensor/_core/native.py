"""Built-in functions made from C addresses. A call through ctypes takes five times as long."""

import ctypes
from collections.abc import Callable
from typing import Any

NO_ARGUMENTS, FAST_CALL = 0x4, 0x80  # CPython's METH_NOARGS and METH_FASTCALL

_calloc = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t)(
    ("PyMem_RawCalloc", ctypes.pythonapi)
)
_new_function = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
)(("PyCFunction_NewEx", ctypes.pythonapi))


def immortal_words(count: int) -> "ctypes.Array[ctypes.c_int64]":
    """Zeroed words on a cache line. They are never freed, so C can use them while Python exits."""
    memory = _calloc(8 * count + 64, 1)
    return (ctypes.c_int64 * count).from_address(memory + -memory % 64)


def builtin(name: bytes, address: int, convention: int, first: object) -> Callable[..., Any]:
    """The C function at an address, with `first` bound as its first argument."""
    definition = immortal_words(8)  # a PyMethodDef, and room for its name
    text = ctypes.addressof(definition) + 32
    ctypes.memmove(text, name, min(len(name), 31))
    definition[:3] = [text, address, convention]
    function: Callable[..., Any] = _new_function(ctypes.addressof(definition), first, None)
    return function


def allocator(cls: type) -> Callable[[], Any]:
    """A function that does `object.__new__(cls)` in half the time."""
    allocate = ctypes.cast(ctypes.pythonapi.PyType_GenericAlloc, ctypes.c_void_p).value
    assert allocate is not None
    return builtin(b"allocate", allocate, NO_ARGUMENTS, cls)  # it passes 0 as the item count

"""Built-in functions made from C addresses. A call through ctypes takes five times as long."""

import ctypes
from collections.abc import Callable
from typing import Any

FAST_CALL, _KEYWORDS = 0x80, 0x2  # CPython's METH_ flags
CLASS_AT = object.__basicsize__ - 8
"""Where an object has its class, which differs between Pythons."""

_calloc = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t)(
    ("PyMem_RawCalloc", ctypes.pythonapi)
)
_new_function = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
)(("PyCFunction_NewEx", ctypes.pythonapi))

hide_from_collector: Callable[[object], None] = ctypes.PYFUNCTYPE(None, ctypes.py_object)(
    ("PyObject_GC_UnTrack", ctypes.pythonapi)
)
"""Let only its reference count end an object, and whatever it alone refers to.

The cycle collector runs the finalisers of all garbage first, in no useful order (PEP 442). So an
object whose finaliser releases memory must be hidden: another finaliser may still use that memory,
or bring its tensor back to life.
"""


def immortal_words(count: int) -> "ctypes.Array[ctypes.c_int64]":
    """Zeroed words on a cache line. They are never freed, so C can use them while Python exits."""
    memory = _calloc(8 * count + 64, 1)
    return (ctypes.c_int64 * count).from_address(memory + -memory % 64)


def _address(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _definition(name: bytes, address: int, convention: int) -> "ctypes.Array[ctypes.c_int64]":
    definition = immortal_words(8)  # a PyMethodDef, and room for its name
    text = ctypes.addressof(definition) + 32
    ctypes.memmove(text, name, min(len(name), 31))
    definition[:3] = [text, address, convention]
    return definition


def builtin(name: bytes, address: int, convention: int, first: object) -> Callable[..., Any]:
    """The C function at an address, with `first` bound as its first argument."""
    definition = _definition(name, address, convention)
    function: Callable[..., Any] = _new_function(ctypes.addressof(definition), first, None)
    return function


def lazy_builtin(
    name: bytes, load: Callable[[], int], data: bytes, kept: object
) -> Callable[..., Any]:
    """`builtin` for a function whose address is not needed until it is called. Its first argument
    holds `data`, and keeps alive the objects that this refers to. A fourth names any keywords.

    Until then, the C function is CPython's own for calling that first argument.
    """
    call_first = _address(ctypes.pythonapi.PyObject_Vectorcall)
    definition = _definition(name, call_first, FAST_CALL | _KEYWORDS)

    class First(bytes):
        objects = kept

        def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
            definition[1] = load()
            return function(*args, **kwargs)

    function: Callable[..., Any] = _new_function(ctypes.addressof(definition), First(data), None)
    return function


def allocator(cls: type) -> Callable[[], Any]:
    """A function that does `object.__new__(cls)` in half the time."""
    allocate = _address(ctypes.pythonapi.PyType_GenericAlloc)
    # Python calls this convention faster than the one without arguments. The function takes the
    # array of arguments for a count of items, which a class of fixed size ignores.
    assert not cls.__itemsize__
    return builtin(b"allocate", allocate, FAST_CALL, cls)


def slot_offset(cls: type, name: str) -> int:
    """Where the instances of a class have one of its `__slots__`."""
    probe: object = object.__new__(cls)
    setattr(probe, name, name)
    held = [*(ctypes.c_size_t * (cls.__basicsize__ // 8)).from_address(id(probe))]
    delattr(probe, name)  # it may be `__del__`
    return 8 * held.index(id(name))

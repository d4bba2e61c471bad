"""The functions of CPython's C API that kernels call. Pointers are integers."""

from numba.types import ExternalFunction, float64, int32, int64, void

from .. import symbols  # noqa: F401 (it defines `sched_yield` for Windows)

is_index = ExternalFunction("PyIndex_Check", int32(int64))
as_integer = ExternalFunction("PyLong_AsLongLong", int64(int64))
as_bits = ExternalFunction("PyLong_AsUnsignedLongLongMask", int64(int64))
is_sequence = ExternalFunction("PySequence_Check", int32(int64))
tuple_size = ExternalFunction("PyTuple_Size", int64(int64))
tuple_item = ExternalFunction("PyTuple_GetItem", int64(int64, int64))
new_tuple = ExternalFunction("PyTuple_New", int64(int64))
set_tuple_item = ExternalFunction("PyTuple_SetItem", int32(int64, int64, int64))
is_true = ExternalFunction("PyObject_IsTrue", int32(int64))
is_subclass = ExternalFunction("PyType_IsSubtype", int32(int64, int64))
bytearray_address = ExternalFunction("PyByteArray_AsString", int64(int64))
attribute = ExternalFunction("PyObject_GetAttr", int64(int64, int64))
has_attribute = ExternalFunction("PyObject_HasAttr", int32(int64, int64))
retain = ExternalFunction("Py_IncRef", void(int64))
release = ExternalFunction("Py_DecRef", void(int64))
as_float = ExternalFunction("PyFloat_AsDouble", float64(int64))
sequence_item = ExternalFunction("PySequence_GetItem", int64(int64, int64))
set_list_item = ExternalFunction("PyList_SetItem", int32(int64, int64, int64))
dict_size = ExternalFunction("PyDict_Size", int64(int64))
call = ExternalFunction("PyObject_Vectorcall", int64(int64, int64, int64, int64))
bind = ExternalFunction("PyMethod_New", int64(int64, int64))
new_instance = ExternalFunction("PyType_GenericAlloc", int64(int64, int64))
hide_from_collector = ExternalFunction("PyObject_GC_UnTrack", void(int64))
resize_bytearray = ExternalFunction("PyByteArray_Resize", int32(int64, int64))
has_raised = ExternalFunction("PyErr_Occurred", int64())
clear_error = ExternalFunction("PyErr_Clear", void())
new_bytes = ExternalFunction("PyBytes_FromStringAndSize", int64(int64, int64))
new_integer = ExternalFunction("PyLong_FromLongLong", int64(int64))
bytes_address = ExternalFunction("PyBytes_AsString", int64(int64))
get_buffer = ExternalFunction("PyObject_GetBuffer", int32(int64, int64, int32))
release_buffer = ExternalFunction("PyBuffer_Release", void(int64))
raise_no_memory = ExternalFunction("PyErr_NoMemory", int64())
release_gil = ExternalFunction("PyEval_SaveThread", int64())
acquire_gil = ExternalFunction("PyEval_RestoreThread", void(int64))
start_thread = ExternalFunction("PyThread_start_new_thread", int32(int64, int64))

# These do not need the GIL.
allocate = ExternalFunction("PyMem_RawMalloc", int64(int64))
free = ExternalFunction("PyMem_RawFree", void(int64))
new_lock = ExternalFunction("PyThread_allocate_lock", int64())
lock = ExternalFunction("PyThread_acquire_lock", int32(int64, int32))
unlock = ExternalFunction("PyThread_release_lock", void(int64))
yield_core = ExternalFunction("sched_yield", int32())

BUFFER_WORDS = 10
"""The size of a `Py_buffer`, whose first word is the address."""

"""NumPy's dtypes, scalars and arrays in a pickle.

NumPy's own `__setstate__` trusts its input, and can be made to take bytes for pointers to objects.
So each value is checked here, and made by an ordinary constructor.
"""

import math
import re
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._backends.interface import Array
from .checks import Foreign, class_name, expect, sequence, text
from .inert import Inert
from .limits import BadFile, counts, quoted

_MAX_FIELDS = 1000
_ALIGNED_STRUCT = 0x80
_SCALARS = {np.dtype(code).type for code in np.typecodes["All"]}


def functions(encoding: str) -> dict[str, Callable[..., Any]]:
    return {
        "numpy._core.multiarray.scalar": partial(_scalar, encoding),
        "numpy._core.numeric._frombuffer": partial(_from_buffer, encoding),
    }


def finishers(encoding: str) -> dict[str, Callable[..., Any]]:
    """These need the state, which comes after the call. They take that, and then its arguments."""
    return {"numpy.dtype": _dtype, "numpy._core.multiarray._reconstruct": partial(_array, encoding)}


def is_readable(value: object) -> bool:
    """Whether this is a NumPy value that could be built again from what it pickles."""
    if type(value) is np.ndarray or (isinstance(value, np.generic) and type(value) in _SCALARS):
        value = value.dtype
    if not isinstance(value, np.dtype) or value.type not in _SCALARS:
        return False
    fields = [value[name] for name in value.names or ()]
    return len(fields) <= _MAX_FIELDS and all(map(_is_field, fields))


def _is_field(of: np.dtype[Any]) -> bool:
    """Records within records would let a small file describe a vast dtype."""
    return not of.hasobject and of.base.names is None and of.base.subdtype is None


def _dtype(state: Any, code: Any, *options: Any) -> np.dtype[Any]:
    _, order, subarray, names, fields, itemsize, _, flags, *extra = sequence(state)
    code, order = text(code), text(order)
    if not re.fullmatch(r"[<>|=][biufcSUVOMm]\d{1,9}", order + code, re.ASCII):
        raise Foreign(f"it holds the NumPy dtype {quoted(code)}, which is not a plain one")
    if subarray is not None:
        base, shape = sequence(subarray)
        return np.dtype((_field(base), counts(shape, "a dtype's shape")))
    if names is not None:
        is_aligned = bool(expect(flags, int) & _ALIGNED_STRUCT)
        return _record(sequence(names), expect(fields, dict), expect(itemsize, int), is_aligned)
    if code[0] in "Mm":
        unit, step, *_ = sequence(sequence(extra[0])[1])
        if not text(unit).isalpha() or expect(step, int) < 1:
            raise BadFile("its pickle has a damaged unit of time")
        code += f"[{step}{text(unit)}]"
    return np.dtype("O" if code[0] == "O" else order + code)


def _record(names: Any, fields: dict[Any, Any], itemsize: int, is_aligned: bool) -> np.dtype[Any]:
    if len(names) > _MAX_FIELDS:
        raise Foreign(f"it holds a NumPy dtype with more than {_MAX_FIELDS} fields")
    entries = [sequence(fields[expect(name, str, bytes)]) for name in names]
    return np.dtype(
        {
            "names": [text(name) for name in names],
            "formats": [_field(entry[0]) for entry in entries],
            "offsets": [expect(entry[1], int) for entry in entries],
            "itemsize": itemsize,
        },
        align=is_aligned,
    )


def _field(value: Any) -> np.dtype[Any]:
    if not _is_field(of := _expect_dtype(value)):
        raise Foreign("it holds a NumPy dtype whose fields are records or objects")
    return of


def _expect_dtype(value: Any) -> np.dtype[Any]:
    return value if isinstance(value, np.dtype) else expect(value, np.dtype)


def _elements(encoding: str, data: Any, of: Any, count: int) -> Array:
    """A flat array that owns its memory."""
    of = _expect_dtype(of)
    if of.hasobject:
        if len(expect(data, list)) != count:
            raise BadFile(f"an array of {count} objects is given {len(data)}")
        return np.fromiter(data, object, count)
    if type(data) is str:  # Python 2 had one type for both
        data = data.encode(encoding)
    if of.subdtype or len(expect(data, bytes, bytearray)) != count * of.itemsize:
        raise BadFile(f"an array of {count} x {of.itemsize} bytes is given {len(data)}")
    if not of.itemsize:
        return np.ndarray(min(count, 1), of)  # more would fail to take their shape
    flat = np.frombuffer(data, of)
    if of.kind == "U" and flat.view(f"{of.byteorder}u4").max(initial=0) > sys.maxunicode:
        raise BadFile("an array of strings has a character outside Unicode")
    return flat.copy()


def _scalar(encoding: str, of: Any, data: Any) -> Any:
    return _elements(encoding, data, of, 1)[0]


def _array(encoding: str, state: Any, cls: Inert, *placeholders: Any) -> Array:
    if class_name(cls) != "numpy.ndarray":
        raise Foreign(f"it holds an array of the class {quoted(cls.pickled_name)}")
    shape, of, is_fortran, data = sequence(state)[-4:]
    shape = counts(shape, "an array's shape")
    flat = _elements(encoding, data, of, math.prod(shape))
    if flat.dtype.hasobject:  # these are listed in row-major order, however they lay
        return flat.reshape(shape)
    return flat.reshape(shape, order="F" if expect(is_fortran, bool, int) else "C")


def _from_buffer(
    encoding: str, data: Any, of: Any, shape: Any, order: Any, axes: Any = None
) -> Array:
    """Protocol 5's form. With `axes`, the shape is that of the array before it was transposed."""
    shape = counts(shape, "an array's shape")
    flat = _elements(encoding, data, of, math.prod(shape))
    array = flat.reshape(shape, order="F" if text(order) == "F" else "C")
    return array if axes is None else array.transpose(counts(axes, "an array's axes"))

"""Read other libraries' containers, such as a pandas Series, as NumPy arrays or as lists."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ..._core.arguments import Array
from ..._core.numbers import NUMBER_TYPES
from ..._tensor.tensor import Tensor

_NOT_CONTAINERS = Tensor, np.generic, str, bytes, Mapping, type
"""These can have the methods of an array or a sequence, and are not read as one."""
_NEVER_BUFFERS = NUMBER_TYPES | {list, tuple}
"""Common data, which is spared the cost of an exception."""


class BadData(ValueError, TypeError):
    """PyTorch raises one or the other, depending on where the data is ragged or unreadable."""


def _has_array_protocol(value: Any) -> bool:
    """Whether a value describes itself to NumPy, dtype included."""
    # The class is asked first, since a PIL image copies its pixels to answer.
    in_class = hasattr(type(value), "__array__") or hasattr(type(value), "__array_interface__")
    return in_class or hasattr(value, "__array_interface__")


def is_buffer(value: Any) -> bool:
    """Whether a value offers its memory by the buffer protocol, and has no NumPy dtype."""
    if type(value) in _NEVER_BUFFERS or _has_array_protocol(value):
        return False
    try:
        memoryview(value).release()
    except TypeError:
        return False
    return True


def is_array_like(value: Any) -> bool:
    """Whether a value is a container from which a tensor can be made."""
    if type(value) is list:
        return True
    if type(value) in NUMBER_TYPES or isinstance(value, _NOT_CONTAINERS):
        return False
    return _is_sequence(value) or _has_array_protocol(value) or is_buffer(value)


def is_integer(value: Any) -> bool:
    """Whether a value stands for one integer. Arrays and tensors have `__index__` too."""
    has_index = hasattr(type(value), "__index__")
    return has_index and not isinstance(value, Tensor) and not is_array_like(value)


def _is_sequence(value: Any) -> bool:
    return hasattr(type(value), "__len__") and hasattr(type(value), "__getitem__")


def as_array_or_sequence(value: Any) -> Any:
    """A container's contents, as an array of numbers or a `Sequence`. Other values pass through.

    An array is preferred, since it is read in one step, and by position: `series[0]` would look
    for a label. A buffer gives Python's numbers, so that its dtype is inferred as a list's is.
    """
    if type(value) is list or not is_array_like(value):
        return value
    if _has_array_protocol(value):
        array = np.asarray(value)
        return array.tolist() if array.dtype == object else array
    if is_buffer(value):
        return buffer_as_array(value).tolist()
    try:
        return value if isinstance(value, Sequence) else list(islice(value, len(value)))
    except (TypeError, KeyError) as error:
        raise BadData(
            f"could not read a {type(value).__name__} by position; convert it to a list first"
        ) from error


def buffer_as_array(buffer: Any) -> Array:
    """An array on a buffer's memory, of the element type and the shape that the buffer states."""
    return np.asarray(memoryview(buffer))

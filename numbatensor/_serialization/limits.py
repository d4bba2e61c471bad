"""What a file may ask of the reader, and the error for one that cannot be read."""

from pickle import UnpicklingError

from .._core.arguments import Ints
from .._core.layout import MAX_DIMS, MAX_INT64

MAX_HEADER_BYTES = 100_000_000
"""Of a safetensors header, as that format has it, and of a checkpoint's pickle."""
MAX_NESTING = 100
MAX_INSTRUCTIONS = 10_000_000
"""In a pickle. A tensor takes about 30."""
MAX_INFLATION = 100
"""How many times larger than its file a compressed checkpoint may become."""


class BadFile(RuntimeError, ValueError, UnpicklingError):
    """PyTorch raises one or another of these, depending on where a file goes wrong."""


def quoted(value: object) -> str:
    """A value from a file, for a message. The full `repr` of a container could take for ever."""
    if isinstance(value, str | bytes):
        return repr(value[:120])
    return f"a value of type {type(value).__name__}"


def counts(values: object, what: str) -> Ints:
    """Check a shape, strides or offsets that came from a file."""
    if not isinstance(values, list | tuple) or len(values) > MAX_DIMS:
        raise BadFile(f"{what} must be a sequence of at most {MAX_DIMS} numbers")
    for value in values:
        if type(value) is not int or not 0 <= value <= MAX_INT64:
            raise BadFile(f"{what} must hold only whole numbers from 0 to 2^63-1")
    return tuple(values)

"""The errors that primitives share."""

from .._core import dtypes


class UnsupportedDtype(NotImplementedError, TypeError):
    """PyTorch raises one or the other, depending on the operation."""


def refuse_float8(op: str, *used: dtypes.dtype | None) -> None:
    """For whatever would compute in one of these dtypes."""
    for of in used:
        if of in dtypes.FLOAT8:
            raise UnsupportedDtype(
                f"{op}() is not implemented for {of}, which only stores numbers; "
                "compute in a wider dtype, with .float() or .bfloat16(), and cast the result"
            )


class BadIndex(IndexError, RuntimeError):
    """PyTorch raises one or the other, depending on the operation and even on the dimension."""


class UnusableValue(RuntimeError):
    """A kernel met a value that it cannot use, such as an index out of range.

    An op that can meet one catches this, and says which value it was.
    """

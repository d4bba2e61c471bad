"""Checks of integer and dimension arguments. Each names the operation in its error."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

Ints = tuple[int, ...]
_SEQUENCES = tuple, list


def type_name(value: Any) -> str:
    """For an error. Another library's tensor gets its full name, which tells it from ours."""
    of = type(value)
    if hasattr(of, "__dlpack__") and of.__module__.partition(".")[0] not in (
        "numbatensor",
        "numpy",
    ):
        return f"{of.__module__}.{of.__name__} (convert it with numbatensor.as_tensor)"
    return of.__name__


def integer(value: Any, op: str) -> int:
    """An integer argument: an int, a NumPy integer or a one-element integer tensor, not a bool."""
    if type(value) is int:
        return value
    if not isinstance(value, bool | np.bool_):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{op}(): expected an integer, got {type(value).__name__} {value!r}")


def constant(value: Any, op: str) -> int:
    """An integer argument of a memoised function, where a tensor is refused: it can change."""
    if type(value) is int:
        return value
    if isinstance(value, int | np.integer):
        return integer(value, op)
    raise TypeError(f"{op}(): expected an integer, got {type(value).__name__} {value!r}")


def integers(values: Any, op: str) -> Ints:
    """A tuple or list of integers."""
    if not isinstance(values, _SEQUENCES):
        raise TypeError(f"{op}(): expected a tuple of integers, got {type(values).__name__}")
    for value in values:
        if type(value) is not int:
            return tuple([integer(value, op) for value in values])
    return tuple(values)


def spread(args: tuple[Any, ...], keyword: Sequence[int] | None, op: str) -> tuple[Any, ...]:
    """The sizes of a call that takes `f(2, 3)`, `f((2, 3))` or `f(size=(2, 3))`."""
    if keyword is None and args:
        first = args[0]
        return tuple(first) if len(args) == 1 and isinstance(first, _SEQUENCES) else args
    if keyword is None or args:
        raise TypeError(f"{op}(): expected its sizes once, as integers or as one tuple")
    return integers(keyword, op)


def wrap_dim(dim: Any, ndim: int, op: str) -> int:
    """Count a negative dimension from the end. A 0-d tensor accepts 0 and -1."""
    position = dim if type(dim) is int else constant(dim, op)
    bound = ndim or 1
    if -bound <= position < bound:
        return position % bound
    raise IndexError(
        f"{op}(): Dimension out of range (expected to be in range of "
        f"[{-bound}, {bound - 1}], but got {position})"
    )


def existing_dim(dim: Any, ndim: int, op: str) -> int:
    """Like `wrap_dim`, for operations that a 0-d tensor does not have."""
    if ndim == 0:
        raise IndexError(f"{op}(): Dimension specified as {dim} but tensor has no dimensions")
    return wrap_dim(dim, ndim, op)


def distinct_dims(dims: Sequence[Any], ndim: int, op: str) -> list[int]:
    """Wrap several dimensions, none of which may be repeated."""
    wrapped: list[int] = []
    for dim in dims:
        position = wrap_dim(dim, ndim, op)
        if position in wrapped:
            raise RuntimeError(f"{op}(): duplicate dims are not allowed, got {list(dims)}")
        wrapped.append(position)
    return wrapped


def dim_or_axis(dim: Any, axis: Any, default: Any, op: str) -> Any:
    """PyTorch also takes NumPy's name for a dimension. The caller has seen that `axis` is given."""
    if dim is not default:
        raise TypeError(f"{op}() got both dim and axis")
    return axis

"""Checks of integer and dimension arguments. Each names the operation in its error."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

Array = np.ndarray[Any, Any]
Ints = tuple[int, ...]
SEQUENCES = tuple, list


def type_name(value: Any) -> str:
    """For an error. Another library's tensor gets its full name, which tells it from ours."""
    of = type(value)
    package = of.__module__.partition(".")[0]
    if hasattr(of, "__dlpack__") and package not in ("numbatensor", "numpy"):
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


def integers(values: Any, op: str) -> Ints:
    """A tuple or list of integers."""
    if not isinstance(values, SEQUENCES):
        raise TypeError(f"{op}(): expected a tuple of integers, got {type(values).__name__}")
    for value in values:
        if type(value) is not int:
            return tuple([integer(value, op) for value in values])
    return tuple(values)


def one_or_more(value: Any, op: str) -> Ints:
    """An integer, or a tuple or list of them."""
    return integers(value, op) if isinstance(value, SEQUENCES) else (integer(value, op),)


def spread(args: tuple[Any, ...], keyword: Sequence[int] | None, op: str) -> Ints:
    """The sizes of a call that takes `f(2, 3)`, `f((2, 3))` or `f(size=(2, 3))`."""
    if keyword is None and len(args) == 1 and isinstance(sizes := args[0], tuple):
        for size in sizes:  # the usual call, for which another would be a third of the time
            if type(size) is not int:
                break
        else:
            return sizes if type(sizes) is tuple else tuple(sizes)
    if keyword is None and args:
        return integers(args[0] if len(args) == 1 and isinstance(args[0], SEQUENCES) else args, op)
    if keyword is None or args:
        raise TypeError(f"{op}(): expected its sizes once, as integers or as one tuple")
    return integers(keyword, op)


def flag(value: Any, op: str) -> bool:
    if type(value) is not bool:
        raise TypeError(f"{op}(): keepdim must be a bool, got {value!r}")
    return value


def wrap_dim(dim: int, ndim: int, op: str) -> int:
    """Count a negative dimension from the end. A 0-d tensor accepts 0 and -1."""
    bound = ndim or 1
    if -bound <= dim < bound:
        return dim % bound
    raise IndexError(
        f"{op}(): Dimension out of range (expected to be in range of "
        f"[{-bound}, {bound - 1}], but got {dim})"
    )


def existing_dim(dim: int, ndim: int, op: str) -> int:
    """Like `wrap_dim`, for operations that a 0-d tensor does not have."""
    if ndim == 0:
        raise IndexError(f"{op}(): Dimension specified as {dim} but tensor has no dimensions")
    return wrap_dim(dim, ndim, op)


def distinct_dims(dims: Sequence[int], ndim: int, op: str) -> list[int]:
    """Wrap several dimensions, none of which may be repeated."""
    wrapped: list[int] = []
    for dim in dims:
        position = wrap_dim(dim, ndim, op)
        if position in wrapped:
            raise RuntimeError(f"{op}(): duplicate dims are not allowed, got {list(dims)}")
        wrapped.append(position)
    return wrapped


def chosen_dims(dim: int | Ints | None, ndim: int, op: str) -> list[int]:
    """Those of a reduction, for which no dimension at all means every one."""
    if dim is None or dim == ():
        return list(range(ndim))
    return sorted(distinct_dims([dim] if isinstance(dim, int) else dim, ndim, op))[:ndim]


def by_numpy_name(value: Any, given: Any, default: Any, op: str) -> Any:
    """PyTorch also takes `axis` for `dim` and `keepdims` for `keepdim`."""
    if given is not default:
        raise TypeError(f"{op}() got an argument by two names, such as dim and axis")
    return value


def refuse_missing(op: str, **required: Any) -> NoReturn:
    """For arguments that are required, but default to None so that `axis` can stand for `dim`."""
    names = ", ".join(repr(name) for name, value in required.items() if value is None)
    raise TypeError(f"{op}() is missing a value for {names}")


def picker(positions: Sequence[int]) -> Callable[[Ints], Ints]:
    """A quick function that takes these items from a tuple."""
    if len(positions) > 1:
        return operator.itemgetter(*positions)
    return operator.itemgetter(slice(positions[0], positions[0] + 1) if positions else slice(0))

"""`testing.assert_close`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.numbers import NUMBER_TYPES
from ..._dispatch.host import values
from ..._tensor.tensor import Tensor
from ..creation.data import as_tensor

_TOLERANCES = {
    dtypes.float16: (1e-3, 1e-5),
    dtypes.bfloat16: (1.6e-2, 1e-5),
    dtypes.float32: (1.3e-6, 1e-5),
    dtypes.float64: (1e-7, 1e-7),
}


def _pairs(actual: Any, expected: Any, place: str) -> Iterator[tuple[Any, Any, str]]:
    """The leaves of two nests of sequences and mappings, and where each pair lies."""
    both = actual, expected
    if all(isinstance(each, Mapping) for each in both):
        if actual.keys() != expected.keys():
            raise AssertionError(f"The keys of the mappings{place} do not match")
        keys = list(actual)
    elif all(isinstance(each, Sequence) and not isinstance(each, str) for each in both):
        if len(actual) != len(expected):
            raise AssertionError(f"The lengths{place} differ: {len(actual)} != {len(expected)}")
        keys = list(range(len(actual)))
    else:
        yield actual, expected, place
        return
    for key in keys:
        yield from _pairs(actual[key], expected[key], f"{place or ' at '}[{key!r}]")


def _as_tensors(actual: Any, expected: Any, allow_subclasses: bool) -> list[Tensor]:
    both = actual, expected
    if all(isinstance(each, (*NUMBER_TYPES, np.generic)) for each in both):
        return [as_tensor(np.asarray(each)) for each in both]
    related = isinstance(actual, type(expected)) or isinstance(expected, type(actual))
    if not (related if allow_subclasses else type(actual) is type(expected)) or not isinstance(
        actual, Tensor | np.ndarray
    ):
        raise TypeError(f"assert_close(): cannot compare {type(actual)} with {type(expected)}")
    return list(map(as_tensor, both))


def _difference(a: Tensor, b: Tensor, rtol: float, atol: float, equal_nan: bool) -> str | None:
    actual, expected = np.atleast_1d(values(a), values(b))
    wide = np.result_type(actual, expected, np.float64)
    x, y = actual.astype(wide), expected.astype(wide)
    with np.errstate(all="ignore"):
        wrong = ~np.isclose(x, y, rtol, atol, equal_nan)
        if not (rtol or atol) and actual.dtype.kind in "iu":  # a float64 cannot tell them all apart
            wrong = actual != expected
        if not wrong.any():
            return None
        text = f"Tensor-likes are not {'close' if rtol or atol else 'equal'}!\n\n"
        text += f"Mismatched elements: {wrong.sum()} / {wrong.size} ({wrong.mean():.1%})"
        for name, errors, limit in (
            ("absolute", abs(x - y), atol),
            ("relative", abs(x - y) / abs(y), rtol),
        ):
            worst = np.unravel_index(np.where(wrong, errors, -1).argmax(), wrong.shape)
            text += f"\nGreatest {name} difference: {errors[worst]} at index "
            text += f"{tuple(map(int, worst))} (up to {limit} allowed)"
    return text


def assert_close(
    actual: Any,
    expected: Any,
    *,
    allow_subclasses: bool = True,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_layout: bool = True,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raise AssertionError unless tensors, numbers or nests of them agree.

    The tolerances follow the dtype unless both are given. Every layout here is `strided`.
    """
    if (rtol is None) != (atol is None):
        raise ValueError("assert_close(): give both rtol and atol, or neither")
    for first, second, place in _pairs(actual, expected, ""):
        if first is None and second is None:
            continue
        a, b = _as_tensors(first, second, allow_subclasses)
        typed = check_dtype and type(first) not in NUMBER_TYPES
        facts = {
            "shape": (a.shape, b.shape),
            "device": (a.device, b.device) if check_device else (),
            "dtype": (a.dtype, b.dtype) if typed else (),
            "stride()": (a.stride(), b.stride()) if check_stride else (),
        }
        usual = [_TOLERANCES.get(each.dtype.to_real(), (0, 0)) for each in (a, b)]
        limits = max(usual) if rtol is None or atol is None else (rtol, atol)
        problem = next(
            (
                f"The values for attribute '{name}' do not match: {pair[0]} != {pair[1]}."
                for name, pair in facts.items()
                if pair and pair[0] != pair[1]
            ),
            None,
        ) or _difference(a, b, *limits, equal_nan)
        if problem:
            problem += f"\n\nThe failure occurred{place}" if place else ""
            raise AssertionError(
                problem if msg is None else msg if isinstance(msg, str) else msg(problem)
            )

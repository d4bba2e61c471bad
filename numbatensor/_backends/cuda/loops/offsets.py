"""From a thread's flat index to each operand's element, and the loop that most kernels share.

An operand is a tuple: its address, then its strides in bytes, the innermost first.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types

from .access import device, store
from .sweeps import FLAT, NARROW, PER_THREAD, RANK

Int: Any = types.int64


class Indexing(NamedTuple):
    rank: int
    split: Callable[..., Any]
    """`split(index, size)`, which is `divmod`."""
    unravel: Callable[..., Any]
    """`unravel(index, shape)` gives a position."""
    address: Callable[..., Any]
    """`address(operand, position)`."""


@cache
def indexer(name: str) -> Indexing:
    # Numba widens every result to 64 bits. Casting it back lets NVVM narrow the instruction, and a
    # 32-bit division is several times faster.
    unsigned, signed = (np.uint32, np.int32) if name == NARROW else (np.uint64, np.int64)

    @device
    def split(index: Any, size: Any) -> Any:
        if size == 1:
            return np.int64(index), np.int64(0)
        quotient = np.int64(unsigned(unsigned(index) // unsigned(size)))
        return quotient, np.int64(unsigned(index - quotient * size))

    @device
    def unravel(index: Any, shape: Any) -> Any:
        index, a = split(index, shape[0])
        index, b = split(index, shape[1])
        index, c = split(index, shape[2])
        index, d = split(index, shape[3])
        index, e = split(index, shape[4])
        return a, b, c, d, e, index

    @device
    def address(operand: Any, position: Any) -> Any:
        a, b, c, d, e, f = position
        inner = a * operand[1] + b * operand[2] + c * operand[3]
        return operand[0] + np.int64(
            signed(inner + d * operand[4] + e * operand[5] + f * operand[6])
        )

    if name == FLAT:
        along = device(lambda operand, index: operand[0] + index * operand[1])
        return Indexing(1, split, device(lambda index, shape: index), along)
    return Indexing(RANK, split, unravel, address)


def over(mode: str, operands: int) -> tuple[Any, Any, Any, Any]:
    """The Numba types of a shape and of so many operands, then `unravel` and `address`."""
    rank, _, unravel, address = indexer(mode)
    operand = types.UniTuple(Int, rank + 1)
    return types.UniTuple(Int, rank), types.UniTuple(operand, operands), unravel, address


def thread_loop(fetch: Callable[..., Any], element: str | int) -> Callable[..., None]:
    """A thread's share of a kernel: it stores what `fetch(index, *args)` gives, where that says.

    Neighbouring threads take neighbouring elements, so their accesses coalesce.
    """
    assert PER_THREAD == 4

    @device
    def sweep(thread: Any, threads: Any, count: Any, args: Any) -> None:
        i = thread
        while i < count:  # `range` would start with a 64-bit division
            j, k, m = i + threads, i + 2 * threads, i + 3 * threads
            if m < count:
                a, b, c, d = fetch(i, *args), fetch(j, *args), fetch(k, *args), fetch(m, *args)
                store(a[0], element, a[1])
                store(b[0], element, b[1])
                store(c[0], element, c[1])
                store(d[0], element, d[1])
                i = m + threads
            else:
                a = fetch(i, *args)
                store(a[0], element, a[1])
                i += threads

    return sweep

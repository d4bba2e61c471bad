"""The task for the eigenvalues of any real matrices.

A matrix is balanced, and reflected into Hessenberg's form. Francis's double steps then split off
blocks of one or two. The shifts and tolerances are LAPACK's, and so the values' order mostly is.
"""

import math
from typing import Any

from ...._jit.codegen.machine import Words, helper
from ...._jit.registry import registered
from ..abi import Matrices
from .householder import EPSILON, MOST_STEPS, NEGLIGIBLE, reflector
from .matrices import below, result, store, task, transposed
from .row_operations import divide, is_moderate, reflect_columns, reflect_rows, zero

_PATIENCE = 10
"""After so many steps that split nothing off, the shifts may be going round in circles."""


@helper
def _balance(a: Any, order: int) -> bool:
    """Even out rows' and columns' norms by powers of 2. It fails where LAPACK would permute."""
    is_done = False
    while not is_done:
        is_done = True
        for i in range(order):
            down, across = 0.0, 0.0
            for k in range(order):
                if k != i:
                    down, across = down + a[k, i] * a[k, i], across + a[i, k] * a[i, k]
            if down == 0 or across == 0:
                return False
            shared, factor = a[i, i] * a[i, i], 1.0
            down, across = math.sqrt(down + shared), math.sqrt(across + shared)
            while 2 * down * factor < across / factor:
                factor *= 2
            while down * factor >= 2 * across / factor:
                factor /= 2
            if down * factor + across / factor < 0.95 * (down + across):
                is_done = False
                divide(a[i], factor, 0, order)
                for k in range(order):
                    a[k, i] *= factor
    return True


@helper
def _pair(a: float, product: float, d: float) -> tuple[float, float, float]:
    """A block's real parts, the one nearer to `d` last, and the first one's imaginary part."""
    half = (a - d) / 2
    square = half * half + product
    if square <= 0:
        return d + half, d + half, math.sqrt(abs(square))
    step = half + math.copysign(math.sqrt(square), half)
    return d + step, d - product / step, 0.0


@helper
def _block_start(a: Any, last: int) -> int:
    """By the criterion of Ahues and Tisseur."""
    for k in range(last, 0, -1):
        under, here = abs(a[k, k - 1]), abs(a[k, k])
        near = abs(a[k - 1, k - 1]) + here
        if near == 0:
            near = (abs(a[k - 1, k - 2]) if k > 1 else 0) + (abs(a[k + 1, k]) if k < last else 0)
        gap = abs(a[k - 1, k - 1] - a[k, k])
        is_harmless = under * abs(a[k - 1, k]) <= 2 * EPSILON * here * gap
        if under < NEGLIGIBLE or (under <= 2 * EPSILON * near and is_harmless):
            a[k, k - 1] = 0
            return k
    return 0


@helper
def _step(a: Any, first: int, last: int, real: float, imaginary: float, x: Any) -> None:
    """Chase a bulge down a block, for two conjugate shifts. `x` is a spare row."""
    start = last - 1
    while start > first:  # it can start further down, where two small neighbours are as good as 0
        start -= 1
        head, under = a[start, start] - real, a[start + 1, start]
        scale = 1 / (abs(head) + imaginary + abs(under))
        x[start] = (under * a[start, start + 1] + head * head + imaginary * imaginary) * scale
        x[start + 1] = under * scale * (head + a[start + 1, start + 1] - real)
        x[start + 2] = under * scale * a[start + 2, start + 1]
        if start > first:
            spill = abs(a[start, start - 1]) * (abs(x[start + 1]) + abs(x[start + 2]))
            near = (
                abs(a[start - 1, start - 1]) + abs(a[start, start]) + abs(a[start + 1, start + 1])
            )
            if spill <= 2 * EPSILON * abs(x[start]) * near:
                break
    for k in range(start, last):
        stop = min(k + 3, last + 1)
        length, tau = reflector(transposed(a)[k - 1] if k > start else x, x, k, stop)
        if first < start == k:
            length = a[k, k - 1] * (1 - tau)
        reflect_columns(a, x, tau, k, stop, k, last + 1)
        for i in range(k, stop if k > first else k):
            a[i, k - 1] = 0 if i > k else length
        third, second, weight = stop - 1, x[k + 1], x[k + 2] if stop > k + 2 else 0.0
        for i in range(first, min(stop, last) + 1):
            u, v, w = a[i, k], a[i, k + 1], a[i, third]
            total = tau * (u + second * v + weight * w)
            a[i, third], a[i, k + 1], a[i, k] = w - total * weight, v - total * second, u - total


@helper
def _eigenvalues(m: Matrices, unit: int, a: Any, b: Any, operands: Words, is_new: bool) -> bool:
    order, v, values = m.rows, a[m.rows], transposed(below(a, m.rows + 1))
    if not (is_moderate(a, order, order) and _balance(a, order)):
        return False
    for k in range(1, order - 1):
        zero(v, order)
        length, tau = reflector(transposed(a)[k - 1], v, k, order)
        reflect_rows(a, v, tau, 0, order, k, order)
        reflect_columns(a, v, tau, k, order, k, order)
        for i in range(k, order):
            a[i, k - 1] = 0 if i > k else length
    last, steps = order - 1, 0
    while last >= 0:
        first, steps = _block_start(a, last), steps + 1
        if first == last:
            values[last, 0], values[last, 1] = a[last, last], 0
        else:
            product = a[last - 1, last] * a[last, last - 1]
            other, real, imaginary = _pair(a[last - 1, last - 1], product, a[last, last])
            values[last - 1, 0], values[last - 1, 1] = other, imaginary
            values[last, 0], values[last, 1] = real, 0 - imaginary
        if last - first < 2:
            last, steps = first - 1, 0
            continue
        if steps > MOST_STEPS * _PATIENCE:
            return False
        if steps % _PATIENCE == 0:
            corner, k = (first, first + 2) if steps % (2 * _PATIENCE) else (last, last)
            size = abs(a[k, k - 1]) + abs(a[k - 1, k - 2])
            real, imaginary = a[corner, corner] + 0.75 * size, math.sqrt(0.4375) * size
        _step(a, first, last, real, imaginary, v)
    store(result(operands[0], unit, order, 2, m.width), values, order, 2, m.width)
    return True


@registered(ops=["solve"])
def eigenvalues() -> Any:
    return task(_eigenvalues)

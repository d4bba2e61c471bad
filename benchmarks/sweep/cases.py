"""A call at a size: checked against PyTorch, and timed beside it."""

import ast
import statistics
import time
from functools import partial

import numpy as np
import torch

import numbatensor
from numbatensor._bench.case import OURS, TORCH, as_array

from .calls import DECOMPOSITIONS, VIEWS
from .operands import SIZES, Operands

LIBRARIES = {OURS: numbatensor, TORCH: torch}
_ROUNDS, _TURN_SECONDS, _SLOW_SECONDS = 3, 0.008, 0.05
_SPIN_SECONDS = 0.025
"""How long a library's threads may stay awake after its last call."""


def sizes_of(call):
    """A view's time does not depend on its size, and the largest decompositions take seconds."""
    return {VIEWS: SIZES[:1], DECOMPOSITIONS: SIZES[:-1]}.get(call.family, SIZES)


def _arrays(result):
    if isinstance(result, tuple | list):
        return [array for part in result for array in _arrays(part)]
    return [np.asarray(result) if isinstance(result, bool) else as_array(result.resolve_conj())]


class Case:
    def __init__(self, call, size, seed):
        self.call, self.size = call, size
        operands = Operands(size, f"{seed} {call.source}")
        nodes = ast.walk(ast.parse(call.source))
        names = sorted({node.id for node in nodes if isinstance(node, ast.Name)})
        given = {name: getattr(operands, name) for name in names if hasattr(operands, name)}
        self.shapes = ", ".join(
            f"{name} {'x'.join(map(str, np.atleast_1d(getattr(value, 'shape', value))))}"
            for name, value in given.items()
        )
        self.functions = {who: self._bound(library, given) for who, library in LIBRARIES.items()}

    def _bound(self, library, given):
        """Both libraries read the same memory, but each writes to a `z` of its own."""

        def operand(name, value):
            if not isinstance(value, np.ndarray):
                return value
            return library.from_numpy(value).clone() if name == "z" else library.from_numpy(value)

        scope = {"torch": library, "F": library.nn.functional}
        function = eval(f"lambda {', '.join(given)}: {self.call.source}", scope)
        return partial(function, *map(operand, given, given.values()))

    def check(self):
        ours, theirs = (_arrays(function()) for function in self.functions.values())
        for actual, expected in zip(ours, theirs, strict=True):
            same_kind = (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
            if not (same_kind and self._agree(actual, expected)):
                raise AssertionError(f"{self.call.source} differs from PyTorch's on {self.shapes}")

    def _agree(self, actual, expected):
        if self.call.is_random:  # the streams differ, so the first two moments stand in
            spread = max(expected.std(dtype=float), actual.std(dtype=float))
            return all(
                abs(moment(actual, dtype=float) - moment(expected, dtype=float))
                <= 8 * spread / expected.size**0.5
                for moment in (np.mean, np.std)
            )
        if np.array_equal(actual, expected):
            return True
        if expected.dtype.kind not in "fc":
            return False
        # Sums in another order differ by a share of the typical element, however small their own.
        tolerance = 2e-2 if "bfloat16" in self.call.source else 2e-3
        floor = tolerance * max(np.abs(expected.ravel()[:1000]).mean(), 0.1)
        return np.allclose(actual, expected, tolerance, floor)


def _median_seconds(function):
    times, start = [], time.perf_counter()
    deadline = start + _TURN_SECONDS
    while start < deadline or (len(times) < 3 and start < deadline + _SLOW_SECONDS):
        function()
        times.append((end := time.perf_counter()) - start)
        start = end
    return statistics.median_low(times)


def timed(cases):
    """For each case, each library's best median of a few turns, which they take alternately."""
    best = [{} for _ in cases]
    for _ in range(_ROUNDS):
        for who in LIBRARIES:
            time.sleep(_SPIN_SECONDS)
            for case, seconds in zip(cases, best):
                if (so_far := seconds.get(who)) is None or so_far < _SLOW_SECONDS:
                    seconds[who] = min(_median_seconds(case.functions[who]), so_far or np.inf)
    return best

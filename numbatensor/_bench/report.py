"""Timings as a table of ratios."""

from collections.abc import Iterator, Mapping
from statistics import geometric_mean

from .case import COPY, NUMPY, OURS, TORCH

Timings = Mapping[tuple[str, str], Mapping[str, float]]
"""Seconds by contender, for each family and case."""

_COLUMNS = {"NumPy": (NUMPY,), "PyTorch": (TORCH,), "faster": (NUMPY, TORCH), "copy": (COPY,)}
_NAME_WIDTH = 52


def speedups(seconds: Mapping[str, float]) -> dict[str, float]:
    """How many times faster we were than each peer that ran, and than the faster of the two."""
    return {
        column: min(seconds[peer] for peer in peers if peer in seconds) / seconds[OURS]
        for column, peers in _COLUMNS.items()
        if any(peer in seconds for peer in peers)
    }


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e3), ("us", 1e6)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def _row(name: str, time: str, ratios: Mapping[str, float]) -> str:
    cells = "".join(f"{ratios[c]:9.2f}" if c in ratios else f"{'-':>9}" for c in _COLUMNS)
    return f"  {name:<{_NAME_WIDTH}}{time:>10}{cells}"


def table(timings: Timings) -> Iterator[str]:
    yield "A ratio is the other's time over numbatensor's: above 1, numbatensor is faster."
    families: dict[str, dict[str, Mapping[str, float]]] = {}
    for (family, name), seconds in timings.items():
        if OURS in seconds:
            families.setdefault(family, {})[name] = seconds
    for family, cases in families.items():
        yield ""
        yield f"{family:<{_NAME_WIDTH + 2}}{'time':>10}" + "".join(f"{c:>9}" for c in _COLUMNS)
        rows = [speedups(seconds) for seconds in cases.values()]
        for (name, seconds), ratios in zip(cases.items(), rows):
            yield _row(name, duration(seconds[OURS]), ratios)
        if len(rows) > 1:
            columns = {c: found for c in _COLUMNS if (found := [r[c] for r in rows if c in r])}
            yield _row("geometric mean", "", {c: geometric_mean(v) for c, v in columns.items()})
            yield _row("worst", "", {c: min(v) for c, v in columns.items()})

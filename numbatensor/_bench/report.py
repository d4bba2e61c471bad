"""Timings as a table of ratios."""

from collections.abc import Iterator, Mapping
from statistics import geometric_mean

from .case import COPY, EAGER, JAX_JIT, NUMPY, ONNX, OURS, TORCH, TORCH_COMPILE

Timings = Mapping[tuple[str, str], Mapping[str, float]]
"""Seconds by contender, for each family and case."""

COLUMNS = {
    "NumPy": (NUMPY,),
    "PyTorch": (TORCH,),
    "faster": (NUMPY, TORCH),
    "ONNX Runtime": (ONNX,),
    "copy": (COPY,),
    "eager": (EAGER,),
    "torch.compile": (TORCH_COMPILE,),
    "jax.jit": (JAX_JIT,),
    "faster JIT": (TORCH_COMPILE, JAX_JIT),
}
_NAME_WIDTH = 52


def speedups(seconds: Mapping[str, float]) -> dict[str, float]:
    """How many times faster we were than each peer that ran, and than the faster of the two."""
    return {
        column: min(seconds[peer] for peer in peers if peer in seconds) / seconds[OURS]
        for column, peers in COLUMNS.items()
        if any(peer in seconds for peer in peers)
    }


def duration(seconds: float) -> str:
    seconds = float(f"{seconds:.3g}")  # first, so that 999.7 ns is given in the next unit
    for unit, scale in (("s", 1), ("ms", 1e3), ("us", 1e6)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def by_family(timings: Timings) -> dict[str, dict[str, Mapping[str, float]]]:
    families: dict[str, dict[str, Mapping[str, float]]] = {}
    for (family, name), seconds in timings.items():
        if OURS in seconds:
            families.setdefault(family, {})[name] = seconds
    return families


def ratios_by_column(cases: Mapping[str, Mapping[str, float]]) -> dict[str, list[float]]:
    rows = [speedups(seconds) for seconds in cases.values()]
    return {
        name: found for name in COLUMNS if (found := [row[name] for row in rows if name in row])
    }


def table(timings: Timings) -> Iterator[str]:
    yield "A ratio is the other's time over numbatensor's: above 1, numbatensor is faster."
    for family, cases in by_family(timings).items():
        columns = ratios_by_column(cases)
        rows = [
            (name, duration(seconds[OURS]), speedups(seconds)) for name, seconds in cases.items()
        ]
        if len(cases) > 1:
            for name, summarise in (("geometric mean", geometric_mean), ("worst", min)):
                rows.append((name, "", {key: summarise(found) for key, found in columns.items()}))
        yield ""
        yield f"{family:<{_NAME_WIDTH + 2}}{'time':>10}" + "".join(f"  {c:>7}" for c in columns)
        for name, time, ratios in rows:
            cells = [
                (f"{ratios[c]:.2f}" if c in ratios else "-").rjust(max(len(c), 7)) for c in columns
            ]
            yield f"  {name:<{_NAME_WIDTH}}{time:>10}  " + "  ".join(cells)

"""Compile kernels ahead of their first use, in parallel processes."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from ._core import dtypes as _dtypes
from ._core.devices import DeviceLike
from ._core.dtypes import dtype
from ._cpu import catalog
from ._cpu.jit import guard
from ._kinds import kinds_on
from ._plan import table

MOVEMENT = ("copy", "cast", "cat", "gather", "where")
_USUAL = ("bool", "uint8", "int32", "int64", "float16", "bfloat16", "float32", "float64")

Progress = Callable[[int, int], None]


@dataclass
class WarmupReport:
    """The kernels of a warm-up, by name and outcome."""

    compiled: list[str] = field(default_factory=list)
    cached: list[str] = field(default_factory=list)
    """They were in the cache already."""
    missing: list[str] = field(default_factory=list)
    """Only with `check`."""
    failed: dict[str, str] = field(default_factory=dict)
    """With the reason for each."""
    seconds: float = 0

    @property
    def ok(self) -> bool:
        """Whether every kernel is now in the cache."""
        return not (self.missing or self.failed)

    def __str__(self) -> str:
        counts = f"{len(self.compiled)} compiled, {len(self.cached)} already cached, "
        missing = f"{len(self.missing)} missing, " if self.missing else ""
        return f"{counts}{missing}{len(self.failed)} failed, in {self.seconds:.1f} s"


def op_names() -> list[str]:
    return sorted({*MOVEMENT, *table.OPS})


def _chosen(what: str, given: Any, valid: Sequence[str]) -> list[str]:
    items = (
        given.split(",")
        if isinstance(given, str)
        else [given]
        if isinstance(given, dtype)
        else given
    )
    names = [str(item).strip().removeprefix("torch.") for item in items]
    for name in names or [""]:
        if name not in valid:
            raise ValueError(f"unknown {what} {name!r}; choose from {', '.join(valid)}")
    return names


def _selection(ops: Any, dtypes: Any, everything: bool) -> list[tuple[list[str], list[dtype]]]:
    """Groups of op names, each with its dtypes."""
    if ops is not None:
        names = _chosen("op", ops, op_names())
    else:
        names = [*MOVEMENT, *(op.name for op in table.OPS.values() if op.common or everything)]
    chosen = None if dtypes is None else _chosen("dtype", dtypes, list(_dtypes.BY_NAME))
    every = chosen or list(_dtypes.BY_NAME)
    groups = [
        ([name for name in names if name in MOVEMENT], every),
        (
            [name for name in names if name not in MOVEMENT],
            every if chosen or everything else _USUAL,
        ),
    ]
    return [(group, [_dtypes.BY_NAME[name] for name in of]) for group, of in groups if group]


def warmup(
    ops: str | Iterable[str] | None = None,
    dtypes: str | dtype | Iterable[str | dtype] | None = None,
    device: DeviceLike = "cpu",
    *,
    all: bool = False,
    check: bool = False,
    progress: Progress | None = None,
) -> WarmupReport:
    """Compile kernels into the disk cache, so that no later process waits for them.

    By default: all that copy, cast, cat, gather and where can need, and the core arithmetic and
    comparisons for the usual dtypes. `ops` and `dtypes` narrow or widen that, and `all` takes every
    op and dtype. `check` compiles nothing and reports what is missing. `progress` is called with
    the number of kernels compiled so far and the number to compile.
    """
    start, report = time.perf_counter(), WarmupReport()
    groups = _selection(ops, dtypes, all)
    kinds_on(device)
    with guard.undisturbed():
        from ._cpu.jit import cache, parallel
    pending = []
    for kernel in dict.fromkeys(kernel for group in groups for kernel in catalog.kernels(*group)):
        if cache.read(kernel.symbol) is None:
            pending.append(kernel)
        else:
            report.cached.append(kernel.symbol)
    if check:
        report.missing = [kernel.symbol for kernel in pending]
    elif pending and (problem := cache.write_problem()):
        report.failed = {kernel.symbol: problem for kernel in pending}
    elif pending:
        with closing(parallel.compile_all(pending)) as results:
            for count, (symbol, problem) in enumerate(results, 1):
                if problem:
                    report.failed[symbol] = problem
                else:
                    report.compiled.append(symbol)
                if progress:
                    progress(count, len(pending))
    report.seconds = time.perf_counter() - start
    return report

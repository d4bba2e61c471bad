"""Compile kernels ahead of their first use, in parallel processes."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, product, starmap
from typing import Any

from . import _ops, _planner
from ._backends.cpu import kernels as cpu_kernels
from ._core import dtypes as _dtypes
from ._core.devices import DeviceLike, require_usable
from ._core.devices import device as _device
from ._core.dtypes import dtype
from ._jit import cache, frozen, guard, levels, precompiled
from ._jit.kernel import Kernel
from ._jit.parallel import Worker, compile_all
from ._scalar.op import ROWS
from ._scalar.reductions import REDUCTIONS

MOVEMENT = ("copy", "cast", "cat", "gather", "where")
_OTHERS = (
    *("conv", "grid_sample", "interpolate", "matmul", "nms", "pool", "scatter", "scatter_reduce"),
    *("arange", "bincount", "fft", "layer_norm", "random", "solve", "sort"),
)
USUAL = ("bool", "uint8", "int32", "int64", "float16", "bfloat16", "float32", "float64")
_COUNTING, _ALSO_EXACT = ("sum", "amax", "amin", "scatter"), ("bool", "int64", "float32")

Progress = Callable[[int, int], None]
Group = tuple[list[str], list[dtype]]


@dataclass
class WarmupReport:
    """The kernels of a warm-up, by name and outcome."""

    compiled: list[str] = field(default_factory=list)
    cached: list[str] = field(default_factory=list)
    """They were in the cache, or in the package, already."""
    missing: list[str] = field(default_factory=list)
    """Only with `check`, or in a frozen package."""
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


WarmupReport.__module__ = "numbatensor"


def op_names() -> list[str]:
    _ops.load_all()
    return sorted({*MOVEMENT, *ROWS, *REDUCTIONS, *_OTHERS})


def _chosen(what: str, given: Any, valid: Sequence[str]) -> list[str]:
    if isinstance(given, str | dtype):
        given = str(given).split(",")
    names = [str(item).strip().removeprefix("torch.") for item in given]
    for name in names or [""]:
        if name not in valid:
            raise ValueError(f"unknown {what} {name!r}; choose from {', '.join(valid)}")
    return names


def selection(ops: Any, dtypes: Any, everything: bool) -> list[Group]:
    """Groups of op names, each with its dtypes."""
    names = op_names() if ops is None else _chosen("op", ops, op_names())
    chosen = None if dtypes is None else _chosen("dtype", dtypes, list(_dtypes.BY_NAME))
    groups: dict[Sequence[str], list[str]] = {}
    for name in names:
        if chosen or everything:
            of: Sequence[str] = tuple(chosen or _dtypes.BY_NAME)
        elif name in MOVEMENT:
            of = tuple([each._name for each in _dtypes.ARITHMETIC])
        elif ops is not None or (name in ROWS and ROWS[name].common):
            of = USUAL
        else:
            of = _ALSO_EXACT if name in _COUNTING else ("float32",)
        groups.setdefault(of, []).append(name)
    return [(group, [_dtypes.BY_NAME[name] for name in of]) for of, group in groups.items()]


def kernels(device_type: str, groups: Iterable[Group]) -> list[Kernel]:
    """What the groups can need. On CUDA that is for tensors under 2 GiB."""
    with guard.undisturbed():
        _ops.load_all()
        from ._backends.cuda import kernels as cuda_kernels
        from ._jit import registry

        packages = (_planner, cpu_kernels) if device_type == "cpu" else (cuda_kernels,)
        wanted = product(packages, starmap(registry.Wanted, groups))
        return list(dict.fromkeys(chain.from_iterable(starmap(registry.kernels, wanted))))


def cpu_worker(wanted: list[str]) -> Worker:
    """It compiles for these levels, which must agree on whether there is AVX2."""
    highest = levels.of(wanted[-1])
    variables = levels.environment(wanted) | (levels.naming(highest) if levels.IS_X86 else {})
    return Worker([f"{__package__}._jit.worker"], variables)


def fill(
    needed: dict[str, Kernel],
    is_there: Callable[[str], object],
    worker: Worker | None,
    progress: Progress | None = None,
) -> WarmupReport:
    """Compile into the cache those of these kernels that are not there, if there is a worker."""
    report, pending = WarmupReport(), {}
    for name, kernel in needed.items():
        if is_there(name):
            report.cached.append(name)
        else:
            pending[name] = kernel
    if worker is None:
        report.missing = list(pending)
    elif pending and (problem := cache.write_problem()):
        report.failed = dict.fromkeys(pending, problem)
    elif pending:
        with closing(compile_all(pending, worker)) as results:
            for count, (name, problem) in enumerate(results, 1):
                if problem:
                    report.failed[name] = problem
                else:
                    report.compiled.append(name)
                if progress:
                    progress(count, len(pending))
    return report


def _warm_cpu(groups: list[Group], check: bool, progress: Progress | None) -> WarmupReport:
    # A CPU can compile for a newer one. What a lower level has left is improved on if possible.
    level = levels.requested() if levels.IS_X86 else levels.own()
    settles = level == levels.own() and (check or cache.write_problem())
    accepted = levels.cached() if settles else [level]
    return fill(
        {each.symbol: each for each in kernels("cpu", groups)},
        lambda name: precompiled.has(name) or any(cache.read(name, each) for each in accepted),
        None if check else cpu_worker([level]),
        progress,
    )


def _warm_cuda(
    groups: list[Group], index: int | None, check: bool, progress: Progress | None
) -> WarmupReport:
    from ._backends.cuda import backend
    from ._backends.cuda.runtime import loader, toolkit

    driver = backend.backend(index).driver
    needed = [] if toolkit.simulated() else kernels("cuda", groups)
    worker = Worker([f"{__package__}._backends.cuda.runtime.worker", str(driver.index)], {})
    named = {loader.cache_name(each, driver): each for each in needed}
    return fill(named, cache.read, None if check else worker, progress)


def _check_frozen(groups: list[Group]) -> WarmupReport:
    asked = [({*ops}, {of._name for of in dtypes}) for ops, dtypes in groups]
    report = WarmupReport()
    for name, source in frozen.sources().items():
        if any(starmap(source.is_in, asked)):
            (report.cached if frozen.has(name) else report.missing).append(name)
    return report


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

    By default: all that copy, cat, gather and where can need, every cast but those of float8, the
    core arithmetic for the usual dtypes, and every other op for float32. `ops` and `dtypes` narrow
    or widen that, and `all` takes every dtype. `check` compiles nothing and reports what is
    missing. `progress` is called with the number of kernels compiled so far and the number to
    compile.
    """
    start, groups, place = time.perf_counter(), selection(ops, dtypes, all), _device(device)
    require_usable(place)
    if place.type != "cpu":
        report = _warm_cuda(groups, place.index, check, progress)
    elif frozen.IS_FROZEN:
        report = _check_frozen(groups)
    else:
        report = _warm_cpu(groups, check, progress)
    report.seconds = time.perf_counter() - start
    return report

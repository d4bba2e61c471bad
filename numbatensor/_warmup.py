"""Compile kernels ahead of their first use, in parallel processes."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, product, starmap
from typing import Any

from . import _ops, _planner
from ._backends import cpu, cuda
from ._core import dtypes as _dtypes
from ._core.devices import DeviceLike
from ._core.devices import device as _device
from ._core.dtypes import dtype
from ._dispatch import native
from ._jit import cache, frozen, guard, levels, precompiled
from ._jit.kernel import Kernel
from ._jit.parallel import Worker, compile_all
from ._routes import needs
from ._routes.needs import FAMILIES, Needs
from ._scalar.op import ROWS
from ._scalar.reductions import REDUCTIONS

MOVEMENT = ("copy", "cast", "cat", "gather", "where")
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
    """The names under which kernels register."""
    _ops.load_all()
    return sorted({*FAMILIES, *ROWS, *REDUCTIONS})


def _chosen(what: str, given: Any, valid: Sequence[str]) -> list[str]:
    if isinstance(given, str | dtype):
        given = str(given).split(",")
    names = [str(item).strip().removeprefix("torch.") for item in given]
    for name in names or [""]:
        if name not in valid and not (what == "op" and name in needs.public_functions()):
            others = ", or name any function or method" if what == "op" else ""
            raise ValueError(f"unknown {what} {name!r}; choose from {', '.join(valid)}{others}")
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
    """The kernels that register for the groups. On CUDA they are for tensors under 2 GiB."""
    with guard.undisturbed():
        _ops.load_all()
        from ._jit import registry

        packages = (_planner, native, cpu) if device_type == "cpu" else (cuda,)
        wanted = product(packages, starmap(registry.Wanted, groups))
        return list(dict.fromkeys(chain.from_iterable(starmap(registry.kernels, wanted))))


def needs_of(groups: Iterable[Group]) -> list[Needs]:
    """What the groups' ops can need, on any of their routes."""
    return [needs.of_op(op, dtypes) for ops, dtypes in groups for op in ops]


def _as_group(needed: Needs) -> Group:
    """It has every family, so its kernels must be narrowed to the modules that the needs name."""
    ops = [op for op in op_names() if op in FAMILIES or op in needed.names]
    return ops, [of for of in _dtypes.BY_NAME.values() if of in needed.dtypes]


def kernels_of_routes(device_type: str, needed: Iterable[Needs]) -> list[Kernel]:
    """The kernels that meet some needs."""
    found = []
    for each in needs.merge(needed):
        ops, dtypes = _as_group(each)
        found += kernels(device_type, [([], dtypes)])  # these serve every op
        for kernel in kernels(device_type, [(ops, dtypes)]):
            if kernel.module.rpartition(".")[2] in each.names:
                found.append(kernel)
    return list(dict.fromkeys(found))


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


def _warm_cpu(wanted: list[Kernel], check: bool, progress: Progress | None) -> WarmupReport:
    # A CPU can compile for a newer one. What a lower level has left is improved on if possible.
    level = levels.requested() if levels.IS_X86 else levels.own()
    settles = level == levels.own() and (check or cache.write_problem())
    accepted = levels.cached() if settles else [level]
    return fill(
        {each.symbol: each for each in wanted},
        lambda name: precompiled.has(name) or any(cache.read(name, each) for each in accepted),
        None if check else cpu_worker([level]),
        progress,
    )


def _warm_cuda(
    wanted: list[Kernel], index: int | None, check: bool, progress: Progress | None
) -> WarmupReport:
    from ._backends.cuda import backend
    from ._backends.cuda.runtime import loader, toolkit

    driver = backend.backend(index).driver
    needed = [] if toolkit.simulated() else wanted
    worker = Worker([f"{__package__}._backends.cuda.runtime.worker", str(driver.index)], {})
    named = {loader.cache_name(each, driver): each for each in needed}
    return fill(named, cache.read, None if check else worker, progress)


def _check_frozen(groups: list[Group], needed: list[Needs]) -> WarmupReport:
    """A frozen package has no registry, but it has kept what each kernel registered for."""

    def by_names(group: Group) -> tuple[set[str], set[str]]:
        return set(group[0]), {of._name for of in group[1]}

    asked = list(map(by_names, groups))
    routes = [(each.names, by_names(_as_group(each))) for each in needs.merge(needed)]
    report = WarmupReport()
    for name, source in frozen.sources().items():
        module = name.split(".")[2]
        on_routes = [group for names, group in routes if module in names or not source.ops]
        if any(starmap(source.is_in, asked + on_routes)):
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
    core arithmetic for the usual dtypes, and every other op's own kernels for float32. `ops` and
    `dtypes` select in place of that, with all that those ops can need for any shape, and `all`
    takes every dtype. `check` compiles nothing and reports what is missing. `progress` is called
    with the number of kernels compiled so far and the number to compile.
    """
    start, groups, place = time.perf_counter(), selection(ops, dtypes, all), _device(device)
    if place.type not in ("cpu", "cuda"):
        raise RuntimeError(f"warmup(): the device '{place}' has no kernels; use 'cpu' or 'cuda'")
    needed = [] if ops is None and dtypes is None else needs_of(groups)
    if frozen.IS_FROZEN:
        report = _check_frozen(groups, needed)
    else:
        wanted = kernels(place.type, groups) + kernels_of_routes(place.type, needed)
        if place.type == "cpu":
            report = _warm_cpu(wanted, check, progress)
        else:
            report = _warm_cuda(wanted, place.index, check, progress)
    report.seconds = time.perf_counter() - start
    return report

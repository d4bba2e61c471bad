"""What each command does. Their docstrings are the help."""

import os
import platform
import re
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from .. import _warmup
from .._backends.cpu import kernel
from .._backends.cpu.runtime.launcher import get_num_threads
from .._backends.cuda.runtime import toolkit
from .._bench import quick, report
from .._jit import cache, frozen, levels, precompiled
from .._packaging import freezing, linking
from .._version import __version__
from . import standing_in
from .script import Trial, warm_by_running

_BAR_WIDTH = 30
_MOST_LISTED = 10


class Outcome(NamedTuple):
    data: dict[str, Any]
    text: str
    ok: bool = True


Command = Callable[[Namespace], Outcome]


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        bar = ("#" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, ".")
        end = "\n" if done == total else ""
        print(f"\r[{bar}] {done}/{total}", end=end, file=sys.stderr, flush=True)


def _program(command: str, words: list[str]) -> list[str]:
    if not (words[:1] == ["-m"] and words[1:]) and not (words and Path(words[0]).exists()):
        raise ValueError(
            f"{command} needs a Python script that exists, or -m and a module; got {words[:1]}"
        )
    return words


def _listed(names: list[str] | None) -> str | None:
    return ",".join(names) if names else None


def _script(args: Namespace) -> tuple[list[str], bool]:
    """The program of `--run`, and whether it imports torch."""
    # The script is last on the line, but the flag reads naturally straight after `--run`.
    program = args.run[args.run[:1] == ["--as-torch"] :]
    return _program("--run", program), args.as_torch or program != args.run


def _try_out(
    program: list[str], as_torch: bool, args: Namespace, to_freeze: freezing.Choice | None = None
) -> Trial:
    variables = standing_in.environment() if as_torch else dict(os.environ)
    if to_freeze:
        variables |= freezing.trial_variables(to_freeze)
    stdout = sys.stderr if args.json else None
    return warm_by_running(program, variables, stdout, trace_calls=to_freeze is not None)


def run(args: Namespace) -> Outcome:
    """Run a Python program, and its child processes, with numbatensor in the place of torch."""
    sys.exit(standing_in.run(_program("run", args.program)))


def check(args: Namespace) -> Outcome:
    """Run a program as `run` does, and report what it missed of PyTorch, or where ours failed it.

    It succeeds if the program does, and needed nothing that is missing.
    """
    program = _program("check", args.program)
    status, needed, failed = standing_in.run_and_watch(program, sys.stderr if args.json else None)
    script, unreached = Path(program[0]), {}
    if script.is_file():
        with suppress(SyntaxError, ValueError):  # Python has just said so, or it is an archive
            named = standing_in.missing_in_source(script)
            unreached = {name: places for name, places in named.items() if name not in needed}
    lines = []
    titles = "needed and missing", "failed in numbatensor", "missing, but not reached"
    for title, found in zip(titles, (needed, failed, unreached)):
        lines += [f"{title}: {name} ({places[0]})" for name, places in found.items()]
    if needed:
        lines.append(f"This program needs PyTorch as it stands. It ended with status {status}.")
    elif status < 0:
        lines.append(f"The program was killed by signal {-status}.")
    elif status and failed:
        lines.append(
            f"The program ended with status {status}, for an error that numbatensor raised. "
            "If it is about bad arguments, PyTorch may raise it too."
        )
    elif status:
        lines.append(f"The program ended with status {status}. No error of numbatensor's was seen.")
    else:
        lines.append("The program ran to its end without PyTorch.")
    ok = not (status or needed)
    data = {
        "ok": ok,
        "status": status,
        "needed": needed,
        "failed": failed,
        "not_reached": unreached,
    }
    return Outcome(data, "\n".join(lines), ok)


def stand_in(args: Namespace) -> Outcome:
    """Write a tiny wheel named torch that imports numbatensor, for pip to install in its place."""
    wheel = standing_in.write_wheel(args.out)
    return Outcome({"wheel": str(wheel)}, str(wheel))


def warmup(args: Namespace) -> Outcome:
    """Compile kernels into the disk cache, so that programs start at full speed.

    By default: all that copy, cast, cat, gather and where can need, the core arithmetic for the
    usual dtypes, and every other op's own kernels for float32. --ops and --dtypes take all that
    those ops can need, for any shape.
    """
    status = 0
    if not re.fullmatch(r"cpu|cuda(:\d+)?", args.device or "cpu"):
        raise ValueError(f"unknown device {args.device!r}; choose from cpu, cuda, cuda:N")
    if args.run is None and args.as_torch:
        raise ValueError("--as-torch applies to the script of --run")
    if args.run is None:
        result = _warmup.warmup(
            _listed(args.ops),
            _listed(args.dtypes),
            args.device or "cpu",
            all=args.all,
            check=args.check,
            progress=_show_progress,
        )
    elif args.ops or args.dtypes or args.device or args.all or args.check:
        raise ValueError("--run caches what the script uses, and takes no other selection")
    else:
        trial = _try_out(*_script(args), args)
        result = trial.report
        status = trial.status

    lines = [f"missing: {name}" for name in result.missing]
    lines += [f"failed: {name}: {why}" for name, why in result.failed.items()]
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED:] = [f"... and {len(lines) - _MOST_LISTED} more"]
    if status:
        lines.append(f"the script ended with status {status}")
    ok = result.ok and not status
    data = {**asdict(result), "ok": ok, "cache": str(cache.root())}
    return Outcome(data, "\n".join([*lines, f"{result} ({cache.root()})"]), ok)


def freeze(args: Namespace) -> Outcome:
    """Write a wheel of numbatensor with its kernels compiled, which needs only NumPy.

    By default it has every op for bool, uint8, int32, int64, the four real floats and complex.
    """
    if frozen.IS_FROZEN:
        raise RuntimeError("this numbatensor is frozen already, and has no compiler")
    cpus = freezing.chosen_levels(_listed(args.cpu))
    choice = freezing.Choice(_listed(args.ops), _listed(args.dtypes), args.all, cpus)
    program, as_torch = (None, args.as_torch) if args.run is None else _script(args)
    # What can fail at once does so before minutes of compiling.
    choice.groups()
    if problem := linking.problem():
        raise RuntimeError(problem)
    args.out.mkdir(parents=True, exist_ok=True)

    entries: set[str] = set()
    needs = choice.needs()
    if program:
        trial = _try_out(program, as_torch, args, choice)
        if trial.status:
            raise RuntimeError(f"the script ended with status {trial.status}, so nothing is frozen")
        if trial.transient:
            raise RuntimeError(
                f"{', '.join(trial.transient)} cannot be frozen: an op may refer only to plain "
                "numbers, `math` and NumPy, and may not allocate"
            )
        entries = {*trial.report.cached, *trial.report.compiled, *trial.report.failed}
        needs += trial.needs
    entries.update(freezing.compile_built_in(choice, needs, _show_progress, entries))
    wheel = freezing.write_wheel(args.out, choice, entries)
    stand_in = str(standing_in.write_wheel(args.out)) if as_torch else None
    data = {
        "wheel": str(wheel),
        "stand_in": stand_in,
        "bytes": wheel.stat().st_size,
        "cpus": cpus,
        "kernels": sorted(entries),
    }
    return Outcome(data, f"{wheel}\n{stand_in}" if stand_in else str(wheel))


def _precompiled() -> str | None:
    if frozen.IS_FROZEN:
        made = frozen.manifest()
        return f"frozen for {made.system}, {' or '.join(made.levels)}"
    return (
        "the everyday kernels"
        if precompiled.has(kernel("runtime.launch", "launch").symbol)
        else None
    )


def info(args: Namespace) -> Outcome:
    """Show versions, the CPU features and threads in use, the state of CUDA and the cache."""
    versions = {"numbatensor": __version__, "python": platform.python_version()}
    needed = ["numpy"] if frozen.IS_FROZEN else ["numba", "llvmlite", "numpy"]
    versions |= {name: metadata.version(name) for name in needed}
    cpu, features = levels.permitted()[0], levels.vector_features(levels.permitted()[0])
    cuda = {"available": not toolkit.problem(), "state": toolkit.state()}
    files = cache.own_files()
    size = sum(path.stat().st_size for path in files)
    ours = () if frozen.IS_FROZEN else tuple([f".{level}.o" for level in levels.cached()])
    usable = sum(path.name.endswith(ours) and path.parent == cache.folder() for path in files)
    built = _precompiled()
    problem = cache.trust_problem()
    data = {
        "versions": versions,
        "cpu": {"name": cpu, "features": features},
        "precompiled": built,
        "threads": get_num_threads(),
        "cuda": cuda,
        "cache": {
            "path": str(cache.root()),
            "bytes": size,
            "files": len(files),
            "current": usable,
            "problem": problem,
        },
    }
    rows = {
        **versions,
        "cpu": f"{cpu} ({', '.join(features) or 'no vector extensions'})",
        "precompiled": built or "none for these sources, this CPU and this C library",
        "threads": get_num_threads(),
        "cuda": cuda["state"],
        "cache": f"{cache.root()}: {size / 2**20:.1f} MiB, {usable} kernels for this build and CPU",
    }
    rows |= {"cache unused": problem} if problem else {}
    return Outcome(data, "\n".join(f"{name:<13}{value}" for name, value in rows.items()))


def clear_cache(args: Namespace) -> Outcome:
    """Remove the cached kernels, of every version and CPU. Other files in the folder stay."""
    count = cache.clear()
    return Outcome(
        {"removed": count, "cache": str(cache.root())}, f"removed {count} files from {cache.root()}"
    )


def bench(args: Namespace) -> Outcome:
    """Compare with NumPy, and with PyTorch if it is installed, in about half a minute."""
    timings = quick.run(_show_progress)
    cases = [
        {"family": family, "case": name, "seconds": seconds, "speedups": report.speedups(seconds)}
        for (family, name), seconds in timings.items()
    ]
    text = "\n".join([f"numbatensor on {get_num_threads()} threads", *report.table(timings)])
    return Outcome({"threads": get_num_threads(), "cases": cases}, text)

"""Compile kernels for several levels of CPU, and link them into shared libraries."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import partial
from itertools import groupby
from pathlib import Path

from .. import _warmup
from .._jit import cache, levels
from .._jit.kernel import Kernel

_ADVICE = (
    "install gcc and the C library's development files (on Debian, `apt-get install gcc "
    "libc6-dev`), or name a C compiler in CC"
)


def _linker() -> list[str]:
    """The command of the C compiler, which knows this system's linker and libraries."""
    if sys.platform != "linux":
        raise RuntimeError(
            f"kernels are linked into a library only on Linux, not on {sys.platform}"
        )
    for command in [os.environ["CC"]] if os.environ.get("CC") else ["cc", "gcc", "clang"]:
        if shutil.which((words := shlex.split(command))[0]):
            return words
    raise RuntimeError(f"a linker is needed, and none was found: {_ADVICE}")


def compile_into_cache(
    kernels: Iterable[Kernel], wanted: list[str], progress: _warmup.Progress | None = None
) -> None:
    named = {each.symbol: each for each in kernels}
    # Levels with AVX2 and without get their own workers, since Numba keeps the helpers it has made.
    for _, group in groupby(wanted, lambda form: levels.of(form) in levels.COMMON):
        forms = list(group)
        is_there, worker = partial(cache.has, levels=forms), _warmup.cpu_worker(forms)
        failed = _warmup.fill(named, is_there, worker, progress).failed
        for name, problem in failed.items():
            raise RuntimeError(f"{len(failed)} kernels did not compile, as {name}: {problem}")


def cached(symbol: str, level: str = "") -> bytes:
    if (code := cache.read(symbol, level)) is None:
        raise RuntimeError(f"{symbol} is not in the cache at {cache.root()}, where it was put")
    return code


def library(symbols: Iterable[str], level: str) -> bytes:
    """A shared library of kernels from the cache."""
    return link([cached(symbol, levels.linkable(level)) for symbol in sorted(symbols)])


def link(objects: list[bytes]) -> bytes:
    """CPython's C API is left for the process to supply."""
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{number}.o" for number in range(len(objects))]
        for name, code in zip(names, objects):
            Path(folder, name).write_bytes(code)
        command = [*_linker(), "-shared", "-s", "-Wl,-z,text", "-o", "kernels.so", *names, "-lm"]
        linked = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if linked.returncode:
            raise RuntimeError(f"the linker failed ({linked.stderr.strip()[-1000:]}); {_ADVICE}")
        return Path(folder, "kernels.so").read_bytes()


def problem() -> str | None:
    """Why no library can be linked, if that is so. A compiler may lack the C library's files."""
    try:
        link([])
    except (OSError, RuntimeError) as error:
        return str(error)
    return None

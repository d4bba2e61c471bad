"""Run the tests on other Pythons and systems, from x86-64 Linux.

    python tools/platforms.py                       # the portable slice, on every platform
    python tools/platforms.py newest -- -m ""       # one platform; what follows -- goes to pytest

It needs micromamba, and Debian's `qemu-user` for aarch64 and `wine` and `wine64` for Windows.
Each environment is made once, in the user's cache or the folder given, and keeps its own kernels.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
NEWEST = PROJECT["dependencies"]
LOWEST = [requirement.replace(">=", "==") for requirement in NEWEST]
VERSIONS = (
    "import numba, numpy, platform, sys;"
    "print(platform.system(), platform.machine(), 'Python', sys.version.split('|')[0],"
    "'Numba', numba.__version__, 'NumPy', numpy.__version__)"
)


class Platform(NamedTuple):
    python: str
    system: str = "linux-64"
    conda: tuple[str, ...] = ()
    pip: list[str] = NEWEST


PLATFORMS = {
    "lowest": Platform(PROJECT["requires-python"].removeprefix(">="), pip=LOWEST),
    "newest": Platform("3.15"),
    "free-threaded": Platform("3.14", conda=("python-freethreading",)),
    "aarch64": Platform("3.13", "linux-aarch64", ("sysroot_linux-aarch64>=2.28", "libstdcxx")),
    "windows": Platform("3.13", "win-64", pip=[*NEWEST, "colorama"]),  # pytest needs it there
}
FOREIGN_WHEELS = {
    "linux-aarch64": (
        "lib/python{}/site-packages",
        "manylinux_2_28_aarch64",
        "manylinux2014_aarch64",
    ),
    "win-64": ("Lib/site-packages", "win_amd64"),
}


def install(platform: Platform, prefix: Path) -> None:
    """Python comes from conda-forge, and the packages from PyPI, as most users have them."""
    create = ["micromamba", "create", "-qy", "-c", "conda-forge", "--platform", platform.system]
    subprocess.run(
        [*create, "-p", prefix, f"python={platform.python}", "pip", *platform.conda],
        env={**os.environ, "CONDA_OVERRIDE_GLIBC": "2.28", "CONDA_OVERRIDE_WIN": "10"},
        check=True,
    )
    pip = [prefix / "bin/python", "-m", "pip", "install"]
    if platform.system in FOREIGN_WHEELS:
        folder, *tags = FOREIGN_WHEELS[platform.system]
        pip = [sys.executable, *pip[1:], "--python-version", platform.python]
        pip += [f"--platform={tag}" for tag in tags]
        pip += ["--target", prefix / folder.format(platform.python)]
    packages = [*platform.pip, *PROJECT["optional-dependencies"]["test"]]
    subprocess.run([*pip, "--quiet", "--no-compile", "--only-binary=:all:", *packages], check=True)


def launcher(platform: Platform, prefix: Path) -> str:
    """The shell command that starts the environment's Python."""
    at = shlex.quote(str(prefix))
    return {
        "linux-64": f'exec {at}/bin/python "$@"',
        # `-0` makes this script `sys.executable`, so that child processes are emulated too.
        "linux-aarch64": f'exec qemu-aarch64 -cpu neoverse-n1 -0 "$0" '
        f'-L {at}/aarch64-conda-linux-gnu/sysroot -E PYTHONHOME={at} {at}/bin/python "$@"',
        # Microsoft's C runtime, which comes with the Python, takes the place of Wine's. Without
        # `propsys`, Python's `platform` module makes no WMI query, which Wine cannot answer.
        "win-64": f"WINEPREFIX={at}/wine WINEDEBUG=-all WINEPATH={at}/Library/bin "
        "WINEDLLOVERRIDES='ucrtbase=n;propsys,mscoree,mshtml,winedbg.exe=' "
        f'wine {at}/python.exe "$@" 2>&1 | cat',  # it cannot start with a file as its output
    }[platform.system]


def passes(platform: Platform, prefix: Path, arguments: list[str]) -> bool:
    python, installed = prefix / "run-python", prefix / "installed"
    if not installed.exists() or installed.read_text() != repr(platform):
        shutil.rmtree(prefix, ignore_errors=True)
        install(platform, prefix)
        installed.write_text(repr(platform))
    python.write_text(f"#!/bin/bash\nset -o pipefail\n{launcher(platform, prefix)}\n")
    python.chmod(0o755)
    settings = {
        "PYTHONPATH": str(ROOT),
        "NUMBATENSOR_CACHE_DIR": str(prefix / "kernels"),
        "PYTHONDONTWRITEBYTECODE": "",  # or each new process would parse all of Numba
    }
    tests = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "-m", "portable", *arguments]
    return all(
        subprocess.call([python, *command], cwd=ROOT, env={**os.environ, **settings}) == 0
        for command in (["-c", VERSIONS], tests)
    )


def main() -> None:
    ours = sys.argv[1 : sys.argv.index("--") if "--" in sys.argv else None]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="platform", help=", ".join(PLATFORMS))
    parser.add_argument("--folder", type=Path, default=CACHE / "numbatensor-platforms")
    options = parser.parse_args(ours)
    if unknown := [name for name in options.names if name not in PLATFORMS]:
        parser.error(f"no platform {unknown[0]!r}: choose from {', '.join(PLATFORMS)}")
    failed = []
    for name in options.names or PLATFORMS:
        print(f"== {name}", flush=True)
        if not passes(PLATFORMS[name], options.folder.resolve() / name, sys.argv[len(ours) + 2 :]):
            failed.append(name)
    sys.exit(f"failed on {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()

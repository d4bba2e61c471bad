"""The source files that kernels are compiled from."""

import os

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_FOLDERS = (
    *("_core", "_plan", "_plan/scalar"),
    *("_cpu", "_cpu/jit", "_cpu/kernels", "_cuda", "_cuda/kernels"),
)


def _listing() -> list[tuple[str, int, int]]:
    found = []
    for folder in _FOLDERS:
        if os.path.isdir(path := os.path.join(_PACKAGE, folder)):  # not in a zipped package
            for entry in os.scandir(path):
                if entry.name.endswith(".py"):
                    found.append((entry.path, entry.stat().st_mtime_ns, entry.stat().st_size))
    return sorted(found)


_AT_IMPORT = _listing()


def paths() -> list[str]:
    return [path for path, _, _ in _AT_IMPORT]


def unchanged() -> bool:
    """False once the package has been edited or upgraded under this running process."""
    try:
        return _listing() == _AT_IMPORT
    except OSError:
        return False

"""The source files that kernels are compiled from."""

import os

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_FOLDERS = "_core", "_scalar", "_jit", "_planner", "_backends", "_ops"


def _listing() -> list[tuple[str, int, int]]:
    if not os.path.isdir(_PACKAGE):  # it is zipped
        return []
    found, folders = [], [os.path.join(_PACKAGE, each) for each in _FOLDERS]
    for folder in folders:
        for entry in os.scandir(folder):  # a folder that has moved raises
            if entry.name.endswith(".py"):
                found.append((entry.path, entry.stat().st_mtime_ns, entry.stat().st_size))
            elif entry.is_dir() and entry.name != "__pycache__":
                folders.append(entry.path)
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

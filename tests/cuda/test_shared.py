"""Each of the CPU's tests that takes the `on` fixture, with this folder's `on`."""

import ast
import importlib
import inspect

from ..fusion.test_compile import fusing_small_tensors  # noqa: F401
from ..support import ROOT, layers


def _has_shared_tests(path):
    """The other files stay unimported, since they may need what a GPU's machine lacks."""
    nodes = ast.walk(ast.parse(path.read_bytes()))
    return any(isinstance(node, ast.arg) and node.arg == "on" for node in nodes)


_PATHS = [path for folder in layers() for path in sorted(folder.rglob("test_*.py"))]
for _path in filter(_has_shared_tests, _PATHS):
    _module = importlib.import_module(".".join(_path.relative_to(ROOT).with_suffix("").parts))
    for _name, _test in vars(_module).items():
        if _name.startswith("test_") and "on" in inspect.signature(_test).parameters:
            globals()[f"{_name}_in_{_path.stem}" if _name in globals() else _name] = _test

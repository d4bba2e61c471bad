"""Each of the CPU's tests that takes the `on` fixture, with this folder's `on`."""

import importlib
import inspect

from ..fusion.test_compile import fusing_small_tensors  # noqa: F401
from ..support import ROOT, layers

for _path in [path for folder in layers() for path in sorted(folder.rglob("test_*.py"))]:
    _module = importlib.import_module(".".join(_path.relative_to(ROOT).with_suffix("").parts))
    for _name, _test in vars(_module).items():
        if _name.startswith("test_") and "on" in inspect.signature(_test).parameters:
            globals()[f"{_name}_in_{_path.stem}" if _name in globals() else _name] = _test

"""The parts of `generate.py`. They need the package's private modules, but not our own output,
which its `__init__` imports. So a bare module stands for the package."""

import sys
import types
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "numbatensor"
sys.modules["numbatensor"] = types.ModuleType("numbatensor")
sys.modules["numbatensor"].__path__ = [str(PACKAGE)]

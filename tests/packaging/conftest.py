import os
import shutil
import subprocess
import sys

import pytest

from ..support import ROOT

EXAMPLES = [
    ROOT / f"examples/{name}.py" for name in ("tour", "preprocess", "spectrogram", "detect")
]
FIRST_RUNS = [*EXAMPLES, ROOT / "tests/packaging/everyday_script.py"]


def copy_of_project(folder):
    """What a build needs, without the kernels of an earlier one."""
    unwanted = shutil.ignore_patterns("_precompiled", "__pycache__")
    for name in ("numbatensor", "tools"):
        shutil.copytree(ROOT / name, folder / name, ignore=unwanted)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def pip(*args, **environment):
    command = [sys.executable, "-m", "pip", "--quiet", *args]
    subprocess.run(command, check=True, env=os.environ | environment)


@pytest.fixture(autouse=True)
def _away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

"""Hatchling's hook that compiles the everyday kernels into the package."""

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

INSIDE = "numbatensor/_precompiled"


class Precompile(BuildHookInterface):
    enabled = os.environ.get("NUMBATENSOR_PRECOMPILED") != "0"
    scratch = None

    def dependencies(self):
        return self.metadata.core.dependencies if self.enabled else []

    def initialize(self, version, build_data):
        if not self.enabled:
            return
        # In the source tree, the kernels serve an editable install and the next build too.
        folder = Path(self.root, INSIDE)
        if not os.access(folder.parent, os.W_OK):
            self.scratch = tempfile.mkdtemp()
            folder = Path(self.scratch, "kernels")
        command = [sys.executable, "-m", "numbatensor._packaging.precompile", folder]
        # Several processes import Numba, which an installer may have left without its bytecode.
        variables = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
        if subprocess.call(command, cwd=self.root, env=variables):
            self.app.display_warning("No kernels were precompiled: each will compile on first use.")
        elif version != "editable":
            tags = runpy.run_path(str(Path(self.root, "numbatensor/_packaging/tags.py")))
            platform = tags["platform_tag"]()
            build_data["force_include"][str(folder)] = INSIDE
            build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version, build_data, artifact_path):
        if self.scratch:
            shutil.rmtree(self.scratch)

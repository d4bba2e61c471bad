"""What pip and uv make of the stand-in wheel, and of a build's tag. They are given no index."""

import platform
import runpy
import subprocess
import sys
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging import tags

from numbatensor._cli import standing_in
from numbatensor._packaging import wheels
from numbatensor._packaging.tags import platform_tag

from ..support import ROOT

PYTHON = "venv/bin/python"
INSTALL = {
    "pip": ["pip", "--python", PYTHON, "install", "--no-index"],
    "uv": ["uv", "pip", "install", "--python", PYTHON, "--no-index", "--offline", "--no-cache"],
}


def install(installer, *args):
    subprocess.run([sys.executable, "-m", *INSTALL[installer], *args], check=True)


def wheel(name, version, *requirements):
    """A package whose `__version__` is all it has."""
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Dist: {each}" for each in requirements]
    files = {
        f"{name}/__init__.py": f"__version__ = {version!r}".encode(),
        f"{name}-{version}.dist-info/METADATA": "\n".join(lines).encode(),
    }
    return wheels.write(Path("others"), name, version, "py3-none-any", files)


def output(code):
    return subprocess.check_output([PYTHON, "-I", "-c", code], text=True).strip()


@pytest.mark.parametrize("installer", INSTALL)
def test_the_stand_in_satisfies_a_requirement_and_can_be_replaced(installer):
    venv.create("venv")
    install(installer, standing_in.write_wheel(Path("wheels")))
    install(installer, wheel("needs_torch", "1.0", "torch>=2.4"))
    version = "from importlib import metadata; print(metadata.version('torch'))"
    fallback = "from importlib import util; print(bool(util.find_spec('safetensors')))"
    assert (output(version), output(fallback)) == ("2.13.0+numbatensor", "True")

    install(installer, "--force-reinstall", wheel("torch", "2.13.0"))
    assert output("import torch; print(torch.__version__)") == "2.13.0"
    assert (output(version), output(fallback)) == ("2.13.0", "False")


@pytest.fixture
def _on_macos(monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "mac_ver", lambda: ("15.2", ("", "", ""), "arm64"))


@pytest.mark.usefixtures("_on_macos")
def test_a_build_on_macos_has_a_tag_that_installers_accept(monkeypatch):
    monkeypatch.setenv("NUMBATENSOR_PRECOMPILED", "1")
    monkeypatch.setattr(subprocess, "call", lambda *args, **how: 0)  # the compiling
    hook = runpy.run_path(ROOT / "tools/build_hook.py")["Precompile"]
    build = {"force_include": {}}
    hook.initialize(SimpleNamespace(enabled=True, root=ROOT), "standard", build)
    assert build["tag"] == f"py3-none-{platform_tag()}" == "py3-none-macosx_15_0_arm64"
    assert tags.parse_tag(build["tag"]) <= set(tags.sys_tags())


@pytest.mark.only_on("linux")
def test_a_tag_on_linux_claims_no_audit():
    assert platform_tag() == f"linux_{platform.machine()}"

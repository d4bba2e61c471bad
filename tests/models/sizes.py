"""Install a service that embeds sentences in three ways, and renew the table of their sizes."""

import json
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import numpy as np

from ..packages.suite import VERSIONS
from ..support import ROOT
from . import suite
from .pretrained import MINILM, SENTENCES

SERVICE = f"""
import sys, numpy
from sentence_transformers import SentenceTransformer

numpy.save(sys.argv[1], SentenceTransformer({MINILM!r}).encode({SENTENCES!r}))
"""
_ENGINE = "torch", "functorch", "numba", "llvmlite", "sympy", "mpmath", "networkx"
"""The starts of the names of what is installed only for the tensors."""


def numbatensor(*arguments, **options):
    command = [sys.executable, "-m", "numbatensor", *arguments]
    return json.loads(subprocess.check_output(command, **options))


def install(folder, *engine):
    """A new environment with these wheels and the service's packages. It gives its Python."""
    venv.create(folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--quiet"]
    pinned = [f"{x}=={VERSIONS[x]}" for x in ("sentence-transformers", "transformers")]
    subprocess.run([*pip, "--no-compile", *engine, *pinned], check=True)
    return folder / "bin/python"


def answer(python, **variables):
    found = python.parent / "found.npy"
    command = [python, "-I", "-B", "-c", SERVICE, found]
    subprocess.run(command, env=suite.variables() | variables, check=True)
    return np.load(found)


def megabytes(python, *starts):
    (packages,) = python.parents[1].glob("lib/*/site-packages")
    chosen = [each for each in packages.iterdir() if each.name.startswith(starts or "")]
    files = [file for each in chosen for file in (each, *each.rglob("*")) if file.is_file()]
    return sum(each.stat().st_size for each in files) / 1e6


def main(folder):
    (script := folder / "service.py").write_text(SERVICE)
    freeze = (
        "freeze",
        "--json",
        "--out",
        folder,
        "--as-torch",
        "--run",
        script,
        folder / "trial.npy",
    )
    made = numbatensor(*freeze, env=suite.variables())
    pythons = {
        "PyTorch's CPU build": install(folder / "pytorch", "torch==2.13.0"),
        "numbatensor": install(folder / "plain", ROOT, made["stand_in"]),
        "numbatensor, frozen": install(folder / "frozen", made["wheel"], made["stand_in"]),
    }
    lines = ["| on | the whole service | of which the engine |", "| --- | ---: | ---: |"]
    answers = {name: answer(python) for name, python in pythons.items()}
    for name, python in pythons.items():
        assert suite.error_of(answers[name], answers["PyTorch's CPU build"]) < suite.TOLERANCE
        whole, engine = megabytes(python), megabytes(python, *_ENGINE)
        lines.append(f"| {name} | {whole:,.0f} MB | {engine:,.0f} MB |")
    suite.renew(suite.PAGE, "sizes", lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

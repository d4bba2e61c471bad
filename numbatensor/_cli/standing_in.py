"""`run`, `check` and `stand-in`: programs and environments in which `torch` is numbatensor."""

import ast
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .._packaging import wheels
from .._stand_in import JOURNAL, SITE, VERSION, install_as_torch


def environment() -> dict[str, str]:
    """That of a process which finds our `torch` first, as its children then do."""
    path = [SITE, *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(path)}


def run(program: Sequence[str]) -> int:
    """Become the program where the system can, so that signals and the exit status are its own."""
    command = [sys.executable, *program]
    if os.name == "posix":
        os.execve(sys.executable, command, environment())
    return subprocess.call(command, env=environment())


class Watched(NamedTuple):
    status: int
    missing: dict[str, list[str]]
    """Where each missing name was needed, even if that error was caught."""
    failed: dict[str, list[str]]
    """Where each of our errors was raised that led to the end of a process."""


def run_and_watch(program: Sequence[str], stdout: Any) -> Watched:
    found: dict[str, dict[str, list[str]]] = {"missing": {}, "failed": {}}
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder, "journal")
        journal.touch()
        variables = {**environment(), JOURNAL: str(journal)}
        status = subprocess.call([sys.executable, *program], env=variables, stdout=stdout)
        for line in dict.fromkeys(journal.read_text("utf-8").splitlines()):
            kind, what, place = json.loads(line)
            found[kind].setdefault(what, []).append(place)
    return Watched(status, **found)


def _torch_names(tree: ast.AST) -> Iterator[tuple[str, int]]:
    """The dotted path and line of whatever a script calls through its imports."""
    imported = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for each in node.names:
                top = each.name.partition(".")[0]
                imported[each.asname or top] = each.name if each.asname else top
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported |= {x.asname or x.name: f"{node.module}.{x.name}" for x in node.names}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            first, dot, rest = ast.unparse(node.func).partition(".")
            if (path := imported.get(first, "") + dot + rest).startswith("torch."):
                yield path, node.lineno


def missing_in_source(script: Path) -> dict[str, list[str]]:
    """A program stops at its first missing name. This finds the later ones in its own file."""
    from .._stand_in import finder, placeholders

    install_as_torch()
    found: dict[str, list[str]] = {}
    for path, line in sorted(_torch_names(ast.parse(script.read_bytes())), key=lambda x: x[1]):
        try:
            value = finder.resolve(path)
        except (AttributeError, ImportError):  # a typing error, or a method of a call's result
            continue
        if placeholders.is_placeholder(value):
            found.setdefault(path, []).append(f"{script}, line {line}")
    return found


def write_wheel(folder: Path) -> Path:
    """It has no dependency, so that pip fetches nothing for it."""
    info = f"torch-{VERSION}.dist-info"
    names = "torch/__init__.py", f"{info}/METADATA", f"{info}/top_level.txt"
    files = {name: Path(SITE, name).read_bytes() for name in names}
    # In site-packages itself, this file would overwrite that of the real safetensors.
    fallback = "safetensors/torch.py"
    files[f"torch/_fallbacks/{fallback}"] = Path(SITE, fallback).read_bytes()
    files["torch_fallbacks.pth"] = b"torch/_fallbacks\n"
    return wheels.write(folder, "torch", VERSION, "py3-none-any", files)

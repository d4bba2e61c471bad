"""Imports go one way, each layer keeps to its job, and the public surface is deliberate."""

import ast
import inspect
import re
import subprocess
import sys

import pytest

import numbatensor as nt

from .support import ROOT

PACKAGE = ROOT / "numbatensor"
FILES = [path.relative_to(PACKAGE).as_posix() for path in sorted(PACKAGE.rglob("*.py"))]
FILES = [name for name in FILES if not name.startswith("_stand_in/site/")]  # not our modules
# fmt: off
LAYERS = [
    "_version", "_missing", "_flags", "_core", "_scalar", "_jit", "_planner", "_backends",
    "_tensor", "_primitives", "_fusion", "_dispatch", "_ops", "_serialization", "_interop",
    "_generated", "_nn", "_distributions", "backends", "compiler", "cuda", "distributed",
    "distributions", "fft", "jit", "linalg", "nn", "overrides", "random", "return_types",
    "safetensors", "special", "testing", "utils", "_stand_in", "_routes", "_warmup", "_packaging",
    "dask", "_bench", "_cli", "__init__", "__main__",
]
MAY_IMPORT_NUMBA = (
    "_backends/cpu/kernels/", "_backends/cuda/kernels/", "_backends/cuda/runtime/toolkit.py",
    "_jit/codegen/", "_jit/compiler.py", "_planner/merging.py", "_interop/numba_arrays.py",
)
# fmt: on
# For some folders: what they may not import, although it lies no higher.
BARRED = {
    "_ops/": ("_backends", "_planner", "_jit", "_fusion"),
    "_backends/cpu/": ("_backends.cuda",),
    "_backends/cuda/": ("_backends.cpu",),
    "_backends/interface.py": ("_backends.cpu", "_backends.cuda"),
    "_primitives/": ("_tensor.tensor",),
}
# For some folders: the words of another layer's job.
FOREIGN = {
    "_ops/": r"\b(recorders|produce|large_plan|may_overlap)\b|\b(plan|launch)\(|\.prepare",
    "_primitives/": r"\b(recorders|allocate|_address)\b",
}


def imports(path):
    """The absolute names that a file imports when it runs."""
    package = path.relative_to(ROOT).parts[:-1]
    pending = [ast.parse(path.read_text())]
    for node in pending:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (
                ".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names
            )
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            pending.extend(ast.iter_child_nodes(node))


@pytest.mark.parametrize("name", FILES)
def test_imports_go_one_way(name):
    layer = LAYERS.index(name.split("/")[0].removesuffix(".py"))
    barred = sum([each for folder, each in BARRED.items() if name.startswith(folder)], ())
    for imported in imports(PACKAGE / name):
        top, _, rest = imported.partition(".")
        assert top != "torch"
        assert top != "numba" or name.startswith(MAY_IMPORT_NUMBA)
        if top == "numbatensor":
            assert LAYERS.index(rest.split(".")[0]) <= layer, imported
            assert not rest.startswith(barred), imported


@pytest.mark.parametrize(("folder", "words"), FOREIGN.items())
def test_only_the_dispatcher_launches_and_hands_over_to_fusion(folder, words):
    texts = {name: (PACKAGE / name).read_text() for name in FILES if name.startswith(folder)}
    assert texts
    assert {name: found[0] for name in texts if (found := re.search(words, texts[name]))} == {}


def test_generated_code_is_current():
    check = [sys.executable, ROOT / "tools/generate.py", "--check"]
    outcome = subprocess.run(check, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr


def test_the_guides_examples_are_the_source():
    guide = (ROOT / "CONTRIBUTING.md").read_text()
    examples = re.findall(r"`(_ops/\S+)`:\n\n```python\n(.*?)```", guide, re.DOTALL)
    assert len(examples) == 3
    for name, code in examples:
        source = {ast.dump(each) for each in ast.parse((PACKAGE / name).read_text()).body}
        assert {ast.dump(each) for each in ast.parse(code).body} <= source, name


def test_public_names_are_listed_and_documented():
    public = {name for name in dir(nt) if not name.startswith("_")} - {*nt._UNLISTED}
    assert sorted(public) == sorted(nt.__all__)
    members = [(nt, name) for name in nt.__all__ if name != "newaxis"]
    members += [(nt.Tensor, name) for name in vars(nt.Tensor) if not name.startswith("_")]
    assert [name for owner, name in members if not inspect.getdoc(getattr(owner, name))] == []


def test_a_missing_name_says_that_it_is_not_implemented():
    owners = nt, nt.nn.functional, nt.ones(1), nt.Generator()
    for owner, name in zip(owners, ("lobpcg", "ctc_loss", "backward", "get_offset")):
        with pytest.raises(AttributeError, match=f"'{name}': numbatensor implements only part"):
            getattr(owner, name)
    assert "backward" not in dir(nt.ones(1))


def test_a_missing_name_suggests_the_nearest():
    for owner, typed, meant in (nt, "zeors", "zeros"), (nt.ones(1), "resize", "resize_"):
        with pytest.raises(AttributeError, match=f"Did you mean '{meant}'") as raised:
            getattr(owner, typed)
        assert "docs/" not in str(raised.value)

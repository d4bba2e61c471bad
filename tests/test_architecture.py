"""Imports go one way, and the public surface is deliberate."""

import ast
import inspect

import pytest

import numbatensor as nt

from .support import ROOT

PACKAGE = ROOT / "numbatensor"
# fmt: off
LAYERS = [
    "_version", "_missing", "_core", "_plan", "_cpu", "_cuda", "_kinds", "_tensor", "_engine",
    "_ops", "_files", "_interop", "_compile", "_methods", "cuda", "fft", "nn", "return_types",
    "safetensors", "testing", "_warmup", "dask", "_bench", "_cli", "__init__", "__main__",
]
# fmt: on
MAY_IMPORT_NUMBA = (
    "_cpu/kernels/",
    "_cpu/jit/compiler.py",
    "_cuda/kernels/",
    "_cuda/toolkit.py",
    "_interop/numba_arrays.py",
)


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


@pytest.mark.parametrize(
    "name", [path.relative_to(PACKAGE).as_posix() for path in sorted(PACKAGE.rglob("*.py"))]
)
def test_imports_go_one_way(name):
    layer = LAYERS.index(name.split("/")[0].removesuffix(".py"))
    for imported in imports(PACKAGE / name):
        top, *rest = imported.split(".")
        assert top != "torch"
        assert top != "numba" or name.startswith(MAY_IMPORT_NUMBA)
        assert top != "numbatensor" or LAYERS.index(rest[0]) <= layer, imported


def test_public_names_are_listed_and_documented():
    public = {name for name in vars(nt) if not name.startswith("_")} - {"dask", "safetensors"}
    assert sorted(public) == sorted(nt.__all__)
    members = [(nt, name) for name in nt.__all__]
    members += [(nt.Tensor, name) for name in vars(nt.Tensor) if not name.startswith("_")]
    assert [name for owner, name in members if not inspect.getdoc(getattr(owner, name))] == []


def test_a_missing_name_says_that_it_is_not_implemented():
    owners = nt, nt.nn.functional, nt.ones(1), nt.Generator()
    for owner, name in zip(owners, ("svd", "conv2d", "backward", "get_state")):
        with pytest.raises(AttributeError, match=f"'{name}': numbatensor implements only part"):
            getattr(owner, name)
    assert "backward" not in dir(nt.ones(1))

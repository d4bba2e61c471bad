"""Whatever a release made public keeps working.

`stored/api-v1.txt` has a line for each name. That of a function or class goes on to say how a
pickle refers to it, and what its parameters are. The names in `dask` need its extra.
"""

import ast
import functools
import importlib.util
import inspect
import pickle
from pathlib import Path

import pytest

import numbatensor as nt

from .support import run_python

LINES = [
    [*line.split(" ", 2), "-", "-"][:3]
    for line in (Path(__file__).parent / "stored/api-v1.txt").read_text().splitlines()
    if not line.startswith("dask") or importlib.util.find_spec("dask")
]

NEW_DEFAULTS = {("safetensors.load_file", "backend"): "'pread'"}
"""Defaults that have changed since. CHANGELOG.md gives the upgrade step for each."""


def member(path):
    return functools.reduce(getattr, path.split("."), nt)


def test_every_name_exists():
    exported = {path for path, _, _ in LINES if "." not in path}
    assert exported <= set(nt.__all__)
    for owner, _, name in (path.rpartition(".") for path, _, _ in LINES if "." in path):
        assert name in dir(member(owner)), (owner, name)


def test_pickles_find_every_function_and_class():
    for path, location, _ in LINES:
        if location != "-":
            module, name = location.split(":")
            assert pickle.loads(f"c{module}\n{name}\n.".encode()) is member(path), path
            assert pickle.loads(pickle.dumps(member(path))) is member(path), path
            if "._" not in module:
                assert member(path).__module__ == module, path


def defaults_of(arguments):
    positional = arguments.posonlyargs + arguments.args
    pairs = [*zip(positional[::-1], arguments.defaults[::-1])]
    pairs += zip(arguments.kwonlyargs, arguments.kw_defaults)
    return {each.arg: ast.unparse(default) for each, default in pairs if default}


@pytest.mark.parametrize("owner", ["functions", "methods"])
def test_every_call_still_binds(owner):
    for path, _, parameters in LINES:
        is_method = path[0].isupper() and "." in path
        if parameters == "-" or is_method != (owner == "methods"):
            continue
        old = ast.parse(f"def f{parameters}: ...").body[0].args
        new = inspect.signature(member(path))
        positional = old.posonlyargs + old.args
        new.bind_partial(*positional, *[None] * 3 * bool(old.vararg))
        for place, each in enumerate(positional):
            if each in old.args and place >= is_method and not path.endswith("__"):
                assert list(new.parameters)[place] in (each.arg, f"{each.arg}_or_other"), path
                new.bind_partial(**{each.arg: None})
        new.bind_partial(**{each.arg: None for each in old.kwonlyargs})
        for name, default in defaults_of(old).items():
            default = NEW_DEFAULTS.get((path, name), default)
            assert default == "..." or repr(new.parameters[name].default) == default, (path, name)


def test_an_old_module_name_hides_no_module_of_today():
    run_python(
        "import numbatensor; numbatensor._ops.load_all(); import numbatensor._ops.sorting.ranks"
    )

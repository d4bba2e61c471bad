"""The example programs, on numbatensor and on PyTorch, with no `compile`."""

import itertools
from functools import cache

import pytest

from numbatensor._bench.case import NUMPY, OURS
from numbatensor._bench.quick import rounds_for
from tests import programs

from .conftest import CONTENDERS

pytest.importorskip("huggingface_hub", reason="the examples need the extra `neighbours`")


@cache
def first_result(name, folder):
    module = programs.load(name, OURS)
    given = programs.inputs(module, folder)
    return given, module.run(*given)


@pytest.mark.parametrize("contender", [each for each in CONTENDERS if each != NUMPY])
@pytest.mark.parametrize("name", programs.NAMES)
def test_program(measure, name, contender, tmp_path_factory, tmp_path):
    module = programs.load(name, contender)
    ours, expected = first_result(name, tmp_path_factory.getbasetemp() / name)
    given = (*ours[:2], tmp_path) if name == "convert" else programs.inputs(module, tmp_path)
    programs.assert_agree(module.run(*given), expected)
    seeds = itertools.count(1)

    def fresh():
        """A detector sees a new picture each time, and so new shapes. Files are new too."""
        for path in tmp_path.glob("*.safetensors"):
            path.unlink()
        return (module.inputs(next(seeds)) if name == "detect" else given), {}

    rounds = max(rounds_for(lambda: module.run(*fresh()[0])), 7)
    measure("programs", name, contender, module.run, setup=fresh, rounds=rounds)

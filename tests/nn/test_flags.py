"""Questions about machinery that is not here, and its decorators."""

import pickle

import pytest

import numbatensor as nt

FLAGS = """
    is_grad_enabled is_autocast_enabled are_deterministic_algorithms_enabled jit.is_scripting
    jit.is_tracing compiler.is_compiling backends.mps.is_available backends.mps.is_built
    distributed.is_available distributed.is_initialized
"""


@pytest.mark.parametrize("path", FLAGS.split())
def test_a_flag_is_false(path):
    assert eval(f"nt.{path}")() is False


def test_a_decorator_changes_nothing():
    field = property(len)
    for decorator in (
        nt.jit.script,
        nt.jit.unused,
        nt.jit.export,
        nt.jit.ignore,
        nt.compiler.disable,
    ):
        assert (decorator(len), decorator(field), decorator(drop=True)(len)) == (len, field, len)
    assert nt.jit.ignore(True)(len) is nt.compiler.disable(fn=len) is len


def test_the_default_device_is_the_cpu():
    with nt.device("cpu") as place:
        assert pickle.loads(pickle.dumps(nt.get_default_device())) == place == nt.ones(1).device


@pytest.mark.parametrize("name", ["mps", "xpu"])
def test_another_device_can_be_named_but_holds_nothing(name):
    place = nt.device(name)
    assert (place.type, place == nt.device(name), place == nt.device("cpu")) == (name, True, False)
    for use in lambda: nt.ones(1, device=name), lambda: nt.ones(1).to(place):
        with pytest.raises(RuntimeError, match="no tensor can be on"):
            use()

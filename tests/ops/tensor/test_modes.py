"""There is no autograd, and its switches do nothing."""

import pytest

import numbatensor as nt


@pytest.mark.parametrize("name", ["no_grad", "inference_mode", "enable_grad", "set_grad_enabled"])
def test_a_mode_changes_nothing(name):
    mode = getattr(nt, name)
    assert mode(len) is mode()(len) is len
    with mode():
        x = nt.ones(2)
    assert (x.tolist(), x.requires_grad, x.grad) == ([1, 1], False, None)


def test_only_false_is_taken_for_requires_grad():
    x = nt.ones(2)
    assert x.requires_grad_(False) is x
    with pytest.raises(RuntimeError, match="no autograd"):
        x.requires_grad_()

"""The sweep leaves out no op, and its calls agree with PyTorch's. It times nothing here."""

import pytest

from .sweep.calls import CALLS, UNTIMED, Call, declared
from .sweep.operands import SIZES

pytest.importorskip("torch", reason="the sweep needs the extra `torch`")

from .sweep.cases import Case


def test_every_op_has_a_call_or_a_reason():
    called = {name for call in CALLS for name in call.ops}
    excused = {name for names in UNTIMED.values() for name in names.split()}
    assert {name for name, _ in declared()} - called == excused


@pytest.mark.parametrize("call", [call for call in CALLS if call.everyday], ids=lambda c: c.source)
def test_everyday_call_agrees(call):
    Case(call, SIZES[0], 0).check()


@pytest.mark.parametrize("source", ["x + {}", "labels + {}", "torch.rand(shape) + {}", "x[{}:]"])
def test_a_wrong_result_is_noticed(source):
    differing = Call("", source.format("int(torch.__name__ == 'torch')"))
    with pytest.raises(AssertionError, match="differs from PyTorch's"):
        Case(differing, SIZES[0], 0).check()

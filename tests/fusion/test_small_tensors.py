"""What a compiled function does where there is little or nothing to fuse."""

import gc
import inspect
import sys

import pytest

import numbatensor as nt
from numbatensor._fusion import payoff
from numbatensor._tensor.tensor import recorders, scopes

LARGE = 1 << 19


def waits(x):
    return type(x) is not nt.Tensor


def test_small_ops_make_no_recorder():
    @nt.compile
    def function(x):
        y = nt.cat([x.T * x[0], nt.zeros(64, 64).add_(x)]).half().sum(0)
        return y, bool(scopes), bool(recorders)

    assert function(nt.ones(64, 64))[1:] == (True, False)
    assert not scopes


@pytest.mark.parametrize(
    "code",
    [
        "x[:, None] * x",
        "nt.ones(LARGE)",
        "x.expand(600, 600).contiguous()",
        "nt.rand(LARGE) * 2",
        "nt.cat([nt.rand(LARGE // 2)] * 2)",
    ],
)
def test_a_large_tensor_that_is_made_inside_waits(code):
    assert nt.compile(eval(f"lambda x: waits({code})"))(nt.ones(600))


def test_a_small_part_of_a_pending_tensor_does_not_have_it_stored():
    def function(x):
        y = x.exp()
        return nt.cat([y[:, :2] * 2, y[:, 2:].contiguous()], 1)

    x = nt.rand(10_000, 40)
    explanation = nt.explain(function, x)
    assert len(explanation.kernels) == 1
    assert nt.equal(explanation.result, function(x))
    assert not nt.compile(lambda x: waits((x + 1)[0] * 2))(x)


def test_a_function_that_fuses_nothing_stops_recording_until_it_might(monkeypatch):
    monkeypatch.setattr(payoff, "_SKIPS_BETWEEN_TRIES", 20)

    @nt.compile
    def function(x, goes_on):
        y = x + 1
        seen.append(waits(y))
        return y * 2 if goes_on else y

    seen, x = [], nt.ones(LARGE)
    assert [function(x, False)[0].item() for _ in range(4)] == [2] * 4
    assert seen == [True, True, False, False]
    function(nt.ones(2 * LARGE), False)
    assert seen[-1]
    assert [function(x, True)[0].item() for _ in range(20)] == [4] * 20
    assert [function(x, False)[0].item() for _ in range(5)] == [2] * 5
    assert seen[-10:] == [True] * 10


def test_the_wrapper_passes_everything_on_and_keeps_nothing():
    def function(x, /, *rest, self=None, **named):
        y = x + 1
        if named:
            raise KeyError(*named)
        return y, rest, self

    compiled, marker = nt.compile(function), object()
    assert inspect.signature(compiled) == inspect.signature(function)
    for x in (nt.ones(3), nt.ones(LARGE)):
        before = sys.getrefcount(marker), sys.getrefcount(x)
        assert compiled(x, marker, self=marker)[1:] == ((marker,), marker)
        with pytest.raises(KeyError, match="other"):
            compiled(x, other=marker)
        gc.collect()
        assert (sys.getrefcount(marker), sys.getrefcount(x)) == before
        assert not (scopes or recorders)


@pytest.mark.parametrize("raises", [False, True])
def test_an_error_while_the_call_is_finished_is_the_calls_error(raises):
    @nt.compile
    def function():
        huge = nt.ones(1).expand(1 << 55) + 1
        if raises:
            raise KeyError(huge)
        return huge

    with pytest.raises(MemoryError):
        function()
    assert not (scopes or recorders)

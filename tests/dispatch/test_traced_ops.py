"""Everyday ops are traced, and give on new shapes what their planners would."""

import sys
from contextlib import contextmanager

import pytest

import numbatensor as nt
from numbatensor._core import caches, tracing
from numbatensor._dispatch.native.binding import IS_ENABLED
from numbatensor._dispatch.planning import prefer_decompositions
from numbatensor._dispatch.traces import kinds
from numbatensor.nn import functional as F


@pytest.fixture(autouse=True)
def _trace_every_miss(monkeypatch):
    monkeypatch.setattr(kinds, "PATIENCE", 0)
    preferred = prefer_decompositions(False)
    yield
    prefer_decompositions(preferred)
    assert not tracing.tapes


CALLS = {
    "broadcast": lambda x, y: x + y[0],
    "in place": lambda x, y: x.clone().mul_(y[..., :1]),
    "copy": lambda x, y: x.permute(2, 0, 1).contiguous(),
    "sum": lambda x, y: x.sum((0, 2)),
    "mean": lambda x, y: x.mean(-1),
    "max": lambda x, y: x.max(1).indices,
    "softmax": lambda x, y: x.softmax(-1),
    "cat": lambda x, y: nt.cat([x, y], 1),
    "pad": lambda x, y: F.pad(x, (2, 1), mode="reflect"),
    "pad to a length": lambda x, y: F.pad(x, (0, 0, 0, 64 - x.shape[1])),
    "roll": lambda x, y: x.roll(x.shape[1] // 3, 1),
    "matmul": lambda x, y: x @ y.mT,
    "attention": lambda x, y: F.scaled_dot_product_attention(x[None], y[None], y[None]),
    "norm": lambda x, y: F.layer_norm(x, x.shape[-1:]),
    "topk": lambda x, y: x.topk(x.shape[1] // 8 + 1, 1).indices,
    "embedding": lambda x, y: F.embedding((x[..., 0] > 0).long(), nt.arange(8.0).view(2, 4)),
    "index": lambda x, y: x[:, nt.tensor([1, 0])],
    "two indices": lambda x, y: x[nt.tensor([0, 0]), nt.tensor([1, 0])],
    "pool": lambda x, y: F.avg_pool2d(x, 3, 2, 1, ceil_mode=True),
    "pool with indices": lambda x, y: F.max_pool2d(x, 2, return_indices=True)[1],
    "pool in passes": lambda x, y: F.max_pool2d(x.permute(2, 1, 0)[None], 13, 1, 6),
    "adaptive pool": lambda x, y: F.adaptive_avg_pool2d(x, (1, 3)),
    "resize": lambda x, y: F.interpolate(x[None], scale_factor=1.5, mode="bilinear"),
}


@contextmanager
def no_planning():
    """Fail if any planner runs in Python, or any rule for a primitive's results."""
    called = set()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code.co_name))
    try:
        yield
    finally:
        sys.setprofile(None)
    planners = [name for name in called if name.startswith(("plan_", "_plan", "results"))]
    assert planners == [] or not IS_ENABLED


def outcome(call, *operands):
    try:
        result = call(*operands)
    except (RuntimeError, IndexError) as error:
        return type(error), str(error)
    return result.shape, result.stride(), result.numpy().tobytes()


@pytest.mark.parametrize("name", CALLS)
def test_an_op_gives_the_same_bits_and_errors_when_it_is_replayed(name, rng, monkeypatch):
    def operand(shape):
        if rng.random() < 0.7:
            return nt.randn(shape)
        return nt.randn(shape[1], shape[0], shape[2] + 1).transpose(0, 1)[..., 1:]

    cases = []
    for _ in range(150):
        shape = rng.randint(1, 3), rng.choice([0, 1, *range(2, 30)]), rng.choice([1, 2, 5, 8, 16])
        other = shape if rng.random() < 0.9 else (*shape[:2], 3)
        cases.append((operand(shape), operand(other)))
    replayed = [outcome(CALLS[name], *each) for each in cases]
    monkeypatch.setattr(kinds, "MOST_TRACES", 0)
    caches.forget_plans()
    assert replayed == [outcome(CALLS[name], *each) for each in cases]


@pytest.mark.parametrize("name", CALLS)
def test_everyday_ops_plan_a_new_length_without_python(name):
    def run(lengths):
        for n in lengths:
            CALLS[name](nt.ones(2, n, 8), nt.ones(2, n, 8))

    run(range(40, 60, 2))
    with no_planning():
        run(range(41, 58, 2))


PERMUTED = {
    "short runs": lambda n: nt.arange(n * 96.0).view(n, 3, 4, 8).transpose(1, 2),
    "small squares": lambda n: nt.arange(n * 90.0).view(n, 3, 5, 6).mT,
    "tiles": lambda n: nt.arange(n * 200.0).view(n, 200).T,
}


@pytest.mark.parametrize("name", PERMUTED)
def test_a_larger_copy_is_replayed(name):
    sources = [PERMUTED[name](n) for n in range(70, 90)]
    for each in sources[::2]:
        each.contiguous()
    with no_planning():
        copies = [each.contiguous() for each in sources[1:-1:2]]
    assert [each.tolist() for each in copies] == [each.tolist() for each in sources[1:-1:2]]

"""A replayed trace makes the plan that its planner would, or leaves the call to the planner."""

import gc
import math
import operator
import sys
import threading
import weakref
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._core import caches, tracing
from numbatensor._core.layout import fresh, row_major
from numbatensor._core.records import pack_words, unpack_words
from numbatensor._dispatch.native.binding import IS_ENABLED
from numbatensor._dispatch.planning import prefer_decompositions
from numbatensor._dispatch.traces import kinds
from numbatensor._dispatch.traces.parts import is_same
from numbatensor._primitives.spec import traced

pytestmark = pytest.mark.portable


@pytest.fixture(autouse=True)
def _trace_every_miss(monkeypatch):
    monkeypatch.setattr(kinds, "PATIENCE", 0)
    preferred = prefer_decompositions(False)
    yield
    prefer_decompositions(preferred)
    assert not tracing.tapes


class Counted:
    """A planner and its replayed form. `runs` counts the plans that were made in Python."""

    def __init__(self, planner):
        self.planner, self.runs = planner, 0
        self.replayed = kinds.remembered(self._plan)

    def _plan(self, *arguments):
        self.runs += not tracing.tape_of(arguments)
        return self.planner(*arguments)

    def check(self, *arguments):
        assert is_same(self.replayed(*arguments), self.planner(*arguments)), arguments


def random_layout(rng, ndim=2):
    shape = tuple(rng.choice([0, 1, 1, 2, 3, *range(4, 40)]) for _ in range(ndim))
    strides = tuple(rng.randint(-50, 50) for _ in shape)
    return row_major(shape) if rng.random() < 0.5 else fresh(shape, strides)


def arithmetic(layout):
    (a, b), (c, d) = layout.shape, layout.strides
    return a + c, 3 - d, c * d, c // (a + 1), -7 // (b + 1), d % -(a + 1), c & d, c | 8, -c


def branches(layout):
    a, b = layout.shape
    return max(a, b), a <= 3, b >= a, abs(layout.strides[0]), layout.is_contiguous


def objects(layout):
    a, b = layout.shape
    table = [a, (b, "constant")]
    return row_major((b, a, 2)), partial(print, a * b), lambda: table, layout, int(min(a, 3))


def words(layout):
    packed = pack_words(layout.shape) + pack_words([1 << 62]) + pack_words(layout.strides)
    return packed, unpack_words(packed, 24, 2)


@pytest.mark.parametrize("planner", [arithmetic, branches, objects, words])
def test_a_replay_gives_what_the_planner_would(planner, rng):
    counted = Counted(planner)
    for _ in range(1500):
        counted.check(random_layout(rng))
    assert counted.runs < 500 or not IS_ENABLED


def test_the_same_layout_twice_is_not_any_two():
    counted = Counted(lambda a, b: (a is b, a.numel - b.numel))
    for n in range(1, 9):
        counted.check(row_major((n,)), row_major((n,)))
        counted.check(row_major((n,)), row_major((n + 1,)))
    assert counted.runs == 2 or not IS_ENABLED


@traced("factors", "offset")
class Scaled(NamedTuple):
    factors: tuple[int, ...]
    offset: int
    name: str


def test_one_trace_serves_every_value_of_a_traced_field():
    counted = Counted(lambda p, x: (p, math.prod(p.factors) * x.numel + p.offset))
    layout = row_major((3,))
    for n in range(1, 20):
        counted.check(Scaled((n, -n), n, "a"), layout)
        counted.check(Scaled((n,), 0, "a"), layout)
        counted.check(Scaled((n,), 0, "b"), layout)
    assert counted.runs == 3 or not IS_ENABLED
    for offset in 1 << 62, 1 << 64, -1, 0.5:
        counted.check(Scaled((2,), offset, "a"), layout)


@traced("parts")
class Several(NamedTuple):
    parts: tuple[Scaled, ...]


def test_a_traced_field_may_hold_records_with_traced_fields():
    counted = Counted(lambda p: (p, sum(each.offset for each in p.parts), p.parts[0].name))
    for n in range(1, 20):
        counted.check(Several((Scaled((n,), n, "a"), Scaled((), -n, "a"))))
        counted.check(Several((Scaled((n,), n, "b"), Scaled((), 7, "a"))))
        counted.check(Several((Scaled((n, 2), 0, "a"),)))
    assert counted.runs == 3 or not IS_ENABLED


class Table(NamedTuple):
    entries: bytes
    total: int


def test_one_step_may_give_a_record():
    table_of = tracing.one_step(lambda n: Table(bytes(range(n)), sum(range(n))))
    counted = Counted(lambda x: (table := table_of(x.numel), table.total % 2 == 0))
    for n in range(1, 40):
        counted.check(row_major((n,)))
    assert counted.runs == 2 or not IS_ENABLED


def test_an_int_is_not_taken_for_a_layout_of_that_rank():
    counted = Counted(lambda given: getattr(given, "numel", None))
    for given in row_major((3, 4)), row_major((3, 5)), 2, row_major(()), row_major((2, 2, 2)):
        counted.check(given)


@pytest.mark.parametrize("size", [1 << 20, 1 << 21, 3 << 30, 1 << 61, (1 << 63) - 1])
def test_what_overflows_is_left_to_python(size):
    def planner(layout):
        (n,) = layout.shape
        return n + n + n + n + n, n * n * n, n < 1 << 62

    counted = Counted(planner)
    for n in 5, size, 6, size:
        counted.check(row_major((n,)))


def test_errors_are_the_planners_own():
    def planner(layout):
        if layout.numel == 7:
            raise ValueError(f"not {layout.numel}")
        return 100 // (layout.numel - 9)

    counted = Counted(planner)
    counted.check(row_major((5,)))
    with pytest.raises(ValueError, match="not 7"):
        counted.replayed(row_major((7,)))
    with pytest.raises(ZeroDivisionError):
        counted.replayed(row_major((9,)))


UNTRACEABLE = {
    "a key": lambda n: n in {4, 6},
    "a range": lambda n: len(range(n)),
    "a float": lambda n: (n * 0.5, n == 6.0),
    "a function of C": lambda n: math.gcd(n, 6),
    "NumPy": lambda n: int(np.arange(n).sum()),
    "text": lambda n: f"{n}",
    "its type": lambda n: type(n) is int,
    "a long loop": lambda n: sum(n * k for k in range(2000)),
}


@pytest.mark.parametrize("name", UNTRACEABLE)
def test_what_a_tape_cannot_record_is_left_to_python(name):
    counted = Counted(lambda layout: UNTRACEABLE[name](layout.numel))
    for n in range(2, 12):
        counted.check(row_major((n,)))
    assert counted.runs == 10


def test_a_size_that_a_plan_hides_is_not_shared():
    replayed = kinds.remembered(lambda layout: {"size": layout.numel})
    assert [replayed(row_major((n,))) for n in range(1, 9)] == [{"size": n} for n in range(1, 9)]


def test_a_kind_has_a_bounded_number_of_traces():
    traces = []
    counted = Counted(lambda x: traces.append(type(x.numel) is not int) or int(x.numel))
    for n in range(1, 4 * kinds.MOST_TRACES):
        counted.check(row_major((n,)))
    assert sum(traces) == kinds.MOST_TRACES * IS_ENABLED


def test_a_replayed_plan_is_kept_when_it_comes_again():
    counted = Counted(lambda layout: [layout.numel])
    first = row_major((5,))
    assert counted.replayed(first) is counted.replayed(first)
    layouts = [row_major((n,)) for n in range(70_000, 70_100)]
    once, twice, thrice = [list(map(counted.replayed, layouts)) for _ in range(3)]
    assert sum(map(operator.is_, once, twice)) < 30 or not IS_ENABLED
    assert all(map(operator.is_, twice, thrice))


def test_references_are_balanced():
    class Constant:
        pass

    constant, layouts = Constant(), [fresh((n, 7), (1, n)) for n in range(2, 60)]
    replayed = kinds.remembered(lambda x, held: (held, x, partial(print, x.numel, held)))
    before = list(map(sys.getrefcount, layouts))
    assert [plan[1] for plan in map(replayed, layouts, [constant] * len(layouts))] == layouts
    caches.forget_plans()
    gc.collect()
    assert list(map(sys.getrefcount, layouts)) == before
    alive = weakref.ref(constant)
    del constant
    assert alive() is None


@pytest.mark.parametrize("interrupt", [KeyboardInterrupt, TimeoutError, RuntimeError])
def test_an_interrupted_trace_leaves_nothing_behind(interrupt):
    interrupts = [interrupt] * IS_ENABLED

    def planner(layout):
        if interrupts and type(layout.numel) is not int:
            raise interrupts.pop()
        return 2 * layout.numel

    counted = Counted(planner)
    if IS_ENABLED:
        with pytest.raises(interrupt):
            counted.replayed(row_major((3,)))
    for n in range(4, 20):
        counted.check(row_major((n,)))
    assert counted.runs == 2 or not IS_ENABLED


def test_threads_trace_and_replay_together():
    wrong = []

    def work(first):
        for n in range(first, 300, 3):
            x = nt.ones(n, 3)
            if nt.cat([x + x[0], x], 1).sum().item() != 9 * n:
                wrong.append(n)
            if n % 7 == 0:
                caches.forget_plans()

    work(299)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    threads = [threading.Thread(target=work, args=(first,)) for first in (1, 2, 3)]
    try:
        for each in threads:
            each.start()
        for each in threads:
            each.join()
    finally:
        sys.setswitchinterval(interval)
    assert wrong == []

"""`DataLoader`, in its own process and with workers."""

import multiprocessing
import os
import signal
import threading

import pytest

import numbatensor as nt
from numbatensor.utils.data import DataLoader, IterableDataset, get_worker_info
from numbatensor.utils.data._utils import pool

from ..support import finish, run_python, start_python
from . import samples
from .samples import Calls

pytestmark = pytest.mark.filterwarnings(
    "ignore:.*workers will compete", "ignore:.*use of fork.. may lead to deadlocks"
)
forks = pytest.mark.only_on("linux")


def forking(dataset, batch_size=None, **options):
    return DataLoader(dataset, batch_size, num_workers=2, multiprocessing_context="fork", **options)


def lists(batches):
    return [each.tolist() for each in batches]


@pytest.fixture(autouse=True)
def _no_worker_is_left(monkeypatch):
    monkeypatch.setattr(pool, "GRACE_SECONDS", 0.2)
    yield
    assert multiprocessing.active_children() == []


def test_batches(torch):
    DataLoader = torch.utils.data.DataLoader
    torch.manual_seed(0)
    loader = DataLoader(range(7), 2, shuffle=True)
    assert (len(loader), lists(loader)) == (4, [[0, 4], [1, 5], [2, 6], [3]])
    assert (loader.batch_size, loader.num_workers, loader.prefetch_factor) == (2, 0, None)
    assert lists(DataLoader(range(3), 2, drop_last=True)) == [[0, 1]]
    assert list(DataLoader("abc", None, sampler=[2, 0])) == ["c", "a"]
    assert list(DataLoader("abc", batch_sampler=[[2, 0], [1]], collate_fn="".join)) == ["ca", "b"]
    assert torch.utils.data.get_worker_info() is None


def test_a_dataset_that_is_its_own_iterator(torch):
    class Count(torch.utils.data.IterableDataset):
        starts = 0

        def __iter__(self):
            self.starts, self.at = self.starts + 1, 0
            return self

        def __next__(self):
            self.at = (self.at + 1) % 4
            if not self.at:
                raise StopIteration
            return self.at

        def __len__(self):
            return 3

    for drop_last, batches in (False, [[1, 2], [3]]), (True, [[1, 2]]):
        loader = torch.utils.data.DataLoader(Count(), 2, drop_last=drop_last)
        assert (lists(loader), len(loader), loader.dataset.starts) == (batches, len(batches), 1)


@pytest.mark.portable
def test_spawned_workers_give_large_batches_in_order():
    loader = DataLoader(Calls(samples.image), 2, num_workers=2, multiprocessing_context="spawn")
    batches = list(loader)
    assert [each[:, -1].tolist() for each in batches] == [[0, 1], [2, 3], [4, 5]]
    assert batches[0].add_(1)[1, 0] == 2


def test_a_spawned_worker_has_its_parents_stand_in(tmp_path):
    text = "import torch\ndef version(batch): return str(torch.__version__)"
    (tmp_path / "mine.py").write_text(text)
    code = f"""
        import sys, numbatensor
        numbatensor.install_as_torch()
        sys.path.append({str(tmp_path)!r})
        import mine, torch
        options = dict(num_workers=1, multiprocessing_context="spawn", collate_fn=mine.version)
        print(*torch.utils.data.DataLoader([0], **options))
    """
    assert run_python(code).strip().endswith("+numbatensor")


@forks
def test_large_lists_of_indices_do_not_block():
    batches = forking(range(400_000), 100_000, collate_fn=list)
    assert [index for batch in batches for index in batch] == list(range(400_000))


@forks
def test_each_worker_has_its_own_seed():
    def epoch():
        return list(forking(Calls(samples.draws, 2), generator=nt.Generator().manual_seed(0)))

    first, second = epoch()
    assert (first[:4], second[:4]) == ([0, 2, first[2], 1], [1, 2, first[2] + 1, 1])
    assert not {*first[4:]} & {*second[4:]}
    assert epoch() == [first, second]


class Uneven(IterableDataset):
    share = None

    def __iter__(self):
        return iter(self.share)


def take_share(worker):
    get_worker_info().dataset.share = [range(7), range(10, 13)][worker]


@forks
@pytest.mark.parametrize("persistent", [False, True])
def test_workers_take_turns_until_each_stream_ends(persistent):
    loader = forking(Uneven(), 2, worker_init_fn=take_share, persistent_workers=persistent)
    next(iter(loader))  # an epoch that is cut short leaves nothing for the next
    for _ in range(2):
        assert lists(loader) == [[0, 1], [10, 11], [2, 3], [12], [4, 5], [6]]


@forks
def test_persistent_workers_stay_and_are_replaced_if_they_die():
    loader = forking(Calls(samples.pid), persistent_workers=True)
    first = list(loader)
    assert list(loader) == first
    os.kill(first[0], signal.SIGKILL)
    with pytest.raises(RuntimeError, match=f"worker 0 .pid {first[0]}. was killed by signal 9"):
        list(loader)
    assert len({*loader} - {*first}) == 2


@forks
def test_out_of_order_a_slow_sample_holds_back_no_other():
    released = multiprocessing.get_context("fork").Event()
    dataset = Calls(lambda index: index if index or not released.wait() else 0)
    batches = iter(forking(dataset, in_order=False, prefetch_factor=1))
    assert [next(batches) for _ in range(5)] == [1, 2, 3, 4, 5]
    released.set()
    assert list(batches) == [0]


@forks
def test_a_timeout_loses_no_batch():
    released = multiprocessing.get_context("fork").Event()
    batches = iter(forking(Calls(lambda index: released.wait() and index), timeout=0.05))
    with pytest.raises(RuntimeError, match="timed out after 0.05 seconds"):
        next(batches)
    released.set()
    batches._timeout = 0
    assert list(batches) == list(range(6))


class Fussy(Exception):
    def __init__(self, first, second):
        super().__init__(first)


@forks
@pytest.mark.parametrize(
    ("error", "caught"),
    [
        (KeyError("lost"), KeyError),
        (FileNotFoundError(2, "lost"), FileNotFoundError),
        (Fussy("lost", 0), RuntimeError),
        (type("Unnamed", (ValueError,), {})("lost"), ValueError),
    ],
)
def test_an_error_comes_in_its_turn_with_its_traceback(error, caught):
    def troubled_sample(index):
        if index == 1:
            raise error
        return index

    batches = iter(forking(Calls(troubled_sample, 4)))
    assert next(batches) == 0
    with pytest.raises(caught, match=r"(?s)worker 1:\nTraceback.*troubled_sample\n.*lost"):
        next(batches)
    assert list(batches) == [2, 3]


@forks
def test_errors_around_the_dataset_are_passed_on():
    with pytest.raises(ZeroDivisionError, match="worker 0"):
        list(forking(range(2), worker_init_fn=lambda worker: 1 / worker))
    with pytest.raises(TypeError, match="cannot pickle"):
        list(forking(Calls(lambda index: threading.Lock())))


@forks
def test_an_epoch_whose_worker_died_cannot_pass_for_complete():
    batches = iter(forking(Calls(lambda index: os._exit(3) if index == 5 else index)))
    with pytest.raises(RuntimeError, match="worker 1 .* exited unexpectedly with code 3"):
        list(batches)
    assert multiprocessing.active_children() == []
    with pytest.raises(RuntimeError, match="workers were stopped"):
        next(batches)


@forks
def test_dropping_an_iterator_stops_even_a_stuck_worker():
    batches = iter(forking(Calls(lambda index: index and threading.Event().wait())))
    assert (next(batches), len(multiprocessing.active_children())) == (0, 2)
    del batches
    assert multiprocessing.active_children() == []


@forks
def test_workers_outlast_the_thread_that_started_them():
    started = []
    thread = threading.Thread(target=lambda: started.append(iter(forking(range(20)))))
    thread.start()
    thread.join()
    assert list(started[0]) == list(range(20))


STUCK = """
import multiprocessing, os, sys, threading, time
from numbatensor.utils.data import DataLoader, _utils
_utils.pool.GRACE_SECONDS = 0.2

def main():
    options = dict(collate_fn=time.sleep, num_workers=2, multiprocessing_context=sys.argv[1])
    batches = iter(DataLoader([0, 0, 600, 600], None, **options))
    next(batches), next(batches)
    wait = _utils.pool.wait

    def announce(*arguments):  # from within the loader, so that a signal finds it there
        _utils.pool.wait = wait
        print(*[each.pid for each in multiprocessing.active_children()], flush=True)
        return wait(*arguments)

    _utils.pool.wait = announce
    try:
        next(batches)
    except KeyboardInterrupt:
        print(len(multiprocessing.active_children()))

if sys.argv[2] == "thread":
    threading.Thread(target=main).start()
else:
    main()
"""


@forks
@pytest.mark.parametrize(
    ("method", "caller"), [("fork", "main"), ("fork", "thread"), ("forkserver", "main")]
)
def test_no_worker_outlives_a_killed_parent(method, caller):
    parent = start_python(STUCK, method, caller)
    assert len(parent.stdout.readline().split()) == 2
    parent.kill()
    parent.communicate(timeout=60)  # its pipes end only when the workers, which share them, do
    assert parent.returncode == -signal.SIGKILL


@forks
def test_an_interrupt_stops_the_workers_quietly():
    restored = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    parent = start_python(restored + STUCK, "fork", "main", PYTHONWARNINGS="ignore")
    for pid in [*map(int, parent.stdout.readline().split()), parent.pid]:  # as a terminal does
        os.kill(pid, signal.SIGINT)
    assert finish(parent) == ("0\n", "")

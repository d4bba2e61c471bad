"""What saving and loading do to the disk and to memory, in both formats."""

import errno
import gc
import io
import os
import signal
import stat
import sys
import tempfile
import threading
import tracemalloc
import zipfile
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import pytest

import numbatensor as nt
from numbatensor._serialization import zip_writer
from numbatensor._serialization.mapping import is_mapped

from ..files import loaded
from ..support import finish, run_python, start_python

MIB = 1 << 20
load_mapped = partial(nt.load, mmap=True)
pytestmark = pytest.mark.portable
on_linux, on_unix = pytest.mark.only_on("linux"), pytest.mark.only_on("linux", "darwin")


@pytest.fixture(params=["save", "safetensors.save_file"])
def saver(request):
    return request.param


@pytest.fixture
def save(saver):
    return nt.save if saver == "save" else nt.safetensors.save_file


@pytest.fixture
def path(tmp_path):
    return tmp_path / "weights"


def resident_mib(path):
    """How much of a file this process has in memory, or None if it is not mapped."""
    after = Path("/proc/self/smaps").read_text().split(str(path))[1:]
    return sum(int(each.split("Rss:")[1].split()[0]) for each in after) / 1024 if after else None


@on_linux
def test_only_the_tensors_in_use_take_memory(save, path):
    save({name: nt.ones(32 * MIB, dtype=nt.uint8) for name in "abc"}, path)
    tensors = load_mapped(path)
    assert resident_mib(path) == 0
    half = tensors.pop("b")[::2]
    assert half.numpy().all()
    assert 0 < resident_mib(path) < 40  # the system may take clean pages back at any time
    del half
    assert resident_mib(path) < 8
    del tensors
    assert resident_mib(path) is None


def test_writes_reach_neither_the_file_nor_are_lost_with_a_neighbour(save, path):
    save({name: nt.zeros(5000) for name in "abc"}, path)
    before, tensors = path.read_bytes(), load_mapped(path)
    for name in "abc":
        tensors[name].fill_(7)
    del tensors["b"]
    assert tensors["a"].tolist() == tensors["c"].tolist() == [7] * 5000
    assert path.read_bytes() == before


@pytest.mark.parametrize("size", [9, 9000])
def test_a_mapped_tensor_outlasts_the_finalisers_of_its_garbage_cycle(save, path, size):
    def suspended(holder):
        try:
            yield
        finally:
            seen.append(holder[0].tolist())
            revived.append(holder[0])

    seen, revived = [], []
    save({"a": nt.zeros(size)}, path)
    holder = [load_mapped(path)["a"].fill_(7)]
    holder.append(suspended(holder))
    next(holder[1])
    del holder
    gc.collect()
    assert seen == [revived[0].tolist()] == [[7] * size]
    assert is_mapped(path.stat())
    revived.clear()
    assert not is_mapped(path.stat())


@on_linux
def test_a_mapping_holds_no_file_descriptor(save, path):
    save({"a": nt.ones(1)}, path)
    before = len(os.listdir("/proc/self/fd"))
    kept = [load_mapped(path) for _ in range(20)]
    assert len(os.listdir("/proc/self/fd")) <= before
    assert kept[-1]["a"].item() == 1


@on_unix
def test_saving_over_a_file_that_is_mapped(save, path):
    save({"a": nt.arange(9000), "b": nt.arange(9000)}, path)
    old = load_mapped(path)
    save({"a": old["a"][::-1]}, path)
    assert old["b"].tolist() == load_mapped(path)["a"].tolist()[::-1] == list(range(9000))


@pytest.mark.only_on("win32")
def test_a_mapped_file_is_replaced_only_once_its_tensors_are_dropped(save, path):
    save({"a": nt.arange(9000)}, path)
    mapped = load_mapped(path)
    copies = {"b": mapped["a"].clone()}
    with pytest.raises(OSError, match="clone and drop them first"):
        save(copies, path)
    del mapped
    save(copies, path)
    assert nt.load(path)["b"].tolist() == list(range(9000))


def test_saving_over_a_file(save, path):
    for name in "ab":
        save({name: nt.arange(3)}, path)
    assert (list(nt.load(path)), list(path.parent.iterdir())) == (["b"], [path])


def test_a_draft_of_many_stretches(save, path):
    tensors = {"a": nt.arange(3), "b": nt.arange(MIB + 5), "c": nt.arange(7)}
    save(tensors, path)
    found = nt.load(path)
    assert all(nt.equal(found[name], tensors[name]) for name in tensors)


def test_the_whole_draft_is_synced_before_it_replaces_the_file(save, path, monkeypatch):
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda d: synced.append((os.fstat(d).st_size, path.read_bytes()))
    )
    path.write_bytes(b"old")
    save({"a": nt.arange(3)}, path)
    assert synced[-1] == (path.stat().st_size, b"old")


def test_of_new_files_only_checkpoints_wait_for_the_disk(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda _: synced.append(os.listdir(tmp_path)))
    nt.safetensors.save_file({"a": nt.arange(3)}, tmp_path / "export")
    assert synced == []
    nt.save({"a": nt.arange(3)}, tmp_path / "checkpoint")
    assert ["checkpoint" in names for names in synced] == [False]


@pytest.mark.parametrize(("code", "is_saved"), [(errno.EIO, False), (errno.EINVAL, True)])
def test_a_sync_that_fails_or_is_not_supported(save, path, monkeypatch, code, is_saved):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    path.write_bytes(b"old")
    with nullcontext() if is_saved else pytest.raises(OSError, match="weights"):
        save({}, path)
    assert (path.read_bytes() != b"old", list(path.parent.iterdir())) == (is_saved, [path])


def test_dropping_mapped_tensors_runs_no_python_code(save, path):
    save({name: nt.ones(9000) for name in "ab"}, path)
    tensors, events = load_mapped(path), []
    sys.setprofile(lambda frame, event, _: events.append((event, frame.f_code.co_name)))
    del tensors
    sys.setprofile(None)
    assert [name for event, name in events if event == "call"] == []


@on_unix
def test_no_ctrl_c_is_lost_among_mapped_loads(save, path):
    code = """
        import random, signal, sys, numbatensor as nt
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        random.seed(0)
        nt.load(sys.argv[1], mmap=True)
        lost = 0
        for _ in range(1000):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 1e-3))
                while signal.getitimer(signal.ITIMER_REAL)[0]:
                    nt.load(sys.argv[1], mmap=True)
                for _ in range(100):
                    nt.load(sys.argv[1], mmap=True)
                lost += 1
            except KeyboardInterrupt:
                pass
        print(lost)
    """
    save({name: nt.ones(9000) for name in "ab"}, path)
    assert run_python(code, path) == "0\n"


@on_unix
@pytest.mark.parametrize("make", [tempfile.TemporaryFile, tempfile.NamedTemporaryFile])
@pytest.mark.parametrize("old", [b"", b"old" * 9000], ids=["empty", "full"])
def test_a_descriptor_is_written_to(save, tmp_path, make, old):
    with make(dir=tmp_path) as file:
        os.pwrite(file.fileno(), old, 0)
        before = list(tmp_path.iterdir())
        save({"a": nt.arange(3)}, f"/dev/fd/{file.fileno()}")
        file.seek(0)
        assert loaded(file.read())["a"].tolist() == [0, 1, 2]
        assert list(tmp_path.iterdir()) == before


@on_unix
def test_a_full_disk_leaves_the_file_behind_a_descriptor_whole(saver, path):
    code = f"""
        import resource, sys, numbatensor as nt
        large = nt.empty(1 << 20)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
        with open(sys.argv[1], "r+b") as file:
            try:
                nt.{saver}(dict(a=large), "/dev/fd/" + str(file.fileno()))
            except OSError as error:
                print(error.errno)
    """
    path.write_bytes(b"old")
    assert (int(run_python(code, path)), path.read_bytes()) == (errno.EFBIG, b"old")


@on_unix
def test_a_draft_behind_a_descriptor_moves_over_itself(save, path):
    path.write_bytes(b"old")
    with path.open("r+b") as file:
        save({"a": nt.arange(MIB + 5)}, f"/dev/fd/{file.fileno()}")
    assert nt.load(path)["a"].equal(nt.arange(MIB + 5))


def test_a_stream_that_would_block_is_not_left_short_in_silence(save):
    class Full(io.RawIOBase):
        def write(self, data):
            return None

    with pytest.raises(BlockingIOError, match="the stream is full"):
        save({"a": nt.arange(3)}, Full())


@on_linux
def test_a_link_to_a_descriptor_is_not_overwritten_while_it_is_mapped(save, path):
    with tempfile.TemporaryFile(dir=path.parent) as file:
        path.symlink_to(f"/dev/fd/{file.fileno()}")
        save({"a": nt.arange(9000)}, path)
        mapped = load_mapped(path)
        with pytest.raises(OSError, match="clone and drop them first"):
            save({}, path)
        assert mapped.pop("a").tolist() == list(range(9000))
        save({}, path)
        assert loaded(file.read()) == {}


@on_unix
def test_an_empty_file_that_is_held_open_is_written_to(save, tmp_path):
    with tempfile.NamedTemporaryFile(dir=tmp_path) as file:
        save({"a": nt.arange(3)}, file.name)
        assert loaded(file.read())["a"].tolist() == [0, 1, 2]


@on_linux
@pytest.mark.parametrize("old", [{}, {"weights": b"old"}], ids=["new", "replacing"])
def test_a_killed_save_leaves_no_draft(saver, path, old):
    code = f"""
        import resource, signal, sys, numbatensor as nt
        nt.{saver}(dict(a=nt.empty(1 << 20)), "/dev/null")
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
        nt.{saver}(dict(a=nt.empty(1 << 20)), sys.argv[1])
    """
    if old:
        path.write_bytes(old[path.name])
    finish(start_python(code, path), -signal.SIGXFSZ)
    assert {each.name: each.read_bytes() for each in path.parent.iterdir()} == old


@on_unix
@pytest.mark.parametrize("missing", ["hard links", "unnamed files"])
def test_saving_on_a_plainer_file_system(save, path, monkeypatch, missing):
    def refuse(*args, **kwargs):
        raise OSError(errno.EPERM, "no hard links")

    monkeypatch.setattr(os, "link", refuse)
    if missing == "unnamed files":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    path.write_bytes(b"old")
    path.chmod(0o640)
    save({"a": nt.arange(9000)}, path)
    assert nt.load(path)["a"].tolist() == list(range(9000))
    assert (stat.S_IMODE(path.stat().st_mode), list(path.parent.iterdir())) == (0o640, [path])


@on_unix
@pytest.mark.parametrize("old", [b"", b"old"])
def test_a_full_disk_leaves_the_old_file_whole(saver, path, old):
    code = f"""
        import resource, sys, numbatensor as nt
        large = nt.empty(1 << 20)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
        try:
            nt.{saver}(dict(a=large), sys.argv[1])
        except OSError as error:
            print(error.filename)
    """
    path.write_bytes(old)
    assert run_python(code, path).strip() == str(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (old, [path])


@on_unix
def test_links_and_permissions_are_kept(save, path):
    link, ordinary = path.with_name("link"), path.with_name("ordinary")
    link.symlink_to(path.name)
    ordinary.touch()
    save({}, link)
    assert path.stat().st_mode == ordinary.stat().st_mode
    path.chmod(0o640)
    save({"a": nt.ones(1)}, link)
    assert (link.is_symlink(), stat.S_IMODE(path.stat().st_mode)) == (True, 0o640)
    assert list(nt.load(path)) == ["a"]


def test_a_write_protected_file_is_not_replaced(save, path, monkeypatch):
    path.write_bytes(b"old")
    path.chmod(0o444)
    if os.access(path, os.W_OK):  # root may write anything
        monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(PermissionError):
        save({}, path)
    assert path.read_bytes() == b"old"


def test_a_missing_folder_is_named(save, path):
    with pytest.raises(FileNotFoundError, match=r"weights\W+inner"):
        save({}, path / "inner")


@on_unix
def test_a_pipe_is_written_to_and_not_replaced(save, path):
    os.mkfifo(path)
    writer = threading.Thread(target=save, args=({"a": nt.arange(3)}, path))
    writer.start()
    assert loaded(path.read_bytes())["a"].tolist() == [0, 1, 2]
    writer.join()
    assert path.is_fifo()


def test_saving_gathers_a_piece_at_a_time(save, path):
    reversed_rows = nt.ones(64, MIB, dtype=nt.uint8)[::-1].expand(2, 64, MIB)
    save({"a": reversed_rows[:, :2]}, path)  # loads the kernel
    nt.empty_cache()
    tracemalloc.start()
    try:
        save({"a": reversed_rows}, path)
        assert tracemalloc.get_traced_memory()[1] < 40 * MIB
    finally:
        tracemalloc.stop()


@on_unix
def test_saving_and_dropping_while_python_exits(saver, path):
    code = f"""
        import atexit, sys, numbatensor as nt
        nt.{saver}(dict(a=nt.zeros(1 << 20)), sys.argv[1])
        kept = nt.load(sys.argv[1], mmap=True)
        atexit.register(nt.{saver}, dict(b=kept["a"]), sys.argv[1])
    """
    run_python(code, path)
    assert list(nt.load(path)) == ["b"]


def test_zip64_fields(path, monkeypatch):
    monkeypatch.setattr(zip_writer, "_ZIP64_FROM", 500)
    nt.save([nt.arange(100), nt.arange(3)], path)
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None
    assert [each[-1].item() for each in nt.load(path)] == [99, 2]


class SparseFile:
    """It leaves holes for large writes, which in this test are all zeros."""

    def __init__(self, file):
        self.file = file

    def write(self, data):
        if len(data) < MIB:
            self.file.write(data)
        else:
            self.file.seek(len(data), os.SEEK_CUR)


def save_past_4_gib(save, path):
    with path.open("wb") as file:
        tensors = {"a": nt.zeros(4097 * MIB, dtype=nt.uint8), "b": nt.arange(3, dtype=nt.uint8)}
        save(tensors, SparseFile(file))


@on_unix
def test_a_file_past_4_gib(save, path):
    save_past_4_gib(save, path)
    found = load_mapped(path)
    assert (len(found["a"]), found["a"][-1].item()) == (4097 * MIB, 0)
    assert found["b"].tolist() == [0, 1, 2]

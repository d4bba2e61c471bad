"""What saving and loading do to the disk and to memory, in both formats."""

import os
import stat
import threading
import tracemalloc
import zipfile
from functools import partial
from pathlib import Path

import pytest

import numbatensor as nt
from numbatensor._files import zip_writer

from .files import loaded
from .support import run_python

MIB = 1 << 20
load_mapped = partial(nt.load, mmap=True)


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


def test_only_the_tensors_in_use_take_memory(save, path):
    save({name: nt.ones(32 * MIB, dtype=nt.uint8) for name in "abc"}, path)
    tensors = load_mapped(path)
    assert resident_mib(path) == 0
    half = tensors.pop("b")[::2]
    assert half.numpy().all()
    assert 32 <= resident_mib(path) < 40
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


def test_a_mapping_holds_no_file_descriptor(save, path):
    save({"a": nt.ones(1)}, path)
    before = len(os.listdir("/proc/self/fd"))
    kept = [load_mapped(path) for _ in range(20)]
    assert len(os.listdir("/proc/self/fd")) <= before
    assert kept[-1]["a"].item() == 1


def test_saving_over_a_file_that_is_mapped(save, path):
    save({"a": nt.arange(9000), "b": nt.arange(9000)}, path)
    old = load_mapped(path)
    save({"a": old["a"][::-1]}, path)
    assert old["b"].tolist() == load_mapped(path)["a"].tolist()[::-1] == list(range(9000))


def test_a_full_disk_leaves_the_old_file_whole(saver, path):
    code = f"""
        import resource, sys, numbatensor as nt
        large = nt.empty(1 << 20)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
        try:
            nt.{saver}(dict(a=large), sys.argv[1])
        except OSError as error:
            print(error.filename)
    """
    path.write_bytes(b"old")
    assert run_python(code, path).strip() == str(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"old", [path])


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
    if os.geteuid() == 0:  # who may write anything
        monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(PermissionError):
        save({}, path)
    assert path.read_bytes() == b"old"


def test_a_missing_folder_is_named(save, path):
    with pytest.raises(FileNotFoundError, match="weights/inner"):
        save({}, path / "inner")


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


def test_a_file_past_4_gib(save, path):
    save_past_4_gib(save, path)
    found = load_mapped(path)
    assert (len(found["a"]), found["a"][-1].item()) == (4097 * MIB, 0)
    assert found["b"].tolist() == [0, 1, 2]

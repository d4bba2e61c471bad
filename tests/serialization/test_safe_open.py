"""`safe_open` reads what is asked for, when it is asked for, into memory of its own."""

import gc
import io
import json
import os
import shutil
import tempfile
import tracemalloc
import zipfile

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._serialization import deferred
from numbatensor._serialization.input_file import InputFile
from numbatensor._serialization.limits import BadFile
from numbatensor._serialization.mapping import is_mapped
from numbatensor.safetensors import safe_open, save, save_file

from ..files import described, members_of, saved, views, zipped
from ..forging import FORMS, Storage, as_zip, tensor, view

pytestmark = pytest.mark.portable
on_linux, on_unix = pytest.mark.only_on("linux"), pytest.mark.only_on("linux", "darwin")
either_backend = pytest.mark.parametrize("backend", ["pread", "mmap"])
WRITERS = {
    "safetensors": save,
    "zip": saved,
    "deflated": lambda tensors: zipped(members_of(saved(tensors)), zipfile.ZIP_DEFLATED),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "weights"


@pytest.fixture
def bytes_read(monkeypatch):
    """The size of each read of tensors' bytes."""
    sizes, read_into = [], InputFile.read_into

    def count(file, targets, offset):
        sizes.append(sum(map(len, targets)))
        read_into(file, targets, offset)

    monkeypatch.setattr(InputFile, "read_into", count)
    return sizes


def every_way_to_read(file):
    return [
        lambda: file.get_tensor("a"),
        lambda: file.get_tensors()["a"],
        lambda: file.get_slice("a")[:],
        lambda: file.get_slice("a")[...],
        lambda: file.get_slice("a")[::-1],
        lambda: file.get_slice("a")[list(range(9000))],
    ]


@either_backend
@pytest.mark.parametrize("framework", ["pt", "numpy"])
@pytest.mark.parametrize("form", [*WRITERS, "big-endian"])
def test_results_share_no_memory(form, framework, backend, path):
    ones = np.ones(9000, np.int64)
    if form == "big-endian":
        path.write_bytes(as_zip({"a": tensor(ones.byteswap(), "int64")}, byteorder=b"big"))
    else:
        noise = nt.from_numpy(np.random.default_rng(0).random(999))  # so that it may be deflated
        path.write_bytes(WRITERS[form]({"a": nt.from_numpy(ones), "b": noise}))
    kept = []
    with safe_open(path, framework, backend=backend) as file:
        for read in every_way_to_read(file) * 2:
            kept.append(read())
            kept[-1] *= 10
    del kept[::2]
    assert [each.tolist() for each in kept] == [[10] * 9000] * 6


@pytest.mark.parametrize("backend", [{}, {"backend": "pread"}, {"backend": "mmap"}], ids=str)
def test_only_the_mmap_backend_maps(backend, path):
    save_file({"a": nt.ones(9)}, path)
    for read in nt.safetensors.load_file, lambda *a, **k: safe_open(*a, **k).get_tensors():
        found = read(path, **backend)
        assert is_mapped(path.stat()) == (backend == {"backend": "mmap"})
        assert found.pop("a").tolist() == [1] * 9


def random_key(rng, shape):
    def item(size):
        ends = [rng.choice([None, rng.randint(-size - 1, size + 1)]) for _ in "ab"]
        picks = [rng.randrange(-size, size) for _ in range(2)]
        basic = [slice(None), slice(*ends), slice(*ends, rng.choice([2, 5, -1, -3])), picks[0]]
        others = [np.int64(picks[0]), picks, nt.tensor(picks[0]), np.array([picks], np.int32)]
        return rng.choice([*basic * 3, *others, nt.arange(size) % 2 == 0][: -1 if key else None])

    key = []
    for size in shape[: rng.randint(0, len(shape))]:
        key.append(item(size))
    if key and isinstance(key[0], nt.Tensor) and key[0].dtype is nt.bool:
        del key[1:]
    return (*key, *rng.choice([(), (), (None,), (...,)]))


@pytest.mark.parametrize("form", WRITERS)
def test_slices_are_those_of_the_tensor(form, rng, path, monkeypatch):
    monkeypatch.setattr(deferred, "MAX_SPAN_BYTES", 500)
    monkeypatch.setattr(deferred, "SKIP_GAPS_ABOVE_BYTES", 60)
    base = nt.arange(7 * 9 * 11, dtype=nt.int32).view(7, 9, 11)
    tensors = {"a": base, "b": base.permute(2, 0, 1)[1:], "c": base[3, :, 2], "d": base[1, 2, 3]}
    path.write_bytes(WRITERS[form](tensors))
    with safe_open(path) as file:
        for _ in range(300):
            name = rng.choice("aabbcd")
            key = random_key(rng, tensors[name].shape)
            assert described(file.get_slice(name)[key]) == described(tensors[name][key]), key
        for key in 7, -8, [7], (0, 0, 0, 0):
            with pytest.raises(IndexError):
                file.get_slice("a")[key]


@either_backend
def test_views_of_one_storage(backend, path):
    tensors = dict(zip("abcdefgh", views(nt.arange(6.0).view(2, 3))))
    nt.save(tensors, path)
    with safe_open(path, backend=backend) as file:
        for name, found in file.get_tensors().items():
            assert described(found) == described(file.get_tensor(name)) == described(tensors[name])


@pytest.mark.parametrize("form", ["legacy", "tar"])
def test_a_part_of_a_storage_in_an_old_shard(form, path):
    path.write_bytes(FORMS[form]({"a": view(Storage(np.arange(9), "cpu", (2, 6)), 1, (3,), (2,))}))
    index = path.with_name("index.json")
    index.write_text(json.dumps({"weight_map": {"a": path.name}}))
    with safe_open(index) as file:
        assert (file.get_tensor("a").tolist(), file.get_slice("a")[1].item()) == ([3, 5, 7], 5)


@pytest.mark.parametrize(
    ("key", "most_rows"),
    [(5, 1), (np.int64(5), 1), (np.s_[3:5], 2), (np.s_[::100, :9], 11), ([900, 3, -124], 2)],
    ids=str,
)
def test_only_what_is_asked_for_is_read(key, most_rows, path, bytes_read):
    save_file({name: nt.ones(1024, 4096, dtype=nt.uint8) for name in "ab"}, path)
    with safe_open(path) as file:
        assert bytes_read == []
        assert file.get_slice("b")[key].numpy().all()
        assert 0 < sum(bytes_read) <= most_rows * 4096


def test_a_crc_is_checked_only_for_the_first_slice(path, bytes_read):
    nt.save({"a": nt.arange(9000)}, path)
    rows = safe_open(path).get_slice("a")
    bytes_read.clear()
    assert [rows[5].item(), rows[6].item()] == [5, 6]
    assert bytes_read == [72_000, 8]


def test_a_column_is_gathered_in_little_memory(path, monkeypatch):
    monkeypatch.setattr(deferred, "MAX_SPAN_BYTES", 1 << 18)
    save_file({"a": nt.ones(2048, 4096, dtype=nt.uint8)}, path)
    columns = safe_open(path).get_slice("a")
    columns[:, :1024]  # loads the kernel
    nt.empty_cache()
    tracemalloc.start()
    try:
        assert columns[:, :1024].numpy().all()
        assert tracemalloc.get_traced_memory()[1] < 4 << 20
    finally:
        tracemalloc.stop()


def truncate(path, other):
    os.truncate(path, 200)


def rewrite(path, other):
    path.write_bytes(other.read_bytes())


def copy_with_its_times(path, other):
    shutil.copy2(other, path)


@either_backend
@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize(
    "change", [truncate, rewrite, pytest.param(copy_with_its_times, marks=on_unix)]
)
def test_a_file_that_changes_while_it_is_open(change, form, backend, path):
    other = path.with_name("other")
    for each, first in (path, 0), (other, 1):
        each.write_bytes(WRITERS[form]({"a": nt.arange(first, first + 9000)}))
    os.utime(other, ns=(0, path.stat().st_mtime_ns))
    with safe_open(path, backend=backend) as file:
        change(path, other)
        for read in every_way_to_read(file):
            with pytest.raises(BadFile, match=r"weights': it was truncated or rewritten"):
                read()


@on_unix
@pytest.mark.parametrize(
    "change",
    [
        lambda path: save_file({"a": nt.zeros(9000)}, path),
        lambda path: path.unlink(),
        lambda path: path.rename(path.with_name("moved")),
        lambda path: path.chmod(0o400),
        lambda path: os.link(path, path.with_name("link")),
    ],
    ids=["replaced", "deleted", "moved", "protected", "linked"],
)
def test_an_open_file_keeps_its_contents(change, path):
    save_file({"a": nt.ones(9000)}, path)
    with safe_open(path) as file:
        change(path)
        assert [read().tolist() for read in every_way_to_read(file)] == [[1] * 9000] * 6


def test_file_objects_that_change_while_they_are_open(tmp_path):
    old, new = save({"a": nt.ones(9)}), save({"a": nt.zeros(9)})
    buffer = io.BytesIO(old)
    file = safe_open(buffer)
    buffer.write(new)
    assert file.get_tensor("a").tolist() == [1] * 9
    with tempfile.NamedTemporaryFile(dir=tmp_path, buffering=0) as wrapper:
        wrapper.write(old)
        wrapper.seek(0)
        file = safe_open(wrapper)
        wrapper.seek(0)
        wrapper.write(new)
        with pytest.raises(BadFile, match="rewritten"):
            file.get_tensor("a")


@on_linux
def test_the_file_closes_with_its_last_user(path):
    def is_open():
        descriptors = [f"/proc/self/fd/{each}" for each in os.listdir("/proc/self/fd")]
        return str(path) in map(os.path.realpath, descriptors)

    nt.save({"a": nt.ones(9)}, path)
    with safe_open(path) as file:
        whole, part = file.get_tensor("a"), file.get_slice("a")
    assert is_open()
    del part
    assert not is_open()
    assert whole.tolist() == [1] * 9


def test_a_finaliser_in_a_garbage_cycle_can_still_read(path):
    def suspended(holder):
        try:
            yield
        finally:
            seen.append(holder[0].get_tensor("a").tolist())

    seen = []
    save_file({"a": nt.ones(9)}, path)
    holder = [safe_open(path)]
    holder.append(suspended(holder))
    next(holder[1])
    del holder
    gc.collect()
    assert seen == [[1] * 9]

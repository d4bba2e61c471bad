"""Files are read unless a mapping is asked for, on all threads, and their CRCs are checked."""

import gzip
import io
import json
import os
import re
import threading
import zipfile
import zlib

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._serialization import regions
from numbatensor._serialization.crc import append_crc
from numbatensor._serialization.limits import BadFile

from ..files import loaded, members_of, saved, zipped
from ..forging import FORMS, Name, as_zip, tensor

pytestmark = pytest.mark.portable
needs_preadv = pytest.mark.skipif(not hasattr(os, "preadv"), reason="one thread reads here")
STORED, DEFLATED = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED


@pytest.fixture
def path(tmp_path):
    return tmp_path / "weights"


@pytest.fixture
def small_batches(monkeypatch):
    """Three threads share even a small file."""
    monkeypatch.setattr(regions, "MIN_BATCH_BYTES", 256)
    monkeypatch.setattr(regions, "MAX_BATCH_BYTES", 4096)
    monkeypatch.setattr(regions, "_INFLATE_STEP_BYTES", 700)
    monkeypatch.setattr(regions, "get_num_threads", lambda: 3)


def random_tensors(rng, sizes):
    return {
        f"w{index}": nt.from_numpy(np.frombuffer(rng.randbytes(size), np.uint8).copy())
        for index, size in enumerate(sizes)
    }


def contents(tensors):
    return {name: each.numpy().tobytes() for name, each in tensors.items()}


def flip_bit(data, position, bit=0):
    return data[:position] + bytes([data[position] ^ 1 << bit]) + data[position + 1 :]


def without_crcs(data):
    """The archive as PyTorch writes it after `set_crc32_options(False)`."""
    start = data.index(b"PK\1\2")
    blank = re.sub(rb"(?s)(PK\x01\x02.{12}).{4}", lambda found: found[1] + bytes(4), data[start:])
    return data[:start] + blank


def test_a_file_can_be_rewritten_from_its_own_tensors(path):
    nt.safetensors.save_file({"a": nt.arange(9000)}, path)
    tensors = nt.safetensors.load_file(path)
    with path.open("wb") as file:
        file.write(nt.safetensors.save(tensors))
    assert nt.safetensors.load_file(path)["a"].tolist() == list(range(9000))


@pytest.mark.parametrize("load", [nt.load, nt.safetensors.load_file])
@pytest.mark.parametrize("form", [*FORMS, "safetensors"])
@pytest.mark.parametrize("is_shard", [False, True])
def test_tensors_do_not_depend_on_their_file(load, form, is_shard, path):
    if form == "safetensors":
        nt.safetensors.save_file({"a": nt.ones(9000)}, path)
    else:
        path.write_bytes(FORMS[form]({"a": tensor([1] * 9000)}))
    index = path.with_name("index.json")
    index.write_text(json.dumps({"weight_map": {"a": path.name}}))
    found = load(index if is_shard else path)
    with path.open("r+b") as file:
        file.write(bytes(path.stat().st_size))
    assert found["a"].tolist() == [1] * 9000


def test_crcs_are_joined(rng):
    for _ in range(50):
        first, second = (rng.randbytes(rng.choice([0, 1, 64, rng.randrange(9999)])) for _ in "ab")
        joined = append_crc(zlib.crc32(first), zlib.crc32(second), len(second))
        assert joined == zlib.crc32(first + second)


@pytest.mark.parametrize("form", ["zip", "deflated", "safetensors"])
def test_tensors_of_any_sizes_arrive_whole(form, rng, path, small_batches):
    sizes = [rng.choice([0, 1, 255, 4096, 4097, rng.randrange(40_000)]) for _ in range(40)]
    tensors = random_tensors(rng, sizes)
    data = nt.safetensors.save(tensors) if form == "safetensors" else saved(tensors)
    path.write_bytes(zipped(members_of(data), DEFLATED) if form == "deflated" else data)
    with path.open("rb") as buffered, path.open("rb", buffering=0) as raw:
        for file in path, buffered, raw, io.BytesIO(path.read_bytes()):
            assert contents(nt.load(file)) == contents(tensors)


def test_more_small_tensors_than_one_system_call_takes(rng, path):
    tensors = random_tensors(rng, [3] * 1200)
    nt.save(tensors, path)
    assert contents(nt.load(path)) == contents(tensors)


def test_a_member_that_inflates_a_long_way(small_batches, rng):
    tensors = {"zeros": nt.zeros(20_000, dtype=nt.uint8), **random_tensors(rng, [999])}
    assert contents(loaded(zipped(members_of(saved(tensors)), DEFLATED))) == contents(tensors)


def test_a_file_object_is_not_read_through_its_descriptor(path):
    path.write_bytes(gzip.compress(saved(nt.arange(9000))))
    with gzip.open(path) as file:
        assert nt.load(file).tolist() == list(range(9000))


@needs_preadv
def test_reads_that_stop_short_are_resumed(rng, path, monkeypatch):
    def read_a_little(descriptor, targets, offset):
        return preadv(descriptor, [targets[0][: rng.choice([7, 300])]], offset)

    preadv = os.preadv
    monkeypatch.setattr(os, "preadv", read_a_little)
    tensors = random_tensors(rng, [7, 300, 1000, 1])
    nt.save(tensors, path)
    assert contents(nt.load(path)) == contents(tensors)


@needs_preadv
@pytest.mark.parametrize("sizes", [[50_000], [100] * 300], ids=["one huge", "many small"])
@pytest.mark.parametrize(("module", "step"), [(os, "preadv"), (zlib, "crc32")])
def test_all_threads_read_and_check(sizes, module, step, rng, path, small_batches, monkeypatch):
    """Each thread waits in its first step on the tensors until the other two have come as far."""
    tensors = random_tensors(rng, sizes)
    nt.save(tensors, path)
    meeting, threads, original = threading.Barrier(3), set(), getattr(module, step)

    def meet(*args):
        if threading.get_ident() not in threads:
            threads.add(threading.get_ident())
            meeting.wait(60)
        return original(*args)

    with nt.safetensors.safe_open(path) as file:
        monkeypatch.setattr(module, step, meet)
        assert contents(file.get_tensors()) == contents(tensors)
    assert len(threads) >= 3


@pytest.mark.parametrize("compression", [STORED, DEFLATED])
@pytest.mark.parametrize("size", [1, 300, 20_000])
def test_a_flipped_bit_names_its_member(compression, size, rng, path, small_batches):
    tensors = random_tensors(rng, [50, size, 50])
    good = zipped(members_of(saved(tensors)), compression)
    with zipfile.ZipFile(io.BytesIO(good)) as archive:
        member = archive.getinfo("x/data/1")
    start = member.header_offset + 30 + len(member.filename)
    stop = start + member.compress_size
    # The ends of a deflated stream have bits that mean nothing.
    positions = [start, stop - 1, rng.randrange(start, stop)] if compression == STORED else []
    for position in [*positions, (start + stop - 1) // 2]:
        path.write_bytes(flip_bit(good, position, rng.randrange(8)))
        for load in (
            lambda: nt.load(path),
            lambda: nt.load(path, map_location=lambda storage, _: storage),
            lambda: loaded(path.read_bytes()),
            lambda: nt.safetensors.load_file(path),
            lambda: nt.safetensors.safe_open(path).get_tensor("w1"),
            lambda: nt.safetensors.safe_open(path).get_tensors(),
            lambda: nt.safetensors.safe_open(path).get_slice("w1")[:1],
        ):
            with pytest.raises(BadFile, match="member 'x/data/1' is damaged"):
                load()
        assert nt.safetensors.safe_open(path).get_tensor("w2").equal(tensors["w2"])


def test_a_flipped_bit_in_a_script_a_big_endian_file_or_a_shard(path):
    weights = {"w": tensor([0x5A] * 99, "uint8")}
    script = as_zip(Name("__torch__.Net")(state=weights), **{"constants.pkl": b""})
    index = path.with_name("index.json")
    index.write_text(json.dumps({"weight_map": {"w": path.name}}))
    for good, name in (
        (script, path),
        (as_zip(weights, byteorder=b"big"), path),
        (as_zip(weights), index),
    ):
        path.write_bytes(flip_bit(good, good.index(b"Z" * 99)))
        with pytest.raises(BadFile, match=r"weights'.*'x/data/0'"):
            nt.load(name, weights_only=False)


@pytest.mark.parametrize("compression", [STORED, DEFLATED])
def test_crcs_that_the_writer_left_out(compression):
    data = without_crcs(zipped(members_of(saved(nt.arange(500))), compression))
    assert loaded(data).tolist() == list(range(500))


@pytest.mark.parametrize(("size", "phrase"), [(99, "to 99 bytes"), (101, "to more than 100")])
def test_a_member_that_inflates_to_another_size(size, phrase):
    members = members_of(saved(nt.ones(100, dtype=nt.uint8)))
    data = zipped({"data.pkl": members["data.pkl"], "data/0": bytes(size)}, DEFLATED)
    size_at = data.rindex(b"PK\1\2") + 24
    with pytest.raises(BadFile, match=f"'x/data/0' is damaged: it inflates {phrase}"):
        loaded(without_crcs(data[:size_at] + bytes([100]) + data[size_at + 1 :]))


@pytest.mark.parametrize("form", FORMS)
def test_map_location_sees_a_storage_with_its_values(form):
    seen = []
    data = FORMS[form]([tensor([1, 2]), tensor([3])])
    loaded(data, map_location=lambda storage, _: seen.append(storage.tolist()))
    assert sorted(seen) == [[1, 2], [3]]


def test_a_file_that_is_rewritten_in_the_middle_of_loading(path):
    def rewrite(storage, location):
        path.write_bytes(nt.safetensors.save({"a": nt.zeros(9), "b": nt.zeros(99)}))

    nt.safetensors.save_file({"a": nt.ones(9), "b": nt.ones(9)}, path)
    with pytest.raises(BadFile, match="rewritten while it was open"):
        nt.load(path, map_location=rewrite)

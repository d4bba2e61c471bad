"""Damaged, mistaken and hostile files get an error that names the cause, and do no harm."""

import gzip
import os
import pickle
import struct
import zipfile
from collections import OrderedDict

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._serialization import unpickler
from numbatensor._serialization.limits import BadFile

from ..files import loaded, saved, with_header, zipped
from ..forging import Name, Storage, as_legacy, as_tar, as_zip, tarred, tensor
from ..forging import view as forged_view


def entry(dtype="F32", shape=(2,), offsets=(0, 8)):
    return {"dtype": dtype, "shape": shape, "data_offsets": offsets}


def program(code, **members):
    """A checkpoint with these pickle instructions, and a storage of four floats."""
    return zipped({"data.pkl": b"\x80\2" + code + b".", "data/0": bytes(16), **members})


def value(obj):
    return pickle.dumps(obj, 2)[2:-1]


def storage(cls=b"Float", key="0", count=4):
    names = value("storage") + b"ctorch\n" + cls + b"Storage\n" + value(key) + value("cpu")
    return b"(" + names + value(count) + b"tQ"


def view(offset=0, shape=(4,), strides=(1,), of=None):
    arguments = (of or storage()) + b"".join(map(value, (offset, shape, strides, False, None)))
    return b"ctorch._utils\n_rebuild_tensor_v2\n(" + arguments + b"tR"


def patched(data, signature, offset, form, number):
    """Change a field of the last zip record with this signature."""
    data = bytearray(data)
    struct.pack_into(form, data, data.rindex(signature) + offset, number)
    return bytes(data)


def array(shape, dtype, data):
    make = Name("numpy.core.multiarray._reconstruct")
    return make(Name("numpy.ndarray"), (0,), b"b", state=(1, shape, dtype, False, data))


ROW = np.dtype("u1"), bytes(9999)
DOUBLED_TUPLE = b")" + b"q\0h\0\x86" * 200
ADDRESS = {"__array_interface__": {"data": (8, False), "shape": (1,), "typestr": "|u1"}}
CASES = [
    # Not what it should be
    (b"", "empty"),
    (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n", "Git LFS"),
    (b"\xef\xbb\xbf\r\n<!DOCTYPE html>", "web page"),
    (b'{"weight_map": {}}', "not the index of a sharded"),
    (gzip.compress(saved(1), mtime=0), "gzip"),
    (pickle.dumps(0x1950A86A20F9469CFC6C, 2), "truncated"),
    (pickle.dumps({"a": 1}), "plain pickle"),
    (bytes(range(100)), "neither"),
    (zipped({"a.npy": b""}), "without a data.pkl: NumPy"),
    (zipped({"model.pt": b""}), "unpack it"),
    (tarred({"model.pt": b""}), "unpack it"),
    (tarred({str(n): b"" for n in range(99)}), "other things than one checkpoint"),
    (program(b"N", **{"constants.pkl": b""}), "TorchScript"),
    (program(b"N", byteorder=b"middle"), "byte order"),
    # Safetensors
    ((2**40).to_bytes(8, "little") + b"{}", "the limit is 100000000"),
    ((99).to_bytes(8, "little") + b"{}", "truncated"),
    (with_header(b'{"a":'), "not valid JSON"),
    (with_header(b'{"\xff":1}'), "not valid JSON"),
    (with_header(b'{"a":' + b"[" * 100_000), "nested"),
    (with_header(b'{"a":1,"a":2}'), "twice"),
    (with_header({"__metadata__": {"a": 1}}), "metadata"),
    (with_header({"a": 1}), "must have a dtype"),
    (with_header({"a": entry()}, bytes(7)), "truncated"),
    (with_header({"a": entry()}, bytes(9)), "after its last tensor"),
    (with_header({"a": entry(), "b": entry()}, bytes(8)), "overlap"),
    (with_header({"a": entry(offsets=(4, 12))}, bytes(12)), "gaps"),
    (with_header({"a": entry(shape=(3,))}, bytes(8)), "do not fit"),
    (with_header({"a": entry(shape=(-1, -2))}, bytes(8)), "whole numbers"),
    (with_header({"a": entry(shape=(2.0,))}, bytes(8)), "whole numbers"),
    (with_header({"a": entry(shape=(1,) * 65)}, bytes(8)), "at most 64"),
    (with_header({"a": entry(shape=(0, 2**62, 4), offsets=(0, 0))}), "overflows"),
    (with_header({"a": entry("F6_E2M3", (8,), (0, 6))}, bytes(6)), "F6_E2M3, a dtype that"),
    (with_header({"a": entry("F9")}, bytes(8)), "'F9' is not one of"),
    # Archives
    (saved(nt.ones(9))[:-30], "truncated"),
    (saved("text").replace(b"text", b"test"), "checksum"),
    (zipped({"data.pkl": bytes(10**7)}, zipfile.ZIP_DEFLATED), "would inflate"),
    (zipped({"data.pkl": b"N."}, zipfile.ZIP_BZIP2), "other than by deflate"),
    (patched(program(view()), b"PK\1\2", 8, "<H", 1), "encrypted"),
    (patched(program(view()), b"PK\1\2", 42, "<I", 0), "overlaps"),
    (patched(program(storage(count=10**8)), b"PK\1\2", 24, "<I", 4 * 10**8), "overlaps"),
    # Tensors
    (program(view(shape=(5,))), "outside its storage"),
    (program(view(offset=1)), "outside its storage"),
    (program(view(shape=(3,), strides=(2**62,))), "outside its storage"),
    (program(view(offset=-1)), "whole numbers"),
    (program(view(strides=(-1,))), "whole numbers"),
    (program(view(strides=())), "and the strides"),
    (program(view(shape=(2**40, 2**40), strides=(0, 0))), "overflows"),
    (program(view(shape=(99,), of=view(shape=(99,), strides=(0,)))), "where a storage belongs"),
    (program(storage(count=2**50)), "are due"),
    (program(storage(key="1")), "lacks the member"),
    (program(storage() + storage(b"Double")), "two different types"),
    (program(storage(b"QInt8")), "quantised"),
    (program(b"ctorch\ncomplex32\n"), "a dtype that numbatensor lacks"),
    (as_legacy(tensor([1, 2]))[:-1], "truncated"),
    (as_legacy(tensor([1]))[:-12] + bytes(12), "has 0 elements, where 1 are due"),
    (as_legacy(forged_view(Storage(np.ones(4), part=(3, 2)), 0, (1,), (1,))), "outside its"),
    (as_tar(forged_view(Storage(np.ones(4), part=(1, 2)), 0, (3,), (1,))), "outside its"),
    (as_zip(tensor([1]), protocol=0), "pickle_protocol=0"),
    # NumPy
    (as_zip(array((2**40,), np.dtype("f8"), bytes(8))), "is given 8"),
    (as_zip(array((9,), np.dtype("O"), [1])), "is given 1"),
    (as_zip(array((1,), np.dtype("O"), b"pointer!")), "where a list belongs"),
    (as_zip(array((1,), np.dtype([("a", "O")]), b"pointer!")), "records or objects"),
    (as_zip(array((1,), np.dtype("U1"), b"\xff" * 4)), "outside Unicode"),
    (as_zip(Name("numpy.ndarray")((1,), "O", b"pointer!")), "'numpy.ndarray' itself"),
    (as_zip([array((9999,), *ROW) for _ in range(999)]), "over and over"),
    # Pickles
    (program(b"cos\ngetpid\n)R"), "'os.getpid', which is not on the allow-list"),
    (program(value("os") + value("getpid") + b"\x93"), "allow-list"),
    (program(b"(ios\ngetpid\n"), "allow-list"),
    (program(b"\x82\1"), "instruction"),
    (program(b"ctorch\nTensor\n" + value((2**40,)) + b"R"), "damaged"),
    (program(b"\x8b" + struct.pack("<I", 5000) + bytes(5000)), "an integer of more than"),
    (program(b"ctorch\nSize\n"), "code and not data"),
    (program(b"c_codecs\nencode\n" + value(("a", "idna")) + b"R"), "encoding"),
    (program(b"ctorch\nfloat32\n" + value((None, {"itemsize": 1})) + b"b"), "changes a dtype"),
    (program(view() + value((None, {"_address": 8})) + b"b"), "changes a Tensor"),
    (program(view() + b"K\0K\1s"), "changes a Tensor"),
    (program(value(OrderedDict()) + value(ADDRESS) + b"b"), "may not set"),
    (program(value(OrderedDict()) + value({"items": 1}) + b"b"), "may not set"),
    (program(b"cbuiltins\nbytearray\n" + value((2**40,)) + b"R"), "where a bytes belongs"),
    (program(b"\x96" + (2**60).to_bytes(8, "little")), "ends in the middle"),
    (program(b"]q\0h\0a"), "contains itself"),
    (program(b")" + b"\x85" * 200_000), "nested"),
    (program(b"})" + b"\x85" * 200_000 + b"Ns"), "more than 100 parts"),
    (program(b"}" + DOUBLED_TUPLE + b"Ns"), "more than 100 parts"),
    (program(b"ctorch\ndevice\n" + DOUBLED_TUPLE + b"\x85R"), "a value of type tuple"),
    (program(b"cbuiltins\nset\nq\7" + value(([0] * 999,)) + b"q\6" + b"h\7h\6R" * 999), "over and"),
]


@pytest.mark.parametrize(("data", "phrase"), CASES, ids=[phrase for _, phrase in CASES])
def test_the_error_names_the_file_and_the_cause(data, phrase, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # its name repeats the phrase
    (tmp_path / "model.bin").write_bytes(data)
    for load in (nt.load, nt.safetensors.load_file):
        with pytest.raises(BadFile, match=f"'model.bin'.*{phrase}"):
            load("model.bin")


def test_the_forged_checkpoints_differ_from_a_good_one_only_in_their_fault():
    assert loaded(program(view())).tolist() == [0, 0, 0, 0]
    assert loaded(program(b"Nr\xff\xff\xff\x7f")) is None  # a memo index that would cost 32 GiB


def test_code_is_never_run(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(pickle.UnpicklingError, match="allow-list"):
        loaded(program(value(Payload())))
    found = loaded(program(value(Payload())), weights_only=False)
    assert found.pickled_args == (str(tmp_path / "made"),)
    assert not (tmp_path / "made").exists()


def test_the_number_of_instructions_is_limited(monkeypatch):
    monkeypatch.setattr(unpickler, "MAX_INSTRUCTIONS", 50)
    with pytest.raises(BadFile, match="more than 50 instructions"):
        loaded(program(b"N" * 50))


@pytest.mark.parametrize("form", [as_legacy, as_tar])
def test_a_pickle_of_unstated_length_is_limited(form, monkeypatch):
    monkeypatch.setattr(unpickler, "MAX_HEADER_BYTES", 900)
    assert loaded(form(["a" * 700, tensor([0] * 900)]))[0] == "a" * 700
    with pytest.raises(BadFile, match="the limit of 900 bytes"):
        loaded(form("a" * 900))

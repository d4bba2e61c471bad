import io
import pickle
import zipfile
from collections import OrderedDict, defaultdict

import numpy as np
import pytest

import numbatensor as nt

from ..files import (
    EVERY_DTYPE,
    STORED_DTYPES,
    described,
    loaded,
    matrix,
    members_of,
    plain_data,
    saved,
    saved_from,
    training_values,
    views,
    zipped,
)
from ..forging import Name, as_zip
from ..support import ROOT


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("name", EVERY_DTYPE)
def test_round_trip(name, mmap, tmp_path):
    x = matrix(nt, name)
    tensors = [*views(x), x[::-1], x[:1][::-1]]
    nt.save(tensors, tmp_path / "a")
    found = nt.load(tmp_path / "a", mmap=mmap)
    assert list(map(described, found)) == list(map(described, tensors))
    assert [each.stride() for each in found[:4]] == [each.stride() for each in tensors[:4]]


def test_plain_data():
    assert repr(loaded(saved(plain_data(nt)))["numbers"]) == repr(plain_data(nt)["numbers"])
    assert loaded(saved(plain_data(nt))) == plain_data(nt)


@pytest.mark.parametrize("protocol", range(6))
def test_plain_data_in_every_protocol(protocol):
    data = plain_data(nt) | {"torch": frozenset([1]), "long": [[str(n)] * 2 for n in range(2000)]}
    assert loaded(zipped({"data.pkl": pickle.dumps(data, protocol)})) == data


@pytest.mark.portable
@pytest.mark.parametrize("protocol", [None, *range(6)])
def test_the_values_of_training_scripts_load_as_themselves(protocol):
    values = training_values()
    found = loaded(
        saved(values) if protocol is None else zipped({"data.pkl": pickle.dumps(values, protocol)})
    )
    assert repr(found) == repr(values)
    assert all(each.flags.writeable for each in found["arrays"])


def test_an_array_that_appears_twice_is_one_array():
    first, again = loaded(saved([np.arange(3)] * 2))
    assert first is again
    assert first.tolist() == [0, 1, 2]


def test_the_names_of_other_releases_and_systems():
    data = pickle.dumps([np.float32(2), np.arange(2)], 2).replace(b"numpy._core", b"numpy.core")
    assert repr(loaded(zipped({"data.pkl": data}))) == "[np.float32(2.0), array([0, 1])]"
    paths = Name("pathlib.WindowsPath")("C:\\", "a"), Name("pathlib._local.PosixPath")("/a/b")
    assert [each.as_posix() for each in loaded(as_zip(paths))] == ["C:/a", "/a/b"]


def test_the_version_of_pytorch_compares_as_one_and_is_saved_as_text():
    version = loaded(as_zip(Name("torch.torch_version.TorchVersion")("2.13.0+cpu")))
    assert version == "2.13.0+cpu"
    assert version > "2.4"
    assert saved(version) == saved("2.13.0+cpu")


@pytest.mark.parametrize("mmap", [False, True])
def test_a_big_endian_checkpoint(mmap, tmp_path):
    tensors = [nt.tensor([1 + 2j, -3j]), *(matrix(nt, name) for name in EVERY_DTYPE)]
    members = members_of(saved(tensors)) | {"byteorder": b"big"}
    for key, each in enumerate(tensors):
        words = np.frombuffer(members[f"data/{key}"], f"u{each.dtype.to_real().itemsize}")
        members[f"data/{key}"] = words.byteswap().tobytes()
    (tmp_path / "a").write_bytes(zipped(members))
    assert [*map(described, nt.load(tmp_path / "a", mmap=mmap))] == [*map(described, tensors)]


def test_a_tensor_that_was_saved_as_an_array():
    rebuild = Name("torch._utils._rebuild_device_tensor_from_numpy")
    data = as_zip(rebuild(np.eye(2, 3, dtype="f4").T, Name("torch.bfloat16"), "mps:0", False))
    assert described(loaded(data)) == ("torch.bfloat16", (3, 2), [[1, 0], [0, 1], [0, 0]])


@pytest.mark.portable
def test_sharing_survives():
    base = nt.arange(6, dtype=nt.int32)
    data = saved([base, base[2:], base.view(nt.uint8), base])
    first, tail, raw, again = loaded(data)
    first[2] = 9
    assert (tail[0].item(), tail.storage_offset(), raw[8].item()) == (9, 2, 9)
    assert again is first
    assert [name for name in members_of(data) if name.startswith("data/")] == ["data/0"]


def test_a_storage_that_is_not_a_whole_number_of_elements():
    words = nt.arange(7, dtype=nt.uint8)[:4].view(nt.int16)
    assert described(loaded(saved(words))) == described(words)


def test_attributes_survive():
    state = OrderedDict(weight=nt.ones(2))
    state._metadata, state["weight"].note = {"": {"version": 1}}, "tied"
    found = loaded(saved(state))
    assert (type(found), found._metadata) == (OrderedDict, {"": {"version": 1}})
    assert found["weight"].note == "tied"


@pytest.mark.parametrize("location", ["cuda:63", "mps"])
@pytest.mark.parametrize(
    "map_location", [None, "cpu", nt.device("cpu"), {"cuda:63": "cpu"}, lambda storage, _: storage]
)
def test_a_checkpoint_from_another_device_opens_on_the_cpu(location, map_location):
    found = loaded(saved_from(location, nt.arange(4)[1:]), map_location=map_location)
    assert (found.tolist(), found.is_cpu) == ([1, 2, 3], True)


def test_a_map_location_function():
    data, seen = saved_from("cuda:63", nt.arange(4)), []
    loaded(data, map_location=lambda storage, location: seen.append((storage.nbytes, location)))
    assert seen == [(32, "cuda:63")]
    with pytest.raises(RuntimeError, match="must return the storage"):
        loaded(data, map_location=lambda storage, _: storage[:1])


def test_file_objects_are_used_from_where_they_stand_and_left_open():
    file = io.BytesIO()
    file.write(b"prefix")
    nt.save(nt.arange(3), file)
    file.seek(6)
    assert nt.load(file).tolist() == [0, 1, 2]
    assert not file.closed


def test_a_stream_that_takes_a_few_bytes_at_a_time():
    class Trickle(bytearray):
        def write(self, data):
            self.extend(data[:7])
            return min(len(data), 7)

    nt.save(nt.arange(30), stream := Trickle())
    assert stream == saved(nt.arange(30))


def test_the_archive_is_a_valid_zip_with_aligned_members(tmp_path):
    nt.save([nt.ones(3, dtype=nt.uint8), nt.arange(3_000_000)], tmp_path / "a")
    with zipfile.ZipFile(tmp_path / "a") as archive:
        assert archive.testzip() is None
    assert [each.data_ptr() % 64 for each in nt.load(tmp_path / "a", mmap=True)] == [0, 0]


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_an_archive_that_was_packed_again(compression, tmp_path):
    (tmp_path / "a").write_bytes(zipped(members_of(saved(nt.arange(500))), compression))
    assert nt.load(tmp_path / "a", mmap=True).tolist() == list(range(500))


def test_unsupported_arguments_are_never_ignored():
    data = saved(1)
    with pytest.raises(LookupError, match="unknown encoding"):
        loaded(data, encoding="latin-99")
    with pytest.raises(TypeError, match="fix_imports"):
        loaded(data, fix_imports=True)
    with pytest.raises(ValueError, match="only a path can be mapped"):
        loaded(data, mmap=True)
    with pytest.raises(TypeError, match="binary file"):
        nt.load(io.StringIO("text"))
    for options in ({"pickle_protocol": 4}, {"_use_new_zipfile_serialization": False}):
        with pytest.raises(ValueError, match="only zip checkpoints"):
            nt.save(1, io.BytesIO(), **options)


@pytest.mark.parametrize(
    "value",
    [
        print,
        range(2),
        np.ma.zeros(2),
        np.zeros(1, [("a", "O")]),
        np.array(["a"], "T"),
        nt.Inert("a"),
    ],
    ids=repr,
)
def test_what_a_weights_only_loader_would_refuse_is_not_saved(value):
    with pytest.raises(TypeError, match="weights-only"):
        saved({"a": [value]})


def test_a_bare_storage_is_refused_even_in_a_module():
    module = nt.nn.Linear(1, 1)
    module.memory = nt.ones(2).untyped_storage()
    for value in module, [nt.ones(2).storage()]:
        with pytest.raises(TypeError, match=r"save\(\): a bare storage"):
            saved(value)


def test_a_defaultdict_that_would_call_code_is_not_saved():
    with pytest.raises(TypeError, match="factory of a defaultdict"):
        saved(defaultdict(lambda: 1))


def test_whatever_depth_is_saved_loads():
    nested = 1
    for _ in range(100):
        nested = [nested]
    assert loaded(saved(nested)) == nested
    with pytest.raises(ValueError, match="nested more than 100"):
        saved([nested])


@pytest.mark.portable
def test_a_checkpoint_from_the_first_release():
    """Never regenerate this file: every later release must open it."""
    found = nt.load(ROOT / "tests/stored/checkpoint-v1.pt")
    assert found["plain"] == plain_data(nt)
    assert found["state"]._metadata == {"": {"version": 1}}
    for name in STORED_DTYPES:
        assert described(found["state"][name]) == described(matrix(nt, name).t())
    assert found["row"].data_ptr() == found["state"]["int64"][:, 1].data_ptr()


def test_a_subclass_keeps_its_slots_as_attributes(tmp_path):
    class Measured(nt.Tensor):
        __slots__ = ("unit",)

    x = nt.ones(2).as_subclass(Measured)
    x.unit, x.note = "m", 3
    nt.save(x, tmp_path / "x.pt")
    assert vars(nt.load(tmp_path / "x.pt")) == {"unit": "m", "note": 3}

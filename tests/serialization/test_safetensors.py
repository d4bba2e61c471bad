import io

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._serialization import sink

from ..files import SAFETENSORS_DTYPES, STORED_DTYPES, described, matrix, saved, views, with_header
from ..support import ROOT, WIDTHS, random_shape, run_python, strided


@pytest.mark.parametrize("backend", ["mmap", "pread"])
@pytest.mark.parametrize("name", SAFETENSORS_DTYPES)
def test_round_trip(name, backend, tmp_path):
    x = matrix(nt, name)
    tensors = {f"v\xef{index}": view for index, view in enumerate([*views(x), x[::-1, ::-2]])}
    nt.safetensors.save_file(tensors, tmp_path / "a")
    found = nt.safetensors.load_file(tmp_path / "a", backend=backend)
    assert list(found) == list(tensors)
    assert list(map(described, found.values())) == list(map(described, tensors.values()))


def test_a_transposed_tensor_is_not_scrambled():
    data = nt.safetensors.save({"a": nt.tensor([[1, 2, 3], [4, 5, 6]]).T})
    assert nt.safetensors.load(data)["a"].tolist() == [[1, 4], [2, 5], [3, 6]]


def test_any_strides_are_saved_piece_by_piece(rng, monkeypatch):
    monkeypatch.setattr(sink, "PIECE_BYTES", 100)
    for _ in range(50):
        array, _ = strided(rng, random_shape(rng, 2000), rng.choice(WIDTHS[:4]))
        tensor = nt.from_numpy(array)
        assert max(map(len, sink.pieces(tensor))) <= 100
        found = nt.safetensors.load(nt.safetensors.save({"a": tensor}))["a"]
        assert np.array_equal(found.numpy(), array)


@pytest.mark.parametrize("metadata", [None, {}, {"format": "pt", '\\"': "[{" * 200 + "\\"}])
def test_metadata(metadata, tmp_path):
    nt.safetensors.save_file({}, tmp_path / "a", metadata)
    assert nt.safetensors.load_metadata(tmp_path / "a") == (metadata or {})
    assert nt.safetensors.load_file(tmp_path / "a") == {}


def test_data_after_an_unpadded_header_is_misaligned_and_still_works(tmp_path):
    header = b'{"a":{"dtype":"F64","shape":[3,2],"data_offsets":[0,48]}}'
    (tmp_path / "a").write_bytes(with_header(header, np.arange(6.0).tobytes()))
    x = nt.safetensors.load_file(tmp_path / "a", backend="mmap")["a"]
    assert x.data_ptr() % 8
    assert (x.t() + 1).tolist() == [[1, 3, 5], [2, 4, 6]]


def test_the_content_decides_the_format(tmp_path):
    nt.save({"a": nt.arange(3)}, tmp_path / "zip.safetensors")
    nt.safetensors.save_file({"a": nt.arange(3)}, tmp_path / "safe.pt")
    assert nt.safetensors.load_file(tmp_path / "zip.safetensors")["a"].tolist() == [0, 1, 2]
    assert nt.safetensors.load_metadata(tmp_path / "zip.safetensors") == {}
    assert nt.load(tmp_path / "safe.pt")["a"].tolist() == [0, 1, 2]
    with pytest.raises(RuntimeError, match="flat dict"):
        nt.safetensors.load_file(io.BytesIO(saved({"epoch": 1})))


@pytest.mark.parametrize(
    ("tensors", "metadata", "error", "phrase"),
    [
        ([nt.ones(1)], None, ValueError, "expected a dict"),
        ({"a": {"b": nt.ones(1)}}, None, ValueError, "holds only tensors"),
        ({1: nt.ones(1)}, None, ValueError, "must be a string"),
        ({"__metadata__": nt.ones(1)}, None, ValueError, "must be a string"),
        ({"a": nt.ones(1, dtype=nt.complex128)}, None, ValueError, "complex128"),
        ({}, {"epoch": 1}, TypeError, "strings to strings"),
    ],
)
def test_what_cannot_be_saved(tensors, metadata, error, phrase, tmp_path):
    with pytest.raises(error, match=phrase):
        nt.safetensors.save_file(tensors, tmp_path / "a", metadata)
    assert not list(tmp_path.iterdir())


def test_safe_open(tmp_path):
    tensors = {"b": nt.arange(6.0).view(2, 3), "a": nt.tensor(7, dtype=nt.int8)}
    nt.safetensors.save_file(tensors, tmp_path / "a", {"format": "pt"})
    with nt.safetensors.safe_open(tmp_path / "a", framework="pt", device="cpu") as file:
        assert (file.keys(), file.offset_keys()) == (["a", "b"], ["b", "a"])
        assert file.metadata() == {"format": "pt"}
        assert described(file.get_tensors()["a"]) == described(tensors["a"])
        whole, rows = file.get_tensor("b"), file.get_slice("b")
        with pytest.raises(KeyError, match="does not contain the tensor 'c'"):
            file.get_tensor("c")
    assert (rows.get_shape(), rows.get_dtype(), rows[1, ::2].tolist()) == ([2, 3], "F32", [3, 5])
    assert whole.tolist() == tensors["b"].tolist()
    with pytest.raises(ValueError, match="closed"):
        file.keys()


def test_safe_open_gives_arrays_and_copies(tmp_path):
    nt.safetensors.save_file({"a": nt.arange(3)}, tmp_path / "a")
    file = nt.safetensors.safe_open(tmp_path / "a", "numpy", backend="pread")
    file.get_tensor("a")[:] = 9
    assert (repr(file.get_slice("a")[1:]), file.metadata()) == ("array([1, 2])", None)
    with pytest.raises(ValueError, match="framework must be"):
        nt.safetensors.safe_open(tmp_path / "a", "flax")


def test_a_dtype_that_we_lack_does_not_hide_the_other_tensors():
    header = {
        "a": {"dtype": "F4", "shape": [2, 2], "data_offsets": [0, 2]},
        "b": {"dtype": "U8", "shape": [1], "data_offsets": [2, 3]},
    }
    data = with_header(header, b"\1\2\3")
    packed, shape = nt.load(io.BytesIO(data), weights_only=False)["a"].pickled_args
    assert (packed.tolist(), shape) == ([1, 2], (2, 2))
    file = nt.safetensors.safe_open(io.BytesIO(data))
    assert file.get_tensor("b").tolist() == [3]
    with pytest.raises(RuntimeError, match="F4"):
        file.get_tensor("a")


def test_it_is_imported_on_first_use():
    code = """
        import sys, numbatensor
        print([*{"dask", "numbatensor._serialization.source"} & set(sys.modules)])
        print(numbatensor.safetensors.load(numbatensor.safetensors.save({})))
        print([name for name in ("numba", "safetensors", "torch") if name in sys.modules])
    """
    assert run_python(code).split() == ["[]", "{}", "[]"]


@pytest.mark.portable
def test_a_file_from_the_first_release():
    """Never regenerate this file: every later release must open it."""
    path = ROOT / "tests/stored/tensors-v1.safetensors"
    found = nt.safetensors.load_file(path)
    assert nt.safetensors.load_metadata(path) == {"format": "pt"}
    for name in {*SAFETENSORS_DTYPES} & {*STORED_DTYPES}:
        assert described(found[name]) == described(matrix(nt, name).t())

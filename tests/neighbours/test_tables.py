"""The data of pandas, h5py and Pillow as tensors, and tensors in xarray."""

import h5py
import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image

import numbatensor as nt

from ..stand_in.test_import import standing_in


@pytest.mark.parametrize("dtype", ["f8", "f4", "i2", "?", "Int64", "Float32", "category", object])
def test_a_series_is_read_by_position_as_in_pytorch(dtype):
    series = pd.Series([1, 0, 0], dtype=dtype)
    expected = repr(torch.tensor(series))
    for labels in [0, 1, 2], [2, 1, 0], list("abc"):
        labelled = series.set_axis(labels)
        for make in nt.tensor, nt.as_tensor, nt.asarray:
            assert repr(make(labelled)) == expected
        assert nt.arange(3)[labelled].tolist() == ([0] if dtype == "?" else [1, 0, 0])
    nt.as_tensor(series).zero_()
    assert series[0] == 1


def test_frames_lists_in_cells_and_missing_values():
    frame = pd.DataFrame({"a": [1, 2], "b": [0.5, 1.5], "c": [True, False]}, index=[7, 3])
    assert nt.tensor(frame).view(-1).tolist() == [1, 0.5, 1, 2, 1.5, 0]
    assert nt.LongTensor(pd.Series([[1, 2], np.arange(2)])).tolist() == [[1, 2], [0, 1]]
    with_gap = pd.Series([1, None], dtype="Int64")
    assert nt.tensor(with_gap).isnan().tolist() == [False, True]
    with pytest.raises(RuntimeError, match="nan"):
        nt.LongTensor(with_gap)


def test_datasets_and_images(tmp_path):
    with h5py.File(tmp_path / "data.h5", "w") as file:
        file["matrix"] = np.array([[1, 2]], ">i2")
        file["scalar"] = 2.5
        assert repr(nt.tensor(file["matrix"])) == "tensor([[1, 2]], dtype=torch.int16)"
        assert nt.tensor([file["scalar"]] * 2).tolist() == [2.5, 2.5]
    assert nt.as_tensor(Image.new("RGB", (1, 1), (1, 2, 3))).tolist() == [[[1, 2, 3]]]
    assert nt.IntTensor(Image.new("1", (2, 1), 1)).tolist() == [[1, 1]]


def test_xarray_takes_a_tensor_under_the_stand_in():
    standing_in("""
        import xarray
        labelled = xarray.DataArray(torch.ones(2, 3), dims=["a", "b"])
        assert labelled.name is None and "float32" in repr(labelled.to_dataset(name="v"))
        assert torch.tensor(labelled.sum("a")).tolist() == [2, 2, 2]
    """)

import copy
import pickle

import numpy as np
import pytest

import numbatensor as nt

from ..files import EVERY_DTYPE
from ..support import ROOT


@pytest.mark.parametrize("protocol", [2, 4, 5])
@pytest.mark.parametrize("name", EVERY_DTYPE)
def test_round_trip(name, protocol):
    x = nt.tensor([[0, 1, 1], [1, 0, 0]], dtype=getattr(nt, name))
    for view in (x, x.t(), x[:, ::-2], x[0, 1], x[:0]):
        loaded = pickle.loads(pickle.dumps(view, protocol))
        assert (loaded.tolist(), loaded.dtype, loaded.shape) == (view.tolist(), x.dtype, view.shape)
        loaded.fill_(1)
    assert x[0, 0].item() != 1


def test_a_view_stores_only_its_own_elements():
    stored = pickle.dumps(nt.arange(1000)[7:9])
    assert pickle.loads(stored).tolist() == [7, 8]
    assert len(stored) < 200


def test_out_of_band_buffers_are_not_copied():
    x, buffers = nt.arange(1000), []
    stored = pickle.dumps(x, 5, buffer_callback=buffers.append)
    assert pickle.loads(stored, buffers=buffers).data_ptr() == x.data_ptr()


def test_an_out_of_band_view_sends_only_its_own_elements():
    x = nt.arange(1000).view(10, 100)
    for view in (x[3], x[:, 7], x[::-1], x[0, :2].expand(3, 2), x.t()):
        buffers = []
        stored = pickle.dumps(view, 5, buffer_callback=buffers.append)
        assert [buffer.raw().nbytes for buffer in buffers] == [view.nbytes]
        assert pickle.loads(stored, buffers=buffers).tolist() == view.tolist()


def test_a_read_only_buffer_is_copied_and_never_written():
    memory, buffers = bytes(8), []
    x = nt.from_numpy(np.frombuffer(memory, np.uint8))
    stored = pickle.dumps(x, 5, buffer_callback=buffers.append)
    assert pickle.loads(stored, buffers=buffers).fill_(1).tolist() == [1] * 8
    assert not any(memory)


def test_attributes_are_kept():
    x = nt.ones(2)
    x.notes = ["a"]
    assert pickle.loads(pickle.dumps(x)).notes == copy.deepcopy(x).notes == ["a"]
    assert copy.copy(x).notes is x.notes is not copy.deepcopy(x).notes


def test_a_pickle_that_claims_more_elements_than_it_has():
    rebuild, (dtype, _, *rest), _ = nt.arange(3).__reduce_ex__(4)
    with pytest.raises(ValueError, match="damaged"):
        rebuild(dtype, (3000,), *rest)


def test_deep_copies_still_share_memory():
    base = nt.arange(6)
    base_copy, view_copy = copy.deepcopy([base, base[2:]])
    base_copy[2] = 99
    assert (view_copy[0].item(), base[2].item()) == (99, 2)
    assert copy.copy(base).data_ptr() == base.data_ptr()


def test_a_deep_copy_keeps_strides_offsets_and_other_dtypes_of_one_storage():
    base = nt.arange(6, dtype=nt.int16)
    backwards, raw = copy.deepcopy([base[::-2], base.view(nt.uint8)])
    assert (backwards.stride(), backwards.storage_offset()) == ((-2,), 5)
    raw[10] = 99
    assert (backwards.tolist(), base[5].item()) == ([99, 3, 1], 5)


@pytest.mark.portable
def test_a_pickle_from_the_first_release():
    """Never regenerate this file: every later release must open it."""
    stored = pickle.loads((ROOT / "tests/stored/pickle-v1.pkl").read_bytes())
    assert stored["matrix"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert (stored["matrix"].stride(), stored["matrix"].dtype) == ((1, 3), nt.bfloat16)
    others = [nt.bool, nt.Size([2, 3]), nt.device("cpu"), nt.channels_last, nt.LongTensor]
    assert stored["others"] == others

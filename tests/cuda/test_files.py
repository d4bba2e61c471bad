"""Files, where a tensor is on a GPU."""

import numbatensor as nt

from ..files import loaded, members_of, saved


def test_a_checkpoint_returns_to_its_device():
    x = nt.arange(6).cuda()
    data = saved([x, x[2:], x[::-1]])
    assert b"cuda:0" in members_of(data)["data.pkl"]
    base, tail, backwards = loaded(data)
    assert (base.is_cuda, tail.data_ptr() - base.data_ptr()) == (True, 16)
    assert backwards.tolist() == [5, 4, 3, 2, 1, 0]
    assert loaded(data, map_location="cpu")[1].numpy().tolist() == [2, 3, 4, 5]
    assert loaded(saved(x.cpu()), map_location=lambda storage, _: storage.cuda()).is_cuda


def test_safetensors(tmp_path):
    nt.safetensors.save_file({"a": nt.arange(4).view(2, 2).cuda().t()}, tmp_path / "a")
    found = nt.safetensors.load_file(tmp_path / "a", device=0)["a"]
    assert (found.is_cuda, found.tolist()) == (True, [[0, 2], [1, 3]])

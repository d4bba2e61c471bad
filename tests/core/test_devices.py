"""The names of devices, the default one, and the meta device."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import numbatensor as nt


def test_every_spelling_of_a_device():
    place = nt.device("cuda:1")
    assert place == nt.device("cuda", 1) == nt.device(1) == nt.device(place) != nt.device("cuda")
    assert (place.type, place.index, nt.device("cpu").index) == ("cuda", 1, None)
    assert repr(place) == "device(type='cuda', index=1)"
    with pytest.raises(RuntimeError, match="Expected one of cpu, cuda, meta device type"):
        nt.device("gpu")


def test_every_factory_heeds_the_default_device(torch):
    real = torch.ones(2)
    with torch.device("meta"):
        made = [
            *[torch.tensor([]), torch.as_tensor(real), torch.asarray([1]), torch.empty(2)],
            *[torch.arange(3), torch.linspace(0, 1, 3), torch.eye(2), torch.full((2,), 1)],
            *[torch.randn(2), torch.randperm(3), torch.hann_window(4), torch.tril_indices(2, 2)],
        ]
        kept = [real + 1, real[[0]], torch.ones_like(real), torch.Tensor(2), real.new_ones(1)]
        kept.append(torch.ones(1, device="cpu"))
        assert torch.get_default_device() == torch.device("meta")
    assert all(each.is_meta for each in made)
    assert all(each.is_cpu for each in [*kept, torch.ones(1)])


def test_blocks_nest_within_the_default_and_stay_on_their_thread(torch):
    torch.set_default_device("meta")
    try:
        with torch.device("cpu"):
            assert torch.ones(1).is_cpu
        assert torch.ones(1).is_meta
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(torch.ones, 1).result().is_cpu
    finally:
        torch.set_default_device(None)
    assert torch.get_default_device() == torch.device("cpu")


def test_a_meta_tensor_has_a_layout_and_no_memory(torch):
    huge = torch.empty(1 << 20, 1 << 20, dtype=torch.half, device="meta").t()
    assert (huge @ huge + 1).sum(0).shape == (1 << 20,)
    for twin in pickle.loads(pickle.dumps(huge)), copy.deepcopy(huge):
        assert (twin.is_meta, twin.stride(), twin.data_ptr()) == (True, (1, 1 << 20), 0)
    assert repr(huge[0, :2]) == "tensor(..., device='meta', size=(2,), dtype=torch.float16)"
    assert (torch.arange(4, device="meta") // torch.arange(4, device="meta")).dtype is torch.int64


def test_a_draw_on_meta_leaves_the_generator_alone(torch):
    before = torch.get_rng_state()
    torch.randn(3, device="meta").uniform_().bernoulli_(0.5)
    torch.randperm(3, dtype=torch.int32, device="meta")
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize(
    "ask", [bool, float, lambda x: x.cpu(), lambda x: x.tolist(), lambda x: x.nonzero()]
)
def test_asking_for_a_value_raises(torch, ask):
    with pytest.raises(RuntimeError, match="meta"):
        ask(torch.ones(1, device="meta"))

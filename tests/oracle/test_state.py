"""The states of generators, and what changes a tensor's storage."""

import itertools

import pytest
import torch

import numbatensor as nt

from .compare import check_code, small_shape, tensor_code


@pytest.mark.parametrize("count", [0, 1, 3, 16, 623, 624, 625, 2000])
@pytest.mark.parametrize("draw", ["rand", "randn"])
def test_states_are_the_same_bytes_and_cross_both_ways(draw, count):
    ours, theirs = (lib.Generator().manual_seed(2**63 + 5) for lib in (nt, torch))
    getattr(nt, draw)(count, generator=ours), getattr(torch, draw)(count, generator=theirs)
    assert ours.get_state().tolist() == theirs.get_state().tolist()
    ours, theirs = (
        nt.Generator().set_state(nt.from_dlpack(theirs.get_state())),
        torch.Generator().set_state(torch.from_dlpack(ours.get_state())),
    )
    assert ours.get_state().tolist() == theirs.get_state().tolist()
    assert nt.randn(3, generator=ours).tolist() == torch.randn(3, generator=theirs).tolist()
    assert nt.rand(700, generator=ours).tolist() == torch.rand(700, generator=theirs).tolist()


def test_a_spare_float32_is_kept():
    state = torch.Generator().get_state()
    state[-8:-3] = torch.tensor([0, 0, 128, 63, 1])
    theirs = torch.Generator().set_state(state).get_state()
    assert nt.Generator().set_state(nt.from_dlpack(state)).get_state().tolist() == theirs.tolist()


def test_resizing_and_the_order_of_dimensions(rng):
    for _ in range(300):
        x, shape = tensor_code(rng, small_shape(rng)), small_shape(rng)
        format = rng.choice([None, None, "torch.contiguous_format", "torch.channels_last"])
        facts = "x.shape, x.stride(), x.storage_offset(), x.untyped_storage().nbytes()"
        check_code(f"(lambda x: ({facts}))({x}.resize_({shape}, memory_format={format}))")
        check_code(f"{x}.dim_order()")


def test_set():
    sources = "y", "y[2:]", "y.view(2, 4).T", "y.untyped_storage()", "y.float()"
    for source, rest in itertools.product(sources, ["", "1, (2, 2)", "1, (2, 2), (1, 3)"]):
        if not (rest and "float" in source):  # with a size, PyTorch takes the bytes as they are
            check_code(f"(lambda y: torch.tensor(0).set_({source}, {rest}))(torch.arange(8))")


@pytest.mark.parametrize(
    "code",
    [
        "torch.arange(6)[2:4].resize_(2, 4)[0]",
        "torch.from_numpy(np.ones(2)).resize_(3)",
        "torch.tensor([[1j, 2]]).H.resolve_conj(), torch.tensor(1j).H.resolve_conj()",
        "torch.ones(2).H",
        "torch.ones(2, 2, 2).H",
        "torch.arange(4.0).view(2, 2).T.apply_(lambda value: value / 3)",
        "torch.linalg.cholesky_ex(torch.tensor([[[1.0, 2], [2, 1]], [[-1, 0], [0, 1]]])).info",
    ],
)
def test_forms(code):
    check_code(code, strides=False)

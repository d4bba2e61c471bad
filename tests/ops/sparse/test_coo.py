import copy
import io
import itertools
import pickle

import numpy as np
import pytest

import numbatensor as nt
from numbatensor import safetensors
from numbatensor._tensor.overrides import disabled


def example(torch):
    return torch.sparse_coo_tensor([[0, 1, 1, 0], [2, 0, 0, 1]], [1.0, 2, 3, 4], (2, 3))


def test_building_and_coalescing(torch):
    x = example(torch)
    assert (x.is_sparse, x.layout, x.shape, x.dtype) == (
        True,
        torch.sparse_coo,
        (2, 3),
        torch.float,
    )
    assert (x.dim(), x.numel(), len(x), x.sparse_dim(), x.dense_dim()) == (2, 6, 2, 2, 0)
    assert (x._nnz(), x.is_coalesced(), x.type()) == (4, False, "torch.sparse.FloatTensor")
    assert isinstance(x, torch.Tensor)
    assert not isinstance(x, torch.FloatTensor)
    for part in x.indices, x.values:
        with pytest.raises(RuntimeError, match="coalesce"):
            part()
    merged = torch.Tensor.coalesce(x)
    assert torch.Tensor.is_coalesced(merged)
    assert torch.Tensor.indices(merged).tolist() == [[0, 0, 1], [1, 2, 0]]
    assert torch.Tensor.values(merged).tolist() == [4, 1, 5]
    assert torch.Tensor.to_dense(x).tolist() == merged.to_dense().tolist() == [[0, 4, 1], [5, 0, 0]]
    assert merged.coalesce() is merged.to_sparse() is merged.to("cpu") is merged


def test_sizes_that_are_left_out(torch):
    assert torch.sparse_coo_tensor([[4, 1]], [[1, 2], [3, 4]]).shape == (5, 2)
    assert torch.sparse_coo_tensor(size=(2, 1)).to_dense().tolist() == [[0], [0]]
    huge = torch.sparse_coo_tensor([[2**30, 2**30], [5, 5]], [True, True], (2**31, 2**31))
    assert huge.coalesce().values().tolist() == [True]


def test_what_a_dense_tensor_answers(torch):
    x = torch.ones(2, 3)
    assert (x.is_sparse, x.sparse_dim(), x.dense_dim(), x.to_dense() is x) == (False, 0, 2, True)
    assert x.to_sparse_coo()._nnz() == 6
    for method in x.coalesce, x.is_coalesced, x.indices, x.values:
        with pytest.raises(RuntimeError, match="expected"):
            method()


@pytest.mark.parametrize("name", ["bool", "uint8", "int64", "float16", "float64", "complex64"])
@pytest.mark.parametrize("shape", [(), (5,), (0, 2), (3, 0), (3, 2, 4)])
def test_there_and_back(torch, rng, name, shape):
    array = np.array([rng.choice([0, 0, 3]) for _ in range(np.prod(shape, dtype=int))], name)
    x = torch.tensor(array.reshape(shape))
    for rank in range(min(1, len(shape)), len(shape) + 1):
        made = x.to_sparse(rank)
        is_kept = x.numpy().any(tuple(range(rank, len(shape))))
        assert made.indices().tolist() == np.argwhere(is_kept).T.tolist()
        assert (made.to_dense().dtype, made.to_dense().tolist()) == (x.dtype, x.tolist())


@pytest.mark.parametrize("name", ["int64", "float32"])
@pytest.mark.parametrize("keepdim", [False, True])
def test_sums(torch, rng, name, keepdim):
    indices = [[rng.randrange(size) for _ in range(9)] for size in (3, 4)]
    x = torch.sparse_coo_tensor(indices, torch.arange(18).view(9, 2), dtype=getattr(torch, name))
    dense = x.to_dense()
    assert x.sum() == torch.sum(x) == torch.sparse.sum(x) == 153
    assert x.sum(axis=1, keepdims=True).shape == (3, 1, 2)
    for dims in [*itertools.combinations(range(3), 1), *itertools.combinations(range(3), 2)]:
        found, expected = x.sum(dims, keepdim), dense.sum(dims, keepdim)
        assert (found.is_sparse, found.dtype) == (dims != (0, 1), expected.dtype)
        assert found.to_dense().tolist() == expected.tolist()
        assert torch.sparse.sum(x, dims).to_dense().tolist() == dense.sum(dims).tolist()


def test_printing(torch):
    assert f"{example(torch).double()}" == (
        "tensor(indices=tensor([[0, 1, 1, 0],\n"
        "                       [2, 0, 0, 1]]),\n"
        "       values=tensor([1., 2., 3., 4.]),\n"
        "       size=(2, 3), nnz=4, dtype=torch.float64, layout=torch.sparse_coo)"
    )
    assert repr(torch.zeros(2).to_sparse()) == (
        "tensor(indices=tensor([], size=(1, 0)),\n"
        "       values=tensor([], size=(0,)),\n"
        "       size=(2,), nnz=0, layout=torch.sparse_coo)"
    )


def test_copies(torch):
    x = example(torch).coalesce()
    for twin in x.clone(), copy.deepcopy(x), pickle.loads(pickle.dumps(x)), x.to(torch.int8):
        twin.values().neg_()
        assert twin.to_dense().neg().tolist() == x.to_dense().tolist() == [[0, 4, 1], [5, 0, 0]]


def test_in_a_module(torch):
    module = torch.nn.Module()
    module.register_buffer("table", example(torch))
    module.weight = torch.nn.Parameter(example(torch))
    state = {name: torch.eye(2, 3).to_sparse() for name in module.state_dict()}
    module.to("cpu", torch.float64).load_state_dict(state)
    for each in module.table, module.weight:
        assert (each.dtype, each.to_dense().tolist()) == (torch.double, [[1, 0, 0], [0, 1, 0]])


def test_sharing_memory():
    module = nt.nn.Module()
    module.register_buffer("table", example(nt))
    assert module.share_memory().table.is_shared()


@pytest.mark.parametrize(
    "arguments",
    [
        *("[1, 2], [1, 1]", "[[1, 2]], [1, 1, 1]", "[[1, 2]], [1, 1], (3, 3)", "[[-1]], [1], (3,)"),
        *("[[3]], [1], (3,)", "[[0]], [[1, 2]], (1, 3)", "[[0]], [1], (-1,)", "[[2**62]] * 2, [1]"),
        *("[[1, 1]], [1, 1], is_coalesced=True", "[[1, 0]], [1, 1], is_coalesced=True"),
    ],
)
def test_parts_that_do_not_fit(arguments):
    with pytest.raises(RuntimeError):
        eval(f"nt.sparse_coo_tensor({arguments})")


def test_indices_that_were_overwritten_reach_no_other_memory():
    x = nt.eye(2).to_sparse()
    x.indices().fill_(10**9)
    x.values().resize_(0)
    with pytest.raises(IndexError):
        x.to_dense()


def test_saving_one_is_refused_by_name_and_writes_nothing(tmp_path):
    for save in nt.save, safetensors.save_file:
        with pytest.raises(NotImplementedError, match=rf"{save.__name__}\(\) is not .* sparse"):
            save({"dense": nt.ones(2), "sparse": example(nt)}, tmp_path / "file")
    assert not list(tmp_path.iterdir())


OTHER_USES = """
    s + 1; 1 - s; d * s; d.add_(s); nt.exp(s); nt.add(d, d, out=s); nt.sum(d, 0, out=s[0]); s[0]
    d @ s.T; d.copy_(s); d.__setitem__(..., s); d[s.bool()]; nt.where(d > 0, d, s); nt.cat([d, s])
    nt.addcmul(d, d, s); nt.nn.functional.linear(d, s); nt.nn.functional.layer_norm(s, (3,))
    s.view(6); s.mean(); s.zero_(); list(s); s.numpy(); np.asarray(s); np.exp(s); s.tolist()
    np.from_dlpack(s); s.data_ptr(); s.untyped_storage(); nt.Tensor(s); s.as_subclass(nt.Tensor)
    d.set_(s); setattr(d, "data", s); s.copy_(d); nt.equal(d, s); nt.tensor(s); nt.clamp(d, s)
    nt.save(s, io.BytesIO()); safetensors.save({"s": s}); nt.compile(lambda x: x * 2 + 1)(s)
"""


@pytest.mark.parametrize("is_offered", [True, False])
@pytest.mark.parametrize(
    "code", [x.strip() for x in OTHER_USES.strip().replace("\n", ";").split(";")]
)
def test_nothing_takes_it_for_dense(code, is_offered):
    """Within another subclass's `__torch_function__`, no call is offered to a sparse tensor."""
    d = nt.ones(2, 3)
    names = {"s": example(nt), "d": d, "nt": nt, "np": np, "io": io, "safetensors": safetensors}
    with pytest.raises(NotImplementedError, match="sparse tensors"):
        if is_offered:
            eval(code, names)
        else:
            with disabled():
                eval(code, names)
    assert d.tolist() == [[1, 1, 1]] * 2

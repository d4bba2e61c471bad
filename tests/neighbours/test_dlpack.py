"""DLPack with PyTorch and JAX, both ways."""

import jax
import jax.numpy as jnp
import pytest
import torch

import numbatensor as nt

from ..files import EVERY_DTYPE, described, matrix, views
from ..interop.test_dlpack import watched
from ..support import finish, start_python


@pytest.mark.parametrize("name", EVERY_DTYPE)
@pytest.mark.parametrize(("giver", "taker"), [(nt, torch), (torch, nt)])
def test_pytorch(giver, taker, name):
    for view in views(matrix(giver, name)):
        for source in (view, giver.to_dlpack(view)):
            found = taker.from_dlpack(source)
            assert described(found) == described(view)
            if view.numel() > 2:
                assert (found.data_ptr(), found.stride()) == (view.data_ptr(), view.stride())


@pytest.mark.parametrize(("giver", "taker"), [(nt, torch), (torch, nt)])
def test_writes_are_shared_unless_a_copy_is_asked_for(giver, taker):
    x = giver.zeros(2)
    taker.from_dlpack(x, device="cpu", copy=False)[0] = 1
    taker.from_dlpack(x, copy=True)[1] = 2
    assert x.tolist() == [1, 0]


def test_a_reversed_view_does_not_abort_pytorch():
    x = nt.arange(6).view(2, 3)
    for view in (x[::-1], x[:, ::-1], x[:1][::-1], x[::-1, ::-1][:1, :1], x[:0, ::-1]):
        assert torch.from_dlpack(view).clone().tolist() == view.tolist()
        assert torch.from_dlpack(nt.to_dlpack(view)).clone().tolist() == view.tolist()


def test_a_dtype_that_we_lack():
    with pytest.raises(BufferError, match="no dtype"):
        nt.from_dlpack(torch.zeros(2, dtype=torch.float4_e2m1fn_x2))


def test_pytorch_keeps_our_memory_until_it_is_done():
    x, memory = watched()
    theirs = torch.from_dlpack(x)[1:]
    del x
    assert (memory() is not None, theirs.tolist()) == (True, [1, 2, 3])
    del theirs
    assert memory() is None


@pytest.mark.parametrize("name", EVERY_DTYPE)
def test_jax(name):
    x = matrix(nt, name)
    with jax.enable_x64():
        for view in (x, x.t(), x[1], x[1, 2], x[::-1], x[:0]):
            array = jnp.from_dlpack(view)
            assert (array.dtype.name, array.tolist()) == (name, view.tolist())
            assert described(nt.from_dlpack(array)) == described(view)


def test_jax_arrays_are_shared_and_stay_immutable():
    array = jnp.arange(100, dtype=jnp.bfloat16)
    x = nt.from_dlpack(array)
    assert x.data_ptr() == array.unsafe_buffer_pointer()
    with pytest.raises(RuntimeError, match="read-only"):
        x.zero_()
    assert jnp.from_dlpack(x).tolist() == list(range(100))


def test_exit_with_memory_lent_in_every_direction():
    # JAX computes nothing from borrowed memory here: its worker would release that memory during
    # exit, which can abort the process whoever the lender is.
    code = """
        import sys, jax.numpy as jnp, torch, numbatensor as nt
        x = nt.empty(1 << 20, dtype=nt.bfloat16)
        sys.kept = [torch.from_dlpack(x), jnp.from_dlpack(x), jnp.ones(8).block_until_ready()]
        sys.kept += [nt.from_dlpack(each) for each in sys.kept]
        print("done")
    """
    out, err = finish(start_python(code))
    assert (out, "Exception" in err) == ("done\n", False)


def test_as_tensor_shares_a_pytorch_tensor_and_tensor_copies_it():
    theirs = torch.zeros(2, 3, dtype=torch.bfloat16).T
    shared, copies = nt.as_tensor(theirs), [nt.tensor(theirs), nt.as_tensor(theirs, nt.int8)]
    theirs += 1
    assert (shared.dtype, shared.stride(), shared.sum().item()) == (nt.bfloat16, (1, 3), 6)
    assert [each.tolist() for each in copies] == [[[0, 0]] * 3] * 2


@pytest.mark.parametrize(
    "call", [nt.sum, nt.exp, nt.ones(2).add, nt.ones(2).copy_, lambda x: nt.cat([nt.ones(2), x])]
)
def test_an_op_names_a_pytorch_tensor_and_the_remedy(call):
    with pytest.raises(TypeError, match=r"torch\.Tensor \(convert it with numbatensor\.as_tensor"):
        call(torch.ones(2))

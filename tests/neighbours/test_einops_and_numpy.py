"""einops with no set-up, and NumPy with the bfloat16 of ml_dtypes."""

import einops
import ml_dtypes
import numpy as np
import pytest

import numbatensor as nt

from ..support import FLOAT8, run_python

ARRAY = np.arange(48, dtype=np.float32).reshape(2, 4, 6) % 5


@pytest.mark.parametrize(
    "call",
    [
        lambda x: einops.rearrange(x, "b (h p) w -> (b p) w h", p=2),
        lambda x: einops.rearrange([x, x + 1], "n b h w -> b (n h) w"),
        lambda x: einops.repeat(x, "b h w -> b (h 2) c w", c=3),
        *[
            lambda x, how=how: einops.reduce(x, "b (h 2) w -> h b", how)
            for how in ("min", "max", "sum", "mean", "prod")
        ],
        lambda x: einops.reduce(x > 0, "b h w -> h", "all"),
        lambda x: einops.pack([x, x[:, 0]], "b * w")[0],
        lambda x: einops.unpack(x, [[], [3]], "b * w")[1],
        lambda x: einops.einsum(x, x, "b i width, b j width -> b i j"),
    ],
)
def test_einops_gives_what_it_gives_for_arrays(call):
    result = call(nt.from_numpy(ARRAY))
    assert type(result) is nt.Tensor
    np.testing.assert_allclose(result, call(ARRAY), 1e-6)


@pytest.mark.parametrize("modules", ["einops, numbatensor", "numbatensor, einops"])
def test_either_may_be_imported_first(modules):
    code = f"import {modules}\nprint(einops.rearrange(numbatensor.ones(2, 3), 'a b -> b a').shape)"
    assert run_python(code) == "torch.Size([3, 2])\n"


def test_bfloat16_arrays_come_in_and_go_out_on_the_same_memory():
    array = ARRAY.astype(ml_dtypes.bfloat16).T
    tensor = nt.from_numpy(array)
    assert tensor.dtype is nt.tensor(array).dtype is nt.bfloat16
    assert nt.tensor(array).tolist() == tensor.tolist() == ARRAY.T.tolist()
    assert np.asarray(tensor).dtype == array.dtype
    assert np.shares_memory(tensor.numpy(), array)


def test_without_ml_dtypes_the_error_names_it():
    code = """
        import sys, numbatensor as nt
        sys.modules["ml_dtypes"] = None
        try:
            nt.ones(1, dtype=nt.bfloat16).numpy()
        except TypeError as error:
            print(error)
    """
    assert "install ml_dtypes" in run_python(code)


@pytest.mark.parametrize("operator", ["+", "/", "//", "%", "**", "<", "@"])
def test_arrays_and_tensors_mix_in_operators(operator):
    array = ARRAY[0, :, :4] + 1
    expected = eval(f"a {operator} b", {"a": array, "b": array.T})
    for a, b in ((array, nt.from_numpy(array.T)), (nt.from_numpy(array), array.T)):
        result = eval(f"a {operator} b", {"a": a, "b": b})
        assert type(result) is nt.Tensor
        np.testing.assert_allclose(result, expected, 1e-6)


def test_the_copy_argument_of_numpy_2():
    tensor = nt.ones(3)
    assert np.shares_memory(np.asarray(tensor, copy=False), tensor.numpy())
    assert not np.shares_memory(np.asarray(tensor, copy=True), tensor.numpy())
    with pytest.raises(ValueError, match="copy"):
        np.asarray(tensor, np.float64, copy=False)


@pytest.mark.parametrize("name", FLOAT8)
def test_float8_is_shared_with_ml_dtypes(name):
    array = np.arange(256, dtype=np.uint8).view(getattr(ml_dtypes, name))
    x = nt.from_numpy(array)
    assert (x.dtype, x.numpy().dtype) == (getattr(nt, name), array.dtype)
    assert np.shares_memory(x.numpy(), array)
    for copy in (x, nt.tensor(array), nt.tensor([array])[0], nt.tensor(list(array))):
        assert copy.dtype is x.dtype
        np.testing.assert_array_equal(copy.float().numpy(), array.astype(np.float32))

"""The product with int8 weights, in each form that this CPU can run."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt
from numbatensor._backends.cpu.quantized import plan
from numbatensor._dispatch.planning import prefer_decompositions
from numbatensor._jit import levels
from numbatensor._ops.nn.quantized import quantized_linear

from ..support import forget_shapes, guarded, run_python, strided, without

pytestmark = pytest.mark.portable


@pytest.fixture(params=["extended", "plain", "decomposed"])
def form(request, monkeypatch):
    if request.param == "plain":
        monkeypatch.setattr(plan, "extensions", lambda: levels.Extension.NONE)
    before = prefer_decompositions(request.param == "decomposed")
    yield request.param
    prefer_decompositions(before)
    forget_shapes()


def in_guarded_memory(rng, values, dtype=np.float32):
    array = guarded(rng, values.shape, dtype, unaligned=True)
    array[...] = values
    return nt.from_numpy(array)


def packed(rng, integers):
    n, k = integers.shape
    padded = np.pad(integers + 128, [(0, -n % 16), (0, -k % 4)], constant_values=128)
    return in_guarded_memory(rng, padded.reshape(len(padded) // 16, 16, -1, 4).swapaxes(1, 2), "u1")


def rounded(x):
    """Each block of 128 as the integers and the scale that it stands for, multiplied in float64."""
    blocks = []
    for block in np.split(x, range(128, x.shape[-1], 128), -1):
        largest = abs(block).max(-1, keepdims=True).clip(1e-30)
        blocks.append(np.rint(block * (127 / largest)).astype(float) * (largest / 127))
    return np.concatenate(blocks, -1)


def test_odd_sizes_between_guard_pages(rng, form):
    numbers = np.random.default_rng(rng.getrandbits(32))
    for m in (1, 2, 3, 4, 5, 6, 7, 13, 97, 150, 301):
        nt.set_num_threads(rng.choice([1, 2, 3]))
        k, n = rng.choice([1, 7, 127, 128, 130, 515]), rng.choice([1, 9, 16, 63, 64, 65, 333])
        x = (numbers.standard_normal((m, k)) * numbers.lognormal(0, 2, k)).astype(np.float32)
        weight, scales, bias = numbers.integers(-128, 128, (n, k)), *numbers.random((2, n), "f")
        has_bias = rng.random() < 0.7
        found = quantized_linear(
            in_guarded_memory(rng, x),
            packed(rng, weight),
            in_guarded_memory(rng, scales),
            in_guarded_memory(rng, bias) if has_bias else None,
            k,
        )
        expected = rounded(x) @ weight.T * scales + bias * has_bias
        assert (abs(found.numpy() - expected) <= 1e-6 * (abs(x) @ abs(weight.T) + 1)).all()


def test_the_integers_are_exact_and_ties_go_to_even(rng, form):
    numbers = np.random.default_rng(0)
    x, weight = numbers.integers(-254, 255, (9, 300)) / 2, numbers.integers(-128, 128, (70, 300))
    x[:, ::128] = 127
    found = quantized_linear(in_guarded_memory(rng, x), packed(rng, weight), nt.ones(70), None, 300)
    assert_array_equal(found, np.rint(x) @ weight.T)


@pytest.mark.parametrize(("m", "k"), [(2, 128), (9, 70_000), (2, 200_000), (1, 300_000)])
def test_nothing_saturates_or_overflows(rng, form, m, k):
    """The sum of the longer rows is beyond int32, and ever fewer of them fit the scratch memory."""
    weight = np.array([[127], [-127], [-128]]).repeat(k, 1)
    x = nt.tensor([127.0, -127.0] * m)[:m, None].expand(m, k)
    found = quantized_linear(x, packed(rng, weight), nt.ones(3), None, k)
    assert_allclose(found, x.double().numpy() @ weight.T, rtol=1e-3 if k > 128 else 0)


def test_a_row_that_is_not_finite_spoils_only_itself(rng, form):
    x = nt.ones(7, 200)
    x[0, 3], x[1, 199], x[2, 130], x[3], x[4], x[5] = nt.nan, nt.inf, -nt.inf, 0, 1e-42, 1e35
    found = quantized_linear(x, packed(rng, np.ones((20, 200), int)), nt.ones(20), nt.ones(20), 200)
    expected = np.array([np.nan] * 3 + [1, 1, 2e37, 201])[:, None].repeat(20, 1)
    assert_allclose(found, expected, rtol=1e-5)


@pytest.mark.parametrize("dtype", [nt.float32, nt.float64, nt.bfloat16, nt.float16])
def test_any_layout_and_float_dtype(rng, form, dtype):
    numbers = np.random.default_rng(0)
    for k in 50, 131, 256:
        words, _ = strided(rng, (2, 4, k), f"i{dtype.itemsize}", unaligned=True)
        x = nt.from_numpy(words).view(dtype).copy_(nt.from_numpy(numbers.normal(size=words.shape)))
        weight = numbers.integers(-127, 128, (21, k))
        bytes_, scales = packed(rng, weight).mT.contiguous().mT, nt.full((1,), 2.0**-8).expand(21)
        found = quantized_linear(x, bytes_, scales, None, k)
        expected = nt.from_numpy(rounded(x.float().numpy()) @ weight.T * 2.0**-8).to(dtype)
        assert found.is_contiguous()
        nt.testing.assert_close(found, expected, rtol=nt.finfo(dtype).eps, atol=1e-5)


def test_no_extension_is_used_where_the_cpu_lacks_it_or_a_variable_names_the_cpu(monkeypatch):
    code = "\n    from numbatensor._jit import levels; print(int(levels.extensions()))"
    assert run_python(without("AVX512VNNI") + without("ASIMDDP") + code).strip() == "0"
    monkeypatch.setenv("NUMBA_CPU_NAME", levels.requested())
    assert not plan.extensions.__wrapped__()


@pytest.mark.only_on("linux")
@pytest.mark.skipif(levels.AVX2 not in levels.runnable(), reason="the extension comes with AVX2")
def test_avx_vnni_is_found_where_the_system_lists_it(monkeypatch):
    monkeypatch.setattr(levels, "requested", lambda: levels.AVX2)
    monkeypatch.setattr(levels, "is_chosen", lambda: False)
    with open("/proc/cpuinfo") as file:
        is_listed = "avx_vnni" in file.read().split()
    assert (levels.Extension.AVX_VNNI in plan.extensions.__wrapped__()) == is_listed


@pytest.mark.slow
@pytest.mark.skipif(levels.AVX2 not in levels.runnable(), reason="these are levels of x86")
@pytest.mark.parametrize("lacking", ["AVX512F", "AVX2"])
def test_the_forms_of_lower_levels(lacking):
    """Without AVX-512 the extension is AVX-VNNI, and without AVX2 the vectors are generic."""
    code = """
    import pytest, sys
    sys.exit(pytest.main([sys.argv[1], "-q", "-m", "not slow", "-k", "extended or plain"]))"""
    assert "passed" in run_python(without(lacking) + code, __file__)

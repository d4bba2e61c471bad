"""`compile` beside eager code and, where they are installed, `torch.compile` and `jax.jit`."""

import importlib
import importlib.util
import shutil
from functools import lru_cache, partial

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._bench.case import EAGER, JAX_JIT, OURS, TORCH, TORCH_COMPILE
from numbatensor._bench.chains import CHAINS, HELD_OUT
from numbatensor._bench.quick import rounds_for
from tests.support import run_python

from .conftest import CONTENDERS

RIVALS = [OURS, EAGER]
RIVALS += [TORCH, TORCH_COMPILE][: (TORCH in CONTENDERS) * (1 + bool(shutil.which("c++")))]
RIVALS += [JAX_JIT] * bool(importlib.util.find_spec("jax"))
ON_NUMPY = "compile, on NumPy's memory"


@lru_cache(1)
def prepared(name):
    (chain,) = [each for each in CHAINS + HELD_OUT if each.name == name]
    arrays = [make() for make in chain.inputs]
    return arrays, chain.torch(nt, *map(nt.from_numpy, arrays)).numpy()


def call(chain, rival, arrays, shared):
    if rival == JAX_JIT:
        jax = importlib.import_module("jax")
        function, given = jax.jit(partial(chain.jax, jax)), list(map(jax.numpy.asarray, arrays))
        return lambda: function(*given).block_until_ready()
    library = importlib.import_module(TORCH if rival in (TORCH, TORCH_COMPILE) else OURS)
    function = partial(chain.torch, library)
    if rival in (OURS, TORCH_COMPILE):
        function = library.compile(function)
    tensors = [library.from_numpy(each) for each in arrays]
    return partial(function, *(tensors if shared else [each.clone() for each in tensors]))


def measure_chain(measure, chain, family, rival):
    arrays, expected = prepared(chain.name)
    function = call(chain, rival, arrays, shared=family == ON_NUMPY)
    result = np.asarray(measure(family, chain.name, rival, function, rounds=rounds_for(function)))
    tolerance = 0 if rival == EAGER else chain.tolerance
    assert result.dtype == expected.dtype
    np.testing.assert_allclose(result, expected, min(tolerance, 1e-2), tolerance)


@pytest.mark.filterwarnings("ignore")  # those of PyTorch's compiler
@pytest.mark.parametrize(
    ("family", "rival"),
    [("compile", each) for each in RIVALS] + [(ON_NUMPY, OURS), (ON_NUMPY, EAGER)],
)
@pytest.mark.parametrize("chain", CHAINS, ids=lambda chain: chain.name)
def test_chain(measure, chain, family, rival):
    measure_chain(measure, chain, family, rival)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize("chain", HELD_OUT, ids=lambda chain: chain.name)
def test_held_out_chain(measure, chain, rival):
    measure_chain(measure, chain, "compile, held out", rival)


@pytest.mark.parametrize("rival", [OURS, EAGER])
@pytest.mark.parametrize("side", [8, 64, 256, 512])
@pytest.mark.parametrize("code", ["x + 1", "((x.T.float() / 255 - 0.5) / 0.2).contiguous()"])
def test_tiny_chain(measure, code, side, rival):
    eager, x = eval(f"lambda x: {code}"), nt.rand(side, side)
    function = nt.compile(eager) if rival == OURS else eager

    def run():
        for _ in range(99):
            function(x)
        return function(x)

    result = measure(
        "compile, tiny", f"{code}, {side}x{side}", rival, run, 100, rounds=50, warmup_rounds=2
    )
    assert nt.equal(result, eager(x))


def test_cold_chains(note, tmp_path):
    """The first call in a new process, where only the kernels that move data are warm."""
    code = """
        import sys, time, numbatensor as nt
        from numbatensor._bench.chains import CHAINS
        chain = CHAINS[int(sys.argv[1])]
        tensors = [nt.from_numpy(make()).clone() for make in chain.inputs]
        start = time.perf_counter()
        nt.compile(chain.torch)(nt, *tensors)
        print(time.perf_counter() - start)
    """
    warmup = "-m numbatensor warmup --ops copy,sum --dtypes uint8,float32"
    run_python("", *warmup.split(), NUMBATENSOR_CACHE_DIR=tmp_path)
    seconds = [
        float(run_python(code, k, NUMBATENSOR_CACHE_DIR=tmp_path)) for k in range(len(CHAINS))
    ]
    span = f"{min(seconds):.2f} to {max(seconds):.2f} s"
    note("cold chains", f"the first call of each chain, with Numba's import and compiling: {span}")

import random
import sys
from collections import Counter
from importlib.util import find_spec

import pytest

import numbatensor as nt
from numbatensor._backends.cpu.runtime import abi, launcher

from . import routes
from .devices import Device
from .public_names import _watching, pytest_sessionfinish, pytest_testnodedown  # noqa: F401

pytest.register_assert_rewrite("tests.forms")

if find_spec("hypothesis"):  # the tests for a GPU's machine do without it
    from hypothesis import HealthCheck, settings

    # No deadline: the first example of a test may have to compile a kernel.
    settings.register_profile(
        "seeded",
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--seed", default="0", help="vary the seeded random tests")
    parser.addoption("--trials", type=int, default=200, help="damage each sample file this often")
    parser.addoption("--every-dtype", action="store_true", help="run all of PyTorch's samples")
    parser.addoption("--one-way", action="store_true", help="simulate or compile each CUDA test")
    parser.addoption("--half", action="store_true", help="run every other case of each test")
    parser.addoption("--every-kernel", action="store_true", help="assemble every CUDA kernel")


@pytest.hookimpl(trylast=True)  # after the options that choose among the cases
def pytest_collection_modifyitems(config, items):
    seen = Counter()

    def has_turn(item):
        test = item.nodeid.partition("[")[0]
        seen[test] += 1
        return seen[test] % 2

    if config.getoption("--half"):
        items[:] = filter(has_turn, items)


def pytest_runtest_setup(item):
    for mark in item.iter_markers("only_on"):
        if sys.platform not in mark.args:
            pytest.skip(f"only on {' and '.join(mark.args)}")


@pytest.fixture
def rng(request):
    """A generator seeded by the test's name."""
    return random.Random(request.node.name + request.config.getoption("--seed", "0"))


@pytest.fixture(params=["cached", "streamed"])
def on(request):
    """The device under test: the CPU as usual, then with the streaming stores of huge tensors."""
    nt.ones(2).clone()  # loads the launcher, which sets the threshold
    usual = launcher._pool[abi.POOL_STREAM_ABOVE]
    if request.param == "streamed":
        launcher._pool[abi.POOL_STREAM_ABOVE] = 0
    yield Device()
    launcher._pool[abi.POOL_STREAM_ABOVE] = usual


@pytest.fixture(scope="session", autouse=True)
def _every_kernel_used_can_be_compiled_ahead():
    """A frozen package has no others."""
    yield
    from numbatensor import _warmup
    from numbatensor._jit import loader

    unknown = loader.loaded.keys() - _warmup.kernels("cpu", _warmup.selection(None, None, True))
    assert [each.symbol for each in unknown if each.is_built_in] == []


@pytest.fixture(scope="session", autouse=True)
def _every_kernel_used_is_selected_with_its_op():
    """Whatever route a test takes, `--ops` and `freeze --run` must have foreseen it."""
    with routes.watch() as used:
        yield
    missed = routes.unforeseen(used)
    assert not missed, "\n".join(missed)


@pytest.fixture(autouse=True)
def _restore_settings():
    threads = nt.get_num_threads()
    yield
    nt.set_num_threads(threads)
    nt.set_strict_dtypes(False)
    if nt.get_default_dtype() is not nt.float32:
        nt.set_default_dtype(nt.float32)


@pytest.fixture
def torch():
    """A test that takes this states PyTorch's behaviour: the oracle suite runs it on that too."""
    return nt

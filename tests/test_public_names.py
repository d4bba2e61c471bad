"""The plugin that notices a public name that no test calls."""

import pytest

import numbatensor as nt

from . import public_names
from .support import ROOT, finish, start_python


def test_only_a_call_that_returns_to_a_test_counts():
    called, x = set(), nt.zeros(2, 3)
    with pytest.MonkeyPatch.context() as patch:
        public_names.watch(patch, called)
        nt.broadcast_tensors(x, x)  # which calls `expand`
        nt.squeeze(x.T, axis=0)
        nt.LongTensor(1)
        with pytest.raises(IndexError):
            x.unsqueeze(5)
    x.t()
    assert called == {"broadcast_tensors", "squeeze", "squeeze(axis=)", "Tensor.T", "LongTensor"}


def test_every_exemption_is_of_a_public_name():
    paths = {path for path, _, _ in public_names.public_members()}
    assert set(public_names.EXEMPT) - paths == {"dask", "optim"}


@pytest.fixture
def run_pytest(monkeypatch):
    """As if one small file were the whole suite."""
    monkeypatch.chdir(ROOT)
    command = "-m", "pytest", "-qp", "no:cacheprovider", "-o", "testpaths=tests/core/test_limits.py"
    return lambda *flags, status: finish(start_python("", *command, *flags), status)[0]


@pytest.mark.parametrize("workers", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_a_run_that_leaves_names_out_fails(run_pytest, workers):
    missing = run_pytest("-n", workers, status=1).partition("no test calls ")[2].split(", ")
    assert {"iinfo", "finfo", "fft.rfft", "sum(out=)"} - set(missing) == {"iinfo", "finfo"}


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["-kiinfo", "-mnot portable", "tests/core/test_devices.py"])
def test_a_run_of_chosen_tests_does_not(run_pytest, flag):
    assert "no test calls" not in run_pytest(flag, status=0)

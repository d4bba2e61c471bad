"""PyTorch's own samples of modules, in eval and in training mode."""

import inspect
from collections import Counter

import pytest
import torch

import numbatensor as nt

from . import module_db

NEAR, NEAR_IN_16_BITS = 1e-4, 0.03
"""How near a result must be where other roundings make it miss PyTorch's default tolerance."""


@pytest.fixture(scope="module")
def tally(request):
    """At least 99% of the samples must agree within PyTorch's default tolerance.

    16-bit floats are counted apart, since PyTorch rounds their partial sums.
    """
    counts = Counter()
    yield counts
    with request.config.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
        print("", *[f"{count:7} {outcome}" for outcome, count in counts.most_common()], sep="\n")
    if not request.config.getoption("-k"):
        assert counts["agree"] >= 0.99 * (counts["agree"] + counts["are only near"])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("info", module_db.MODULES, ids=lambda info: info.name)
def test_samples(request, tally, info):
    """By default it takes float32, and every fourth sample of a module that has hundreds."""
    is_whole = request.config.getoption("--every-dtype")
    dtypes = [each for each in info.dtypes if each is not torch.complex32]  # there is none here
    for dtype in dtypes if is_whole else [torch.float32]:
        near = NEAR_IN_16_BITS if dtype.itemsize == 2 else NEAR
        for training in False, True:
            samples = list(module_db.samples(info, dtype, training))
            for sample in samples[:: 1 if is_whole or len(samples) < 100 else 4]:
                found = module_db.disagreement(info, sample, training)
                if found:
                    far = module_db.disagreement(info, sample, training, near)
                    assert not far, f"{dtype}, training={training}, {sample.desc}: {far}"
                outcome = "are only near" if found else "agree"
                tally[f"{outcome} in 16 bits" if dtype.itemsize == 2 else outcome] += 1


def parameters(function):
    return [(each.name, each.default) for each in inspect.signature(function).parameters.values()]


def test_every_layer_has_pytorchs_arguments_and_bases():
    for name in set(torch.nn.modules.__all__) & set(dir(nt.nn)):
        ours, theirs = getattr(nt.nn, name), getattr(torch.nn, name)
        bases = [{each.__name__ for each in cls.__mro__} for cls in (ours, theirs)]
        if theirs.__module__.endswith(("container", "module", "transformer", "rnn")):
            continue
        assert bases[0] >= bases[1], name
        assert parameters(ours.forward) == parameters(theirs.forward), name
        if not name.startswith("LazyConv"):  # these pass their arguments on
            assert parameters(ours.__init__) == parameters(theirs.__init__), name

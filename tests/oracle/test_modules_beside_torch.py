"""One seed gives PyTorch's initial weights and constraints, and modules pickle both ways."""

import copy

import numpy as np
import pytest
import torch as pytorch

import numbatensor as nt

from ..support import run_python

pytestmark = pytest.mark.filterwarnings("ignore:.*weight_norm.* deprecated:FutureWarning")


def assert_same_from_one_seed(program, tolerance=1e-5):
    """The program gives a dict of tensors. A last draw shows that it drew no more, and no fewer."""
    results = []
    for torch in nt, pytorch:
        torch.manual_seed(3)
        tensors = program(torch) | {"next draw": torch.rand(1)}
        results.append({key: np.array(each.tolist()) for key, each in tensors.items()})
    ours, theirs = results
    assert list(ours) == list(theirs)
    for key in ours:
        np.testing.assert_allclose(ours[key], theirs[key], 0, tolerance, err_msg=key, strict=True)


@pytest.mark.parametrize("shape", [(3, 4), (40, 7), (4, 6, 3, 2)])
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("uniform_", (-1, 2)),
        ("normal_", (1, 2)),
        ("trunc_normal_", (0, 0.02)),
        ("trunc_normal_", ()),
        ("trunc_normal_", (0, 1, 0, 0.85)),
        ("trunc_normal_", (0, 1, 0, 0.84)),
        ("trunc_normal_", (0.5, 2, -7, -1.5)),
        ("xavier_uniform_", (2,)),
        ("xavier_normal_", ()),
        ("kaiming_uniform_", (5**0.5,)),
        ("kaiming_normal_", (0, "fan_out", "relu")),
        ("orthogonal_", (2,)),
        ("sparse_", (0.3,)),
        ("dirac_", (2,)),
    ],
)
def test_initial_weights(name, arguments, shape):
    shape = {"sparse_": shape[:2], "dirac_": (4, *shape)}.get(name, shape)
    assert_same_from_one_seed(
        lambda torch: {name: getattr(torch.nn.init, name)(torch.empty(shape), *arguments)}
    )


CONSTRAINTS = [
    *[(where, "weight_norm", {"dim": dim}) for where in ("old", "new") for dim in (0, 1, None)],
    *[(where, "spectral_norm", {"n_power_iterations": 2}) for where in ("old", "new")],
    *[
        ("new", "orthogonal", {"orthogonal_map": each, "use_trivialization": trivial})
        for each in (None, "matrix_exp", "cayley", "householder")
        for trivial in (True, False)
    ],
]


@pytest.mark.parametrize(
    ("layer", "sizes"), [("Linear", (3, 3)), ("Linear", (4, 2)), ("ConvTranspose1d", (2, 4, 3))]
)
@pytest.mark.parametrize(("where", "name", "options"), CONSTRAINTS, ids=str)
def test_constraints(where, name, options, layer, sizes):
    def program(torch):
        utils = torch.nn.utils if where == "old" else torch.nn.utils.parametrizations
        module = getattr(utils, name)(getattr(torch.nn, layer)(*sizes), **options)
        made = copy.deepcopy(module.state_dict())
        for parameter in module.parameters():
            parameter.data.mul_(1.5).add_(torch.rand(parameter.shape) / 4)
        x = torch.randn(sizes[0], sizes[0])
        outputs = {"training": module(x), "evaluating": module.eval()(x)}
        return made | outputs | module.state_dict(prefix="after.")

    assert_same_from_one_seed(program, 2e-5)


def test_a_module_has_pytorchs_attributes():
    ours, theirs = (vars(torch.nn.Module()) for torch in (nt, pytorch))
    assert ours == theirs
    assert all(type(ours[name]) is type(theirs[name]) for name in theirs)


@pytest.mark.parametrize("name", ["Module", "Sequential", "ModuleList", "ModuleDict"])
def test_pytorch_can_use_a_modules_state(name):
    theirs = object.__new__(getattr(pytorch.nn, name))
    vars(theirs).update(getattr(nt.nn, name)().__getstate__())
    theirs.register_buffer("count", pytorch.ones(1))
    assert not any(theirs.load_state_dict(theirs.state_dict()))


WHOLE_MODULE = """
import os, sys, warnings, torch
from torch import nn
from torch.nn.utils import spectral_norm, weight_norm
warnings.simplefilter("ignore", FutureWarning)

def shift(module, args, kwargs, output):
    return output + 1

def build():
    torch.manual_seed(0)
    net = nn.Sequential(weight_norm(nn.Linear(2, 3)), spectral_norm(nn.Linear(3, 2)))
    net[0].weight = net[0].weight.detach()
    net[0].extras = nn.ParameterList([torch.ones(1)]), nn.ParameterDict({"a": torch.ones(1)})
    net.handle = net.register_forward_hook(shift, with_kwargs=True)
    return nn.DataParallel(net).eval()

if os.path.exists(sys.argv[1]):
    names = torch.serialization.get_unsafe_globals_in_checkpoint(sys.argv[1])
    found = [getattr(__import__(m, fromlist=[n]), n) for m, n in (x.rsplit(".", 1) for x in names)]
    with torch.serialization.safe_globals(found):
        net, x = torch.load(sys.argv[1], weights_only=False), torch.ones(2)
    assert net(x).allclose(build()(x))
    assert not any(net.load_state_dict(build().state_dict()))
    assert net.module[0].extras[0][0].item() == net.module[0].extras[1]["a"].item() == 1
    net.module.handle.remove()
    assert (net(x) + 1).allclose(build()(x))
torch.save(build(), sys.argv[1])
"""


def test_a_whole_module_with_hooks_goes_both_ways(tmp_path):
    ours = f"import numbatensor; numbatensor.install_as_torch(){WHOLE_MODULE}"
    for program in WHOLE_MODULE, ours, WHOLE_MODULE:  # each loads what the one before saved
        run_python(program, tmp_path / "net.pt")

"""The stand-in's idea of PyTorch, against PyTorch."""

import importlib
import json
import textwrap

import pytest
import torch

from numbatensor._stand_in import catalog

from ..stand_in.test_settings import CHECKS
from ..support import run_python

MODULES = "", ".nn", ".nn.functional", ".utils.data", ".jit", ".cuda", ".hub", ".distributions"
LAYERS = """
    ReLU(True); SiLU(); GELU("tanh"); Sigmoid(); Tanh(); LeakyReLU(0.2); Softplus(2); LogSigmoid()
    Softmax(1); LogSoftmax(dim=-1); Flatten(); PixelShuffle(2); PixelUnshuffle(2); Unfold(2, 1, 1)
    Upsample(scale_factor=2, mode="bilinear"); AvgPool2d(3, 2, 1); MaxPool2d(3, 2, 0, 1, False, True)
    AdaptiveAvgPool2d(3); AdaptiveMaxPool2d(3); ZeroPad2d(1); ConstantPad2d((1, 0, 2, 0), 3.0)
    ReflectionPad2d(2); ReplicationPad2d(1); CircularPad2d(1); MSELoss(reduction="sum"); L1Loss()
    CosineSimilarity(2); PairwiseDistance(1); Unflatten(1, (2, 2)); LeakyReLU(0.2, True)
    UpsamplingBilinear2d(scale_factor=2); UpsamplingNearest2d(5); BCEWithLogitsLoss()
    CrossEntropyLoss(torch.arange(4.0), label_smoothing=0.1)
    KLDivLoss(reduction="sum", log_target=True)
"""
RUN_LAYERS = f"""
import json, re, torch
x, results = torch.arange(64.0).view(1, 4, 4, 4).sin(), {{}}
for code in map(str.strip, re.split("[;\\n]", {LAYERS.strip()!r})):
    inputs = [x.clone(), x.flip(1)][: 1 + bool(re.search("Loss|Simil|Dist", code))]
    results[code] = eval("torch.nn." + code)(*inputs).flatten().tolist()
print(json.dumps(results))
"""
COLLATE = """
import collections, types, numpy as np, torch
from torch.utils.data import default_collate
Pair = collections.namedtuple("Pair", "a b")
for sample in [
    (torch.ones(2), 1, 0.5, True, "a"), [np.ones(2, "u1"), np.float32(2)], Pair(1, [b"b", 3]),
    collections.OrderedDict(x={"y": range(2)}), types.MappingProxyType({"x": 1}),
]:
    print(default_collate([sample, sample]))
for batch in [None], [[1], [1, 2]], [np.array(["a"])]:
    try:
        default_collate(batch)
    except (TypeError, RuntimeError) as error:
        print(isinstance(error, TypeError))
"""
OWN_HOOKS = """
import collections, torch
hooks, extras = collections.OrderedDict(), collections.OrderedDict()
with torch.utils.hooks.RemovableHandle(hooks, extra_dict=[extras]) as handle:
    hooks[handle.id] = extras[handle.id] = None
    print(len(hooks), len(extras))
print(len(hooks), len(extras))
"""
OWN_LOSS = """
import torch
class Loss(torch.nn.modules.loss._Loss):
    def forward(self, x): return x, self.reduction
print(Loss()(1), Loss(reduction="mine")(2))
"""
FORMS = """
import pickle, torch
class Spy(torch.Tensor):
    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        return func.__name__, func is getattr(torch.Tensor, func.__name__)
plain, spy = torch.ones(2), torch.ones(2).as_subclass(Spy)
print(spy.unbind(), torch.unbind(spy), plain.mul(spy), torch.mul(plain, spy), spy * 2, plain * spy)
print(pickle.loads(pickle.dumps(torch.Tensor.sum))(plain, dim=0))
"""


@pytest.mark.parametrize(
    "code", [COLLATE, OWN_HOOKS, OWN_LOSS, FORMS], ids=["collate", "hooks", "loss", "forms"]
)
def test_helpers_behave_as_pytorchs(code, capsys):
    exec(code, {})
    ours = run_python(f"import numbatensor; numbatensor.install_as_torch(){code}")
    assert ours.strip() == capsys.readouterr().out.strip()


@pytest.mark.parametrize("path", [f"torch{each}" for each in MODULES])
def test_the_catalog_has_pytorchs_names_and_no_others(path):
    module, listed = importlib.import_module(path), catalog.entries(path)
    assert [name for name in listed if not hasattr(module, name)] == []
    public = [name for name in getattr(module, "__all__", ()) if name not in listed]
    assert [name for name in public if not catalog.is_module(f"{path}.{name}")] == []


def test_pytorch_passes_the_checks_of_the_stand_ins_settings():
    run_python("import pytest, torch" + "".join(map(textwrap.dedent, CHECKS.values())))


def test_layers_without_weights_compute_as_pytorchs(capsys):
    exec(RUN_LAYERS, {"torch": torch})
    theirs = json.loads(capsys.readouterr().out)
    ours = json.loads(run_python(f"import numbatensor; numbatensor.install_as_torch(){RUN_LAYERS}"))
    assert ours == {code: pytest.approx(values, abs=1e-5) for code, values in theirs.items()}

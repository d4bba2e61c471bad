"""The normalisations, on the shapes of the models' layers."""

import importlib
from functools import partial

import numpy as np
import pytest
from onnx.helper import make_node

from numbatensor._bench.case import data

from .peers import CONTENDERS, ONNX, assert_near, onnx_call

EPS = 1e-5
CASES = [
    *[("layer_norm", shape) for shape in [(13, 384), (197, 768), (1500, 384), (3136, 96)]],
    *[("rms_norm", shape) for shape in [(1, 576), (512, 576)]],
    *[("group_norm", shape) for shape in [(1, 512, 15_999), (8, 256, 14, 14)]],
    *[("batch_norm", shape) for shape in [(1, 64, 112, 112), (1, 128, 28, 28), (1, 512, 7, 7)]],
]
"""Group norm has a group for each channel, as in wav2vec2."""
NODES = {
    "layer_norm": ("LayerNormalization", "xwb"),
    "rms_norm": ("SimplifiedLayerNormalization", "xw"),
    "group_norm": ("InstanceNormalization", "xwb"),
    "batch_norm": ("BatchNormalization", "xwbmv"),
}
"""ONNX Runtime's op, and the names of its operands."""


def arguments(name, x, w, b, m, v):
    return {
        "layer_norm": (x, w.shape, w, b),
        "rms_norm": (x, w.shape, w),
        "group_norm": (x, len(w), w, b),
        "batch_norm": (x, m, v, w, b),
    }[name]


def exact(name, x, w, b, m, v):
    rows = x.astype(np.float64).reshape(*x.shape[:2], -1)
    if name != "batch_norm":
        along = 2 if name == "group_norm" else 1
        m = 0 if name == "rms_norm" else rows.mean(along, keepdims=True)
        v = ((rows - m) ** 2).mean(along, keepdims=True)
    else:
        m, v = m[:, None], v[:, None]
    result = (rows - m) / np.sqrt(v + EPS) * w[:, None]
    return (result if name == "rms_norm" else result + b[:, None]).reshape(x.shape)


@pytest.mark.parametrize("contender", CONTENDERS)
@pytest.mark.parametrize(("name", "shape"), CASES, ids=str)
def test_norm(measure_layer, contender, name, shape):
    x = data(*shape)() - 2
    vectors = {key: data(shape[1], seed=seed)() for seed, key in enumerate("wbmv", 1)}
    if contender == ONNX:
        op, operands = NODES[name]
        node = make_node(op, list(operands), ["y"], epsilon=EPS)
        call = onnx_call([node], {"x": x}, {key: vectors[key] for key in operands[1:]}, ["y"])
    else:
        torch = importlib.import_module(contender)
        tensors = [torch.tensor(each) for each in (x, *vectors.values())]
        call = partial(getattr(torch.nn.functional, name), *arguments(name, *tensors), eps=EPS)
    found = measure_layer("norms", f"{name}, {' x '.join(map(str, shape))}", contender, call)
    assert_near(found[0] if contender == ONNX else found, exact(name, x, **vectors), 1e-5)

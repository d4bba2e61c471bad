"""A dynamically quantised linear layer, on the shapes of the models' layers."""

import copy
import importlib

import numpy as np
import pytest
from onnx.helper import make_node

from numbatensor._bench.case import data

from .peers import CONTENDERS, ONNX, assert_near, onnx_call
from .test_linear import MOST_FLOPS, SHAPES, WEIGHTS_BYTES

MOST_LAYERS = 200


def onnx_layers(x, weight, bias, count):
    """Its weights take 7 bits, since on AVX2 its sums of 8-bit ones saturate."""
    scales = abs(weight).max(1) / 63
    integers = np.rint(weight / scales[:, None]).astype(np.int8).T
    inputs = [["x", f"w{i}", "scales", "", "b"] for i in range(count)]
    nodes = [
        make_node("DynamicQuantizeMatMul", each, [f"y{i}"], domain="com.microsoft")
        for i, each in enumerate(inputs)
    ]
    # They must differ, or it would keep only one.
    weights = {f"w{i}": np.roll(integers, count - 1 - i, 0) for i in range(count)}
    constants = weights | {"scales": scales, "b": bias}
    return onnx_call(nodes, {"x": x}, constants, [f"y{i}" for i in range(count)])


def torch_layers(torch, x, weight, bias, count):
    model = torch.nn.Sequential(torch.nn.Linear(*weight.shape[::-1]))
    model[0].load_state_dict({"weight": torch.tensor(weight), "bias": torch.tensor(bias)})
    spec = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    layer = torch.ao.quantization.quantize_dynamic(model, spec)[0]
    layers, input = [copy.deepcopy(layer) for _ in range(count)], torch.tensor(x)
    return lambda: [each(input) for each in layers]


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")  # PyTorch's
@pytest.mark.parametrize("contender", CONTENDERS)
@pytest.mark.parametrize(("m", "k", "n"), SHAPES)
def test_int8_linear(measure_layer, contender, m, k, n):
    count = int(max(min(WEIGHTS_BYTES // (k * n), MOST_FLOPS // (2 * m * k * n), MOST_LAYERS), 1))
    x, weight, bias = data(m, k)() - 2.25, data(n, k, seed=2)() - 2.25, data(n, seed=1)()
    if contender == ONNX:
        call = onnx_layers(x, weight, bias, count)
    else:
        call = torch_layers(importlib.import_module(contender), x, weight, bias, count)
    family = "int8 linear, up to 48 rows" if m <= 48 else "int8 linear, more rows"
    found = measure_layer(family, f"{m} x {k} x {n}", contender, call, calls=count)
    assert_near(found[-1], x.astype(np.float64) @ weight.T + bias, tolerance=0.03)

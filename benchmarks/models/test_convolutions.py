"""Convolutions on the shapes of well-known models' layers.

In a model a weight has left the cache by its next use, so each case goes round several.
"""

import importlib
import math
from typing import NamedTuple

import numpy as np
import pytest
import torch as oracle
from onnx.helper import make_node

from numbatensor._bench.case import data

from .peers import CONTENDERS, ONNX, assert_near, onnx_call

WEIGHTS_BYTES = 64 << 20
RESULTS_BYTES = 4 << 20
"""A round keeps all its results, which in a model would take one another's place."""


class Layer(NamedTuple):
    model: str
    input: tuple
    filters: int
    taps: int
    stride: int = 1
    padding: int = 0
    groups: int = 1

    def __str__(self):
        window = f"{self.taps} by {self.stride}"
        return f"{self.model}, {' x '.join(map(str, self.input))} to {self.filters}, {window}"


FAMILIES = {
    "1 x 1": [
        Layer("ResNet-50", (1, 64, 56, 56), 256, 1),
        Layer("ResNet-50", (1, 1024, 14, 14), 256, 1),
        Layer("ResNet-50", (1, 2048, 7, 7), 512, 1),
        Layer("ResNet-50", (8, 512, 7, 7), 2048, 1),
        Layer("ResNet-50", (1, 256, 56, 56), 512, 1, 2),
        Layer("ResNet-18", (1, 256, 14, 14), 512, 1, 2),
        Layer("MobileNetV2", (1, 24, 56, 56), 144, 1),
        Layer("DETR", (1, 256, 235, 200), 64, 1),
        Layer("DETR", (1, 256, 59, 50), 1024, 1),
    ],
    "3 x 3": [
        Layer("ResNet-18", (1, 64, 56, 56), 64, 3, 1, 1),
        Layer("ResNet-18", (8, 128, 28, 28), 128, 3, 1, 1),
        Layer("ResNet-18", (1, 256, 14, 14), 256, 3, 1, 1),
        Layer("ResNet-18", (1, 512, 7, 7), 512, 3, 1, 1),
        Layer("ResNet-18", (8, 512, 7, 7), 512, 3, 1, 1),
        Layer("DETR", (1, 64, 235, 200), 64, 3, 1, 1),
        Layer("DETR", (1, 512, 30, 25), 512, 3, 1, 1),
        Layer("YOLO", (1, 16, 160, 160), 16, 3, 1, 1),
        Layer("VGG", (1, 3, 224, 224), 64, 3, 1, 1),
    ],
    "strided": [
        Layer("ResNet-18", (1, 3, 224, 224), 64, 7, 2, 3),
        Layer("ResNet-18", (1, 64, 56, 56), 128, 3, 2, 1),
        Layer("ResNet-18", (1, 256, 14, 14), 512, 3, 2, 1),
        Layer("DETR", (1, 256, 118, 100), 256, 3, 2, 1),
        Layer("YOLO", (1, 3, 640, 640), 16, 3, 2, 1),
        Layer("ViT", (1, 3, 224, 224), 768, 16, 16),
    ],
    "in groups": [
        Layer("MobileNetV2", (1, 144, 56, 56), 144, 3, 1, 1, 144),
        Layer("MobileNetV2", (1, 96, 112, 112), 96, 3, 2, 1, 96),
        Layer("MobileNetV2", (8, 960, 7, 7), 960, 3, 1, 1, 960),
        Layer("EfficientNet", (1, 672, 14, 14), 672, 5, 1, 2, 672),
        Layer("ConvNeXt", (1, 96, 56, 56), 96, 7, 1, 3, 96),
        Layer("ResNeXt", (1, 256, 28, 28), 256, 3, 1, 1, 32),
    ],
    "1-D": [
        Layer("wav2vec2", (1, 1, 80_000), 512, 10, 5),
        Layer("wav2vec2", (1, 512, 3999), 512, 3, 2),
        Layer("wav2vec2", (1, 512, 499), 512, 2, 2),
        Layer("wav2vec2", (1, 768, 249), 768, 128, 1, 64, 16),
        Layer("Whisper", (1, 80, 3000), 384, 3, 1, 1),
        Layer("Whisper", (1, 384, 3000), 384, 3, 2, 1),
    ],
}
CASES = [(family, layer) for family, layers in FAMILIES.items() for layer in layers]


@pytest.mark.parametrize("contender", CONTENDERS)
@pytest.mark.parametrize(("family", "layer"), CASES, ids=str)
def test_convolution(measure_layer, contender, family, layer):
    _, shape, filters, taps, stride, padding, groups = layer
    dims = len(shape) - 2
    name, options = f"conv{dims}d", (stride, padding, 1, groups)
    weight_shape = filters, shape[1] // groups, *[taps] * dims
    pixels = shape[0] * math.prod([(n + 2 * padding - taps) // stride + 1 for n in shape[2:]])
    weight_bytes, result_bytes = 4 * math.prod(weight_shape), 4 * filters * pixels
    count = max(min(WEIGHTS_BYTES // weight_bytes, RESULTS_BYTES // result_bytes), 1)
    x, bias = data(*shape)() - 2, data(filters, seed=1)()
    weights = data(count, *weight_shape, seed=2)() - 2
    if contender == ONNX:
        how = {"strides": [stride] * dims, "pads": [padding] * 2 * dims, "group": groups}
        nodes = [make_node("Conv", ["x", f"w{i}", "b"], [f"y{i}"], **how) for i in range(count)]
        constants = {f"w{i}": each for i, each in enumerate(weights)} | {"b": bias}
        call = onnx_call(nodes, {"x": x}, constants, [f"y{i}" for i in range(count)])
    else:
        torch = importlib.import_module(contender)
        convolve = getattr(torch, name)
        input, added, *layers = [torch.tensor(each) for each in (x, bias, *weights)]

        def call():
            return [convolve(input, each, added, *options) for each in layers]

    flops = 2 * pixels * math.prod(weight_shape)
    found = measure_layer(f"convolution, {family}", str(layer), contender, call, flops, count)
    exact = [oracle.tensor(each.astype(np.float64)) for each in (x, weights[-1], bias)]
    assert_near(found[-1], getattr(oracle, name)(*exact, *options).numpy(), 1e-5)

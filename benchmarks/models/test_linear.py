"""`linear` on the shapes of the models' layers.

In a model a weight has left the cache by its next use, so each case goes round several.
"""

import importlib

import numpy as np
import pytest
from onnx.helper import make_node

from numbatensor._bench.case import data

from .peers import CONTENDERS, ONNX, assert_near, onnx_call

WEIGHTS_BYTES = 96 << 20
MOST_FLOPS = 8e9
LAYERS = {
    "MiniLM": ([6, 13, 64, 704], [(384, 384), (384, 1536), (1536, 384)]),
    "DistilBERT": ([20, 128], [(768, 768), (768, 3072), (3072, 768)]),
    "ViT": ([197], [(768, 768), (768, 3072), (3072, 768)]),
    "T5": ([1, 45], [(512, 512), (512, 2048), (2048, 512)]),
    "SmolLM2": ([1, 3, 36], [(576, 192), (576, 1536), (1536, 576)]),
    "Whisper": ([1500], [(384, 384), (384, 1536), (1536, 384)]),
    "DETR": ([100, 750], [(256, 256), (256, 2048), (2048, 256)]),
}
"""The rows that each meets, and the inputs and outputs of its layers."""
SHAPES = [(m, *sides) for rows, layers in LAYERS.values() for m in rows for sides in layers]


@pytest.mark.parametrize("contender", CONTENDERS)
@pytest.mark.parametrize(("m", "k", "n"), SHAPES)
def test_linear(measure_layer, contender, m, k, n):
    flops = 2 * m * k * n
    count = int(max(min(WEIGHTS_BYTES // (4 * k * n), MOST_FLOPS // flops), 1))
    x, bias = data(m, k)() - 2, data(n, seed=1)()
    weights = data(count, n, k, seed=2)()
    if contender == ONNX:
        nodes = [make_node("Gemm", ["x", f"w{i}", "b"], [f"y{i}"], transB=1) for i in range(count)]
        constants = {f"w{i}": each for i, each in enumerate(weights)} | {"b": bias}
        call = onnx_call(nodes, {"x": x}, constants, [f"y{i}" for i in range(count)])
    else:
        torch = importlib.import_module(contender)
        input, added, *layers = [torch.tensor(each) for each in (x, bias, *weights)]

        def call():
            return [torch.nn.functional.linear(input, each, added) for each in layers]

    family = "linear, up to 48 rows" if m <= 48 else "linear, more rows"
    found = measure_layer(family, f"{m} x {k} x {n}", contender, call, flops, count)
    assert_near(found[-1], x.astype(np.float64) @ weights[-1].T + bias)

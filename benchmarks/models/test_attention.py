"""`scaled_dot_product_attention` on the shapes of the models' layers, and its memory.

As in a model, the heads are views of a projection, except in a decoder's cache.
"""

import importlib
from typing import NamedTuple

import numpy as np
import pytest
from onnx.helper import make_node

from tests.support import run_python

from .peers import CONTENDERS, ONNX, assert_near, onnx_call


class Layer(NamedTuple):
    heads: int
    size: int
    queries: int
    keys: int
    mask: str = ""
    batch: int = 1
    groups: int = 0
    """The heads of the keys and values, if they are fewer."""


LAYERS = {
    "MiniLM, 6 tokens": Layer(12, 32, 6, 6),
    "MiniLM, 128 tokens": Layer(12, 32, 128, 128),
    "MiniLM, 32 x 22 tokens": Layer(12, 32, 22, 22, "padding", batch=32),
    "MiniLM, 32 x 128 tokens": Layer(12, 32, 128, 128, "padding", batch=32),
    "ViT": Layer(12, 64, 197, 197),
    "Whisper": Layer(6, 64, 1500, 1500),
    "DETR": Layer(8, 32, 950, 950),
    "T5, 45 tokens": Layer(8, 64, 45, 45, "bias"),
    "T5, 512 tokens": Layer(8, 64, 512, 512, "bias"),
    "SmolLM2, 36 tokens": Layer(9, 64, 36, 36, "causal", groups=3),
    "SmolLM2, 1,024 tokens": Layer(9, 64, 1024, 1024, "causal", groups=3),
    "causal, 9 heads of 4,096": Layer(9, 64, 4096, 4096, "causal"),
    "a window of 256 in 2,048": Layer(4, 64, 2048, 2048, "window"),
    "heads of 80": Layer(16, 80, 257, 257),
    "heads of 128, grouped": Layer(16, 128, 512, 512, "causal", groups=4),
    "Whisper, a token on 1,500": Layer(6, 64, 1, 1500),
    "DistilGPT2, a token on 200": Layer(12, 64, 1, 200),
    "SmolLM2, a token on 50": Layer(9, 64, 1, 50, groups=3),
    "SmolLM2, a token on 2,048": Layer(9, 64, 1, 2048, groups=3),
    "heads of 128, a token on 8,192": Layer(32, 128, 1, 8192, groups=8),
}
CALLS_FLOPS = 2e7
"""A small layer is called so often in a round that it does about this much."""


def mask_of(layer, numbers):
    """As transformers gives it. A causal layer has none."""
    query, key = np.arange(layer.queries)[:, None], np.arange(layer.keys)
    if layer.mask == "padding":
        lengths = numbers.integers(layer.keys // 3, layer.keys + 1, (layer.batch, 1, 1, 1))
        return (key < lengths).repeat(layer.queries, 2)
    if layer.mask == "window":
        return ((key <= query) & (key > query - 256))[None, None]
    if layer.mask == "bias":
        table = numbers.standard_normal((1, layer.queries, layer.keys, layer.heads), np.float32)
        return table.transpose(0, 3, 1, 2)
    return None


def as_bias(mask):
    return np.where(mask, 0, -np.inf).astype(np.float32) if mask.dtype == bool else mask


def last_head(layer, query, key, value, mask):
    """The result for the last head of the last item, in float64."""
    scores = query[-1, -1].astype(np.float64) @ key[-1, -1].T / np.sqrt(layer.size)
    if layer.mask == "causal":
        scores += as_bias(np.tri(layer.queries, dtype=bool))
    elif mask is not None:
        scores += as_bias(mask[-1, -1])
    weights = np.exp(scores - scores.max(1, keepdims=True))
    return weights @ value[-1, -1] / weights.sum(1, keepdims=True)


def by_onnx(layer, query, key, value, mask):
    """Its fused operator. The copies that it needs of keys, values and masks are not timed."""
    inputs = {"q": query.swapaxes(1, 2).reshape(layer.batch, layer.queries, -1)}
    inputs |= {x: y.repeat(layer.heads // y.shape[1], 1) for x, y in zip("kv", (key, value))}
    if mask is not None:
        inputs["mask"] = np.ascontiguousarray(as_bias(mask))
    node = make_node(
        "MultiHeadAttention",
        ["q", "k", "v", *([] if mask is None else ["", "", "mask"])],
        ["y"],
        domain="com.microsoft",
        num_heads=layer.heads,
        unidirectional=int(layer.mask == "causal"),
    )
    call = onnx_call([node], inputs, {}, ["y"])
    return lambda: call()[0].reshape(layer.batch, -1, layer.heads, layer.size).swapaxes(1, 2)


@pytest.mark.parametrize("contender", CONTENDERS)
@pytest.mark.parametrize("name", LAYERS)
def test_attention(measure_layer, contender, name):
    layer, numbers = LAYERS[name], np.random.default_rng(0)
    groups, is_causal = layer.groups or layer.heads, layer.mask == "causal"
    query, key, value = [
        numbers.standard_normal((layer.batch, length, heads, layer.size), np.float32).swapaxes(1, 2)
        for length, heads in [(layer.queries, layer.heads), *[(layer.keys, groups)] * 2]
    ]
    if layer.queries == 1:
        key, value = key.copy(), value.copy()
    arrays = query, key, value, mask_of(layer, numbers)
    if contender == ONNX:
        attend = by_onnx(layer, *arrays)
    else:
        torch = importlib.import_module(contender)
        tensors = [None if x is None else torch.from_numpy(x).clone() for x in arrays]
        function = torch.nn.functional.scaled_dot_product_attention

        def attend():
            return function(*tensors, is_causal=is_causal, enable_gqa=bool(layer.groups))

    flops = (2 if is_causal else 4) * query.size * layer.keys
    calls = int(min(max(CALLS_FLOPS // flops, 1), 100))

    def call():
        for _ in range(calls - 1):
            attend()
        return attend()

    family = "attention, one query" if layer.queries == 1 else "attention"
    is_dense = layer.mask not in ("padding", "window")
    found = measure_layer(family, name, contender, call, flops * is_dense, calls)
    assert_near(found[-1, -1], last_head(layer, *arrays))


_PEAK_GROWTH = """
import sys, numbatensor as nt
def status(field):
    return int(open("/proc/self/status").read().split(field)[1].split()[0]) << 10
attend = nt.nn.functional.scaled_dot_product_attention
operands = nt.ones(3, 1, 9, int(sys.argv[1]), 64)
attend(*nt.ones(3, 1, 9, 64, 64), is_causal=True)
with open("/proc/self/clear_refs", "w") as file:
    file.write("5")  # which resets the peak
before = status("VmRSS:")
attend(*operands, is_causal=True)
print(status("VmHWM:") - before)
"""


def test_memory_is_linear_in_the_length(note):
    short, long = (int(run_python(_PEAK_GROWTH, str(length))) for length in (2_000, 20_000))
    note(
        "attention",
        f"causal, 9 heads of 64: {short / 1e6:.1f} MB more at 2,000 tokens, and {long / 1e6:.1f} "
        "at 20,000, the result included",
    )
    assert long < 1.1 * 9 * 20_000 * 64 * 4

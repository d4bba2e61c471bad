"""The contenders, and ONNX Runtime's way to run a few layers."""

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper

from numbatensor._bench.case import ONNX, OURS, TORCH

from ..conftest import THREADS

CONTENDERS = OURS, TORCH, ONNX
_OPSETS = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]


def onnx_session(model):
    """For a file's name or a model's bytes, with every optimisation, as is the default."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def onnx_call(nodes, inputs, weights, outputs):
    """A function that runs a graph on these arrays, and gives a list of its float32 outputs.

    `nodes` come from `onnx.helper.make_node`. The weights are constants, which it packs in advance.
    """
    described = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
        for name, x in inputs.items()
    ]
    float32 = helper.np_dtype_to_tensor_dtype(np.dtype(np.float32))
    results = [helper.make_tensor_value_info(name, float32, None) for name in outputs]
    constants = [numpy_helper.from_array(array, name) for name, array in weights.items()]
    graph = helper.make_graph(nodes, "layers", described, results, constants)
    model = helper.make_model(graph, opset_imports=_OPSETS, ir_version=10)
    session = onnx_session(model.SerializeToString())
    return lambda: session.run(None, inputs)


def assert_near(found, expected, tolerance=1e-4):
    """Within a share of the largest magnitude."""
    found = np.asarray(found)
    assert found.shape == expected.shape
    assert abs(found - expected).max() <= tolerance * abs(expected).max()

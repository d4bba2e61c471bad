"""Under `compile`, no op sees a write that another library makes after it."""

import ctypes
import gc

import numpy as np
import pytest

import numbatensor as nt

from .test_compile import fusing_small_tensors  # noqa: F401

SIZE = 9000


def wrapped(wrap):
    def make(size):
        array = np.zeros(size, np.float32)
        return wrap(array), array

    return make


def exported(export):
    def make(size):
        tensor = nt.zeros(size)
        return tensor, export(tensor)

    return make


def by_pointer(tensor):
    return np.ctypeslib.as_array((ctypes.c_float * len(tensor)).from_address(tensor.data_ptr()))


def by_a_slice_of_the_storage(tensor):
    return nt.empty(0).set_(tensor.untyped_storage()[0:]).numpy()


PAIRS = {
    "from_numpy": wrapped(nt.from_numpy),
    "as_tensor": wrapped(nt.as_tensor),
    "from_dlpack": wrapped(nt.from_dlpack),
    "frombuffer": wrapped(lambda array: nt.frombuffer(array, dtype=nt.float32)),
    "numpy": exported(nt.Tensor.numpy),
    "numpy of a view": exported(lambda tensor: tensor[:].numpy()[::1]),
    "asarray": exported(np.asarray),
    "to DLPack": exported(np.from_dlpack),
    "data_ptr": exported(by_pointer),
    "storage": exported(by_a_slice_of_the_storage),
}


@pytest.mark.parametrize("size", [30, SIZE])
@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
@pytest.mark.parametrize("in_the_call", [False, True])
def test_each_way_of_sharing(pair, size, in_the_call):
    @nt.compile
    def function(given):
        tensor, array = given or pair(size)
        results = []
        for k in range(3):
            array[:] = k
            results += [tensor * 2, tensor.double() + 1]
        return results

    results = function(None if in_the_call else pair(size))
    assert [each[-1].item() for each in results] == [0, 1, 2, 2, 4, 3]


@pytest.mark.parametrize(
    "code",
    [
        "x * x + x",
        "(own + 1) * x + 2",
        "(own + 1).mul_(x).add_(x)",
        "own * x[0] - x[:, :1]",
        "own + x[3, 5]",
        "x[::-1, ::-2].double() * 2",
        "x[2:].unfold(1, 4, 1).double() + 1",
        "x[1].expand(7, -1) * 2",
        "x.T.contiguous()",
        "x.flip(0)",
        "nt.cat([x, own + 1, x[:3]])",
        "nt.stack([x, x]) + 1",
        "nt.where(x > 50, x, own)",
        "nt.nn.functional.pad(x, (1, 2)) * 2",
        "own[:, 1:] * x.view(nt.int32)[:, 1:]",
        "own * array",
        "nt.tensor(array)",
        "nt.from_dlpack(array, copy=True)",
    ],
)
def test_each_way_of_reading(code):
    def function(array, own):
        x, results = nt.from_numpy(array), []
        for _ in range(2):
            results.append(eval(code, globals(), {"x": x, "own": own, "array": array}))
            array += 100
        return results

    expected, found = (
        call(np.arange(120, dtype=np.float32).reshape(10, 12), nt.full((10, 12), 3.0))
        for call in (function, nt.compile(function))
    )
    nt.testing.assert_close(found, expected, rtol=0, atol=0, check_stride=True)


@pytest.mark.parametrize("share", [np.asarray, np.from_dlpack])
def test_sharing_that_begins_while_an_op_waits(share):
    @nt.compile
    def function(x):
        y = x + 1
        share(x)[:] = 5
        return y, x + 1

    assert [each[0].item() for each in function(nt.ones(SIZE))] == [2, 6]


def test_a_pending_view_of_a_result_that_was_shared_since():
    @nt.compile
    def function(x):
        y = x + 1
        view = y[1:]
        array = y.numpy()
        results = view * 2, view.double()
        array[:] = 0
        return results

    assert [each[0].item() for each in function(nt.ones(SIZE))] == [4, 2]


def kernels(function, *arguments):
    return [each.ops for each in nt.explain(function, *arguments).kernels]


def test_the_smaller_of_the_input_and_the_result_is_stored():
    pixels = nt.from_numpy(np.ones(SIZE, np.uint8))
    assert kernels(lambda x: x.float() * 2 + 1, pixels) == [("copy",), ("cast", "mul", "add")]
    floats = nt.from_numpy(np.ones(SIZE, np.float32))
    assert kernels(lambda x: (x - 1) * 2 + 1, floats) == [("sub",), ("mul", "add")]


def test_a_chain_is_whole_again_once_the_array_has_gone():
    x = nt.ones(SIZE)
    array = x.numpy()
    assert len(kernels(lambda x: x * 2 + 1, x)) == 2
    del array
    gc.collect()
    assert len(kernels(lambda x: x * 2 + 1, x)) == 1

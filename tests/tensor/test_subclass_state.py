"""What a subclass of Tensor keeps in a copy, and beside NumPy."""

import copy
import pickle
import sys
import threading

import numpy as np
import pytest

import numbatensor as nt

COPIES = {
    "pickle 2": lambda value: pickle.loads(pickle.dumps(value, 2)),
    "pickle 5": lambda value: pickle.loads(pickle.dumps(value, 5)),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
}
every_copy = pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)


class Measured(nt.Tensor):
    __slots__ = ("__secret", "unit", "unset")


class Weight(nt.nn.Parameter):
    __slots__ = ("unit",)


class Locked(nt.Tensor):
    def __getstate__(self):
        state = super().__getstate__()
        del state["lock"]
        return state


class Encoded(nt.nn.Parameter):
    def __getstate__(self):
        return ",".join(self.words)

    def __setstate__(self, state):
        self.words = state.split(",")
        self.length = len(self)


@every_copy
@pytest.mark.parametrize("cls", [Measured, Weight])
def test_slots_and_attributes_are_kept(duplicate, cls):
    x = nt.ones(2).as_subclass(cls)
    assert not hasattr(duplicate(x), "unit")
    x.unit = ["m"]
    assert duplicate(x).unit == ["m"]
    x.label = "a"
    x._Measured__secret = 3
    twin = duplicate(x)
    assert (type(twin), twin.tolist(), twin.label, twin._Measured__secret) == (cls, [1, 1], "a", 3)
    assert (twin.unit is x.unit) == (duplicate is copy.copy)


@every_copy
def test_a_subclass_chooses_its_state(duplicate):
    x = nt.ones(2).as_subclass(Locked)
    x.lock = threading.Lock()
    x.label = "a"
    assert (vars(duplicate(x)), sorted(vars(x))) == ({"label": "a"}, ["label", "lock"])
    y = Encoded(nt.ones(3))
    y.words = ["a", "b"]
    assert vars(duplicate(y)) == {"words": ["a", "b"], "length": 3}


@pytest.mark.parametrize("name", ["pickle 5", "deepcopy"])
def test_state_may_refer_to_its_tensor(name):
    x = nt.ones(2).as_subclass(Measured)
    x.unit = x
    twin = COPIES[name](x)
    assert twin.unit is twin is not x


def test_a_plain_tensors_state_is_its_attributes():
    x = nt.ones(1000)
    assert x.__getstate__() is None
    assert 4000 < sys.getsizeof(x) == sys.getsizeof(x.expand(9, 1000)) < 4200


@pytest.mark.parametrize("operator", ["+", "-", "*", "/", "//", "%", "**", "==", "!=", "<", ">="])
@pytest.mark.parametrize("number", [np.float64(3), np.float32(3), np.int64(3)], ids=repr)
def test_a_numpy_number_on_the_left_is_as_a_python_number(torch, operator, number):
    class Own(torch.Tensor):
        pass

    x = torch.tensor([2.0, 3.0]).as_subclass(Own)
    result, expected = (eval(f"a {operator} x", {"a": a, "x": x}) for a in (number, 3))
    assert (type(result), result.dtype, result.tolist()) == (Own, expected.dtype, expected.tolist())


def test_a_numpy_number_asks_the_reflected_method(torch):
    class Own(torch.Tensor):
        def __rmul__(self, other):
            return "asked"

    assert np.float64(3) * torch.ones(2).as_subclass(Own) == "asked"


@pytest.mark.parametrize(
    "code", ["a + x", "a @ x", "a << x", "a & x", "np.int8(1) | x", "np.add(x, a)", "np.sin(x)"]
)
def test_arrays_and_ufuncs_keep_the_subclass(code):
    def run(cls):
        x = nt.tensor([1, 2]).as_subclass(cls)
        return eval(code, {"np": np, "a": np.array([3, 4]), "x": x})

    assert (type(run(Measured)), type(run(Weight))) == (Measured, nt.Tensor)
    assert run(Measured).tolist() == run(Weight).tolist() == run(nt.Tensor).tolist()

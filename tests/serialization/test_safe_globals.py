"""Classes that the program allows, whole modules, and what a tensor is besides its elements."""

import argparse
import collections
import dataclasses
import enum
import io
import pickle

import numpy as np
import pytest

import numbatensor as nt
from numbatensor import nn, serialization

from ..forging import FORMS, Name, as_zip, module, tensor


@dataclasses.dataclass(eq=False)
class Box:
    content: object = None


class Summing:
    """It uses its tensor's values as it is rebuilt."""

    def __setstate__(self, state):
        self.total = state["values"].sum().item()


class Slotted:
    __slots__ = ("size",)


class Table(dict):
    pass


class Row(list):
    pass


class Marked(nt.Tensor):
    pass


class Colour(enum.Enum):
    RED = 1


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(2, 2), nn.Linear(2, 2))
        self.layers[1].weight = self.layers[0].weight
        self.register_buffer("scale", nt.tensor(2.0), persistent=False)
        self.activation = nn.functional.gelu

    def forward(self, x):
        return self.activation(self.layers(x)) * self.scale


Point = collections.namedtuple("Point", "x y")


def named(cls):
    return Name(f"{cls.__module__}.{cls.__qualname__}")


def saved(value):
    serialization.save(value, buffer := io.BytesIO())
    return buffer.getvalue()


def loaded(data, *allowed, **options):
    with serialization.safe_globals(allowed):
        return serialization.load(io.BytesIO(data), **options)


def round_trip(value, *allowed):
    with serialization.safe_globals(allowed):
        return loaded(saved(value))


@pytest.fixture(autouse=True)
def _nothing_stays_allowed():
    yield
    serialization.clear_safe_globals()


def test_the_list_of_what_is_allowed():
    serialization.add_safe_globals([Box, (Row, "old.Row"), Box])
    with serialization.safe_globals([Box, Table]):
        assert serialization.get_safe_globals() == [Box, (Row, "old.Row"), Table]
    assert serialization.get_safe_globals() == [Box, (Row, "old.Row")]
    for bad, error in (Box, TypeError), ([Box()], TypeError), ([(Box,)], ValueError):
        with pytest.raises(error, match=r"add_safe_globals\(\): expected"):
            serialization.add_safe_globals(bad)
    serialization.clear_safe_globals()
    assert serialization.get_safe_globals() == []


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("mmap", [False, True])
def test_an_allowed_class_is_rebuilt_once_with_its_tensors_filled(form, mmap, tmp_path):
    (path := tmp_path / "file").write_bytes(
        FORMS[form]([Name("old.Sum")(state={"values": tensor([1, 2])}), Name("old.count")(5)])
    )
    calls = []
    with serialization.safe_globals([(Summing, "old.Sum"), (calls.append, "old.count")]):
        assert nt.load(path, mmap=mmap)[0].total == 3
    assert calls == [5]
    with pytest.raises(pickle.UnpicklingError, match="old.Sum.*add_safe_globals"):
        nt.load(path)


@pytest.mark.parametrize("protocol", [1, 2, 4])
def test_pickles_of_each_kind_of_object(protocol):
    box = Box(Box())
    box.content.content = (box, [Point(1, Colour.RED)], {Colour.RED: Box}, Table(a=Row([box])))
    data = as_zip([box, {box}, collections.defaultdict(Box)], protocol)
    box, members, boxes = loaded(data, Box, Point, Colour, Table, Row)
    again, [point], by_colour, table = box.content.content
    assert again is box is table["a"][0] is members.pop()
    assert (type(table), type(table["a"]), type(boxes[0])) == (Table, Row, Box)
    assert (point.x, point.y, by_colour) == (1, Colour.RED, {Colour.RED: Box})


def test_what_is_allowed_is_saved_with_all_it_holds():
    slotted, weight, shared = Slotted(), nt.ones(1), []
    slotted.size, weight.box = 3, Box(1)
    shared += [Box(shared), Table(a=Row([1])), Point(1, Colour.RED), slotted, weight, Box]
    shared += [argparse.Namespace(box=Box(2)), np.array([Box(3)])]
    found = round_trip(shared, Box, Table, Row, Point, Colour, Slotted)
    assert found[0].content is found
    assert (found[1], found[2], found[3].size) == ({"a": [1]}, (1, Colour.RED), 3)
    assert found[5] is Box
    assert [x.content for x in (found[4].box, found[6].box, found[7][0])] == [1, 2, 3]
    with pytest.raises(TypeError, match="Box cannot go in.*add_safe_globals"):
        saved(Box())


@pytest.mark.parametrize("weights_only", [True, False])
def test_only_the_program_chooses_what_is_called(weights_only):
    calls = []
    allowed = (lambda *args: calls.append(args) or calls.append, "mine.note")
    stranger, result = Name("builtins.exec")("1 / 0"), Name("mine.note")()
    data = as_zip([Name("mine.note")(1), stranger])
    called_result = as_zip(result, **{"data.pkl": b"cmine\nnote\n)R)R."})
    if weights_only:
        for each in data, called_result:
            with pytest.raises(pickle.UnpicklingError, match="builtins.exec|operator.call"):
                loaded(each, allowed)
        assert calls == []  # a refused file runs nothing at all
    else:
        assert type(loaded(data, allowed, weights_only=False)[1]) is nt.Inert
        assert type(loaded(called_result, allowed, weights_only=False)) is nt.Inert
        assert calls == [(1,)]


def test_what_is_inside_an_inert_object_stays_a_record():
    layer = module("torch.nn.modules.linear.Linear", {"weight": tensor([1])})
    net = loaded(as_zip(module(modules={"fc": layer})), nn.Linear, weights_only=False)
    assert list(net.state_dict()) == ["fc.weight"]


def test_a_file_cannot_change_a_class_or_a_tensors_memory():
    with pytest.raises(pickle.UnpicklingError, match="changes the type that 'mine.find' gives"):
        loaded(as_zip(Name("mine.find")(state=(None, {"x": 1}))), Box, (lambda: Box, "mine.find"))
    assert loaded(as_zip(0, **{"data.pkl": b"cm\nB\nN}(X\1\0\0\0xK\1u\x86b."}), (Box, "m.B")) is Box
    assert not hasattr(Box, "x")
    for state in {"_address": 8}, (None, {"_layout": 8}):
        with pytest.raises(pickle.UnpicklingError, match="may not set"):
            loaded(as_zip(named(Marked)(state=state)), Marked)
    with pytest.raises(pickle.UnpicklingError, match="'numpy.ndarray' itself"):
        loaded(as_zip(Name("numpy.ndarray")((1,), "O", b"12345678")), np.ndarray)


def test_the_names_that_would_be_refused():
    def unsafe(data):
        return serialization.get_unsafe_globals_in_checkpoint(io.BytesIO(data))

    data = as_zip([Name("b.Gone")(tensor([1])), Name("a.gone"), {1}, Box()])
    serialization.add_safe_globals([Box])
    assert unsafe(data) == ["a.gone", "b.Gone"]
    for other in FORMS["legacy"](1), b"no checkpoint":
        with pytest.raises(ValueError, match="get_unsafe_globals_in_checkpoint"):
            unsafe(other)


def test_a_whole_module_goes_by_pytorchs_names():
    net, x = Net(), nt.ones(1, 2)
    data = saved({"model": net})
    assert serialization.get_unsafe_globals_in_checkpoint(io.BytesIO(data)) == [
        f"{__name__}.Net",
        "torch.nn.functional.gelu",
        "torch.nn.modules.container.Sequential",
        "torch.nn.modules.linear.Linear",
    ]
    found = loaded(data, Net, nn.Sequential, nn.Linear, nn.functional.gelu)["model"]
    assert found(x).equal(net(x))
    assert found.layers[0].weight is found.layers[1].weight
    assert list(loaded(data, weights_only=False)["model"].state_dict()) == list(net.state_dict())
    net.scale = net.scale.as_subclass(Marked)
    assert f"{__name__}.Marked" in serialization.get_unsafe_globals_in_checkpoint(
        io.BytesIO(saved(net))
    )
    net.activation = lambda x: x
    with pytest.raises(pickle.PicklingError, match="lambda.*save the state_dict"):
        saved(net)


def test_a_lazy_parameter_stays_lazy():
    found = round_trip({"weight": nn.UninitializedParameter()}, nn.UninitializedParameter)
    assert type(found["weight"]) is nn.UninitializedParameter


def test_parameters_flags_and_subclasses():
    frozen = nn.Parameter(nt.tensor([1, 2]), requires_grad=False)
    frozen.note = "a"
    marked = nt.ones(2).as_subclass(Marked).requires_grad_()
    marked.note = "b"
    tensors = [nn.Parameter(nt.ones(1)).requires_grad_(), frozen, nt.ones(1), marked]
    for allowed, cls in ([], nt.Tensor), ([Marked], Marked):
        found = round_trip(tensors, *allowed)
        assert [type(each) for each in found] == [nn.Parameter, nn.Parameter, nt.Tensor, cls]
        assert [each.requires_grad for each in found] == [True, False, False, True]
        assert (found[1].tolist(), found[1].note, found[3].note) == ([1, 2], "a", "b")


@pytest.mark.parametrize("form", [*FORMS, "safetensors"])
def test_loading_to_the_meta_device(form):
    if form == "safetensors":
        data = nt.safetensors.save({"w": nt.ones(2, 3)})
    else:
        data = FORMS[form]({"w": tensor([[1, 2, 3], [4, 5, 6]])})
    for place in "meta", nt.device("meta"), {"cpu": "meta"}:
        found = loaded(data, map_location=place)["w"]
        assert (found.is_meta, found.shape, found.stride()) == (True, (2, 3), (3, 1))


def test_a_meta_tensor_is_saved_as_one():
    found = loaded(saved(nn.Parameter(nt.empty(2, 3, device="meta").t())), map_location="cpu")
    assert (type(found), found.is_meta, found.stride()) == (nn.Parameter, True, (1, 3))

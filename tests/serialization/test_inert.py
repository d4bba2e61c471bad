"""With `weights_only=False`, what is not on the allow-list is recorded, and never run."""

import copy
import enum
import functools
import pickle
import sys
from collections import defaultdict, deque, namedtuple

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._serialization import inert
from numbatensor._serialization.limits import BadFile

from ..files import loaded
from ..forging import FORMS, Name, as_zip, module, tensor

Point = namedtuple("Point", "x y")
Stage = enum.Enum("Stage", "FIT TEST")


class Settings(dict):
    pass


class Slotted:
    __slots__ = ("__dict__", "size")

    def __getnewargs_ex__(self):
        return (), {"kind": "new"}


def opened(obj, protocol=2):
    return loaded(as_zip(obj, protocol), weights_only=False)


@pytest.mark.portable
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_the_error_names_the_class_and_the_remedy(form):
    data = form({"weight": tensor([1]), "zen": Name("this.Zen")(1)})
    for options in {}, {"weights_only": True, "pickle_module": pickle}:
        with pytest.raises(BadFile, match=r"'this\.Zen'.*weights_only=False"):
            loaded(data, **options)
    for options in {"weights_only": False}, {"pickle_module": pickle}:
        found = loaded(data, **options)
        assert (found["weight"].tolist(), repr(found["zen"])) == ([1], "<inert this.Zen(1)>")
    assert "this" not in sys.modules


def test_it_records_and_prints_all_that_was_saved():
    state = {"args": Name("a.f"), "state": tensor([1, 2])}
    found = opened(Name("a.B")(1, "x", state=state, entries={"k": [2]}))
    assert isinstance(found, nt.Inert)
    assert (found.pickled_name, found.pickled_args) == ("a.B", (1, "x"))
    assert (found.pickled_items, found.pickled_state["args"]) == ({"k": [2]}, found.args)
    assert repr(found) == (
        "<inert a.B(1, 'x', items={'k': [2]}, args=<inert a.f>, state=<Tensor torch.float32 [2]>)>"
    )
    assert repr(opened(Name("a.B")(state=(1, 2)))) == "<inert a.B(state=(1, 2))>"
    assert {"args", "state"} < set(dir(found))


@pytest.mark.parametrize("protocol", range(6))
def test_attributes_items_and_keys(protocol):
    settings = Settings(lr=0.1)
    settings.note = "a"
    values = settings, deque([1, 2]), Point(3, 4), {Stage.FIT: 5}, Stage.FIT
    settings, queue, point, table, key = opened(values, protocol)
    assert (settings["lr"], settings.lr, settings.note) == (0.1, 0.1, "a")
    assert (dict(settings), settings.get("x"), "lr" in settings) == ({"lr": 0.1}, None, True)
    assert (list(queue), len(queue), point[1], table[key]) == ([1, 2], 2, 4, 5)


def test_the_settings_of_hydra_read_as_they_were_written():
    sizes = [Name("omegaconf.nodes.AnyNode")(state={"_val": size}) for size in (3, 4)]
    content = {"sizes": Name("omegaconf.listconfig.ListConfig")(state={"_content": sizes})}
    found = opened(Name("omegaconf.dictconfig.DictConfig")(state={"_content": content}))
    assert (list(found), list(found.sizes), found["sizes"][1]) == (["sizes"], [3, 4], 4)


def test_slots_and_keywords():
    value = Slotted()
    value.size, value.other = 1, 2
    found = opened(value, 4)
    assert (found.size, found.other, found.pickled_kwargs) == (1, 2, {"kind": "new"})


def test_no_code_is_there_to_call():
    found, table = opened([functools.partial(print, 1), defaultdict(Settings, a=1)])
    with pytest.raises(TypeError, match="inert functools.partial cannot be called"):
        found()
    with pytest.raises(AttributeError, match="none of its class's code"):
        found.forward  # noqa: B018
    with pytest.raises(TypeError, match="Settings cannot be called"):
        table["b"]
    assert table == {"a": 1}


def test_a_class_on_the_allow_list_can_be_named_without_being_called():
    names = [
        each.pickled_name for each in opened([int, set, np.float32, Name("torch.FloatTensor")])
    ]
    assert names == ["builtins.int", "builtins.set", "numpy.float32", "torch.FloatTensor"]


def test_calling_the_result_of_a_call():
    method = Name("builtins.getattr")(Name("a.B"), "make")
    call = Name("unused")(1)
    call.function = type("Method", (), {"__call__": None, "__reduce__": method.__reduce__})()
    assert repr(opened(call)) == (
        "<inert operator.call(<inert builtins.getattr(<inert a.B>, 'make')>, 1)>"
    )


def test_values_of_known_sorts_that_we_cannot_build():
    values = Name("torch.device")("npu", 0), np.ma.zeros(1), np.array(["a"], "T")
    assert all(isinstance(each, nt.Inert) for each in opened(values))
    with pytest.raises(BadFile, match=r"device 'npu'.*weights_only=False"):
        loaded(as_zip(values))
    assert loaded(as_zip(Name("torch.device")("mps", 0))) == nt.device("mps:0")


def test_a_file_cannot_pose_as_an_array_or_a_tensor():
    address = {"data": (8, False), "shape": (1,), "typestr": "|u1"}
    for name in "__array_interface__", "_address":
        assert not hasattr(opened(Name("a.B")(state={name: address})), name)
        with pytest.raises(BadFile, match="may not set"):
            opened(Name("argparse.Namespace")(state={name: address}))


def test_objects_may_refer_to_their_parents_and_be_copied():
    root = Name("a.Node")(state={"children": []})
    root.state["children"].append(Name("a.Node")(state={"parent": root}))
    found = opened(root)
    for each in found, copy.deepcopy(found), pickle.loads(pickle.dumps(found)):
        assert each.children[0].parent is each
    assert repr(found) == "<inert a.Node(children=[<inert a.Node(parent=<inert a.Node(...)>)>])>"


def test_nesting_is_limited_and_printing_is_bounded():
    value = 0
    for _ in range(90):
        value = Name("a.B")(*[value] * 9)
    assert len(repr(opened(value))) < 500_000
    for _ in range(11):
        value = Name("a.B")(value)
    with pytest.raises(BadFile, match="nested more than 100"):
        opened(value)


def test_the_state_dict_of_a_module():
    layer = module(parameters={"weight": tensor([1]), "bias": None})
    net = module(
        parameters={"scale": tensor([2])},
        buffers={"mean": tensor([3]), "cache": tensor([4])},
        modules={"body": module(modules={"0": layer, "1": layer}), "head": None},
        _non_persistent_buffers_set={"cache"},
    )
    found = opened(net)
    weights = [(name, each.item()) for name, each in found.state_dict().items()]
    assert weights == [("scale", 2), ("mean", 3), ("body.0.weight", 1), ("body.1.weight", 1)]
    assert [each.weight.item() for each in (*found.body, found.body[-1])] == [1, 1, 1]
    assert not hasattr(opened(Name("a.B")()), "state_dict")


def test_the_state_dict_of_a_module_without_end(monkeypatch):
    monkeypatch.setattr(inert, "_MAX_MODULE_ENTRIES", 5000)
    circle, tree = module(), module()
    circle.state["_modules"]["self"] = circle
    for _ in range(30):
        tree = module(modules={"a": tree, "b": tree})
    for net in circle, tree:
        with pytest.raises(BadFile, match="contains itself, or has too many parts"):
            opened(net).state_dict()

"""What packages ask of a `Module` beyond its calls: hooks, meta and lazy tensors, its dicts."""

import copy
import gc
import os
import pickle
import weakref
from collections import OrderedDict

import pytest

import numbatensor as nt

from ..support import ROOT
from .test_module import names, scaler


def test_a_parameter_remembers_its_flag(torch):
    parameter = torch.nn.Parameter(torch.arange(4.0)[:2])
    assert repr(parameter) == "Parameter containing:\ntensor([0., 1.], requires_grad=True)"
    for twin in copy.deepcopy(parameter), pickle.loads(pickle.dumps(parameter)):
        assert repr(twin) == repr(parameter)
    assert copy.deepcopy(parameter).untyped_storage().nbytes() == 8
    assert not nt.nn.Parameter(nt.arange(2)).requires_grad

    class Tagged(torch.Tensor):
        pass

    tagged = torch.nn.Parameter(torch.ones(1).as_subclass(Tagged))
    assert (type(tagged), isinstance(tagged, torch.nn.Parameter)) == (Tagged, True)


def test_a_buffer_is_registered_by_assignment(torch):
    module = torch.nn.Module()
    module.kept = torch.nn.Buffer(torch.ones(1))
    module.cache = torch.nn.Buffer(torch.ones(1), persistent=False)
    assert (type(module.kept), isinstance(module.kept, torch.nn.Buffer)) == (torch.Tensor, True)
    assert not isinstance(module.kept + 1, torch.nn.Buffer)
    module.cache = torch.zeros(1)
    assert (names(module.named_buffers()), list(module.state_dict())) == (
        ["kept", "cache"],
        ["kept"],
    )


def test_look_up_follows_direct_writes_to_the_dicts(torch):
    Scale = scaler(torch)
    module, other = Scale(2), Scale(3)
    assert (module.weight.item(), other.weight.item()) == (2, 3)
    module._parameters["weight"] = torch.tensor(4)
    assert module.weight.item() == 4
    module._parameters, module._buffers = {}, {"weight": torch.tensor(5)}
    assert module.weight.item() == 5
    del module._buffers["weight"]
    assert not (hasattr(module, "weight") or hasattr(Scale, "weight") or "weight" in dir(module))
    module.weight = 6
    assert (module.weight, other.weight.item()) == (6, 3)


def test_look_up_heeds_subclasses_and_mixins(torch):
    Scale = scaler(torch)
    assert Scale(2).count.item() == 0

    class Counted:
        count = "from a mixin"

    class Mixed(Scale, Counted):
        def __init__(self):
            torch.nn.Module.__init__(self)

    class Intercepting(Scale):
        def __getattr__(self, name):
            found = super().__getattr__(name)
            return found + 1 if name == "count" else found

    assert Mixed().count == Mixed.count == "from a mixin"
    intercepting = Intercepting(2)
    assert intercepting.count.item() == intercepting.count.item() == 1


def test_assignment_goes_through_the_methods_that_packages_patch(torch, monkeypatch):
    register = torch.nn.Module.register_parameter

    def register_on_meta(module, name, param):
        register(module, name, None if param is None else torch.nn.Parameter(param.to("meta")))

    monkeypatch.setattr(torch.nn.Module, "register_parameter", register_on_meta)
    module = scaler(torch)(2)
    assert (module.weight.is_meta, module.count.is_meta) == (True, False)


def test_a_subclass_can_replace_call_impl(torch):
    class Twice(scaler(torch)):
        def _call_impl(self, x):
            return super()._call_impl(super()._call_impl(x))

    assert Twice(3)(torch.ones(1)).item() == 9


def test_set_submodule(torch):
    net, new = torch.nn.Sequential(scaler(torch)(2)), torch.nn.Module()
    net.set_submodule("0.child", new)
    net.set_submodule("0.child", new, strict=True)
    assert net[0].child is new
    for path, strict in ("0.other", True), ("0.weight", False), ("1.child", False):
        with pytest.raises(AttributeError):
            net.set_submodule(path, new, strict)
    with pytest.raises(ValueError, match="Module"):
        net.set_submodule("0", 3)


def test_to_and_from_the_meta_device(torch):
    module = scaler(torch)(2)
    weight, state = module.weight, module.state_dict()
    assert module.to("meta").weight.is_meta
    assert (weight.item(), module.count.is_meta) == (2, True)
    with pytest.raises(NotImplementedError, match="to_empty"):
        module.to("cpu")
    with pytest.warns(UserWarning, match="assign=True"):
        module.load_state_dict(state)
    module.to_empty(device="cpu").load_state_dict(state)
    assert repr(module.weight) == "Parameter containing:\ntensor([2.])"
    module.to("meta").load_state_dict(state, assign=True)
    assert (module.weight.requires_grad, module.count.item(), module.table.is_meta) == (0, 0, 1)


@pytest.mark.only_on("linux", "darwin")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_writes_to_shared_memory(torch):
    module = scaler(torch)(2)
    module.register_buffer("view", module.table[1:])
    assert module.share_memory().table.tolist() == [1, 1]
    if not (child := os.fork()):
        try:
            module.weight.data.numpy()[0] = module.table.numpy()[1] = 7
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    assert module.weight.item() == module.view.item() == 7


def test_state_dict_hooks(torch):
    net, seen = torch.nn.Sequential(scaler(torch)(2)), []

    def rename(module, state, prefix, metadata):
        state[f"{prefix}gain"] = state.pop(f"{prefix}weight")

    def rename_back(module, state, prefix, *rest):
        state[f"{prefix}weight"] = state.pop(f"{prefix}gain") + module.weight

    net[0].register_state_dict_pre_hook(lambda _, prefix, keep_vars: seen.append(prefix))
    net[0].register_state_dict_post_hook(rename)
    net._register_state_dict_hook(lambda _, state, *rest: {"0.gain": state["0.gain"]})
    net[0].register_load_state_dict_pre_hook(rename_back)
    net._register_load_state_dict_pre_hook(lambda state, *rest: seen.append(list(state)))
    net.register_load_state_dict_post_hook(lambda _, keys: keys.missing_keys.remove("0.count"))
    twin, state = copy.deepcopy(net), net.state_dict()
    twin[0].weight.fill_(5)
    assert not any(twin.load_state_dict(state))
    assert (twin[0].weight.item(), list(state), seen) == (7, ["0.gain"], ["0.", ["0.gain"]])
    with net.register_state_dict_post_hook(lambda *given: {}), pytest.raises(RuntimeError):
        net.state_dict()
    with net.register_load_state_dict_post_hook(lambda *given: 1), pytest.raises(AssertionError):
        net.load_state_dict(state)


def test_a_module_with_hooks_is_freed_at_once(torch):
    module = scaler(torch)(2)
    module.register_load_state_dict_pre_hook(print)
    handle, reference = module.register_forward_hook(print), weakref.ref(module)
    gc.disable()
    try:
        del module
        assert reference() is None
    finally:
        gc.enable()
    handle.remove()


def test_global_hooks_come_first(torch):
    hooks, module, x = torch.nn.modules.module, scaler(torch)(2), torch.ones(1)
    module.register_forward_hook(own := lambda _, args, out: out * 10)
    assert list(module._forward_hooks.values()) == [own]
    with (
        hooks.register_module_forward_pre_hook(lambda _, args: args[0] + 1),
        hooks.register_module_forward_hook(lambda _, a, k, out: out + k["plus"], with_kwargs=True),
    ):
        assert module(x, plus=1).item() == 60
    assert module(x).item() == 20


def test_registration_hooks_see_and_replace_members(torch):
    hooks, seen = torch.nn.modules.module, []
    with (
        hooks.register_module_parameter_registration_hook(lambda _, name, p: seen.append(name)),
        hooks.register_module_buffer_registration_hook(lambda _, name, buffer: buffer + 1),
        hooks.register_module_module_registration_hook(lambda _, name, m: seen.append(name)),
    ):
        net = torch.nn.Sequential(scaler(torch)(2))
        net.again = net[0]
    assert (seen, net[0].count.item()) == (["weight", "0", "again"], 1)


def test_an_error_in_a_hook_does_not_hide_the_first(torch):
    module = scaler(torch)(2)
    module.register_forward_hook(lambda *given: 1 / 0, always_call=True)
    with pytest.warns(UserWarning, match="always_call"), pytest.raises(TypeError):
        module()
    module = scaler(torch)(2)
    module.register_forward_pre_hook(lambda _, args, kwargs: args, with_kwargs=True)
    with pytest.raises(RuntimeError, match="must return None or"):
        module(1)


def test_backward_hooks_are_accepted_and_never_called():
    hooks, module, seen = nt.nn.modules.module, scaler(nt)(2), []
    module.register_backward_hook(seen.append)
    module.register_full_backward_hook(seen.append)
    module.register_full_backward_pre_hook(seen.append)
    with (
        hooks.register_module_backward_hook(seen.append),
        hooks.register_module_full_backward_hook(seen.append),
        hooks.register_module_full_backward_pre_hook(seen.append),
    ):
        assert (module(nt.ones(1)).item(), seen, len(module._backward_hooks)) == (2, [], 2)


def test_compiling_in_place_keeps_hooks_and_is_not_copied():
    module = scaler(nt)(2)
    module.compile(mode="default")
    module.register_forward_hook(lambda _, args, out: out + 1)
    twin = copy.deepcopy(module)
    twin.weight.fill_(3)
    assert (module(nt.ones(1)).item(), twin(nt.ones(1)).item()) == (3, 4)


def lazy_scaler(torch):
    class Scale(torch.nn.Module):
        def forward(self, x):
            return x * self.weight + self.shift

    class LazyScale(torch.nn.modules.lazy.LazyModuleMixin, Scale):
        cls_to_become = Scale

        def __init__(self):
            super().__init__()
            self.weight = torch.nn.UninitializedParameter()
            self.shift = torch.nn.UninitializedBuffer()

        def initialize_parameters(self, x):
            if self.has_uninitialized_params():
                for tensor in self.weight, self.shift:
                    tensor.materialize(x.shape)
                    torch.nn.init.constant_(tensor, 2)

    return LazyScale()


def test_a_lazy_module_learns_its_shapes_from_its_input(torch):
    module = lazy_scaler(torch)
    weight = module.weight
    assert torch.nn.parameter.is_lazy(module.state_dict()["weight"])
    assert repr(copy.deepcopy(weight)) == "<UninitializedParameter>"
    with pytest.raises(ValueError, match="(?i)uninitialized"):
        weight + 1
    with pytest.raises(RuntimeError, match="shape"):
        _ = weight.shape
    assert module(torch.ones(2)).tolist() == [4, 4]
    assert (module.weight is weight, type(module).__name__) == (True, "Scale")
    assert (type(weight), type(module.shift)) == (torch.nn.Parameter, torch.Tensor)
    assert not (module._forward_pre_hooks or module._load_state_dict_pre_hooks)


def test_a_lazy_module_learns_its_shapes_from_a_state_dict(torch):
    module = lazy_scaler(torch)
    module.load_state_dict(lazy_scaler(torch).state_dict())
    assert module.has_uninitialized_params()
    module.load_state_dict({"weight": torch.ones(3), "shift": torch.zeros(3)})
    assert module(torch.ones(3)).tolist() == [1, 1, 1]


def test_a_lazy_module_stays_lazy_when_it_is_converted_or_copied():
    original = lazy_scaler(nt).double()
    twin = copy.deepcopy(original)
    assert twin(nt.ones(2)).tolist() == [4, 4]
    assert (twin.weight.dtype, twin.shift.dtype) == (nt.float64, nt.float64)
    assert original.has_uninitialized_params()
    assert len(original._forward_pre_hooks) == 1


def test_a_parameter_list(torch):
    held = torch.nn.ParameterList([torch.ones(2, 3), 5])
    held += [torch.zeros(1)]
    assert names(held.named_parameters()) == ["0", "2"]
    assert (len(held), held[1], held[-1] is held[1:][1]) == (3, 5, True)
    assert repr(held[:2]) == (
        "ParameterList(\n    (0): Parameter containing: [torch.float32 of size 2x3]\n"
        "    (1): Object of type: int\n)"
    )
    held[0] = torch.ones(1)
    assert [type(each).__name__ for each in held] == ["Parameter", "int", "Parameter"]
    with pytest.raises(IndexError):
        held[3]
    with pytest.raises(TypeError):
        held.extend(torch.ones(2))


def test_a_parameter_dict(torch):
    ParameterDict = torch.nn.ParameterDict
    held = ParameterDict({"b": torch.ones(2), "a": 1})
    held.update(OrderedDict(z=2, y=3))
    assert (list(held), next(reversed(held)), "a" in held) == (["a", "b", "z", "y"], "y", True)
    assert (held.pop("z"), held.popitem(), held.get("y", 4)) == (2, ("y", 3), 4)
    assert repr(held) == (
        "ParameterDict(\n    (a): Object of type: int\n"
        "    (b): Parameter containing: [torch.FloatTensor of size 2]\n)"
    )
    merged = held | held.fromkeys("dc", 0)
    assert (list(merged.keys()), merged["b"] is held.b) == (["a", "b", "d", "c"], True)
    assert (held.setdefault("a", 7), held.setdefault("e", 7)) == (1, 7)
    assert list(held.state_dict()) == ["b"]
    held.clear()
    assert not (len(held) or list(held.parameters()) or list(held.values()))


def released_pre_hook(module, args, kwargs):
    return (args[0] + 1,), kwargs


def released_hook(module, args, kwargs, output):
    module.calls += 1


class RestoresItself(nt.nn.Module):
    def __setstate__(self, state):
        vars(self).update(state)

    def forward(self, x):
        return x * self.weight


def test_a_module_that_the_first_release_pickled_opens():
    net, keys = pickle.loads((ROOT / "tests/stored/module-v1.pkl").read_bytes())
    assert repr(keys) == "<All keys matched successfully>"
    assert (net(nt.ones(1)).item(), net.calls) == (9, 1)
    assert list(net._forward_pre_hooks.values()) == [released_pre_hook]
    with pytest.raises(TypeError):
        net(None)
    assert net.calls == 2
    net.handle.remove()
    assert (net(nt.ones(1)).item(), list(net.state_dict())) == (6, ["0.weight"])
    assert not any(net.load_state_dict(net.state_dict()))

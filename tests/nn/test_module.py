"""`nn.Module`, `nn.Parameter` and the containers."""

import copy
import io
import pickle
from collections import OrderedDict

import pytest

import numbatensor as nt


def scaler(torch):
    class Scale(torch.nn.Module):
        def __init__(self, by):
            super().__init__()
            self.weight = torch.nn.Parameter(torch.tensor([float(by)]), requires_grad=False)
            self.register_buffer("count", torch.tensor(0))
            self.register_buffer("table", torch.ones(2), persistent=False)
            self.register_parameter("bias", None)

        def forward(self, x, plus=0):
            return x * self.weight + plus

        def extra_repr(self):
            return f"by={self.weight.item()}"

    return Scale


def names(pairs):
    return [name for name, _ in pairs]


def test_a_walk_of_the_tree_asks_subclasses_and_sees_replacements(torch):
    class Opaque(torch.nn.Sequential):
        def named_modules(self, memo=None, prefix="", remove_duplicate=True):
            yield f"{prefix}!", self

    nn = torch.nn
    net = nn.Sequential(nn.Sequential(Opaque(nn.ReLU()), nn.ReLU()), nn.ReLU())
    net[0].add_module("absent", None)
    walk = net.named_modules(prefix="p")
    assert [next(walk)[0] for _ in range(3)] == ["p", "p.0", "p.0.0!"]
    net[1] = nn.Sequential(nn.Tanh())
    assert names(walk) == ["p.0.1", "p.1", "p.1.0"]
    net[1].append(net)
    assert len(list(net.modules())) == 6
    with pytest.raises(RecursionError):
        list(net.named_modules(remove_duplicate=False))


def test_one_name_is_a_different_kind_of_member_in_each_instance(torch):
    class Holder(torch.nn.Module):
        pass

    first, second, third = Holder(), Holder(), Holder()
    first.part = parameter = torch.nn.Parameter(torch.ones(1))
    second.part = child = torch.nn.ReLU()
    for _ in range(2):
        assert first.part is parameter and second.part is child
        assert not hasattr(third, "part") and not hasattr(Holder, "part")


def test_members_are_found_once_each_by_their_paths(torch):
    shared = scaler(torch)(2)
    net = torch.nn.Sequential(
        OrderedDict(a=shared, b=torch.nn.Sequential(scaler(torch)(3), shared))
    )
    assert net(torch.ones(1)).tolist() == [12]
    assert names(net.named_modules()) == ["", "a", "b", "b.0"]
    assert names(net.named_parameters()) == ["a.weight", "b.0.weight"]
    assert names(net.named_parameters("p", remove_duplicate=False))[-1] == "p.b.1.weight"
    assert names(shared.named_buffers()) == ["count", "table"]
    assert [len(list(each)) for each in (net.children(), net.modules(), net.buffers())] == [2, 4, 4]
    assert net.get_parameter("b.1.weight") is next(net.parameters()) is shared.weight
    assert (net.get_submodule("b.1"), net.get_buffer("a.count")) == (shared, shared.count)
    assert list(net.state_dict())[:3] == ["a.weight", "a.count", "b.0.weight"]
    assert repr(net.b) == "Sequential(\n  (0): Scale(by=3.0)\n  (1): Scale(by=2.0)\n)"
    assert [each.training for each in net.eval().modules()] == [False] * 4
    assert net.apply(lambda each: each.train()).a.training
    with pytest.raises(AttributeError):
        net.get_submodule("a.weight")


def test_assignment_registers_and_checks(torch):
    module = scaler(torch)(2)
    module.count, module.plain, module.child = torch.tensor(5), torch.ones(1), torch.nn.Identity(3)
    module.table = torch.nn.Parameter(torch.ones(1))
    del module.weight
    assert list(module.state_dict()) == ["table", "count"]
    assert (module.count.item(), module.bias, module.child(4)) == (5, None, 4)
    assert "count" in dir(module)
    for name, value in ("table", torch.ones(1)), ("count", 3), ("child", 3):
        with pytest.raises(TypeError):
            setattr(module, name, value)
    for name in "", "a.b", "plain":
        with pytest.raises(KeyError):
            module.register_buffer(name, torch.ones(1))
    with pytest.raises(AttributeError, match="before Module.__init__"):
        object.__new__(torch.nn.Module).child = module
    with pytest.raises(NotImplementedError):
        torch.nn.Module()()


def test_conversion_keeps_parameters_and_leaves_integers(torch):
    module = scaler(torch)(2)
    weight = module.weight
    for convert, dtype in [
        (lambda: module.to("cpu", torch.float64), torch.float64),
        (lambda: module.to(torch.ones(1).half()), torch.float16),
        (lambda: module.bfloat16().cpu(), torch.bfloat16),
        (lambda: module.double().half().float().requires_grad_(False), torch.float32),
    ]:
        assert convert() is module
        assert (weight.dtype, module.table.dtype, module.count.dtype) == (dtype, dtype, torch.int64)
    assert module.weight is weight
    assert type(weight * 2) is type(weight.data) is torch.Tensor
    assert repr(weight) == "Parameter containing:\ntensor([2.])"
    assert module.type(torch.float64).count.dtype is torch.float64
    with pytest.raises(TypeError):
        module.to(torch.int64)


def test_a_state_dict_loads_or_names_all_that_is_wrong(torch):
    source, target = (torch.nn.Sequential(scaler(torch)(by)) for by in (2, 3))
    torch.save(source.state_dict(), file := io.BytesIO())
    state = torch.load(io.BytesIO(file.getvalue()))
    assert repr(target.load_state_dict(state)) == "<All keys matched successfully>"
    assert target[0].weight.item() == 2
    assert target[0].weight.data_ptr() != state["0.weight"].data_ptr()
    target.load_state_dict(state, assign=True)
    assert target[0].weight.data_ptr() == state["0.weight"].data_ptr()
    assert isinstance(target[0].weight, torch.nn.Parameter)
    odd = {"0.weight": torch.ones(1), "0.table": 0, "1.weight": 0}
    missing, unexpected = target.load_state_dict(odd, strict=False)
    assert (missing, sorted(unexpected)) == (["0.count"], ["0.table", "1.weight"])
    with pytest.raises(RuntimeError, match=r'(?s)Missing key.*"0.count".*Unexpected key'):
        target.load_state_dict(odd)
    with pytest.raises(RuntimeError, match=r"size mismatch for 0\.weight"):
        target.load_state_dict({"0.weight": torch.ones(2)}, strict=False)


def test_hooks_run_in_order_and_come_off(torch):
    module, x, seen = scaler(torch)(2), torch.ones(1), []
    module.register_forward_pre_hook(lambda _, args: args[0] + 1)
    handle = module.register_forward_hook(lambda _, args, out: out * 10)
    module.register_forward_hook(lambda _, args, out: out + 1, prepend=True)
    assert module(x).item() == 50
    handle.remove()
    with module.register_forward_pre_hook(lambda _, a, k: (a, {"plus": 3}), with_kwargs=True):
        assert module(x).item() == 8
    module.register_forward_hook(lambda *given: seen.append(given[-1]), always_call=True)
    with pytest.raises(TypeError):
        module(x, unknown=1)
    assert seen == [None]
    assert module(x).item() == 5


@pytest.mark.parametrize("name", ["Sequential", "ModuleList"])
def test_containers_are_lists(torch, name):
    a, b, c = (torch.nn.Identity() for _ in range(3))
    held = getattr(torch.nn, name)().append(a).extend([b])
    held.insert(1, c)
    assert (list(held), held[-1], list(held[1:]), list(held + held)[3]) == ([a, c, b], b, [c, b], a)
    held[0] = b
    assert (held.pop(1), list(held), names(held.named_children())) == (c, [b, b], ["0"])
    with pytest.raises(IndexError):
        held[2]
    assert repr(torch.nn.ModuleList([a, b])) == "ModuleList(\n  (0-1): 2 x Identity()\n)"


def test_a_module_dict(torch):
    a, b = torch.nn.Identity(), torch.nn.Identity()
    held = torch.nn.ModuleDict({"y": a})
    held.update([("x", b)])
    assert (list(held), "x" in held, held["x"], held.y) == (["y", "x"], True, b, a)
    assert (held.pop("y"), list(held.items()), len(held)) == (a, [("x", b)], 1)


def test_a_module_copies_pickles_and_compiles():
    net = nt.nn.Sequential(nt.nn.Identity())
    net.first = net.second = nt.nn.Parameter(nt.ones(2), requires_grad=True)
    assert net.first.requires_grad
    for twin in copy.deepcopy(net), pickle.loads(pickle.dumps(net)):
        assert type(twin.first) is nt.nn.Parameter
        assert twin.first is twin.second is not net.first
    module = scaler(nt)(2)
    compiled = nt.compile(module, mode="max-autotune", fullgraph=True)
    module.eval().weight.fill_(3)
    assert (compiled(nt.ones(1 << 19), plus=1)[0].item(), compiled.training) == (4, False)
    with pytest.raises(TypeError, match="unexpected keyword argument 'fast'"):
        nt.compile(module, fast=True)

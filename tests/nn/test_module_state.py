"""What a module keeps through `state_dict`, files, copies, `compile` and changes to a container."""

import copy
import inspect
import io
import pickle
from collections import OrderedDict

import pytest

import numbatensor as nt

COPIES = {"pickle": lambda value: pickle.loads(pickle.dumps(value)), "deepcopy": copy.deepcopy}
every_copy = pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)


@pytest.fixture(autouse=True)
def _unwatched_compile(monkeypatch):
    """`public_names.py` wraps `compile`, and a pickle must find the real one by that name."""
    monkeypatch.setattr(nt, "compile", inspect.unwrap(nt.compile))


def through_a_file(torch, state):
    torch.save(state, file := io.BytesIO())
    return torch.load(io.BytesIO(file.getvalue()))


def test_extra_state_is_saved_and_loaded(torch):
    class Vocabulary(torch.nn.Module):
        def __init__(self, words):
            super().__init__()
            self.words = words

        def get_extra_state(self):
            return self.words

        def set_extra_state(self, state):
            self.words = state

    source, target = (torch.nn.Sequential(Vocabulary(words)) for words in (["a"], []))
    state = through_a_file(torch, source.state_dict())
    assert state == {"0._extra_state": ["a"]}
    assert not any(target.load_state_dict(state))
    assert target[0].words == ["a"]
    assert target.load_state_dict({}, strict=False).missing_keys == ["0._extra_state"]
    plain = torch.nn.Sequential(torch.nn.Identity())
    assert plain.load_state_dict(state, strict=False).unexpected_keys == ["0._extra_state"]
    for undefined in plain.get_extra_state, lambda: plain.set_extra_state(1):
        with pytest.raises(RuntimeError, match="extra_state"):
            undefined()


def test_only_old_state_is_migrated(torch):
    class Scale(torch.nn.Module):
        _version = 2

        def __init__(self):
            super().__init__()
            self.register_buffer("factor", torch.ones(1))

        def _load_from_state_dict(self, state, prefix, metadata, *rest):
            if metadata.get("version", 1) < 2:
                state[prefix + "factor"] = state[prefix + "factor"] / 4
            super()._load_from_state_dict(state, prefix, metadata, *rest)

    net = torch.nn.Sequential(Scale())
    state = net.state_dict()
    assert state._metadata == {"": {"version": 1}, "0": {"version": 2}}
    assert list(net.state_dict(prefix="a.")._metadata) == ["a", "a.0"]
    for fresh in state, through_a_file(torch, state), copy.deepcopy(state):
        net.load_state_dict(fresh)
        assert net[0].factor.item() == 1
    net.load_state_dict(dict(state))
    assert net[0].factor.item() == 0.25


def test_a_module_can_excuse_its_own_keys(torch):
    class Lenient(torch.nn.Module):
        def _load_from_state_dict(self, state, prefix, metadata, strict, *rest):
            super()._load_from_state_dict(state, prefix, metadata, False, *rest)

    module = Lenient()
    module.register_buffer("new", torch.ones(1))
    assert not any(module.load_state_dict({"old": torch.ones(1)}))


def test_assigning_once_does_not_make_later_loads_assign():
    module = nt.nn.Module()
    module.register_buffer("count", nt.tensor(0))
    state = copy.deepcopy(module.state_dict())
    state["count"] = nt.tensor([3])
    module.load_state_dict(state, assign=True)
    assert module.count.tolist() == 3
    assert state._metadata == {"": {"version": 1}}


def test_state_that_is_left_out_of_a_copy_stays_in_the_original(torch):
    class Caching(torch.nn.Module):
        def __getstate__(self):
            state = super().__getstate__()
            del state["cache"]
            return state

    module = Caching()
    module.cache = 1
    assert (hasattr(copy.deepcopy(module), "cache"), module.cache) == (False, 1)


def test_a_mixin_is_initialised_on_request(torch):
    class Labelled:
        def __init__(self, label):
            self.label = label

    class Both(torch.nn.Module, Labelled):
        call_super_init = True

    assert Both("a").label == "a"
    with pytest.raises(TypeError):
        torch.nn.Module("a")


@pytest.mark.parametrize("start", ["numbers", "names"])
def test_a_sequential_holds_what_a_list_would(rng, start):
    for _ in range(100):
        expected = [nt.nn.Identity() for _ in range(4)]
        named = [OrderedDict(zip("ab32", expected))]
        held = nt.nn.Sequential(*(named if start == "names" else expected))
        for _ in range(5):
            new, place = nt.nn.Identity(), rng.randint(-len(held), len(held))
            change = rng.choice([
                "x = x[place:]", "x = x[::-1]", "x = x[::2]", "x.append(new)", "x += [new] * 2",
                "x.insert(place, new)", "del x[place:]", "x *= 2", "x = 2 * x",
            ])  # fmt: skip
            scopes = [{"x": each, "new": new, "place": place} for each in (held, expected)]
            for scope in scopes:
                exec(change, scope)
            held, expected = (scope["x"] for scope in scopes)
            assert list(held) == expected, change


def test_an_insertion_keeps_names_and_moves_numbers():
    a, b, c = (nt.nn.Identity() for _ in range(3))
    named = nt.nn.Sequential(OrderedDict(first=a, last=b)).insert(1, c)
    assert list(named.named_children()) == [("first", a), ("2", c), ("last", b)]
    numbered = nt.nn.Sequential(a, b).insert(1, c)
    assert list(numbered.named_children()) == [("0", a), ("1", c), ("2", b)]
    with pytest.raises(IndexError, match="index 4 is out of range"):
        numbered.insert(4, a)
    with pytest.raises(ValueError, match="1 or more times"):
        numbered * 0


class Shift(nt.nn.Module):
    __slots__ = ("note",)

    def __init__(self):
        super().__init__()
        self.register_buffer("by", nt.ones(1))
        self.note = "kept"
        self.compiled_step = nt.compile(self.forward)

    def forward(self, x):
        return x + self.by

    @nt.compile
    def twice(self, x):
        return x + 2 * self.by


def double(x):
    return x * 2


@nt.compile
def scale(x, by=3, *, plus=0):
    return x * by + plus


@every_copy
def test_a_compiled_module_is_copied_with_its_original(duplicate):
    module = Shift()
    module.fast = [nt.compile(module)]
    compiled, plain = duplicate([module.fast[0], module])
    plain.eval().by.fill_(5)
    assert (compiled(nt.zeros(1)).item(), compiled.training, plain.note) == (5, False, "kept")
    assert type(compiled).forward.__wrapped__ is Shift.forward
    assert compiled._orig_mod is plain
    assert module(nt.zeros(1)).item() == 1


@every_copy
def test_a_slice_of_a_compiled_sequential_can_be_copied(duplicate):
    compiled = nt.compile(nt.compile(nt.nn.Sequential(Shift(), Shift(), Shift())))
    assert duplicate(compiled[1:])(nt.zeros(1)).item() == 2
    assert duplicate(compiled)(nt.zeros(1)).item() == 3


@every_copy
def test_a_compiled_method_follows_its_module(duplicate):
    twin = duplicate(Shift())
    twin.by.fill_(5)
    x = nt.zeros(1)
    assert (twin.compiled_step(x).item(), duplicate(twin.twice)(x).item()) == (5, 10)


@every_copy
def test_a_compiled_function_can_be_copied(duplicate):
    compiled = nt.compile(double)
    compiled.label = "a"
    assert (duplicate(compiled)(3), duplicate(compiled).label) == (6, "a")
    assert duplicate(duplicate(scale))(2) == duplicate(nt.compile(scale))(2) == 6
    assert duplicate(scale).__name__ == "scale"

"""Subclasses of Tensor, and `__torch_function__`."""

import pickle
import threading

import pytest

import numbatensor as nt

from ..support import calls


class Kept(nt.Tensor):
    pass


def logging_class(torch, log):
    class Logged(torch.Tensor):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            log.append((func.__name__, len(args), sorted(kwargs or {})))
            return super().__torch_function__(func, types, args, kwargs)

    return Logged


KEEPING = """
    x + 1; 1 - x; p - x; p * x; x @ p; p @ x; -x; x == p; p < x; x ** 2; 2 / x; x.T; x.mT; x.data
    x[0]; p[i]; p[:, i]; x.view(4); x.float(); x.to(torch.int64); p.to(x); p.view_as(x); x.clone()
    x.sum(); x.max(0).values; x.split(1)[1]; list(x)[0]; x.new_zeros(2); torch.zeros_like(x)
    torch.add(p, x); p.mul(other=x); torch.cat([p, x]); torch.where(p > 0, p, x); p.clamp(max=x)
    torch.einsum("ij->j", x); torch.linalg.inv(x); torch.nn.functional.pad(x, (1, 1)); x.add_(0)
    torch.broadcast_tensors(p, x)[0]; torch.fft.rfft(x); torch.as_tensor(x)
"""


@pytest.mark.parametrize("code", [x for line in KEEPING.split("\n") for x in line.split(";") if x])
def test_results_keep_the_subclass_and_their_values(torch, code):
    class Own(torch.Tensor):
        pass

    def run(wrap):
        x, i = wrap(torch.tensor([[1.0, 2], [3, 5]])), wrap(torch.tensor([1, 0]))
        return eval(code, {"torch": torch, "x": x, "i": i, "p": torch.ones(2, 2)})

    result, plain = run(lambda x: x.as_subclass(Own)), run(lambda x: x)
    assert (type(result), type(plain)) == (Own, torch.Tensor)
    assert result.tolist() == plain.tolist()


def test_each_call_is_offered_once_as_it_was_made(torch):
    log = []
    x, p = torch.ones(2, 3).as_subclass(logging_class(torch, log)), torch.ones(2, 3)
    _ = x + 1, p - x, 1 - x, x.sum(1, keepdim=True), torch.stack([p, x], 1), torch.cross(x, p, 1)
    assert log == [
        *[("add", 2, []), ("sub", 2, []), ("__rsub__", 2, [])],
        *[("sum", 2, ["keepdim"]), ("stack", 2, []), ("cross", 3, [])],
    ]


def test_a_view_of_another_class_shares_memory(torch):
    class Own(torch.Tensor):
        def double(self):
            return super().double() * 2

    plain = torch.zeros(2)
    own = plain.as_subclass(Own).add_(1)
    assert (plain.tolist(), repr(own)) == ([1, 1], "Own([1., 1.])")
    assert (type(own.double()), own.double().tolist()) == (Own, [2, 2])
    assert type(own.as_subclass(torch.Tensor)) is type(torch.tensor([own[0]])) is torch.Tensor
    assert type(torch.Tensor._make_subclass(Own, plain)) is Own
    assert (own == None, own != "a", hash(own) == hash(own)) == (False, True, True)  # noqa: E711
    with pytest.raises(TypeError):
        own + "a"


def test_the_most_derived_class_wins_and_strangers_do_not_mix(torch):
    class Base(torch.Tensor): ...

    class Derived(Base): ...

    class Stranger(torch.Tensor): ...

    a, b, c = (torch.ones(1).as_subclass(each) for each in (Base, Derived, Stranger))
    assert type(a + b) is type(torch.add(b, a)) is Derived
    with pytest.raises(TypeError, match="__torch_function__"):
        torch.add(a, c)


def test_any_class_can_take_over(torch):
    class Seven:
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            return 7 if func.__name__ in ("mean", "add", "cat") else NotImplemented

    x, seven = torch.ones(1), Seven()
    assert (torch.mean(seven), torch.add(x, seven), x + seven, torch.cat([x, seven])) == (7,) * 4
    with pytest.raises(TypeError):
        torch.sum(seven)
    tools = torch.overrides
    assert (tools.has_torch_function((x, seven)), tools.has_torch_function((x, 1))) == (True, False)
    assert tools.handle_torch_function(torch.mean, (seven,), seven) == 7
    assert (tools.is_tensor_like(seven), tools.is_tensor_like(x)) == (True, True)


def test_data_can_be_replaced(torch):
    x, other = torch.zeros(2), torch.ones(3, dtype=torch.int64)
    x.data, x.grad = other, None
    assert (x.tolist(), x.dtype, x.data_ptr()) == ([1, 1, 1], torch.int64, other.data_ptr())


def test_another_thread_is_still_offered_its_calls():
    found = []

    class Waiting(nt.Tensor):
        def double(self):
            thread = threading.Thread(target=lambda: found.append(nt.ones(1).as_subclass(Kept) + 1))
            thread.start()
            thread.join()

    Waiting.__torch_function__(Waiting.double, (), (None,))
    assert type(found[0]) is Kept


def test_plain_tensors_make_no_more_calls_once_there_is_a_subclass():
    x = nt.ones(3)

    def work():
        return nt.cat([x + x, x.view(3)[1:], nt.add(x, 1)]).sum()

    before = calls(work)
    type("Late", (nt.Tensor,), {})(2) + 1
    assert calls(work) == before


def test_a_subclass_pickles_and_compiles():
    own = nt.arange(1 << 19).as_subclass(Kept)
    own.label = "a"
    twin = pickle.loads(pickle.dumps(own))
    assert (type(twin), twin.label, twin.equal(own)) == (Kept, "a", True)
    result = nt.compile(lambda x: (x + 1) * 2)(own)
    assert (type(result), result[-1].item()) == (Kept, 1 << 20)
    with pytest.raises(TypeError, match="expected Tensor or a subclass"):
        own.as_subclass(list)

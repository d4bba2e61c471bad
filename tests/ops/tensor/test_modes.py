"""There is no autograd, and its switches only read back."""

import copy
import functools
import pickle
import threading

import pytest

import numbatensor as nt


@pytest.mark.parametrize("name", ["no_grad", "inference_mode", "enable_grad", "set_grad_enabled"])
def test_a_mode_changes_no_result(name):
    mode = getattr(nt, name)
    assert mode(len)("ab") == mode()(len)("ab") == 2
    with mode():
        x = nt.ones(2)
    assert (x.tolist(), x.requires_grad, x.grad) == ([1, 1], False, None)


def test_modes_nest_and_read_back(torch):
    def read():
        return torch.is_grad_enabled(), torch.is_inference_mode_enabled()

    before = read()
    with torch.enable_grad():
        assert read() == (True, False)
        assert torch.no_grad()(read)() == torch.no_grad(read)() == (False, False)
        assert torch.inference_mode()(read)() == torch.inference_mode(read)() == (False, True)
        decorated = torch.set_grad_enabled(False)(read)
        assert (read(), decorated()) == ((True, False), (False, False))
        with torch.inference_mode(), torch.inference_mode(False):
            assert read() == (True, False)
        with pytest.raises(KeyError), torch.set_grad_enabled(False):
            raise KeyError
        assert read() == (True, False)
        torch.set_grad_enabled(False)
        assert read() == (False, False)
    assert read() == before


def test_a_mode_holds_only_in_its_thread_and_while_its_generator_runs(torch):
    @torch.inference_mode()
    def watch():
        try:
            sent = yield torch.is_inference_mode_enabled()
            yield sent
        finally:
            seen.append(torch.is_inference_mode_enabled())

    seen, watcher = [], watch()
    assert (next(watcher), torch.is_inference_mode_enabled(), watcher.send(3)) == (True, False, 3)
    watcher.close()
    with torch.inference_mode():
        thread = threading.Thread(target=lambda: seen.append(torch.is_inference_mode_enabled()))
        thread.start()
        thread.join()
    assert seen == [True, False]


def test_determinism_reads_back(torch):
    for mode in True, False:
        torch.use_deterministic_algorithms(mode, warn_only=mode)
        assert torch.are_deterministic_algorithms_enabled() is mode
        assert torch.is_deterministic_algorithms_warn_only_enabled() is mode
    with pytest.raises(TypeError):
        torch.use_deterministic_algorithms("yes")


def test_requires_grad_is_remembered(torch):
    x = torch.ones(2, requires_grad=True)
    assert repr(x) == "tensor([1., 1.], requires_grad=True)"
    for twin in copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x)), x.float():
        assert twin.requires_grad
    assert not (x.detach().requires_grad or x.data.requires_grad or vars(x))
    assert x.requires_grad_(False) is x
    assert not x.requires_grad
    assert torch.tensor([1.0], requires_grad=True).requires_grad
    with pytest.raises(RuntimeError, match="floating point"):
        torch.arange(2).requires_grad_()


def test_training_raises_one_error():
    x = nt.ones(1, requires_grad=True)
    optimisers = [functools.partial(getattr(nt.optim, name), [x]) for name in nt.optim.__all__]
    gradients = [x.backward, lambda: nt.autograd.backward(x), lambda: nt.autograd.grad(x, x)]
    for train in gradients + optimisers:
        with pytest.raises(NotImplementedError, match="numbatensor does not train"):
            train()


def test_a_custom_function_is_its_forward(torch):
    class Twice(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return 2 * x

    assert Twice.apply(torch.ones(1)).tolist() == [2]


def test_the_questions_of_autocasting():
    assert (nt.is_autocast_cpu_enabled(), nt.is_autocast_cache_enabled()) == (False, True)
    assert nt.get_autocast_cpu_dtype() is nt.get_autocast_dtype("cpu") is nt.bfloat16
    assert nt.get_autocast_gpu_dtype() is nt.get_autocast_dtype("cuda") is nt.float16
    for device in "meta", "gpu":
        with pytest.raises(RuntimeError):
            nt.get_autocast_dtype(device)


def test_deterministic_mode_fills_new_memory(torch, monkeypatch):
    x = torch.zeros(2, dtype=torch.int16)
    torch.use_deterministic_algorithms(True)
    try:
        assert torch.empty(3).isnan().all()
        assert torch.empty_strided((2, 2), (1, 3), dtype=torch.bool).all()
        assert torch.empty_like(x).tolist() == x.new_empty(2).tolist() == [32767] * 2
        assert x.resize_(3).tolist() == [0, 0, 32767]
        monkeypatch.setattr(torch.utils.deterministic, "fill_uninitialized_memory", False)
        assert torch.empty(3, dtype=torch.int16, out=x.zero_()).tolist() == [0, 0, 0]
    finally:
        torch.use_deterministic_algorithms(False)

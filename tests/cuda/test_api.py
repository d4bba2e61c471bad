"""CUDA tensor types, transfers, errors and the allocator."""

import copy
import gc
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._backends.cuda import backend
from numbatensor._backends.cuda.loops import sweeps
from numbatensor._backends.cuda.runtime import toolkit
from numbatensor._backends.cuda.runtime.context import Context
from numbatensor._backends.cuda.runtime.driver import Driver

from ..ops.creation.test_classic import CLASSIC
from ..support import ROOT, WIDTHS, finish, guarded, start_python
from ..test_docs import check_examples


@pytest.mark.parametrize(("name", "dtype"), CLASSIC.items())
def test_every_type_has_its_twin(name, dtype):
    twin, host = getattr(nt.cuda, f"{name}Tensor"), getattr(nt, f"{name}Tensor")
    x = twin([0, 1])
    assert (x.type(), x.dtype, x.is_cuda) == (f"torch.cuda.{name}Tensor", dtype, True)
    assert twin(3, 5).shape == (3, 5)
    assert isinstance(x, twin)
    assert not isinstance(x, host)
    assert not isinstance(x.cpu(), twin)
    assert x.cuda() is x.to("cuda") is x.to("cuda:0") is x.type(twin) is x.type(x.type()) is x


def test_dtype_and_device_change_in_one_call():
    x, like = nt.IntTensor([1, 2]), nt.cuda.FloatTensor(1)
    forms = (
        x.type(nt.cuda.FloatTensor),
        x.type_as(like),
        x.to(like),
        x.to("cuda", nt.float32),
        x.to(0, nt.float),
    )
    assert {(each.type(), *each.tolist()) for each in forms} == {("torch.cuda.FloatTensor", 1, 2)}
    assert forms[0].type(nt.LongTensor).type() == "torch.LongTensor"
    assert forms[0].type(nt.half).device == nt.device("cuda", 0)


def test_transfers_keep_values_and_the_order_of_dimensions():
    x = nt.arange(24).view(2, 3, 4)
    for view in (x, x.permute(2, 0, 1), x[:, ::-1, 1], x[0, 0].expand(2, 4), x[1, 1, 1], x[:0]):
        there = view.cuda()
        assert (there.tolist(), there.stride()) == (view.tolist(), view.clone().stride())
        assert there[..., None].cpu().tolist() == view[..., None].tolist()
    on_gpu, on_cpu = nt.zeros(3, 2, device="cuda"), nt.zeros(3, 2, dtype=nt.uint8)
    on_gpu[1:] = nt.tensor([5, 6])
    on_cpu.t()[:, ::2] = on_gpu[1:]
    assert on_cpu.tolist() == [[5, 5], [0, 0], [6, 6]]


def test_printing():
    x = nt.tensor([1, 2], device="cuda")
    assert repr(x) == "tensor([1, 2], device='cuda:0')"
    assert repr(x.half()) == "tensor([1., 2.], device='cuda:0', dtype=torch.float16)"
    assert repr(x[:0, None].float()) == "tensor([], device='cuda:0', size=(0, 1))"


@pytest.mark.parametrize(
    "call",
    [
        lambda gpu, cpu: gpu + cpu,
        lambda gpu, cpu: cpu.add_(gpu[0]),
        lambda gpu, cpu: nt.add(gpu, gpu, out=cpu),
        lambda gpu, cpu: nt.cat([gpu, cpu]),
        lambda gpu, cpu: nt.cat([gpu], out=cpu),
        lambda gpu, cpu: nt.where(cpu > 0, gpu, gpu),
        lambda gpu, cpu: gpu.gather(0, cpu),
        lambda gpu, cpu: cpu.index_select(0, gpu),
        lambda gpu, cpu: nt.equal(gpu, cpu),
    ],
)
def test_mixing_devices(call):
    with pytest.raises(RuntimeError, match="Expected all tensors to be on the same device"):
        call(nt.arange(2, device="cuda"), nt.arange(2))


def test_a_zero_dim_cpu_tensor_goes_with_any_device():
    x = nt.arange(2, device="cuda")
    assert (nt.tensor(2.5) * x).tolist() == [0, 2.5]
    assert (x[1] + nt.tensor(2)).item() == nt.where(x[1] > 0, nt.tensor(3), x[0]).item() == 3
    assert x.add_(nt.tensor(3)).fill_(x[1]).tolist() == [4, 4]


def test_what_needs_the_host_says_so():
    x = nt.ones(2, device="cuda")
    for call in (x.numpy, lambda: np.asarray(x)):
        with pytest.raises(TypeError, match=r"\.cpu\(\)"):
            call()
    assert x.numpy(force=True).tolist() == [1, 1]
    with pytest.raises(RuntimeError, match="invalid device ordinal"):
        x.to(f"cuda:{nt.cuda.device_count()}")


def test_a_bad_index_leaves_out_unchanged():
    x, out = nt.arange(3, device="cuda"), nt.full((2,), 7, device="cuda")
    with pytest.raises(IndexError, match="index 3 is out"):
        nt.index_select(x, 0, x[1:] + 1, out=out)
    assert out.tolist() == [7, 7]


def test_only_transfers_and_index_checks_wait_for_the_device(monkeypatch):
    x, index = nt.ones(6, 7, device="cuda"), nt.arange(2, device="cuda")
    driver, waits = backend.backend(0).driver, []
    download = driver.download
    monkeypatch.setattr(driver, "download", lambda *args: (waits.append(args[2]), download(*args)))
    for name in ("upload", "synchronize"):
        monkeypatch.setattr(driver, name, waits.append)
    y = nt.where(x > 0, x * 2, 0).t().contiguous().half()
    nt.cat([y, y], 1).fill_(y[0, 0])[0, 0] = 1
    assert waits == []
    x.index_select(0, index)
    assert waits == [1]  # the flag for a bad index


def test_cat_is_one_launch(monkeypatch):
    pieces, driver, launched = nt.arange(300, device="cuda").split(1), backend.backend(0).driver, []
    launch = driver.launch
    monkeypatch.setattr(driver, "launch", lambda *args: (launched.append(args), launch(*args)))
    assert nt.cat(pieces).tolist() == list(range(300))
    assert len(launched) == 1


@pytest.mark.parametrize("dtype", WIDTHS)
def test_transposition_of_several_ragged_tiles(rng, dtype):
    array = guarded(rng, (2, 70, 67), dtype)
    assert np.array_equal(
        nt.from_numpy(array).cuda().mT.contiguous().cpu().numpy(), array.swapaxes(1, 2)
    )


def test_transposition_with_a_real_gpus_block(rng, monkeypatch):
    monkeypatch.setattr(backend.backend(0).driver, "threads", Driver.threads)
    array = guarded(rng, (33, 9), np.int64)
    assert np.array_equal(nt.from_numpy(array).cuda().t().contiguous().cpu().numpy(), array.T)


def test_64_bit_indexing(on, rng, monkeypatch):
    assert sweeps.sweep_of((2, 2), [(1, 2**29)], [4]).indexing == sweeps.WIDE
    assert sweeps.sweep_of((2, 2), [(1, 2**29 - 2)], [4]).indexing == sweeps.NARROW
    monkeypatch.setattr(sweeps, "NARROW_BELOW", 0)
    array = guarded(rng, (3, 11, rng.randint(5, 500) % 13 + 5), np.int32)[:, ::-1]
    x = on.tensor(array)
    result = nt.cat([x.contiguous() + x, x.clone().mT.contiguous().mT], 1)
    assert np.array_equal(result.cpu().numpy(), np.hstack([2 * array, array]))


def test_the_array_interface_both_ways():
    class Foreign:
        def __init__(self, tensor):
            self.tensor, self.__cuda_array_interface__ = tensor, tensor.__cuda_array_interface__

    x = nt.arange(6, device="cuda").view(2, 3)
    assert x.t().__cuda_array_interface__ == {
        "version": 3,
        "data": (x.data_ptr(), False),
        "stream": 1,
        "shape": (3, 2),
        "strides": (8, 24),
        "typestr": "<i8",
    }
    assert not hasattr(x.cpu(), "__cuda_array_interface__")
    for view in (x, x.t()[1:], x.bfloat16(), x[:0]):
        shared = nt.as_tensor(Foreign(view))
        assert (shared.data_ptr(), shared.dtype, shared.tolist()) == (
            view.data_ptr(),
            view.dtype,
            view.tolist(),
        )
    assert nt.tensor(Foreign(x)).data_ptr() != x.data_ptr()

    locked = Foreign(x)
    locked.__cuda_array_interface__["data"] = x.data_ptr(), True
    with pytest.raises(RuntimeError, match="read-only"):
        nt.as_tensor(locked).zero_()
    locked.__cuda_array_interface__["data"] = x.data_ptr() + 1, False
    with pytest.raises(ValueError, match="misaligned"):
        nt.as_tensor(locked)


@pytest.mark.skipif(toolkit.simulated(), reason="the simulator takes only arrays of its own")
def test_a_tensor_passes_into_a_users_kernel():
    cuda = toolkit.load()

    @cuda.jit
    def double(array):
        if cuda.grid(1) < len(array):
            array[cuda.grid(1)] *= 2

    x = nt.arange(6, device="cuda")
    double[128, 32](x[::2])
    assert x.tolist() == [0, 1, 4, 3, 8, 5]
    assert nt.as_tensor(cuda.to_device(np.arange(3))).tolist() == [0, 1, 2]


def test_pickle_and_deep_copy():
    x = nt.arange(4, device="cuda")
    for twin in (pickle.loads(pickle.dumps(x[1:])), copy.deepcopy(x[1:])):
        assert (twin.device, twin.tolist()) == (x.device, [1, 2, 3])


def test_blocks_are_reused_and_counted():
    before = nt.cuda.memory_allocated()
    x = nt.empty(128, device="cuda")
    address = x.data_ptr()
    assert nt.cuda.memory_allocated() == before + 512
    x.add_(0.123)  # the scalar stays on the device, but is no tensor
    del x
    assert nt.cuda.memory_allocated() == before
    assert nt.empty(128, device="cuda").data_ptr() == address


def test_memory_from_a_collected_cycle_is_still_allocated(monkeypatch):
    nt.cuda.empty_cache()
    driver, freed = backend.backend(0).driver, []
    free = driver.free
    monkeypatch.setattr(driver, "free", lambda address: (freed.append(address), free(address)))
    cycle = [nt.empty(77_777, device="cuda")]
    cycle.append(cycle)
    address = cycle[0].data_ptr()
    del cycle
    gc.collect()
    assert freed == []
    nt.cuda.empty_cache()
    assert freed.count(address) == 1


@pytest.mark.parametrize(
    "user", [nt.detach, nt.to_dlpack, lambda x: nt.from_dlpack(nt.to_dlpack(x))]
)
def test_freeing_runs_no_python_code(user):
    """Python would discard a Ctrl-C that landed there."""
    gc.collect()
    before, events = nt.cuda.memory_allocated(), []
    held = user(nt.empty(1000, device="cuda"))
    assert nt.cuda.memory_allocated() > before
    sys.setprofile(lambda frame, event, _: events.append(event))
    del held
    sys.setprofile(None)
    assert "call" not in events
    assert nt.cuda.memory_allocated() == before


def test_cached_blocks_are_released_before_memory_runs_out(monkeypatch):
    device = backend.backend(0)
    allocate = device.driver.allocate

    def scarce(nbytes):
        if any(device.allocator._free.values()) or nbytes > 1 << 30:
            raise MemoryError
        return allocate(nbytes)

    nt.empty(1000, device="cuda")
    monkeypatch.setattr(device.driver, "allocate", scarce)
    assert nt.empty(3_000_001, device="cuda").is_cuda
    with pytest.raises(nt.cuda.OutOfMemoryError, match="CUDA out of memory"):
        nt.empty(1 << 30, device="cuda")


def test_an_empty_range_with_a_huge_step():
    assert nt.arange(0, 0, 2**62, device="cuda").tolist() == []


def test_python_threads():
    def work(seed):
        return (nt.arange(9, device="cuda") * seed).tolist() == [k * seed for k in range(9)]

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(work, range(12)))


def test_threads_build_kernels_while_others_launch():
    code = """
        from concurrent.futures import ThreadPoolExecutor
        import numbatensor as nt
        x = nt.arange(60, device="cuda")
        ops = "add sub mul maximum minimum bitwise_and bitwise_or bitwise_xor eq lt gt ne".split()
        agrees = lambda op: getattr(x, op)(x).tolist() == getattr(x.cpu(), op)(x.cpu()).tolist()
        print(all(ThreadPoolExecutor(4).map(agrees, ops)))
    """
    assert finish(start_python(code))[0] == "True\n"


def test_the_command_line():
    nt.cuda.set_device(0)
    nt.cuda.synchronize()
    assert (nt.cuda.is_available(), nt.cuda.current_device()) == (True, 0)
    out, _ = finish(start_python("", "-m", "numbatensor", "info"))
    assert ("simulated" in out) == toolkit.simulated()
    assert nt.warmup("where", "float32", "cuda").ok
    assert nt.warmup("where", "float32", "cuda", check=True).ok


def test_the_manuals_examples():
    check_examples(ROOT / "docs/gpu.md")


@pytest.mark.parametrize(
    "code",
    [
        "x.flip(0).roll(1, 1).rot90().tril().repeat(1, 2)",
        "x.repeat_interleave(x[:, 0].long() % 3, 0)",
        "x[0].diag() + x.new_ones(4) + nt.eye(4, device=x.device)",
        "x.logsumexp(0) * x.norm(3, 0) + x.cumprod(0)[1]",
        "x.clamp(2, 7).lerp(x, 0.5).addcmul_(x, x, value=2).round(decimals=1)",
        "x.masked_scatter(x > 4, -x).take_along_dim(x.argmin(1, True), 1)",
        "x.long().view(-1).bincount(x.view(-1)) + nt.isin(x, x[1]).view(-1)",
        "(x.long() << 2 ^ 5) % 3 | (x // 2).long()",
        "nt.arange(2500, -7, -1, device=x.device) + nt.arange(0.5, 2507, device=x.device)",
        "nt.hann_window(5, device=x.device) + nt.kaiser_window(5, device=x.device)",
        "nt.fft.fftfreq(5, device=x.device) + nt.linspace(0, 1, 5, device=x.device)",
        "nt.tril_indices(3, 3, device=x.device) + nt.full((6,), 2, device=x.device)",
        "nt.polar(x, x).log().abs()",
        "F.rms_norm(x, (4,), x[0])",
        "F.layer_norm(F.gelu(x), (4,), x[0], x[1]) + F.normalize(F.silu(x))",
        "F.pad(F.pad(x, (1, 2), 'reflect'), (0, 1, 1, 0), value=3)",
        "F.embedding(x.long() % 3, x) * F.one_hot(x.long() % 4)",
        "F.pixel_shuffle(F.pixel_unshuffle(x[None, :2], 2), 2)",
        "F.interpolate(x[None, None].byte(), (5, 3), mode='bicubic', antialias=True)",
        "x.diff().logcumsumexp(1).kron(nt.cdist(x, x)).nextafter(x[0, 0])",
        "x.round().unique_consecutive().histc(5).diag_embed() + nt.linalg.norm(x, 1)",
        "(nt.manual_seed(0), x.uniform_().bernoulli() + nt.randn_like(x))[1]",
    ],
)
def test_compositions_give_what_they_give_on_the_cpu(on, code):
    results = [
        eval(
            code,
            {
                "nt": nt,
                "F": nt.nn.functional,
                "x": nt.arange(1.0, 13, device=place).view(3, 4) - 1e-3,
            },
        )
        for place in ("cuda", "cpu")
    ]
    assert results[0].is_cuda
    nt.testing.assert_close(results[0].cpu(), results[1], rtol=1e-5, atol=1e-5)


def test_long_scans_are_shared_and_mixed_layouts_are_tiled(monkeypatch):
    launched, run = [], Context.run

    def noting(gpu, kernel, threads, *args):
        launched.append((kernel.function, threads))
        run(gpu, kernel, threads, *args)

    line, square = nt.ones(4096).cuda(), nt.ones(40, 40).cuda()
    monkeypatch.setattr(Context, "run", noting)
    total, twice = line.cumsum(0), square + square.T
    assert [threads for name, threads in launched if name == "scan"] == [256, 4, 1, 4, 256]
    assert launched[-1][0] == "tiled_op"
    assert total.tolist() == list(range(1, 4097))
    assert twice.tolist() == [[2] * 40] * 40

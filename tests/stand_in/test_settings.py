"""The stand-in's settings, registrations and attributes. The oracle runs `CHECKS` too."""

import pytest

from numbatensor._stand_in import SITE

from .test_import import standing_in

CHECKS = {
    "determinism": """
        torch.use_deterministic_algorithms(True, warn_only=True)
        assert torch.are_deterministic_algorithms_enabled()
        assert torch.get_deterministic_debug_mode() == 1
        torch.set_deterministic_debug_mode("error")
        assert not torch.is_deterministic_algorithms_warn_only_enabled()
        torch.set_deterministic_debug_mode(0)
        assert not torch.are_deterministic_algorithms_enabled()
        with pytest.raises(RuntimeError):
            torch.set_deterministic_debug_mode("always")
    """,
    "helpers of storages and devices": """
        assert torch.storage._dtype_to_storage_type_map()[torch.half] == "HalfStorage"
        assert isinstance(torch.ones(1).storage(), torch.storage.TypedStorage)
        assert torch.get_device_module("cpu") is torch.cpu
        assert "PyTorch" in torch.__config__.show()
        torch.utils.deterministic.fill_uninitialized_memory = False
        torch.use_deterministic_algorithms(True)
        assert torch.empty(2, out=torch.ones(2)).tolist() == [1, 1]
        torch.use_deterministic_algorithms(False)
        torch.clear_autocast_cache()
    """,
    "settings": """
        matmul, cudnn = torch.backends.cuda.matmul, torch.backends.cudnn
        assert (matmul.allow_tf32, cudnn.allow_tf32, cudnn.enabled) == (False, True, True)
        torch.set_float32_matmul_precision("medium")
        with pytest.warns(UserWarning, match="not one of"):
            torch.set_float32_matmul_precision("low")
        assert (torch.get_float32_matmul_precision(), matmul.allow_tf32) == ("medium", True)
        torch.set_float32_matmul_precision("highest")
        matmul.allow_tf32 = cudnn.benchmark = True
        assert torch.get_float32_matmul_precision() == "high"
        with cudnn.flags(deterministic=True):
            assert (cudnn.enabled, cudnn.benchmark, cudnn.deterministic) == (False, False, True)
        assert (cudnn.enabled, cudnn.benchmark, cudnn.deterministic) == (True, True, False)
        torch.set_num_interop_threads(3)
        torch.multiprocessing.set_sharing_strategy("file_system")
        torch._C._set_grad_enabled(True)
        assert torch.get_num_interop_threads() == 3 and torch.is_grad_enabled()
        assert torch.multiprocessing.get_sharing_strategy() == "file_system"
        torch.serialization.clear_safe_globals()
        torch.serialization.add_safe_globals([slice])
        with torch.serialization.safe_globals([range]):
            assert set(torch.serialization.get_safe_globals()) == {slice, range}
        assert torch.serialization.get_safe_globals() == [slice]
    """,
    "attention": """
        from torch.nn.attention import SDPBackend, sdpa_kernel

        cuda = torch.backends.cuda
        cuda.enable_flash_sdp(False)
        with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
            assert cuda.flash_sdp_enabled() and not cuda.math_sdp_enabled()
        with cuda.sdp_kernel(enable_mem_efficient=False):
            assert cuda.cudnn_sdp_enabled() and not cuda.mem_efficient_sdp_enabled()
        assert cuda.math_sdp_enabled() and not cuda.flash_sdp_enabled()
        cuda.enable_flash_sdp(True)
        assert torch.backends.mha.get_fastpath_enabled()
        assert not cuda.fp16_bf16_reduction_math_sdp_allowed()
        x, offs = torch.ones(4, 4), torch.tensor([4], dtype=torch.int32)
        assert torch._grouped_mm(x, x[None], offs).equal(x @ x)
        assert torch._VF.rnn_relu_cell(x, x, x, x).equal(8 * x)
        assert torch.nn.functional._none_or_dtype(x) is torch.float32
    """,
    "registrations": """
        import dataclasses, os
        from torch.utils import _pytree

        Sample = dataclasses.make_dataclass("Sample", ["x", "mask"])
        Options = dataclasses.make_dataclass("Options", ["size"], frozen=True)
        torch.export.register_dataclass(Sample)
        _pytree.register_constant(Options)
        tree = [Sample(1, None), Options(1)]
        assert _pytree.tree_map(lambda x: x + 1, tree) == [Sample(2, None), Options(1)]

        def original(x): return "original"
        assert torch.compiler.substitute_in_graph(original)(lambda x: "traced")(1) == "original"
        assert torch.fx.wrap("len") == "len" and torch.jit.script({"a": 1})["a"] == 1
        assert torch.compiler.allow_in_graph([original]) == [original]
        for block in torch.profiler.record_function("a"), torch.autocast("cpu", enabled=False):
            for _ in range(2):
                with block as entered:
                    assert entered is block
        os.environ["TORCHELASTIC_RUN_ID"] = "1"
        assert torch.distributed.is_torchelastic_launched()
    """,
    "attributes": """
        import inspect
        x = torch.ones(2, 2, dtype=torch.cfloat)
        assert (x.name, x.output_nr, x.grad_dtype) == (None, 0, x.dtype)
        assert not (x.retains_grad or x.is_sparse_csr or x.is_vulkan or x.is_ipu or x.is_mtia)
        assert all(getattr(x, name, None) is not ... for name in dir(x) if name != "volatile")
        assert dict(inspect.getmembers(torch.nn.Identity()))["call_super_init"] is False
    """,
    "seeds": """
        torch.manual_seed(1)
        state = torch.get_rng_state()
        torch.cuda.manual_seed(2)
        torch.cuda.manual_seed_all(2)
        assert torch.equal(torch.get_rng_state(), state)
    """,
}


@pytest.mark.parametrize("name", CHECKS)
def test_it_is_as_in_pytorch(name):
    standing_in(CHECKS[name])


def test_our_torch_is_listed_once_and_only_for_the_path_of_imports(tmp_path):
    standing_in(f"""
        import sys
        from importlib.metadata import distributions

        def count(**where):
            found = distributions(name="torch", **where)
            return [each.version for each in found].count("2.13.0+numbatensor")

        assert (count(), count(path=sys.path), count(path=[])) == (1, 1, 0)
        assert list(distributions(path=[{str(tmp_path)!r}])) == []
        sys.path.insert(0, {SITE!r})
        assert count() == 1
    """)

"""Decorators, registrations and flags for which doing nothing is right.

They serve tracing, compiling, differentiating or hardware that is not there. Those that
numbatensor offers itself, such as `no_grad` and `jit.script`, are not repeated here.
"""

import contextlib
from collections.abc import Callable
from typing import Any

from .._flags import named, never, unchanged

_DECORATORS = """
    _dynamo.allow_in_graph _dynamo.assume_constant_result _dynamo.disable _dynamo.dont_skip_tracing
    _dynamo.disallow_in_graph _dynamo.forbid_in_graph _dynamo.nonstrict_trace _disable_dynamo
    amp.custom_bwd amp.custom_fwd autograd.function.once_differentiable compiler.allow_in_graph
    compiler.assume_constant_result compiler.nested_compile_region cuda.amp.custom_bwd
    cuda.amp.custom_fwd fx.wrap fx.node.has_side_effect jit._drop jit._overload
    jit._overload_method jit._script_if_tracing jit.interface jit.script_if_tracing
    jit.script_method _jit_internal._copy_to_script_wrapper
"""
_DECORATORS_WITH_ARGUMENTS = """
    _custom_ops.impl_abstract fx._compatibility.compatibility library.impl_abstract
    library.register_fake library.register_vmap onnx.symbolic_helper.parse_args
    onnx.symbolic_helper.quantized_args utils.flop_counter.register_flop_formula
    compiler.substitute_in_graph
"""
_REGISTRATIONS = """
    _C._log_api_usage_once _dynamo.graph_break _dynamo.mark_dynamic _dynamo.mark_static
    _dynamo.mark_static_address _dynamo.maybe_mark_dynamic _dynamo.reset compiler.reset
    compiler.cudagraph_mark_step_begin export.register_dataclass
    fx._pytree.register_pytree_flatten_spec library.register_autocast library.register_autograd
    onnx.register_custom_op_symbolic serialization.add_safe_globals utils._pytree.register_constant
"""
_SETTINGS = """
    _C._set_grad_enabled cuda.manual_seed cuda.manual_seed_all cuda.nvtx.mark cuda.nvtx.range_pop
    cuda.nvtx.range_push mps.empty_cache mps.manual_seed multiprocessing.set_sharing_strategy
    set_float32_matmul_precision set_num_interop_threads use_deterministic_algorithms
    xpu.empty_cache xpu.manual_seed xpu.manual_seed_all
"""
_CONTEXTS = """
    autograd.profiler.record_function backends.cudnn.flags compiler.set_stance cuda.nvtx.range
    profiler.record_function serialization.safe_globals
"""
_FALSE = """
    _C._are_functorch_transforms_active _C._functorch.is_batchedtensor
    _C._functorch.is_functorch_wrapped_tensor _C._functorch.is_legacy_batchedtensor
    _C._is_tracing _dynamo.is_compiling _is_functional_tensor _jit_internal.is_scripting
    _utils.is_compiling accelerator.is_available backends.cuda.is_built backends.cudnn.is_available
    backends.mkl.is_available backends.mkldnn.is_available backends.openmp.is_available
    compiler.is_dynamo_compiling compiler.is_exporting cuda.is_current_stream_capturing
    distributed.is_gloo_available distributed.is_mpi_available distributed.is_nccl_available
    distributed.is_torchelastic_launched distributed.rpc.is_available
    fx._symbolic_trace.is_fx_symbolic_tracing fx._symbolic_trace.is_fx_tracing
    is_anomaly_enabled is_autocast_cpu_enabled is_deterministic_algorithms_warn_only_enabled
    is_inference_mode_enabled mps.is_available mtia.is_available onnx.is_in_onnx_export
    xpu.is_available _subclasses.fake_tensor.is_fake
"""
_ANSWERS: dict[str, Any] = {
    "_C.DispatchKeySet": frozenset(),  # they say where C++ operators are registered
    "_C._get_tracing_state": None,
    "_C._len_torch_dispatch_stack": 0,
    "accelerator.current_accelerator": None,
    "accelerator.device_count": 0,
    "backends.cudnn.version": None,
    "get_deterministic_debug_mode": 0,
    "get_float32_matmul_precision": "highest",
    "mps.device_count": 0,
    "utils.data.get_worker_info": None,
    "xpu.device_count": 0,
}
_VALUES = {
    "_C._has_mps": False,
    "backends.cudnn.allow_tf32": False,
    "backends.cudnn.benchmark": False,
    "backends.cudnn.deterministic": False,
    "backends.cudnn.enabled": False,
    "backends.mkldnn.enabled": False,
    "version.cuda": None,
    "version.debug": False,
    "version.hip": None,
    "version.rocm": None,
    "version.xpu": None,
}


def _returning(answer: Any) -> Callable[[str, str], Any]:
    return lambda module, name: named(lambda *args, **kwargs: answer, module, name)


@contextlib.contextmanager
def _nothing(*args: Any, **kwargs: Any) -> Any:
    yield


_GROUPS = {
    _DECORATORS: unchanged,
    _DECORATORS_WITH_ARGUMENTS: _returning(lambda function: function),
    _REGISTRATIONS: _returning(None),
    _SETTINGS: _returning(None),
    _CONTEXTS: lambda module, name: _nothing,
    _FALSE: never,
    **{name: _returning(answer) for name, answer in _ANSWERS.items()},
}
TABLE: dict[str, Any] = {
    f"torch.{name}": make(*f"torch.{name}".rsplit(".", 1))
    for names, make in _GROUPS.items()
    for name in names.split()
} | {f"torch.{name}": value for name, value in _VALUES.items()}

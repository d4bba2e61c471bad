"""Decorators, registrations and questions for which doing nothing is right.

They serve tracing, compiling, differentiating or hardware that is not there. Those that
numbatensor offers itself, such as `no_grad` and `jit.script`, are not repeated here. Whatever
a program can read back is in `settings.py`.
"""

import contextlib
from collections.abc import Callable
from typing import Any, Self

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
    fx._compatibility.compatibility onnx.symbolic_helper.parse_args
    onnx.symbolic_helper.quantized_args utils.flop_counter.register_flop_formula
"""
_OPERATOR_RULES = """
    _custom_ops.impl_abstract library.impl_abstract library.register_fake library.register_vmap
"""
_REGISTRATIONS = """
    _C._log_api_usage_once _dynamo.graph_break _dynamo.mark_dynamic _dynamo.mark_static
    _dynamo.mark_static_address _dynamo.maybe_mark_dynamic _dynamo.reset compiler.reset
    compiler.cudagraph_mark_step_begin clear_autocast_cache
    fx._pytree.register_pytree_flatten_spec library.register_autocast library.register_autograd
    onnx.register_custom_op_symbolic
"""
_ABSENT_HARDWARE = """
    cuda.nvtx.mark cuda.nvtx.range_pop cuda.nvtx.range_push mps.empty_cache mps.manual_seed
    xpu.empty_cache xpu.manual_seed xpu.manual_seed_all
"""
_CONTEXTS = """
    autograd.profiler.record_function compiler.set_stance cuda.nvtx.range profiler.record_function
"""
_FALSE = """
    _C._are_functorch_transforms_active _C._functorch.is_batchedtensor
    _C._functorch.is_functorch_wrapped_tensor _C._functorch.is_legacy_batchedtensor _C._is_tracing
    _dynamo.is_compiling _is_functional_tensor _jit_internal.is_scripting _utils.is_compiling
    backends.cudnn.is_available backends.mkl.is_available backends.mkldnn.is_available
    backends.openmp.is_available compiler.is_dynamo_compiling compiler.is_exporting
    cuda.is_current_stream_capturing distributed.is_gloo_available distributed.is_mpi_available
    distributed.is_nccl_available distributed.rpc.is_available
    fx._symbolic_trace.is_fx_symbolic_tracing fx._symbolic_trace.is_fx_tracing is_anomaly_enabled
    amp.is_autocast_available mps.is_available mtia.is_available onnx.is_in_onnx_export
    xpu.is_available _subclasses.fake_tensor.is_fake _dynamo.utils.is_compile_supported
    utils._python_dispatch.is_traceable_wrapper_subclass xpu.is_current_stream_capturing
"""
_ANSWERS: dict[str, Any] = {
    "_C.DispatchKeySet": frozenset(),  # they say where C++ operators are registered
    "_C._get_tracing_state": None,
    "_C._len_torch_dispatch_stack": 0,
    "backends.cudnn.version": None,
    "mps.device_count": 0,
    "xpu.device_count": 0,
}
_VALUES = {
    "_C._has_mps": False,
    "version.cuda": None,
    "version.debug": False,
    "version.hip": None,
    "version.rocm": None,
    "version.xpu": None,
}


def _returning(answer: Any) -> Callable[[str, str], Any]:
    return lambda module, name: named(lambda *args, **kwargs: answer, module, name)


def _register_rule(op: Any, func: Any = None, /, **options: Any) -> Any:
    """It is called with the function, or used as its decorator."""
    return func or (lambda function: function)


class _EmptyBlock(contextlib.ContextDecorator):
    """A context manager and a decorator, which can be entered any number of times."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass


_GROUPS = {
    _DECORATORS: unchanged,
    _DECORATORS_WITH_ARGUMENTS: _returning(lambda function: function),
    _REGISTRATIONS: _returning(None),
    _ABSENT_HARDWARE: _returning(None),
    _OPERATOR_RULES: lambda module, name: _register_rule,
    _CONTEXTS: lambda module, name: _EmptyBlock,
    _FALSE: never,
    **{name: _returning(answer) for name, answer in _ANSWERS.items()},
}
TABLE: dict[str, Any] = {
    f"torch.{name}": make(*f"torch.{name}".rsplit(".", 1))
    for names, make in _GROUPS.items()
    for name in names.split()
} | {f"torch.{name}": value for name, value in _VALUES.items()}

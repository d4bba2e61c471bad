"""Let Numba compile the op table's scalar functions, for the CPU and for CUDA."""

import inspect
from typing import Any

from numba import types
from numba.extending import intrinsic, overload, register_jitable

from ..._plan import scalar
from .convert import on_gpu
from .machine import call_llvm

_PRIMITIVES = scalar.fma, scalar.floor, scalar.trunc, scalar.fmod, scalar.copysign


def _implement(primitive: Any) -> None:
    """For floats, by LLVM's or libdevice's function of the same name."""
    name = primitive.__name__

    @intrinsic
    def native(_: Any, args: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = [builder.extract_value(values[0], k) for k in range(len(args))]
            kind = operands[0].type
            if on_gpu(builder):
                suffix = "f" * (args[0] == types.float32)
                return call_llvm(builder, f"__nv_{name}{suffix}", kind, *operands)
            if name == "fmod":
                return builder.frem(*operands)
            return call_llvm(builder, f"llvm.{name}.{kind.intrinsic_name}", kind, *operands)

        return args[0](args), emit

    @overload(primitive, strict=False)
    def compiled(*args: Any) -> Any:
        if isinstance(args[0], types.Float):
            return lambda *args: native(args)
        return (lambda *args: args[0] * args[1] + args[2]) if primitive is scalar.fma else None


for _, _function in inspect.getmembers(scalar, inspect.isfunction):
    if _function in _PRIMITIVES:
        _implement(_function)
    else:
        register_jitable(forceinline=True, error_model="numpy")(_function)

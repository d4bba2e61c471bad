"""PyTorch's settings for machinery that is not here. They change no result, but they read back."""

import contextlib
import importlib
import itertools
import os
import sys
from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

from .._core.callers import warn
from .._ops.tensor import modes
from ..nn import attention

_PRECISIONS = "highest", "high", "medium"
_DEBUG_MODES = "default", "warn", "error"
_SHARING_STRATEGIES = ["file_descriptor"] * (sys.platform == "linux") + ["file_system"]
_BACKEND_DEFAULTS = {
    "cudnn.allow_tf32": True,
    "cudnn.benchmark": False,
    "cudnn.benchmark_limit": None,
    "cudnn.depthwise_kernel": "auto",
    "cudnn.deterministic": False,
    "cudnn.enabled": True,
    "cudnn.fp32_precision": "none",
    "fp32_precision": "none",
    "mkldnn.deterministic": False,
    "mkldnn.enabled": True,
}
"""Programs assign to these, which their modules then remember."""
_SDP_BACKENDS = {
    "flash": attention.SDPBackend.FLASH_ATTENTION,
    "math": attention.SDPBackend.MATH,
    "mem_efficient": attention.SDPBackend.EFFICIENT_ATTENTION,
    "cudnn": attention.SDPBackend.CUDNN_ATTENTION,
}

_current = SimpleNamespace(
    matmul_precision="highest",
    sdp_reduces_narrow=False,
    interop_threads=os.cpu_count() or 1,
    sharing_strategy=_SHARING_STRATEGIES[0],
)


def set_float32_matmul_precision(precision: str) -> None:
    if precision in _PRECISIONS:
        _current.matmul_precision = precision
    else:  # PyTorch, too, only warns
        warn(f"set_float32_matmul_precision(): {precision!r} is not one of {_PRECISIONS}")


class _CudaMatmul:
    """`torch.backends.cuda.matmul`."""

    allow_bf16_reduced_precision_reduction = True
    allow_fp16_accumulation = False
    allow_fp16_reduced_precision_reduction = True
    fp32_precision = "none"

    @property
    def allow_tf32(self) -> bool:
        return bool(_current.matmul_precision != "highest")

    @allow_tf32.setter
    def allow_tf32(self, allowed: bool) -> None:
        _current.matmul_precision = "high" if allowed else "highest"


def _sdp_switches() -> Iterator[tuple[str, Any]]:
    """The members of `torch.backends.cuda` that choose among attention kernels."""
    for name, backend in _SDP_BACKENDS.items():
        yield f"{name}_sdp_enabled", lambda backend=backend: attention._enabled[backend]
        yield f"enable_{name}_sdp", partial(_enable_sdp, backend)
    yield "sdp_kernel", sdp_kernel
    yield "allow_fp16_bf16_reduction_math_sdp", _allow_narrow_sdp
    yield "fp16_bf16_reduction_math_sdp_allowed", lambda: _current.sdp_reduces_narrow


def _enable_sdp(backend: attention.SDPBackend, enabled: bool) -> None:
    attention._enabled[backend] = enabled


def _allow_narrow_sdp(enabled: bool) -> None:
    _current.sdp_reduces_narrow = enabled


def sdp_kernel(
    enable_flash: bool = True,
    enable_math: bool = True,
    enable_mem_efficient: bool = True,
    enable_cudnn: bool = True,
) -> Any:
    wanted = enable_flash, enable_math, enable_mem_efficient, enable_cudnn
    return attention.sdpa_kernel(list(itertools.compress(_SDP_BACKENDS.values(), wanted)))


def set_deterministic_debug_mode(debug_mode: int | str) -> None:
    level = _DEBUG_MODES.index(debug_mode) if debug_mode in _DEBUG_MODES else debug_mode
    if level not in (0, 1, 2):
        raise RuntimeError(
            f"set_deterministic_debug_mode(): expected 0, 1, 2 or one of {_DEBUG_MODES}, "
            f"got {debug_mode!r}"
        )
    modes.use_deterministic_algorithms(level != 0, warn_only=level == 1)


def get_deterministic_debug_mode() -> int:
    if not modes.are_deterministic_algorithms_enabled():
        return 0
    return 1 if modes.is_deterministic_algorithms_warn_only_enabled() else 2


def set_num_interop_threads(count: int, /) -> None:
    if not isinstance(count, int) or count < 1:
        raise RuntimeError(f"set_num_interop_threads(): expected a positive int, got {count!r}")
    _current.interop_threads = count


def set_sharing_strategy(new_strategy: str) -> None:
    if new_strategy not in _SHARING_STRATEGIES:
        raise AssertionError(
            f"set_sharing_strategy(): expected one of {_SHARING_STRATEGIES}, got {new_strategy!r}"
        )
    _current.sharing_strategy = new_strategy


def _set_grad_enabled(enabled: bool) -> None:
    modes.set_grad_enabled(enabled)


@contextlib.contextmanager
def cudnn_flags(
    enabled: bool | None = False,
    benchmark: bool | None = False,
    benchmark_limit: int | None = 10,
    deterministic: bool | None = False,
    allow_tf32: bool | None = True,
    fp32_precision: str | None = "none",
    depthwise_kernel: str | None = "auto",
) -> Iterator[None]:
    """Assign to the settings of `torch.backends.cudnn` for a block. None leaves one as it is."""
    inside = {name: value for name, value in locals().items() if value is not None}
    cudnn = importlib.import_module("torch.backends.cudnn")
    outside = {name: getattr(cudnn, name) for name in inside}
    try:
        vars(cudnn).update(inside)
        yield
    finally:
        vars(cudnn).update(outside)


TABLE: dict[str, Any] = {
    **{f"torch.backends.{name}": value for name, value in _BACKEND_DEFAULTS.items()},
    **{f"torch.backends.cuda.{name}": switch for name, switch in _sdp_switches()},
    "torch._C._set_grad_enabled": _set_grad_enabled,
    "torch.backends.cuda.matmul": _CudaMatmul(),
    "torch.backends.cudnn.flags": cudnn_flags,
    "torch.get_deterministic_debug_mode": get_deterministic_debug_mode,
    "torch.set_deterministic_debug_mode": set_deterministic_debug_mode,
    "torch.get_float32_matmul_precision": lambda: _current.matmul_precision,
    "torch.set_float32_matmul_precision": set_float32_matmul_precision,
    "torch.get_num_interop_threads": lambda: _current.interop_threads,
    "torch.set_num_interop_threads": set_num_interop_threads,
    "torch.multiprocessing.get_all_sharing_strategies": lambda: set(_SHARING_STRATEGIES),
    "torch.multiprocessing.get_sharing_strategy": lambda: _current.sharing_strategy,
    "torch.multiprocessing.set_sharing_strategy": set_sharing_strategy,
}

"""AVX-VNNI, which NumPy does not report, gives dot products of bytes to CPUs without AVX-512."""

from numba import njit

from ...._jit import levels
from ...._jit.codegen.machine import KERNEL
from ...._jit.registry import registered
from ..simd.byte_dots import cpuid

_LEAF, _SUBLEAF, _BIT = 7, 1, 4


@registered(lambda wanted: [()] if levels.IS_X86 else [], ops=["quantized"])
@njit(**KERNEL)
def has_avx_vnni() -> int:
    """Only for a CPU with AVX2, which implies that it has this leaf."""
    return cpuid(_LEAF, _SUBLEAF) >> _BIT & 1

"""The CUDA backend. It has the CPU's families where it has kernels, and the same files in each.

A kernel is a function from compile-time constants to a `cuda.jit` function, whose parameters are
annotated with their Numba types. Kernels take addresses, not arrays, and loop over their grid, so
any grid gives the same result.
"""

from ..._jit.kernel import in_package
from ..registry import Implementations

kernel = in_package(__name__)
implementations = Implementations(__name__)
implements = implementations.register

"""The CPU backend, with a folder for each family of primitives.

A family's `plan.py` registers its implementations. It holds the kernels' records and the thresholds
that choose among them, with the help of files named `*_plan.py`. Those import no Numba, so a warm
start loads none. The other files are kernels, which only the compiler and the warm-up import.

Kernels work on raw addresses and check no bounds: layouts were validated when they were made.
Parameters annotated `Constant` come first and are fixed at compile time, as an element's width is.

| shared folder | job                                                             |
| ------------- | --------------------------------------------------------------- |
| `runtime`     | memory, the thread pool, the launcher and BLAS                  |
| `loops`       | walks over strided operands in blocks, and access to elements   |
| `simd`        | the vector layer                                                |
"""

from ..._jit.kernel import in_package
from ..registry import Implementations

kernel = in_package(__name__)
implementations = Implementations(__name__)
implements = implementations.register

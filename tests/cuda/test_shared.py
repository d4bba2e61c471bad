"""The CPU's tests, with this folder's `on`."""

from ..test_accumulation import *  # noqa: F403
from ..test_compile import (  # noqa: F401
    fusing_small_tensors,
    test_a_chain_is_one_kernel,
    test_pieces_and_a_closing_reduction_are_fused,
    test_random_programs,
)
from ..test_folds import *  # noqa: F403
from ..test_indexing import *  # noqa: F403
from ..test_kernels import *  # noqa: F403
from ..test_numba import test_a_scalar_function_becomes_an_op  # noqa: F401
from ..test_transcendentals import *  # noqa: F403
from ..test_values import *  # noqa: F403

"""The CPU's tests, with this folder's `on`."""

from ..test_folds import *  # noqa: F403
from ..test_indexing import *  # noqa: F403
from ..test_kernels import *  # noqa: F403
from ..test_transcendentals import *  # noqa: F403
from ..test_values import *  # noqa: F403

"""A CUDA device's answers to `interface.py`."""

from collections.abc import Callable
from functools import partial

from ..._planner.nest import Nest
from ..._scalar.op import TypedOp
from ..._scalar.reductions import TypedReduction
from ..interface import Launch, Prepare
from .launches import elementwise, indexed, masks, pooling
from .launches.cat import cat
from .launches.reductions import reduction
from .runtime import toolkit
from .runtime.context import Context
from .runtime.driver import Driver, SimulatedDriver


class CudaBackend(Context):
    inline_bytes = -1
    fuse_from = 1 << 10
    count_true = masks.count_true
    select_true = masks.select_true
    prepare_flat = elementwise.flat
    prepare_cat = cat
    prepare_scatter = indexed.scatter
    prepare_resample = indexed.resample
    prepare_pool = pooling.pool

    def prepare(self, typed: TypedOp) -> Prepare:
        return partial(elementwise.strided, self, typed)

    def prepare_gather(self, width: int, index_width: int) -> Prepare:
        return partial(indexed.gather, self, width, index_width)

    def prepare_reduction(self, typed: TypedReduction) -> Callable[[Nest], Launch | None]:
        return partial(reduction, self, typed)


created: dict[int, CudaBackend] = {}


def backend(index: int | None) -> CudaBackend:
    """The backend of a device, or of the current one."""
    toolkit.require()
    index = toolkit.current_device() if index is None else index
    if index not in created:
        if not 0 <= index < toolkit.device_count():
            raise RuntimeError(
                f"invalid device ordinal {index}: there are {toolkit.device_count()} GPUs"
            )
        if reason := toolkit.device_problem(index):
            raise toolkit.Unavailable(f"{reason}; choose another GPU with cuda.set_device")
        driver = (SimulatedDriver if toolkit.simulated() else Driver)(index)
        # Tensor types are compared by identity, so of two threads the first wins.
        created.setdefault(index, CudaBackend(driver))
    return created[index]

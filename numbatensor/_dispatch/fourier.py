"""Run Fourier transforms by the kernel, for lines that fit in the cache."""

from .._primitives.fourier import Fourier, fourier
from .._tensor.tensor import Tensor, allocate
from .copying import in_rows
from .legacy import large_plan, produce


def transformed(
    name: str, input: Tensor, n: int | None, dim: int, norm: str | None, window: Tensor | None
) -> Tensor | Fourier:
    """The input is float32, float64 or complex. If its lines are too long, this gives the plan."""
    found = large_plan(fourier, name, n, dim, norm, input._type, input._layout)
    launch, layout, ttype, tables, _, _ = found
    if not launch:
        return found if input._layout.numel else allocate(layout, ttype).zero_()
    if window is None:
        return produce(launch, layout, ttype, input._address, tables, 0)
    window = in_rows(window)
    return produce(launch, layout, ttype, input._address, tables, window._address)

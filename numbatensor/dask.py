"""Tensor code over Dask arrays and clusters. It needs the `dask` extra."""

import asyncio as _asyncio
import typing as _typing
from collections import abc as _abc

from ._core.devices import DeviceLike as _DeviceLike
from ._core.dtypes import dtype as _dtype
from ._dispatch.host import array_dtype as _array_dtype
from ._interop import chunks as _chunks
from ._tensor.tensor import Tensor as _Tensor
from ._warmup import warmup as _warmup

try:
    import dask.array as _array
    from distributed import WorkerPlugin as _WorkerPlugin
except ImportError as _error:
    raise ImportError(
        f"numbatensor.dask needs Dask ({_error}); run: pip install 'dask[array,distributed]'"
    ) from _error

__all__ = ["WarmupPlugin", "map_blocks"]


def map_blocks(
    fn: _abc.Callable[..., _Tensor],
    array: _typing.Any,
    /,
    *args: _typing.Any,
    dtype: _typing.Any = None,
    **kwargs: _typing.Any,
) -> _typing.Any:
    """A lazy Dask array of `fn` over the chunks of `array`, and of any other arrays in `args`.

    `fn` gets read-only tensors that share the chunks' memory, and the tensor that it returns
    becomes a chunk without a copy. `dtype` is the result's, ours or NumPy's; without it, Dask
    calls `fn` on tiny tensors to find out. Other arguments are those of `dask.array.map_blocks`.
    """
    if not isinstance(array, _array.Array):
        raise TypeError(
            f"map_blocks(): expected a Dask array, got {type(array).__name__}; "
            "make one with dask.array.from_array"
        )
    if isinstance(dtype, _dtype):
        dtype = _array_dtype(dtype, "map_blocks")
    if dtype is None and kwargs.get("meta") is None and any(isinstance(x, _Tensor) for x in args):
        tiny = [_chunks.StandIn(x) if isinstance(x, _Tensor) else x for x in args]
        dtype = map_blocks(fn, array, *tiny, **kwargs).dtype
    return _array.map_blocks(_chunks.OnChunks(fn), array, *args, dtype=dtype, **kwargs)


class WarmupPlugin(_WorkerPlugin):  # type: ignore[misc]
    """Compiles kernels on every worker, present and future: `client.register_plugin(plugin)`.

    The arguments are those of `numbatensor.warmup`.
    """

    name = "numbatensor-warmup"

    def __init__(
        self,
        ops: str | _abc.Sequence[str] | None = None,
        dtypes: str | _dtype | _abc.Sequence[str | _dtype] | None = None,
        device: _DeviceLike = "cpu",
        *,
        all: bool = False,
    ) -> None:
        self._selection, self._all = (ops, dtypes, device), all

    async def setup(self, worker: _typing.Any) -> None:
        """Dask calls this on each worker. It waits on a thread, so that heartbeats go on."""
        report = await _asyncio.to_thread(_warmup, *self._selection, all=self._all)
        if not report.ok:
            kernel, reason = next(iter(report.failed.items()))
            raise RuntimeError(f"WarmupPlugin: on {worker.address}, {report}; {kernel}: {reason}")

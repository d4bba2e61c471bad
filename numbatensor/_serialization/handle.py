"""`safe_open`: a safetensors file whose tensors are taken one at a time."""

from typing import Any, Literal, Self

from .._core.devices import DeviceLike
from .._dispatch.copying import clone_of, convert
from .._tensor.tensor import Tensor
from .._tensor.types import HOST_TYPES, types_on
from . import deferred, loading
from .api import FileLike
from .inert import Inert
from .limits import BadFile
from .request import Request
from .safetensors import CODES
from .source import name_errors, opened

_TENSORS, _ARRAYS = ("pt", "torch", "pytorch"), ("np", "numpy")


class safe_open:
    """An open file, from which each tensor or slice is read when it is asked for.

    `framework` is `"pt"` for tensors or `"numpy"` for arrays. Every result has memory of its own,
    and outlives the `with` block. With `backend="mmap"`, whole tensors are mapped and not read.
    """

    def __init__(
        self,
        filename: FileLike,
        framework: str = "pt",
        device: DeviceLike | None = "cpu",
        *,
        backend: Literal["mmap", "pread"] = "pread",
    ) -> None:
        if framework not in (*_TENSORS, *_ARRAYS):
            raise ValueError(f"safe_open(): framework must be 'pt' or 'numpy', got {framework!r}")
        maps = loading.wants_mapping("safe_open", filename, backend)
        self._reader = _Reader("cpu" if device is None else device, maps, framework in _ARRAYS)
        with opened("safe_open", filename, "defer") as source:
            found = loading.read(source, Request(foreign=set()))
            self._tensors: dict[str, Any] | None = loading.flat_dict(found, Tensor, Inert)
            self._metadata = loading.metadata_of(source)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._tensors = None  # the file closes with the last tensor or slice that lies in it

    def keys(self) -> list[str]:
        """The tensors' names, sorted."""
        return sorted(self._contents())

    def offset_keys(self) -> list[str]:
        """The tensors' names, in the order of their bytes."""
        return list(self._contents())

    def metadata(self) -> dict[str, str] | None:
        """The file's metadata, or None if it has none."""
        return None if self._metadata is None else dict(self._metadata)

    def get_tensor(self, name: str) -> Any:
        """One tensor."""
        return self._reader.read_tensor(self._find(name))

    def get_tensors(self) -> dict[str, Any]:
        """Every tensor, by its name."""
        return self._reader.read_tensors({name: self._find(name) for name in self._contents()})

    def get_slice(self, name: str) -> "_Slices":
        """Something to index for a part of a tensor. It has `get_shape` and `get_dtype`."""
        return _Slices(self._find(name), self._reader)

    def _find(self, name: str) -> Tensor:
        if name not in self._contents():
            raise KeyError(f"the file does not contain the tensor {name!r}")
        tensor: Tensor | Inert = self._contents()[name]
        if isinstance(tensor, Inert):
            raise BadFile(f"the tensor {name!r} is a {tensor.pickled_name}, which is not supported")
        return tensor

    def _contents(self) -> dict[str, Any]:
        if self._tensors is None:
            raise ValueError("safe_open(): the file is closed")
        return self._tensors


class _Reader:
    """It turns the file's tensors into what the caller asked for.

    Nearly all are deferred. The few that had to be converted at once, such as big-endian ones, are
    in memory already, and are copied.
    """

    def __init__(self, device: DeviceLike, maps: bool, as_array: bool) -> None:
        self._types = types_on(device)
        self._maps = maps
        self._as_array = as_array

    def read_tensor(self, tensor: Tensor) -> Any:
        if not deferred.is_deferred(tensor):
            return self._deliver(clone_of(tensor))
        fetch = deferred.map_tensor if self._maps else deferred.read_tensor
        with name_errors("get_tensor", deferred.source_of(tensor)):
            return self._deliver(fetch(tensor))

    def read_tensors(self, tensors: dict[str, Tensor]) -> dict[str, Any]:
        ready = {}
        if self._types is HOST_TYPES and not self._maps:  # for a GPU, the host holds one at a time
            ready = deferred.read_whole_storages("get_tensors", tensors)
        return {
            name: self._deliver(ready[name]) if name in ready else self.read_tensor(tensor)
            for name, tensor in tensors.items()
        }

    def read_part(self, tensor: Tensor, key: Any) -> Any:
        if not deferred.is_deferred(tensor):
            return self._deliver(clone_of(tensor[key]))
        with name_errors("get_slice", deferred.source_of(tensor)):
            return self._deliver(deferred.read_part(tensor, key))

    def _deliver(self, tensor: Tensor) -> Any:
        tensor = convert(tensor, self._types[tensor.dtype])
        return tensor.numpy() if self._as_array else tensor


class _Slices:
    def __init__(self, tensor: Tensor, reader: _Reader) -> None:
        self._tensor = tensor
        self._reader = reader

    def get_shape(self) -> list[int]:
        return list(self._tensor.shape)

    def get_dtype(self) -> str:
        """As the format spells it, such as `"F32"`."""
        return CODES[self._tensor.dtype]

    def __getitem__(self, index: Any) -> Any:
        return self._reader.read_part(self._tensor, index)

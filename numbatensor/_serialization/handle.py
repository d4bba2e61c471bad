"""`safe_open`: a safetensors file whose tensors are taken one at a time."""

from typing import Any, Literal, Self

from .._core.devices import DeviceLike
from .._dispatch.copying import convert
from .._tensor.tensor import Tensor
from .._tensor.types import types_on
from . import loading
from .api import FileLike
from .inert import Inert
from .limits import BadFile
from .request import Request
from .safetensors import CODES
from .source import is_path, opened

_TENSORS, _ARRAYS = ("pt", "torch", "pytorch"), ("np", "numpy")


class safe_open:
    """A mapped file, from which only the tensors and slices that are asked for are read.

    `framework` is `"pt"` for tensors or `"numpy"` for arrays. They share the mapping, unless
    `backend="pread"` asks for copies, and they outlive the `with` block.
    """

    def __init__(
        self,
        filename: FileLike,
        framework: str = "pt",
        device: DeviceLike | None = "cpu",
        *,
        backend: Literal["mmap", "pread"] = "mmap",
    ) -> None:
        if framework not in (*_TENSORS, *_ARRAYS):
            raise ValueError(f"safe_open(): framework must be 'pt' or 'numpy', got {framework!r}")
        copies = loading.access_for("safe_open", filename, backend) == "read"
        self._deliver = _Delivery("cpu" if device is None else device, copies, framework in _ARRAYS)
        with opened("safe_open", filename, "map" if is_path(filename) else "read") as source:
            found = loading.read(source, Request(foreign=set()))
            self._tensors: dict[str, Any] | None = loading.flat_dict(found, Tensor, Inert)
            self._metadata = loading.metadata_of(source)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._tensors = None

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
        return self.get_slice(name)[...]

    def get_tensors(self) -> dict[str, Any]:
        """Every tensor, by its name."""
        return {name: self.get_tensor(name) for name in self._contents()}

    def get_slice(self, name: str) -> "_Slices":
        """Something to index for a part of a tensor. It has `get_shape` and `get_dtype`."""
        if name not in self._contents():
            raise KeyError(f"the file does not contain the tensor {name!r}")
        if isinstance(tensor := self._contents()[name], Inert):
            raise BadFile(f"the tensor {name!r} is a {tensor.pickled_name}, which is not supported")
        return _Slices(tensor, self._deliver)

    def _contents(self) -> dict[str, Any]:
        if self._tensors is None:
            raise ValueError("safe_open(): the file is closed")
        return self._tensors


class _Delivery:
    """It turns a part of the mapping into what the caller asked for."""

    def __init__(self, device: DeviceLike, copies: bool, as_array: bool) -> None:
        self._types, self._copies, self._as_array = types_on(device), copies, as_array

    def __call__(self, part: Tensor) -> Any:
        part = convert(part, self._types[part.dtype], copy=self._copies)
        return part.numpy() if self._as_array else part


class _Slices:
    def __init__(self, tensor: Tensor, deliver: _Delivery) -> None:
        self._tensor, self._deliver = tensor, deliver

    def get_shape(self) -> list[int]:
        return list(self._tensor.shape)

    def get_dtype(self) -> str:
        """As the format spells it, such as `"F32"`."""
        return CODES[self._tensor.dtype]

    def __getitem__(self, index: Any) -> Any:
        return self._deliver(self._tensor[index])

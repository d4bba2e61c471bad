"""From a tensor to its storage, and from a file to a tensor."""

import os
from typing import Any

from ..._tensor.tensor import Tensor
from ..arguments import New
from ..declaration import function, method
from .classes import Path, TypedStorage, UntypedStorage, map_file, typed_of, untyped_of
from .classic import classic_type_of


@method
def untyped_storage(self: Tensor) -> UntypedStorage:
    """All the memory that this tensor shares with its views, as bytes."""
    return untyped_of(self)


@method
def storage(self: Tensor) -> TypedStorage:
    """All the memory that this tensor shares with its views, as elements of its dtype."""
    return typed_of(self)


@method
def storage_type(self: Tensor) -> Any:
    """The classic class for this tensor's storage, such as `FloatStorage`; None on a GPU."""
    return classic_type_of(typed_of(self))


@function
def from_file(
    filename: Path, shared: bool | None = None, size: int | None = 0, *, ttype: New
) -> Tensor:
    """A vector of `size` elements on a mapped file.

    If it is `shared`, writes reach the file, which is made or lengthened as needed.
    """
    if ttype.backend.device.type != "cpu":
        raise RuntimeError(f"from_file(): a file maps to the CPU, not to {ttype.backend.device}")
    raw = map_file(os.fspath(filename), bool(shared), (size or 0) * ttype.width)
    return untyped_of(raw)._as_tensor(ttype.dtype)

"""`load` and `save`. The readers and writers are imported on first use, to keep start-up short."""

import os
import pickle
from collections.abc import Callable, Mapping
from typing import IO, Any

from .._core.devices import DeviceLike
from .._tensor.tensor import Tensor

FileLike = str | os.PathLike[str] | IO[bytes]
MapLocation = DeviceLike | Mapping[str, DeviceLike] | Callable[[Tensor, str], Tensor | None]


def load(
    f: FileLike,
    map_location: MapLocation | None = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    encoding: str = "utf-8",
) -> Any:
    """Read a PyTorch checkpoint, safetensors, or an index of shards. No code in it is ever run.

    Beyond plain data, only what `serialization.add_safe_globals` has allowed is rebuilt. With
    `weights_only=False`, any other class or function becomes an `Inert` record, where it is
    otherwise refused. Giving `pickle_module` means the same; it is not used.

    A tensor returns to the device it was saved from if that exists, and otherwise to the CPU.
    `map_location` overrides this: a device, a dict from saved devices to new ones, or a function
    of a storage and its saved device. `encoding` is that of strings saved by Python 2.

    The file is read, and a zip checkpoint's CRCs are checked. With `mmap` it is mapped instead:
    bytes are fetched when they are used, so it must not be overwritten while the tensors live.
    Writes to the tensors never reach the file.
    """
    from . import chosen, loading, source
    from .rebuilding import Rebuilder
    from .request import Request

    if weights_only is None:
        weights_only = pickle_module is None
    if encoding != "bytes":
        "".encode(encoding)  # an unknown one is the caller's fault, and not the file's
    place, rebuilder = loading.placer(map_location), Rebuilder(chosen.by_name())
    request = Request(place, encoding, None if weights_only else set(), rebuilder)
    with source.opened("load", f, loading.access_for(map_location, bool(mmap))) as file:
        return rebuilder.rebuilt(loading.read(file, request))


def save(
    obj: object,
    f: FileLike,
    pickle_module: Any = pickle,
    pickle_protocol: int = 2,
    _use_new_zipfile_serialization: bool = True,
) -> None:
    """Write tensors, plain data and modules as a zip checkpoint that PyTorch opens too.

    Tensors that share a storage still do when loaded. A path is replaced only once the new file
    is complete. The last three arguments accept only their defaults.
    """
    from . import checkpoint_writer

    if pickle_module is not pickle or pickle_protocol != 2 or not _use_new_zipfile_serialization:
        raise ValueError(
            "save(): only zip checkpoints in pickle's protocol 2 are written; leave out "
            "pickle_module, pickle_protocol and _use_new_zipfile_serialization"
        )
    checkpoint_writer.write(obj, f)

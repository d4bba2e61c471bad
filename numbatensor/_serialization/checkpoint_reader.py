"""PyTorch's zip checkpoint: a pickle whose tensors are views of storages, each a member."""

import io
from functools import partial
from typing import Any

from .._tensor.tensor import Tensor
from . import torchscript
from .checks import text
from .limits import BadFile, quoted
from .request import Request
from .source import Source
from .tensors import Tensors, storage_dtype, storage_identity
from .unpickler import Unpickler
from .zip_reader import ZipReader


def read(source: Source, request: Request) -> Any:
    archive = ZipReader(source)
    is_script = "constants.pkl" in archive
    if is_script:
        request.admit(torchscript.NAME, "it is a TorchScript program, which cannot run here")
    order = archive.read("byteorder") if "byteorder" in archive else b"little"
    if order not in (b"little", b"big"):
        raise BadFile(f"its byte order is {quoted(order)}, which is neither little nor big")
    tensors = Tensors(source, request.place, order == b"big")

    def fetch(identity: Any) -> Tensor:
        cls, key, location, count = storage_identity(identity)
        read = partial(archive.storage, f"data/{text(key)}")
        return tensors.storage(text(key), storage_dtype(cls), count, location, read)

    unpickler = Unpickler(request, tensors)
    value, _ = unpickler.load(Source(io.BytesIO(archive.read("data.pkl"))), 0, fetch)
    if is_script:
        torchscript.arrange_modules(archive, unpickler.inert)
    return value

"""`numbatensor inspect`: what a file holds, from its index alone."""

import math
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._serialization import loading, source, torchscript
from .._serialization.checks import HOLDERS, collections_in
from .._serialization.inert import MODULE_TABLES, is_module
from .._serialization.limits import BadFile
from .._serialization.request import Request
from .._tensor.tensor import Tensor
from .commands import Outcome

_FORMATS = {
    "zip": "PyTorch checkpoint",
    "legacy": "PyTorch checkpoint in the format before 1.6",
    "tar": "PyTorch checkpoint in the first, tar format",
    "torchscript": "TorchScript archive",
    "safetensors": "safetensors",
    "index": "index of a sharded checkpoint",
}
_LONGEST_NAME = 500


def inspect(args: Namespace) -> Outcome:
    """List a file's format, tensors and foreign objects, without reading the tensors' data.

    A foreign object is one that `load` refuses, or leaves inert under weights_only=False.
    """
    foreign: set[str] = set()
    try:
        with source.opened("inspect", args.file, "skip") as file:
            kind, metadata = loading.format_of(file), loading.metadata_of(file)
            found = loading.read(file, Request(foreign=foreign))
    except BadFile as error:  # it is a ValueError too, which would blame the command line
        raise RuntimeError(error) from None
    tensors: list[dict[str, Any]] = [
        {
            "name": name,
            "dtype": tensor.dtype._name,
            "shape": list(tensor.shape),
            "bytes": tensor.nbytes,
        }
        for name, tensor in _named_tensors(found)
    ]
    data = {
        "format": "torchscript" if torchscript.NAME in foreign else kind,
        "tensors": tensors,
        "elements": sum(math.prod(each["shape"]) for each in tensors),
        "bytes": sum(each["bytes"] for each in tensors),
        "foreign": sorted(foreign),
        "metadata": metadata or {},
    }
    return Outcome(data, "\n".join(_lines(data)))


def _named_tensors(root: Any) -> Iterator[tuple[str, Tensor]]:
    """In the file's order, each with the keys that lead to it. A container is entered once."""
    seen, pending = set(), [("", root)]
    while pending:
        name, value = pending.pop()
        if isinstance(value, Tensor):
            yield name, value
        if id(value) not in seen:
            seen.add(id(value))
            pending += [
                (f"{name}.{key}"[not name : _LONGEST_NAME], part)
                for key, part in _members(value)
                if isinstance(part, HOLDERS)
            ][::-1]


def _members(holder: Any) -> Iterator[tuple[Any, Any]]:
    """A module's go by the names that its `state_dict()` gives them."""
    if not isinstance(holder, HOLDERS):
        return
    for collection in collections_in(holder):
        if not isinstance(collection, dict):
            yield from enumerate(collection)
            continue
        for place, (key, part) in enumerate(collection.items()):
            if isinstance(key, str) and key in MODULE_TABLES and is_module(holder):
                yield from _members(part)
            elif isinstance(key, str):
                yield key[:_LONGEST_NAME], part
            else:
                yield key if isinstance(key, int | float | np.number) else f"<key {place}>", part


def _lines(data: dict[str, Any]) -> Iterator[str]:
    yield f"format: {_FORMATS[data['format']]}"
    for key, value in data["metadata"].items():
        yield f"metadata: {_printable(key)} = {_printable(value)}"
    rows = [
        (_printable(each["name"]), each["dtype"], str(each["shape"]), f"{each['bytes']:,}")
        for each in data["tensors"]
    ]
    if rows:
        rows.insert(0, ("name", "dtype", "shape", "bytes"))
        widths = [max(map(len, column)) for column in zip(*rows)]
        yield from ("  ".join(map("{:{}{}}".format, row, "<<<>", widths)) for row in rows)
    totals = len(data["tensors"]), data["elements"], data["bytes"]
    yield "tensors: {:,}, with {:,} elements in {:,} bytes".format(*totals)
    if data["foreign"]:
        yield "foreign objects, which load(..., weights_only=False) leaves inert:"
        yield from (f"  {_printable(name)}" for name in data["foreign"])


def _printable(text: str) -> str:
    """A file must not send commands to the terminal."""
    text = text[:_LONGEST_NAME]
    return text if text.isprintable() else ascii(text)

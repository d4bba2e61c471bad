"""A sharded checkpoint: a JSON index whose `weight_map` names the file of each tensor."""

import json
import os
from collections.abc import Callable
from typing import Any

from . import json_reader
from .limits import MAX_HEADER_BYTES, BadFile, quoted
from .safetensors import maps_strings
from .source import Source


def read(index: Source, read_shard: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """The tensors in the index's order, and then any others that its shards hold."""
    weight_map = _weight_map(index)
    name = getattr(index.file, "name", None)
    if not isinstance(name, str | bytes):
        raise BadFile("it is the index of a sharded checkpoint; give its path, to find the shards")
    paths = {shard: _path(os.fsdecode(name), shard) for shard in dict.fromkeys(weight_map.values())}
    contents: dict[str, dict[str, Any]] = {}
    for shard, path in paths.items():
        if path not in contents:
            try:
                contents[path] = read_shard(path)
            except BadFile as error:
                raise BadFile(f"in its shard {quoted(shard)}, {error}") from None

    found = {}
    for name, shard in weight_map.items():
        if name not in contents[paths[shard]]:
            raise BadFile(f"its shard {quoted(shard)} lacks the tensor {quoted(name)}")
        found[name] = contents[paths[shard]][name]
    for tensors in contents.values():
        for name, tensor in tensors.items():
            found.setdefault(name, tensor)
    return found


def _weight_map(index: Source) -> dict[str, str]:
    nbytes = index.stop - index.start
    if nbytes > MAX_HEADER_BYTES:
        raise BadFile(f"it is JSON of {nbytes} bytes, and an index's limit is {MAX_HEADER_BYTES}")
    data = index.read(index.start, nbytes)
    weight_map = json_reader.parse(data, json.detect_encoding(data), "text").get("weight_map")
    if not weight_map or not maps_strings(weight_map):
        raise BadFile(
            "it is JSON, but not the index of a sharded checkpoint: it has no weight_map from the "
            "names of tensors to those of files"
        )
    return weight_map


def _path(index: str, shard: str) -> str:
    """Where a shard is. Links may lead out of the folder only if the index is a link as well, as
    every file is in Hugging Face's cache."""
    folder = os.path.realpath(os.path.dirname(index))
    path = os.path.normpath(os.path.join(folder, shard))
    if _is_within(folder, path):
        if not os.path.isfile(path):
            raise BadFile(f"its shard {quoted(shard)} is missing from {folder!r}; fetch it")
        if _is_within(folder, real := os.path.realpath(path)) or os.path.islink(index):
            return real
    raise BadFile(f"its shard {quoted(shard)} lies outside the index's folder, so is not opened")


def _is_within(folder: str, path: str) -> bool:
    return path.startswith(os.path.join(folder, ""))

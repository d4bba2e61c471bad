"""A damaged file opens or gets the one error, in bounded time and memory.

`--seed` varies the damage, and `--trials` sets how much of it each sample takes.
"""

import io
import json
import time
import tracemalloc
import zipfile
from argparse import Namespace
from collections import OrderedDict, deque
from functools import cache

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._cli.inspection import inspect
from numbatensor._serialization.checks import HOLDERS, collections_in
from numbatensor._serialization.inert import is_module
from numbatensor._serialization.limits import BadFile

from .. import forging
from ..files import (
    matrix,
    members_of,
    plain_data,
    saved,
    stays_inside,
    training_values,
    views,
    zipped,
)
from ..forging import Name, Storage, as_legacy, as_tar, as_zip, module, tensor

MOST_SECONDS, MOST_BYTES = 5, 16 << 20
"""Of the processor, and of memory. A sample takes some milliseconds and kilobytes."""
SCRIPT = 'class Net(Module):\n  __parameters__ = ["w", ]\n  __buffers__ = []\n'


@cache
def samples():
    """For each name: a file, and the member to damage under a right checksum, if any."""
    tensors = [*views(matrix(nt, "float32")), matrix(nt, "uint16")]
    named = OrderedDict(zip("abcdefghi", tensors))
    named._metadata, tensors[0].note = {"": 1}, 1
    checkpoint = saved([named, plain_data(nt)])
    net = module(modules={"0": module(parameters={"w": tensor([[1, 2]])})}, queue=deque([1]))
    net.state["parent"] = Name("a.Settings")(1, state={"child": net}, entries={Name("a.f"): 2})
    part = forging.view(Storage(np.arange(5), "cpu", (1, 3)), 1, (2,), (1,))
    early = [part, Name("torch.nn.parameter.Parameter")(state=(tensor([3]), 0, 0, 0, 0)), net]
    script = Name("__torch__.Net")(state={"w": tensor([1]), "n": Name("__torch__.Net")(state={})})
    extras = {"constants.pkl": b"", "code/__torch__.py": SCRIPT}
    index = {"metadata": {"total_size": 9}, "weight_map": {"a": "shard", "b": "./shard"}}
    return {
        "safetensors": (nt.safetensors.save(named, {"a": "b"}), None),
        "archive": (checkpoint, None),
        "deflated": (zipped(members_of(checkpoint), zipfile.ZIP_DEFLATED), None),
        "pickle": (checkpoint, "data.pkl"),
        "big-endian": (zipped(members_of(saved(named)) | {"byteorder": b"big"}), "data.pkl"),
        "numpy": (as_zip(training_values(), 3), "data.pkl"),
        "buffers": (as_zip(training_values()["arrays"], 5), "data.pkl"),
        "text": (as_zip([plain_data(nt) | {"torch": 0}, Name("a.B")(state=1.5)], 0), "data.pkl"),
        "objects": (as_zip(net, 4), "data.pkl"),
        "torchscript": (as_zip(script, **extras), "data.pkl"),
        "legacy": (as_legacy(early), None),
        "tar": (as_tar(early).rstrip(b"\0") + bytes(1536), None),
        "index": (json.dumps(index).encode(), None),
    }


def mutated(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        here, there, count = rng.randrange(len(data)), rng.randrange(len(data)), rng.randint(1, 9)
        while data[here : here + 32] == bytes(32):  # most of a tar archive is padding
            here = rng.randrange(len(data))
        match rng.randrange(6):
            case 0:
                data[here : here + count] = data[there : there + rng.randrange(1, 30)]
            case 1:
                data[here : here + count] = bytes([rng.choice([0, 255])]) * count
            case 2:
                data[here] = (data[here] + rng.choice([-1, 1])) % 256
            case _:
                data[here] = rng.choice([data[there], rng.randrange(256)])
    return bytes(data)


def use(found):
    """Whatever opens is sound: it can be walked and printed, and its tensors are in bounds."""
    pending, seen = [found], set()
    for value in pending:
        if isinstance(value, HOLDERS) and id(value) not in seen:
            seen.add(id(value))
            assert not isinstance(value, nt.Tensor) or stays_inside(value)
            assert not isinstance(value, nt.Inert) or repr(value)
            if is_module(value):
                value.state_dict()
            for each in collections_in(value):
                pending += [*each, *each.values()] if isinstance(each, dict) else list(each)


def attempt(data, path, trial):
    """Whether a file opens, in one of the ways to open it."""
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    try:
        if trial % 4:
            use(nt.load(path, "cpu", mmap=trial % 4 == 1, weights_only=trial % 8 == 7))
        else:
            json.dumps(inspect(Namespace(file=path)).data)
    except RuntimeError as error:
        if not isinstance(error if trial % 4 else error.args[0], BadFile):
            raise
        return False
    return True


@pytest.mark.parametrize("name", samples())
def test_damage(name, rng, tmp_path, request):
    (good, member), path = samples()[name], tmp_path / "damaged"
    nt.save({"a": nt.ones(1), "b": nt.ones(2)}, tmp_path / "shard")
    assert all(attempt(good, path, trial) for trial in range(4))
    members, outcomes = member and members_of(good), set()
    for trial in range(request.config.getoption("--trials")):
        damaged = mutated(rng, members[member] if member else good)
        data = zipped(members | {member: damaged}) if member else damaged
        start = time.process_time()
        if trial % 3 == 0:  # tracing takes five times as long
            tracemalloc.start()
        try:
            outcomes.add(attempt(data, path, trial))
            assert tracemalloc.get_traced_memory()[1] < MOST_BYTES
        finally:
            tracemalloc.stop()
        assert time.process_time() - start < MOST_SECONDS
    assert False in outcomes


@pytest.mark.parametrize("name", ["safetensors", "archive", "legacy"])
def test_a_file_that_is_cut_anywhere_is_refused(name):
    data, _ = samples()[name]
    for length in range(len(data)):
        with pytest.raises(BadFile, match="truncated"):
            nt.load(io.BytesIO(data[:length]), weights_only=False)

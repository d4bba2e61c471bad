"""The formats before PyTorch 1.6, and what Python 2 and early releases put in them."""

import io
from collections import OrderedDict

import numpy as np
import pytest

import numbatensor as nt

from ..files import described, loaded
from ..forging import FORMS, Name, Python2, Reference, Storage, as_legacy, module, tensor, view

old_forms = pytest.mark.parametrize("form", [FORMS["legacy"], FORMS["tar"]], ids=["legacy", "tar"])


@pytest.mark.portable
@old_forms
@pytest.mark.parametrize("protocol", range(1, 6))
@pytest.mark.parametrize("mmap", [False, True])
def test_views_share_their_storage(form, protocol, mmap, tmp_path):
    array = np.arange(6.0)
    state = OrderedDict(
        bytes=tensor([1, 2, 3], "uint8"),
        turned=view(Storage(array, "cuda:63"), 0, (3, 2), (1, 3)),
        part=view(Storage(array, "cuda:63", part=(2, 3)), 1, (2,), (1,)),
        empty=tensor([], "int64"),
    )
    (tmp_path / "a").write_bytes(form(state, protocol))
    found = nt.load(tmp_path / "a", mmap=mmap)
    found["part"][0] = 9
    assert [*map(described, found.values())] == [
        ("torch.uint8", (3,), [1, 2, 3]),
        ("torch.float64", (3, 2), [[0, 9], [1, 4], [2, 5]]),
        ("torch.float64", (2,), [9, 4]),
        ("torch.int64", (0,), []),
    ]


@old_forms
def test_map_location_sees_each_storage_once_and_with_its_data(form):
    seen, data = [], form([tensor([1, 2], location="cuda:0")])
    loaded(data, map_location=lambda flat, at: seen.append((flat.tolist(), at)) or flat)
    assert seen == [([1, 2], "cuda:0")]


def test_checkpoints_in_a_row_in_one_stream():
    stream = io.BytesIO(as_legacy(tensor([1])) + as_legacy(tensor([2, 3])))
    assert [nt.load(stream).tolist() for _ in range(2)] == [[1], [2, 3]]


def test_the_early_ways_to_make_a_tensor():
    storage, parameter = Storage(np.arange(3.0)), Name("torch.nn.parameter.Parameter")
    data = Name("torch._utils._rebuild_tensor")(storage, 1, (2,), (1,))
    filled = Name("torch.cuda.DoubleTensor")(state=(storage, 1, (2,), (1,)))
    ways = [
        *(data, filled, filled),
        parameter(data, True),
        parameter(data, state=(True, False, None)),
        parameter(state=(data, None, None, True, False)),
        Name("torch.autograd.variable.Variable")(state=(filled, None, None, False, False)),
    ]
    assert [each.tolist() for each in loaded(as_legacy(ways))] == [[1, 2]] * len(ways)
    empty = Name("torch._utils._rebuild_tensor")(Storage(np.ones(0)), 0, (), ())
    assert loaded(as_legacy(empty)).shape == (0,)


@pytest.mark.parametrize(("form", "tag"), [("legacy", ["module"]), ("tar", [])])
def test_a_module_comes_with_source_code_that_is_never_run(form, tag):
    net = module(parameters={"w": tensor([4])})
    net.args = Reference((*tag, net.function, "net.py", "raise SystemExit")), None, None
    net.function = Name("copy_reg._reconstructor")
    found = loaded(FORMS[form](net), weights_only=False)
    assert (found.pickled_name, found.state_dict()["w"].tolist()) == ("models.Net", [4])


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("utf-8", ["\xe9", b"\xe9"]),
        ("latin1", ["\xc3\xa9", "\xe9"]),
        ("bytes", [b"\xc3\xa9", b"\xe9"]),
    ],
)
def test_the_strings_of_python_2(encoding, expected):
    state = 3, Python2(b"<"), None, None, None, -1, -1, 0
    dtype = Name("numpy.dtype")(Python2(b"u2"), 0, 1, state=state)
    scalars = [
        Name("numpy.core.multiarray.scalar")(dtype, Python2(data))
        for data in (b"\xc3\xa9", b"\xff\0")
    ]
    args = Name("argparse.Namespace")(state={Python2(b"lr"): 1})
    values = [Python2(b"\xc3\xa9"), Python2(b"\xe9")], scalars, args
    strings, numbers, args = loaded(as_legacy(values), encoding=encoding)
    assert (strings, numbers, args.lr) == (expected, [0xA9C3, 255], 1)


def test_the_quoted_strings_of_protocol_0():
    data = as_legacy(None).replace(b"\x80\2N.", b"S'it\\'s\\n\\x41\\\\n'\n.")
    assert loaded(data) == "it's\nA\\n"

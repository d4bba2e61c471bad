"""`numbatensor inspect`."""

import json

import pytest

import numbatensor as nt
from numbatensor._cli import main
from numbatensor._serialization import source

from ..forging import FORMS, Name, module, tensor


@pytest.fixture
def inspect(tmp_path, capsys):
    def run(data, *flags, status=0):
        (tmp_path / "file").write_bytes(data)
        assert main(["inspect", str(tmp_path / "file"), *flags]) == status
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("form", FORMS)
def test_a_checkpoint_is_listed_without_its_data(form, inspect, monkeypatch):
    net = module(modules={"fc": module("a.Linear", {"weight": tensor([[0] * 50_000] * 2)})})
    data = FORMS[form]({"model": net, "moments": {0: [tensor([1], "int64")]}, "f": Name("os.f")})
    amounts, fill = [], source.fill
    monkeypatch.setattr(source, "fill", lambda to, file: amounts.append(len(to)) or fill(to, file))
    assert json.loads(inspect(data, "--json")) == {
        "format": form,
        "tensors": [
            {"name": "model.fc.weight", "dtype": "float32", "shape": [2, 50_000], "bytes": 400_000},
            {"name": "moments.0.0", "dtype": "int64", "shape": [1], "bytes": 8},
        ],
        "elements": 100_001,
        "bytes": 400_008,
        "foreign": ["a.Linear", "models.Net", "os.f"],
        "metadata": {},
    }
    assert 0 < sum(amounts) < 30_000


def test_the_table(inspect):
    tensors = {"weight": nt.ones(30, 20), "\x1b[2J": nt.ones((), dtype=nt.bfloat16)}
    assert inspect(nt.safetensors.save(tensors, {"format": "pt"})).splitlines() == [
        "format: safetensors",
        "metadata: format = pt",
        "name       dtype     shape     bytes",
        "weight     float32   [30, 20]  2,400",
        "'\\x1b[2J'  bfloat16  []            2",
        "tensors: 2, with 601 elements in 2,402 bytes",
    ]


def test_a_call_whose_result_is_dropped_is_listed_too(inspect):
    data = FORMS["legacy"](None).replace(b"\x80\2N.", b"cos\ngetpid\n)R0N.")
    assert inspect(data).endswith("leaves inert:\n  os.getpid\n")


def test_an_index(inspect, tmp_path):
    nt.save({"a": nt.ones(2)}, tmp_path / "one")
    found = json.loads(inspect(b'{"weight_map": {"a": "one"}}', "--json"))
    assert (found["format"], found["bytes"]) == ("index", 8)


def test_a_bad_file_is_a_failure_and_not_a_usage_error(inspect):
    assert "truncated" in inspect(FORMS["legacy"](tensor([1]))[:-1], status=1)

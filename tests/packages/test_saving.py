"""Models that other packages save on PyTorch open on numbatensor, and the reverse."""

import pickle
import subprocess
import sys

import pytest

from ..support import ROOT
from . import suite


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("saving")


@pytest.fixture(scope="module")
def steps(root):
    variables = suite.environment() | {
        "ULTRALYTICS_SAFE_LOAD": "1",
        "USE_HUB_KERNELS": "0",  # or transformers demands the package `kernels`
        "YOLO_CONFIG_DIR": str(root),
    }
    found = {}
    for step in "write", "convert", "reopen":
        standing_in = ["-m", "numbatensor", "run"] * (step == "convert")
        command = [sys.executable, *standing_in, "-m", "tests.packages.saving", step, root]
        subprocess.run(command, env=variables, cwd=ROOT, check=True)
        found[step] = pickle.loads((root / step).read_bytes())
    return found


@pytest.mark.parametrize("step", ["convert", "reopen"])
def test_a_model_with_tied_weights_survives_every_way_of_saving(steps, step):
    models, expected = steps[step]["models"], steps["write"]["logits"]
    assert len(models) >= 10
    differences = {name: suite.difference(each, expected) for name, each in models.items()}
    assert differences == dict.fromkeys(models)


def test_the_same_files_are_written(steps, root):
    def listing(side):
        return sorted(path.relative_to(root / side).as_posix() for path in root.glob(f"{side}/*/*"))

    assert listing("ours") == listing("theirs")
    assert "pretrained_shards/model.safetensors.index.json" in listing("ours")


def test_the_packages_own_safe_open_reads_misaligned_data_of_every_dtype(steps):
    assert suite.difference(steps["convert"]["slices"], steps["write"]["slices"]) is None


@pytest.mark.parametrize("step", ["convert", "reopen"])
def test_a_pickled_yolo_finds_the_same_boxes(steps, step):
    expected = steps["write"]["boxes"]
    assert len(expected[0]["values"]) == 5
    assert suite.difference(steps[step]["boxes"], expected) is None

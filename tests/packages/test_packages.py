"""A sample of the suite, and one job where PyTorch was never installed."""

import subprocess
import sys
import venv

import pytest

from ..support import ROOT
from . import suite
from .cases import ALL_CASES, CASES

SAMPLE = [k for k in range(0, len(CASES), 3) if "ssim" not in CASES[k].call]
"""In float32, each library's SSIM is as far from the true one as the tolerance."""
JOB = """
import importlib.metadata, numpy
import torchaudio, torchvision
from torchvision.transforms import v2
from transformers import CLIPImageProcessor
import torch

assert importlib.metadata.version("torch") == "2.13.0+numbatensor"
image = numpy.full((300, 400, 3), 255, numpy.uint8)
assert v2.Compose([v2.ToImage(), v2.Resize(30)])(image).tolist() == [[[255] * 40] * 30] * 3
assert CLIPImageProcessor()(image, return_tensors="pt").pixel_values.shape == (1, 3, 224, 224)
assert torchaudio.functional.resample(torch.ones(480), 48_000, 16_000).shape == (160,)
assert torchvision.ops.nms(torch.tensor([[0.0, 0, 1, 1]] * 2), torch.ones(2), 0.5).tolist() == [0]
"""


@pytest.fixture(scope="module")
def outcomes():
    return suite.outcomes(SAMPLE, standing_in=True), suite.outcomes(SAMPLE, standing_in=False)


@pytest.mark.parametrize("index", SAMPLE, ids=lambda index: CASES[index].call[:60])
def test_a_call_agrees(outcomes, index):
    assert suite.verdict(*[each[index] for each in outcomes]) is None


def test_scikit_learn_and_scipy_take_tensors():
    """They have processes of their own, since SciPy reads its switch when it is imported."""
    indices = range(len(CASES), len(ALL_CASES))
    ours, theirs = (suite.outcomes(indices, standing_in) for standing_in in (True, False))
    faults = {ALL_CASES[k].call: suite.verdict(ours[k], theirs[k]) for k in indices}
    assert faults == dict.fromkeys(faults)


def test_the_comparison_can_fail(outcomes):
    result = outcomes[1][0]["result"]
    for change in {"values": result["values"] + 1}, {"dtype": "torch.int8"}, {"class": "Image"}:
        assert suite.difference(result | change, result)


def test_the_manual_has_every_case_and_its_examples_run():
    assert f"of {len(CASES)} |" in suite.PAGE.read_text()
    examples = "from tests.test_docs import *; [check_examples(x) for x in WITH_PACKAGES]"
    variables = suite.environment()
    subprocess.run([sys.executable, "-c", examples], env=variables, cwd=ROOT, check=True)


def test_pip_resolves_with_the_wheel_and_the_packages_run(tmp_path):
    """The packages keep their C++ libraries here."""
    venv.create(tmp_path)
    python = tmp_path / "bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile"]
    writing = [sys.executable, "-m", "numbatensor", "stand-in", "--out", tmp_path]
    wheel = subprocess.check_output(writing, text=True).strip()
    pinned = [f"{x}=={suite.VERSIONS[x]}" for x in ("torchvision", "torchaudio", "transformers")]
    subprocess.run([*pip, ROOT, wheel, *pinned], check=True)
    assert not list(tmp_path.glob("lib/*/site-packages/torch/lib"))
    subprocess.run([python, "-I", "-c", JOB], check=True)

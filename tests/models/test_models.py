"""A sample of the suite, and one model where PyTorch was never installed."""

import subprocess
import sys

import numpy as np
import pytest

from ..support import ROOT
from . import sizes, suite
from .pretrained import MINILM, MODELS, SENTENCES

SAMPLE = [
    MINILM,
    "distilbert/distilgpt2",
    "timm/resnet18.a1_in1k",
    "openai/whisper-tiny",
    "transformers/MaskedLM/bert",
    "transformers/CausalLM/llama",
    "transformers/CausalLM/mixtral",
    "transformers/Seq2SeqLM/t5",
    "transformers/CTC/wavlm",
    "transformers/ObjectDetection/detr",
    "transformers/ZeroShotImageClassification/clip",
    "timm/convnext_atto",
    "timm/efficientnet_b0",
    "torchvision/fasterrcnn_mobilenet_v3_large_320_fpn",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="module")
def verdicts(folder):
    return suite.compare(folder, SAMPLE)


@pytest.mark.parametrize("name", SAMPLE)
def test_a_model_agrees(verdicts, name):
    assert verdicts[name].word == "agrees", verdicts[name]


def test_the_comparison_can_fail():
    result = {"logits": np.float32([1, -100, np.inf]), "tokens": np.arange(2), "label": "cat"}
    assert suite.error_of(result, result) == 0
    for change in (
        {"logits": np.float32([1.2, -100, np.inf])},
        {"logits": np.float32([np.nan, -100, np.inf])},
        {"logits": np.float32([1, -100, 0])},
        {"tokens": np.arange(1, 3)},
        {"label": "dog"},
    ):
        assert suite.error_of(result | change, result) > suite.TOLERANCE


def test_the_manual_has_every_model_and_its_examples_run():
    assert [name for name in MODELS if f"| {name} |" not in suite.PAGE.read_text()] == []
    examples = (
        "import numbatensor; numbatensor.install_as_torch()\n"  # as the README's wheel does
        "from tests.test_docs import *; check_examples(README)"
    )
    subprocess.run([sys.executable, "-c", examples], env=suite.variables(), cwd=ROOT, check=True)


def test_a_model_runs_without_pytorch_and_compiles_nothing(verdicts, folder, tmp_path):
    wheel = sizes.numbatensor("stand-in", "--json", "--out", tmp_path)["wheel"]
    python = sizes.install(tmp_path, ROOT, wheel)
    assert not list(tmp_path.glob("lib/*/site-packages/torch/lib"))
    found = sizes.answer(python, NUMBATENSOR_CACHE_DIR=tmp_path / "kernels")
    expected = suite.outcomes(folder, "pytorch")[MINILM]["results"]["batch of 32"][: len(SENTENCES)]
    assert suite.error_of(found, expected) < suite.TOLERANCE
    assert list((tmp_path / "kernels").rglob("*.o")) == []

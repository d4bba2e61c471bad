"""The pretrained models of `tests/models`, each library in a process of its own."""

import compileall
import functools
import os
import pickle
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from numbatensor._bench.case import ONNX, OURS, TORCH
from tests.models import suite
from tests.models.pretrained import MINILM, SENTENCES
from tests.packages.suite import installed
from tests.support import ROOT

from .peers import CONTENDERS, onnx_session
from .terms import BATCHES, DECODED_TOKENS

DECODERS = "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"
RUNS = [
    (MINILM, "one query"),
    (MINILM, "batch of 32"),
    ("distilbert/distilbert-base-uncased-finetuned-sst-2-english", "pipeline"),
    ("facebook/wav2vec2-base-960h", "pipeline"),
    *[(name, "greedy") for name in (*DECODERS, "google-t5/t5-small")],
    ("timm/resnet18.a1_in1k", "one image"),
    ("google/vit-base-patch16-224", "one image"),
    ("openai/whisper-tiny", "generate"),
    ("facebook/detr-resnet-50", "one image"),
]
FIRST_RUNS = list(dict(RUNS[::-1]).items())[::-1]
ONNX_FILES = {"float32": "onnx/model.onnx", "int8": "onnx/model_quantized.onnx"}
LEAST_SIMILARITY = {"float32": 0.99999, "int8": 0.98}
"""The cosine between a token's embeddings, and PyTorch's in float32."""
LEAST_OF_A_PEER_IN_INT8 = 0.75
"""The peers give a whole batch one scale."""


def short(name):
    return re.sub(r"-base.*|-135M.*|\.a1.*|^all-", "", name.rpartition("/")[2])


@contextmanager
def serving(library, *arguments, variables=None):
    """`ask(line)`, which gives the server's reply, and the server's process."""
    launcher = [sys.executable, *["-m", "numbatensor", "run"] * (library == OURS)]
    command = [*launcher, "-m", "benchmarks.models.server", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=variables or suite.variables(), cwd=ROOT, **pipes) as server:

        def ask(line):
            server.stdin.write(f"{line}\n".encode())
            server.stdin.flush()
            return pickle.load(server.stdout)

        yield ask, server


@pytest.fixture
def measure_run(measure):
    def run(family, name, contender, call, rounds=7, calls=1):
        return measure(family, name, contender, call, calls, rounds=rounds, warmup_rounds=2)

    return run


_expected = {}


def expected(key, library, found):
    """PyTorch's result. It runs first, unless only other contenders were selected."""
    if library == TORCH:
        _expected[key] = found
    if key not in _expected:
        *arguments, title = key
        with serving(TORCH, *arguments) as (ask, _):
            _expected[key] = ask(f"{title}?")
    return _expected[key]


@pytest.mark.parametrize("library", [TORCH, OURS])
@pytest.mark.parametrize(("name", "title"), RUNS)
def test_warm(measure_run, library, name, title):
    with serving(library, name) as (ask, _):
        found = ask(f"{title}?")
        rounds = 41 if name == MINILM or "18" in name or "sst" in name else 7
        measure_run("models", f"{short(name)}, {title}", library, lambda: ask(title), rounds)
    assert suite.error_of(found, expected((name, title), library, found)) < suite.TOLERANCE


@pytest.mark.parametrize("library", [TORCH, OURS])
@pytest.mark.parametrize(("name", "title"), FIRST_RUNS)
def test_first_answer(measure, benchmark, library, name, title):
    """With the files downloaded and in the page cache, and the default allocator."""
    compileall.compile_dir(ROOT / "numbatensor", quiet=1)  # as pip has done for PyTorch
    variables = {k: v for k, v in suite.variables().items() if not k.startswith("MALLOC_")}

    def answer(offline="1"):
        with serving(library, name, variables=variables | {"HF_HUB_OFFLINE": offline}) as served:
            ask, server = served
            found = ask(f"{title}?")
            status = Path(f"/proc/{server.pid}/status").read_text()
            benchmark.extra_info["peak_bytes"] = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) << 10
            server.kill()
        return found

    if not (os.environ.get("HF_HUB_OFFLINE") or (name, title) in _expected):
        answer(offline="0")
    found = measure("first answer", short(name), library, answer, rounds=2)
    assert suite.error_of(found, expected((name, title), library, found)) < suite.TOLERANCE


def onnx_forward_pass(precision, size):
    sys.path.append(str(installed()))
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.enable_padding()
    encoded = tokenizer.encode_batch((SENTENCES * size)[:size])
    fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
    inputs = {
        name: np.int64([getattr(x, field) for x in encoded]) for name, field in fields.items()
    }
    session = onnx_session(hf_hub_download("Xenova/all-MiniLM-L6-v2", ONNX_FILES[precision]))
    return lambda: session.run(None, inputs)[0]


@pytest.mark.parametrize("contender", sorted(CONTENDERS, key=TORCH.__ne__))
@pytest.mark.parametrize("title", BATCHES)
@pytest.mark.parametrize("precision", ONNX_FILES)
def test_forward_pass(measure_run, contender, precision, title):
    time = functools.partial(
        measure_run, "MiniLM's forward pass", f"{precision}, {title}", contender
    )
    rounds = 301 if BATCHES[title] == 1 else 31
    if contender == ONNX:
        found = time(onnx_forward_pass(precision, BATCHES[title]), rounds)
    else:
        with serving(contender, MINILM, "forward_passes", precision) as (ask, _):
            found = ask(f"{title}?")["values"]
            time(lambda: ask(title), rounds)
    key = MINILM, "forward_passes", "float32", title
    exact = expected(key, contender if precision == "float32" else None, {"values": found})[
        "values"
    ]
    norms = np.linalg.norm(found, axis=-1) * np.linalg.norm(exact, axis=-1)
    is_coarse = precision == "int8" and contender != OURS
    least = LEAST_OF_A_PEER_IN_INT8 if is_coarse else LEAST_SIMILARITY[precision]
    assert ((found * exact).sum(-1) / norms).mean() > least


@pytest.mark.parametrize("library", [TORCH, OURS])
@pytest.mark.parametrize("precision", ["float32", "bfloat16", "int8"])
@pytest.mark.parametrize("name", DECODERS)
def test_decoding(measure_run, benchmark, bandwidth, library, name, precision):
    """The time for a token, with its share of the short prompt's."""
    with serving(library, name, "decoding", precision) as (ask, _):
        found = ask("decode?")
        if precision != "int8":
            benchmark.extra_info.update(bandwidth=bandwidth, weight_bytes=ask("bytes?"))
        case = f"{short(name)}, {precision}"
        measure_run("a token", case, library, lambda: ask("decode"), 3, DECODED_TOKENS)
    if precision == "float32":
        exact = expected((name, "decoding", precision, "decode"), library, found)
        assert suite.error_of(found, exact) == 0
    assert found["values"].shape[1] > DECODED_TOKENS

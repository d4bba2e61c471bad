"""What int8 costs in accuracy: `python -m benchmarks.models.int8_quality` prints it for PyTorch and
ONNX Runtime, and `python -m numbatensor run -m benchmarks.models.int8_quality` for numbatensor.

The text is Python's own manual, as `help()` has it, so the figures vary a little with its version.
"""

import math
import sys
import warnings
from pydoc_data.topics import topics

import numpy as np
import torch

from tests.packages.worker import do_without_extensions

IS_PYTORCH = "numbatensor" not in torch.__version__
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ONNX_ENCODER = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"
LANGUAGE_MODELS = "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"
TOPICS = "execmodel", "objects", "exceptions", "import", "calls", "comparisons", "class", "try"
TOKENS = 256
"""The start of each topic that a language model reads."""


def int8_forms(model, classes):
    """Each way to quantise a model, by name. PyTorch's default has one scale for a matrix."""
    quantization = torch.ao.quantization
    yield "int8", quantization.quantize_dynamic(model, classes)
    if IS_PYTORCH:
        spec = dict.fromkeys(classes, quantization.per_channel_dynamic_qconfig)
        yield "int8, per channel", quantization.quantize_dynamic(model, spec)


def onnx_embeddings(tokenizer, sentences):
    import onnxruntime
    from huggingface_hub import hf_hub_download

    session = onnxruntime.InferenceSession(hf_hub_download(*ONNX_ENCODER))
    tokens = [dict(tokenizer([each], truncation=True, return_tensors="np")) for each in sentences]
    means = np.stack([session.run(None, each)[0][0].mean(0) for each in tokens])
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def report_similarity():
    """The cosine of each paragraph's embedding with its own in float32. They go one at a time,
    which suits the peers, whose one scale for the activations serves the whole batch."""
    from sentence_transformers import SentenceTransformer

    paragraphs = [" ".join(each.split()) for name in TOPICS for each in topics[name].split("\n\n")]
    paragraphs = [each for each in paragraphs if 80 < len(each) < 400][:100]
    encoder = SentenceTransformer(ENCODER)
    expected = encoder.encode(paragraphs)
    forms = int8_forms(encoder, {torch.nn.Linear})
    found = {name: each.encode(paragraphs, batch_size=1) for name, each in forms}
    if IS_PYTORCH:
        found["ONNX Runtime's int8"] = onnx_embeddings(encoder.tokenizer, paragraphs)
    for name, embeddings in found.items():
        cosines = (embeddings * expected).sum(1)
        print(f"{ENCODER}, {name}: mean cosine {cosines.mean():.5f}, least {cosines.min():.5f}")


def perplexity(model, passages):
    losses = [model(each, labels=each).loss.item() for each in passages.split(1)]
    return math.exp(sum(losses) / len(losses))


def with_linear_layers(model, conv1d):
    """PyTorch quantises only `nn.Linear`, so GPT-2's `Conv1D` layers become that."""
    for name, layer in list(model.named_modules()):
        if isinstance(layer, conv1d):
            linear = torch.nn.Linear(layer.nx, layer.nf)
            linear.load_state_dict({"weight": layer.weight.T, "bias": layer.bias})
            model.set_submodule(name, linear)
    return model


def report_perplexity(name):
    from transformers import AutoModelForCausalLM, AutoTokenizer
    from transformers.pytorch_utils import Conv1D

    tokenizer = AutoTokenizer.from_pretrained(name)
    texts = [" ".join(topics[each].split()) for each in TOPICS]
    passages = tokenizer(texts, truncation=True, max_length=TOKENS, return_tensors="pt").input_ids
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    if IS_PYTORCH:
        model = with_linear_layers(model, Conv1D)
    print(f"{name}, float32: perplexity {perplexity(model, passages):.2f}")
    for form, each in int8_forms(model, {torch.nn.Linear, Conv1D}):
        print(f"{name}, {form}: perplexity {perplexity(each, passages):.2f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if IS_PYTORCH:
        do_without_extensions()
    print(f"torch {torch.__version__}, on the manual of Python {sys.version.split()[0]}")
    with torch.no_grad():
        report_similarity()
        for each in LANGUAGE_MODELS:
            report_perplexity(each)

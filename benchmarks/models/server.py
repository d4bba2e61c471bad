"""Load a model on whatever `import torch` gives, and run it when asked.

    python -m benchmarks.models.server NAME

It reads the title of a run from each line of its input, and replies with a pickle: of None, or of
the result if the line ends in a question mark.
"""

import functools
import logging
import os
import pickle
import sys
import warnings

import torch

from tests.models.pretrained import MODELS, PROMPT, SENTENCES
from tests.packages.worker import do_without_extensions, plain

from .terms import BATCHES, DECODED_TOKENS, THREADS


def in_precision(load, precision):
    if precision != "int8":
        return load(dtype=getattr(torch, precision))
    from transformers.pytorch_utils import Conv1D

    layers = {torch.nn.Linear, Conv1D} if "numbatensor" in torch.__version__ else {torch.nn.Linear}
    model = load(dtype=torch.float32)
    return torch.ao.quantization.quantize_dynamic(model, layers, torch.qint8, inplace=True)


def forward_passes(name, precision):
    from transformers import AutoModel, AutoTokenizer

    model = in_precision(functools.partial(AutoModel.from_pretrained, name), precision)
    read = functools.partial(AutoTokenizer.from_pretrained(name), padding=True, return_tensors="pt")
    inputs = {title: read((SENTENCES * size)[:size]) for title, size in BATCHES.items()}
    return {title: lambda x=x: model(**x).last_hidden_state for title, x in inputs.items()}


def decoding(name, precision):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = in_precision(functools.partial(AutoModelForCausalLM.from_pretrained, name), precision)
    inputs = AutoTokenizer.from_pretrained(name)(PROMPT, return_tensors="pt")
    lengths = {"min_new_tokens": DECODED_TOKENS, "max_new_tokens": DECODED_TOKENS}
    return {
        "decode": lambda: model.generate(**inputs, **lengths, do_sample=False),
        "bytes": lambda: sum(each.nbytes for each in model.parameters()),
    }


def main(name, work=None, precision=None):
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # packages print
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    torch.set_num_threads(THREADS)
    if "numbatensor" not in torch.__version__:
        do_without_extensions()
    runs = globals()[work](name, precision) if work else MODELS[name]()
    with torch.no_grad():
        for line in sys.stdin:
            result = runs[line.rstrip("?\n")]()
            pickle.dump(plain(result) if line.endswith("?\n") else None, replies)
            replies.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])

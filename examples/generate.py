"""Greedy text generation with DistilGPT2 and a key-value cache, from token ids to token ids."""

import math

from huggingface_hub import hf_hub_download

import numbatensor as torch
import numbatensor.nn.functional as F
from numbatensor.safetensors import load_file

LAYERS, HEADS = 6, 12
PROMPT = [464, 1266, 835, 284, 2193, 257, 649, 3303, 318]  # The best way to learn a new language is


def inputs():
    stored = load_file(hf_hub_download("distilbert/distilgpt2", "model.safetensors"))
    return {name.removeprefix("transformer."): each for name, each in stored.items()}, PROMPT


def dense(weights, name, x):
    return torch.addmm(weights[f"{name}.bias"], x, weights[f"{name}.weight"])


def normed(weights, name, x):
    return F.layer_norm(x, x.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"])


def attend(weights, name, x, past):
    """The attention's output, and the keys and values of every position so far."""
    count = len(x)
    q, k, v = dense(weights, f"{name}.c_attn", x).view(count, 3, HEADS, -1).permute(1, 2, 0, 3)
    if past is not None:
        k, v = torch.cat([past[0], k], 1), torch.cat([past[1], v], 1)
    scores = q @ k.transpose(1, 2) / math.sqrt(q.shape[-1])
    if count > 1:
        scores = scores.masked_fill(torch.ones(count, count, dtype=torch.bool).triu(1), -math.inf)
    mixed = (scores.softmax(-1) @ v).transpose(0, 1).reshape(count, -1)
    return dense(weights, f"{name}.c_proj", mixed), (k, v)


def run(weights, prompt, count=24):
    tokens, cache, done = list(prompt), [None] * LAYERS, 0
    for _ in range(count):
        x = F.embedding(torch.tensor(tokens[done:]), weights["wte.weight"])
        x, done = x + weights["wpe.weight"][done : len(tokens)], len(tokens)
        for layer in range(LAYERS):
            name = f"h.{layer}"
            attended, cache[layer] = attend(
                weights, f"{name}.attn", normed(weights, f"{name}.ln_1", x), cache[layer]
            )
            x = x + attended
            hidden = dense(weights, f"{name}.mlp.c_fc", normed(weights, f"{name}.ln_2", x))
            x = x + dense(weights, f"{name}.mlp.c_proj", F.gelu(hidden, approximate="tanh"))
        logits = F.linear(normed(weights, "ln_f", x[-1]), weights["wte.weight"])
        tokens.append(logits.argmax().item())
    return tokens


if __name__ == "__main__":
    print(run(*inputs()))

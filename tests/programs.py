"""Load an example as it is, or with its imports changed to PyTorch's and nothing else."""

import re
import types

import numpy as np

from .support import ROOT

NAMES = ("preprocess", "detect", "windows", "convert", "generate", "spectrogram")


def source(path, library):
    text = path.read_text()
    if library == "torch":
        text = text.replace("from numbatensor.safetensors ", "from safetensors.torch ")
        text = re.sub(r"^import numbatensor", "import torch", text, flags=re.M)
    return text


def load(name, library):
    path = ROOT / "examples" / f"{name}.py"
    module = types.ModuleType(name)
    exec(compile(source(path, library), path, "exec"), vars(module))
    assert module.torch.__name__ == library
    return module


def inputs(module, folder):
    folder.mkdir(exist_ok=True)
    return module.inputs(folder) if module.__name__ == "convert" else module.inputs()


def assert_agree(ours, theirs):
    """Token ids and files must be the same, and tensors the same but for rounding."""
    if isinstance(theirs, tuple | list):
        assert len(ours) == len(theirs)
        for pair in zip(ours, theirs):
            assert_agree(*pair)
    elif hasattr(theirs, "read_bytes"):
        assert ours.read_bytes() == theirs.read_bytes()
    elif isinstance(theirs, int):
        assert ours == theirs
    else:
        assert (str(ours.dtype), ours.shape) == (str(theirs.dtype), theirs.shape)
        np.testing.assert_allclose(ours.float().numpy(), theirs.float().numpy(), 1e-3, 1e-3)

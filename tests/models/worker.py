"""Run models on whatever `import torch` gives: `python -m tests.models.worker FOLDER NAME ...`.

It writes each outcome to the folder, where PyTorch also saves the random models. As the last name,
`architectures` stands for all of those.
"""

import logging
import pickle
import sys
import traceback
import warnings
from pathlib import Path

import torch

from ..packages.worker import do_without_extensions, plain
from . import architectures, pretrained

IS_PYTORCH = "numbatensor" not in torch.__version__


def results(name, folder):
    if name in pretrained.MODELS:
        runs = pretrained.MODELS[name]()
        with torch.no_grad():
            return {title: plain(run()) for title, run in runs.items()}
    if IS_PYTORCH:
        architectures.save(name, folder)
    return {"outputs": plain(architectures.run(name, architectures.load(name, folder)))}


def main(root, *names):
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    torch.set_num_threads(2)
    if IS_PYTORCH:
        do_without_extensions()
    if names[-1] == "architectures":
        names = *names[:-1], *architectures.names()
    for name in names:
        folder = Path(root, name)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            outcome = {"results": results(name, folder)}
        except Exception:
            outcome = {"error": traceback.format_exc(limit=-4)}
        library = "pytorch" if IS_PYTORCH else "numbatensor"
        (folder / f"{library}.pickle").write_bytes(pickle.dumps(outcome))


if __name__ == "__main__":
    main(*sys.argv[1:])

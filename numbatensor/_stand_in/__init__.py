"""Stand in for PyTorch, so that other people's `import torch` gives numbatensor.

`torch` and its submodules are modules of their own, so nothing changes in ours. A name in one is,
in this order:

1. numbatensor's, if the module of the same name has it, as `twins.py` finds;
2. an entry of `no_ops.py`, if doing nothing is right, or of `settings.py`, if remembering is;
3. a helper from `supplied.py` or `operators.py`, if packages need it;
4. a placeholder, if `catalog.py` says that PyTorch has it;
5. missing, as it is in PyTorch.
"""

import os

VERSION = "2.13.0+numbatensor"
SITE = os.path.join(os.path.dirname(__file__), "site")
"""On a path, this folder is a distribution named torch, which installs the stand-in."""
JOURNAL = "NUMBATENSOR_STAND_IN_JOURNAL"
"""It names the file that `journal.py` writes."""


def install_as_torch() -> None:
    """Have `import torch` give numbatensor in this process, even if PyTorch is installed.

    It must come before anything imports PyTorch. `importlib.metadata` and `safetensors.torch`
    follow. What numbatensor lacks can be imported, and raises when it is used.
    """
    from .finder import install

    install()

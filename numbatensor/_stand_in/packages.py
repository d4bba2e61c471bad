"""The few changes that other packages need once they are imported, each with its reason."""

import os
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .. import safetensors
from .placeholders import is_placeholder


def _use_our_files(module: ModuleType) -> None:
    """Its own functions reach into PyTorch's storages. `save_model` and the like call these."""
    for name in ("load", "load_file", "save", "save_file"):
        setattr(module, name, getattr(safetensors, name))


def _allow_operator(module: ModuleType) -> None:
    """An op refuses to run without torchvision's extension, but `operators.py` supplies it."""
    vars(module)["_assert_has_ops"] = lambda: None


def _hide_libraries(module: ModuleType) -> None:
    """torchaudio does without a library that is absent, but not without one that fails to load."""
    vars(module)["_load_lib"] = lambda lib: False


def _decline_hub_kernels(module: ModuleType) -> None:
    """On a GPU, transformers would download kernels that need PyTorch's C++."""
    os.environ.setdefault("USE_HUB_KERNELS", "NO")


def _hide_placeholders(module: ModuleType) -> None:
    """SciPy takes any function that it finds in `torch.special`, and else computes its own."""
    find = vars(module).get("_get_native_func")

    def find_real(*args: Any, **kwargs: Any) -> Any:
        found = find(*args, **kwargs) if find else None
        return None if is_placeholder(found) else found

    vars(module)["_get_native_func"] = find_real


ADAPTATIONS: dict[str, Callable[[ModuleType], None]] = {
    "safetensors.torch": _use_our_files,
    "scipy.special._support_alternative_backends": _hide_placeholders,
    "torchaudio._extension.utils": _hide_libraries,
    "torchvision.ops.boxes": _allow_operator,
    "torchvision.ops.roi_align": _allow_operator,
    "transformers": _decline_hub_kernels,
}
EXTENSIONS = ["torchaudio.lib._torchaudio"]
"""Modules that need PyTorch's C++, and that their packages look for before they import them."""

"""The type of `torch.__version__`, which checkpoints often hold."""

import operator
import re
from collections.abc import Callable
from typing import Any


class TorchVersion(str):
    """It compares as a version, with a string or a tuple, so that 2.13 comes after 2.4."""

    __slots__ = ()
    __hash__ = str.__hash__


def _release(version: Any) -> tuple[int, ...]:
    text = ".".join(map(str, version)) if isinstance(version, tuple) else str(version)
    found = re.match(r"\d+(\.\d+)*", text)
    return (*map(int, found[0].split(".")), 0, 0)[:3] if found else ()


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[[str, Any], bool]:
    return lambda self, other: compare(_release(self), _release(other))


for _name in ("lt", "le", "gt", "ge"):
    setattr(TorchVersion, f"__{_name}__", _comparison(getattr(operator, _name)))

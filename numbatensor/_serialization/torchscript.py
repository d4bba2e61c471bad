"""A TorchScript archive pickles a module's attributes, and says in its code which are weights."""

import re

from .._tensor.tensor import Tensor
from .inert import MODULE_TABLES, Inert
from .zip_reader import ZipReader

NAME = "torch.jit.ScriptModule"
_MODULE = re.compile(
    r"^class (\w+)\(Module\):\n  __parameters__ = (.*)\n(?:  __buffers__ = (.*))?", re.MULTILINE
)
_Weights = tuple[set[str], set[str] | None]
"""The names of a class's parameters, and of its buffers. Early releases did not list those."""


def arrange_modules(archive: ZipReader, objects: list[Inert]) -> None:
    """Give each scripted module the tables of an ordinary one, and so a `state_dict()`."""
    declared: dict[str, _Weights] = {}
    for path in {each.pickled_name.rpartition(".")[0] for each in objects}:
        if (member := f"code/{path.replace('.', '/')}.py") in archive:
            code = archive.read(member).decode(errors="replace")
            for found in _MODULE.finditer(code):
                buffers = None if found[3] is None else _names(found[3])
                declared[f"{path}.{found[1]}"] = _names(found[2]), buffers

    for module in objects:
        if module.pickled_name in declared and type(state := module.pickled_state) is dict:
            parameters, buffers = declared[module.pickled_name]
            tables: dict[str, dict[str, object]] = {name: {} for name in MODULE_TABLES}
            for name, value in [*state.items()]:
                if name in parameters:
                    tables["_parameters"][name] = state.pop(name)
                elif isinstance(value, Tensor) if buffers is None else name in buffers:
                    tables["_buffers"][name] = state.pop(name)
                elif isinstance(value, Inert) and value.pickled_name in declared:
                    tables["_modules"][name] = state.pop(name)
            state.update(tables)


def _names(listed: str) -> set[str]:
    return set(listed.split('"')[1::2])

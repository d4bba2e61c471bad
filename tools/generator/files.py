"""A generated module, and how the source of another is rewritten to stand in it."""

import ast
import importlib.util
import inspect
import sys
from functools import cache

from .signatures import CHECKS, Parameter, indent

HOME = "numbatensor._generated"
DEFERRABLE = "numbatensor._ops.", "numbatensor._dispatch."
"""A module here is imported on first use, if all that is needed of it is to call its functions."""
HEAD = '''"""{} `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations
'''
# What generated code refers to, by module.
HELPERS = {
    "_core.arguments": "Ints SEQUENCES by_numpy_name flag integer integers one_or_more "
    "refuse_missing spread",
    "_core.devices": "DeviceLike chosen_device ever_chosen",
    "_core.dtypes": "as_dtype",
    "_core.numbers": "NUMBER_TYPES Number",
    "_tensor.tensor": "Tensor check_tensor",
    "_tensor.overrides": "PLAIN PLAIN_OPERANDS PLAIN_TENSORS offer_operator "
    "overrides redirect takes_over",
    "_tensor.types": "HOST",
    "_dispatch.copying": "clone_of",
    "_dispatch.elementwise": "apply as_operand",
    "_dispatch.fallback": "through_host",
    "_dispatch.host": "number",
    "_dispatch.outputs": "copy_to_out",
    "_dispatch.access": "make_room",
    "_ops.arguments": "Dims Operand Options Sequence Sizes new_type positional_factor "
    "tensor_like type_like with_options",
    "_ops.tensor.conversion": "DType",
    "_ops.declaration": "Unpack attach overload",
}
LOCALS = {
    "axis", "device", "dtype", "each", "error", "keepdims", "options", "out", "result", "sizes",
}  # fmt: skip


@cache
def tree_of(module):
    return ast.parse(inspect.getsource(sys.modules[module]))


@cache
def origins(module):
    """Where each global of a module comes from: a module, and the name there if it is a member."""
    found = {name: (module, name) for name in vars(sys.modules[module])}
    for node in tree_of(module).body:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if isinstance(node, ast.Import):
                found[alias.asname or alias.name] = alias.name, None
            else:
                path = "." * node.level + (node.module or "")
                source = importlib.util.resolve_name(path, sys.modules[module].__package__)
                found[alias.asname or alias.name] = source, alias.name
    return found


class File:
    """A generated module. It imports what its code needs, under another name if one is taken."""

    def __init__(self, public):
        self.public, self.exported, self.code = public, [], []
        self.imports = {
            name: origins(f"numbatensor.{module}")[name]
            for module, names in HELPERS.items()
            for name in names.split()
        }

    def refer(self, module, name):
        """A global of some module, as this one knows it."""
        origin = origins(module).get(name)
        if origin is None:
            self.imports["builtins"] = "builtins", None
            return f"builtins.{name}" if name in self.public else name
        while (
            name in self.public or name in LOCALS or self.imports.setdefault(name, origin) != origin
        ):
            name = f"_{name}" if name[0] != "_" else f"{name}_"
        return name

    def source(self, module, node, bound=()):
        """An expression of some module, as this one must write it."""
        node = ast.parse(ast.unparse(node), mode="eval")
        names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
        bound = {*bound, *[each.id for each in names if isinstance(each.ctx, ast.Store)]}
        for each in names:
            each.id = each.id if each.id in bound else self.refer(module, each.id)
        return ast.unparse(node)

    def parameters(self, module, node):
        """Those of a definition. An annotation that has a check is left as it is."""
        found, listed = [], node.args
        positional = listed.posonlyargs + listed.args
        defaults = dict(zip(listed.kwonlyargs, listed.kw_defaults))
        defaults |= zip(positional[::-1], listed.defaults[::-1])
        groups = listed.posonlyargs, listed.args, [listed.vararg], listed.kwonlyargs, [listed.kwarg]
        for kind, group in enumerate(groups):
            for each in filter(None, group):
                text, default = ast.unparse(each.annotation), defaults.get(each)
                if text.removesuffix(" | None") not in (*CHECKS, "Shape", "New", "Like"):
                    text = self.source(module, each.annotation)
                found.append(
                    Parameter(each.arg, text, default and self.source(module, default), kind)
                )
        return found

    def text(self, doc):
        body = "\n\n\n".join([*self.code, f"__all__ = {sorted(self.exported)}"])
        uses = uses_of(ast.parse(body))
        wanted = {alias: origin for alias, origin in self.imports.items() if alias in uses}
        eager = {
            module
            for alias, (module, _) in wanted.items()
            if "other" in uses[alias] or not module.startswith(DEFERRABLE)
        }
        imports, annotating, deferring = [], [], {}
        for alias, (module, name) in wanted.items():
            path = module.replace(f"{HOME}.", ".").replace("numbatensor.", "..")
            line = f"from {path} import {name}" if name else f"import {path}"
            line += f" as {alias}" if alias != (name or path) else ""
            (imports if module in eager else annotating).append(line)
            if module not in eager and "call" in uses[alias]:
                deferring.setdefault(module, []).append(f"{alias}={name!r}")
        if annotating:
            imports += ["from typing import TYPE_CHECKING", "from . import defer", ""]
            imports.append("if TYPE_CHECKING:\n" + indent("\n".join(annotating)))
        imports += [f"defer(globals(), {x!r}, {', '.join(each)})" for x, each in deferring.items()]
        return "\n".join([HEAD.format(doc), *imports, "", "", body, ""])


def uses_of(tree):
    """How each name is used: in an annotation, in a call that a function makes, or otherwise."""
    kinds, uses = {}, {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            inside = [each for statement in node.body for each in ast.walk(statement)]
            kinds |= {each.func: "call" for each in inside if isinstance(each, ast.Call)}
        if annotation := getattr(node, "annotation", None) or getattr(node, "returns", None):
            kinds |= dict.fromkeys(ast.walk(annotation), "annotation")
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            uses.setdefault(node.id, set()).add(kinds.get(node, "other"))
    return uses

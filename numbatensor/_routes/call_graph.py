"""What a function of the package can lead to, read from the source.

An op chooses its route by shapes, layouts and the number of threads, so no trial shows all that it
can need, and a list of routes would fall behind the code. So this follows the source from a
function to every definition that it mentions, and gathers their strings. Among those are the names
of rows, as in `Op("erf", ...)`, and of the kernels' modules, as in `kernel("gemm.dot", ...)`.
A primitive leads to its implementations and to its decomposition.

Types are unknown here, so `x.sum` leads to every member named `sum`, and `a * b` to Tensor's
`__mul__`. That errs towards too much, which costs only compiling.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

LAYERS = (
    *("_scalar", "_primitives", "_backends", "_fusion", "_dispatch"),
    *("_ops", "_interop", "_generated"),
)
"""Those that lie between a public call and its kernels, the lowest first."""
_USE_TENSOR_METHODS = LAYERS[LAYERS.index("_ops") :]
"""The layers below these work on a tensor's fields alone."""
_OF_A_KERNEL = re.compile(
    r"^from (numba|llvmlite|\S*codegen|\S*\.access import .*cuda)\b", re.MULTILINE
)
_REGISTRARS = "implements", "decomposes"
_TENSOR_MEMBERS = "_generated.methods.Methods"
_ISLANDS = "_ops.sparse.", "_ops.storage."
"""Whatever makes a sparse tensor or a storage leads to all its members, and an `x.sum` elsewhere to
none. They are named as Tensor's are, so otherwise most ops would need their kernels."""

# fmt: off
_OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.MatMult: "matmul", ast.Div: "truediv",
    ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift",
    ast.RShift: "rshift", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
    ast.Invert: "invert", ast.USub: "neg", ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt",
    ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge",
}
# fmt: on


class Reach(NamedTuple):
    """What some code mentions."""

    definitions: frozenset[str]
    strings: frozenset[str]
    attributes: frozenset[str]
    """The words after dots, such as the `int64` of `dtypes.int64`, where they choose a dtype."""


class _Source:
    """The definitions of `LAYERS`, by dotted names such as `_ops.nn.padding.pad`."""

    def __init__(self) -> None:
        self.code: dict[str, list[ast.AST]] = defaultdict(list)
        self.module_of: dict[str, str] = {}
        self.imports: dict[str, str] = {}
        """From a name in a module to what it was imported as."""
        self.members: dict[str, list[str]] = defaultdict(list)
        """From the name of an attribute to the members of classes that have it."""
        self.implementations: dict[str, list[str]] = defaultdict(list)
        """From a primitive to the functions that implement or decompose it."""
        self._registered: list[tuple[str, str]] = []
        package = Path(__file__).parents[1]
        for layer in LAYERS:
            for path in package.joinpath(layer).rglob("*.py"):
                *folders, stem = path.relative_to(package).with_suffix("").parts
                if folders[:2] == ["_backends", "meta"]:  # it names primitives, and runs none
                    continue
                source = path.read_text()
                if not _OF_A_KERNEL.search(source):  # Python starts every kernel, by its name
                    self._add_module(".".join(folders), stem, ast.parse(source))
        for primitive, function in self._registered:
            self.implementations[self.resolve(primitive)].append(function)

    def _add_module(self, folder: str, stem: str, tree: ast.Module) -> None:
        module = folder if stem == "__init__" else f"{folder}.{stem}"
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                origin = resolve_name("." * node.level + (node.module or ""), f"package.{folder}")
                for each in node.names:
                    target = f"{origin}.{each.name}".removeprefix("package.")
                    self.imports[f"{module}.{each.asname or each.name}"] = target
        for statement in tree.body:
            if isinstance(statement, ast.ClassDef):
                self._add_class(module, statement)
            else:
                for name in _names_bound(statement):
                    self._define(module, f"{module}.{name}", statement)
                    for primitive in _primitives_of(statement):
                        self._registered.append((f"{module}.{primitive}", f"{module}.{name}"))

    def _add_class(self, module: str, node: ast.ClassDef) -> None:
        """To mention a class is to use its special methods, and a primitive's rules."""
        owner = f"{module}.{node.name}"
        is_island = module.startswith(_ISLANDS)
        self._define(module, owner, *node.bases)
        for statement in node.body:
            for name in _names_bound(statement):
                self._define(module, f"{owner}.{name}", statement)
                self.members[name].append(f"{owner}.{name}")
                if is_island or name.startswith("__") or name in ("results", "check"):
                    self._define(module, owner, statement)

    def _define(self, module: str, name: str, *code: ast.AST) -> None:
        self.code[name] += code
        self.module_of[name] = module

    def resolve(self, name: str) -> str:
        """Where a name of a module is defined."""
        while name in self.imports and name not in self.code:
            name = self.imports[name]
        return name


def _primitives_of(statement: ast.AST) -> Iterator[str]:
    """The primitives that a function is registered for."""
    for decorator in getattr(statement, "decorator_list", ()):
        if isinstance(decorator, ast.Call) and ast.unparse(decorator.func) in _REGISTRARS:
            yield ast.unparse(decorator.args[0])


def _names_bound(statement: ast.AST) -> Iterator[str]:
    if isinstance(statement, ast.FunctionDef):
        yield statement.name
        return
    for node in ast.walk(statement):
        if isinstance(node, ast.FunctionDef):  # under an `if`
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


@cache
def _source() -> _Source:
    return _Source()


def definitions() -> list[str]:
    """The dotted name of every function, class, member and constant that is followed."""
    return list(_source().code)


def _nodes_that_run(roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes of these trees, without annotations."""
    pending = list(roots)
    for node in pending:
        yield node
        unused = getattr(node, "annotation", None), getattr(node, "returns", None)
        pending += [child for child in ast.iter_child_nodes(node) if child not in unused]


def _special_methods(node: ast.AST) -> list[str]:
    """What a node calls, if its operands are tensors."""
    if isinstance(node, ast.Subscript):
        return ["__setitem__" if isinstance(node.ctx, ast.Store) else "__getitem__"]
    if name := _OPERATORS.get(type(node)):
        return [f"__{form}{name}__" for form in ("", "r", "i")]
    return []


def _text_of(part: ast.expr) -> str:
    """A part of an f-string, with `{}` for what is formatted."""
    return str(part.value) if isinstance(part, ast.Constant) else "{}"


def _height(name: str) -> int:
    return LAYERS.index(name.partition(".")[0])


def _may_meet(module: str, member: str) -> bool:
    """Whether the code of a module may have an instance of a member's class."""
    if member.startswith(_ISLANDS):
        return any(module.startswith(each) and member.startswith(each) for each in _ISLANDS)
    return _height(member) <= _height(module)


def _may_compute_with_tensors(nodes: list[ast.AST]) -> bool:
    """A constant does not, nor does code that makes a row: its functions are of numbers."""
    callees = [node.func for node in nodes if isinstance(node, ast.Call)]
    makes_row = any(isinstance(callee, ast.Name) and callee.id == "Op" for callee in callees)
    return not makes_row and any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in nodes)


@cache
def _mentions(definition: str) -> Reach:
    """What one definition names."""
    source = _source()
    module = source.module_of[definition]
    found = set(source.implementations.get(definition, ()))
    attributes: set[str] = set()
    operators: set[str] = set()
    strings: set[str] = set()
    nodes = list(_nodes_that_run(source.code[definition]))
    for node in nodes:
        if isinstance(node, ast.Name):
            found.add(source.resolve(f"{module}.{node.id}"))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            strings.update((node.value, node.value.rpartition(".")[2]))
        elif isinstance(node, ast.JoinedStr):
            strings.add("".join([_text_of(part) for part in node.values]))
        elif isinstance(node, ast.Attribute):
            attributes.add(node.attr)
            if isinstance(node.value, ast.Name):  # which may be a module
                owner = source.resolve(f"{module}.{node.value.id}")
                found.add(source.resolve(f"{owner}.{node.attr}"))
        else:
            operators.update(_special_methods(node))
    for attribute in attributes - {"results", "check"}:
        members = source.members.get(attribute, ())
        found.update(member for member in members if _may_meet(module, member))
    if module.startswith(_USE_TENSOR_METHODS) and _may_compute_with_tensors(nodes):
        # A string may be on its way to `getattr`.
        found.update(f"{_TENSOR_MEMBERS}.{name}" for name in attributes | operators | strings)
    if module.startswith(("_scalar", "_backends.cpu.runtime", "_backends.cpu.loops")):
        attributes.clear()
    return Reach(frozenset(found & source.code.keys()), frozenset(strings), frozenset(attributes))


def reach(starts: Iterable[str]) -> Reach:
    """The definitions that these can lead to, themselves included, and the words in them."""
    pending = [name for name in starts if name in _source().code]
    seen = set(pending)
    strings: set[str] = set()
    attributes: set[str] = set()
    for name in pending:
        mentions = _mentions(name)
        strings |= mentions.strings
        attributes |= mentions.attributes
        pending += mentions.definitions - seen
        seen |= mentions.definitions
    return Reach(frozenset(seen), frozenset(strings), frozenset(attributes))

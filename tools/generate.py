"""Write `numbatensor/_generated` from the ops' declarations. `--check` fails if it is stale.

Each public form of an op is a function of its own, with a real signature. It checks the arguments
by their annotations and calls the implementation. One that is a single `return` is written out in
place of that call, so a declaration costs no more than a function written by hand.
"""

import ast
import builtins
import importlib
import importlib.util
import inspect
import subprocess
import sys
import textwrap
import types
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "numbatensor"
HOME = "numbatensor._generated"
HEAD = '''"""{} `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations
'''
FILES = {
    "functions": "The functions of the package, many of which are methods too.",
    "methods": "The members of Tensor.",
    "fft": "The functions of `fft`.",
    "linalg": "The functions of `linalg`.",
    "special": "The functions of `special`.",
    "functional": "The functions of `nn.functional`.",
}
# What the text below refers to, by module.
HELPERS = {
    "_core.arguments": "Ints by_numpy_name flag integer integers one_or_more spread",
    "_core.devices": "DeviceLike",
    "_core.dtypes": "as_dtype",
    "_core.numbers": "NUMBER_TYPES Number",
    "_tensor.tensor": "Tensor check_tensor",
    "_tensor.types": "HOST",
    "_dispatch.copying": "cloned",
    "_dispatch.elementwise": "apply as_operand",
    "_dispatch.host": "number require_host",
    "_dispatch.outputs": "copy_to_out",
    "_dispatch.runner": "make_room",
    "_ops.arguments": "Dims Operand Options Sequence Sizes new_type tensor_like type_like",
    "_ops.tensor.conversion": "DType",
    "_ops.declaration": "Unpack attach overload",
}
INTEGER = "if type({x}) is not int: {x} = integer({x}, {op})"
# For an annotation: the public one, and the check.
CHECKS = {
    "Tensor": ("Tensor", "if type({x}) is not Tensor: check_tensor({x}, {op}, '{x}')"),
    "TensorLike": ("Operand", "if type({x}) is not Tensor: {x} = tensor_like({x}, {op}, '{x}')"),
    "int": ("int", INTEGER),
    "Position": ("int | Tensor", INTEGER),
    "Ints": ("Sequence[int]", "{x} = integers({x}, {op})"),
    "OneOrMore": ("Sizes", "{x} = one_or_more({x}, {op})"),
    "Axes": ("Dims", "if {x} is not None and type({x}) is not int: {x} = one_or_more({x}, {op})"),
    "Flag": ("bool", "if type({x}) is not bool: flag({x}, {op})"),
    "Number": ("Number | Tensor", "if type({x}) not in NUMBER_TYPES: {x} = number({x}, {op})"),
    "Real": ("float", "{x} = float(number({x}, {op}).real)"),
    "DType": ("DType", "{x} = as_dtype({x}, {op})"),
}
SHAPE = """for each in sizes or (None,):
    if type(each) is not int or {x} is not None:
        {x} = spread(sizes, {x}, {op})
        break
else:
    {x} = sizes"""
OPERATOR = """def {name}(self: Tensor, other: {kind}) -> Tensor:
    \"""{doc}\"""
    return {call} if {accepts} else NotImplemented"""
ACCEPTS = {
    "Operand": "type(other) is Tensor or type(other) in NUMBER_TYPES "
    "or as_operand(other) is not None",
    "Tensor": "isinstance(other, Tensor)",
}
COMPARISONS = "eq", "ne", "lt", "le", "gt", "ge"
COMMUTATIVE = "add", "mul"
LOCALS = {
    "axis",
    "device",
    "dtype",
    "each",
    "error",
    "keepdims",
    "options",
    "out",
    "result",
    "sizes",
}
Kind = inspect.Parameter


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    default: str | None = None
    kind: int = Kind.KEYWORD_ONLY

    def __str__(self):
        return f"{self.stars}{self.name}: {self.annotation}" + (
            f" = {self.default}" if self.default else ""
        )

    @property
    def stars(self):
        return {Kind.VAR_POSITIONAL: "*", Kind.VAR_KEYWORD: "**"}.get(self.kind, "")

    @property
    def passed(self):
        return (
            f"{self.name}={self.name}" if self.kind == Kind.KEYWORD_ONLY else self.stars + self.name
        )


def signature(parameters):
    parts, last = [], None
    for each in sorted(parameters, key=lambda each: each.kind):
        if last == Kind.POSITIONAL_ONLY != each.kind:
            parts.append("/")
        if each.kind == Kind.KEYWORD_ONLY and last not in (Kind.VAR_POSITIONAL, Kind.KEYWORD_ONLY):
            parts.append("*")
        parts.append(str(each))
        last = each.kind
    return ", ".join(parts + ["/"] * (last == Kind.POSITIONAL_ONLY))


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
        names = [each for each in ast.walk(ast.parse(body)) if isinstance(each, ast.Name)]
        used = {each.id for each in names if isinstance(each.ctx, ast.Load)}
        lines = []
        for alias, (module, name) in self.imports.items():
            if alias in used:
                module = module.replace(f"{HOME}.", ".").replace("numbatensor.", "..")
                line = f"from {module} import {name}" if name else f"import {module}"
                lines.append(line + (f" as {alias}" if alias != (name or module) else ""))
        return "\n".join([HEAD.format(doc), *lines, "", "", body, ""])


@dataclass
class Implementation:
    """A declared target, as one file sees it."""

    parameters: list[Parameter]
    returns: str
    doc: str | None
    call: str
    """The expression that runs it."""
    again: str | None = None
    """The same for a second try, if NumPy may run out of memory in it."""
    overloads: tuple[str, ...] = ()
    itself: str | None = None
    """Its name, if it could serve as its own public form at no cost."""


def row_name(file, row):
    """An `Op` is a global of the first module in which it appears."""
    for module in MODULES:
        for name, value in vars(sys.modules[module]).items():
            if value is row and origins(module)[name][0] == module:
                return file.refer(module, name)
    raise LookupError(f"the op {row} must be assigned to a global name")


def implementation(file, target, forms, in_place=False):
    positional = Kind.POSITIONAL_OR_KEYWORD
    if isinstance(target, Op):
        kinds = {None: ("Operand", "Operand"), "right": ("TensorLike", "Operand")}
        kinds = kinds.get(forms.get("numbers"), ("TensorLike", "TensorLike"))
        kinds = ("Tensor", "Operand") if in_place or target.arity == 1 else kinds
        names = ("input", "other")[: target.arity]
        parameters = [Parameter(*each, kind=positional) for each in zip(names, kinds)]
        parameters.append(Parameter("out", "Tensor | None", "None"))
        call = f"apply({row_name(file, target)}, out, {', '.join(names)})"
        return Implementation(parameters, "Tensor", target.summary, call)
    if isinstance(target, dtype):
        module, name = "numbatensor._ops.tensor.conversion", target._name.replace("bool", "bool_")
        format = Parameter("memory_format", f"{file.refer(module, 'MemoryFormat')} | None", "None")
        call = f"convert(self, self._type.siblings[dtypes.{name}], memory_format)"
        call = file.source(module, ast.parse(call), ("self", "memory_format"))
        parameters = [Parameter("self", "Tensor", kind=positional), format]
        return Implementation(parameters, "Tensor", f"`to({target})`.", call)

    module, name = target.__module__, target.__name__
    *stubs, node = [each for each in tree_of(module).body if getattr(each, "name", "") == name]
    parameters, doc = file.parameters(module, node), ast.get_docstring(node)
    own, returns = file.refer(module, name), file.source(module, node.returns)
    again = call = f"{own}({', '.join(each.passed for each in parameters)})"
    body = node.body[doc is not None :]
    if inlined := len(body) == 1 and isinstance(body[0], ast.Return):
        call = file.source(module, body[0].value, [each.name for each in parameters])
    overloads = [
        f"({signature(file.parameters(module, each))}) -> {file.source(module, each.returns)}: ..."
        for each in stubs
    ]
    return Implementation(
        parameters, returns, doc, call, again, overloads, None if inlined else own
    )


def interface(name, found, forms):
    """The public parameters, and the statements that turn them into the implementation's."""
    public, renames, checks, op = [], [], [], repr(name)
    names = [each.name for each in found.parameters]
    is_factory = any(each.annotation == "New" for each in found.parameters)
    out = "out" if "out" in names or "out" in forms else "None"
    for each in found.parameters:
        x, annotation = each.name, each.annotation.removesuffix(" | None")
        optional = annotation != each.annotation
        if annotation == "Shape":
            public.append(Parameter("sizes", "Sizes", kind=Kind.VAR_POSITIONAL))
            public.append(Parameter(x, "Sequence[int] | None", "None"))
            checks.append(SHAPE.format(x=x, op=op))
        elif annotation in ("New", "Like"):
            public.append(Parameter("dtype", "DType | None", "None"))
            public.append(Parameter("device", "DeviceLike | None", "None"))
            public.append(Parameter("options", "Unpack[Options]", kind=Kind.VAR_KEYWORD))
            checks.append(
                f"{x} = new_type({op}, dtype, device, options, {out})"
                if annotation == "New"
                else f"{x} = {names[0]}._type if dtype is device is None and not options "
                f"else type_like({op}, {names[0]}, dtype, device, options)"
            )
        elif x == "dtype" and is_factory:  # it tells whether the caller chose one
            checks.append(f"if dtype is not None or {out} is not None: dtype = ttype.dtype")
        elif annotation in CHECKS and x not in ("self", "out") and not each.stars:
            shown, check = CHECKS[annotation]
            public.append(replace(each, annotation=shown + " | None" * optional))
            check = check.format(x=x, op=op)
            if annotation == "Tensor" and forms.get("host_only"):
                check += f"\nif {x}._type.backend is not HOST: require_host({op}, {x})"
            checks.append(f"if {x} is not None:\n{indent(check)}" if optional else check)
        else:
            public.append(each)

    for own, numpy in (("dim", "axis"), ("keepdim", "keepdims")) if forms.get("axis") else ():
        for position, each in enumerate(public):
            if each.name == own:
                shown = each.annotation.removesuffix(" | None") + " | None"
                public[position] = (
                    each if each.default else replace(each, annotation=shown, default="None")
                )
                public.append(Parameter(numpy, shown, "None"))
                rename = f"by_numpy_name({numpy}, {own}, {each.default}, {op})"
                renames.append(f"if {numpy} is not None: {own} = {rename}")
    if "out" in forms and "out" not in names:
        kind = "Tensor" if found.returns in ("Tensor", "Any") else "Sequence[Tensor]"
        public.append(Parameter("out", f"{kind} | None", "None"))
    if forms.get("out") == "dtype":
        taken = f"check_tensor(out, {op}, 'out').dtype"
        checks.append(f"if out is not None and dtype is None: dtype = {taken}")
    return public, renames + checks


def indent(text):
    return textwrap.indent(text, "    ")


def definition(file, name, local, target, forms, form=""):
    """Write one public form of an op, and give its name in the file. `form` is "in place", "on a
    copy", or empty for the implementation's own."""
    found = implementation(file, target, forms, form == "in place")
    parameters, lines = interface(name, found, forms)
    first, doc = parameters[0].name if parameters else "", found.doc
    ending = []
    if "out" in forms and not (form == "in place" and forms.get("copying")):
        casts = ", True" if forms["out"] == "cast" else ""
        ending = [f"return result if out is None else copy_to_out({name!r}, result, out{casts})"]
    if form == "on a copy":
        lines.append(f"{first} = cloned({first})")
    elif form:
        doc = f"`{name.removesuffix('_')}`, in place."
        others = [each for each in parameters[1:] if each.name != "out"]
        parameters = [replace(parameters[0], annotation="Tensor"), *others]
        if forms.get("view"):
            taken = f"{first}._layout, {first}._address = result._layout, result._address"
            ending = [taken, f"return {first}"]
        elif not forms.get("copying"):
            if "out" not in (*forms, *[each.name for each in found.parameters]):
                raise TypeError(f"{name} needs `out` in its declaration, to know where to write")
            lines.insert(0, f"out = {first}")
    if found.itself and not (lines or ending) and "Tensor." in local:
        return found.itself

    def run(call):
        return "\n".join([f"result = {call}", *ending] if ending else [f"return {call}"])

    if found.again:
        lines += [
            f"try:\n{indent(run(found.call))}",
            "except MemoryError as error: make_room(error)",
        ]
    lines.append(run(found.again or found.call))
    local = local.removeprefix("Tensor.")
    stubs = [f"@overload\ndef {local}{each}\n" for each in found.overloads]
    docstring = [f'"""{doc}{chr(10) if chr(10) in doc else ""}"""'] if doc else []
    head = f"def {local}({signature(parameters)}) -> {found.returns}:\n"
    file.code.append("".join(stubs) + head + indent("\n".join(docstring + lines)))
    return local


def operators(file, target, forms, shared):
    """The members for an operator, given those of the op's function and its in-place form."""
    name, row = forms["operator"], forms.get("plain", target)
    if isinstance(row, Op) and row.arity == 1:
        return {f"__{name}__": shared[0]}
    if isinstance(row, Op):
        start, kind = f"apply({row_name(file, row)}, ", "Operand"
        calls = {"": f"{start}None, self, other)", "r": f"{start}None, other, self)"}
        calls["i"] = f"{start}self, self, other)"
    else:
        kind = implementation(file, target, forms).parameters[1].annotation
        calls = {"": f"{shared[0]}(self, other)", "r": f"{shared[0]}(other, self)"}
        if len(shared) > 1:
            calls["i"] = f"{shared[1]}(self, other)"
    members = {}
    for side, call in calls.items():
        member = f"__{side}{name}__"
        if side == "r" and name in COMMUTATIVE:
            members[member] = f"__{name}__"
        elif not (side and name in COMPARISONS) and member not in NAMES:
            parts = {"kind": kind, "call": call, "accepts": ACCEPTS[kind]}
            doc = f"`{forms_of((target, '', forms))[0][0]}`, as an operator."
            file.code.append(OPERATOR.format(name=member, doc=doc, **parts))
            members[member] = member
    return members


def forms_of(declaration):
    """Each form's name, what it is to `definition`, and where it appears."""
    target, variants, forms = declaration
    name = forms.get("name") or getattr(target, "name", None) or target.__name__
    updating = "function method" if forms.get("inplace") == "function" else "method"
    if forms.get("copying"):
        return [(name[:-1], "on a copy", variants), (name, "in place", updating)]
    return [(name, "", variants), (f"{name}_", "in place", updating)][: 1 + ("inplace" in forms)]


def generate():
    """The text of each file."""
    public = {name: set() for name in FILES}
    for declaration in DECLARATIONS:
        home = declaration.forms.get("namespace", "functions").removeprefix("nn.")
        for name, _, variants in forms_of(declaration):
            public[home if "function" in variants else "methods"].add(name)
    files = {name: File(names) for name, names in public.items()}
    methods, members = files["methods"], {"__hash__": "object.__hash__"}
    methods.public -= set(vars(builtins))
    methods.imports["_functions"] = "numbatensor._generated.", "functions"

    for declaration in DECLARATIONS:
        (target, _, forms), shared = declaration, []
        file = files[forms.get("namespace", "functions").removeprefix("nn.")]
        for name, form, variants in forms_of(declaration):
            aliases = [
                each + "_" * (form == "in place") for each in forms.get("aliases", "").split()
            ]
            if variants == "attribute":
                getter = methods.refer(target.__module__, target.__name__)
                setter = f", lambda self, value: {getter}(self).__setitem__(..., value)"
                members[name] = f"property({getter}{setter * forms.get('assignable', False)})"
                continue
            if "function" in variants:
                definition(file, name, name, target, forms, form)
                functions = [each for each in aliases if "." not in each]
                file.code += [f"{each} = {name}" for each in functions]
                file.exported += [name, *functions]
                shared.append(f"_functions.{name}")
            else:
                local = f"Tensor.{name}{'_' * (name in vars(builtins))}"
                shared.append(definition(methods, name, local, target, forms, form))
            for each in (name, *aliases) if "method" in variants else ():
                members[each.removeprefix("Tensor.")] = shared[-1]
        if "operator" in forms:
            members |= operators(methods, target, forms, shared)

    members["__new__"] = f"staticmethod({members['__new__']})"
    listing = "\n".join(f"{name} = {value}" for name, value in sorted(members.items()))
    doc = '"""Type checkers and editors see this as the base class of Tensor."""\n\n'
    methods.code += [f"class Methods:\n{indent(doc + listing)}", "attach(Methods)"]
    methods.exported.append("Methods")
    return {name: file.text(FILES[name]) for name, file in files.items()}


def load_declarations():
    """Import every module that declares something, but not the package, which needs our output."""
    package = sys.modules["numbatensor"] = types.ModuleType("numbatensor")
    package.__path__ = [str(PACKAGE)]
    for path in sorted(PACKAGE.glob("_*/**/*.py")):
        if "declaration import" in path.read_text() and path.parent.name != "_generated":
            name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
            yield importlib.import_module(name).__name__


def meaning(text):
    """What is left of a module when the order of its imports and its formatting are set aside."""
    imports, rest = set(), []
    for node in ast.parse(text).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports |= {
                (getattr(node, "module", ""), each.name, each.asname) for each in node.names
            }
        else:
            rest.append(ast.dump(node))
    return imports, rest


if __name__ == "__main__":
    MODULES = list(load_declarations())
    from numbatensor._core.dtypes import dtype
    from numbatensor._ops.declaration import DECLARATIONS
    from numbatensor._scalar.op import Op

    NAMES = {name for each in DECLARATIONS for name, _, _ in forms_of(each)}
    texts = {PACKAGE / f"_generated/{name}.py": text for name, text in generate().items()}
    stale = [path for path, text in texts.items() if meaning(path.read_text()) != meaning(text)]
    if "--check" in sys.argv:
        sys.exit(
            f"{[path.name for path in stale]} stale: run python tools/generate.py" if stale else 0
        )
    for path in stale:
        path.write_text(texts[path])
        for command in (["check", "--select=I", "--fix"], ["format"]):
            subprocess.run([sys.executable, "-m", "ruff", *command, "--quiet", path], check=True)

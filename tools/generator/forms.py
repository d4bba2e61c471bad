"""The public forms of one op: its function or method, its in-place form and its operators."""

import ast
import importlib
import sys
from dataclasses import dataclass, replace

from numbatensor._core.dtypes import dtype
from numbatensor._ops.declaration import DECLARATIONS
from numbatensor._scalar.op import Op

from . import PACKAGE
from .files import origins, tree_of
from .signatures import Kind, Parameter, indent, interface, offers, signature, take_factor

OPERATOR = """def {name}(self: Tensor, other: {kind}) -> Tensor:
    \"""{doc}\"""
    return {call} if {accepts} else offer_operator("{name}", self, other)"""
ACCEPTS = {
    "Operand": "type(other) is Tensor or type(other) in PLAIN_OPERANDS "
    ""
    "or (as_operand(other) is not None and not overrides(other))",
    "Tensor": "type(other) in PLAIN_TENSORS "
    "or (isinstance(other, Tensor) and not overrides(other))",
}
NEVER_INLINED = (
    "broadcasting", "gamma", "ranks", "sampling", "solving", "statistics", "spectral.windows",
)  # fmt: skip
"""Their bodies name constants, for which `import numbatensor` would have to load these modules."""
COMPARISONS = "eq", "ne", "lt", "le", "gt", "ge"
COMMUTATIVE = "add", "mul"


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
    is_one_return = len(body) == 1 and isinstance(body[0], ast.Return)
    if inlined := is_one_return and not module.endswith(NEVER_INLINED):
        call = file.source(module, body[0].value, [each.name for each in parameters])
    overloads = [
        f"({signature(file.parameters(module, each))}) -> {file.source(module, each.returns)}: ..."
        for each in stubs
    ]
    return Implementation(
        parameters, returns, doc, call, again, overloads, None if inlined else own
    )


def any_off_host(parameters):
    """The condition that some tensor among the arguments is on another device."""
    tests = {"Tensor": "{0}._type.backend is not HOST"}
    tests["Tensor | None"] = f"({{0}} is not None and {tests['Tensor']})"
    return " or ".join(
        tests[x.annotation].format(x.name) for x in parameters if x.annotation in tests
    )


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
    if any(each.annotation == "Unpack[Options]" for each in parameters):
        made = ending.pop().removeprefix("return ") if ending else "result"
        ending = [f"result = {made}"] * (made != "result")
        ending.append("return with_options(result, options) if options else result")
    if form == "on a copy":
        lines.append(f"{first} = clone_of({first})")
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
    is_method, local = "Tensor." in local, local.removeprefix("Tensor.")
    lines[:0] = offers(name, local, found.parameters)
    if "factor" in forms:
        lines.insert(0, take_factor(name, forms["factor"], parameters))
        parameters.append(Parameter("_last", "Operand | None", "None", Kind.POSITIONAL_OR_KEYWORD))
    if found.itself and not (lines or ending) and is_method:
        return found.itself

    def run(call):
        return "\n".join([f"result = {call}", *ending] if ending else [f"return {call}"])

    if forms.get("host_only"):
        path = ".".join(filter(None, [forms.get("namespace"), name]))
        passed = ", ".join(each.passed for each in found.parameters)
        handed_over = run(f"through_host({path!r}, {local}, {passed})")
        lines.append(f"if {any_off_host(found.parameters)}:\n{indent(handed_over)}")
    if found.again:
        lines += [
            f"try:\n{indent(run(found.call))}",
            "except MemoryError as error: make_room(error)",
        ]
    lines.append(run(found.again or found.call))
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


def load_declarations():
    """Import every module that declares something, and give its name."""
    for path in sorted(PACKAGE.glob("_*/**/*.py")):
        if "declaration import" in path.read_text() and path.parent.name != "_generated":
            name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
            yield importlib.import_module(name).__name__


MODULES = list(load_declarations())
NAMES = {name for each in DECLARATIONS for name, _, _ in forms_of(each)}

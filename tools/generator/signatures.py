"""An op's public parameters, and the checks that follow from their annotations."""

import inspect
import re
import textwrap
from dataclasses import dataclass, replace

INTEGER = "if type({x}) is not int: {x} = integer({x}, {op})"
DEFAULT_DEVICE = "if ever_chosen and device is None: device = chosen_device()"
# For an annotation: the public one, and the check.
CHECKS = {
    "Tensor": ("Tensor", ""),  # `offers` checks it
    "TensorLike": ("Operand", ""),
    "int": ("int", INTEGER),
    "Position": ("int | Tensor", INTEGER),
    "Ints": ("Sequence[int]", "{x} = integers({x}, {op})"),
    "OneOrMore": ("Sizes", "{x} = one_or_more({x}, {op})"),
    "Axes": ("Dims", "if {x} is not None and type({x}) is not int: {x} = one_or_more({x}, {op})"),
    "Flag": ("bool", "if type({x}) is not bool: flag({x}, {op})"),
    "Number": ("Number | Tensor", "if type({x}) not in NUMBER_TYPES: {x} = number({x}, {op})"),
    "Real": ("float", "if type({x}) is not float: {x} = float(number({x}, {op}).real)"),
    "DType": ("DType", "{x} = as_dtype({x}, {op})"),
    "Place": ("DeviceLike | None", DEFAULT_DEVICE),
}
SHAPE = """for each in sizes or (None,):
    if type(each) is not int or {x} is not None:
        {x} = spread(sizes, {x}, {op})
        break
else:
    {x} = sizes"""
NUMPY_NAMES = {"dim": "axis", "keepdim": "keepdims"}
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


def offers(name, local, parameters):
    """The checks of the tensors, which offer the call to any that has a `__torch_function__`.

    They come first, while the arguments are as they were given. A subclass routes `self` itself.
    """
    is_hidden = any(each.name == local for each in parameters)
    itself = f"globals()[{local!r}]" if is_hidden else local
    op, hand_over = repr(name), f"return redirect({itself}, locals())"
    for each in parameters:
        x, annotation = each.name, each.annotation.removesuffix(" | None")
        unusual = f"{x} is not None and " * (annotation != each.annotation)
        unusual += f"type({x}) not in PLAIN_TENSORS"
        if x in ("self", "cls", "out") or each.kind == Kind.VAR_KEYWORD:
            continue
        if each.stars or annotation == "Sequence[Tensor]":
            if "Tensor" in annotation:
                items = x if each.stars else f"{x} if isinstance({x}, SEQUENCES) else ()"
                test = f"if type(each) not in PLAIN_TENSORS and overrides(each): {hand_over}"
                yield f"for each in {items}:\n{indent(test)}"
        elif annotation == "Tensor":
            yield f"if {unusual} and takes_over({x}, {op}, '{x}'): {hand_over}"
        elif annotation == "TensorLike":
            converted = f"if overrides({x}): {hand_over}\n{x} = tensor_like({x}, {op}, '{x}')"
            yield f"if {unusual}:\n{indent(converted)}"
        elif re.search(r"\b(Tensor|Operand)\b", annotation):
            yield f"if type({x}) not in PLAIN and overrides({x}): {hand_over}"


def interface(name, found, forms):
    """The public parameters, and the statements that turn them into the implementation's."""
    public, checks, op = [], [], repr(name)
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
                f"{DEFAULT_DEVICE}\n{x} = new_type({op}, dtype, device, options, {out})"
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
            if check:
                checks.append(f"if {x} is not None:\n{indent(check)}" if optional else check)
        else:
            public.append(each)

    if "out" in forms and "out" not in names:
        kind = "Tensor" if found.returns in ("Tensor", "Any") else "Sequence[Tensor]"
        public.append(Parameter("out", f"{kind} | None", "None"))
    if forms.get("out") == "dtype":
        taken = f"check_tensor(out, {op}, 'out').dtype"
        checks.append(f"if out is not None and dtype is None: dtype = {taken}")
    public, renames = with_numpy_names(public, op)
    return public, renames + checks


def with_numpy_names(parameters, op):
    """The parameters with `axis` and `keepdims`, and the statements that take those.

    If `dim` is required, Python must now let a call leave it out, and so also what follows it.
    Those parameters get the default None, which their annotations do not allow, and a check.
    """
    public, required = [], []
    for each in parameters:
        follows = required and each.kind == Kind.POSITIONAL_OR_KEYWORD
        if not (each.default or each.stars) and (each.name in NUMPY_NAMES or follows):
            required.append(each)
            each = replace(each, default="None")
        public.append(each)
    renamed = [each for each in public if each.name in NUMPY_NAMES]
    # Python's quickest call is to a function that has no keyword-only parameter. A stray argument
    # in the place of `axis` still raises, since a `dim` other than its default comes before it.
    is_simple = all(each.kind <= Kind.POSITIONAL_OR_KEYWORD for each in public)
    may_follow = is_simple and all(each.default == "None" for each in renamed)
    kind = Kind.POSITIONAL_OR_KEYWORD if may_follow else Kind.KEYWORD_ONLY
    statements = []
    for each in renamed:
        numpy = NUMPY_NAMES[each.name]
        annotation = each.annotation.removesuffix(" | None") + " | None"
        public.append(Parameter(numpy, annotation, "None", kind))
        rename = f"by_numpy_name({numpy}, {each.name}, {each.default}, {op})"
        statements.append(f"if {numpy} is not None: {each.name} = {rename}")
    if names := [each.name for each in required if not each.annotation.endswith(" | None")]:
        is_missing = " or ".join(f"{name} is None" for name in names)
        given = ", ".join(f"{name}={name}" for name in names)
        statements.append(f"if {is_missing}: refuse_missing({op}, {given})")
    return public, statements


def take_factor(name, factor, parameters):
    """The statement for a call with one more operand, `_last`. The second is then the factor."""
    _, second, *later = [x.name for x in parameters if x.kind == Kind.POSITIONAL_OR_KEYWORD]
    taken = f"{factor} = positional_factor({name!r}, {factor!r}, {second}, {factor})"
    shifted = f"{', '.join([second, *later])}, _last = {', '.join([*later, '_last'])}, None"
    return f"if _last is not None:\n{indent(taken)}\n{indent(shifted)}"


def indent(text):
    return textwrap.indent(text, "    ")

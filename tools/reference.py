"""Write `docs/reference.md` from the code: every public name, its signature and its devices."""

import inspect
import re
from itertools import takewhile
from pathlib import Path

import numbatensor

TARGET = Path(__file__).parents[1] / "docs/reference.md"
MODULES = """
    ao.nn.quantized.dynamic ao.quantization
    autograd backends.mha backends.mps compiler cpu cuda dask distributed distributions fft func hub
    jit linalg nn nn.attention nn.attention.bias nn.functional nn.init nn.utils
    nn.utils.parametrizations nn.utils.parametrize nn.utils.rnn overrides random return_types
    safetensors serialization sparse special testing utils._pytree utils.checkpoint utils.data
""".split()  # noqa: SIM905
HEAD = """# API reference

`tools/reference.py` writes this page from the code. Names, arguments and behaviour are PyTorch's,
but for the [differences](differences.md). A name that is not here raises AttributeError. An op
marked CPU makes or takes only host memory. On CUDA, some others
[run through the host](gpu.md#through-the-host). Every op also takes NumPy's `axis` for `dim`, and
`keepdims` for `keepdim`.
"""
NUMPY_NAMES = {"dim": "axis", "keepdim": "keepdims"}
HOST_MEMORY = {"from_numpy", "from_file", "frombuffer", "numpy", "map_blocks"}


def is_required(parameter):
    """So that `axis` can stand for it, a required `dim` and what follows it default to None."""
    is_placeholder = parameter.default is None and not re.search(
        "None|Dims|Any", parameter.annotation
    )
    return is_placeholder or parameter.default is parameter.empty


def signature(member):
    if member in (numbatensor.dtype, numbatensor.layout, numbatensor.memory_format):
        return ""  # their instances are all constants
    try:
        found = inspect.signature(member)
    except (TypeError, ValueError):
        return ""
    required = (
        takewhile(is_required, found.parameters.values()) if "axis" in found.parameters else ()
    )
    required = [each.name for each in required]
    hidden = {"self", "cls", *[NUMPY_NAMES.get(name) for name in found.parameters]}
    plain = [
        each.replace(
            annotation=each.empty, default=each.empty if name in required else each.default
        )
        for name, each in found.parameters.items()
        if name not in hidden and not name.startswith("_")
    ]
    text = str(found.replace(parameters=plain, return_annotation=found.empty))
    return re.sub(r"<(?:function )?([\w.]+)(?: object)? at \w+>", r"\1", text)


def row(name, member, *cells):
    summary = " ".join(inspect.getdoc(member).split("\n\n")[0].split())
    on_host = name.removesuffix("_") in HOST_MEMORY
    call = f"`{name}{signature(member)}`"
    cells = [call, *cells, "CPU" if on_host else "both", summary]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def table(title, rows, *columns):
    columns = ["name", *columns, "devices", "summary"]
    return [f"\n## {title}\n", f"| {' | '.join(columns)} |", "| --- " * len(columns) + "|", *rows]


def page():
    names = {name: getattr(numbatensor, name) for name in numbatensor.__all__}
    methods = {name: each for name, each in vars(numbatensor.Tensor).items() if name[0] != "_"}
    constants = [n for n, each in names.items() if not (callable(each) or inspect.ismodule(each))]
    functions, covered = [], set()
    for name, member in names.items():
        if callable(member) and not (name.endswith("_") and name[:-1] in names):
            forms = [f"{name}_"] * (f"{name}_" in names)
            forms += [f"x.{each}" for each in (name, f"{name}_") if each in methods]
            covered |= {name, f"{name}_"}
            functions.append(row(name, member, " ".join(f"`{form}`" for form in forms)))
    lines = [HEAD, "## Constants\n", " ".join(f"`{name}`" for name in constants)]
    lines += table("Functions and classes", functions, "other forms")
    rest = sorted(methods.keys() - covered)
    lines += table("Other members of Tensor", [row(name, methods[name]) for name in rest])
    for path in MODULES:
        module = __import__(f"numbatensor.{path}", fromlist=["__all__"])
        lines += table(
            f"`{path}`",
            [
                row(name, getattr(module, name))
                for name in module.__all__
                if callable(getattr(module, name))
            ],
        )
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    TARGET.write_text(page())

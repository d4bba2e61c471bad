"""Write `numbatensor/_stand_in/names.txt`: which names the installed PyTorch has, and of what kind.

`_stand_in/catalog.py` describes the format. It imports nearly all of PyTorch, which takes a minute.
"""

import builtins
import contextlib
import importlib
import inspect
import multiprocessing
import pkgutil
import re
import sys
import typing
import warnings
from pathlib import Path

import torch

TARGET = Path(__file__).parents[1] / "numbatensor/_stand_in/names.txt"
LEFT_OUT = (
    r"__main__|\.(_vendor|bin|testing\._internal|_?examples?|benchmark|model_dump|ops|_numpy)\b"
)
DEEPEST_PRIVATE = 3
PROTOCOLS = {"__init__", "__new__", "__call__", "__enter__", "__iter__", "__len__", "__getitem__"}
PASSED_ON = dict.fromkeys(
    ("torch.jit", "torch.jit.annotations", "torch._jit_internal", "torch.types"), typing
)
PASSED_ON["torch.multiprocessing"] = multiprocessing
LITERALS = bool, int, float, str, bytes, tuple, frozenset, type(None)


def is_private(path):
    return "._" in path


def wanted(path):
    too_deep = path.partition("._")[2].count(".") + 2 > DEEPEST_PRIVATE
    return not (re.search(LEFT_OUT, path) or too_deep)


def modules():
    """Every module that imports here, by its path."""
    found, pending = {"torch": torch}, ["torch"]
    for path in pending:
        own = found[path]
        inside = {
            name: member
            for name, member in vars(own).items()
            if inspect.ismodule(member) and member.__name__ == f"{path}.{name}"
        }
        for listed in pkgutil.iter_modules(vars(own).get("__path__", ())):
            if wanted(f"{path}.{listed.name}"):
                with contextlib.suppress(Exception):  # it needs another package
                    inside[listed.name] = importlib.import_module(f"{path}.{listed.name}")
        for name, member in inside.items():
            if wanted(f"{path}.{name}") and inspect.ismodule(member):
                found[f"{path}.{name}"] = member
                pending.append(f"{path}.{name}")
    return found


def home(member):
    owner = member.__name__ if inspect.ismodule(member) else getattr(member, "__module__", None)
    return owner if isinstance(owner, str) else ""


def borrowed(path, name, member):
    """The path in the standard library of what a module only passes on, or has renamed."""
    source = PASSED_ON.get(path)
    own_name = getattr(member, "__name__", name) if is_function(member) else name
    if source and member is vars(source).get(name, ...) and type(member) not in LITERALS:
        return f"{source.__name__}.{name}"
    is_standard = is_function(member) and home(member).split(".")[0] in sys.stdlib_module_names
    is_wanted = name != own_name or not (is_deep(path) or home(member) == "typing")
    is_there = getattr(sys.modules.get(home(member)), str(own_name), None) is member
    return f"{home(member)}.{own_name}" if is_standard and is_wanted and is_there else None


def is_deep(path):
    return is_private(path) or re.match(r"torch\.(ao|distributed|fx)\.\w+\.", path)


def members(path, module):
    """Those that a program could mean to take from it. Of what a deep one only imports, none."""
    inner = vars(module).get("m", module)  # a module with properties wraps the real one
    for name in sorted({*dir(module), *vars(module), *dir(inner), *vars(type(module))}):
        if name.startswith("__") and name != "__version__":
            continue
        with contextlib.suppress(Exception):
            member = getattr(module, name)
            package = home(member).partition(".")[0]
            if inspect.ismodule(member):
                keep = (
                    package == "torch" and member.__name__ != f"{path}.{name}" and not is_deep(path)
                )
            elif (
                is_deep(path)
                and not hasattr(module, "__path__")
                and not path.startswith("torch._C")
            ):
                is_data = package not in ("torch", "typing", "__future__") and not callable(member)
                keep = home(member).startswith(path) or is_data
            elif name in vars(typing) or is_function(member):
                keep = package not in sys.stdlib_module_names and name != "TYPE_CHECKING"
            else:
                keep = package != "__future__"
            if keep or borrowed(path, name, member):
                yield name, member


def rank(path, member):
    """Of the paths to one object, the one that PyTorch's manual would use comes first."""
    module, _, name = path.rpartition(".")
    is_astray = not f"{home(member)}.".startswith(f"{module}.") and "._" not in home(member)
    is_renamed = is_function(member) and name != getattr(member, "__name__", name)
    return is_astray, is_private(path), is_renamed, path.count("."), len(path), path


def is_function(member):
    return inspect.isroutine(member) or inspect.isclass(member)


def bases(cls, paths):
    """The nearest ancestors that have a path, or are built-in exceptions."""
    for base in cls.__bases__:
        if id(base) in paths and home(base).startswith("torch"):
            yield paths[id(base)]
        elif issubclass(base, BaseException) and base is getattr(builtins, base.__name__, None):
            yield f"builtins.{base.__name__}"
        else:
            yield from bases(base, paths)


def attributes(path, member):
    """The entries for what a class defines, or for what one of PyTorch's own objects has."""
    if isinstance(member, type(torch.FloatTensor)):  # each repeats all of Tensor's
        found = {"__new__": torch.Tensor.__new__}
    elif inspect.isclass(member):
        owners = member.__mro__[: 1 + (member is torch.Tensor)]
        found = {name: each for owner in owners for name, each in vars(owner).items()}
    elif home(type(member)).startswith("torch") and not is_private(path):
        names = object.__dir__(member)
        found = {name: inspect.getattr_static(member, name, None) for name in names}
    else:
        found = {}
    for name, each in sorted(found.items()):
        if name in PROTOCOLS or not (name.startswith("_") or is_private(path)):
            is_value = inspect.isdatadescriptor(each) or not is_function(each)
            yield "$" * is_value + name


def lines():
    loaded = modules()
    contents = {path: dict(members(path, module)) for path, module in loaded.items()}
    paths = {id(module): path for path, module in loaded.items()}
    everything = [(f"{p}.{name}", x) for p, each in contents.items() for name, x in each.items()]
    for path, member in sorted(everything, key=lambda pair: rank(*pair)):
        if type(member) not in LITERALS:
            paths.setdefault(id(member), path)
    for module, content in sorted(contents.items()):
        entries, more = [], []
        for name, member in content.items():
            path = f"{module}.{name}"
            target = borrowed(module, name, member) or paths.get(id(member), path)
            if target != path:
                entries.append(f"{name}={re.sub(rf'(?<=[.]){name}$', '', target)}")
                continue
            if inspect.isclass(member):
                entries.append(f"{name}({','.join(dict.fromkeys(bases(member, paths)))})")
            else:
                entries.append("$" * (not is_function(member)) + name)
            if inner := list(attributes(path, member)):
                more.append(" ".join([f"{path}:", *inner]))
        yield " ".join([module, *entries])
        yield from more


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    TARGET.write_text("".join(re.sub(r"(^|[=(,])torch\b", r"\1~", x) + "\n" for x in lines()))

"""A wheel of the package with its kernels in shared libraries, which needs no compiler."""

import json
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from .. import _warmup
from .._core import dtypes
from .._jit import frozen, levels, precompiled
from .._routes.needs import Needs
from .._version import __version__
from . import linking, wheels
from .tags import platform_tag

EVERYDAY = *_warmup.USUAL, "complex64", "complex128"
"""The last two are what a Fourier transform gives."""
_COMPILED = "kernels", "codegen"
"""The modules in these folders are of use only to Numba."""
_PACKAGE = Path(precompiled.ROOT).parent
_VERSION = f"{__version__}+frozen"
_INFO = f"numbatensor-{_VERSION}.dist-info"
_METADATA = """\
Metadata-Version: 2.1
Name: numbatensor
Version: {version}
Summary: numbatensor with its kernels compiled, for CPUs of level {levels}
Requires-Python: =={python}.*
Requires-Dist: numpy>=2.1
"""
_SCRIPTS = b"[console_scripts]\nnumbatensor = numbatensor._cli:main\n"


class Choice(NamedTuple):
    """What to freeze. Ops and dtypes are as `warmup` takes them."""

    ops: str | None
    dtypes: str | None
    everything: bool
    levels: list[str]

    def groups(self) -> list[_warmup.Group]:
        if self.dtypes or self.everything:
            return _warmup.selection(self.ops, self.dtypes, self.everything)
        usual = _warmup.selection(self.ops, None, False)
        return _warmup.selection(self.ops, EVERYDAY, False) + usual

    def needs(self) -> list[Needs]:
        """What the chosen ops can need beyond their own kernels. The default has that already."""
        return _warmup.needs_of(self.groups()) if self.ops or self.dtypes else []


def chosen_levels(names: str | None) -> list[str]:
    """By default, the common ones, and whatever else this CPU needs. The lowest comes first."""
    best = levels.permitted()[0]
    given = names.split(",") if names else [*levels.COMMON, best]
    wanted = {best if name == "native" else name for name in given}
    for unknown in wanted.difference(levels.ALL):
        raise ValueError(f"unknown CPU {unknown!r}; choose from {', '.join(levels.ALL)}, native")
    return [level for level in levels.ALL if level in wanted]


def compile_built_in(
    choice: Choice, needs: list[Needs], progress: _warmup.Progress, used: Collection[str]
) -> list[str]:
    """Compile the kernels of a choice and of some needs, and the built-in ones that a script has
    used. Give their names."""
    kernels = _warmup.kernels("cpu", choice.groups()) + _warmup.kernels_of_routes("cpu", needs)
    if used:
        every = _warmup.kernels("cpu", _warmup.selection(None, None, True))
        kernels += [each for each in every if each.symbol in used]
    linking.compile_into_cache(kernels, list(map(levels.linkable, choice.levels)), progress)
    return [each.symbol for each in kernels]


def trial_variables(choice: Choice) -> dict[str, str]:
    """With these, a script puts its chains and its own ops in the cache for every level."""
    return levels.environment(list(map(levels.linkable, choice.levels)))


def write_wheel(folder: Path, choice: Choice, entries: Collection[str]) -> Path:
    """The entries are in the cache."""
    categories = {name for name in entries if name.startswith("kernel.user_")}
    ops, chosen = choice.groups()[0]
    manifest = frozen.Manifest(
        frozen.system(),
        choice.levels,
        ops if choice.ops else None,
        [of._name for of in chosen],
        {name: linking.cached(name)[0] for name in sorted(categories)},
    )
    compiled = {frozen.MANIFEST: _json(manifest._asdict()), frozen.SOURCES: _json(_sources())}
    for level in choice.levels:
        compiled[precompiled.library_name(level)] = linking.library({*entries} - categories, level)

    files = dict(_python_files())
    files |= {f"numbatensor/_precompiled/{name}": data for name, data in compiled.items()}
    major, minor = sys.version_info[:2]
    facts = {
        "version": _VERSION,
        "levels": " or ".join(choice.levels),
        "python": f"{major}.{minor}",
    }
    files[f"{_INFO}/METADATA"] = _METADATA.format(**facts).encode()
    files[f"{_INFO}/entry_points.txt"] = _SCRIPTS
    tag = f"cp{major}{minor}-none-{platform_tag()}"
    return wheels.write(folder, "numbatensor", _VERSION, tag, files)


def _json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _python_files() -> Iterator[tuple[str, bytes]]:
    for path in sorted(_PACKAGE.rglob("*")):
        relative = path.relative_to(_PACKAGE.parent)
        if path.parent.name in _COMPILED and path.name != "__init__.py":
            continue
        if path.is_file() and {"__pycache__", "_precompiled"}.isdisjoint(relative.parts):
            yield relative.as_posix(), path.read_bytes()
    spec = find_spec("threadpoolctl")
    assert spec and spec.origin
    yield "numbatensor/_backends/cpu/runtime/threadpools.py", Path(spec.origin).read_bytes()
    for file in metadata.files("threadpoolctl") or ():
        if file.name == "LICENSE":
            yield f"{_INFO}/licenses/threadpoolctl/LICENSE", file.read_binary()


def _sources() -> dict[str, frozen.Source]:
    """What to tell someone who meets a kernel that was left out."""
    names, every_dtype = _warmup.op_names(), list(dtypes.BY_NAME.values())
    ops, lone = defaultdict(list), defaultdict(list)
    for op in names:
        for kernel in _warmup.kernels("cpu", [([op], every_dtype)]):
            ops[kernel].append(op)
    for of in every_dtype:
        for kernel in _warmup.kernels("cpu", [(names, [of])]):
            lone[kernel].append([of._name])
    return {
        kernel.symbol: frozen.Source(
            [] if ops[kernel] == names else ops[kernel],
            lone[kernel] or [[str(each) for each in kernel.constants if each in dtypes.BY_NAME]],
        )
        for kernel in ops
    }

"""The instruction sets that machine code is made for, and which of them this CPU can run.

Code is compiled for a *level* of its architecture and not for a model of CPU, so it serves every
CPU that has the level's features. Nothing here loads LLVM unless a variable names a model.
"""

import os
import platform
from enum import IntFlag
from functools import cache

GENERIC, SSE4, AVX2, AVX512 = "generic", "x86-64-v2", "x86-64-v3", "x86-64-v4"
IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
_ARM = "aarch64", "arm64"

_ADDS = {
    GENERIC: "",
    SSE4: "SSE3 SSSE3 SSE41 SSE42 POPCNT CX16 LAHF",
    AVX2: "AVX AVX2 F16C FMA3 BMI BMI2 LZCNT MOVBE",
    AVX512: "AVX512F AVX512BW AVX512CD AVX512DQ AVX512VL",
}
"""The features that each level needs beyond the last, by NumPy's names for them."""
ALL = list(_ADDS) if IS_X86 else [GENERIC]
COMMON = [AVX2, AVX512] if IS_X86 else [GENERIC]
"""Between them, these give nearly every CPU in use its best code."""

_AHEAD = "_NUMBATENSOR_LEVELS"


class Extension(IntFlag):
    """Instructions that no level has. A kernel that holds one runs it only if its plan says so."""

    NONE = 0
    AVX512_VNNI = 1
    AVX_VNNI = 2
    NEON_DOT = 4


def _features() -> dict[str, bool]:
    """NumPy has asked the CPU itself, so these hold in an emulator too."""
    from numpy._core._multiarray_umath import __cpu_features__ as features  # type: ignore

    return features


@cache
def runnable() -> list[str]:
    """The lowest first."""
    features, found = _features(), []
    for level in ALL:
        # Older versions do not report the scalar extensions, which come with those that they do.
        if not all(features.get(name, True) for name in _ADDS[level].split()):
            break
        found.append(level)
    return found


@cache
def requested() -> str:
    """The level that Numba's variables ask for, which this CPU may lack; or else its best."""
    name, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")
    if name in ALL and not features:
        level = name
    elif IS_X86 and is_chosen() and _has_llvm():
        from . import target

        level = target.level_of(name, features or "")
    else:
        level = runnable()[-1]
    return SSE4 if os.environ.get("NUMBA_ENABLE_AVX") == "0" and level in (AVX2, AVX512) else level


def is_chosen() -> bool:
    """Whether Numba's variables name the CPU. It then counts as its level, with no extension."""
    name, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")
    return name != "native" and bool(name or features is not None)


def extensions() -> Extension:
    """Those that this process may use, among the ones that NumPy reports."""
    names = {"AVX512VNNI": Extension.AVX512_VNNI, "ASIMDDP": Extension.NEON_DOT}
    found = [each for name, each in names.items() if _features().get(name)]
    return Extension.NONE if is_chosen() else Extension(sum(found))


def _has_llvm() -> bool:
    from importlib.util import find_spec

    return find_spec("llvmlite") is not None


def permitted() -> list[str]:
    """Those that this process may run, the best first."""
    return runnable()[ALL.index(requested()) :: -1]


@cache
def usable() -> list[str]:
    """Those whose code it would rather run than compile its own: AVX2 is too much to give up."""
    found = permitted()
    return [level for level in found if level in COMMON] or found


@cache
def own() -> str:
    """What this process compiles for by itself. Only x86 has levels to name the best code by."""
    if IS_X86 or os.environ.get("NUMBA_CPU_NAME") == GENERIC:
        return usable()[0]
    from . import target

    return target.native()


def cached() -> list[str]:
    """Those that it takes from the cache, the best first."""
    return list(dict.fromkeys([own(), *usable()]))


def ahead() -> list[str]:
    """The levels or forms that it has been asked to compile for others."""
    return os.environ[_AHEAD].split(",") if _AHEAD in os.environ else []


def vector_features(level: str) -> list[str]:
    """The instruction sets that matter to the kernels' speed."""
    if not IS_X86:
        return ["neon", "fma", "float16"] if platform.machine().lower() in _ARM else []
    found = ALL[: ALL.index(level) + 1]
    return ["sse2", *["avx2", "fma", "float16"] * (AVX2 in found), *["avx512"] * (AVX512 in found)]


def linkable(level: str) -> str:
    """The position-independent form of its code, for a shared library. LLVM's own loader may put
    a function too far from its constants for that, so the two forms are compiled apart."""
    return f"{level}.pic"


def of(form: str) -> str:
    return form.removesuffix(".pic")


def environment(forms: list[str]) -> dict[str, str]:
    """The variables of a process that compiles for these levels or forms, the lowest first.

    Numba then only translates, and what it gives is optimised once for each level.
    """
    return {_AHEAD: ",".join(forms), "NUMBA_OPT": "0"}


def naming(level: str) -> dict[str, str]:
    """The variables with which Numba accepts a level's instructions, whatever the CPU."""
    return {"NUMBA_CPU_NAME": level, "NUMBA_CPU_FEATURES": "", "NUMBA_ENABLE_AVX": "1"}

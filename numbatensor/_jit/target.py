"""LLVM's view of the levels that kernels are compiled for."""

import os
import re
import zlib
from contextlib import suppress
from functools import partial
from typing import Any

import llvmlite.binding as llvm

from . import levels

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()
llvm.initialize_native_asmparser()

_TUNING = {levels.AVX512: "-prefer-256-bit"}
"""LLVM leaves half of each register unused, for the sake of the first CPUs that had them."""
_PROBE = """define <16 x float> @probe(<16 x i32> %a, <16 x float> %b, <16 x half> %c) {
    %square = mul <16 x i32> %a, %a
    %bits = bitcast <16 x i32> %square to <16 x float>
    %wide = fpext <16 x half> %c to <16 x float>
    %product = fmul contract <16 x float> %bits, %b
    %result = fadd contract <16 x float> %product, %wide
    ret <16 x float> %result }"""
_SIGNS = {
    levels.AVX512: ["zmm"],
    levels.AVX2: ["vpmulld.*ymm", "fmadd", "cvtph2ps"],
    levels.SSE4: ["pmulld"],
    levels.GENERIC: [],
}


def machine(form: str = "") -> Any:
    """A new target machine for a level, or for its linkable form."""
    form = form or levels.own()
    level = levels.of(form)
    model = (level, _TUNING.get(level, "")) if level in levels.ALL else _model()
    return _machine(*model, is_linkable=form != level)


def _model() -> tuple[str, str]:
    """The name and the features of the CPU that Numba optimises for."""
    features = os.environ.get("NUMBA_CPU_FEATURES")
    if features is None:
        with suppress(RuntimeError):  # LLVM cannot detect them on every platform
            features = llvm.get_host_cpu_features().flatten()
    return os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name(), features or ""


def native() -> str:
    """A name for that CPU as a level of its own."""
    return f"native-{zlib.crc32(repr(_model()).encode()):08x}"


def _machine(cpu: str, features: str, is_linkable: bool = False) -> Any:
    target = llvm.Target.from_triple(llvm.get_process_triple())
    tuned = partial(target.create_target_machine, cpu=cpu, features=features, opt=3)
    if is_linkable:
        return tuned(reloc="pic", codemodel="small")
    return tuned(reloc="static" if levels.IS_X86 else "default", jit=True)


def level_of(cpu: str | None, features: str) -> str:
    """That of a model of x86. Its name implies features, which LLVM shows only by using them."""
    # Without the first feature, LLVM would end the process if it did not know the name.
    model = _machine(cpu or llvm.get_host_cpu_name(), f"+64bit,{features}")
    assembly = model.emit_assembly(llvm.parse_assembly(_PROBE))
    return next(
        level for level, signs in _SIGNS.items() if all(re.search(x, assembly) for x in signs)
    )


class Writing:
    """The level that a kernel is being written for.

    Most kernels are the same for AVX2 and AVX-512, so Numba translates them once for both.
    """

    form = ""
    is_particular = False
    """The kernel has asked which of the two it is."""

    @classmethod
    def begin(cls, form: str) -> None:
        cls.form, cls.is_particular = form, False

    @classmethod
    def level(cls) -> str:
        return levels.of(cls.form or levels.own())

    @classmethod
    def serves(cls, form: str) -> bool:
        """Whether what has just been written is right for another form too."""
        both = {cls.level(), levels.of(form)}
        return len(both) == 1 or (both == {levels.AVX2, levels.AVX512} and not cls.is_particular)


def vector_features() -> list[str]:
    """Only a kernel's builder may ask, since Numba keeps what a shared helper was told."""
    Writing.is_particular = True
    return levels.vector_features(Writing.level())


def has_avx2() -> bool:
    return "avx2" in levels.vector_features(Writing.level())


def converts_float16() -> bool:
    """Whether the CPU has instructions for float16."""
    return "float16" in levels.vector_features(Writing.level())


def vector_bytes(most: int = 64) -> int:
    """The width of a kernel's vectors, up to a limit. Those of 64 bytes come with 32 registers.

    With SSE or NEON each takes two registers, which hides their latency.
    """
    return most if most <= 32 or "avx512" in vector_features() else 32

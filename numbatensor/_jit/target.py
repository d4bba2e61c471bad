"""The CPU that kernels are compiled for. Numba's own environment variables choose it."""

import os
import re
from functools import cache
from typing import Any

import llvmlite.binding as llvm

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()
llvm.initialize_native_asmparser()


@cache
def cpu() -> tuple[str, str]:
    """LLVM's name for the CPU, and its features."""
    name = os.environ.get("NUMBA_CPU_NAME")
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name == "generic" else None)
    if features is None:
        try:
            features = llvm.get_host_cpu_features().flatten()
        except RuntimeError:  # LLVM cannot detect them on every platform
            features = ""
    if os.environ.get("NUMBA_ENABLE_AVX") == "0" and llvm.get_process_triple().startswith("x86"):
        # Last, it also takes away all that builds on AVX. Numba's own list leaves FMA, and so AVX.
        features = f"{features},-avx".lstrip(",")
    return name or llvm.get_host_cpu_name(), features


def machine() -> Any:
    """A new target machine for code that is loaded into this process."""
    target = llvm.Target.from_triple(llvm.get_process_triple())
    name, features = cpu()
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        cpu=name, features=features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


@cache
def converts_float16() -> bool:
    """Whether the CPU has instructions for float16. A CPU's name can imply them, so ask LLVM."""
    probe = "define float @probe(half %x) { %y = fpext half %x to float\n ret float %y }"
    assembly = machine().emit_assembly(llvm.parse_assembly(probe))
    return "extendhf" not in assembly and "h2f" not in assembly


def vector_bytes() -> int:
    """Of the vectors for a kernel bound by arithmetic. The widest come with 32 registers."""
    return 64 if "avx512" in vector_features() else 32


def vector_features() -> list[str]:
    """The instruction sets that matter to the kernels' speed, as far as LLVM uses them."""
    probe = """define <16 x float> @probe(<16 x i32> %a, <16 x float> %b) {
        %sum = add <16 x i32> %a, %a
        %bits = bitcast <16 x i32> %sum to <16 x float>
        %product = fmul contract <16 x float> %bits, %b
        %result = fadd contract <16 x float> %product, %b
        ret <16 x float> %result }"""
    assembly = machine().emit_assembly(llvm.parse_assembly(probe))
    signs = {
        "sse2": "paddd",
        "avx2": "vpaddd.*[yz]mm",
        "avx512": "zmm",
        "neon": r"\.4s",
        "fma": "fmadd|fmla",
    }
    found = [name for name, sign in signs.items() if re.search(sign, assembly)]
    return found + ["float16"] * converts_float16()

"""Which kernels every build ships: what everyday scripts and models need, in a minute or two.

An op's own loop costs a tenth of a second and a shared kernel a second or two, so the choice is
generous with the first and strict with the second. `tests/packaging/everyday_script.py` and the
pretrained models of `tests/models` must run on these alone.
"""

from fnmatch import fnmatchcase

from .. import _warmup
from .._jit.kernel import Kernel

_WANTED = {
    "bool,uint8,int64,float32": """
        copy cat gather where scatter arange eq ne mul sum amax amin cumsum
        bitwise_and bitwise_or bitwise_xor bitwise_not logical_and logical_or logical_not""",
    "uint8,int64,float32": """
        add sub floor_divide remainder square neg abs lt le gt ge clamp_between maximum minimum
        bitwise_left_shift bitwise_right_shift sort bincount random interpolate""",
    "int64,float32": "argmax clamp trunc_divide add_offset digit",
    "float32": """
        div reciprocal pow cube sqrt rsqrt exp exp2 expm1 log log2 log10 log1p sin cos tan atan2
        tanh sigmoid relu gelu silu erf round floor ceil trunc sign isnan isinf isfinite isclose
        to_finite nan_to_num lerp add_scaled product exp_of_difference shift_of_exp
        argmin softmax log_softmax pool fft
        gelu_by_tanh hardsigmoid hardswish leaky_relu gated_tanh gated_sum gated_mix""",
    "bfloat16,float32": """
        cast add sub mul div neg square cube relu gelu gelu_by_tanh silu sigmoid tanh
        attention matmul conv normalisation quantized""",
    "bool,uint8,int32,int64,float32": "cast",
    "float16,float32": "cast",
    "int64,float64,float32": "cast",
    "float64": "add mul div squared_distance arange",
    "complex64": "abs",
    "int32": "add cumsum bincount arange",
}
"""The ops for some dtypes, by the names that `warmup` takes."""

_RARE = (
    # Widths at which these dtypes seldom move, and int32 indices.
    "*interleave*.2.? *interleave*.8.2 mirror.2.3 strided_gather.16 square_of_lines.16",
    "transpose_block.2 select_true.2 select_true.16 repeat_pattern.2.* repeat_pattern.16.*",
    "repeat_pattern.?.3.8 repeat_pattern.?.8.3 square_of_lanes.2",
    "indexed_gather.[128].4 indexed_gather.16.4 gather_runs.4 shuffle_rows.4",
    "gather_along_rows.*.4 gather_along_rows.2.8 gather_along_rows.16.8",
    "gather_down_columns.*.4 gather_down_columns.[12].8 gather_down_columns.16.8",
    # Sums in unusual dtypes.
    "*scatter.add.bool *scatter.add.uint8 *scatter.add.int64 reduce.amax.uint64.*",
    "reduce.sum.bool.bool reduce.sum.uint8.uint8 reduce.am??.bool.uint8",
    "scan.cumsum.uint8.* scan.cumsum.bool.bool scan.cumsum.int32.int32",
    "scan.cumsum.float32.float64",
    # Unusual draws and ranges.
    "draw.bernoulli*.uint8 draw.bernoulli*.int64 draw.bernoulli_of_*",
    "draw.*.float64 draw.integers.float32 arange.bool",
    "sample_curve.blackman.* sample_curve.bartlett.* sample_curve.power.*",
    # Rarer ops, and the paths for odd layouts.
    "longest_run.* weighted_bincount.* binary_search.bool binary_search.uint8",
    "replace_true.* copy_and_scatter.8 dot.bfloat16 int8_gemm.bfloat16",
    "pool.* resample_transposed.float32 resample.float32.*",
)
"""Patterns for the variants to leave out, from a kernel's name onwards."""


def kernels() -> list[Kernel]:
    groups = [_warmup.selection(ops.split(), dtypes, False)[0] for dtypes, ops in _WANTED.items()]
    return [each for each in _warmup.kernels("cpu", groups) if not _is_rare(each)]


def _is_rare(kernel: Kernel) -> bool:
    name = ".".join(map(str, (kernel.function, *kernel.constants)))
    return any(fnmatchcase(name, pattern) for pattern in " ".join(_RARE).split())

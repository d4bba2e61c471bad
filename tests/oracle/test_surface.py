"""The names and their forms, and what PyTorch's own samples leave out."""

import copy
import itertools
import pickle

import pytest
import torch

import numbatensor as nt
from numbatensor import _missing

from .compare import check_code, tensor_code

# fmt: off
UNARY = [
    "abs", "sign", "sqrt", "rsqrt", "square", "reciprocal", "exp", "exp2", "expm1", "log", "log2",
    "log10", "log1p", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh",
    "sigmoid", "erf", "relu", "floor", "ceil", "round", "trunc", "frac", "isnan", "isinf",
    "isfinite", "nan_to_num", "logical_not", "bitwise_not", "angle",
]
BINARY = [
    "true_divide", "floor_divide", "remainder", "fmod", "pow", "atan2", "hypot", "maximum",
    "minimum", "logical_and", "logical_or", "logical_xor", "bitwise_and", "bitwise_or",
    "bitwise_xor", "bitwise_left_shift", "bitwise_right_shift", "isclose",
]
ALONG = [
    "sum", "mean", "prod", "amax", "amin", "max", "min", "argmax", "argmin", "var", "std", "cumsum",
    "softmax", "log_softmax", "logsumexp", "norm", "median", "sort", "any", "all",
]
# fmt: on
SPECIAL = "[0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, 1e-40, 1e30, torch.inf, -torch.inf, torch.nan]"
INTEGERS = "[0, 1, -1, 2, -7, 63, 64, 2**63 - 1, -(2**63) + 1]"


def test_every_function_has_the_forms_that_pytorch_gives_it():
    for name in nt.__all__:
        if callable(getattr(torch, name, None)) and not isinstance(getattr(torch, name), type):
            forms = [
                (torch, nt, f"{name}_"),
                *[(torch.Tensor, nt.Tensor, name + end) for end in ("", "_")],
            ]
            for theirs, ours, form in forms:
                assert hasattr(ours, form) or not hasattr(theirs, form), f"{ours.__name__}.{form}"


def test_the_missing_methods_are_those_of_pytorch_that_are_not_here():
    theirs = {name for name in dir(torch.Tensor) if not name.startswith("_")}
    assert theirs - set(vars(nt.Tensor)) <= _missing.METHODS <= theirs


@pytest.mark.parametrize("name", UNARY)
def test_special_values_of_one_operand(name):
    for dtype, rtol in (("float32", 1e-6), ("float64", 1e-14), ("bfloat16", 1e-2)):
        check_code(f"torch.{name}(torch.tensor({SPECIAL}, dtype=torch.{dtype}))", rtol=rtol)
        check_code(
            f"torch.{name}(torch.tensor([0.0, -0.0], dtype=torch.{dtype})).reciprocal().sign()"
        )
    check_code(f"torch.{name}(torch.tensor({INTEGERS} + [-(2**63)]))", rtol=1e-6)


@pytest.mark.parametrize("name", BINARY)
def test_special_values_of_two_operands(name):
    for dtype, rtol in (("float32", 1e-6), ("float64", 1e-14)):
        # PyTorch's vectorised remainders overflow where its scalar ones are right: hence the gaps.
        x = f"torch.tensor({SPECIAL}, dtype=torch.{dtype}).repeat_interleave(2)[::2]"
        check_code(f"torch.{name}({x}[:, None], {x})", rtol=rtol, strides=False)
    x = f"torch.tensor({INTEGERS})"
    check_code(f"torch.{name}({x}[:, None], {x}[1:])", rtol=1e-6)


@pytest.mark.parametrize("operator", ["//", "%", "**", "&", "|", "^", "<<", ">>"])
def test_operators(operator):
    for x, y in itertools.product(
        ["x", "x.float()", "x.byte()", "x > 2", "3", "1.5", "x[0]"], repeat=2
    ):
        if "x" in x + y and not (operator == "**" and ">" in y):
            check_code(f"(lambda x: ({x}) {operator} ({y}))(torch.arange(1, 5))", rtol=1e-6)


@pytest.mark.parametrize("name", ALONG)
def test_special_values_along_a_dimension(name):
    rows = "[[1, torch.nan, 3, torch.nan], [-torch.inf] * 4, [torch.inf, 1, -torch.inf, 1], [0.0, -0.0, 0.0, 0.0], [2, 5, 5, 2]]"
    for dim in (0, 1):
        check_code(f"torch.{name}(torch.tensor({rows}), dim={dim})", rtol=1e-6, strides=False)


@pytest.mark.parametrize(
    "call",
    [
        "torch.rand_like(torch.empty(3, 4).t())",
        "torch.randn_like(torch.empty(5, 4))",
        "torch.randn_like(torch.empty(5, 4).t())",
        "torch.randint_like(torch.empty(5), 3, 9)",
        "torch.randperm(50)",
        "torch.randperm(5, dtype=torch.float16)",
        "torch.empty(40).uniform_(-2, 3)",
        "torch.empty(4, 6).double()[:, ::2].uniform_(to=3)",
        "torch.empty(40).normal_(1, 3)",
        "torch.empty(5, 8)[:, ::2].normal_(1, 3)",
        "torch.normal(2, 3, (4, 5))",
        "torch.normal(torch.arange(20.0), torch.full((20,), 0.5))",
        "torch.bernoulli(torch.linspace(0, 1, 30))",
        "torch.empty(30).bernoulli_(0.3)",
        "torch.multinomial(torch.arange(20.0).view(2, 10), 4)",
        "torch.multinomial(torch.arange(20.0), 1)",
        "torch.multinomial(torch.arange(20.0).view(2, 10), 30, True)",
        "torch.rand(3, generator=torch.Generator().manual_seed(3))",
    ],
)
def test_the_same_seed_gives_the_same_numbers(call):
    check_code(f"(torch.manual_seed(7), {call}, torch.rand(2))[1:]", rtol=2e-6)


@pytest.mark.parametrize("dtype", ["float32", "uint8", "bfloat16", "float64"])
@pytest.mark.parametrize("mode", ["nearest", "nearest-exact", "bilinear", "bicubic", "lanczos"])
def test_interpolation(rng, mode, dtype):
    dtype = "float32" if (mode, dtype) == ("lanczos", "bfloat16") else dtype  # PyTorch has none
    for _ in range(60):
        shape = [rng.randint(1, 2), rng.choice([1, 3, 5]), rng.randint(1, 40), rng.randint(1, 40)]
        shape[3] += 3 * (mode == "lanczos")  # PyTorch repeats one row of a result that is 1 wide
        format = rng.choice(["contiguous_format", "channels_last"])
        image = f"torch.randint(256, {shape}).to(torch.{dtype}, memory_format=torch.{format})"
        how = rng.choice(
            [
                f"size={[rng.randint(2, 70), rng.randint(2, 70)]}",
                f"scale_factor={rng.choice([0.5, 0.7, 2, 1.3, 3])}",
            ]
        )
        if mode.startswith("bi"):
            how += f", align_corners={rng.random() < 0.3}, antialias={rng.random() < 0.5 and dtype != 'bfloat16'}"
        how += ", antialias=True" * (mode == "lanczos")
        call = f"torch.nn.functional.interpolate({image}, mode={mode!r}, {how})"
        rtol = {"float32": 2e-5, "uint8": 0, "bfloat16": 2e-2, "float64": 1e-12}[dtype]
        check_code(f"(torch.manual_seed(0), {call} / 256)[1]", rtol=rtol, strides=False)


@pytest.mark.parametrize("factor", [1.004, 2.005])
@pytest.mark.parametrize("shape", [(1, 1, 2, 40), (1, 1, 2, 190), (1, 4, 2, 190)], ids=str)
@pytest.mark.parametrize("mode", ["nearest", "nearest-exact"])
def test_a_factor_that_rounds_to_a_whole_one(mode, shape, factor):
    for format in ("contiguous_format", "channels_last"):
        image = (
            f"torch.arange(190.0)[:{shape[3]}].expand({shape}).clone(memory_format=torch.{format})"
        )
        check_code(
            f"torch.nn.functional.interpolate({image}, None, {factor}, {mode!r})", strides=False
        )


X = "torch.arange(6.0).view(2, 3)"


@pytest.mark.parametrize(
    "code",
    [
        f"repr({X}.max(1))",
        f"repr({X}.sort(descending=True))",
        f"{X}.topk(2).values",
        f"{X}.sum(axis=0, keepdims=True)",
        f"{X}.max(axis=1)",
        f"{X}.median(axis=1, keepdims=True)",
        f"{X}.median(1, axis=1)",
        f"{X}.repeat_interleave(2, axis=1)",
        f"{X}.take_along_dim({X}.argsort(descending=True), axis=1)",
        f"{X}.clamp_(min=2), {X}.clamp_(1, 3), {X}.t().clamp_(1, 3), {X}.clamp_(max=2)",
        f"{X}.long().clamp_(0.5, 3)",
        f"{X}.long().clamp_(min=0.5)",
        f"torch.max({X}, 1, out=(torch.empty(0), torch.empty(0).long()))",
        f"torch.sum({X}, 0, out=torch.empty(3).double())",
        f"torch.exp({X}.long(), out=torch.empty(2, 3).long())",
        f"{X}.long().exp_()",
        f"{X}.long().clamp(0.5, 2)",
        f"{X}.byte().clamp(max=300)",
        f"{X}.clamp_(min=torch.tensor([1.0, 2, 3]), max=torch.tensor(4.0))",
        f"{X}.t().sort(0)",
        f"{X}.t().masked_fill({X}.t() > 2, -torch.inf)",
        f"{X}.half().masked_fill({X} > 2, -1e9)",
        f"{X}.nonzero(), {X}[0].nonzero(), ({X} > 9).nonzero(), {X}[1, 1].nonzero()",
        f"{X}.nonzero(as_tuple=True)[1].stride(), {X}.argwhere()",
        f"torch.addmm({X}[:, :2], {X} / 0, {X}.T, alpha=0)",
        f"torch.nn.functional.relu_({X} - 2)",
        f"torch.nn.functional.pad({X}.repeat(2, 4, 1, 1).permute(0, 3, 1, 2), [1] * 4, 'reflect')",
        f"torch.nn.functional.interpolate({X}[None, None], scale_factor=torch.inf)",
        f"{X}.__delitem__(0)",
        f"{X}.t().flip(0)",
        f"{X}.t().roll(1, 0)",
        f"{X}.t().cumsum(0)",
        f"{X}.t().softmax(0)",
        f"{X}.t().tril()",
        f"{X}.long() @ {X}.long().T",
        f"{X} @ {X}.double().T",
        f"torch.einsum('ij->ji', {X})",
        f"torch.einsum({X}, [0, 1], {X}, [2, 1], [0, 2])",
        "torch.tensor([3, 65535], dtype=torch.uint16).to(torch.uint64) == 3",
        "torch.tensor([2**64 - 1, 5], dtype=torch.uint64).double()",
        "torch.tensor([3], dtype=torch.uint32) * torch.tensor([1.5])",
        "torch.promote_types(torch.uint16, torch.int32)",
        "torch.iinfo(torch.uint64).max",
        "torch.frombuffer(bytearray(range(10)), dtype=torch.int16, offset=2, count=3).clone()",
        "torch.frombuffer(bytearray(3), dtype=torch.int16)",
        "torch.hann_window(9), torch.hann_window(8, False), torch.hann_window(1), torch.hann_window(0)",
        f"{X}.new_tensor([1, 2]), {X}.long().new_full((2,), 2.5), {X}.new_zeros(2, 1)",
        "torch.ones(3000, 2, dtype=torch.float16).sum(0)",
        "torch.ones(300, dtype=torch.uint8).sum()",
        "torch.repeat_interleave(torch.tensor([1, 0, 2]))",
        "torch.arange(3000.0).remainder(7).sort(descending=True, stable=True)",
        "torch.arange(3000).remainder(7).view(30, 100).byte().sort(dim=0, stable=True)",
        "(-torch.arange(3000.0)).sin().topk(5, largest=False).indices",
        "torch.arange(3000.0).remainder(7).view(3, -1).median(1)",
        "torch.isin(torch.arange(50), torch.arange(0, 100, 3), invert=True)",
        "torch.tensor([1.0, torch.nan, 1, torch.nan]).unique(return_counts=True)",
        f"(abs(-{X}), ~{X}.long(), 2.0 in {X}, f'{{{X}[1, 1]:.2f}}', [0, 1][{X}.long()[0, 1]])",
    ],
)
def test_forms(code):
    check_code(code, rtol=1e-6)


@pytest.mark.parametrize("dtype", ["bool", "int64", "bfloat16", "complex64"])
@pytest.mark.parametrize("shape", [(0, 3), (1, 1), (3, 4, 5), (16, 16), (17, 16)])
def test_nonzero_of_few_and_many(rng, dtype, shape):
    for high in (1, 2):
        x = tensor_code(rng, shape, dtype, high)
        check_code(f"{x}.nonzero(), {x}.nonzero(as_tuple=True)", strides=False)


def test_results_with_two_parts_pickle():
    result = pickle.loads(pickle.dumps(nt.tensor([[1, 3, 2]]).max(1)))
    assert isinstance(result, nt.return_types.max)
    assert result.indices.tolist() == [1]


def test_a_copied_generator_goes_on_alike():
    source = nt.Generator().manual_seed(1)
    nt.randn(3, generator=source)
    twin = copy.deepcopy(source)
    assert nt.equal(nt.randn(5, generator=source), nt.randn(5, generator=twin))


@pytest.mark.parametrize("mode", ["constant", "reflect", "replicate", "circular"])
def test_padding_and_cutting(rng, mode):
    for _ in range(150):
        amounts = [rng.randint(-2, 3) for _ in range(rng.choice([4, 6]))]
        image = "torch.arange(840.0).view(2, 7, 6, 10)"
        check_code(f"torch.nn.functional.pad({image}, {amounts}, {mode!r})", strides=False)


@pytest.mark.parametrize("mode", ["constant", "reflect", "replicate", "circular"])
def test_every_padding_of_a_short_line(mode):
    for size, before, after in itertools.product((1, 2, 4), range(-5, 6), range(-5, 6)):
        code = f"torch.nn.functional.pad(torch.arange({size}.0)[None], {before, after}, {mode!r})"
        if mode == "circular" and size + min(before, after) <= 0 < max(before, after):
            with pytest.raises(RuntimeError):  # PyTorch may give uninitialised memory
                eval(code, {"torch": nt})
        else:
            check_code(code, strides=False)


@pytest.mark.parametrize(
    "code",
    [
        "torch.arange(100_003)",
        "torch.arange(2**18)",
        "torch.arange(900_001, -7, -3, dtype=torch.int32)",
        "torch.arange(-5.0, 300_000.0)",
        "torch.arange(2**60, 2**60 + 300_000)",
        "torch.arange(2**61, -(2**61), -(2**45) - 1)",
        "torch.arange(5, 900_000, 3, dtype=torch.int32)",
        "torch.arange(-7, 9000, 0.0625)",
        "torch.arange(300_000, dtype=torch.bfloat16)[::4096]",
        "[torch.ones(size).sum().item() + torch.zeros(size).sum() for size in (9000, 10**6) * 2]",
        "torch.full((700, 700), -2.5, dtype=torch.complex64)",
    ],
)
def test_large_factories(code):
    nt.ones(2).neg()  # factories use kernels only once some kernel has run
    check_code(code)


@pytest.mark.parametrize("name", ["svd_lowrank", "pca_lowrank"])
@pytest.mark.parametrize("shape", [(40, 25), (2, 25, 40)])
def test_a_sketch_is_pytorchs_for_the_same_seed(name, shape):
    matrices = f"torch.randn({shape}, dtype=torch.float64)"
    parts = f"[each.abs() for each in torch.{name}({matrices}, niter=1)]"
    check_code(f"(torch.manual_seed(0), {parts})[1]", rtol=1e-8, strides=False)

"""Random convolutions, pools and warps, with their strides, and what PyTorch refuses."""

import pytest

from .compare import check_code

F = "torch.nn.functional"
every_rank = pytest.mark.parametrize("dims", [1, 2, 3])


def values(rng, shape, dtype="float32", formats=True):
    """Small whole numbers, whose sums are exact in any order."""
    code = f"torch.randint(9, {shape}, generator=torch.manual_seed({rng.randrange(99)}))"
    last = formats and len(shape) > 3 and min(shape[1:]) > 1 and rng.random() < 0.4
    format = ("channels_last", "channels_last_3d")[len(shape) == 5] if last else "contiguous_format"
    return f"{code}.to(torch.{dtype}, memory_format=torch.{format})"


def each(rng, dims, *choices):
    return [rng.choice(choices) for _ in range(dims)]


def sides(rng, dims):
    return [rng.randint(3, 14) for _ in range(dims - 1)] + [rng.choice([5, 9, 40, 75, 150])]


@every_rank
@pytest.mark.parametrize("name", ["conv", "conv_transpose"])
def test_convolution(rng, name, dims):
    for _ in range(60):
        groups, ins, outs = rng.choice([1, 3]), rng.choice([1, 1, 2]), rng.choice([1, 1, 2, 9])
        dtype = rng.choice(["float32", "float32", "float64"])
        image = values(rng, [rng.randint(1, 2), groups * ins, *sides(rng, dims)], dtype)
        channels = [groups * outs, ins] if name == "conv" else [groups * ins, outs]
        weight = values(rng, channels + each(rng, dims, 1, 2, 3, 5), dtype, formats=False)
        bias = rng.choice([None, values(rng, [groups * outs], dtype)])
        how = f"{each(rng, dims, 1, 1, 2, 3)}, {each(rng, dims, 0, 0, 1)}, groups={groups}"
        how += f", dilation={each(rng, dims, 1, 1, 2)}"
        call = f"{F}.{name}{dims}d({image}, {weight}, {bias}, {how})"
        check_code(call, rtol=1e-6, strides=dims < 3)


@every_rank
@pytest.mark.parametrize("kind", ["avg", "max", "adaptive_avg", "adaptive_max"])
def test_pooling(rng, kind, dims):
    for _ in range(60):
        image = values(rng, [rng.randint(1, 2), rng.choice([1, 3, 9]), *sides(rng, dims)])
        if kind.startswith("adaptive"):
            how = f"{each(rng, dims, 1, 2, 3, 5, 20)}"
        else:
            how = f"{each(rng, dims, 2, 3, 3, 7)}, {each(rng, dims, 1, 1, 2, 3)}"
            how += f", {each(rng, dims, 0, 1)}, ceil_mode={rng.random() < 0.4}"
        if kind == "avg":
            how += f", count_include_pad={rng.random() < 0.5}"
        if kind == "max":
            how += f", dilation={each(rng, dims, 1, 1, 2)}"
        if kind.endswith("max"):
            image = f"(lambda x: x / x * x)({image})" if rng.random() < 0.3 else image  # with NaN
            how += f", return_indices={rng.random() < 0.5}"
        check_code(f"{F}.{kind}_pool{dims}d({image}, {how})", rtol=1e-5)


@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic"])
def test_grid_sample(rng, mode, padding):
    for _ in range(30):
        dims, batch = rng.choice([2, 2, 3]), rng.randint(1, 2)
        image = values(rng, [batch, rng.choice([1, 3]), *each(rng, dims, 1, 2, 5, 16, 31)])
        shape, scale = [batch, *sides(rng, dims), dims], rng.choice([0.5, 3])
        grid = f"torch.rand({shape}, generator=torch.manual_seed(1)).sub(0.5) * {2 * scale}"
        grid = rng.choice([grid, f"({grid} * 10).round() / 10"])  # many lie between two pixels
        how = f"{mode!r}, {padding!r}, {rng.random() < 0.5}"
        check_code(f"{F}.grid_sample({image}, {grid}, {how})", rtol=1e-4)


@pytest.mark.parametrize("mode", ["nearest", "nearest-exact", "area", "linear", "trilinear"])
def test_interpolation_of_any_rank(rng, mode):
    for _ in range(40):
        dims = {"linear": 1, "trilinear": 3}.get(mode, rng.randint(1, 3))
        image = values(rng, [2, rng.choice([1, 3, 5]), *sides(rng, dims)])
        how = rng.choice([each(rng, dims, 2, 7, 20), f"None, {rng.choice([0.7, 1.004, 1.3, 2])}"])
        check_code(f"{F}.interpolate({image}, {how}, mode={mode!r})", rtol=2e-5)


X, W = "torch.ones(2, 4, 6, 6)", "torch.ones(4, 2, 3, 3)"


@pytest.mark.parametrize(
    "call",
    [
        f"conv2d({X}, {W})",
        f"conv2d({X}[:0], {W}, groups=2)",
        f"conv2d({X}, {W}.double(), groups=2)",
        f"conv2d({X}.bool(), {W}.bool(), groups=2)",
        f"conv2d({X}.byte() * 99, {W}.byte(), groups=2)",
        f"conv2d({X}, {W}, None, 2, 'same', groups=2)",
        f"conv2d({X}, {W}, None, 0, groups=2)",
        f"conv2d({X}, {W}, None, 1.5, groups=2)",
        f"conv_transpose2d({X}, {W}, None, 2, 0, 2)",
        f"conv_transpose2d({X}, {W}, None, 3, 1, 2)",
        f"conv_transpose2d({X}, {W}, None, 2, 1, 1)",
        f"max_pool2d({X}, 2, 2**30)",
        f"max_pool2d({X}, 2, 0)",
        f"max_pool2d({X}, 7)",
        f"max_pool2d({X}[:0], 2, return_indices=True)",
        f"max_pool2d({X}.long() * (2**62 + 1), 3, 1, 1)",
        f"max_pool2d({X}.int() * -(2**30 + 1), 3, 1, 1)",
        f"avg_pool2d({X}, 2, divisor_override=0)",
        f"avg_pool2d({X}.long() * -7, 3, 2, 1)",
        f"avg_pool2d({X}.byte(), 2)",
        f"adaptive_avg_pool2d({X}, (None, 0))",
        f"adaptive_avg_pool2d({X}, -1)",
        f"grid_sample({X}, {X}[..., :3])",
        f"grid_sample({X}, {X}[:1, ..., :2])",
        f"grid_sample({X}[:0], {X}[:0, ..., :2])",
        f"grid_sample({X}[..., :0], {X}[..., :2])",
        f"grid_sample({X}, {X}[..., :2], 'area')",
        f"grid_sample({X}, {X}[..., :2] * torch.nan)",
        f"grid_sample({X}, {X}[..., :2] * torch.inf, padding_mode='border')",
        f"affine_grid({X}[0, :2, :2, :3], (2, 1, 1, 4), True)",
        f"affine_grid({X}[0, :2, :2, :3], (2, 1, 0, 4))",
        f"interpolate({X}, 3, mode='lanczos')",
        f"interpolate({X}, 3, mode='linear')",
        f"interpolate({X}[0], 3, mode='linear', antialias=True)",
        f"interpolate({X}[0, 0], 3)",
        f"interpolate({X}.byte(), 3, mode='area')",
    ],
)
def test_edges(call):
    check_code(f"{F}.{call}", rtol=1e-6, strides=False)


@pytest.mark.parametrize("mode", ["nearest", "nearest-exact"])
@pytest.mark.parametrize("dtype", ["float32", "float64", "float16", "uint8"])
def test_the_nearest_pixel_of_any_sizes(rng, mode, dtype):
    for _ in range(300):
        ramp = f"torch.arange({rng.randint(4, 250)}).to(torch.{dtype})[None, None]"
        how = rng.choice([rng.randint(1, 300), f"None, {rng.choice([0.3, 0.7, 1.1, 1.7, 2.3])}"])
        check_code(f"{F}.interpolate({ramp}, {how}, mode={mode!r})")


@pytest.mark.parametrize("dtype", ["float32", "int64", "int32", "uint8"])
def test_a_dilated_window_that_misses_the_input(dtype):
    image = f"torch.ones(1, 2, 3, 1, dtype=torch.{dtype})"
    check_code(f"{F}.max_pool2d({image}, 2, 1, 1, 2, return_indices=True)")

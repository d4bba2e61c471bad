"""cat, stack, where, gather and assignment on random layouts and dtypes."""

from .compare import check_code, small_shape, tensor_code

SOME_DTYPES = ["bool", "uint8", "int64", "bfloat16", "float32", "float32", "float32"]


def squashed(rng, shape):
    """A shape that broadcasts to this one."""
    return [1 if rng.random() < 0.2 else size for size in shape][rng.choice([0, 0, 0, 1, 9]) :]


def test_cat_and_stack(rng):
    for _ in range(2500):
        shape, function = small_shape(rng), rng.choice(["cat", "stack"])
        dim = rng.randint(-len(shape) - 1, len(shape))
        dtypes = rng.choice([SOME_DTYPES, ["float32"]])
        parts = []
        for _ in range(rng.randint(1, 3)):
            sizes = list(shape)
            if function == "cat" and -len(shape) <= dim < len(shape):
                sizes[dim] = rng.randint(0, 3)
            sizes = rng.choices([sizes, [0], small_shape(rng)], [30, 2, 1])[0]
            parts.append(tensor_code(rng, sizes, rng.choice(dtypes)))
        out = rng.choice(["", ", out=torch.empty(0)" * (function == "cat" or len(shape) < 3)])
        check_code(f"torch.{function}([{', '.join(parts)}], {dim}{out})")


def test_where(rng):
    for _ in range(2000):
        shape = small_shape(rng)
        mask = tensor_code(rng, squashed(rng, shape), "bool", 2)
        a, b = (
            tensor_code(rng, squashed(rng, shape), rng.choice(SOME_DTYPES))
            if rng.random() < 0.8
            else rng.choice([True, 3, -1, 300, 2.5, 1e40])
            for _ in "ab"
        )
        check_code(f"torch.where({mask}, {a}, {b})")


def test_strides_of_arithmetic(rng):
    for _ in range(3000):
        shape = small_shape(rng)
        a, b = (
            tensor_code(rng, squashed(rng, shape), rng.choice(["float32"] * 3 + ["int64"]))
            for _ in "ab"
        )
        forms = [
            f"{a} + {b}",
            f"{a} < {b}",
            f"{a} * 2",
            f"3 - {a}",
            f"-{a}",
            f"{a}.clone().mul_({b})",
        ]
        check_code(rng.choice([*forms, f"torch.add({a}, {b}, out=torch.empty(0))"]))


def test_gather_and_index_select(rng):
    for _ in range(2500):
        shape = small_shape(rng)
        source = tensor_code(rng, shape, high=100)
        dim = rng.randint(-len(shape) - 1, len(shape))
        dtype, high = rng.choice(["int64", "int64", "int32"]), rng.choice([1, 2, 2, 4])
        if rng.random() < 0.5:
            sizes = [rng.randint(0, size + 1) if rng.random() < 0.3 else size for size in shape]
            check_code(f"{source}.gather({dim}, {tensor_code(rng, sizes, dtype, high)})")
        else:
            index = tensor_code(rng, small_shape(rng, rng.choice([0, 1, 1, 1, 2])), dtype, high)
            if 0 not in shape:  # PyTorch checks the indices of only some empty tensors
                check_code(f"{source}.index_select({dim}, {index})")


def test_assignment(rng):
    for _ in range(1500):
        shape = small_shape(rng)
        target = tensor_code(rng, shape, rng.choice(SOME_DTYPES))
        key = rng.choice(["...", "0", "slice(1, None)", "(..., slice(None, None, 2))", "None"])
        sizes = rng.choice([squashed(rng, shape), shape[1:], [1, 1, *shape[1:]], []])
        value = rng.choice([tensor_code(rng, sizes, rng.choice(SOME_DTYPES)), 2.5, 300, True])
        if shape or not isinstance(value, int):  # with two faults, PyTorch reports the value's
            check_code(f"(x := {target}.clone(), x.__setitem__({key}, {value}))")


def test_like_factories(rng):
    for _ in range(600):
        format = rng.choice(
            ["preserve_format", "preserve_format", "contiguous_format", "channels_last"]
        )
        code = tensor_code(rng, small_shape(rng))
        check_code(f"torch.ones_like({code}, memory_format=torch.{format})")

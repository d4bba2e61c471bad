"""Random keys of every kind, to read and to write."""

import numpy as np
import pytest

from .compare import check, check_code, small_shape, tensor_code


def index_code(rng, size, shape):
    count = 1
    for each in shape:
        count *= each
    high = size + (rng.random() < 0.03)
    values = [rng.randrange(-high, high) if high else 0 for _ in range(count)]
    form = rng.choice(["tensor", "tensor", "int32", "array", "list"])
    array = f"np.array({values}, np.int64).reshape({shape})"
    return {
        "tensor": f"torch.tensor({array})",
        "int32": f"torch.tensor({array}).int()",
        "array": array,
        "list": f"{array}.tolist()",
    }[form]


def key_code(rng, shape):
    items, dim, picked = [], 0, small_shape(rng, rng.choice([0, 1, 1, 1, 2]))
    while dim < len(shape) and (not items or rng.random() < 0.8):
        size, kind = shape[dim], rng.choices(range(8), [3, 1, 2, 1, 6, 2, 0.3, 0.5])[0]
        width = 1
        if kind < 3:
            items.append([":", "1:", str(rng.randint(-size, max(size - 1, 0)))][kind])
        elif kind == 4:
            items.append(index_code(rng, size, [rng.choice([n, n, n, 1]) for n in picked]))
        elif kind == 5:
            width = rng.randint(1, len(shape) - dim)
            items.append(f"{tensor_code(rng, shape[dim : dim + width], 'bool', 2)}")
        elif kind == 7 and "..." not in items:
            items.append("...")
            width = rng.randint(0, len(shape) - dim - 1)
        else:
            items.append(
                "None" if kind != 6 else rng.choice(["True", "False", "torch.tensor(True)"])
            )
            width = 0
        dim += width
    return f"({', '.join(items)},)" if items else "()"


def test_reading(rng):
    for _ in range(2500):
        shape = small_shape(rng)
        check_code(f"{tensor_code(rng, shape, high=99)}[{key_code(rng, shape)}]", strides=False)


def test_results_follow_the_strides_of_the_source(rng):
    for _ in range(300):
        shape = [rng.randint(2, 4) for _ in range(rng.randint(1, 4))]
        order = rng.sample(range(len(shape)), len(shape))
        key = ":," * rng.randrange(len(shape)) + "torch.tensor([1, 0, 1])"
        check_code(f"torch.ones({shape}).permute({order})[{key}]")


def test_writing(rng):
    for _ in range(2500):
        shape = small_shape(rng)
        target, key = f"{tensor_code(rng, shape)}.clone()", key_code(rng, shape)
        value = rng.choice(["-1", "2.5", "torch.tensor(-2.0)", "-x[key] - 1", "(x[key] * 2)[None]"])
        statement = rng.choice([f"x[key] = {value}"] * 4 + ["x[key] += 10"])
        code = f"x = {target}\nkey = {key}\n{statement}"

        def run(library, code=code):
            scope = {"torch": library, "np": np}
            exec(code, scope)
            return scope["x"]

        check(run, code, strides=False)


@pytest.mark.parametrize(
    "code",
    [
        "torch.arange(24).view(2, 3, 4)[1, :, [0, 2]]",
        "torch.arange(24).view(2, 3, 4)[[0, 1], :, [0, 2]]",
        "torch.arange(12).view(3, 4)[range(2)]",
        "torch.arange(12).view(3, 4)[[]]",
        "torch.arange(12).view(3, 4)[[[0, 1], [1, 2]]]",
        "torch.arange(12).view(3, 4)[[True, False, True]]",
        "torch.arange(12).view(3, 4)[np.array([True, False, True])]",
        "torch.arange(12).view(3, 4)[np.array([2, 0], np.int16)]",
        "torch.arange(12).view(3, 4)[torch.tensor([1, 0, 1], dtype=torch.uint8)]",
        "torch.arange(12).view(3, 4)[torch.tensor(1), torch.tensor(1) : torch.tensor(3)]",
        "torch.arange(12).view(3, 4)[(0, 1), (1, 2)]",
        "torch.arange(12).view(3, 4)[[torch.tensor(0), torch.tensor(2)]]",
        "torch.arange(12).view(3, 4)[:, [torch.tensor(0), torch.tensor(2)]]",
        "torch.arange(12).view(3, 4)[torch.tensor([1.0])]",
        "torch.arange(12).view(3, 4)[torch.tensor([1], dtype=torch.int16)]",
        "torch.arange(12).view(3, 4)[torch.tensor([True, False])]",
        "torch.arange(12).view(3, 4)[[0, 1], [0, 1, 2]]",
        "torch.arange(12).view(3, 4)[[0], [0], [0]]",
        "torch.arange(12).view(3, 4)[1.0]",
        "torch.zeros(0, 4)[[0]]",
        "torch.tensor(5)[True]",
        "torch.zeros(3).__setitem__([0, 1], torch.ones(2, dtype=torch.int64))",
        "torch.zeros(3).__setitem__([0, 1], torch.ones(3))",
        "(x := torch.zeros(3), x.__setitem__([0, 1], torch.tensor(2)))",
        "(x := torch.zeros(3), x.__setitem__(x == 0, torch.tensor([2])))",
        "(x := torch.zeros(3), x.__setitem__([0, 0, 1], torch.tensor([1.0, 2, 3])))",
        "torch.zeros(3).index_put_((torch.tensor([0, 0, -1]),), torch.ones(3), accumulate=True)",
    ],
)
def test_forms(code):
    check_code(code)

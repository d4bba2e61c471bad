"""Every form of every op takes `axis` for `dim`, and `keepdims` for `keepdim`."""

import inspect

import pytest

import numbatensor as nt

from ..forms import DECLARED, is_required, member, spellings

NUMPY_NAMES = {"dim": "axis", "keepdim": "keepdims"}
FORMS = [
    form
    for path in DECLARED
    for form in (*spellings(path), *spellings(path, in_place=True))
    if NUMPY_NAMES.keys() & inspect.signature(member(form)).parameters
]


def arguments(form):
    """Valid ones, by name. The dimension is one that few ops take by default."""
    op = form.rpartition(".")[2].removesuffix("_")
    x = nt.arange(1.0, 37.0).view(2, 6, 3).remainder(7)
    index = nt.arange(6).flip(0)
    values = {"dim": 1, "keepdim": True, "sizes": (2, 3), "reduce": "amax", "q": 0.5}
    values |= {"tensors": [x, x], "split_sizes": (2, 4), "index": index}
    values |= dict.fromkeys(("indices_or_sections", "repeats", "p"), 2)
    if op == "gather" or op.startswith(("scatter", "take")):
        values["index"] = values["indices"] = index[:, None].expand(x.shape)
    values |= {
        "cross": {"input": x[:, :3], "other": x[:, 3:]},
        "matrix_norm": {"dim": (0, 1)},
        "scatter": {"src": x},
        "select": {"index": 2},
        "select_copy": {"index": 2},
        "select_scatter": {"index": 2, "src": x[:, 0]},
        "slice_scatter": {"src": x + 1},
        "squeeze": {"input": x[:1, :1].clone()},
    }.get(op, {})
    always = {*NUMPY_NAMES, "indices_or_sections", "repeats"} | ({"src"} & values.keys())
    return {
        each.name: values.get(each.name, x.clone() if each.annotation == "Tensor" else 2)
        for each in inspect.signature(member(form)).parameters.values()
        if each.name in always or (is_required(each) and each.kind is not each.VAR_POSITIONAL)
    }


@pytest.mark.parametrize("form", FORMS)
def test_either_name_gives_the_same_result(form):
    nt.manual_seed(0)
    expected = member(form)(**arguments(form))
    renamed = {NUMPY_NAMES.get(name, name): value for name, value in arguments(form).items()}
    nt.manual_seed(0)
    nt.testing.assert_close(member(form)(**renamed), expected, rtol=0, atol=0)


def test_an_argument_is_not_taken_by_both_its_names():
    assert {"Tensor.size", "gather", "Tensor.scatter_", "tensor_split", "fft.fft"} < set(FORMS)
    for form in FORMS:
        given = arguments(form)
        for own in NUMPY_NAMES.keys() & given:
            if given[own] != inspect.signature(member(form)).parameters[own].default:
                with pytest.raises(TypeError, match="got an argument by two names"):
                    member(form)(**given, **{NUMPY_NAMES[own]: given[own]})


def test_axis_stands_for_a_dim_that_other_arguments_follow():
    x, index = nt.arange(6).view(2, 3), nt.tensor([[2], [0]])
    assert (x.size(axis=1), x.stride(axis=0)) == (3, 3)
    assert x.gather(axis=1, index=index).tolist() == [[2], [3]]
    assert x.narrow(axis=1, start=1, length=1).tolist() == [[1], [4]]
    assert x.scatter_(axis=1, index=index, value=9).tolist() == [[0, 1, 9], [9, 4, 5]]


def test_a_required_argument_stays_required():
    x = nt.ones(2, 3)
    with pytest.raises(TypeError, match=r"^narrow\(\) is missing a value for 'start', 'length'$"):
        x.narrow(1)
    with pytest.raises(TypeError, match=r"^select\(\) is missing a value for 'dim'$"):
        x.select(index=0)
    for call in (lambda: x.size(0, 1), lambda: x.select(0, 0, 1), lambda: x.unbind(0, 1)):
        with pytest.raises(TypeError):
            call()

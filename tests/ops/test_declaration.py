"""What follows from every declaration. `check_op` compares the forms' results, op by op."""

import inspect
import re

import pytest

import numbatensor as nt

from ..forms import DECLARED, is_required, member, spellings

FORMS = [(path, in_place) for path in DECLARED for in_place in (False, True)]
FIRST_NAMES = [names[0] for form in FORMS if (names := spellings(*form))]
SAME = {names[0]: list(map(member, names)) for form in FORMS if len(names := spellings(*form)) > 1}


def parameters(path):
    return inspect.signature(member(path)).parameters.values()


def required_arguments(path):
    """Values that pass the checks of their annotations, whatever the op then makes of them."""
    values = {"Tensor": nt.ones(1), "Tensor | None": None, "Sequence[int]": (1,)}
    return {
        each.name: values.get(each.annotation, 1)
        for each in parameters(path)
        if is_required(each) and each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }


def test_the_declarations_cover_the_package():
    declared = {name for form in FORMS for name in spellings(*form)}
    assert {"add", "clip_", "Tensor.add_", "Tensor.nelement", "Tensor.view", "fft.rfft"} < declared
    assert [name for name in declared if not callable(member(name))] == []


def test_a_function_its_method_and_its_aliases_are_one_object():
    assert SAME["cat"] == [inspect.unwrap(nt.concat)] * 3
    assert [path for path, members in SAME.items() if len(set(members)) > 1] == []


@pytest.mark.parametrize("wrong", [[1.0], "1"], ids=["list", "str"])
def test_a_tensor_parameter_refuses_anything_else_by_name(wrong):
    refusing = [
        (path, each.name)
        for path in FIRST_NAMES
        for each in list(parameters(path))[path.startswith("Tensor.") :]
        if each.annotation in ("Tensor", "Tensor | None")
        and each.name != "out"
        and each.kind is not each.VAR_POSITIONAL
    ]
    assert {("sum", "input"), ("Tensor.scatter_", "index"), ("stft", "window")} < set(refusing)
    for path, name in refusing:
        message = f"{path.rpartition('.')[2]}(): argument '{name}' must be Tensor, not "
        with pytest.raises(TypeError, match=f"^{re.escape(message)}{type(wrong).__name__}$"):
            member(path)(**required_arguments(path) | {name: wrong})


def test_an_operator_leaves_a_foreign_operand_its_turn():
    names = [each.forms["operator"] for each in DECLARED.values() if "operator" in each.forms]
    for name in set(names) - {"neg", "abs", "invert"}:
        assert member(f"Tensor.__{name}__")(nt.ones(1), object()) is NotImplemented, name

"""The API reference is what the code generates. It covers the extras, and so needs them."""

from tools import reference


def test_the_reference_is_current():
    assert reference.TARGET.read_text() == reference.page(), "run python tools/reference.py"

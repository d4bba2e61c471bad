"""Large tensors: every case, by every contender, beside a plain copy of as many bytes."""

from functools import lru_cache

import pytest

from numbatensor._bench import CASES
from numbatensor._bench.case import COPY, NUMPY, OURS, TORCH, as_array, plain_copy
from numbatensor._bench.quick import rounds_for

from .conftest import CONTENDERS


@lru_cache(1)
def prepared(position):
    """A case's inputs, the result to expect (a peer's, if any can do it) and that result's size."""
    case = CASES[position]
    peer = TORCH if TORCH in CONTENDERS else NUMPY if case.numpy else OURS
    expected = case.call(peer, [make() for make in case.inputs])()
    return [make() for make in case.inputs], as_array(expected), expected.nbytes


@pytest.mark.parametrize(
    ("position", "contender"),
    [
        pytest.param(position, contender, id=f"{case.family}: {case.name}: {contender}")
        for position, case in enumerate(CASES)
        for contender in (OURS, COPY, *CONTENDERS[1:])
        if (contender != NUMPY or case.numpy) and (contender != COPY or case.moves)
    ],
)
def test_kernel(measure, position, contender):
    case = CASES[position]
    arrays, expected, nbytes = prepared(position)
    function = plain_copy(nbytes) if contender == COPY else case.call(contender, arrays)
    result = measure(case.family, case.name, contender, function, rounds=rounds_for(function))
    if contender == COPY:
        assert result.numpy().all()
    else:
        case.check(result, expected)

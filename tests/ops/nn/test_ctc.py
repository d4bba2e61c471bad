"""The CTC loss, against a sum over every path."""

import itertools
import math

import numpy as np
import pytest

import numbatensor as nt
from numbatensor.nn import functional as F

from ...forms import check_op

PROBS = np.float32([[0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.4, 0.4, 0.2], [0.2, 0.1, 0.7]])
LOGS = np.log(PROBS)[:, None].repeat(3, 1)


def by_enumeration(target, steps):
    total = 0
    for path in itertools.product(range(3), repeat=steps):
        if [label for label, _ in itertools.groupby(path) if label] == target:
            total += PROBS[range(steps), path].prod()
    return -math.log(total)


def test_padded_and_joined_targets():
    expected = [by_enumeration([1, 1], 4), by_enumeration([], 2), by_enumeration([2, 1], 3)]
    padded, lengths = np.int64([[1, 1], [9, 9], [2, 1]]), ((4, 2, 3), np.int64([2, 0, 2]))
    check_op("nn.functional.ctc_loss", LOGS, padded, *lengths, reduction="none", gives=expected)
    mean = np.mean(np.divide(expected, [2, 1, 2])).item()
    check_op("ctc_loss", LOGS, np.int64([1, 1, 2, 1]), *lengths, gives=mean)


def test_a_target_that_is_too_long_costs_infinity_or_nothing():
    arguments = nt.tensor(LOGS[:, 0]), nt.tensor([1, 1]), [2], [2]
    assert F.ctc_loss(*arguments).item() == math.inf
    assert F.ctc_loss(*arguments, zero_infinity=True).item() == 0


def test_bad_lengths_and_labels():
    logs = nt.tensor(LOGS[:, 0])
    with pytest.raises(RuntimeError, match="input_lengths must be 1 numbers from 0 to 4"):
        F.ctc_loss(logs, nt.tensor([1]), [5], [1])
    with pytest.raises(RuntimeError, match="targets must be from 0 to 2"):
        F.ctc_loss(logs, nt.tensor([3]), [4], [1])

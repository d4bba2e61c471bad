"""Numeric limits and constants."""

import math

import numpy as np
import pytest

import numbatensor as nt


@pytest.mark.parametrize("name", ["float16", "float32", "float64", "complex64"])
def test_finfo(name):
    ours, theirs = nt.finfo(getattr(nt, name)), np.finfo(name)
    for field in ("bits", "eps", "max", "min", "tiny", "smallest_normal"):
        assert getattr(ours, field) == float(getattr(theirs, field)), field


@pytest.mark.parametrize("name", ["uint8", "int8", "int32", "int64", "uint64"])
def test_iinfo(name):
    ours, theirs = nt.iinfo(getattr(nt, name)), np.iinfo(name)
    assert (ours.bits, ours.min, ours.max) == (theirs.bits, theirs.min, theirs.max)


def test_constants():
    assert (nt.pi, nt.inf, math.isnan(nt.nan)) == (math.pi, math.inf, True)

"""Kernels register themselves, and rows of the tables need no kernel of their own."""

import pytest

from numbatensor import _warmup
from numbatensor._backends.cpu import kernel
from numbatensor._core import dtypes
from numbatensor._jit import registry


def test_a_function_that_does_not_register_cannot_be_compiled():
    with pytest.raises(LookupError, match="the warm-up would miss it"):
        _ = kernel("movement.contiguous_copy", "stream_bytes").address


def test_every_registered_kernel_has_a_variant_in_the_full_warmup():
    kernels = _warmup.kernels("cpu", [(_warmup.op_names(), dtypes.ALL)])
    registered = {name for name in registry._registry if ".cuda." not in name[0]}
    for_scripts = {("numbatensor._backends.cpu.chains.tasks", "chain")}  # only `--run` meets one
    assert {each[:2] for each in kernels} == registered - for_scripts
    assert len({each.symbol for each in kernels}) == len(kernels)


def test_kernels_of_one_name_in_two_modules_have_two_symbols():
    assert kernel("family.one", "step", 4).symbol != kernel("family.other", "step", 4).symbol

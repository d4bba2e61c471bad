"""The tests that take the fixture `torch`, on PyTorch itself."""

import inspect

import pytest
import torch as pytorch

from ..data import test_datasets, test_loader
from ..nn import (
    test_distributions,
    test_init,
    test_module,
    test_module_protocol,
    test_module_state,
    test_module_utils,
    test_pytree,
)
from ..ops.manipulation import test_views
from ..ops.nn import test_sequences
from ..ops.sparse import test_coo
from ..ops.storage import test_classes, test_processes
from ..ops.tensor import test_inspection, test_modes, test_storage, test_values
from ..tensor import test_subclass_state, test_subclasses

pytestmark = pytest.mark.filterwarnings("ignore:TypedStorage is", "ignore:Sparse invariant checks")

for module in (
    test_classes,
    test_coo,
    test_inspection,
    test_processes,
    test_storage,
    test_values,
    test_views,
    test_datasets,
    test_distributions,
    test_init,
    test_loader,
    test_modes,
    test_module,
    test_module_protocol,
    test_module_state,
    test_module_utils,
    test_pytree,
    test_sequences,
    test_subclass_state,
    test_subclasses,
):
    for name, test in vars(module).items():
        if name.startswith("test_") and "torch" in inspect.signature(test).parameters:
            globals()[name] = test


@pytest.fixture
def torch():
    return pytorch

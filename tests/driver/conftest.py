"""The real numba-cuda, over a stand-in for the driver that has two GPUs and runs no kernel."""

import atexit
import os
import shutil
import tempfile

import pytest

import numbatensor as nt
from numbatensor._backends.cuda.runtime import toolkit

from . import stand_in

# Numba looks for the driver as it is imported, which is too early for a fixture.
_folder = tempfile.mkdtemp()
atexit.register(shutil.rmtree, _folder)
os.environ.update(stand_in.build(_folder), STAND_IN_GPUS="80 90")
_loaded = stand_in.StandIn(_folder)
assert toolkit.state() == "Stand-in 80; Stand-in 90", "run this folder by itself, unsimulated"


@pytest.fixture(autouse=True)
def driver():
    _loaded.calls()
    yield _loaded
    nt.cuda.set_device(0)

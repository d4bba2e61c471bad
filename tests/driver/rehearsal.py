"""A pytest plugin that runs the GPU's tests over the stand-in driver, with `STAND_IN_SHARED` set.

Each launch goes to the real compiler and launcher, which leaves its kernel in the disk cache. Then
the same kernel, compiled for the CPU, does the work, so the tests take the paths that they will
take on a GPU.
"""

import threading
from functools import cache

import pytest

from numbatensor._backends.cuda.backend import CudaBackend
from numbatensor._backends.cuda.runtime import loader

from ..cuda.on_cpu import launch_compiled

NEED_A_GPU = {
    "test_a_tensor_passes_into_a_users_kernel",
    "test_threads_build_kernels_while_others_launch",  # in another process
}
_one_at_a_time = threading.Lock()


@cache
def _with_one_thread(kernel):
    if kernel.function == "transpose":
        width, _, indexing = kernel.constants
        kernel = kernel._replace(constants=(width, 1, indexing))
    return loader.build(kernel)[0]


def pytest_configure():
    launch = CudaBackend.run

    def launch_and_compute(backend, kernel, threads, *args):
        launch(backend, kernel, threads, *args)
        with _one_at_a_time:
            launch_compiled(backend.driver, _with_one_thread(kernel), 1, *args)

    CudaBackend.run = launch_and_compute


def pytest_runtest_setup(item):
    if item.name in NEED_A_GPU:
        pytest.skip("the stand-in cannot execute its kernels")

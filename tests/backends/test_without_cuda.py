"""Without the extra, or without a GPU."""

import pytest

import numbatensor as nt

from ..support import run_python

ASKING = """
    import sys, pytest
    {}
    import numbatensor as nt
    assert "numba" not in sys.modules
    assert not (nt.cuda.is_available() or nt.cuda.device_count() or nt.cuda.memory_allocated())
    nt.cuda.empty_cache()
    x = nt.ones(2)
    assert not isinstance(x, nt.cuda.FloatTensor)
    for ask in x.cuda, nt.cuda.FloatTensor, nt.cuda.synchronize, lambda: nt.ones(1, device="cuda"):
        with pytest.raises(RuntimeError, match="CUDA is not available") as caught:
            ask()
    with pytest.raises(BufferError, match="CUDA is not available"):
        x.__dlpack__(dl_device=(2, 0))
    print(caught.value)
"""


@pytest.mark.parametrize("hide", ["sys.modules['numba_cuda'] = None", ""])
def test_asking_for_the_device_says_what_is_missing(hide):
    message = run_python(ASKING.format(hide), CUDA_VISIBLE_DEVICES="", NUMBA_ENABLE_CUDASIM=0)
    causes = ["not installed"] if hide else ["not installed", "NVIDIA driver"]
    assert any(cause in message for cause in causes)


def test_a_missing_driver_is_found_out_without_importing_numba():
    code = """
        import ctypes, os, sys, numbatensor as nt
        for name in ("NUMBA_CUDA_DRIVER", "NUMBA_ENABLE_CUDASIM"):
            os.environ.pop(name, None)
        def no_library(name):
            raise OSError(f"{name} is not there")
        ctypes.CDLL = no_library
        print(nt.cuda.is_available(), "numba" in sys.modules)
    """
    assert run_python(code).strip() == "False False"


def test_questions_about_devices_need_none():
    assert nt.cuda.is_available() == (nt.cuda.device_count() > 0)
    nt.cuda.empty_cache()
    assert nt.cuda.memory_allocated() == 0

"""`is_available` is True only where a kernel can run, and `info` says why not."""

import pytest

from ..support import run_python

ASKING = """
    import numbatensor as nt
    from numbatensor._cli import main
    try:
        nt.empty(1, device="cuda")
    except RuntimeError as error:
        print(nt.cuda.is_available(), nt.cuda.device_count(), error)
    main(["info"])
"""


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"STAND_IN_GPUS": "70"}, "capability 7.0, and the installed compiler needs 7.5"),
        ({"STAND_IN_VERSION": "12080"}, "CUDA 12.8, and the installed compiler needs CUDA 13"),
        ({"STAND_IN_GPUS": ""}, "CUDA_ERROR_NO_DEVICE"),
    ],
)
def test_a_machine_that_cannot_run_a_kernel(settings, reason):
    asked, info = run_python(ASKING, **settings).split("\n", 1)
    assert asked.startswith("False 0 CUDA is not available")
    assert reason in asked
    assert reason in info


def test_an_old_card_does_not_hide_a_newer_one():
    code = ASKING + "    print(nt.empty(1, device='cuda:1').device)"
    asked, *_, device = run_python(code, STAND_IN_GPUS="61 75").splitlines()
    assert asked.startswith("True 2 cuda:0 (Stand-in 61) has compute capability 6.1")
    assert device == "cuda:1"


def test_a_child_that_is_forked_before_or_after_cuda_is_used():
    code = """
        import os, pytest, numbatensor as nt
        from numbatensor._cli import main
        from numba import cuda

        def in_a_child(check):
            if not os.fork():
                try:
                    check()
                    print("passed", flush=True)
                finally:
                    os._exit(0)
            os.wait()

        def works():
            assert nt.arange(3).cuda().tolist() == [0, 1, 2]

        def says_why(*uses):
            assert not (nt.cuda.is_available() or nt.cuda.device_count())
            nt.cuda.empty_cache()
            for use in (*uses, nt.ones(1).cuda, nt.cuda.synchronize):
                with pytest.raises(RuntimeError, match="forked after CUDA was started"):
                    use()
            assert (nt.ones(2) + 1).tolist() == [2, 2]

        in_a_child(works)
        cuda.to_device(nt.ones(1).numpy())
        in_a_child(says_why)
        x = nt.arange(3).cuda()
        in_a_child(lambda: (says_why(x.cpu, x.clone), main(["info"])))
        assert x.tolist() == [0, 1, 2]
    """
    printed = run_python(code)
    assert printed.count("passed") == 3
    assert "not available: this process was forked" in printed

"""Each example program gives what it gives on PyTorch."""

import pytest

from .. import programs
from ..support import run_python


@pytest.mark.parametrize("name", programs.NAMES)
def test_both_libraries_agree(name, tmp_path):
    ours, theirs = (programs.load(name, library) for library in ("numbatensor", "torch"))
    given = programs.inputs(theirs, tmp_path / "theirs")
    # The files are shared: the last digit of a random normal number is not.
    own = (*given[:2], tmp_path) if name == "convert" else programs.inputs(ours, tmp_path / "ours")
    programs.assert_agree(ours.run(*own), theirs.run(*given))


def test_conversion_needs_far_less_memory_than_the_checkpoint(tmp_path):
    paths, layers, _ = programs.load("convert", "numbatensor").inputs(tmp_path, layers=32)
    code = f"""
        import re, pathlib
        from examples import convert

        def peak():
            return int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) << 10

        paths, folder = {list(map(str, paths))}, pathlib.Path({str(tmp_path)!r})
        convert.torch.ones(1 << 20).bfloat16().half()
        before = peak()
        convert.run(paths, {layers}, folder)
        print(peak() - before)
    """
    run_python(code)  # so that the second run has no kernel to compile
    assert int(run_python(code)) < sum(path.stat().st_size for path in paths) / 5

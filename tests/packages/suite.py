"""Run other people's packages on PyTorch and on numbatensor, and compare.

`python -m tests.packages.suite [REGEX]` also times each call; without a pattern it then renews the
table in `docs/packages.md`.
"""

import hashlib
import os
import pickle
import re
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from ..support import ROOT
from .cases import CASES

HERE = Path(__file__).parent
WORKER = "-m", "tests.packages.worker"
PAGE = ROOT / "docs/packages.md"
REQUIREMENTS = HERE / "requirements.txt"
VERSIONS = dict(re.findall(r"^([\w-]+)==(.+)", REQUIREMENTS.read_text(), re.MULTILINE))
SETTINGS = {
    "HF_HUB_OFFLINE": "1",
    "YOLO_OFFLINE": "1",
    "YOLO_AUTOINSTALL": "0",
    # A warm allocator, as PyTorch has in a server that has run for a while.
    "MALLOC_TOP_PAD_": "268435456",
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": "4294967296",
}
TOLERANCE = 1e-4
"""Of the largest magnitude in a floating-point result."""
STRAY = 1e-3
"""The share of elements that may lie across a threshold: a rounding, a tie, a mask's edge."""


def installed():
    """The folder that holds the packages, which is filled on first use."""
    key = hashlib.sha256(REQUIREMENTS.read_bytes() + sys.version.encode()).hexdigest()[:12]
    folder = Path.home() / ".cache/numbatensor-packages" / key
    if not (folder / "complete").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--upgrade"]
        subprocess.run([*pip, "--target", folder, "-r", REQUIREMENTS], check=True)
        for binary in folder.glob("torchaudio/lib/*.so"):  # they do not load beside a CPU build
            binary.unlink()
        (folder / "complete").touch()
    return folder


def environment():
    path = filter(None, [str(installed()), os.environ.get("PYTHONPATH")])
    return os.environ | SETTINGS | {"PYTHONPATH": os.pathsep.join(path)}


def outcomes(indices, standing_in, seconds=0):
    with tempfile.TemporaryDirectory() as scratch:
        launcher = [sys.executable, *["-m", "numbatensor", "run"] * standing_in, *WORKER]
        command = [*launcher, f"{scratch}/results", str(seconds), *map(str, indices)]
        subprocess.run(
            command, env=environment() | {"YOLO_CONFIG_DIR": scratch}, cwd=ROOT, check=True
        )
        version, found = pickle.loads(Path(scratch, "results").read_bytes())
    assert version.endswith("+numbatensor") == standing_in
    return found


def difference(ours, theirs):
    """What is wrong with a result, or None."""
    if isinstance(theirs, np.ndarray):
        if ours.shape != theirs.shape:
            return f"the shape is {ours.shape}, not {theirs.shape}"
        scale = abs(theirs[np.isfinite(theirs)].astype(complex)).max(initial=0)
        allowed = TOLERANCE * scale * (theirs.dtype.kind in "fc")
        wrong = ~np.isclose(ours, theirs, 0, allowed, equal_nan=True)
        is_stray = wrong.sum() <= STRAY * wrong.size
        return None if is_stray else f"{wrong.sum()} of {wrong.size} elements differ"
    if isinstance(theirs, dict) and isinstance(ours, dict) and list(ours) == list(theirs):
        return difference(list(ours.values()), list(theirs.values()))
    if isinstance(theirs, list) and isinstance(ours, list) and len(ours) == len(theirs):
        return next(filter(None, map(difference, ours, theirs)), None)
    return None if ours == theirs else f"{ours!r:.200} is not {theirs!r:.200}"


def verdict(ours, theirs):
    assert "error" not in theirs, theirs["error"]
    return ours.get("error") or difference(ours["result"], theirs["result"])


def table(faults, ratios):
    def row(package, version, area, indices):
        agreeing = sum(not faults[each] for each in indices)
        timed = [ratios[each] for each in indices if each in ratios]
        speeds = f"{geometric_mean(timed):.1f}x | {min(timed):.1f}x | {max(timed):.1f}x"
        return f"| {package} | {version} | {area} | {agreeing} of {len(indices)} | {speeds} |"

    lines = ["| package | version | what runs | calls that agree | speed | worst | best |"]
    lines.append("| --- | --- | --- | ---: | ---: | ---: | ---: |")
    for (package, area), indices in groupby(faults, lambda each: CASES[each][:2]):
        lines.append(row(package, VERSIONS[package], area, list(indices)))
    return "\n".join([*lines, row("all", "", "", list(faults))])


def main(pattern=""):
    chosen = [
        k for k, case in enumerate(CASES) if re.search(pattern, " ".join(case[:2] + case[3:]))
    ]
    theirs, ours = outcomes(chosen, False, 0.1), outcomes(chosen, True, 0.1)
    faults, ratios = {each: verdict(ours[each], theirs[each]) for each in chosen}, {}
    for each in chosen:
        mine, other = ours[each].get("seconds"), theirs[each]["seconds"]
        if mine and other:
            ratios[each] = other / mine
            print(f"{other / mine:5.2f}x {mine * 1e3:8.3f} ms  {CASES[each].call[:90]}")
        if faults[each]:
            print(f"FAILED {CASES[each].call}: {faults[each]}")
    print(text := table(faults, ratios))
    if not pattern:
        between = r"(?s)(?<=<!-- packages -->\n).*?(?=\n<!-- end -->)"
        PAGE.write_text(re.sub(between, text, PAGE.read_text()))


if __name__ == "__main__":
    main(*sys.argv[1:])

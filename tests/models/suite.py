"""Run models on PyTorch and on numbatensor, and compare.

`python -m tests.models.suite` runs them all, and renews the tables in `docs/models.md`. With names
of models it runs just those.
"""

import pickle
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..packages.suite import environment
from ..support import ROOT
from .pretrained import MODELS

PAGE = ROOT / "docs/models.md"
SETTINGS = {"HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_PROGRESS_BARS": "1", "TORCHDYNAMO_DISABLE": "1"}
TOLERANCE = 1e-3
"""Of the largest magnitude in an output."""
NOT_COMPARED = "bfloat16"
"""Its tokens need only exist: in 8 bits of precision, a sum's order can change the likeliest."""


class Verdict(NamedTuple):
    """`errors` has each run's, as `error_of` gives it. It is empty if ours raised."""

    errors: dict[str, float]
    traceback: str = ""

    @property
    def worst(self):
        return max([error for run, error in self.errors.items() if run != NOT_COMPARED], default=0)

    @property
    def word(self):
        return "raises" if self.traceback else "agrees" if self.worst <= TOLERANCE else "differs"


def error_of(ours, theirs):
    """The greatest difference, as a share of its output's largest magnitude.

    It is infinite if anything but floats differs, such as a token, a label, a shape or a dtype.
    """
    if isinstance(theirs, dict) and isinstance(ours, dict) and list(ours) == list(theirs):
        return error_of(list(ours.values()), list(theirs.values()))
    if isinstance(theirs, list) and isinstance(ours, list) and len(ours) == len(theirs):
        return max(map(error_of, ours, theirs), default=0)
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    if ours.shape != theirs.shape or theirs.dtype.kind != "f":
        return 0 if np.array_equal(ours, theirs) else np.inf
    is_finite = np.isfinite(theirs)
    if not np.array_equal(ours[~is_finite], theirs[~is_finite], equal_nan=True):
        return np.inf
    difference = np.nan_to_num(abs(ours[is_finite] - theirs[is_finite]), nan=np.inf).max(initial=0)
    return float(difference and difference / abs(theirs[is_finite]).max())


def variables():
    return environment() | SETTINGS


def work(folder, names, standing_in):
    launcher = [sys.executable, *["-m", "numbatensor", "run"] * standing_in]
    command = [*launcher, "-m", "tests.models.worker", folder, *names]
    subprocess.run(command, env=variables(), cwd=ROOT, check=True)


def outcomes(folder, library):
    found = sorted(Path(folder).rglob(f"{library}.pickle"))
    return {x.parent.relative_to(folder).as_posix(): pickle.loads(x.read_bytes()) for x in found}


def verdict(ours, theirs):
    if "error" in ours:
        return Verdict({}, ours["error"])
    return Verdict({run: error_of(ours["results"][run], x) for run, x in theirs["results"].items()})


def compare(folder, names):
    """A verdict for each of these models that PyTorch runs."""
    work(folder, names, standing_in=False)
    theirs = {name: each for name, each in outcomes(folder, "pytorch").items() if "results" in each}
    work(folder, theirs, standing_in=True)
    ours = outcomes(folder, "numbatensor")
    return {name: verdict(ours[name], theirs[name]) for name in theirs}


def pretrained_table(verdicts):
    lines = ["| model | runs | result | largest error |", "| --- | --- | --- | ---: |"]
    for name in MODELS:
        found = verdicts[name]
        runs = ", ".join(found.errors)
        if found.errors.get(NOT_COMPARED):
            runs += " (other tokens)"
        lines.append(f"| {name} | {runs} | {found.word} | {found.worst:.0e} |")
    return lines


def architecture_table(verdicts):
    groups = {}
    for name, found in verdicts.items():
        if name not in MODELS:
            for group in name.rpartition("/")[0].replace("/", ", "), "all":
                groups.setdefault(group, Counter())[found.word] += 1
    groups["all"] = groups.pop("all")
    lines = ["| library and task | agree | raise | differ |", "| --- | ---: | ---: | ---: |"]
    row = "| {} | {agrees} | {raises} | {differs} |"
    zeros = {"agrees": 0, "raises": 0, "differs": 0}
    return lines + [row.format(group, **zeros | counts) for group, counts in groups.items()]


def renew(page, mark, lines):
    """Replace what a page has between `<!-- mark -->` and `<!-- end -->`."""
    between = rf"(?s)(?<=<!-- {mark} -->\n).*?(?=\n<!-- end -->)"
    page.write_text(re.sub(between, "\n".join(lines), page.read_text()))


def main(*names):
    with tempfile.TemporaryDirectory() as folder:
        verdicts = compare(folder, names or [*MODELS, "architectures"])
    for name, found in verdicts.items():
        print(f"{found.word:8} {found.worst:8.0e} {name}\n{found.traceback}".strip())
    if not names:
        renew(PAGE, "pretrained", pretrained_table(verdicts))
        renew(PAGE, "architectures", architecture_table(verdicts))


if __name__ == "__main__":
    main(*sys.argv[1:])

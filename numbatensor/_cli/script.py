"""`warmup --run`: run a script, and report the kernels that it used."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .._jit.journal import VARIABLE
from .._routes import tracing
from .._routes.needs import Needs
from .._warmup import WarmupReport


class Trial(NamedTuple):
    report: WarmupReport
    status: int
    transient: list[str]
    """The users' ops that cannot be cached."""
    needs: list[Needs]
    """What the ops that it called can need on other shapes, if its calls were traced."""


def warm_by_running(
    command: Sequence[str], variables: Mapping[str, str], stdout: Any, trace_calls: bool
) -> Trial:
    """Run a Python script, which caches what it uses."""
    start, report, transient = time.perf_counter(), WarmupReport(), []
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder, "journal")
        journal.touch()
        calls = Path(folder, "calls")
        calls.touch()
        environment = {**variables, VARIABLE: str(journal)}
        if trace_calls:
            environment[tracing.VARIABLE] = str(calls)
        status = subprocess.call([sys.executable, *command], env=environment, stdout=stdout)
        needs = tracing.read(calls)
        outcomes: dict[str, str] = {}
        for line in journal.read_text().splitlines():
            symbol, outcome = line.split()
            outcomes.setdefault(symbol, outcome)
    for symbol, outcome in outcomes.items():
        if outcome == "failed":
            report.failed[symbol] = "it could not be written to the cache"
        elif outcome == "transient":
            transient.append(symbol)
        else:
            getattr(report, outcome).append(symbol)
    report.seconds = time.perf_counter() - start
    return Trial(report, status, transient, needs)

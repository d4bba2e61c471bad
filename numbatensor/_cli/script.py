"""`warmup --run`: run a script, and report the kernels that it used."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._jit.kernel import JOURNAL
from .._warmup import WarmupReport


def warm_by_running(
    command: Sequence[str], variables: Mapping[str, str], stdout: Any = None
) -> tuple[WarmupReport, int]:
    """Run a Python script, which caches what it uses. The report, and the script's exit status."""
    start, report = time.perf_counter(), WarmupReport()
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder, "journal")
        journal.touch()
        environment = {**variables, JOURNAL: str(journal)}
        status = subprocess.call([sys.executable, *command], env=environment, stdout=stdout)
        outcomes: dict[str, str] = {}
        for line in journal.read_text().splitlines():
            symbol, outcome = line.split()
            outcomes.setdefault(symbol, outcome)
    for symbol, outcome in outcomes.items():
        if outcome == "failed":
            report.failed[symbol] = "it could not be written to the cache"
        else:
            getattr(report, outcome).append(symbol)
    report.seconds = time.perf_counter() - start
    return report, status

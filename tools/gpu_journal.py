"""A pytest plugin for `gpu.py`: it notes each test in a journal, and runs none that is there."""

import json
from collections import Counter
from pathlib import Path

import pytest

RESTART = 75
"""The exit status of a process whose CUDA context is ruined, as it is after a kernel's fault."""


def append(journal, **entry):
    with open(journal, "ab", buffering=0) as file:  # one write, since processes share the file
        file.write(json.dumps(entry).encode() + b"\n")


def outcomes(journal):
    """The entry of each test that is over. One that began twice and never ended has failed."""
    lines = Path(journal).read_text().split("\n")[:-1] if Path(journal).exists() else []
    entries = list(map(json.loads, lines))
    begun = Counter(entry["test"] for entry in entries if "outcome" not in entry)
    lost = {"outcome": "failed", "error": "it crashed or ran out of time twice", "figures": {}}
    found = {test: {"test": test, **lost} for test, times in begun.items() if times > 1}
    return found | {entry["test"]: entry for entry in entries if "outcome" in entry}


def pytest_addoption(parser):
    parser.addoption("--journal", required=True)
    parser.addoption("--share", nargs=2, type=int, metavar=("INDEX", "OF"), default=(0, 1))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    (index, count), over = config.getoption("share"), outcomes(config.getoption("journal"))
    items[:] = [item for item in items[index::count] if item.nodeid not in over]


_reports = []


def pytest_runtest_logreport(report):
    _reports.append(report)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    journal = item.config.getoption("journal")
    append(journal, test=item.nodeid)
    _reports.clear()
    result = yield
    worst = max(_reports, key=lambda report: (report.failed, report.skipped))
    append(
        journal,
        test=item.nodeid,
        outcome=worst.outcome,
        seconds=round(sum(report.duration for report in _reports), 3),
        error=worst.longreprtext,
        figures=dict(item.user_properties),
    )
    if worst.failed:
        import numbatensor

        try:
            numbatensor.cuda.synchronize()
        except RuntimeError as error:
            pytest.exit(str(error), RESTART)
    return result

"""Run the CUDA tests and then the benchmarks on a GPU, in parts, with no network and no set-up.

The machine needs only Numba, numba-cuda and pytest. Copy the checkout there, and repeat `run` while
its status is 3.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gpu_journal

ROOT = Path(__file__).resolve().parents[1]
TESTS, BENCHMARKS = "tests/cuda", "benchmarks/cuda"
FAILED, UNFINISHED = 1, 3

_PROBE = """
from numbatensor._backends.cuda.runtime import toolkit
toolkit.require()
print(toolkit.state())
"""


class Session:
    """Processes that run tests, and a journal that lets a later session resume."""

    def __init__(self, options, journal):
        self.deadline = time.monotonic() + 60 * options.minutes
        self.options = options
        self.journal = journal
        journal.parent.mkdir(parents=True, exist_ok=True)
        # No plugin is needed, and one that the machine happens to have may break the run.
        self.variables = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

    def _python(self, *args, **how):
        command = [sys.executable, *map(str, args)]
        return subprocess.run(command, cwd=ROOT, env=self.variables, **how)

    def device(self):
        """The GPU's name. Without one, the program ends with the reason."""
        probed = self._python("-c", _PROBE, capture_output=True, text=True)
        if probed.returncode:
            sys.exit(probed.stderr.strip().rpartition("\n")[2])
        return probed.stdout.strip()

    def finish(self, folder, jobs):
        """Run what is left of a folder's tests, and say whether there was time for all."""
        with ThreadPoolExecutor(jobs) as threads:
            shares = [(folder, "--share", index, jobs) for index in range(jobs)]
            return all(list(threads.map(self._work, shares)))

    def _work(self, arguments):
        command = "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", *arguments
        command += "-p", "tools.gpu_journal", f"--journal={self.journal}", "-k", self.options.k
        log = self.journal.with_suffix(".log")
        while True:
            self.journal.touch()
            size = self.journal.stat().st_size
            left = self.deadline - time.monotonic()
            try:
                with log.open("ab") as file:
                    status = self._python(
                        *command, stdout=file, stderr=file, timeout=left
                    ).returncode
            except subprocess.TimeoutExpired:
                return False
            if status in (0, 1, 5):  # passed, failed, nothing to run
                return True
            cut_short = status < 0 or status == gpu_journal.RESTART
            if not cut_short or self.journal.stat().st_size == size:
                sys.exit(f"pytest ended with status {status}; see {log}")

    def report(self, finished):
        """Print the outcomes so far, and give the exit status."""
        over = gpu_journal.outcomes(self.journal).values()
        for entry in over:
            if entry["outcome"] == "failed":
                print("FAILED", entry["test"])
        counts = Counter(entry["outcome"] for entry in over)
        print(*(f"{counts[each]} {each}," for each in ("passed", "failed", "skipped")), end=" ")
        print(f"in {self.journal}", *([] if finished else ["Unfinished: run it again."]), sep="\n")
        if not finished:
            return UNFINISHED
        return FAILED if counts["failed"] or not counts["passed"] else 0


def run(options):
    out = options.out.resolve()
    session = Session(options, out / "tests.jsonl")
    print("device:", session.device(), flush=True)
    # The benchmarks have the GPU to themselves.
    finished = session.finish(TESTS, options.jobs) and session.finish(BENCHMARKS, 1)
    over = gpu_journal.outcomes(session.journal).values()
    figures = [{"test": entry["test"], **entry["figures"]} for entry in over if entry["figures"]]
    (out / "figures.json").write_text(json.dumps(figures, indent=1) + "\n")
    print(f"{len(figures)} figures in {out / 'figures.json'}")
    return session.report(finished)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["run"], help="run the next part")
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "gpu", help="for the results")
    parser.add_argument("--minutes", type=float, default=9, help="when to stop this part")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 8))
    parser.add_argument("-k", default="", help="only the tests that match, as in pytest")
    options = parser.parse_args()
    if options.jobs < 1 or options.minutes <= 0:
        parser.error("--jobs and --minutes must be positive")
    return run(options)


if __name__ == "__main__":
    sys.exit(main())

"""Run the CUDA tests and then the benchmarks on a GPU, in parts, with no network and no set-up.

`prepare` needs no GPU. It rehearses both over the stand-in driver, which leaves their kernels in a
kit. Copy the checkout with its kit to the GPU's machine, and repeat `run` while its status is 3.
"""

import argparse
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
import tomllib
import venv
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import gpu_journal

ROOT = Path(__file__).resolve().parents[1]
TESTS, BENCHMARKS = "tests/cuda", "benchmarks/cuda"
FAILED, UNFINISHED = 1, 3

_PROBE = """
import sys
from numbatensor._jit import cache
from numbatensor._backends.cuda import backend
from numbatensor._backends.cuda.runtime import loader, toolkit
driver = backend.backend(0).driver
if problem := cache.trust_problem():
    sys.exit(f"the kit's kernels cannot be used: {problem}")
print(toolkit.state())
if toolkit.simulated():
    print("none")
else:
    name = loader.cache_name(loader.Kernel("", ""), driver).removeprefix("kernel..")
    print(f"{cache.fingerprint()}.{name}")
"""


class Session:
    """Processes that share a kit's kernels, and a journal that lets a later session resume."""

    def __init__(self, options, journal, python=sys.executable, **variables):
        self.deadline = options.minutes and time.monotonic() + 60 * options.minutes
        self.options, self.journal, self.python = options, journal, python
        journal.parent.mkdir(parents=True, exist_ok=True)
        self.variables = os.environ | variables
        self.variables["NUMBATENSOR_CACHE_DIR"] = str(options.kit / "kernels")
        self.variables["NUMBA_CPU_NAME"] = "generic"  # so that the kit suits any host's CPU

    def _python(self, *args, **how):
        return subprocess.run([self.python, *map(str, args)], cwd=ROOT, env=self.variables, **how)

    def probe(self):
        """The device, and the key of its kernels in the cache."""
        probed = self._python("-c", _PROBE, capture_output=True, text=True)
        if probed.returncode:
            sys.exit(probed.stderr.strip().rpartition("\n")[2])
        return probed.stdout.splitlines()

    def finish(self, folder, jobs, *flags):
        """Run what is left of a folder's tests, and say whether there was time for all."""
        with ThreadPoolExecutor(jobs) as threads:
            shares = [(folder, *flags, "--share", index, jobs) for index in range(jobs)]
            return all(list(threads.map(self._work, shares)))

    def _work(self, arguments):
        command = "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", *arguments
        command += "-p", "tools.gpu_journal", f"--journal={self.journal}", "-k", self.options.k
        log = self.journal.with_suffix(".log")
        while True:
            self.journal.touch()
            size, left = (
                self.journal.stat().st_size,
                self.deadline and self.deadline - time.monotonic(),
            )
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


def _packages(kit, version):
    return kit / "venv" / "lib" / f"python{version}" / "site-packages"


def _pack(kit, version):
    """Install this environment's versions of what a run needs, for another version of Python."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    pins = {each.name: each.version for each in metadata.distributions()}
    (kit / "pins.txt").write_text("".join(f"{name}=={pin}\n" for name, pin in pins.items()))
    command = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--upgrade",
        "--only-binary=:all:",
    ]
    command += ["--python-version", version, "--target", _packages(kit, version)]
    command += ["--constraint", kit / "pins.txt", "--no-warn-conflicts"]
    subprocess.run(command + project["dependencies"] + extras["test"] + extras["cuda"], check=True)


def _interpreter(kit):
    """This Python with the kit's packages before its own, which supply PyTorch and CuPy."""
    packages = _packages(kit, sysconfig.get_python_version())
    if not packages.is_dir():
        return sys.executable
    for link in kit.glob("venv/bin/python*"):  # perhaps to another machine's Python
        link.unlink()
    venv.create(kit / "venv", symlinks=True)
    (packages / "host.pth").write_text("\n".join(sys.path[1:]))
    return kit / "venv" / "bin" / "python"


def prepare(options):
    sys.path.insert(0, str(ROOT))
    from tests.driver import stand_in

    options.kit.mkdir(parents=True, exist_ok=True)
    if options.python:
        _pack(options.kit, options.python)
    with tempfile.TemporaryDirectory() as folder:
        driver = stand_in.build(folder)
        driver.update(STAND_IN_GPUS=str(options.capability), STAND_IN_SHARED="1")
        session = Session(options, options.kit / "rehearsal", **driver, NUMBA_ENABLE_CUDASIM="0")
        _, key = session.probe()
        session.journal = options.kit / f"{key}.jsonl"  # other code or another GPU starts afresh
        flags = "-p", "tests.driver.rehearsal", "--benchmark-disable"
        stages = (session.finish(each, options.jobs, *flags) for each in (TESTS, BENCHMARKS))
        return session.report(all(stages))


def run(options):
    out = options.out or options.kit / "results"
    session = Session(options, out / "tests.jsonl", _interpreter(options.kit))
    device, key = session.probe()
    print("device:", device, flush=True)
    if not (options.kit / f"{key}.jsonl").exists():
        print(f"The kit has no kernels for this code, GPU and packages ({key}).", flush=True)
    # The benchmarks have the GPU to themselves.
    finished = session.finish(TESTS, options.jobs) and session.finish(BENCHMARKS, 1)
    over = gpu_journal.outcomes(session.journal).values()
    figures = [{"test": entry["test"], **entry["figures"]} for entry in over if entry["figures"]]
    (out / "figures.json").write_text(json.dumps(figures, indent=1) + "\n")
    print(f"{len(figures)} figures in {out / 'figures.json'}")
    return session.report(finished)


def main():
    def folder(name):
        return Path(name).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    preparing = commands.add_parser("prepare", help="make the kit, on any Linux machine")
    preparing.add_argument("--capability", type=int, default=90, help="the GPU's: 90 is an H100")
    preparing.add_argument("--python", metavar="3.X", help="pack the packages too, for this Python")
    running = commands.add_parser("run", help="run the next part, on the GPU's machine")
    running.add_argument("--out", type=folder, help="for the results (default: KIT/results)")
    for each, command, minutes in (preparing, prepare, None), (running, run, 9):
        each.add_argument("--kit", type=folder, default=ROOT / "build" / "gpu")
        each.add_argument("--minutes", type=float, default=minutes, help="when to stop this part")
        each.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 8))
        each.add_argument("-k", default="", help="only the tests that match, as in pytest")
        each.set_defaults(command=command)
    options = parser.parse_args()
    if options.jobs < 1 or (options.minutes is not None and options.minutes <= 0):
        parser.error("--jobs and --minutes must be positive")
    return options.command(options)


if __name__ == "__main__":
    sys.exit(main())

"""How a script that `warmup --run` or `freeze --run` has started tells of the kernels it uses."""

import os
from contextlib import suppress

VARIABLE = "_NUMBATENSOR_JOURNAL"
"""It names a file, to which each process adds a line for each kernel."""


def note(name: str, outcome: str) -> None:
    if path := os.environ.get(VARIABLE):
        with suppress(OSError), open(path, "a") as journal:
            journal.write(f"{name} {outcome}\n")

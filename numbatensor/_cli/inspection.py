"""`numbatensor inspect`: what a file holds."""

from argparse import Namespace

from ..safetensors import load_file
from .commands import Outcome


def inspect(args: Namespace) -> Outcome:
    """List the tensors in a file, without reading their data."""
    try:
        found = load_file(args.file)
    except ValueError as error:  # the file is at fault, and not the command line
        raise RuntimeError(error) from None
    rows = [
        {"name": name, "dtype": each.dtype._name, "shape": [*each.shape], "bytes": each.nbytes}
        for name, each in found.items()
    ]
    return Outcome({"tensors": rows}, "\n".join("  ".join(map(str, row.values())) for row in rows))

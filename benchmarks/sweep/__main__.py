"""Time every op that computes something beside PyTorch, on shapes drawn from a seed."""

import argparse
import json
import re
import sys
import warnings
from pathlib import Path

from numbatensor._bench import allocator

from .calls import CALLS
from .cases import LIBRARIES, Case, sizes_of, timed
from .operands import SIZES
from .summary import LOSS, by_family_and_size, losses


def arguments():
    parser = argparse.ArgumentParser("python -m benchmarks.sweep", description=__doc__)
    add = parser.add_argument
    add("pattern", nargs="?", default="", help="only the calls in which this regex is found")
    add("--everyday", action="store_true", help="only the everyday calls")
    add("--family", default="", help="only the families in which this regex is found")
    add("--size", type=int, nargs="+", choices=SIZES, default=SIZES, help="only these sizes")
    add("--seed", type=int, nargs="+", default=[0], help="a shape is drawn from each (default: 0)")
    add("--under", type=float, default=LOSS, help=f"list the ratios under this (default: {LOSS})")
    add("--untimed", action="store_true", help="only compile the kernels and check the results")
    add("--threads", type=int, default=2, help="for each library (default: 2)")
    add("--json", type=Path, help="write every case's times here")
    options = parser.parse_args()
    options.calls = [
        call
        for call in CALLS
        if re.search(options.pattern, call.source) and re.search(options.family, call.family)
        if call.everyday >= options.everyday and set(sizes_of(call)) & set(options.size)
    ]
    if not options.calls:
        parser.error("no call matches")
    return options


def run(call, options):
    sizes = [size for size in sizes_of(call) if size in options.size]
    for seed in options.seed:
        cases = [Case(call, size, seed) for size in sizes]
        for case in cases:
            case.check()
        for case, seconds in zip(cases, [] if options.untimed else timed(cases)):
            about = {"family": call.family, "case": call.source, "everyday": call.everyday}
            yield about | {"size": case.size, "shapes": case.shapes, "seconds": seconds}


def show(head, rows):
    widths = [max(map(len, column)) for column in zip(head, *rows)]
    print()
    for first, *rest in (head, *rows) if rows else ():
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")


def main():
    options = arguments()
    warnings.simplefilter("ignore", UserWarning)  # PyTorch calls some of its ops beta
    if not allocator.keep_warm():
        print("This C library's allocator cannot be kept warm, which may slow PyTorch.")
    for library in LIBRARIES.values():
        library.set_num_threads(options.threads)
    results, wrong = [], 0
    for call in options.calls:
        try:
            results += run(call, options)
        except AssertionError as error:
            wrong += 1
            print(error, file=sys.stderr)
    if options.json:
        options.json.write_text(json.dumps({"sweep": results}))
    if results:
        print("A ratio is PyTorch's time over numbatensor's: above 1, numbatensor is faster.")
        show(*by_family_and_size(results))
        show(*losses(results, options.under))
    sys.exit(f"{wrong} calls gave wrong results" if wrong else 0)


if __name__ == "__main__":
    main()

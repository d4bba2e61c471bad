"""The `numbatensor` command."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._core import dtypes
from .._jit import levels
from .._version import __version__
from .._warmup import op_names
from . import commands, inspection

_NAMES: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}
_EXIT_CODES = (
    "exit status: 0 on success, 1 if the work failed, 2 for bad arguments, 130 after Ctrl-C"
)


class _Program(argparse.Action):
    """It collects the words that Python will get, `-m` among them."""

    def __call__(self, parser: Any, namespace: Any, words: Any, option: str | None = None) -> None:
        namespace.program = [*namespace.program, *filter(None, [option]), *words]


def _add_selection(parser: argparse.ArgumentParser, run: str, as_torch: str) -> None:
    parser.add_argument(
        "--ops", **_NAMES, help=f"only these: any functions or methods, or {', '.join(op_names())}"
    )
    parser.add_argument("--dtypes", **_NAMES, help=f"only these, of: {', '.join(dtypes.BY_NAME)}")
    parser.add_argument("--all", action="store_true", help="every op, for every dtype")
    parser.add_argument(
        "--run", nargs=argparse.REMAINDER, help=f"SCRIPT [ARGS], last on the line: run it, {run}"
    )
    parser.add_argument("--as-torch", action="store_true", help=as_torch)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="numbatensor",
        description="Run programs on numbatensor, and prepare, inspect and measure it.",
        epilog=_EXIT_CODES,
    )
    parser.add_argument("--version", action="version", version=f"numbatensor {__version__}")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    chooser = parser.add_subparsers(required=True, metavar="command")

    def command(
        parent: "argparse._SubParsersAction[argparse.ArgumentParser]",
        name: str,
        run: commands.Command,
    ) -> argparse.ArgumentParser:
        summary = (run.__doc__ or "").partition("\n")[0]
        sub = parent.add_parser(name, help=summary, description=run.__doc__, epilog=_EXIT_CODES)
        sub.add_argument(
            "--json",
            action="store_true",
            default=argparse.SUPPRESS,
            help="print the result as JSON",
        )
        sub.set_defaults(command=run, parser=sub)
        return sub

    warmup = command(chooser, "warmup", commands.warmup)
    _add_selection(warmup, "and cache exactly what it uses", "run that script as `run` does")
    warmup.add_argument("--device", help="cpu (the default), cuda or cuda:N")
    warmup.add_argument(
        "--check", action="store_true", help="compile nothing; fail if any is missing"
    )
    freeze = command(chooser, "freeze", commands.freeze)
    freeze.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write it")
    _add_selection(
        freeze,
        "and add the ops it calls",
        "also write the stand-in wheel named torch, and run that script as `run` does",
    )
    freeze.add_argument(
        "--cpu",
        **_NAMES,
        help=f"the levels of CPU to serve, of: {', '.join(levels.ALL)}, native "
        f"(by default {' and '.join(levels.COMMON)})",
    )
    for name, action in ("run", commands.run), ("check", commands.check):
        runner = command(chooser, name, action)
        rest = {"nargs": argparse.REMAINDER, "action": _Program, "dest": "program", "default": []}
        runner.add_argument("-m", **rest, help="MODULE [ARGS], in place of a script")  # type: ignore[arg-type]
        runner.add_argument(**rest, metavar="SCRIPT [ARGS]")  # type: ignore[arg-type]
    wheel = command(chooser, "stand-in", commands.stand_in)
    wheel.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write it")
    listing = command(chooser, "inspect", inspection.inspect)
    listing.add_argument("file", metavar="FILE", help="a checkpoint, safetensors or a shard index")
    command(chooser, "info", commands.info)
    cache = chooser.add_parser("cache", help="Manage the kernel cache.")
    command(cache.add_subparsers(required=True, metavar="action"), "clear", commands.clear_cache)
    command(chooser, "bench", commands.bench)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        outcome = args.command(args)
    except KeyboardInterrupt:
        return 130
    except ValueError as error:
        if args.json:
            print(json.dumps({"error": str(error)}))
        args.parser.error(str(error))
    except (OSError, RuntimeError) as error:
        outcome = commands.Outcome({"error": str(error)}, "", ok=False)
        print(f"numbatensor: {error}", file=sys.stderr)
    if args.json or outcome.text:
        print(json.dumps(outcome.data, indent=2) if args.json else outcome.text)
    return 0 if outcome.ok else 1

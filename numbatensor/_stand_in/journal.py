"""What a program tells `numbatensor check`: the names that it missed, and failures that are ours.

The journal has a line of JSON for each: its kind, what it was, and the place in the program.
"""

import json
import os
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NoReturn

from . import JOURNAL, catalog

_PACKAGE = str(Path(__file__).parents[1]) + os.sep
_NOT_CALLERS = _PACKAGE, os.path.join(os.path.dirname(os.__file__), "contextlib.py")
_BAD_CALL = re.compile(r"([\w.]+)\(\) (?:got|takes|missing) ")
"""How Python starts the message for arguments that do not fit a function."""
_MONITORING_TOOL = 4
"""An id of `sys.monitoring` that is not set aside for debuggers, coverage or profilers."""


def add(kind: Literal["missing", "failed"], what: str, stack: list[traceback.FrameSummary]) -> str:
    """Write a line if `check` is watching. It gives the stack's last place that is not ours."""
    callers = [each for each in stack if not each.filename.startswith(_NOT_CALLERS)] or stack
    place = f"{callers[-1].filename}, line {callers[-1].lineno}"
    if journal := os.environ.get(JOURNAL):
        with open(journal, "a", encoding="utf-8") as file:
            file.write(json.dumps([kind, what, place]) + "\n")
    return place


def watch_failures() -> None:
    """Have an error that ends the program be written down, if it or one of its causes is ours."""
    report = sys.excepthook

    def on_failure(of: type[BaseException], error: BaseException, frames: Any) -> None:
        _add_faults(error)
        report(of, error, frames)

    sys.excepthook = on_failure
    _watch_exits()


def _watch_exits() -> None:
    """Commands often catch an error and exit, which `sys.excepthook` never hears of."""

    def on_raise(code: object, offset: int, error: BaseException) -> None:
        if isinstance(error, SystemExit) and error.code:
            _add_faults(error.__cause__ or error.__context__)

    def on_exit(status: Any = None, /) -> NoReturn:
        if status:
            _add_faults(sys.exc_info()[1])
        leave(status)

    monitoring: Any = getattr(sys, "monitoring", None)
    if monitoring and monitoring.get_tool(_MONITORING_TOOL) is None:
        monitoring.use_tool_id(_MONITORING_TOOL, "numbatensor check")
        monitoring.register_callback(_MONITORING_TOOL, monitoring.events.RAISE, on_raise)
        monitoring.set_events(_MONITORING_TOOL, monitoring.events.RAISE)
    else:  # Python 3.11 shows only the calls of `sys.exit`, and no `raise SystemExit`
        leave, sys.exit = sys.exit, on_exit


def _add_faults(error: BaseException | None) -> None:
    for cause in _causes(error):
        stack = traceback.extract_tb(cause.__traceback__)
        if stack and (what := _our_fault(cause, stack)):
            add("failed", what, stack)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """An error and those behind it, since packages often raise their own in place of ours."""
    seen = []
    while error is not None and error not in seen:
        seen.append(error)
        yield error
        error = error.__cause__ or error.__context__


def _our_fault(error: BaseException, stack: traceback.StackSummary) -> str | None:
    """The error as a line, if we raised it, or Python did for what one of our objects lacks."""
    text = f"{type(error).__name__}: {error}"
    if type(error).__name__ == "NotInNumbatensor":  # it was written down as missing
        return None
    if stack[-1].filename.startswith(_PACKAGE):
        return text
    if isinstance(error, AttributeError) and _is_ours(error.obj):
        return text
    if isinstance(error, ImportError) and (error.name or "").partition(".")[0] == "torch":
        return text
    if isinstance(error, TypeError) and (call := _BAD_CALL.match(str(error))):
        owners = "torch", "torch.nn", "torch.nn.functional", "torch.linalg", "torch.utils.data"
        is_torchs = any(call[1].partition(".")[0] in catalog.entries(each) for each in owners)
        return text if is_torchs else None
    # A package that tries several ways may only quote their tracebacks.
    quoted = re.search(rf'File "{re.escape(_PACKAGE)}.*\n(?: {{4}}.*\n)*(\S.*)', str(error))
    return quoted and quoted[1]


def _is_ours(value: object) -> bool:
    if isinstance(value, ModuleType):
        return catalog.is_module(value.__name__)
    of = value if isinstance(value, type) else type(value)
    return of.__module__.startswith("numbatensor")

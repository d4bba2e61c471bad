"""Join several launches into one, with temporary memory between them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..._primitives.spec import Spec
from ..interface import Launch


class Pass(NamedTuple):
    """A launch and the dense result that it writes. It must not fail: `chain` does not check."""

    launch: Launch
    out: Spec


def chain(passes: Sequence[Pass]) -> Launch:
    """`launch(count, out, input, *rest)`, in which each pass reads the result of the one before."""
    *earlier, last = passes
    if not earlier:
        return last.launch
    allocate = last.out.ttype.backend.allocate
    steps = [(launch, spec.numel, spec.numel * spec.width) for launch, spec in earlier]

    def launch_all(count: int, out: Any, input: Any, *rest: Any) -> object:
        for launch, numel, nbytes in steps:
            written = allocate(nbytes)
            launch(numel, written.address, input, *rest)
            input = written.address
            _being_read = written  # it must outlive the next allocation and launch
        return last.launch(count, out, input, *rest)

    return launch_all


def as_input(out: Spec) -> Spec:
    """The spec of one pass's result, in the place where the next pass finds it."""
    return Spec(out.ttype, out.layout, slot=1)

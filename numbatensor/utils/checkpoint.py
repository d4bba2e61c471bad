"""Checkpointing saves memory for a backward pass. Without one, the functions just run."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Any

__all__ = ["checkpoint", "checkpoint_sequential"]


def checkpoint(
    function: Callable[..., Any],
    *args: Any,
    use_reentrant: bool | None = None,
    preserve_rng_state: bool = True,
    context_fn: Callable[[], tuple[Any, Any]] | None = None,
    determinism_check: str = "default",
    debug: bool = False,
    early_stop: bool = True,
    **kwargs: Any,
) -> Any:
    """`function(*args, **kwargs)`, within the first of the two contexts that `context_fn` gives."""
    with nullcontext() if context_fn is None else context_fn()[0]:
        return function(*args, **kwargs)


def checkpoint_sequential(
    functions: Iterable[Callable[[Any], Any]],
    segments: int,
    input: Any,
    use_reentrant: bool | None = None,
    *,
    preserve_rng_state: bool = True,
) -> Any:
    """Call each function on the result of the one before."""
    for function in functions:
        input = function(input)
    return input

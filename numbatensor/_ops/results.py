"""Results that have several parts."""

from typing import Any, NamedTuple, TypeVar

from .._tensor.tensor import Tensor

Parts = TypeVar("Parts", bound=tuple[Tensor, ...])
NAMED: dict[str, type] = {}
"""The members of `return_types`."""


def _repr(self: Any) -> str:
    parts = ",\n".join(f"{name}={part!r}" for name, part in zip(self._fields, self))
    return f"torch.return_types.{type(self).__name__}(\n{parts})"


def named(parts: type[Parts], name: str) -> type[Parts]:
    """As in PyTorch, each function's results have a class of their own."""
    names = parts._fields  # type: ignore[attr-defined]
    fields = ", ".join(f"`{each}`" for each in names)
    members = {
        "__slots__": (),
        "__module__": "numbatensor.return_types",
        "__doc__": f"What `{name.replace('linalg_', 'linalg.')}` gives: {fields}.",
        "__repr__": _repr,
        "n_fields": len(names),
        "n_sequence_fields": len(names),
        "n_unnamed_fields": 0,
    }
    NAMED[name] = made = type(name, (parts,), members)
    return made


class Selected(NamedTuple):
    """Values, and the indices at which they were found."""

    values: Tensor
    indices: Tensor


Max, Min, Sort, Topk, Median = (
    named(Selected, name) for name in ("max", "min", "sort", "topk", "median")
)

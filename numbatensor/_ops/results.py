"""Results that have several parts."""

from typing import NamedTuple

from .._tensor.tensor import Tensor


class Selected(NamedTuple):
    """Values, and the indices at which they were found."""

    values: Tensor
    indices: Tensor

    def __repr__(self) -> str:
        name = f"torch.return_types.{type(self).__name__}"
        return f"{name}(\nvalues={self.values!r},\nindices={self.indices!r})"


def _selected_type(name: str) -> type[Selected]:
    """As in PyTorch, each function's results have a class of their own."""
    doc = f"The values that `{name}` gives, and their indices."
    members = {"__slots__": (), "__module__": "numbatensor.return_types", "__doc__": doc}
    return type(name, (Selected,), members)


Max, Min, Sort, Topk, Median = map(_selected_type, ("max", "min", "sort", "topk", "median"))

"""From ops and the dtypes of their operands to the rows, kernels and dtypes of all their routes."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import cache
from itertools import combinations
from typing import NamedTuple

from .._core import dtypes
from .._core.dtypes import dtype
from .._core.promotion import promote_types
from . import call_graph

FAMILIES = {
    "arange": ["_ops.creation.ranges.*"],
    "attention": ["_ops.nn.attention.*"],
    "bincount": ["_generated.*.hist*"],
    "cast": ["_generated.*.to"],
    "cat": ["_generated.*.stack"],
    "conv": ["_generated.*.conv*"],
    "copy": ["_generated.*.clone", "_generated.*.contiguous"],
    "fft": ["_ops.spectral.*"],
    "gather": ["_generated.*.index_select", "_generated.*.__getitem__"],
    "grid_sample": [],
    "interpolate": [],
    "matmul": [
        "_ops.linalg.products.*",
        "_ops.linalg.matrix_chains.*",
        "_generated.*.einsum",
        "_generated.*.linear",
    ],
    "nms": ["_ops.nn.suppression.*"],
    "normalisation": [
        "_generated.*.layer_norm",
        "_generated.*.rms_norm",
        "_ops.nn.channel_norms.*",
    ],
    "pool": ["_generated.*pool*"],
    "quantized": ["_ops.nn.quantized.*"],
    "random": ["_ops.random.*"],
    "scatter": ["_ops.indexing.scatter.*", "_generated.*.__setitem__"],
    "scatter_reduce": [],
    "solve": ["_ops.linalg.*"],
    "sort": ["_ops.sorting.*"],
    "where": [],
}
"""The names under which kernels register, besides those of rows and reductions. Each stands for
the public function of that name, and for the definitions that match its patterns."""

_WORKING_DTYPES = "uint8", "int32", "float32", "float64"
"""Those in which a route may keep indices, weights or sums, besides int64. Code that mentions any
other dtype only asks whether its operand has it."""
_PROMOTING = {*dtypes.ALL} - {*dtypes.FLOAT8, *dtypes.WIDE_UNSIGNED}


class Needs(NamedTuple):
    """Enough for every route of some ops."""

    names: frozenset[str]
    """Among them are those of the rows, of the reductions and of the kernels' modules."""
    dtypes: frozenset[dtype]


@cache
def public_functions() -> dict[str, list[str]]:
    """The definitions of each function, method and operator. `add` has `add_` and `__add__` too."""
    found = defaultdict(list)
    for definition in call_graph.definitions():
        if definition.startswith("_generated."):
            found[definition.rpartition(".")[2].strip("_")].append(definition)
    return dict(found)


@cache
def definitions_of(op: str) -> list[str]:
    """Where the calls of an op begin, by a name that `--ops` takes."""
    found = list(public_functions().get(op, ()))
    for pattern in FAMILIES.get(op, ()):
        found += [each for each in call_graph.definitions() if fnmatchcase(each, pattern)]
    return found


def of_op(op: str, operands: Collection[dtype]) -> Needs:
    """The needs of an op, by a name that `--ops` takes."""
    needs = of_definitions(definitions_of(op), operands)
    return needs._replace(names=needs.names | {op})


def of_definitions(definitions: Iterable[str], operands: Collection[dtype]) -> Needs:
    """The needs of some functions, by the dotted names that `call_graph` gives them."""
    reach = call_graph.reach(definitions)
    found = {dtypes.bool_, dtypes.int64, *operands}  # masks, indices and Python's integers
    found |= {promote_types(*pair) for pair in combinations(found & _PROMOTING, 2)}
    found |= {dtypes.BY_NAME[name] for name in _WORKING_DTYPES if name in reach.attributes}
    if "int{}" in reach.strings and any(of.itemsize == 2 for of in operands):
        found.add(dtypes.int16)  # `f"int{bits}"` names the integer that holds an operand's bits
    found |= {of._opmath for of in found}
    found |= {of.to_real() for of in found if of.is_complex}
    if "to_complex" in reach.attributes or any(of.is_complex for of in found):
        found |= {of.to_complex() for of in found if of in (dtypes.float32, dtypes.float64)}
    return Needs(reach.strings, frozenset(found))


def merge(needs: Iterable[Needs]) -> list[Needs]:
    """Join those that have the same dtypes, since it takes a while to list the kernels of each."""
    names: dict[frozenset[dtype], set[str]] = defaultdict(set)
    for each in needs:
        names[each.dtypes] |= each.names
    return [Needs(frozenset(found), of) for of, found in names.items()]

"""The steps of a trace, and the tree in which the traces of one kind share their first steps.

Each step but a guard leaves one word, an integer or an object's address, in a *register* of its
own. Register 0 holds zero, the planner's arguments come next, and then the steps in their order.
"""

from enum import IntEnum
from itertools import starmap
from struct import Struct
from typing import Any, NamedTuple

from ..._core import caches
from .parts import is_same

MOST_ARGUMENTS = 27
"""Enough for a `cat` of a dozen tensors. The length of a longer list is seldom the same twice."""
MOST_STEPS = 1500
"""Attention takes about 500. A much longer trace is a loop over some size."""
LIMIT = 1 << 62
"""Every traced integer is smaller than this, or the replay stops. So no sum overflows."""
_KEPT_BYTES_PER_STEP = 200


class Operation(IntEnum):
    # Guards. Each differs from its opposite in the lowest bit.
    EQUAL = 0
    UNEQUAL = 1
    LESS = 2
    NOT_LESS = 3
    # Steps that give any word.
    COPY = 4
    FIELD = 5
    """The word that lies `right` bytes into the object `left`."""
    TO_DOUBLE = 6
    # Steps that give an integer.
    ADD = 7
    SUBTRACT = 8
    MULTIPLY = 9
    DIVIDE = 10
    MODULO = 11
    AND = 12
    OR = 13
    UNBOX = 14
    """The value of a Python int."""
    # Steps that make an object. The last three take the `right` registers before their own.
    BOX = 15
    PACK = 16
    """The words, as bytes."""
    TUPLE = 17
    """A tuple of the class `left`."""
    CALL = 18
    # The last step of a trace.
    RETURN = 19
    GIVE_UP = 20
    """From here on the planner cannot be traced."""


class Step(NamedTuple):
    """Each of its two operands is the sum of a register and a constant."""

    operation: int
    left_register: int
    left_constant: int
    right_register: int
    right_constant: int
    otherwise: int = 0
    """For a guard in a tree: the place of the step that comes next if it fails, or 0."""


_STEP = Struct(f"{len(Step._fields)}q")


class Address(int):
    """A constant that is an object's address. It keeps the object alive."""

    target: Any

    def __new__(cls, target: Any) -> "Address":
        address = super().__new__(cls, id(target))
        address.target = target
        return address


class Tree(NamedTuple):
    packed: bytes
    steps: tuple[Step, ...]
    """The first trace, and then each later one from the guard at which it branched off."""


def graft(tree: Tree | None, trace: list[Step]) -> Tree | None:
    """The tree with one more trace. It stays as it is if the two part anywhere but at a guard."""
    if tree is None:
        return _add_branch(b"", [], trace)
    at = done = 0
    while done < len(trace):
        known, step = tree.steps[at], trace[done]
        is_alike = _have_same_operands(known, step)
        if is_alike and known.operation == step.operation:
            at, done = at + 1, done + 1
            continue
        if known.operation > Operation.NOT_LESS:
            break
        if is_alike and known.operation == step.operation ^ 1:
            done += 1  # whatever fails the one guard passes the other
        if not known.otherwise:
            steps, packed = list(tree.steps), bytearray(tree.packed)
            steps[at] = known._replace(otherwise=len(steps))
            _STEP.pack_into(packed, at * _STEP.size, *steps[at])
            return _add_branch(bytes(packed), steps, trace[done:])
        at = known.otherwise
    return tree


def _add_branch(packed: bytes, steps: list[Step], branch: list[Step]) -> Tree:
    """The tree of some steps, which are given packed too, and of a branch after them."""
    caches.charge(len(branch) * _KEPT_BYTES_PER_STEP)
    return Tree(packed + b"".join(starmap(_STEP.pack, branch)), (*steps, *branch))


def _have_same_operands(a: Step, b: Step) -> bool:
    """Two runs of a planner may each have made their own copy of a constant."""
    return a[1:-1] == b[1:-1] or all(
        is_same(getattr(mine, "target", mine), getattr(theirs, "target", theirs))
        for mine, theirs in zip(a[1:-1], b[1:-1])
    )

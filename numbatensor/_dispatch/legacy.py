"""TO BE DELETED: the runner's forerunners, for the families that have not moved yet."""

import operator
from collections.abc import Callable
from typing import Any

from .._core import caches
from .._primitives.errors import UnusableValue
from .._tensor.tensor import Tensor, allocate
from . import producing

plan: Callable[..., Any] = caches.plans(operator.call)
large_plan = plan


def produce(launch: Any, layout: Any, ttype: Any, *inputs: Any) -> Tensor:
    try:
        return producing.produce(launch, layout, ttype, *inputs)
    except UnusableValue:
        failed = allocate(layout, ttype)
        failed._address = 0
        return failed

"""The four kinds of cache whose keys can vary without end. Each is bounded.

| name      | for                                          | bound                            |
| --------- | -------------------------------------------- | -------------------------------- |
| `Interned`| the layouts of new tensors                   | twice `ENTRIES` each             |
| `small`   | views and other results of a few words       | `ENTRIES` each                   |
| `plans`   | what may hold on to a table                  | `ENTRIES` each, and `TABLE_BYTES`|
| `tables`  | what grows with the sizes of some tensors    | `TABLE_BYTES`, for all together  |

Whatever makes something large for a cache charges its bytes. When the charges pass the bound, all
plans and tables are dropped at once. That needs no record of who holds what, a hit runs no Python,
and planning again costs little beside making so many bytes of tables.

`functools.cache` serves only where the keys are finite, as dtypes and kernels are.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

ENTRIES = 2048
"""With four times as many, a new shape cost an eighth more, in waiting for cold memory."""
TABLE_BYTES = 96 << 20
"""Enough for the largest table that a Fourier transform keeps, which has 64 MiB."""
CHARGE_FROM_BYTES = 2048
"""Anything smaller is bounded well enough by the number of entries."""

_small: list[Callable[[], None]] = []
_forgetters: list[Callable[[], object]] = []
_charged = 0


class Interned:
    """One object for each key. It stays the same for as long as it is used now and then.

    Look in `recent` first. When that is full, its entries get one more turn in which to be used.
    """

    __slots__ = ("_older", "recent")

    def __init__(self) -> None:
        self.recent: dict[Any, Any] = {}
        self._older: dict[Any, Any] = {}
        _small.append(self._forget)

    def add(self, key: Any, value: Any) -> Any:
        """The object for a key that is not recent: this one, unless an older one is known."""
        if len(self.recent) >= ENTRIES:
            self._older, self.recent = self.recent, {}
        return self.recent.setdefault(key, self._older.get(key, value))

    def _forget(self) -> None:
        self._older, self.recent = {}, {}


def small(function: Function) -> Function:
    """Remember the latest results. `1`, `1.0` and `True` are one key, so validate those first."""
    cached = lru_cache(ENTRIES)(function)
    _small.append(cached.cache_clear)
    return cached  # type: ignore[return-value]


def plans(function: Function) -> Function:
    """`small`, for results that depend on the default dtype or may hold what was charged."""
    cached = lru_cache(ENTRIES)(function)
    on_forgetting_plans(cached.cache_clear)
    return cached  # type: ignore[return-value]


def tables(function: Function) -> Function:
    """Remember results that hold bytes, arrays or tensors, and charge for those."""

    @wraps(function)
    def make(*args: Any) -> Any:
        result = function(*args)
        charge(bytes_held(result))
        return result

    return plans(make)  # type: ignore[return-value]


def bytes_held(value: Any) -> int:
    """The size of a buffer, an array or a tensor, or roughly that of a collection of them."""
    if isinstance(value, dict):
        return bytes_held(list(value.items()))
    if isinstance(value, tuple | list):
        return 64 * len(value) + sum(map(bytes_held, value))
    return len(value) if isinstance(value, bytes | bytearray) else getattr(value, "nbytes", 0)


def charge(nbytes: int) -> None:
    """Count bytes that a cache is about to keep. If they do not fit, make room first."""
    global _charged
    if nbytes >= CHARGE_FROM_BYTES:
        if _charged + nbytes > TABLE_BYTES:
            forget_plans()
        _charged += nbytes


def is_overdrawn() -> bool:
    """Whether one entry is beyond the bound by itself, so that it must go once it has been used."""
    return _charged > TABLE_BYTES


def on_forgetting_plans(forget: Callable[[], object]) -> None:
    """Have `forget_plans` empty one more place where plans are kept."""
    _forgetters.append(forget)


def forget_plans() -> None:
    """Drop every plan and table."""
    global _charged
    for forget in _forgetters:
        forget()
    _charged = 0


def forget_everything() -> None:
    """Make every shape new again, as a test or a benchmark may want."""
    forget_plans()
    for forget in _small:
        forget()

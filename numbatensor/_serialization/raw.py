"""Host memory as a plain buffer, which is what files read into and write from."""

import ctypes
from typing import Any

from .._backends.interface import Storage
from .._core import caches


@caches.small
def _array_type(nbytes: int) -> Any:
    """ctypes keeps these only weakly, and takes far longer to make one than to use it."""
    return ctypes.c_char * nbytes


def host_bytes(address: int, nbytes: int, storage: Storage) -> memoryview:
    """Some of a storage's bytes. The view keeps the storage alive, as a file object may keep it."""
    array = _array_type(nbytes).from_address(address)
    array.storage = storage
    return memoryview(array).cast("B")

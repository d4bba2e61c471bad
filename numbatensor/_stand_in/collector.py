"""Keep the cycle collector from searching what imports have just made.

A model's packages import thousands of modules. Their functions and classes live for ever, yet the
collector goes through all of them again and again as they pile up, for a sixth of the start-up.
"""

import gc
import sys

_IS_WORTH_IT = sys.version_info < (3, 13)
"""Later collectors run less often, and some take a pass over all objects to freeze them."""
_modules_seen = 0


def spare_imports() -> None:
    """If a module has been imported since the last call, count every young object as old.

    That takes no search, and changes no setting. Any garbage among them goes in the next full
    collection. A program that has frozen objects itself is left alone.
    """
    global _modules_seen
    if _IS_WORTH_IT and len(sys.modules) > _modules_seen:
        _modules_seen = len(sys.modules)
        if gc.get_freeze_count():
            _modules_seen = sys.maxsize  # counting them is slow
        else:
            gc.freeze()
            gc.unfreeze()

"""`torch.backends.mps`, as in a build without Apple's GPUs."""

from .._flags import never as _never

__all__ = ["is_available", "is_built"]

is_available, is_built = _never(__name__, "is_available"), _never(__name__, "is_built")

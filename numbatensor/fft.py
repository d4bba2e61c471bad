"""One-dimensional Fourier transforms, as in `torch.fft`."""

from . import _missing
from ._ops.fourier import fft, ifft, irfft, rfft

__all__ = ["fft", "ifft", "irfft", "rfft"]
if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)

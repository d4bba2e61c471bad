"""The older name of `ao.quantization`."""

from . import _missing
from .ao.quantization import default_dynamic_qconfig, per_channel_dynamic_qconfig, quantize_dynamic

__all__ = ["default_dynamic_qconfig", "per_channel_dynamic_qconfig", "quantize_dynamic"]

if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)

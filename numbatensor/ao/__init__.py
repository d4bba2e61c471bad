"""Of `torch.ao` there is dynamic quantisation: `quantization`, and its layers in `nn`."""

from .. import _missing

if _missing.TYPE_CHECKING:
    from . import nn as nn
    from . import quantization as quantization
else:
    __all__ = ["nn", "quantization"]
    __getattr__ = _missing.in_module(__name__, __all__)

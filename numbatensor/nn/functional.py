"""The part of `torch.nn.functional` that code around a model uses."""

from .. import _missing
from .._generated import functional as _functional
from .._generated.functional import *
from .._generated.functions import conv1d as conv1d
from .._generated.functions import conv2d as conv2d
from .._generated.functions import conv3d as conv3d
from .._generated.functions import conv_transpose1d as conv_transpose1d
from .._generated.functions import conv_transpose2d as conv_transpose2d
from .._generated.functions import conv_transpose3d as conv_transpose3d
from .._generated.functions import relu_ as relu_
from .._ops.declaration import publish as _publish
from .._ops.nn.multi_head_inputs import _canonical_mask as _canonical_mask
from .._ops.nn.multi_head_inputs import _check_key_padding_mask as _check_key_padding_mask
from .._ops.nn.multi_head_inputs import _in_projection as _in_projection
from .._ops.nn.multi_head_inputs import _in_projection_packed as _in_projection_packed
from .._ops.nn.multi_head_inputs import _mha_shape_check as _mha_shape_check
from .._ops.nn.multi_head_inputs import _none_or_dtype as _none_or_dtype

if not _missing.TYPE_CHECKING:
    __all__ = _functional.__all__
    _publish(globals())
    __all__ = sorted([*__all__, "relu_", *[name for name in dir() if name.startswith("conv")]])
    __getattr__ = _missing.in_module(__name__)

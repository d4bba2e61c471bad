"""Not PyTorch: importing this puts numbatensor in its place."""

import sys

import numbatensor

del sys.modules[__name__]
numbatensor.install_as_torch()

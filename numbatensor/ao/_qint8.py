"""The name by which a program asks for int8 weights."""


class _QInt8:
    """The `dtype` that `ao.quantization.quantize_dynamic` takes. No tensor has it."""

    itemsize = 1
    is_floating_point = is_complex = False

    def __repr__(self) -> str:
        return "torch.qint8"

    def __reduce__(self) -> str:
        """A copy is the same object."""
        return "qint8"


qint8 = _QInt8()
qint8.__module__ = "numbatensor"

"""Print a tensor as PyTorch does."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from ..._core import dtypes
from ..._core.arguments import Array
from ..._core.layout import strided
from ..._core.promotion import number_dtype
from ..._dispatch.host import item, values
from ..._tensor.tensor import Tensor, view_of
from ..declaration import function, method


def _profile(precision: int = 4, threshold: float = 1000, edgeitems: int = 3) -> SimpleNamespace:
    return SimpleNamespace(**locals(), linewidth=80, sci_mode=None)


options = _profile()
_PROFILES = {
    "default": _profile(),
    "short": _profile(precision=2, edgeitems=2),
    "full": _profile(threshold=math.inf),
}


@function
def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Change how tensors print. A profile, `default`, `short` or `full`, sets all the rest."""
    if profile is not None and profile not in _PROFILES:
        raise ValueError(f"set_printoptions(): choose a profile from {', '.join(_PROFILES)}")
    changes = dict(vars(_PROFILES[profile])) if profile else {}
    for name, value in {
        "precision": precision,
        "edgeitems": edgeitems,
        "linewidth": linewidth,
    }.items():
        if value is not None:
            if value < 0:
                raise ValueError(f"set_printoptions(): {name} must not be negative, got {value}")
            changes[name] = value
    if threshold is not None:
        changes["threshold"] = float(threshold)
    vars(options).update(changes, sci_mode=sci_mode)


Style = tuple[Callable[[Any], str], int]
"""How to write one number, and how wide the result is."""


def _real_style(shown: Array) -> Style:
    if shown.dtype.kind != "f":
        width = max([len(str(number)) for number in shown.ravel().tolist()], default=1)
        return lambda number: str(number).rjust(width), width

    # Zeros, infinities and NaN have no say in the notation or in the width.
    telling = [number for number in shown.ravel().tolist() if number and math.isfinite(number)]
    sizes = [abs(number) for number in telling]
    scientific = bool(telling) and options.sci_mode
    if telling and options.sci_mode is None:
        scientific = max(sizes) > 1e8 or min(sizes) < 1e-4 or max(sizes) / min(sizes) > 1000
    whole = all(number.is_integer() for number in telling)

    def write(number: float) -> str:
        if whole and not scientific:
            return f"{number:#.0f}"
        return f"{number:.{options.precision}{'e' if scientific else 'f'}}"

    width = max(map(len, map(write, telling)), default=1)
    return lambda number: write(number).rjust(width), width


def _style(shown: Array) -> Style:
    if shown.dtype.kind != "c":
        return _real_style(shown)
    (real, real_width), (imaginary, imaginary_width) = map(_real_style, (shown.real, shown.imag))

    def write(number: complex) -> str:
        tail = imaginary(number.imag).lstrip()
        return f"{real(number.real)}{'' if tail.startswith('-') else '+'}{tail}j"

    return write, real_width + imaginary_width + 1


def _edges(tensor: Tensor) -> tuple[Array, list[bool]]:
    """The values to show, and which dimensions have their middle left out."""
    layout, keep = tensor._layout, options.edgeitems
    cut = [layout.numel > options.threshold and size > 2 * keep for size in layout.shape]
    shape: list[int] = []
    strides: list[int] = []
    for size, stride, is_cut in zip(layout.shape, layout.strides, cut):
        if size > 1:  # leaving the others out makes room for the dimensions that a cut adds
            shape += [2, keep] if is_cut else [size]
            strides += [(size - keep) * stride, stride] if is_cut else [stride]
    shown = values(view_of(tensor, strided(tuple(shape), tuple(strides))))
    return shown.reshape([2 * keep if c else size for size, c in zip(layout.shape, cut)]), cut


def _nested(shown: Any, cut: list[bool], style: Style, indent: int) -> str:
    write, width = style
    if not cut:
        return write(shown)
    parts = [_nested(row, cut[1:], style, indent + 1) for row in shown]
    if cut[0]:
        parts.insert(options.edgeitems, " ..." if len(cut) == 1 and parts else "...")
    if len(cut) == 1:
        per_line = max((options.linewidth - indent) // (width + 2), 1)
        parts = [", ".join(parts[k : k + per_line]) for k in range(0, len(parts), per_line)]
    separator = "," + "\n" * max(len(cut) - 1, 1) + " " * (indent + 1)
    return f"[{separator.join(parts)}]"


def device_remarks(tensor: Tensor) -> list[str]:
    """The device, unless it is the CPU."""
    return [] if tensor.is_cpu else [f"device='{tensor.device}'"]


def _remarks(tensor: Tensor) -> list[str]:
    """What the values do not show."""
    remarks = device_remarks(tensor)
    evident = [dtypes.get_default_dtype()]
    if tensor.is_meta or (not tensor._layout.numel and tensor.ndim != 1):
        remarks.append(f"size={tensor._layout.shape}")
    elif tensor._layout.numel:
        evident += map(number_dtype, (bool, int, complex))
    if tensor.dtype not in evident:
        remarks.append(f"dtype={tensor.dtype}")
    return [*remarks, "requires_grad=True"] if tensor.requires_grad else remarks


@method
def __repr__(self: Tensor) -> str:
    head = "tensor(" if type(self) is Tensor else f"{type(self).__name__}("
    return with_remarks(head + elements_text(self, len(head)), _remarks(self), len(head))


def elements_text(tensor: Tensor, indent: int) -> str:
    """The nested lists, for a first bracket in this column."""
    if tensor.is_meta:
        return "..."
    if not tensor._layout.numel:
        return "[]"
    shown, cut = _edges(tensor)
    return _nested(shown.tolist(), cut, _style(shown), indent)


def with_remarks(text: str, remarks: list[str], indent: int, on_new_line: bool = False) -> str:
    """Close a tensor's text. A remark that does not fit on the line starts another."""
    column = options.linewidth if on_new_line else len(text.rpartition("\n")[2]) + 2
    for remark in remarks:
        fits = column + len(remark) + 2 <= options.linewidth
        text += (", " if fits else ",\n" + " " * indent) + remark
        column = (column + 2 if fits else indent) + len(remark)
    return text + ")"


@method
def __format__(self: Tensor, spec: str) -> str:
    is_number = not (self.ndim or self.is_meta)
    return format(item(self), spec) if is_number else object.__format__(self, spec)

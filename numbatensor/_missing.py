"""What a name that PyTorch has, and numbatensor does not, raises."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING as TYPE_CHECKING
from typing import Any, NoReturn


def error(owner: str, name: str) -> AttributeError:
    text = f"{owner} has no attribute {name!r}"
    if not name.startswith("_"):
        text += (
            ": numbatensor implements only part of PyTorch, and not this name; "
            "docs/reference.md lists what it has"
        )
    return AttributeError(text)


def in_module(module: str, on_first_use: tuple[str, ...] = ()) -> Callable[[str], Any]:
    """A module's `__getattr__`. Type checkers must not see it, or they would accept any name."""

    def __getattr__(name: str) -> Any:
        if name in on_first_use:
            return importlib.import_module(f"{module}.{name}")
        raise error(f"module {module!r}", name)

    return __getattr__


class _Missing:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: Any) -> NoReturn:
        raise error("'Tensor' object", self.name)


class MissingMethods:
    """The base class of Tensor, with a member that raises for each of PyTorch's that it lacks.

    A `__getattr__` would need no list, but Python then takes its slow path to every attribute,
    which adds half to the time of a small call.
    """

    __slots__ = ()

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if name not in METHODS or hasattr(self, name)]


METHODS = frozenset(
    """
    H absolute absolute_ acosh acosh_ addbmm addbmm_ addmv addmv_ addr addr_ adjoint aminmax apply_
    arccos arccos_ arccosh arccosh_ arcsin arcsin_ arcsinh arcsinh_ arctan arctan2 arctan2_ arctan_
    arctanh arctanh_ as_strided_scatter as_subclass asinh asinh_ atanh atanh_ backward baddbmm
    baddbmm_ cauchy_ ccol_indices chalf cholesky cholesky_inverse cholesky_solve coalesce
    col_indices conj_physical conj_physical_ const_data_ptr corrcoef cov
    crow_indices cummax cummin deg2rad deg2rad_ dense_dim dequantize det diag_embed diagflat
    diagonal_scatter diff digamma digamma_ dim_order dist divide divide_ eig erfc erfc_ erfinv
    erfinv_ exponential_ fill_diagonal_ fix fix_ float_power float_power_ fmax fmin frexp gcd gcd_
    geometric_ geqrf ger get_device grad_dtype grad_fn greater greater_ greater_equal greater_equal_
    hardshrink hash_tensor heaviside heaviside_ histc histogram i0 i0_ igamma igamma_ igammac
    igammac_ index index_reduce index_reduce_ indices inner int_repr inverse ipu is_coalesced
    is_conj is_distributed is_inference is_ipu is_leaf is_maia is_meta is_mkldnn is_mps is_mtia
    is_neg is_nested is_nonzero is_pinned is_quantized is_same_size is_set_to is_shared is_signed
    is_sparse is_sparse_csr is_vulkan is_xla is_xpu isneginf isposinf isreal istft kron kthvalue lcm
    lcm_ ldexp ldexp_ less less_ less_equal less_equal_ lgamma lgamma_ log_normal_ logaddexp
    logaddexp2 logcumsumexp logdet logit logit_ lstsq lu lu_solve mH map2_ map_ matrix_exp
    matrix_power mode module_load msort mtia multiply multiply_ mvlgamma mvlgamma_ name nanmean
    nanmedian nanquantile narrow_copy negative negative_ new new_empty_strided nextafter
    nextafter_ nonzero_static not_equal not_equal_ orgqr ormqr output_nr pin_memory pinverse
    polygamma polygamma_ positive prelu put put_ q_per_channel_axis q_per_channel_scales
    q_per_channel_zero_points q_scale q_zero_point qr qscheme quantile rad2deg rad2deg_ random_
    record_stream register_hook register_post_accumulate_grad_hook reinforce renorm renorm_ resize
    resize_ resize_as resize_as_ resize_as_sparse_ resolve_conj resolve_neg retain_grad retains_grad
    row_indices scatter_reduce scatter_reduce_ select_scatter set_ sgn sgn_ share_memory_ signbit
    sinc sinc_ slice_inverse slice_scatter slogdet smm solve sparse_dim sparse_mask sparse_resize_
    sparse_resize_and_clear_ sspaddmm storage storage_type subtract subtract_ sum_to_size svd symeig
    to_dense to_mkldnn to_padded_tensor to_sparse to_sparse_bsc to_sparse_bsr to_sparse_coo
    to_sparse_csc to_sparse_csr trace triangular_solve unique_consecutive unsafe_chunk unsafe_split
    unsafe_split_with_sizes untyped_storage values vdot volatile xlogy xlogy_ xpu
    """.split()  # noqa: SIM905
)
for _name in METHODS:
    setattr(MissingMethods, _name, _Missing(_name))

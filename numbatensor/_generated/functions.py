"""The functions of the package, many of which are methods too. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeGuard, Unpack, overload

from .._core import dtypes, formats, reshaping, views
from .._core.arguments import (
    SEQUENCES,
    Array,
    by_numpy_name,
    flag,
    integer,
    integers,
    one_or_more,
    refuse_missing,
    spread,
)
from .._core.devices import DeviceLike, chosen_device, ever_chosen
from .._core.dtypes import as_dtype
from .._core.dtypes import dtype as DType
from .._core.formats import like
from .._core.formats import memory_format as MemoryFormat
from .._core.layout import Size, row_major
from .._core.numbers import NUMBER_TYPES, Number
from .._ops.elementwise.arithmetic import (
    _ADDCMUL,
    _DIRECTION,
    _ONE,
    ABS,
    ADD,
    COPYSIGN,
    DIV,
    FLOOR_DIVIDE,
    FMOD,
    GCD,
    HYPOT,
    LCM,
    MUL,
    NEG,
    REMAINDER,
    SIGN,
    SQUARE,
    SUB,
    _add_combined,
    _rounded,
    _scaled_sum,
    scaled,
)
from .._ops.elementwise.arithmetic import add as _add
from .._ops.elementwise.arithmetic import addcdiv as _addcdiv
from .._ops.elementwise.arithmetic import addcmul as _addcmul
from .._ops.elementwise.arithmetic import div as _div
from .._ops.elementwise.arithmetic import float_power as _float_power
from .._ops.elementwise.arithmetic import heaviside as _heaviside
from .._ops.elementwise.arithmetic import ldexp as _ldexp
from .._ops.elementwise.arithmetic import lerp as _lerp
from .._ops.elementwise.arithmetic import nextafter as _nextafter
from .._ops.elementwise.arithmetic import positive as _positive
from .._ops.elementwise.arithmetic import pow as _pow
from .._ops.elementwise.arithmetic import result_type as _result_type
from .._ops.elementwise.arithmetic import rsub as _rsub
from .._ops.elementwise.arithmetic import sgn as _sgn
from .._ops.elementwise.arithmetic import sub as _sub
from .._ops.elementwise.bitwise import (
    BITWISE_AND,
    BITWISE_NOT,
    BITWISE_OR,
    BITWISE_XOR,
    LEFT_SHIFT,
    LOGICAL_AND,
    LOGICAL_NOT,
    LOGICAL_OR,
    LOGICAL_XOR,
    RIGHT_SHIFT,
)
from .._ops.elementwise.comparison import (
    EQ,
    GE,
    GT,
    ISFINITE,
    ISINF,
    ISNAN,
    ISNEGINF,
    ISPOSINF,
    LE,
    LT,
    NE,
    SIGNBIT,
)
from .._ops.elementwise.comparison import allclose as _allclose
from .._ops.elementwise.comparison import equal as _equal
from .._ops.elementwise.comparison import isclose as _isclose
from .._ops.elementwise.comparison import isreal as _isreal
from .._ops.elementwise.complex_numbers import _CONJ, ANGLE
from .._ops.elementwise.complex_numbers import adjoint as _adjoint
from .._ops.elementwise.complex_numbers import complex as _complex
from .._ops.elementwise.complex_numbers import conj as _conj
from .._ops.elementwise.complex_numbers import conj_physical as _conj_physical
from .._ops.elementwise.complex_numbers import imag as _imag
from .._ops.elementwise.complex_numbers import polar as _polar
from .._ops.elementwise.complex_numbers import real as _real
from .._ops.elementwise.complex_numbers import resolve_conj as _resolve_conj
from .._ops.elementwise.complex_numbers import view_as_complex as _view_as_complex
from .._ops.elementwise.complex_numbers import view_as_real as _view_as_real
from .._ops.elementwise.rounding import (
    CEIL,
    FLOOR,
    FMAX,
    FMIN,
    FRAC,
    MAXIMUM,
    MINIMUM,
    RELU,
    TRUNC,
    Split,
)
from .._ops.elementwise.rounding import clamp as _clamp
from .._ops.elementwise.rounding import clamp_max as _clamp_max
from .._ops.elementwise.rounding import clamp_min as _clamp_min
from .._ops.elementwise.rounding import frexp as _frexp
from .._ops.elementwise.rounding import nan_to_num as _nan_to_num
from .._ops.elementwise.rounding import round as _round
from .._ops.elementwise.special import ERFC, ERFINV, I0, LGAMMA, LOGADDEXP, LOGADDEXP2, SINC, XLOGY
from .._ops.elementwise.special import logit as _logit
from .._ops.elementwise.transcendental import (
    ACOS,
    ACOSH,
    ASIN,
    ASINH,
    ATAN,
    ATAN2,
    ATANH,
    COS,
    COSH,
    DEG2RAD,
    ERF,
    EXP,
    EXP2,
    EXPM1,
    LOG,
    LOG1P,
    LOG2,
    LOG10,
    RAD2DEG,
    RECIPROCAL,
    RSQRT,
    SIGMOID,
    SIN,
    SINH,
    SQRT,
    TAN,
    TANH,
)
from .._ops.indexing.scatter import (
    _COPY_AND_ADD,
    _put_in_copy,
    by_slice,
    index_add_,
    index_copy_,
    index_fill_,
    index_reduce_,
    put_,
    scatter_reduce_,
)
from .._ops.indexing.scatter import put as _put
from .._ops.indexing.scatter import scatter as _scatter
from .._ops.indexing.scatter import scatter_add as _scatter_add
from .._ops.linalg.products import _MATMUL, _contract
from .._ops.linalg.products import addbmm as _addbmm
from .._ops.linalg.products import addmm as _addmm
from .._ops.linalg.products import addmv as _addmv
from .._ops.linalg.products import addr as _addr
from .._ops.linalg.products import baddbmm as _baddbmm
from .._ops.linalg.products import bmm as _bmm
from .._ops.linalg.products import cross as _cross
from .._ops.linalg.products import dot as _dot
from .._ops.linalg.products import inner as _inner
from .._ops.linalg.products import kron as _kron
from .._ops.linalg.products import matmul as _matmul
from .._ops.linalg.products import mm as _mm
from .._ops.linalg.products import mv as _mv
from .._ops.linalg.products import outer as _outer
from .._ops.linalg.products import tensordot as _tensordot
from .._ops.linalg.products import trace as _trace
from .._ops.linalg.products import vdot as _vdot
from .._ops.manipulation.broadcasting import atleast_1d as _atleast_1d
from .._ops.manipulation.broadcasting import atleast_2d as _atleast_2d
from .._ops.manipulation.broadcasting import atleast_3d as _atleast_3d
from .._ops.manipulation.broadcasting import broadcast_shapes as _broadcast_shapes
from .._ops.manipulation.broadcasting import broadcast_tensors as _broadcast_tensors
from .._ops.manipulation.broadcasting import meshgrid as _meshgrid
from .._ops.manipulation.joining import _as_columns, _join, _with_dims
from .._ops.manipulation.joining import cat as _cat
from .._ops.manipulation.joining import column_stack as _column_stack
from .._ops.manipulation.joining import dstack as _dstack
from .._ops.manipulation.joining import hstack as _hstack
from .._ops.manipulation.joining import stack as _stack
from .._ops.manipulation.joining import vstack as _vstack
from .._ops.manipulation.rearranging import _LOWER, _UPPER, repeat
from .._ops.manipulation.rearranging import _triangle as _triangle_
from .._ops.manipulation.rearranging import _with_dims as _with_dims_
from .._ops.manipulation.rearranging import diag as _diag
from .._ops.manipulation.rearranging import flip as _flip
from .._ops.manipulation.rearranging import fliplr as _fliplr
from .._ops.manipulation.rearranging import flipud as _flipud
from .._ops.manipulation.rearranging import repeat_interleave as _repeat_interleave
from .._ops.manipulation.rearranging import roll as _roll
from .._ops.manipulation.rearranging import rot90 as _rot90
from .._ops.manipulation.rearranging import tile as _tile
from .._ops.manipulation.rearranging import tril as _tril
from .._ops.manipulation.rearranging import triu as _triu
from .._ops.nn.cells import ELMAN_RELU, ELMAN_TANH, GRU, LSTM, Weights, _run_cell
from .._ops.nn.cells import gru_cell as _gru_cell
from .._ops.nn.cells import lstm_cell as _lstm_cell
from .._ops.nn.cells import rnn_relu_cell as _rnn_relu_cell
from .._ops.nn.cells import rnn_tanh_cell as _rnn_tanh_cell
from .._ops.reduction.reductions import (
    _ALL,
    _AMAX,
    _AMIN,
    _ANY,
    _ARGMAX,
    _ARGMIN,
    _COUNT,
    _LARGEST,
    _MEAN,
    _PROD,
    _SMALLEST,
    _SUM,
    Extremes,
    _Aminmax,
    _extreme,
    _truth_of_each,
    accumulator,
    inexact,
)
from .._ops.reduction.reductions import all as _all
from .._ops.reduction.reductions import amax as _amax
from .._ops.reduction.reductions import amin as _amin
from .._ops.reduction.reductions import aminmax as _aminmax
from .._ops.reduction.reductions import any as _any
from .._ops.reduction.reductions import argmax as _argmax
from .._ops.reduction.reductions import argmin as _argmin
from .._ops.reduction.reductions import count_nonzero as _count_nonzero
from .._ops.reduction.reductions import max as _max
from .._ops.reduction.reductions import mean as _mean
from .._ops.reduction.reductions import min as _min
from .._ops.reduction.reductions import nanmean as _nanmean
from .._ops.reduction.reductions import nansum as _nansum
from .._ops.reduction.reductions import prod as _prod
from .._ops.reduction.reductions import sum as _sum
from .._ops.results import Median, Selected
from .._ops.storage.base import StorageBase
from .._ops.tensor.modes import _determinism, _thread, uninitialised
from .._ops.tensor.modes import (
    are_deterministic_algorithms_enabled as _are_deterministic_algorithms_enabled,
)
from .._ops.tensor.modes import get_autocast_cpu_dtype as _get_autocast_cpu_dtype
from .._ops.tensor.modes import get_autocast_dtype as _get_autocast_dtype
from .._ops.tensor.modes import get_autocast_gpu_dtype as _get_autocast_gpu_dtype
from .._ops.tensor.modes import is_autocast_cache_enabled as _is_autocast_cache_enabled
from .._ops.tensor.modes import is_autocast_cpu_enabled as _is_autocast_cpu_enabled
from .._ops.tensor.modes import is_autocast_enabled as _is_autocast_enabled
from .._ops.tensor.modes import (
    is_deterministic_algorithms_warn_only_enabled as _is_deterministic_algorithms_warn_only_enabled,
)
from .._ops.tensor.modes import is_grad_enabled as _is_grad_enabled
from .._ops.tensor.modes import is_inference_mode_enabled as _is_inference_mode_enabled
from .._ops.tensor.modes import use_deterministic_algorithms as _use_deterministic_algorithms
from .._primitives.reduction import Scan
from .._primitives.sort import NAN_WINS
from .._scalar.reductions import CUMMAX, CUMMIN, CUMPROD, CUMSUM, LOG_SOFTMAX, SOFTMAX
from .._scalar.table import COPY
from .._tensor.overrides import PLAIN, PLAIN_TENSORS, overrides, redirect, takes_over
from .._tensor.tensor import Tensor, alias_of, allocate, check_tensor, relaid, view_of
from .._tensor.types import HOST
from . import defer

if TYPE_CHECKING:
    from .._dispatch.access import make_room
    from .._dispatch.copying import cast, clone_of, copy_as, in_rows
    from .._dispatch.copying import fill as _fill
    from .._dispatch.elementwise import apply
    from .._dispatch.fallback import through_host
    from .._dispatch.host import from_numpy as _from_numpy
    from .._dispatch.host import number
    from .._dispatch.masks import all_nonzero
    from .._dispatch.outputs import copy_to_out
    from .._dispatch.reducing import run_reduce, run_scan
    from .._dispatch.runner import run
    from .._ops.arguments import (
        Dims,
        Operand,
        Options,
        Sizes,
        Tensors,
        new_type,
        positional_factor,
        tensor_like,
        type_like,
        with_options,
    )
    from .._ops.creation.data import _from_data
    from .._ops.creation.data import as_tensor as _as_tensor
    from .._ops.creation.data import asarray as _asarray
    from .._ops.creation.data import frombuffer as _frombuffer
    from .._ops.creation.data import tensor as _tensor
    from .._ops.creation.factories import empty as _empty
    from .._ops.creation.factories import empty_like as _empty_like
    from .._ops.creation.factories import empty_permuted as _empty_permuted
    from .._ops.creation.factories import empty_strided as _empty_strided
    from .._ops.creation.factories import eye as _eye
    from .._ops.creation.factories import filled
    from .._ops.creation.factories import full as _full
    from .._ops.creation.factories import full_like as _full_like
    from .._ops.creation.factories import ones as _ones
    from .._ops.creation.factories import ones_like as _ones_like
    from .._ops.creation.factories import scalar_tensor as _scalar_tensor
    from .._ops.creation.factories import zeros as _zeros
    from .._ops.creation.factories import zeros_like as _zeros_like
    from .._ops.creation.ranges import arange as _arange
    from .._ops.creation.ranges import closed_range
    from .._ops.creation.ranges import linspace as _linspace
    from .._ops.creation.ranges import logspace as _logspace
    from .._ops.elementwise.gamma import digamma as _digamma
    from .._ops.elementwise.gamma import igamma as _igamma
    from .._ops.elementwise.gamma import igammac as _igammac
    from .._ops.elementwise.gamma import mvlgamma as _mvlgamma
    from .._ops.elementwise.gamma import polygamma as _polygamma
    from .._ops.elementwise.where import where as _where
    from .._ops.indexing.advanced import index_put_ as _index_put_
    from .._ops.indexing.gather import gather as _gather
    from .._ops.indexing.gather import index_select as _index_select
    from .._ops.indexing.gather import take as _take
    from .._ops.indexing.gather import take_along_dim as _take_along_dim
    from .._ops.indexing.indices import _triangle
    from .._ops.indexing.indices import cartesian_prod as _cartesian_prod
    from .._ops.indexing.indices import combinations as _combinations
    from .._ops.indexing.indices import tril_indices as _tril_indices
    from .._ops.indexing.indices import triu_indices as _triu_indices
    from .._ops.indexing.indices import unravel_index as _unravel_index
    from .._ops.indexing.masks import _broadcast, fill_where, select_true
    from .._ops.indexing.masks import argwhere as _argwhere
    from .._ops.indexing.masks import masked_fill as _masked_fill
    from .._ops.indexing.masks import masked_scatter as _masked_scatter
    from .._ops.indexing.masks import masked_select as _masked_select
    from .._ops.indexing.masks import nonzero as _nonzero
    from .._ops.indexing.masks import nonzero_static as _nonzero_static
    from .._ops.linalg.cholesky import cholesky as _cholesky
    from .._ops.linalg.cholesky import cholesky_inverse as _cholesky_inverse
    from .._ops.linalg.cholesky import cholesky_solve as _cholesky_solve
    from .._ops.linalg.cholesky import classic_cholesky
    from .._ops.linalg.decompositions import (
        ClassicSingular,
        Orthogonal,
        _ClassicQr,
        classic_qr,
        classic_svd,
    )
    from .._ops.linalg.decompositions import qr as _qr
    from .._ops.linalg.einsum import einsum as _einsum
    from .._ops.linalg.exponential import matrix_exp as _matrix_exp
    from .._ops.linalg.householder import Reflections, householder_product
    from .._ops.linalg.householder import geqrf as _geqrf
    from .._ops.linalg.householder import orgqr as _orgqr
    from .._ops.linalg.householder import ormqr as _ormqr
    from .._ops.linalg.low_rank import pca_lowrank as _pca_lowrank
    from .._ops.linalg.low_rank import svd_lowrank as _svd_lowrank
    from .._ops.linalg.lu import Triangles, classic_lu, classic_lu_solve
    from .._ops.linalg.lu import lu_solve as _lu_solve
    from .._ops.linalg.lu import lu_unpack as _lu_unpack
    from .._ops.linalg.matrix_chains import chain_matmul as _chain_matmul
    from .._ops.linalg.norms import norm_except_dim as _norm_except_dim
    from .._ops.linalg.norms import renorm as _renorm
    from .._ops.linalg.pseudoinverse import pinv
    from .._ops.linalg.pseudoinverse import pinverse as _pinverse
    from .._ops.linalg.solving import Determinant
    from .._ops.linalg.solving import det as _det
    from .._ops.linalg.solving import inverse as _inverse
    from .._ops.linalg.solving import logdet as _logdet
    from .._ops.linalg.solving import matrix_power as _matrix_power
    from .._ops.linalg.solving import slogdet as _slogdet
    from .._ops.linalg.triangular import Solution
    from .._ops.linalg.triangular import triangular_solve as _triangular_solve
    from .._ops.linalg.vandermonde import vander as _vander
    from .._ops.manipulation.copying import clone as _clone
    from .._ops.manipulation.copying import fill_ as _fill_
    from .._ops.manipulation.copying import filled_copy
    from .._ops.manipulation.copying import zero_ as _zero_
    from .._ops.manipulation.embedding import as_strided_scatter as _as_strided_scatter
    from .._ops.manipulation.embedding import block_diag as _block_diag
    from .._ops.manipulation.embedding import diag_embed as _diag_embed
    from .._ops.manipulation.embedding import diagflat as _diagflat
    from .._ops.manipulation.embedding import diagonal_scatter as _diagonal_scatter
    from .._ops.manipulation.embedding import select_scatter as _select_scatter
    from .._ops.manipulation.embedding import slice_scatter as _slice_scatter
    from .._ops.manipulation.splitting import _split as _split_
    from .._ops.manipulation.splitting import chunk as _chunk
    from .._ops.manipulation.splitting import dsplit as _dsplit
    from .._ops.manipulation.splitting import hsplit as _hsplit
    from .._ops.manipulation.splitting import split as _split
    from .._ops.manipulation.splitting import split_with_sizes as _split_with_sizes
    from .._ops.manipulation.splitting import tensor_split as _tensor_split
    from .._ops.manipulation.splitting import unbind as _unbind
    from .._ops.manipulation.splitting import unsafe_split as _unsafe_split
    from .._ops.manipulation.splitting import vsplit as _vsplit
    from .._ops.manipulation.view_copies import _all_copied, _copied
    from .._ops.manipulation.view_copies import alias_copy as _alias_copy
    from .._ops.manipulation.view_copies import as_strided_copy as _as_strided_copy
    from .._ops.manipulation.view_copies import diagonal_copy as _diagonal_copy
    from .._ops.manipulation.view_copies import expand_copy as _expand_copy
    from .._ops.manipulation.view_copies import narrow_copy as _narrow_copy
    from .._ops.manipulation.view_copies import permute_copy as _permute_copy
    from .._ops.manipulation.view_copies import select_copy as _select_copy
    from .._ops.manipulation.view_copies import slice_copy as _slice_copy
    from .._ops.manipulation.view_copies import split_copy as _split_copy
    from .._ops.manipulation.view_copies import split_with_sizes_copy as _split_with_sizes_copy
    from .._ops.manipulation.view_copies import squeeze_copy as _squeeze_copy
    from .._ops.manipulation.view_copies import t_copy as _t_copy
    from .._ops.manipulation.view_copies import transpose_copy as _transpose_copy
    from .._ops.manipulation.view_copies import unbind_copy as _unbind_copy
    from .._ops.manipulation.view_copies import unfold_copy as _unfold_copy
    from .._ops.manipulation.view_copies import unsqueeze_copy as _unsqueeze_copy
    from .._ops.manipulation.view_copies import view_as_complex_copy as _view_as_complex_copy
    from .._ops.manipulation.view_copies import view_as_real_copy as _view_as_real_copy
    from .._ops.manipulation.view_copies import view_copy as _view_copy
    from .._ops.manipulation.views import as_strided as _as_strided
    from .._ops.manipulation.views import detach as _detach
    from .._ops.manipulation.views import diagonal as _diagonal
    from .._ops.manipulation.views import expand
    from .._ops.manipulation.views import flatten as _flatten
    from .._ops.manipulation.views import movedim as _movedim
    from .._ops.manipulation.views import narrow as _narrow
    from .._ops.manipulation.views import permute as _permute
    from .._ops.manipulation.views import ravel as _ravel
    from .._ops.manipulation.views import reshape as _reshape
    from .._ops.manipulation.views import select as _select
    from .._ops.manipulation.views import squeeze as _squeeze
    from .._ops.manipulation.views import swapaxes as _swapaxes
    from .._ops.manipulation.views import t as _t
    from .._ops.manipulation.views import transpose as _transpose
    from .._ops.manipulation.views import unflatten as _unflatten
    from .._ops.manipulation.views import unsqueeze as _unsqueeze
    from .._ops.nn.activations import _threshold as _threshold_
    from .._ops.nn.activations import celu as _celu
    from .._ops.nn.activations import celu_ as _celu_
    from .._ops.nn.activations import hardshrink as _hardshrink
    from .._ops.nn.activations import prelu as _prelu
    from .._ops.nn.activations import rrelu as _rrelu
    from .._ops.nn.activations import rrelu_ as _rrelu_
    from .._ops.nn.activations import selu as _selu
    from .._ops.nn.activations import selu_ as _selu_
    from .._ops.nn.activations import threshold as _threshold
    from .._ops.nn.activations import threshold_ as _threshold__
    from .._ops.nn.channel_norms import batch_norm as _batch_norm
    from .._ops.nn.channel_norms import group_norm as _group_norm
    from .._ops.nn.channel_norms import instance_norm as _instance_norm
    from .._ops.nn.convolution import conv1d as _conv1d
    from .._ops.nn.convolution import conv2d as _conv2d
    from .._ops.nn.convolution import conv3d as _conv3d
    from .._ops.nn.convolution import conv_transpose1d as _conv_transpose1d
    from .._ops.nn.convolution import conv_transpose2d as _conv_transpose2d
    from .._ops.nn.convolution import conv_transpose3d as _conv_transpose3d
    from .._ops.nn.convolution import convolve
    from .._ops.nn.distances import cosine_similarity as _cosine_similarity
    from .._ops.nn.distances import pairwise_distance as _pairwise_distance
    from .._ops.nn.distances import pdist as _pdist
    from .._ops.nn.dropout import alpha_dropout as _alpha_dropout
    from .._ops.nn.dropout import drop
    from .._ops.nn.dropout import feature_alpha_dropout as _feature_alpha_dropout
    from .._ops.nn.embeddings import embedding as _embedding
    from .._ops.nn.embeddings import embedding_renorm_ as _embedding_renorm_
    from .._ops.nn.layers import _shuffle_pixels
    from .._ops.nn.layers import bilinear as _bilinear
    from .._ops.nn.layers import channel_shuffle as _channel_shuffle
    from .._ops.nn.layers import pixel_shuffle as _pixel_shuffle
    from .._ops.nn.layers import pixel_unshuffle as _pixel_unshuffle
    from .._ops.nn.loss_terms import numbered_reduction
    from .._ops.nn.losses import kl_div as _kl_div
    from .._ops.nn.normalisation import layer_norm as _layer_norm
    from .._ops.nn.normalisation import rms_norm as _rms_norm
    from .._ops.nn.padding import pad as pad_ends
    from .._ops.nn.pooling import adaptive_avg_pool, avg_pool, max_pool
    from .._ops.nn.pooling import adaptive_avg_pool1d as _adaptive_avg_pool1d
    from .._ops.nn.pooling import adaptive_max_pool1d as _adaptive_max_pool1d
    from .._ops.nn.pooling import avg_pool1d as _avg_pool1d
    from .._ops.nn.pooling import max_pool1d as _max_pool1d
    from .._ops.nn.pooling import max_pool2d as _max_pool2d
    from .._ops.nn.pooling import max_pool3d as _max_pool3d
    from .._ops.nn.pooling_indices import max_pool1d_with_indices as _max_pool1d_with_indices
    from .._ops.nn.recurrent import _run
    from .._ops.nn.recurrent import gru as _gru
    from .._ops.nn.recurrent import lstm as _lstm
    from .._ops.nn.recurrent import rnn_relu as _rnn_relu
    from .._ops.nn.recurrent import rnn_tanh as _rnn_tanh
    from .._ops.nn.top_level import alpha_dropout_ as _alpha_dropout_
    from .._ops.nn.top_level import constant_pad_nd as _constant_pad_nd
    from .._ops.nn.top_level import conv_tbc as _conv_tbc
    from .._ops.nn.top_level import convolution as _convolution
    from .._ops.nn.top_level import feature_alpha_dropout_ as _feature_alpha_dropout_
    from .._ops.nn.top_level import feature_dropout as _feature_dropout
    from .._ops.nn.top_level import feature_dropout_ as _feature_dropout_
    from .._ops.nn.top_level import (
        top_adaptive_max_pool1d,
        top_alpha_dropout,
        top_batch_norm,
        top_binary_cross_entropy_with_logits,
        top_cosine_embedding_loss,
        top_ctc_loss,
        top_dropout,
        top_dropout_,
        top_embedding,
        top_feature_alpha_dropout,
        top_group_norm,
        top_hinge_embedding_loss,
        top_instance_norm,
        top_kl_div,
        top_layer_norm,
        top_margin_ranking_loss,
        top_poisson_nll_loss,
        top_selu,
        top_triplet_margin_loss,
    )
    from .._ops.random.generator import Generator
    from .._ops.random.sampling import bernoulli as _bernoulli
    from .._ops.random.sampling import multinomial as _multinomial
    from .._ops.random.sampling import normal as _normal
    from .._ops.random.sampling import rand as _rand
    from .._ops.random.sampling import rand_like as _rand_like
    from .._ops.random.sampling import randint as _randint
    from .._ops.random.sampling import randint_like as _randint_like
    from .._ops.random.sampling import randn as _randn
    from .._ops.random.sampling import randn_like as _randn_like
    from .._ops.random.sampling import randperm as _randperm
    from .._ops.random.variates import poisson as _poisson
    from .._ops.reduction.differences import cumulative_trapezoid as _cumulative_trapezoid
    from .._ops.reduction.differences import diff as _diff
    from .._ops.reduction.differences import gradient as _gradient
    from .._ops.reduction.differences import trapezoid as _trapezoid
    from .._ops.reduction.distances import cdist as _cdist
    from .._ops.reduction.distances import corrcoef as _corrcoef
    from .._ops.reduction.distances import cov as _cov
    from .._ops.reduction.distances import dist as _dist
    from .._ops.reduction.scans import _Cummax, _Cummin, _running_extreme
    from .._ops.reduction.scans import _softmax as _softmax_
    from .._ops.reduction.scans import cummax as _cummax
    from .._ops.reduction.scans import cummin as _cummin
    from .._ops.reduction.scans import cumprod as _cumprod
    from .._ops.reduction.scans import cumsum as _cumsum
    from .._ops.reduction.scans import log_softmax as _log_softmax
    from .._ops.reduction.scans import logcumsumexp as _logcumsumexp
    from .._ops.reduction.scans import softmax as _softmax
    from .._ops.reduction.statistics import logsumexp as _logsumexp
    from .._ops.reduction.statistics import norm as _norm
    from .._ops.reduction.statistics import std as _std
    from .._ops.reduction.statistics import std_mean as _std_mean
    from .._ops.reduction.statistics import var as _var
    from .._ops.reduction.statistics import var_mean as _var_mean
    from .._ops.sorting.distinct import unique as _unique
    from .._ops.sorting.distinct import unique_consecutive as _unique_consecutive
    from .._ops.sorting.histograms import Histogram
    from .._ops.sorting.histograms import bincount as _bincount
    from .._ops.sorting.histograms import histc as _histc
    from .._ops.sorting.histograms import histogram as _histogram
    from .._ops.sorting.ordering import argsort as _argsort
    from .._ops.sorting.ordering import lower_median
    from .._ops.sorting.ordering import median as _median
    from .._ops.sorting.ordering import msort as _msort
    from .._ops.sorting.ordering import sort as _sort
    from .._ops.sorting.ordering import topk as _topk
    from .._ops.sorting.ranks import kthvalue as _kthvalue
    from .._ops.sorting.ranks import mode as _mode
    from .._ops.sorting.ranks import nanmedian as _nanmedian
    from .._ops.sorting.ranks import nanquantile as _nanquantile
    from .._ops.sorting.ranks import quantile as _quantile
    from .._ops.sorting.searching import bucketize as _bucketize
    from .._ops.sorting.searching import isin as _isin
    from .._ops.sorting.searching import searchsorted as _searchsorted
    from .._ops.sparse.making import sparse_coo_tensor as _sparse_coo_tensor
    from .._ops.spectral.fourier import istft as _istft
    from .._ops.spectral.fourier import stft as _stft
    from .._ops.spectral.windows import bartlett_window as _bartlett_window
    from .._ops.spectral.windows import blackman_window as _blackman_window
    from .._ops.spectral.windows import hamming_window as _hamming_window
    from .._ops.spectral.windows import hann_window as _hann_window
    from .._ops.spectral.windows import kaiser_window as _kaiser_window
    from .._ops.storage.access import from_file as _from_file
    from .._ops.storage.classes import Path
    from .._ops.tensor.conversion import set_default_tensor_type as _set_default_tensor_type
    from .._ops.tensor.inspection import _is_flagged
    from .._ops.tensor.inspection import get_device as _get_device
    from .._ops.tensor.inspection import is_complex as _is_complex
    from .._ops.tensor.inspection import is_floating_point as _is_floating_point
    from .._ops.tensor.inspection import is_inference as _is_inference
    from .._ops.tensor.inspection import is_same_size as _is_same_size
    from .._ops.tensor.inspection import is_signed as _is_signed
    from .._ops.tensor.inspection import is_storage as _is_storage
    from .._ops.tensor.inspection import is_tensor as _is_tensor
    from .._ops.tensor.inspection import numel as _numel
    from .._ops.tensor.inspection import typename as _typename
    from .._ops.tensor.printing import set_printoptions as _set_printoptions
    from .._ops.tensor.storage import resize_as_ as _resize_as_
    from .._ops.tensor.values import __bool__
    from .._ops.tensor.values import is_nonzero as _is_nonzero
defer(
    globals(),
    "numbatensor._dispatch.copying",
    clone_of="clone_of",
    cast="cast",
    copy_as="copy_as",
    _fill="fill",
    in_rows="in_rows",
)
defer(globals(), "numbatensor._dispatch.elementwise", apply="apply")
defer(globals(), "numbatensor._dispatch.fallback", through_host="through_host")
defer(globals(), "numbatensor._dispatch.host", number="number", _from_numpy="from_numpy")
defer(globals(), "numbatensor._dispatch.outputs", copy_to_out="copy_to_out")
defer(globals(), "numbatensor._dispatch.access", make_room="make_room")
defer(
    globals(),
    "numbatensor._ops.arguments",
    new_type="new_type",
    positional_factor="positional_factor",
    tensor_like="tensor_like",
    type_like="type_like",
    with_options="with_options",
)
defer(
    globals(),
    "numbatensor._ops.creation.data",
    _tensor="tensor",
    _from_data="_from_data",
    _as_tensor="as_tensor",
    _asarray="asarray",
    _frombuffer="frombuffer",
)
defer(
    globals(),
    "numbatensor._ops.creation.factories",
    _empty="empty",
    _zeros="zeros",
    filled="filled",
    _ones="ones",
    _full="full",
    _scalar_tensor="scalar_tensor",
    _eye="eye",
    _empty_strided="empty_strided",
    _empty_permuted="empty_permuted",
    _empty_like="empty_like",
    _zeros_like="zeros_like",
    _ones_like="ones_like",
    _full_like="full_like",
)
defer(
    globals(),
    "numbatensor._ops.creation.ranges",
    _arange="arange",
    closed_range="closed_range",
    _linspace="linspace",
    _logspace="logspace",
)
defer(globals(), "numbatensor._dispatch.masks", all_nonzero="all_nonzero")
defer(
    globals(),
    "numbatensor._ops.elementwise.gamma",
    _digamma="digamma",
    _polygamma="polygamma",
    _mvlgamma="mvlgamma",
    _igamma="igamma",
    _igammac="igammac",
)
defer(globals(), "numbatensor._ops.elementwise.where", _where="where")
defer(
    globals(),
    "numbatensor._ops.indexing.gather",
    _gather="gather",
    _index_select="index_select",
    _take="take",
    _take_along_dim="take_along_dim",
)
defer(
    globals(),
    "numbatensor._ops.indexing.masks",
    _masked_fill="masked_fill",
    fill_where="fill_where",
    _masked_select="masked_select",
    select_true="select_true",
    _broadcast="_broadcast",
    _masked_scatter="masked_scatter",
    _nonzero="nonzero",
    _nonzero_static="nonzero_static",
    _argwhere="argwhere",
)
defer(globals(), "numbatensor._ops.indexing.advanced", _index_put_="index_put_")
defer(
    globals(),
    "numbatensor._ops.indexing.indices",
    _tril_indices="tril_indices",
    _triangle="_triangle",
    _triu_indices="triu_indices",
    _unravel_index="unravel_index",
    _cartesian_prod="cartesian_prod",
    _combinations="combinations",
)
defer(globals(), "numbatensor._dispatch.runner", run="run")
defer(globals(), "numbatensor._ops.linalg.triangular", _triangular_solve="triangular_solve")
defer(
    globals(),
    "numbatensor._ops.linalg.cholesky",
    classic_cholesky="classic_cholesky",
    _cholesky="cholesky",
    _cholesky_solve="cholesky_solve",
    _cholesky_inverse="cholesky_inverse",
)
defer(
    globals(),
    "numbatensor._ops.linalg.decompositions",
    classic_svd="classic_svd",
    classic_qr="classic_qr",
    _ClassicQr="_ClassicQr",
    _qr="qr",
)
defer(globals(), "numbatensor._dispatch.reducing", run_reduce="run_reduce", run_scan="run_scan")
defer(globals(), "numbatensor._ops.linalg.einsum", _einsum="einsum")
defer(globals(), "numbatensor._ops.linalg.exponential", _matrix_exp="matrix_exp")
defer(
    globals(),
    "numbatensor._ops.linalg.householder",
    _geqrf="geqrf",
    _orgqr="orgqr",
    householder_product="householder_product",
    _ormqr="ormqr",
)
defer(
    globals(),
    "numbatensor._ops.linalg.low_rank",
    _svd_lowrank="svd_lowrank",
    _pca_lowrank="pca_lowrank",
)
defer(
    globals(),
    "numbatensor._ops.linalg.lu",
    classic_lu="classic_lu",
    _lu_unpack="lu_unpack",
    classic_lu_solve="classic_lu_solve",
    _lu_solve="lu_solve",
)
defer(globals(), "numbatensor._ops.linalg.matrix_chains", _chain_matmul="chain_matmul")
defer(
    globals(),
    "numbatensor._ops.linalg.solving",
    _inverse="inverse",
    _matrix_power="matrix_power",
    _det="det",
    _slogdet="slogdet",
    _logdet="logdet",
)
defer(
    globals(), "numbatensor._ops.linalg.norms", _renorm="renorm", _norm_except_dim="norm_except_dim"
)
defer(globals(), "numbatensor._ops.linalg.pseudoinverse", _pinverse="pinverse", pinv="pinv")
defer(globals(), "numbatensor._ops.linalg.vandermonde", _vander="vander")
defer(
    globals(),
    "numbatensor._ops.manipulation.copying",
    _clone="clone",
    _fill_="fill_",
    filled_copy="filled_copy",
    _zero_="zero_",
)
defer(
    globals(),
    "numbatensor._ops.manipulation.embedding",
    _select_scatter="select_scatter",
    _slice_scatter="slice_scatter",
    _diagonal_scatter="diagonal_scatter",
    _as_strided_scatter="as_strided_scatter",
    _diag_embed="diag_embed",
    _diagflat="diagflat",
    _block_diag="block_diag",
)
defer(
    globals(),
    "numbatensor._ops.manipulation.splitting",
    _split="split",
    _unsafe_split="unsafe_split",
    _split_with_sizes="split_with_sizes",
    _chunk="chunk",
    _tensor_split="tensor_split",
    _vsplit="vsplit",
    _split_="_split",
    _hsplit="hsplit",
    _dsplit="dsplit",
    _unbind="unbind",
)
defer(
    globals(),
    "numbatensor._ops.manipulation.view_copies",
    _alias_copy="alias_copy",
    _copied="_copied",
    _as_strided_copy="as_strided_copy",
    _diagonal_copy="diagonal_copy",
    _expand_copy="expand_copy",
    _narrow_copy="narrow_copy",
    _permute_copy="permute_copy",
    _select_copy="select_copy",
    _slice_copy="slice_copy",
    _split_copy="split_copy",
    _all_copied="_all_copied",
    _split_with_sizes_copy="split_with_sizes_copy",
    _squeeze_copy="squeeze_copy",
    _t_copy="t_copy",
    _transpose_copy="transpose_copy",
    _unbind_copy="unbind_copy",
    _unfold_copy="unfold_copy",
    _unsqueeze_copy="unsqueeze_copy",
    _view_as_complex_copy="view_as_complex_copy",
    _view_as_real_copy="view_as_real_copy",
    _view_copy="view_copy",
)
defer(
    globals(),
    "numbatensor._ops.manipulation.views",
    _detach="detach",
    _transpose="transpose",
    _swapaxes="swapaxes",
    _t="t",
    _permute="permute",
    _movedim="movedim",
    _unsqueeze="unsqueeze",
    _squeeze="squeeze",
    expand="expand",
    _narrow="narrow",
    _select="select",
    _diagonal="diagonal",
    _as_strided="as_strided",
    _reshape="reshape",
    _flatten="flatten",
    _unflatten="unflatten",
    _ravel="ravel",
)
defer(
    globals(),
    "numbatensor._ops.nn.activations",
    _prelu="prelu",
    _rrelu="rrelu",
    _rrelu_="rrelu_",
    _threshold="threshold",
    _threshold_="_threshold",
    _threshold__="threshold_",
    _celu="celu",
    _celu_="celu_",
    _selu_="selu_",
    _selu="selu",
    _hardshrink="hardshrink",
)
defer(
    globals(),
    "numbatensor._ops.nn.layers",
    _bilinear="bilinear",
    _pixel_shuffle="pixel_shuffle",
    _shuffle_pixels="_shuffle_pixels",
    _pixel_unshuffle="pixel_unshuffle",
    _channel_shuffle="channel_shuffle",
)
defer(
    globals(),
    "numbatensor._ops.nn.pooling",
    _avg_pool1d="avg_pool1d",
    avg_pool="avg_pool",
    _max_pool1d="max_pool1d",
    max_pool="max_pool",
    _max_pool2d="max_pool2d",
    _max_pool3d="max_pool3d",
    _adaptive_avg_pool1d="adaptive_avg_pool1d",
    adaptive_avg_pool="adaptive_avg_pool",
    _adaptive_max_pool1d="adaptive_max_pool1d",
)
defer(
    globals(),
    "numbatensor._ops.nn.convolution",
    _conv1d="conv1d",
    convolve="convolve",
    _conv2d="conv2d",
    _conv3d="conv3d",
    _conv_transpose1d="conv_transpose1d",
    _conv_transpose2d="conv_transpose2d",
    _conv_transpose3d="conv_transpose3d",
)
defer(
    globals(),
    "numbatensor._ops.reduction.statistics",
    _var="var",
    _std="std",
    _var_mean="var_mean",
    _std_mean="std_mean",
    _norm="norm",
    _logsumexp="logsumexp",
)
defer(
    globals(),
    "numbatensor._ops.reduction.distances",
    _dist="dist",
    _cdist="cdist",
    _cov="cov",
    _corrcoef="corrcoef",
)
defer(
    globals(),
    "numbatensor._ops.nn.distances",
    _cosine_similarity="cosine_similarity",
    _pairwise_distance="pairwise_distance",
    _pdist="pdist",
)
defer(
    globals(),
    "numbatensor._ops.sorting.ordering",
    _argsort="argsort",
    _sort="sort",
    _msort="msort",
    _topk="topk",
    _median="median",
    lower_median="lower_median",
)
defer(
    globals(),
    "numbatensor._ops.sorting.searching",
    _searchsorted="searchsorted",
    _bucketize="bucketize",
    _isin="isin",
)
defer(
    globals(),
    "numbatensor._ops.nn.embeddings",
    _embedding_renorm_="embedding_renorm_",
    _embedding="embedding",
)
defer(
    globals(),
    "numbatensor._ops.nn.pooling_indices",
    _max_pool1d_with_indices="max_pool1d_with_indices",
)
defer(
    globals(),
    "numbatensor._ops.nn.recurrent",
    _rnn_tanh="rnn_tanh",
    _run="_run",
    _rnn_relu="rnn_relu",
    _lstm="lstm",
    _gru="gru",
)
defer(
    globals(),
    "numbatensor._ops.nn.top_level",
    top_selu="top_selu",
    top_dropout="top_dropout",
    top_dropout_="top_dropout_",
    _feature_dropout="feature_dropout",
    _feature_dropout_="feature_dropout_",
    top_alpha_dropout="top_alpha_dropout",
    _alpha_dropout_="alpha_dropout_",
    top_feature_alpha_dropout="top_feature_alpha_dropout",
    _feature_alpha_dropout_="feature_alpha_dropout_",
    top_batch_norm="top_batch_norm",
    top_instance_norm="top_instance_norm",
    top_group_norm="top_group_norm",
    top_layer_norm="top_layer_norm",
    top_embedding="top_embedding",
    _convolution="convolution",
    _conv_tbc="conv_tbc",
    _constant_pad_nd="constant_pad_nd",
    top_adaptive_max_pool1d="top_adaptive_max_pool1d",
    top_binary_cross_entropy_with_logits="top_binary_cross_entropy_with_logits",
    top_kl_div="top_kl_div",
    top_poisson_nll_loss="top_poisson_nll_loss",
    top_ctc_loss="top_ctc_loss",
    top_cosine_embedding_loss="top_cosine_embedding_loss",
    top_hinge_embedding_loss="top_hinge_embedding_loss",
    top_margin_ranking_loss="top_margin_ranking_loss",
    top_triplet_margin_loss="top_triplet_margin_loss",
)
defer(
    globals(),
    "numbatensor._ops.nn.dropout",
    drop="drop",
    _alpha_dropout="alpha_dropout",
    _feature_alpha_dropout="feature_alpha_dropout",
)
defer(
    globals(),
    "numbatensor._ops.nn.channel_norms",
    _batch_norm="batch_norm",
    _instance_norm="instance_norm",
    _group_norm="group_norm",
)
defer(
    globals(), "numbatensor._ops.nn.normalisation", _layer_norm="layer_norm", _rms_norm="rms_norm"
)
defer(globals(), "numbatensor._ops.nn.padding", pad_ends="pad")
defer(globals(), "numbatensor._ops.nn.losses", _kl_div="kl_div")
defer(globals(), "numbatensor._ops.nn.loss_terms", numbered_reduction="numbered_reduction")
defer(
    globals(),
    "numbatensor._ops.random.sampling",
    _rand="rand",
    _randn="randn",
    _randint="randint",
    _rand_like="rand_like",
    _randn_like="randn_like",
    _randint_like="randint_like",
    _normal="normal",
    _bernoulli="bernoulli",
    _randperm="randperm",
    _multinomial="multinomial",
)
defer(globals(), "numbatensor._ops.random.variates", _poisson="poisson")
defer(
    globals(),
    "numbatensor._ops.reduction.differences",
    _diff="diff",
    _trapezoid="trapezoid",
    _cumulative_trapezoid="cumulative_trapezoid",
    _gradient="gradient",
)
defer(
    globals(),
    "numbatensor._ops.reduction.scans",
    _cumsum="cumsum",
    _cumprod="cumprod",
    _cummax="cummax",
    _Cummax="_Cummax",
    _running_extreme="_running_extreme",
    _cummin="cummin",
    _Cummin="_Cummin",
    _logcumsumexp="logcumsumexp",
    _softmax="softmax",
    _softmax_="_softmax",
    _log_softmax="log_softmax",
)
defer(
    globals(),
    "numbatensor._ops.sorting.histograms",
    _bincount="bincount",
    _histc="histc",
    _histogram="histogram",
)
defer(
    globals(),
    "numbatensor._ops.sorting.distinct",
    _unique="unique",
    _unique_consecutive="unique_consecutive",
)
defer(
    globals(),
    "numbatensor._ops.sorting.ranks",
    _kthvalue="kthvalue",
    _mode="mode",
    _nanmedian="nanmedian",
    _quantile="quantile",
    _nanquantile="nanquantile",
)
defer(globals(), "numbatensor._ops.tensor.printing", _set_printoptions="set_printoptions")
defer(globals(), "numbatensor._ops.sparse.making", _sparse_coo_tensor="sparse_coo_tensor")
defer(globals(), "numbatensor._ops.spectral.fourier", _stft="stft", _istft="istft")
defer(
    globals(),
    "numbatensor._ops.spectral.windows",
    _hann_window="hann_window",
    _hamming_window="hamming_window",
    _blackman_window="blackman_window",
    _bartlett_window="bartlett_window",
    _kaiser_window="kaiser_window",
)
defer(globals(), "numbatensor._ops.storage.access", _from_file="from_file")
defer(
    globals(),
    "numbatensor._ops.tensor.conversion",
    _set_default_tensor_type="set_default_tensor_type",
)
defer(
    globals(),
    "numbatensor._ops.tensor.inspection",
    _is_tensor="is_tensor",
    _is_storage="is_storage",
    _typename="typename",
    _is_floating_point="is_floating_point",
    _is_complex="is_complex",
    _is_signed="is_signed",
    _get_device="get_device",
    _is_flagged="_is_flagged",
    _is_inference="is_inference",
    _is_same_size="is_same_size",
    _numel="numel",
)
defer(globals(), "numbatensor._ops.tensor.storage", _resize_as_="resize_as_")
defer(globals(), "numbatensor._ops.tensor.values", _is_nonzero="is_nonzero", __bool__="__bool__")


def from_numpy(ndarray: Array, /) -> Tensor:
    """A tensor that shares the array's memory, with any strides. Read-only stays read-only."""
    try:
        return _from_numpy(ndarray)
    except MemoryError as error:
        make_room(error)
    return _from_numpy(ndarray)


def tensor(
    data: Any,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A new tensor with a copy of the data. Python ints give int64, and floats the default."""
    if dtype is not None:
        dtype = as_dtype(dtype, "tensor")
    if ever_chosen and device is None:
        device = chosen_device()
    try:
        result = _from_data("tensor", data, dtype, device, options, copy=True)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _tensor(data, dtype=dtype, device=device, **options)
    return with_options(result, options) if options else result


def as_tensor(data: Any, dtype: DType | None = None, device: DeviceLike | None = None) -> Tensor:
    """As `tensor`, but a tensor or an array shares its memory if it needs no conversion."""
    if dtype is not None:
        dtype = as_dtype(dtype, "as_tensor")
    if ever_chosen and device is None:
        device = chosen_device()
    try:
        return _from_data("as_tensor", data, dtype, device, {}, copy=False)
    except MemoryError as error:
        make_room(error)
    return _as_tensor(data, dtype, device)


def asarray(
    obj: Any,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    copy: bool | None = None,
    requires_grad: bool | None = None,
) -> Tensor:
    """`as_tensor`, which also shares buffers and storages. `copy` forces a copy, or forbids one.

    As in PyTorch, a buffer's bytes are read as `dtype`, and not converted to it. Without a
    `dtype`, a buffer that states a type other than bytes keeps that, and its shape.
    """
    if dtype is not None:
        dtype = as_dtype(dtype, "asarray")
    if ever_chosen and device is None:
        device = chosen_device()
    try:
        return _asarray(obj, dtype=dtype, device=device, copy=copy, requires_grad=requires_grad)
    except MemoryError as error:
        make_room(error)
    return _asarray(obj, dtype=dtype, device=device, copy=copy, requires_grad=requires_grad)


def frombuffer(
    buffer: Any, *, dtype: DType, count: int = -1, offset: int = 0, requires_grad: bool = False
) -> Tensor:
    """A vector that shares the memory of a buffer, such as bytes. Read-only stays read-only."""
    dtype = as_dtype(dtype, "frombuffer")
    if type(count) is not int:
        count = integer(count, "frombuffer")
    if type(offset) is not int:
        offset = integer(offset, "frombuffer")
    try:
        return _frombuffer(
            buffer, dtype=dtype, count=count, offset=offset, requires_grad=requires_grad
        )
    except MemoryError as error:
        make_room(error)
    return _frombuffer(buffer, dtype=dtype, count=count, offset=offset, requires_grad=requires_grad)


def sqrt(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The square root."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sqrt", "input"):
        return redirect(sqrt, locals())
    return apply(SQRT, out, input)


def sqrt_(input: Tensor) -> Tensor:
    """`sqrt`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sqrt_", "input"):
        return redirect(sqrt_, locals())
    out = input
    return apply(SQRT, out, input)


def rsqrt(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / sqrt(input)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rsqrt", "input"):
        return redirect(rsqrt, locals())
    return apply(RSQRT, out, input)


def rsqrt_(input: Tensor) -> Tensor:
    """`rsqrt`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rsqrt_", "input"):
        return redirect(rsqrt_, locals())
    out = input
    return apply(RSQRT, out, input)


def reciprocal(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "reciprocal", "input"):
        return redirect(reciprocal, locals())
    return apply(RECIPROCAL, out, input)


def reciprocal_(input: Tensor) -> Tensor:
    """`reciprocal`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "reciprocal_", "input"):
        return redirect(reciprocal_, locals())
    out = input
    return apply(RECIPROCAL, out, input)


def exp(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The exponential."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "exp", "input"):
        return redirect(exp, locals())
    return apply(EXP, out, input)


def exp_(input: Tensor) -> Tensor:
    """`exp`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "exp_", "input"):
        return redirect(exp_, locals())
    out = input
    return apply(EXP, out, input)


def exp2(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`2 ** input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "exp2", "input"):
        return redirect(exp2, locals())
    return apply(EXP2, out, input)


def exp2_(input: Tensor) -> Tensor:
    """`exp2`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "exp2_", "input"):
        return redirect(exp2_, locals())
    out = input
    return apply(EXP2, out, input)


def expm1(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`exp(input) - 1`, accurate near 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "expm1", "input"):
        return redirect(expm1, locals())
    return apply(EXPM1, out, input)


def expm1_(input: Tensor) -> Tensor:
    """`expm1`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "expm1_", "input"):
        return redirect(expm1_, locals())
    out = input
    return apply(EXPM1, out, input)


def log(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The natural logarithm."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log", "input"):
        return redirect(log, locals())
    return apply(LOG, out, input)


def log_(input: Tensor) -> Tensor:
    """`log`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log_", "input"):
        return redirect(log_, locals())
    out = input
    return apply(LOG, out, input)


def log2(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm to base 2."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log2", "input"):
        return redirect(log2, locals())
    return apply(LOG2, out, input)


def log2_(input: Tensor) -> Tensor:
    """`log2`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log2_", "input"):
        return redirect(log2_, locals())
    out = input
    return apply(LOG2, out, input)


def log10(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm to base 10."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log10", "input"):
        return redirect(log10, locals())
    return apply(LOG10, out, input)


def log10_(input: Tensor) -> Tensor:
    """`log10`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log10_", "input"):
        return redirect(log10_, locals())
    out = input
    return apply(LOG10, out, input)


def log1p(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log(1 + input)`, accurate near 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log1p", "input"):
        return redirect(log1p, locals())
    return apply(LOG1P, out, input)


def log1p_(input: Tensor) -> Tensor:
    """`log1p`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log1p_", "input"):
        return redirect(log1p_, locals())
    out = input
    return apply(LOG1P, out, input)


def sin(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sine."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sin", "input"):
        return redirect(sin, locals())
    return apply(SIN, out, input)


def sin_(input: Tensor) -> Tensor:
    """`sin`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sin_", "input"):
        return redirect(sin_, locals())
    out = input
    return apply(SIN, out, input)


def cos(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The cosine."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cos", "input"):
        return redirect(cos, locals())
    return apply(COS, out, input)


def cos_(input: Tensor) -> Tensor:
    """`cos`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cos_", "input"):
        return redirect(cos_, locals())
    out = input
    return apply(COS, out, input)


def tan(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The tangent."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tan", "input"):
        return redirect(tan, locals())
    return apply(TAN, out, input)


def tan_(input: Tensor) -> Tensor:
    """`tan`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tan_", "input"):
        return redirect(tan_, locals())
    out = input
    return apply(TAN, out, input)


def asin(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse sine."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "asin", "input"):
        return redirect(asin, locals())
    return apply(ASIN, out, input)


arcsin = asin


def asin_(input: Tensor) -> Tensor:
    """`asin`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "asin_", "input"):
        return redirect(asin_, locals())
    out = input
    return apply(ASIN, out, input)


arcsin_ = asin_


def acos(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse cosine."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "acos", "input"):
        return redirect(acos, locals())
    return apply(ACOS, out, input)


arccos = acos


def acos_(input: Tensor) -> Tensor:
    """`acos`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "acos_", "input"):
        return redirect(acos_, locals())
    out = input
    return apply(ACOS, out, input)


arccos_ = acos_


def atan(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse tangent."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "atan", "input"):
        return redirect(atan, locals())
    return apply(ATAN, out, input)


arctan = atan


def atan_(input: Tensor) -> Tensor:
    """`atan`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "atan_", "input"):
        return redirect(atan_, locals())
    out = input
    return apply(ATAN, out, input)


arctan_ = atan_


def sinh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic sine."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sinh", "input"):
        return redirect(sinh, locals())
    return apply(SINH, out, input)


def sinh_(input: Tensor) -> Tensor:
    """`sinh`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sinh_", "input"):
        return redirect(sinh_, locals())
    out = input
    return apply(SINH, out, input)


def cosh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic cosine."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cosh", "input"):
        return redirect(cosh, locals())
    return apply(COSH, out, input)


def cosh_(input: Tensor) -> Tensor:
    """`cosh`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cosh_", "input"):
        return redirect(cosh_, locals())
    out = input
    return apply(COSH, out, input)


def tanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tanh", "input"):
        return redirect(tanh, locals())
    return apply(TANH, out, input)


def tanh_(input: Tensor) -> Tensor:
    """`tanh`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tanh_", "input"):
        return redirect(tanh_, locals())
    out = input
    return apply(TANH, out, input)


def asinh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic sine."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "asinh", "input"):
        return redirect(asinh, locals())
    return apply(ASINH, out, input)


arcsinh = asinh


def asinh_(input: Tensor) -> Tensor:
    """`asinh`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "asinh_", "input"):
        return redirect(asinh_, locals())
    out = input
    return apply(ASINH, out, input)


arcsinh_ = asinh_


def acosh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic cosine."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "acosh", "input"):
        return redirect(acosh, locals())
    return apply(ACOSH, out, input)


arccosh = acosh


def acosh_(input: Tensor) -> Tensor:
    """`acosh`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "acosh_", "input"):
        return redirect(acosh_, locals())
    out = input
    return apply(ACOSH, out, input)


arccosh_ = acosh_


def atanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic tangent."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "atanh", "input"):
        return redirect(atanh, locals())
    return apply(ATANH, out, input)


arctanh = atanh


def atanh_(input: Tensor) -> Tensor:
    """`atanh`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "atanh_", "input"):
        return redirect(atanh_, locals())
    out = input
    return apply(ATANH, out, input)


arctanh_ = atanh_


def deg2rad(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Degrees as radians."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "deg2rad", "input"):
        return redirect(deg2rad, locals())
    return apply(DEG2RAD, out, input)


def deg2rad_(input: Tensor) -> Tensor:
    """`deg2rad`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "deg2rad_", "input"):
        return redirect(deg2rad_, locals())
    out = input
    return apply(DEG2RAD, out, input)


def rad2deg(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Radians as degrees."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rad2deg", "input"):
        return redirect(rad2deg, locals())
    return apply(RAD2DEG, out, input)


def rad2deg_(input: Tensor) -> Tensor:
    """`rad2deg`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rad2deg_", "input"):
        return redirect(rad2deg_, locals())
    out = input
    return apply(RAD2DEG, out, input)


def sigmoid(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / (1 + exp(-input))`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sigmoid", "input"):
        return redirect(sigmoid, locals())
    return apply(SIGMOID, out, input)


def sigmoid_(input: Tensor) -> Tensor:
    """`sigmoid`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sigmoid_", "input"):
        return redirect(sigmoid_, locals())
    out = input
    return apply(SIGMOID, out, input)


def erf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The error function."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "erf", "input"):
        return redirect(erf, locals())
    return apply(ERF, out, input)


def erf_(input: Tensor) -> Tensor:
    """`erf`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "erf_", "input"):
        return redirect(erf_, locals())
    out = input
    return apply(ERF, out, input)


def atan2(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The angle of the point at x = `other` and y = `input`."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(atan2, locals())
        input = tensor_like(input, "atan2", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(atan2, locals())
        other = tensor_like(other, "atan2", "other")
    return apply(ATAN2, out, input, other)


arctan2 = atan2


def neg(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`-input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "neg", "input"):
        return redirect(neg, locals())
    return apply(NEG, out, input)


negative = neg


def neg_(input: Tensor) -> Tensor:
    """`neg`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "neg_", "input"):
        return redirect(neg_, locals())
    out = input
    return apply(NEG, out, input)


negative_ = neg_


def abs(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The absolute value."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "abs", "input"):
        return redirect(abs, locals())
    return apply(ABS, out, input)


def abs_(input: Tensor) -> Tensor:
    """`abs`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "abs_", "input"):
        return redirect(abs_, locals())
    out = input
    return apply(ABS, out, input)


def absolute(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The absolute value."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "absolute", "input"):
        return redirect(absolute, locals())
    return apply(ABS, out, input)


def sign(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """-1, 0 or 1; NaN gives 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sign", "input"):
        return redirect(sign, locals())
    return apply(SIGN, out, input)


def copysign(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The size of `input`, with the sign of `other`."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(copysign, locals())
        input = tensor_like(input, "copysign", "input")
    if type(other) not in PLAIN and overrides(other):
        return redirect(copysign, locals())
    return apply(COPYSIGN, out, input, other)


def square(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input * input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "square", "input"):
        return redirect(square, locals())
    return apply(SQUARE, out, input)


def square_(input: Tensor) -> Tensor:
    """`square`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "square_", "input"):
        return redirect(square_, locals())
    out = input
    return apply(SQUARE, out, input)


def mul(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input * other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(mul, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(mul, locals())
    return apply(MUL, out, input, other)


multiply = mul


def true_divide(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input / other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(true_divide, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(true_divide, locals())
    return apply(DIV, out, input, other)


def floor_divide(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input / other`, rounded down."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(floor_divide, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(floor_divide, locals())
    return apply(FLOOR_DIVIDE, out, input, other)


def remainder(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input % other`, with the sign of `other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(remainder, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(remainder, locals())
    return apply(REMAINDER, out, input, other)


def fmod(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The remainder of `input / other`, with the sign of `input`."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(fmod, locals())
        input = tensor_like(input, "fmod", "input")
    if type(other) not in PLAIN and overrides(other):
        return redirect(fmod, locals())
    return apply(FMOD, out, input, other)


def hypot(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`sqrt(input**2 + other**2)`, without overflow."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(hypot, locals())
        input = tensor_like(input, "hypot", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(hypot, locals())
        other = tensor_like(other, "hypot", "other")
    return apply(HYPOT, out, input, other)


def gcd(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The greatest common divisor."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(gcd, locals())
        input = tensor_like(input, "gcd", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(gcd, locals())
        other = tensor_like(other, "gcd", "other")
    return apply(GCD, out, input, other)


def gcd_(input: Tensor, other: Operand) -> Tensor:
    """`gcd`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "gcd_", "input"):
        return redirect(gcd_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(gcd_, locals())
    out = input
    return apply(GCD, out, input, other)


def lcm(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The least common multiple."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(lcm, locals())
        input = tensor_like(input, "lcm", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(lcm, locals())
        other = tensor_like(other, "lcm", "other")
    return apply(LCM, out, input, other)


def lcm_(input: Tensor, other: Operand) -> Tensor:
    """`lcm`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lcm_", "input"):
        return redirect(lcm_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(lcm_, locals())
    out = input
    return apply(LCM, out, input, other)


def result_type(tensor: Operand, other: Operand) -> DType:
    """The dtype of `tensor + other`."""
    if type(tensor) not in PLAIN and overrides(tensor):
        return redirect(result_type, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(result_type, locals())
    try:
        return _result_type(tensor, other)
    except MemoryError as error:
        make_room(error)
    return _result_type(tensor, other)


def add(
    input: Operand, other: Operand, *, alpha: Number | Tensor = 1, out: Tensor | None = None
) -> Tensor:
    """`input + alpha * other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(add, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(add, locals())
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "add")
    try:
        return (
            apply(ADD, out, input, other)
            if alpha is _ONE
            else _scaled_sum(ADD, out, input, other, alpha)
        )
    except MemoryError as error:
        make_room(error)
    return _add(input, other, alpha=alpha, out=out)


def sub(
    input: Operand, other: Operand, *, alpha: Number | Tensor = 1, out: Tensor | None = None
) -> Tensor:
    """`input - alpha * other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(sub, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(sub, locals())
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "sub")
    try:
        return (
            apply(SUB, out, input, other)
            if alpha is _ONE
            else _scaled_sum(SUB, out, input, other, alpha)
        )
    except MemoryError as error:
        make_room(error)
    return _sub(input, other, alpha=alpha, out=out)


subtract = sub


def div(
    input: Operand,
    other: Operand,
    *,
    rounding_mode: Literal["trunc", "floor"] | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """`input / other`: a true quotient, or one rounded toward zero or down."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(div, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(div, locals())
    try:
        return (
            apply(DIV, out, input, other)
            if rounding_mode is None
            else _rounded(out, input, other, rounding_mode)
        )
    except MemoryError as error:
        make_room(error)
    return _div(input, other, rounding_mode=rounding_mode, out=out)


divide = div


def rsub(input: Tensor, other: Operand, *, alpha: Number | Tensor = 1) -> Tensor:
    """`other - alpha * input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rsub", "input"):
        return redirect(rsub, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(rsub, locals())
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "rsub")
    try:
        return _sub(other, input, alpha=alpha)
    except MemoryError as error:
        make_room(error)
    return _rsub(input, other, alpha=alpha)


def positive(input: Tensor) -> Tensor:
    """The tensor itself."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "positive", "input"):
        return redirect(positive, locals())
    try:
        return _positive(input)
    except MemoryError as error:
        make_room(error)
    return _positive(input)


def pow(input: Operand, exponent: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input ** exponent`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(pow, locals())
    if type(exponent) not in PLAIN and overrides(exponent):
        return redirect(pow, locals())
    try:
        return _pow(input, exponent, out=out)
    except MemoryError as error:
        make_room(error)
    return _pow(input, exponent, out=out)


def float_power(input: Operand, exponent: Operand, *, out: Tensor | None = None) -> Tensor:
    """`pow`, in float64 or complex128."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(float_power, locals())
    if type(exponent) not in PLAIN and overrides(exponent):
        return redirect(float_power, locals())
    try:
        return _float_power(input, exponent, out=out)
    except MemoryError as error:
        make_room(error)
    return _float_power(input, exponent, out=out)


def ldexp(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input * 2 ** other`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ldexp", "input"):
        return redirect(ldexp, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "ldexp", "other"):
        return redirect(ldexp, locals())
    try:
        result = _ldexp(input, other)
        return result if out is None else copy_to_out("ldexp", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ldexp(input, other)
    return result if out is None else copy_to_out("ldexp", result, out, True)


def ldexp_(input: Tensor, other: Tensor) -> Tensor:
    """`ldexp`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ldexp_", "input"):
        return redirect(ldexp_, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "ldexp_", "other"):
        return redirect(ldexp_, locals())
    out = input
    try:
        result = _ldexp(input, other)
        return result if out is None else copy_to_out("ldexp_", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ldexp(input, other)
    return result if out is None else copy_to_out("ldexp_", result, out, True)


def sgn(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sign`, which for a complex number is `input / abs(input)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sgn", "input"):
        return redirect(sgn, locals())
    try:
        return apply(_DIRECTION if input.dtype.is_complex else SIGN, out, input)
    except MemoryError as error:
        make_room(error)
    return _sgn(input, out=out)


def heaviside(input: Tensor, values: Tensor, *, out: Tensor | None = None) -> Tensor:
    """0 where `input` is negative, 1 where it is positive, and `values` where it is zero."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "heaviside", "input"):
        return redirect(heaviside, locals())
    if type(values) not in PLAIN_TENSORS and takes_over(values, "heaviside", "values"):
        return redirect(heaviside, locals())
    try:
        return _heaviside(input, values, out=out)
    except MemoryError as error:
        make_room(error)
    return _heaviside(input, values, out=out)


def nextafter(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The float that follows `input`, on the way to `other`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nextafter", "input"):
        return redirect(nextafter, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "nextafter", "other"):
        return redirect(nextafter, locals())
    try:
        result = _nextafter(input, other)
        return result if out is None else copy_to_out("nextafter", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _nextafter(input, other)
    return result if out is None else copy_to_out("nextafter", result, out, True)


def lerp(input: Tensor, end: Tensor, weight: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input + weight * (end - input)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lerp", "input"):
        return redirect(lerp, locals())
    if type(end) not in PLAIN_TENSORS and takes_over(end, "lerp", "end"):
        return redirect(lerp, locals())
    if type(weight) not in PLAIN and overrides(weight):
        return redirect(lerp, locals())
    try:
        return _lerp(input, end, weight, out=out)
    except MemoryError as error:
        make_room(error)
    return _lerp(input, end, weight, out=out)


def addcmul(
    input: Tensor,
    tensor1: Tensor,
    tensor2: Tensor,
    _last: Operand | None = None,
    *,
    value: Number | Tensor = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`input + value * tensor1 * tensor2`."""
    if _last is not None:
        value = positional_factor("addcmul", "value", tensor1, value)
        tensor1, tensor2, _last = tensor2, _last, None
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addcmul", "input"):
        return redirect(addcmul, locals())
    if type(tensor1) not in PLAIN_TENSORS and takes_over(tensor1, "addcmul", "tensor1"):
        return redirect(addcmul, locals())
    if type(tensor2) not in PLAIN_TENSORS and takes_over(tensor2, "addcmul", "tensor2"):
        return redirect(addcmul, locals())
    if type(value) not in NUMBER_TYPES:
        value = number(value, "addcmul")
    try:
        return _add_combined(_ADDCMUL, out, value, input, tensor1, tensor2)
    except MemoryError as error:
        make_room(error)
    return _addcmul(input, tensor1, tensor2, value=value, out=out)


def addcdiv(
    input: Tensor,
    tensor1: Tensor,
    tensor2: Tensor,
    _last: Operand | None = None,
    *,
    value: Number | Tensor = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`input + value * tensor1 / tensor2`."""
    if _last is not None:
        value = positional_factor("addcdiv", "value", tensor1, value)
        tensor1, tensor2, _last = tensor2, _last, None
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addcdiv", "input"):
        return redirect(addcdiv, locals())
    if type(tensor1) not in PLAIN_TENSORS and takes_over(tensor1, "addcdiv", "tensor1"):
        return redirect(addcdiv, locals())
    if type(tensor2) not in PLAIN_TENSORS and takes_over(tensor2, "addcdiv", "tensor2"):
        return redirect(addcdiv, locals())
    if type(value) not in NUMBER_TYPES:
        value = number(value, "addcdiv")
    try:
        return _addcdiv(input, tensor1, tensor2, value=value, out=out)
    except MemoryError as error:
        make_room(error)
    return _addcdiv(input, tensor1, tensor2, value=value, out=out)


def is_grad_enabled() -> bool:
    """False, unless `enable_grad` or `set_grad_enabled` says otherwise. There is no autograd."""
    try:
        return _thread.mode.grad_enabled
    except MemoryError as error:
        make_room(error)
    return _is_grad_enabled()


def is_inference_mode_enabled() -> bool:
    """Whether this thread is within `inference_mode`."""
    try:
        return _thread.mode.inference
    except MemoryError as error:
        make_room(error)
    return _is_inference_mode_enabled()


def is_autocast_enabled(device_type: str = "cuda") -> bool:
    """Always False: no op changes its dtype unasked."""
    try:
        return False
    except MemoryError as error:
        make_room(error)
    return _is_autocast_enabled(device_type)


def is_autocast_cpu_enabled() -> bool:
    """`is_autocast_enabled("cpu")`."""
    try:
        return False
    except MemoryError as error:
        make_room(error)
    return _is_autocast_cpu_enabled()


def is_autocast_cache_enabled() -> bool:
    """Always True, as PyTorch starts."""
    try:
        return True
    except MemoryError as error:
        make_room(error)
    return _is_autocast_cache_enabled()


def get_autocast_dtype(device_type: str) -> DType:
    """The dtype to which PyTorch's autocasting would convert, by default, on a type of device."""
    try:
        return _get_autocast_dtype(device_type)
    except MemoryError as error:
        make_room(error)
    return _get_autocast_dtype(device_type)


def get_autocast_cpu_dtype() -> DType:
    """`get_autocast_dtype("cpu")`."""
    try:
        return _get_autocast_dtype("cpu")
    except MemoryError as error:
        make_room(error)
    return _get_autocast_cpu_dtype()


def get_autocast_gpu_dtype() -> DType:
    """`get_autocast_dtype("cuda")`."""
    try:
        return _get_autocast_dtype("cuda")
    except MemoryError as error:
        make_room(error)
    return _get_autocast_gpu_dtype()


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Have `empty` and `resize_` fill new memory. No op has another algorithm to change to."""
    try:
        return _use_deterministic_algorithms(mode, warn_only=warn_only)
    except MemoryError as error:
        make_room(error)
    return _use_deterministic_algorithms(mode, warn_only=warn_only)


def are_deterministic_algorithms_enabled() -> bool:
    """The `mode` that `use_deterministic_algorithms` was last given."""
    try:
        return _determinism["mode"]
    except MemoryError as error:
        make_room(error)
    return _are_deterministic_algorithms_enabled()


def is_deterministic_algorithms_warn_only_enabled() -> bool:
    """The `warn_only` that `use_deterministic_algorithms` was last given."""
    try:
        return _determinism["warn_only"]
    except MemoryError as error:
        make_room(error)
    return _is_deterministic_algorithms_warn_only_enabled()


def empty(
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A tensor whose elements are not initialised."""
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "empty")
            break
    else:
        size = sizes
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("empty", dtype, device, options, out)
    try:
        result = _empty(size, ttype=ttype, out=out, memory_format=memory_format)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _empty(size, ttype=ttype, out=out, memory_format=memory_format)
    return with_options(result, options) if options else result


def zeros(
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A tensor of zeros."""
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "zeros")
            break
    else:
        size = sizes
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("zeros", dtype, device, options, out)
    try:
        result = filled("zeros", row_major(size), ttype, 0)
        result = result if out is None else copy_to_out("zeros", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _zeros(size, ttype=ttype)
    result = result if out is None else copy_to_out("zeros", result, out)
    return with_options(result, options) if options else result


def ones(
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A tensor of ones."""
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "ones")
            break
    else:
        size = sizes
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("ones", dtype, device, options, out)
    try:
        result = filled("ones", row_major(size), ttype, 1)
        result = result if out is None else copy_to_out("ones", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _ones(size, ttype=ttype)
    result = result if out is None else copy_to_out("ones", result, out)
    return with_options(result, options) if options else result


def full(
    size: Sequence[int],
    fill_value: Number | Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A tensor of one value, whose type gives the dtype unless that is named."""
    size = integers(size, "full")
    if type(fill_value) not in NUMBER_TYPES:
        fill_value = number(fill_value, "full")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("full", dtype, device, options, out)
    if dtype is not None or out is not None:
        dtype = ttype.dtype
    try:
        result = _full(size, fill_value, ttype=ttype, dtype=dtype)
        result = result if out is None else copy_to_out("full", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _full(size, fill_value, ttype=ttype, dtype=dtype)
    result = result if out is None else copy_to_out("full", result, out)
    return with_options(result, options) if options else result


def scalar_tensor(
    s: Number | Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A 0-d tensor, of the default dtype unless another is named."""
    if type(s) not in NUMBER_TYPES:
        s = number(s, "scalar_tensor")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("scalar_tensor", dtype, device, options, None)
    try:
        result = filled("scalar_tensor", row_major(()), ttype, s)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _scalar_tensor(s, ttype=ttype)
    return with_options(result, options) if options else result


def eye(
    n: int,
    m: int | None = None,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A matrix with ones on its diagonal and zeros elsewhere."""
    if type(n) is not int:
        n = integer(n, "eye")
    if m is not None:
        if type(m) is not int:
            m = integer(m, "eye")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("eye", dtype, device, options, out)
    try:
        result = _eye(n, m, ttype=ttype)
        result = result if out is None else copy_to_out("eye", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _eye(n, m, ttype=ttype)
    result = result if out is None else copy_to_out("eye", result, out)
    return with_options(result, options) if options else result


def empty_strided(
    size: Sequence[int],
    stride: Sequence[int],
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """An uninitialised tensor with these strides."""
    size = integers(size, "empty_strided")
    stride = integers(stride, "empty_strided")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("empty_strided", dtype, device, options, None)
    try:
        result = _empty_strided(size, stride, ttype=ttype)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _empty_strided(size, stride, ttype=ttype)
    return with_options(result, options) if options else result


def empty_permuted(
    size: Sequence[int],
    physical_layout: Sequence[int],
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """An uninitialised tensor whose dimensions lie in memory in this order, the slowest first."""
    size = integers(size, "empty_permuted")
    physical_layout = integers(physical_layout, "empty_permuted")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("empty_permuted", dtype, device, options, None)
    try:
        result = _empty_permuted(size, physical_layout, ttype=ttype)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _empty_permuted(size, physical_layout, ttype=ttype)
    return with_options(result, options) if options else result


def empty_like(
    input: Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`empty`, with the shape, dtype, device and order of dimensions of `input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "empty_like", "input"):
        return redirect(empty_like, locals())
    ttype = (
        input._type
        if dtype is device is None and not options
        else type_like("empty_like", input, dtype, device, options)
    )
    try:
        result = uninitialised(allocate(like(input._layout, memory_format, "empty_like"), ttype))
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _empty_like(input, ttype=ttype, memory_format=memory_format)
    return with_options(result, options) if options else result


def zeros_like(
    input: Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`zeros`, with the shape, dtype, device and order of dimensions of `input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "zeros_like", "input"):
        return redirect(zeros_like, locals())
    ttype = (
        input._type
        if dtype is device is None and not options
        else type_like("zeros_like", input, dtype, device, options)
    )
    try:
        result = filled("zeros_like", like(input._layout, memory_format, "zeros_like"), ttype, 0)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _zeros_like(input, ttype=ttype, memory_format=memory_format)
    return with_options(result, options) if options else result


def ones_like(
    input: Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`ones`, with the shape, dtype, device and order of dimensions of `input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ones_like", "input"):
        return redirect(ones_like, locals())
    ttype = (
        input._type
        if dtype is device is None and not options
        else type_like("ones_like", input, dtype, device, options)
    )
    try:
        result = filled("ones_like", like(input._layout, memory_format, "ones_like"), ttype, 1)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _ones_like(input, ttype=ttype, memory_format=memory_format)
    return with_options(result, options) if options else result


def full_like(
    input: Tensor,
    fill_value: Number | Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`full`, with the shape, dtype, device and order of dimensions of `input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "full_like", "input"):
        return redirect(full_like, locals())
    if type(fill_value) not in NUMBER_TYPES:
        fill_value = number(fill_value, "full_like")
    ttype = (
        input._type
        if dtype is device is None and not options
        else type_like("full_like", input, dtype, device, options)
    )
    try:
        result = filled(
            "full_like", like(input._layout, memory_format, "full_like"), ttype, fill_value
        )
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _full_like(input, fill_value, ttype=ttype, memory_format=memory_format)
    return with_options(result, options) if options else result


def arange(
    start: Number | Tensor | None = None,
    end: Number | Tensor | None = None,
    step: Number | Tensor = 1,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The values from `start` (0 if only one number is given) up to `end`, `step` apart."""
    if start is not None:
        if type(start) not in NUMBER_TYPES:
            start = number(start, "arange")
    if end is not None:
        if type(end) not in NUMBER_TYPES:
            end = number(end, "arange")
    if type(step) not in NUMBER_TYPES:
        step = number(step, "arange")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("arange", dtype, device, options, out)
    if dtype is not None or out is not None:
        dtype = ttype.dtype
    try:
        result = _arange(start, end, step, ttype=ttype, dtype=dtype, out=out)
        result = result if out is None else copy_to_out("arange", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _arange(start, end, step, ttype=ttype, dtype=dtype, out=out)
    result = result if out is None else copy_to_out("arange", result, out)
    return with_options(result, options) if options else result


def range(
    start: float,
    end: float,
    step: float = 1,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`arange` with `end` included, by default as floats. PyTorch has deprecated it."""
    if type(start) is not float:
        start = float(number(start, "range").real)
    if type(end) is not float:
        end = float(number(end, "range").real)
    if type(step) is not float:
        step = float(number(step, "range").real)
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("range", dtype, device, options, out)
    try:
        result = closed_range(start, end, step, ttype=ttype, out=out)
        result = result if out is None else copy_to_out("range", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = closed_range(start, end, step, ttype=ttype, out=out)
    result = result if out is None else copy_to_out("range", result, out)
    return with_options(result, options) if options else result


def linspace(
    start: Number | Tensor,
    end: Number | Tensor,
    steps: int,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """So many evenly spaced values from `start` to `end`, both included."""
    if type(start) not in PLAIN and overrides(start):
        return redirect(linspace, locals())
    if type(end) not in PLAIN and overrides(end):
        return redirect(linspace, locals())
    if type(steps) is not int:
        steps = integer(steps, "linspace")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("linspace", dtype, device, options, out)
    if dtype is not None or out is not None:
        dtype = ttype.dtype
    try:
        result = _linspace(start, end, steps, ttype=ttype, dtype=dtype, out=out)
        result = result if out is None else copy_to_out("linspace", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _linspace(start, end, steps, ttype=ttype, dtype=dtype, out=out)
    result = result if out is None else copy_to_out("linspace", result, out)
    return with_options(result, options) if options else result


def logspace(
    start: Number | Tensor,
    end: Number | Tensor,
    steps: int,
    base: Number | Tensor = 10.0,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`base` to the powers that `linspace` gives."""
    if type(start) not in PLAIN and overrides(start):
        return redirect(logspace, locals())
    if type(end) not in PLAIN and overrides(end):
        return redirect(logspace, locals())
    if type(steps) is not int:
        steps = integer(steps, "logspace")
    if type(base) not in NUMBER_TYPES:
        base = number(base, "logspace")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("logspace", dtype, device, options, out)
    if dtype is not None or out is not None:
        dtype = ttype.dtype
    try:
        result = _logspace(start, end, steps, base, ttype=ttype, dtype=dtype, out=out)
        result = result if out is None else copy_to_out("logspace", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _logspace(start, end, steps, base, ttype=ttype, dtype=dtype, out=out)
    result = result if out is None else copy_to_out("logspace", result, out)
    return with_options(result, options) if options else result


def logical_not(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether each element is zero."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logical_not", "input"):
        return redirect(logical_not, locals())
    return apply(LOGICAL_NOT, out, input)


def logical_and(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether both are not zero."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(logical_and, locals())
        input = tensor_like(input, "logical_and", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(logical_and, locals())
        other = tensor_like(other, "logical_and", "other")
    return apply(LOGICAL_AND, out, input, other)


def logical_or(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether either is not zero."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(logical_or, locals())
        input = tensor_like(input, "logical_or", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(logical_or, locals())
        other = tensor_like(other, "logical_or", "other")
    return apply(LOGICAL_OR, out, input, other)


def logical_xor(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """Whether just one is not zero."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(logical_xor, locals())
        input = tensor_like(input, "logical_xor", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(logical_xor, locals())
        other = tensor_like(other, "logical_xor", "other")
    return apply(LOGICAL_XOR, out, input, other)


def bitwise_not(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`~input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "bitwise_not", "input"):
        return redirect(bitwise_not, locals())
    return apply(BITWISE_NOT, out, input)


def bitwise_and(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input & other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(bitwise_and, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(bitwise_and, locals())
    return apply(BITWISE_AND, out, input, other)


def bitwise_or(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input | other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(bitwise_or, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(bitwise_or, locals())
    return apply(BITWISE_OR, out, input, other)


def bitwise_xor(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input ^ other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(bitwise_xor, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(bitwise_xor, locals())
    return apply(BITWISE_XOR, out, input, other)


def bitwise_left_shift(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input << other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(bitwise_left_shift, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(bitwise_left_shift, locals())
    return apply(LEFT_SHIFT, out, input, other)


def bitwise_right_shift(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input >> other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(bitwise_right_shift, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(bitwise_right_shift, locals())
    return apply(RIGHT_SHIFT, out, input, other)


def eq(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input == other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(eq, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(eq, locals())
    return apply(EQ, out, input, other)


def ne(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input != other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(ne, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(ne, locals())
    return apply(NE, out, input, other)


not_equal = ne


def lt(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input < other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(lt, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(lt, locals())
    return apply(LT, out, input, other)


less = lt


def le(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input <= other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(le, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(le, locals())
    return apply(LE, out, input, other)


less_equal = le


def gt(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input > other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(gt, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(gt, locals())
    return apply(GT, out, input, other)


greater = gt


def ge(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input >= other`."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(ge, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(ge, locals())
    return apply(GE, out, input, other)


greater_equal = ge


def isnan(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether each element is NaN."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "isnan", "input"):
        return redirect(isnan, locals())
    return apply(ISNAN, out, input)


def isinf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether each element is infinite."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "isinf", "input"):
        return redirect(isinf, locals())
    return apply(ISINF, out, input)


def isfinite(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether each element is neither infinite nor NaN."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "isfinite", "input"):
        return redirect(isfinite, locals())
    return apply(ISFINITE, out, input)


def isposinf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether each element is positive infinity."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "isposinf", "input"):
        return redirect(isposinf, locals())
    return apply(ISPOSINF, out, input)


def isneginf(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether each element is negative infinity."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "isneginf", "input"):
        return redirect(isneginf, locals())
    return apply(ISNEGINF, out, input)


def signbit(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether each element has a minus sign, as -0.0 does."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "signbit", "input"):
        return redirect(signbit, locals())
    return apply(SIGNBIT, out, input)


def isreal(input: Tensor) -> Tensor:
    """Whether each element's imaginary part is zero."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "isreal", "input"):
        return redirect(isreal, locals())
    try:
        return _isreal(input)
    except MemoryError as error:
        make_room(error)
    return _isreal(input)


def equal(input: Tensor, other: Tensor) -> bool:
    """Whether two tensors have the same shape and the same values."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "equal", "input"):
        return redirect(equal, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "equal", "other"):
        return redirect(equal, locals())
    try:
        return _equal(input, other)
    except MemoryError as error:
        make_room(error)
    return _equal(input, other)


def isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> Tensor:
    """Whether `|input - other| <= atol + rtol * |other|`, or the two are equal."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "isclose", "input"):
        return redirect(isclose, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "isclose", "other"):
        return redirect(isclose, locals())
    if type(rtol) is not float:
        rtol = float(number(rtol, "isclose").real)
    if type(atol) is not float:
        atol = float(number(atol, "isclose").real)
    try:
        return _isclose(input, other, rtol, atol, equal_nan)
    except MemoryError as error:
        make_room(error)
    return _isclose(input, other, rtol, atol, equal_nan)


def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> bool:
    """Whether `isclose` holds everywhere."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "allclose", "input"):
        return redirect(allclose, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "allclose", "other"):
        return redirect(allclose, locals())
    if type(rtol) is not float:
        rtol = float(number(rtol, "allclose").real)
    if type(atol) is not float:
        atol = float(number(atol, "allclose").real)
    try:
        return all_nonzero(_isclose(input, other, rtol, atol, equal_nan))
    except MemoryError as error:
        make_room(error)
    return _allclose(input, other, rtol, atol, equal_nan)


def angle(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The angle from the positive real axis."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "angle", "input"):
        return redirect(angle, locals())
    return apply(ANGLE, out, input)


def conj(input: Tensor) -> Tensor:
    """The complex conjugate, as a copy; a real tensor is returned as it is."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conj", "input"):
        return redirect(conj, locals())
    try:
        return apply(_CONJ, None, input) if input.dtype.is_complex else input
    except MemoryError as error:
        make_room(error)
    return _conj(input)


def conj_physical(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The same as `conj`, which here is never a view."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conj_physical", "input"):
        return redirect(conj_physical, locals())
    try:
        result = _conj(input)
        return result if out is None else copy_to_out("conj_physical", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _conj_physical(input)
    return result if out is None else copy_to_out("conj_physical", result, out, True)


def conj_physical_(input: Tensor) -> Tensor:
    """`conj_physical`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conj_physical_", "input"):
        return redirect(conj_physical_, locals())
    out = input
    try:
        result = _conj(input)
        return result if out is None else copy_to_out("conj_physical_", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _conj_physical(input)
    return result if out is None else copy_to_out("conj_physical_", result, out, True)


def resolve_conj(input: Tensor) -> Tensor:
    """The tensor itself: no conjugation or negation is ever pending."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "resolve_conj", "input"):
        return redirect(resolve_conj, locals())
    try:
        return input
    except MemoryError as error:
        make_room(error)
    return _resolve_conj(input)


resolve_neg = resolve_conj


def adjoint(input: Tensor) -> Tensor:
    """The conjugate, with the last two dimensions swapped. For real numbers it is a view."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "adjoint", "input"):
        return redirect(adjoint, locals())
    try:
        return _conj(input.mT)
    except MemoryError as error:
        make_room(error)
    return _adjoint(input)


def complex(real: Tensor, imag: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex numbers with these parts."""
    if type(real) not in PLAIN_TENSORS and takes_over(real, "complex", "real"):
        return redirect(complex, locals())
    if type(imag) not in PLAIN_TENSORS and takes_over(imag, "complex", "imag"):
        return redirect(complex, locals())
    try:
        return _complex(real, imag, out=out)
    except MemoryError as error:
        make_room(error)
    return _complex(real, imag, out=out)


def polar(abs: Tensor, angle: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex numbers with these absolute values and angles."""
    if type(abs) not in PLAIN_TENSORS and takes_over(abs, "polar", "abs"):
        return redirect(polar, locals())
    if type(angle) not in PLAIN_TENSORS and takes_over(angle, "polar", "angle"):
        return redirect(polar, locals())
    try:
        return _polar(abs, angle, out=out)
    except MemoryError as error:
        make_room(error)
    return _polar(abs, angle, out=out)


def view_as_real(input: Tensor) -> Tensor:
    """A view of complex numbers as pairs, in a new last dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "view_as_real", "input"):
        return redirect(view_as_real, locals())
    try:
        return _view_as_real(input)
    except MemoryError as error:
        make_room(error)
    return _view_as_real(input)


def view_as_complex(input: Tensor) -> Tensor:
    """A view of the pairs in the last dimension as complex numbers."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "view_as_complex", "input"):
        return redirect(view_as_complex, locals())
    try:
        return _view_as_complex(input)
    except MemoryError as error:
        make_room(error)
    return _view_as_complex(input)


def real(input: Tensor) -> Tensor:
    """A view of the real parts; a real tensor is returned as it is."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "real", "input"):
        return redirect(real, locals())
    try:
        return _view_as_real(input)[..., 0] if input.dtype.is_complex else input
    except MemoryError as error:
        make_room(error)
    return _real(input)


def imag(input: Tensor) -> Tensor:
    """A view of the imaginary parts."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "imag", "input"):
        return redirect(imag, locals())
    try:
        return _imag(input)
    except MemoryError as error:
        make_room(error)
    return _imag(input)


def digamma(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The derivative of `lgamma`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "digamma", "input"):
        return redirect(digamma, locals())
    try:
        return _digamma(input, out=out)
    except MemoryError as error:
        make_room(error)
    return _digamma(input, out=out)


def polygamma(n: int, input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The `n`-th derivative of `digamma`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "polygamma", "input"):
        return redirect(polygamma, locals())
    if type(n) is not int:
        n = integer(n, "polygamma")
    try:
        return _polygamma(n, input, out=out)
    except MemoryError as error:
        make_room(error)
    return _polygamma(n, input, out=out)


def mvlgamma(input: Tensor, p: int, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the multivariate gamma function, of dimension `p`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "mvlgamma", "input"):
        return redirect(mvlgamma, locals())
    if type(p) is not int:
        p = integer(p, "mvlgamma")
    try:
        result = _mvlgamma(input, p)
        return result if out is None else copy_to_out("mvlgamma", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _mvlgamma(input, p)
    return result if out is None else copy_to_out("mvlgamma", result, out, True)


def igamma(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The share of the gamma distribution of shape `input` that lies below `other`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "igamma", "input"):
        return redirect(igamma, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "igamma", "other"):
        return redirect(igamma, locals())
    try:
        return _igamma(input, other, out=out)
    except MemoryError as error:
        make_room(error)
    return _igamma(input, other, out=out)


def igammac(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 - igamma(input, other)`, accurate where that is small."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "igammac", "input"):
        return redirect(igammac, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "igammac", "other"):
        return redirect(igammac, locals())
    try:
        return _igammac(input, other, out=out)
    except MemoryError as error:
        make_room(error)
    return _igammac(input, other, out=out)


def floor(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input`, rounded down."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "floor", "input"):
        return redirect(floor, locals())
    return apply(FLOOR, out, input)


def floor_(input: Tensor) -> Tensor:
    """`floor`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "floor_", "input"):
        return redirect(floor_, locals())
    out = input
    return apply(FLOOR, out, input)


def ceil(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input`, rounded up."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ceil", "input"):
        return redirect(ceil, locals())
    return apply(CEIL, out, input)


def ceil_(input: Tensor) -> Tensor:
    """`ceil`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ceil_", "input"):
        return redirect(ceil_, locals())
    out = input
    return apply(CEIL, out, input)


def trunc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input`, rounded toward zero."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "trunc", "input"):
        return redirect(trunc, locals())
    return apply(TRUNC, out, input)


fix = trunc


def trunc_(input: Tensor) -> Tensor:
    """`trunc`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "trunc_", "input"):
        return redirect(trunc_, locals())
    out = input
    return apply(TRUNC, out, input)


fix_ = trunc_


def frac(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input - trunc(input)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "frac", "input"):
        return redirect(frac, locals())
    return apply(FRAC, out, input)


def frac_(input: Tensor) -> Tensor:
    """`frac`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "frac_", "input"):
        return redirect(frac_, locals())
    out = input
    return apply(FRAC, out, input)


def maximum(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The larger of each pair, or NaN if either is."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(maximum, locals())
        input = tensor_like(input, "maximum", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(maximum, locals())
        other = tensor_like(other, "maximum", "other")
    return apply(MAXIMUM, out, input, other)


def minimum(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The smaller of each pair, or NaN if either is."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(minimum, locals())
        input = tensor_like(input, "minimum", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(minimum, locals())
        other = tensor_like(other, "minimum", "other")
    return apply(MINIMUM, out, input, other)


def fmax(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`maximum`, but a NaN gives way."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(fmax, locals())
        input = tensor_like(input, "fmax", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(fmax, locals())
        other = tensor_like(other, "fmax", "other")
    return apply(FMAX, out, input, other)


def fmin(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`minimum`, but a NaN gives way."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(fmin, locals())
        input = tensor_like(input, "fmin", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(fmin, locals())
        other = tensor_like(other, "fmin", "other")
    return apply(FMIN, out, input, other)


def relu(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input`, or 0 where that is negative."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "relu", "input"):
        return redirect(relu, locals())
    return apply(RELU, out, input)


def relu_(input: Tensor) -> Tensor:
    """`relu`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "relu_", "input"):
        return redirect(relu_, locals())
    out = input
    return apply(RELU, out, input)


def round(input: Tensor, *, decimals: int = 0, out: Tensor | None = None) -> Tensor:
    """`input`, rounded to so many decimal places, and ties to even."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "round", "input"):
        return redirect(round, locals())
    if type(decimals) is not int:
        decimals = integer(decimals, "round")
    try:
        return _round(input, decimals=decimals, out=out)
    except MemoryError as error:
        make_room(error)
    return _round(input, decimals=decimals, out=out)


def round_(input: Tensor, *, decimals: int = 0) -> Tensor:
    """`round`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "round_", "input"):
        return redirect(round_, locals())
    out = input
    if type(decimals) is not int:
        decimals = integer(decimals, "round_")
    try:
        return _round(input, decimals=decimals, out=out)
    except MemoryError as error:
        make_room(error)
    return _round(input, decimals=decimals, out=out)


def clamp(
    input: Tensor,
    min: Operand | None = None,
    max: Operand | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`input`, held between two limits, of which one may be missing. `max` has the last word."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "clamp", "input"):
        return redirect(clamp, locals())
    if type(min) not in PLAIN and overrides(min):
        return redirect(clamp, locals())
    if type(max) not in PLAIN and overrides(max):
        return redirect(clamp, locals())
    try:
        return _clamp(input, min, max, out=out)
    except MemoryError as error:
        make_room(error)
    return _clamp(input, min, max, out=out)


clip = clamp


def clamp_(input: Tensor, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """`clamp`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "clamp_", "input"):
        return redirect(clamp_, locals())
    if type(min) not in PLAIN and overrides(min):
        return redirect(clamp_, locals())
    if type(max) not in PLAIN and overrides(max):
        return redirect(clamp_, locals())
    out = input
    try:
        return _clamp(input, min, max, out=out)
    except MemoryError as error:
        make_room(error)
    return _clamp(input, min, max, out=out)


clip_ = clamp_


def clamp_min(input: Tensor, min: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input`, raised to a limit."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "clamp_min", "input"):
        return redirect(clamp_min, locals())
    if type(min) not in PLAIN and overrides(min):
        return redirect(clamp_min, locals())
    try:
        return _clamp(input, min, None, out=out)
    except MemoryError as error:
        make_room(error)
    return _clamp_min(input, min, out=out)


def clamp_min_(input: Tensor, min: Operand) -> Tensor:
    """`clamp_min`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "clamp_min_", "input"):
        return redirect(clamp_min_, locals())
    if type(min) not in PLAIN and overrides(min):
        return redirect(clamp_min_, locals())
    out = input
    try:
        return _clamp(input, min, None, out=out)
    except MemoryError as error:
        make_room(error)
    return _clamp_min(input, min, out=out)


def clamp_max(input: Tensor, max: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input`, lowered to a limit."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "clamp_max", "input"):
        return redirect(clamp_max, locals())
    if type(max) not in PLAIN and overrides(max):
        return redirect(clamp_max, locals())
    try:
        return _clamp(input, None, max, out=out)
    except MemoryError as error:
        make_room(error)
    return _clamp_max(input, max, out=out)


def clamp_max_(input: Tensor, max: Operand) -> Tensor:
    """`clamp_max`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "clamp_max_", "input"):
        return redirect(clamp_max_, locals())
    if type(max) not in PLAIN and overrides(max):
        return redirect(clamp_max_, locals())
    out = input
    try:
        return _clamp(input, None, max, out=out)
    except MemoryError as error:
        make_room(error)
    return _clamp_max(input, max, out=out)


def nan_to_num(
    input: Tensor,
    nan: float | None = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Replace NaN and the infinities: by default with 0 and the dtype's finite limits."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nan_to_num", "input"):
        return redirect(nan_to_num, locals())
    if nan is not None:
        if type(nan) is not float:
            nan = float(number(nan, "nan_to_num").real)
    if posinf is not None:
        if type(posinf) is not float:
            posinf = float(number(posinf, "nan_to_num").real)
    if neginf is not None:
        if type(neginf) is not float:
            neginf = float(number(neginf, "nan_to_num").real)
    try:
        return _nan_to_num(input, nan, posinf, neginf, out=out)
    except MemoryError as error:
        make_room(error)
    return _nan_to_num(input, nan, posinf, neginf, out=out)


def nan_to_num_(
    input: Tensor, nan: float | None = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    """`nan_to_num`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nan_to_num_", "input"):
        return redirect(nan_to_num_, locals())
    out = input
    if nan is not None:
        if type(nan) is not float:
            nan = float(number(nan, "nan_to_num_").real)
    if posinf is not None:
        if type(posinf) is not float:
            posinf = float(number(posinf, "nan_to_num_").real)
    if neginf is not None:
        if type(neginf) is not float:
            neginf = float(number(neginf, "nan_to_num_").real)
    try:
        return _nan_to_num(input, nan, posinf, neginf, out=out)
    except MemoryError as error:
        make_room(error)
    return _nan_to_num(input, nan, posinf, neginf, out=out)


def frexp(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Split:
    """Each element as a mantissa, of a size from 0.5 up to 1, and an int32 power of two."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "frexp", "input"):
        return redirect(frexp, locals())
    try:
        result = _frexp(input)
        return result if out is None else copy_to_out("frexp", result, out)
    except MemoryError as error:
        make_room(error)
    result = _frexp(input)
    return result if out is None else copy_to_out("frexp", result, out)


def erfc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 - erf(input)`, accurate where that is small."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "erfc", "input"):
        return redirect(erfc, locals())
    return apply(ERFC, out, input)


def erfc_(input: Tensor) -> Tensor:
    """`erfc`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "erfc_", "input"):
        return redirect(erfc_, locals())
    out = input
    return apply(ERFC, out, input)


def erfinv(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `erf`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "erfinv", "input"):
        return redirect(erfinv, locals())
    return apply(ERFINV, out, input)


def lgamma(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the gamma function's size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lgamma", "input"):
        return redirect(lgamma, locals())
    return apply(LGAMMA, out, input)


def i0(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind and order 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "i0", "input"):
        return redirect(i0, locals())
    return apply(I0, out, input)


def i0_(input: Tensor) -> Tensor:
    """`i0`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "i0_", "input"):
        return redirect(i0_, locals())
    out = input
    return apply(I0, out, input)


def sinc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sin(pi * input) / (pi * input)`, or 1 at 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sinc", "input"):
        return redirect(sinc, locals())
    return apply(SINC, out, input)


def sinc_(input: Tensor) -> Tensor:
    """`sinc`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sinc_", "input"):
        return redirect(sinc_, locals())
    out = input
    return apply(SINC, out, input)


def xlogy(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input * log(other)`, or 0 where `input` is."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(xlogy, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(xlogy, locals())
    return apply(XLOGY, out, input, other)


def xlogy_(input: Tensor, other: Operand) -> Tensor:
    """`xlogy`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "xlogy_", "input"):
        return redirect(xlogy_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(xlogy_, locals())
    out = input
    return apply(XLOGY, out, input, other)


def logaddexp(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`log(exp(input) + exp(other))`, without overflow."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(logaddexp, locals())
        input = tensor_like(input, "logaddexp", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(logaddexp, locals())
        other = tensor_like(other, "logaddexp", "other")
    return apply(LOGADDEXP, out, input, other)


def logaddexp2(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`logaddexp` to base 2."""
    if type(input) not in PLAIN_TENSORS:
        if overrides(input):
            return redirect(logaddexp2, locals())
        input = tensor_like(input, "logaddexp2", "input")
    if type(other) not in PLAIN_TENSORS:
        if overrides(other):
            return redirect(logaddexp2, locals())
        other = tensor_like(other, "logaddexp2", "other")
    return apply(LOGADDEXP2, out, input, other)


def logit(input: Tensor, eps: float | None = None, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `sigmoid`. With `eps`, the input is first kept that far from 0 and 1."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logit", "input"):
        return redirect(logit, locals())
    if eps is not None:
        if type(eps) is not float:
            eps = float(number(eps, "logit").real)
    try:
        return _logit(input, eps, out=out)
    except MemoryError as error:
        make_room(error)
    return _logit(input, eps, out=out)


def logit_(input: Tensor, eps: float | None = None) -> Tensor:
    """`logit`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logit_", "input"):
        return redirect(logit_, locals())
    out = input
    if eps is not None:
        if type(eps) is not float:
            eps = float(number(eps, "logit_").real)
    try:
        return _logit(input, eps, out=out)
    except MemoryError as error:
        make_room(error)
    return _logit(input, eps, out=out)


@overload
def where(condition: Tensor) -> Tensors: ...
@overload
def where(
    condition: Tensor, input: Operand, other: Operand, *, out: Tensor | None = None
) -> Tensor: ...
def where(
    condition: Tensor, input: Tensor | Any = None, other: Tensor | Any = None, *, out: Any = None
) -> Any:
    """`input` where `condition` holds and `other` elsewhere, all three broadcast together.

    With the condition alone: the indices of its true elements, one tensor for each dimension.
    """
    if type(condition) not in PLAIN_TENSORS and takes_over(condition, "where", "condition"):
        return redirect(where, locals())
    if type(input) not in PLAIN and overrides(input):
        return redirect(where, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(where, locals())
    try:
        return _where(condition, input, other, out=out)
    except MemoryError as error:
        make_room(error)
    return _where(condition, input, other, out=out)


def gather(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    *,
    sparse_grad: bool = False,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """For each element of `index`, the element of `input` at its place, but for `dim`.

    In two dimensions with `dim=1`, `result[i, j]` is `input[i, index[i, j]]`.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "gather", "input"):
        return redirect(gather, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "gather", "index"):
        return redirect(gather, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "gather")
    if dim is None or index is None:
        refuse_missing("gather", dim=dim, index=index)
    if type(dim) is not int:
        dim = integer(dim, "gather")
    try:
        return _gather(input, dim, index, sparse_grad=sparse_grad, out=out)
    except MemoryError as error:
        make_room(error)
    return _gather(input, dim, index, sparse_grad=sparse_grad, out=out)


def index_select(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The slices of `input` along `dim` at the positions in a 1-d `index`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_select", "input"):
        return redirect(index_select, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "index_select", "index"):
        return redirect(index_select, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "index_select")
    if dim is None or index is None:
        refuse_missing("index_select", dim=dim, index=index)
    if type(dim) is not int:
        dim = integer(dim, "index_select")
    try:
        return _index_select(input, dim, index, out=out)
    except MemoryError as error:
        make_room(error)
    return _index_select(input, dim, index, out=out)


def take(input: Tensor, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The elements at these positions of the flattened tensor, in the shape of `index`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "take", "input"):
        return redirect(take, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "take", "index"):
        return redirect(take, locals())
    try:
        result = _take(input, index)
        return result if out is None else copy_to_out("take", result, out)
    except MemoryError as error:
        make_room(error)
    result = _take(input, index)
    return result if out is None else copy_to_out("take", result, out)


def take_along_dim(
    input: Tensor,
    indices: Tensor,
    dim: int | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """`gather` with broadcasting, for the indices that `argmax` and `argsort` give."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "take_along_dim", "input"):
        return redirect(take_along_dim, locals())
    if type(indices) not in PLAIN_TENSORS and takes_over(indices, "take_along_dim", "indices"):
        return redirect(take_along_dim, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "take_along_dim")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "take_along_dim")
    try:
        return _take_along_dim(input, indices, dim, out=out)
    except MemoryError as error:
        make_room(error)
    return _take_along_dim(input, indices, dim, out=out)


def scatter(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    src: Tensor | Number | None = None,
    *,
    value: Number | Tensor | None = None,
    reduce: str | None = None,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The reverse of `gather`: a copy in which, with `dim=1`, `[i, index[i, j]]` is `src[i, j]`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "scatter", "input"):
        return redirect(scatter, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "scatter", "index"):
        return redirect(scatter, locals())
    if type(src) not in PLAIN and overrides(src):
        return redirect(scatter, locals())
    if type(value) not in PLAIN and overrides(value):
        return redirect(scatter, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "scatter")
    if dim is None or index is None:
        refuse_missing("scatter", dim=dim, index=index)
    if type(dim) is not int:
        dim = integer(dim, "scatter")
    try:
        result = _scatter(input, dim, index, src, value=value, reduce=reduce)
        return result if out is None else copy_to_out("scatter", result, out)
    except MemoryError as error:
        make_room(error)
    result = _scatter(input, dim, index, src, value=value, reduce=reduce)
    return result if out is None else copy_to_out("scatter", result, out)


def scatter_add(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    src: Tensor = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """As `scatter`, but each element is added to what is at its place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "scatter_add", "input"):
        return redirect(scatter_add, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "scatter_add", "index"):
        return redirect(scatter_add, locals())
    if type(src) not in PLAIN_TENSORS and takes_over(src, "scatter_add", "src"):
        return redirect(scatter_add, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "scatter_add")
    if dim is None or index is None or src is None:
        refuse_missing("scatter_add", dim=dim, index=index, src=src)
    if type(dim) is not int:
        dim = integer(dim, "scatter_add")
    try:
        result = _put_in_copy(_COPY_AND_ADD, input, dim, index, src)
        return result if out is None else copy_to_out("scatter_add", result, out)
    except MemoryError as error:
        make_room(error)
    result = _scatter_add(input, dim, index, src)
    return result if out is None else copy_to_out("scatter_add", result, out)


def index_add(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    source: Tensor = None,
    *,
    alpha: Number | Tensor = 1,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """A copy with each slice of `alpha * source` added to the slice that `index` names."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_add", "input"):
        return redirect(index_add, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "index_add", "index"):
        return redirect(index_add, locals())
    if type(source) not in PLAIN_TENSORS and takes_over(source, "index_add", "source"):
        return redirect(index_add, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "index_add")
    if dim is None or index is None or source is None:
        refuse_missing("index_add", dim=dim, index=index, source=source)
    if type(dim) is not int:
        dim = integer(dim, "index_add")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "index_add")
    input = clone_of(input)
    try:
        result = _put(
            by_slice("index_add", ADD, dim), input, index, scaled("index_add", source, alpha)
        )
        return result if out is None else copy_to_out("index_add", result, out)
    except MemoryError as error:
        make_room(error)
    result = index_add_(input, dim, index, source, alpha=alpha)
    return result if out is None else copy_to_out("index_add", result, out)


def index_copy(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    source: Tensor = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """A copy with each slice of `source` in place of the slice that `index` names."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_copy", "input"):
        return redirect(index_copy, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "index_copy", "index"):
        return redirect(index_copy, locals())
    if type(source) not in PLAIN_TENSORS and takes_over(source, "index_copy", "source"):
        return redirect(index_copy, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "index_copy")
    if dim is None or index is None or source is None:
        refuse_missing("index_copy", dim=dim, index=index, source=source)
    if type(dim) is not int:
        dim = integer(dim, "index_copy")
    input = clone_of(input)
    try:
        result = _put(by_slice("index_copy", COPY, dim), input, index, source)
        return result if out is None else copy_to_out("index_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = index_copy_(input, dim, index, source)
    return result if out is None else copy_to_out("index_copy", result, out)


def index_fill(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    value: Tensor | Number = None,
    axis: int | None = None,
) -> Tensor:
    """A copy with one value in the slices that `index` names. It may count from the end."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_fill", "input"):
        return redirect(index_fill, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "index_fill", "index"):
        return redirect(index_fill, locals())
    if type(value) not in PLAIN and overrides(value):
        return redirect(index_fill, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "index_fill")
    if dim is None or index is None or value is None:
        refuse_missing("index_fill", dim=dim, index=index, value=value)
    if type(dim) is not int:
        dim = integer(dim, "index_fill")
    input = clone_of(input)
    try:
        return index_fill_(input, dim, index, value)
    except MemoryError as error:
        make_room(error)
    return index_fill_(input, dim, index, value)


def put(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False) -> Tensor:
    """The reverse of `take`: a copy with `source` at these positions of the flattened tensor."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "put", "input"):
        return redirect(put, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "put", "index"):
        return redirect(put, locals())
    if type(source) not in PLAIN_TENSORS and takes_over(source, "put", "source"):
        return redirect(put, locals())
    input = clone_of(input)
    try:
        return put_(input, index, source, accumulate)
    except MemoryError as error:
        make_room(error)
    return put_(input, index, source, accumulate)


def scatter_reduce(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    src: Tensor = None,
    reduce: str = None,
    *,
    include_self: bool = True,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """As `scatter`, with the sum, prod, mean, amax or amin of all that goes to each place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "scatter_reduce", "input"):
        return redirect(scatter_reduce, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "scatter_reduce", "index"):
        return redirect(scatter_reduce, locals())
    if type(src) not in PLAIN_TENSORS and takes_over(src, "scatter_reduce", "src"):
        return redirect(scatter_reduce, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "scatter_reduce")
    if dim is None or index is None or src is None or reduce is None:
        refuse_missing("scatter_reduce", dim=dim, index=index, src=src, reduce=reduce)
    if type(dim) is not int:
        dim = integer(dim, "scatter_reduce")
    input = clone_of(input)
    try:
        result = scatter_reduce_(input, dim, index, src, reduce, include_self=include_self)
        return result if out is None else copy_to_out("scatter_reduce", result, out)
    except MemoryError as error:
        make_room(error)
    result = scatter_reduce_(input, dim, index, src, reduce, include_self=include_self)
    return result if out is None else copy_to_out("scatter_reduce", result, out)


def index_reduce(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    source: Tensor = None,
    reduce: str = None,
    *,
    include_self: bool = True,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """As `index_add`, with the prod, mean, amax or amin of the slices that go to each place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_reduce", "input"):
        return redirect(index_reduce, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "index_reduce", "index"):
        return redirect(index_reduce, locals())
    if type(source) not in PLAIN_TENSORS and takes_over(source, "index_reduce", "source"):
        return redirect(index_reduce, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "index_reduce")
    if dim is None or index is None or source is None or reduce is None:
        refuse_missing("index_reduce", dim=dim, index=index, source=source, reduce=reduce)
    if type(dim) is not int:
        dim = integer(dim, "index_reduce")
    input = clone_of(input)
    try:
        result = index_reduce_(input, dim, index, source, reduce, include_self=include_self)
        return result if out is None else copy_to_out("index_reduce", result, out)
    except MemoryError as error:
        make_room(error)
    result = index_reduce_(input, dim, index, source, reduce, include_self=include_self)
    return result if out is None else copy_to_out("index_reduce", result, out)


def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """A copy with one value wherever the mask, which broadcasts, is true."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "masked_fill", "input"):
        return redirect(masked_fill, locals())
    if type(mask) not in PLAIN_TENSORS and takes_over(mask, "masked_fill", "mask"):
        return redirect(masked_fill, locals())
    if type(value) not in PLAIN and overrides(value):
        return redirect(masked_fill, locals())
    try:
        return fill_where(None, input, mask, value)
    except MemoryError as error:
        make_room(error)
    return _masked_fill(input, mask, value)


def masked_select(input: Tensor, mask: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The elements where the mask is true, as a vector. The two broadcast together."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "masked_select", "input"):
        return redirect(masked_select, locals())
    if type(mask) not in PLAIN_TENSORS and takes_over(mask, "masked_select", "mask"):
        return redirect(masked_select, locals())
    try:
        result = select_true(*_broadcast("masked_select", input, mask))
        return result if out is None else copy_to_out("masked_select", result, out)
    except MemoryError as error:
        make_room(error)
    result = _masked_select(input, mask)
    return result if out is None else copy_to_out("masked_select", result, out)


def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """A copy with the source's elements, in order, wherever the mask is true."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "masked_scatter", "input"):
        return redirect(masked_scatter, locals())
    if type(mask) not in PLAIN_TENSORS and takes_over(mask, "masked_scatter", "mask"):
        return redirect(masked_scatter, locals())
    if type(source) not in PLAIN_TENSORS and takes_over(source, "masked_scatter", "source"):
        return redirect(masked_scatter, locals())
    try:
        return _masked_scatter(input, mask, source)
    except MemoryError as error:
        make_room(error)
    return _masked_scatter(input, mask, source)


def nonzero(input: Tensor, *, as_tuple: bool = False, out: Tensor | None = None) -> Any:
    """The indices of the elements that are not zero: a row for each, or a vector for each dim."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nonzero", "input"):
        return redirect(nonzero, locals())
    try:
        return _nonzero(input, as_tuple=as_tuple, out=out)
    except MemoryError as error:
        make_room(error)
    return _nonzero(input, as_tuple=as_tuple, out=out)


def nonzero_static(
    input: Tensor, *, size: int, fill_value: int = -1, out: Tensor | None = None
) -> Tensor:
    """`nonzero`, cut to `size` rows, or padded to that many with `fill_value`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nonzero_static", "input"):
        return redirect(nonzero_static, locals())
    if type(size) is not int:
        size = integer(size, "nonzero_static")
    if type(fill_value) is not int:
        fill_value = integer(fill_value, "nonzero_static")
    try:
        result = _nonzero_static(input, size=size, fill_value=fill_value)
        return result if out is None else copy_to_out("nonzero_static", result, out)
    except MemoryError as error:
        make_room(error)
    result = _nonzero_static(input, size=size, fill_value=fill_value)
    return result if out is None else copy_to_out("nonzero_static", result, out)


def argwhere(input: Tensor) -> Tensor:
    """The indices of the elements that are not zero, a row for each."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "argwhere", "input"):
        return redirect(argwhere, locals())
    try:
        return _nonzero(input)
    except MemoryError as error:
        make_room(error)
    return _argwhere(input)


def index_put(
    input: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool = False
) -> Tensor:
    """A copy with `[indices] = values`, or with `accumulate` a `+=` in which every index counts."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_put", "input"):
        return redirect(index_put, locals())
    if type(indices) not in PLAIN and overrides(indices):
        return redirect(index_put, locals())
    if type(values) not in PLAIN_TENSORS and takes_over(values, "index_put", "values"):
        return redirect(index_put, locals())
    input = clone_of(input)
    try:
        return _index_put_(input, indices, values, accumulate)
    except MemoryError as error:
        make_room(error)
    return _index_put_(input, indices, values, accumulate)


def index_put_(
    input: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool = False
) -> Tensor:
    """`index_put`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_put_", "input"):
        return redirect(index_put_, locals())
    if type(indices) not in PLAIN and overrides(indices):
        return redirect(index_put_, locals())
    if type(values) not in PLAIN_TENSORS and takes_over(values, "index_put_", "values"):
        return redirect(index_put_, locals())
    try:
        return _index_put_(input, indices, values, accumulate)
    except MemoryError as error:
        make_room(error)
    return _index_put_(input, indices, values, accumulate)


@overload
def atleast_1d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_1d(first: Tensor, second: Tensor, /, *others: Tensor) -> Tensors: ...
@overload
def atleast_1d(tensors: Sequence[Tensor], /) -> Tensors: ...
def atleast_1d(*tensors: Tensor | Any) -> Any:
    """Each tensor, with a 0-d one seen as a vector."""
    for each in tensors:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(atleast_1d, locals())
    try:
        return _atleast_1d(*tensors)
    except MemoryError as error:
        make_room(error)
    return _atleast_1d(*tensors)


@overload
def atleast_2d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_2d(first: Tensor, second: Tensor, /, *others: Tensor) -> Tensors: ...
@overload
def atleast_2d(tensors: Sequence[Tensor], /) -> Tensors: ...
def atleast_2d(*tensors: Tensor | Any) -> Any:
    """Each tensor, with a vector seen as one row."""
    for each in tensors:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(atleast_2d, locals())
    try:
        return _atleast_2d(*tensors)
    except MemoryError as error:
        make_room(error)
    return _atleast_2d(*tensors)


@overload
def atleast_3d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_3d(first: Tensor, second: Tensor, /, *others: Tensor) -> Tensors: ...
@overload
def atleast_3d(tensors: Sequence[Tensor], /) -> Tensors: ...
def atleast_3d(*tensors: Tensor | Any) -> Any:
    """Each tensor, with a matrix given a last dimension of size 1."""
    for each in tensors:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(atleast_3d, locals())
    try:
        return _atleast_3d(*tensors)
    except MemoryError as error:
        make_room(error)
    return _atleast_3d(*tensors)


def broadcast_shapes(*shapes: int | Sequence[int]) -> Size:
    """The shape to which all of these broadcast."""
    try:
        return _broadcast_shapes(*shapes)
    except MemoryError as error:
        make_room(error)
    return _broadcast_shapes(*shapes)


def broadcast_tensors(*tensors: Tensor) -> Tensors:
    """Views of the tensors, expanded to one shape."""
    for each in tensors:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(broadcast_tensors, locals())
    try:
        return _broadcast_tensors(*tensors)
    except MemoryError as error:
        make_room(error)
    return _broadcast_tensors(*tensors)


def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: str | None = None) -> Tensors:
    """Views of vectors, each expanded along all the others. `"xy"` swaps the first two."""
    for each in tensors:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(meshgrid, locals())
    try:
        return _meshgrid(*tensors, indexing=indexing)
    except MemoryError as error:
        make_room(error)
    return _meshgrid(*tensors, indexing=indexing)


def cat(
    tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None, axis: int | None = None
) -> Tensor:
    """Join tensors along a dimension, in their common dtype."""
    for each in tensors if isinstance(tensors, SEQUENCES) else ():
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(cat, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "cat")
    if type(dim) is not int:
        dim = integer(dim, "cat")
    try:
        return _join("cat", tensors, dim, out)
    except MemoryError as error:
        make_room(error)
    return _cat(tensors, dim, out=out)


concat = cat


concatenate = cat


def stack(
    tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None, axis: int | None = None
) -> Tensor:
    """Join tensors of one shape along a new dimension."""
    for each in tensors if isinstance(tensors, SEQUENCES) else ():
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(stack, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "stack")
    if type(dim) is not int:
        dim = integer(dim, "stack")
    try:
        return _join("stack", tensors, dim, out)
    except MemoryError as error:
        make_room(error)
    return _stack(tensors, dim, out=out)


def vstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 0, with vectors as rows."""
    for each in tensors if isinstance(tensors, SEQUENCES) else ():
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(vstack, locals())
    try:
        return _join("cat", _with_dims("vstack", tensors, 2, _atleast_2d), 0, out)
    except MemoryError as error:
        make_room(error)
    return _vstack(tensors, out=out)


row_stack = vstack


def hstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 1, or vectors end to end."""
    for each in tensors if isinstance(tensors, SEQUENCES) else ():
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(hstack, locals())
    try:
        return _hstack(tensors, out=out)
    except MemoryError as error:
        make_room(error)
    return _hstack(tensors, out=out)


def dstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 2, with matrices as planes."""
    for each in tensors if isinstance(tensors, SEQUENCES) else ():
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(dstack, locals())
    try:
        return _join("cat", _with_dims("dstack", tensors, 3, _atleast_3d), 2, out)
    except MemoryError as error:
        make_room(error)
    return _dstack(tensors, out=out)


def column_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 1, with vectors as columns."""
    for each in tensors if isinstance(tensors, SEQUENCES) else ():
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(column_stack, locals())
    try:
        return _join("cat", _with_dims("column_stack", tensors, 2, _as_columns), 1, out)
    except MemoryError as error:
        make_room(error)
    return _column_stack(tensors, out=out)


def tril_indices(
    row: int,
    col: int,
    offset: int = 0,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The rows and then the columns of the elements that `tril` keeps."""
    if type(row) is not int:
        row = integer(row, "tril_indices")
    if type(col) is not int:
        col = integer(col, "tril_indices")
    if type(offset) is not int:
        offset = integer(offset, "tril_indices")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("tril_indices", dtype, device, options, None)
    if dtype is not None or None is not None:
        dtype = ttype.dtype
    try:
        result = cast(run(_triangle(row, col, offset, False, ttype)), dtype or dtypes.int64)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _tril_indices(row, col, offset, ttype=ttype, dtype=dtype)
    return with_options(result, options) if options else result


def triu_indices(
    row: int,
    col: int,
    offset: int = 0,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The rows and then the columns of the elements that `triu` keeps."""
    if type(row) is not int:
        row = integer(row, "triu_indices")
    if type(col) is not int:
        col = integer(col, "triu_indices")
    if type(offset) is not int:
        offset = integer(offset, "triu_indices")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("triu_indices", dtype, device, options, None)
    if dtype is not None or None is not None:
        dtype = ttype.dtype
    try:
        result = cast(run(_triangle(row, col, offset, True, ttype)), dtype or dtypes.int64)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _triu_indices(row, col, offset, ttype=ttype, dtype=dtype)
    return with_options(result, options) if options else result


def unravel_index(indices: Tensor, shape: int | Sequence[int]) -> Tensors:
    """For positions in a flattened tensor of a shape, their indices along each dimension."""
    if type(indices) not in PLAIN_TENSORS and takes_over(indices, "unravel_index", "indices"):
        return redirect(unravel_index, locals())
    try:
        return _unravel_index(indices, shape)
    except MemoryError as error:
        make_room(error)
    return _unravel_index(indices, shape)


def cartesian_prod(*tensors: Tensor) -> Tensor:
    """A row for each way to take one element from every vector."""
    for each in tensors:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(cartesian_prod, locals())
    try:
        return _cartesian_prod(*tensors)
    except MemoryError as error:
        make_room(error)
    return _cartesian_prod(*tensors)


def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    """A row for each way to choose `r` of a vector's elements."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "combinations", "input"):
        return redirect(combinations, locals())
    if type(r) is not int:
        r = integer(r, "combinations")
    try:
        return _combinations(input, r, with_replacement)
    except MemoryError as error:
        make_room(error)
    return _combinations(input, r, with_replacement)


def triangular_solve(
    input: Tensor,
    A: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
    *,
    out: Sequence[Tensor] | None = None,
) -> Solution:
    """`linalg.solve_triangular` with the right side first. It also gives a copy of `A`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "triangular_solve", "input"):
        return redirect(triangular_solve, locals())
    if type(A) not in PLAIN_TENSORS and takes_over(A, "triangular_solve", "A"):
        return redirect(triangular_solve, locals())
    try:
        result = _triangular_solve(input, A, upper, transpose, unitriangular)
        return result if out is None else copy_to_out("triangular_solve", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _triangular_solve(input, A, upper, transpose, unitriangular)
    return result if out is None else copy_to_out("triangular_solve", result, out, True)


def cholesky(input: Tensor, upper: bool = False, *, out: Tensor | None = None) -> Tensor:
    """`linalg.cholesky`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cholesky", "input"):
        return redirect(cholesky, locals())
    try:
        result = _cholesky(input, upper=upper)
        return result if out is None else copy_to_out("cholesky", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = classic_cholesky(input, upper)
    return result if out is None else copy_to_out("cholesky", result, out, True)


def cholesky_solve(
    input: Tensor, input2: Tensor, upper: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """The X for which `A @ X` is `input`, given the Cholesky factor of `A`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cholesky_solve", "input"):
        return redirect(cholesky_solve, locals())
    if type(input2) not in PLAIN_TENSORS and takes_over(input2, "cholesky_solve", "input2"):
        return redirect(cholesky_solve, locals())
    try:
        result = _cholesky_solve(input, input2, upper)
        return result if out is None else copy_to_out("cholesky_solve", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _cholesky_solve(input, input2, upper)
    return result if out is None else copy_to_out("cholesky_solve", result, out, True)


def cholesky_inverse(input: Tensor, upper: bool = False, *, out: Tensor | None = None) -> Tensor:
    """The inverse of each matrix, given its Cholesky factor."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cholesky_inverse", "input"):
        return redirect(cholesky_inverse, locals())
    try:
        result = _cholesky_inverse(input, upper)
        return result if out is None else copy_to_out("cholesky_inverse", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _cholesky_inverse(input, upper)
    return result if out is None else copy_to_out("cholesky_inverse", result, out, True)


def svd(
    input: Tensor,
    some: bool = True,
    compute_uv: bool = True,
    *,
    out: Sequence[Tensor] | None = None,
) -> ClassicSingular:
    """`linalg.svd`, by default reduced, and with `V` in place of `Vh`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "svd", "input"):
        return redirect(svd, locals())
    if input._type.backend is not HOST:
        result = through_host("svd", svd, input, some, compute_uv)
        return result if out is None else copy_to_out("svd", result, out, True)
    try:
        result = classic_svd(input, some, compute_uv)
        return result if out is None else copy_to_out("svd", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = classic_svd(input, some, compute_uv)
    return result if out is None else copy_to_out("svd", result, out, True)


def qr(input: Tensor, some: bool = True, *, out: Sequence[Tensor] | None = None) -> Orthogonal:
    """`linalg.qr`, which is reduced with `some`, and otherwise complete."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "qr", "input"):
        return redirect(qr, locals())
    if input._type.backend is not HOST:
        result = through_host("qr", qr, input, some)
        return result if out is None else copy_to_out("qr", result, out, True)
    try:
        result = _ClassicQr(*_qr(input, "reduced" if some else "complete"))
        return result if out is None else copy_to_out("qr", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = classic_qr(input, some)
    return result if out is None else copy_to_out("qr", result, out, True)


def sum(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The sum over some dimensions, or all. Integers and bools give int64."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sum", "input"):
        return redirect(sum, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "sum")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "sum")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "sum")
    if type(keepdim) is not bool:
        flag(keepdim, "sum")
    if dtype is not None:
        dtype = as_dtype(dtype, "sum")
    if out is not None and dtype is None:
        dtype = check_tensor(out, "sum", "out").dtype
    try:
        result = run_reduce(_SUM, input, dim, keepdim, dtype)
        return result if out is None else copy_to_out("sum", result, out)
    except MemoryError as error:
        make_room(error)
    result = _sum(input, dim, keepdim, dtype=dtype)
    return result if out is None else copy_to_out("sum", result, out)


def nansum(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """`sum`, in which NaN counts as zero."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nansum", "input"):
        return redirect(nansum, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "nansum")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "nansum")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "nansum")
    if type(keepdim) is not bool:
        flag(keepdim, "nansum")
    if dtype is not None:
        dtype = as_dtype(dtype, "nansum")
    if out is not None and dtype is None:
        dtype = check_tensor(out, "nansum", "out").dtype
    try:
        result = _nansum(input, dim, keepdim, dtype=dtype)
        return result if out is None else copy_to_out("nansum", result, out)
    except MemoryError as error:
        make_room(error)
    result = _nansum(input, dim, keepdim, dtype=dtype)
    return result if out is None else copy_to_out("nansum", result, out)


def mean(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The mean over some dimensions, or all."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "mean", "input"):
        return redirect(mean, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "mean")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "mean")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "mean")
    if type(keepdim) is not bool:
        flag(keepdim, "mean")
    if dtype is not None:
        dtype = as_dtype(dtype, "mean")
    if out is not None and dtype is None:
        dtype = check_tensor(out, "mean", "out").dtype
    try:
        result = run_reduce(_MEAN, input, dim, keepdim, dtype and inexact("mean", dtype))
        return result if out is None else copy_to_out("mean", result, out)
    except MemoryError as error:
        make_room(error)
    result = _mean(input, dim, keepdim, dtype=dtype)
    return result if out is None else copy_to_out("mean", result, out)


def nanmean(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """`mean` of the elements that are not NaN."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nanmean", "input"):
        return redirect(nanmean, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "nanmean")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "nanmean")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "nanmean")
    if type(keepdim) is not bool:
        flag(keepdim, "nanmean")
    if dtype is not None:
        dtype = as_dtype(dtype, "nanmean")
    if out is not None and dtype is None:
        dtype = check_tensor(out, "nanmean", "out").dtype
    try:
        result = _nanmean(input, dim, keepdim, dtype=dtype)
        return result if out is None else copy_to_out("nanmean", result, out)
    except MemoryError as error:
        make_room(error)
    result = _nanmean(input, dim, keepdim, dtype=dtype)
    return result if out is None else copy_to_out("nanmean", result, out)


def prod(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The product over a dimension, or all. Integers and bools give int64."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "prod", "input"):
        return redirect(prod, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "prod")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "prod")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "prod")
    if type(keepdim) is not bool:
        flag(keepdim, "prod")
    if dtype is not None:
        dtype = as_dtype(dtype, "prod")
    if out is not None and dtype is None:
        dtype = check_tensor(out, "prod", "out").dtype
    try:
        result = run_reduce(_PROD, input, dim, keepdim, dtype)
        return result if out is None else copy_to_out("prod", result, out)
    except MemoryError as error:
        make_room(error)
    result = _prod(input, dim, keepdim, dtype=dtype)
    return result if out is None else copy_to_out("prod", result, out)


def amax(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The largest value over some dimensions, or all; NaN if there is one."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "amax", "input"):
        return redirect(amax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "amax")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "amax")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "amax")
    if type(keepdim) is not bool:
        flag(keepdim, "amax")
    try:
        result = run_reduce(_AMAX, input, dim, keepdim)
        return result if out is None else copy_to_out("amax", result, out)
    except MemoryError as error:
        make_room(error)
    result = _amax(input, dim, keepdim)
    return result if out is None else copy_to_out("amax", result, out)


def amin(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The smallest value over some dimensions, or all; NaN if there is one."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "amin", "input"):
        return redirect(amin, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "amin")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "amin")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "amin")
    if type(keepdim) is not bool:
        flag(keepdim, "amin")
    try:
        result = run_reduce(_AMIN, input, dim, keepdim)
        return result if out is None else copy_to_out("amin", result, out)
    except MemoryError as error:
        make_room(error)
    result = _amin(input, dim, keepdim)
    return result if out is None else copy_to_out("amin", result, out)


def aminmax(
    input: Tensor,
    *,
    dim: int | None = None,
    keepdim: bool = False,
    out: Sequence[Tensor] | None = None,
    axis: int | None = None,
    keepdims: bool | None = None,
) -> Extremes:
    """`amin` and `amax`, along a dimension or over all."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "aminmax", "input"):
        return redirect(aminmax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "aminmax")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "aminmax")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "aminmax")
    if type(keepdim) is not bool:
        flag(keepdim, "aminmax")
    try:
        result = _Aminmax(_amin(input, dim, keepdim), _amax(input, dim, keepdim))
        return result if out is None else copy_to_out("aminmax", result, out)
    except MemoryError as error:
        make_room(error)
    result = _aminmax(input, dim=dim, keepdim=keepdim)
    return result if out is None else copy_to_out("aminmax", result, out)


def any(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """Whether any element is not zero, over some dimensions or all."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "any", "input"):
        return redirect(any, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "any")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "any")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "any")
    if type(keepdim) is not bool:
        flag(keepdim, "any")
    try:
        result = _truth_of_each(input) if dim == () else run_reduce(_ANY, input, dim, keepdim)
        return result if out is None else copy_to_out("any", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _any(input, dim, keepdim)
    return result if out is None else copy_to_out("any", result, out, True)


def all(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """Whether no element is zero, over some dimensions or all."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "all", "input"):
        return redirect(all, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "all")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "all")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "all")
    if type(keepdim) is not bool:
        flag(keepdim, "all")
    try:
        result = _truth_of_each(input) if dim == () else run_reduce(_ALL, input, dim, keepdim)
        return result if out is None else copy_to_out("all", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _all(input, dim, keepdim)
    return result if out is None else copy_to_out("all", result, out, True)


def count_nonzero(
    input: Tensor, dim: Dims = None, *, keepdims: bool = False, axis: Dims | None = None
) -> Tensor:
    """How many elements are not zero, over some dimensions or all."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "count_nonzero", "input"):
        return redirect(count_nonzero, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "count_nonzero")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "count_nonzero")
    if type(keepdims) is not bool:
        flag(keepdims, "count_nonzero")
    try:
        return run_reduce(_COUNT, input, dim, keepdims)
    except MemoryError as error:
        make_room(error)
    return _count_nonzero(input, dim, keepdims=keepdims)


def argmax(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The first index of the largest value along a dimension, or in the flattened tensor."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "argmax", "input"):
        return redirect(argmax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "argmax")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "argmax")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "argmax")
    try:
        result = run_reduce(_ARGMAX, input, dim, keepdim)[0]
        return result if out is None else copy_to_out("argmax", result, out)
    except MemoryError as error:
        make_room(error)
    result = _argmax(input, dim, keepdim)
    return result if out is None else copy_to_out("argmax", result, out)


def argmin(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The first index of the smallest value along a dimension, or in the flattened tensor."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "argmin", "input"):
        return redirect(argmin, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "argmin")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "argmin")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "argmin")
    try:
        result = run_reduce(_ARGMIN, input, dim, keepdim)[0]
        return result if out is None else copy_to_out("argmin", result, out)
    except MemoryError as error:
        make_room(error)
    result = _argmin(input, dim, keepdim)
    return result if out is None else copy_to_out("argmin", result, out)


@overload
def max(input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(input: Tensor, other: Tensor, /, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
def max(
    input: Tensor,
    dim_or_other: Any = None,
    keepdim: bool = False,
    *,
    dim: Any = None,
    other: Any = None,
    out: Any = None,
    keepdims: bool | None = None,
    axis: Any | None = None,
) -> Any:
    """The largest value; those along `dim`, with their indices; or `maximum` with a tensor."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max", "input"):
        return redirect(max, locals())
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "max")
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "max")
    try:
        return _extreme(_LARGEST, input, dim_or_other, keepdim, dim, other, out)
    except MemoryError as error:
        make_room(error)
    return _max(input, dim_or_other, keepdim, dim=dim, other=other, out=out)


@overload
def min(input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(input: Tensor, other: Tensor, /, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
def min(
    input: Tensor,
    dim_or_other: Any = None,
    keepdim: bool = False,
    *,
    dim: Any = None,
    other: Any = None,
    out: Any = None,
    keepdims: bool | None = None,
    axis: Any | None = None,
) -> Any:
    """The smallest value; those along `dim`, with their indices; or `minimum` with a tensor."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "min", "input"):
        return redirect(min, locals())
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "min")
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "min")
    try:
        return _extreme(_SMALLEST, input, dim_or_other, keepdim, dim, other, out)
    except MemoryError as error:
        make_room(error)
    return _min(input, dim_or_other, keepdim, dim=dim, other=other, out=out)


def matmul(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input @ other`: of vectors, matrices, or batches of matrices that broadcast."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "matmul", "input"):
        return redirect(matmul, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "matmul", "other"):
        return redirect(matmul, locals())
    try:
        result = run(_MATMUL, input, other)
        return result if out is None else copy_to_out("matmul", result, out)
    except MemoryError as error:
        make_room(error)
    result = _matmul(input, other)
    return result if out is None else copy_to_out("matmul", result, out)


def mm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of two matrices."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "mm", "input"):
        return redirect(mm, locals())
    if type(mat2) not in PLAIN_TENSORS and takes_over(mat2, "mm", "mat2"):
        return redirect(mm, locals())
    try:
        result = _mm(input, mat2)
        return result if out is None else copy_to_out("mm", result, out)
    except MemoryError as error:
        make_room(error)
    result = _mm(input, mat2)
    return result if out is None else copy_to_out("mm", result, out)


def bmm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The products of two batches of matrices, of one length."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "bmm", "input"):
        return redirect(bmm, locals())
    if type(mat2) not in PLAIN_TENSORS and takes_over(mat2, "bmm", "mat2"):
        return redirect(bmm, locals())
    try:
        result = _bmm(input, mat2)
        return result if out is None else copy_to_out("bmm", result, out)
    except MemoryError as error:
        make_room(error)
    result = _bmm(input, mat2)
    return result if out is None else copy_to_out("bmm", result, out)


def mv(input: Tensor, vec: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of a matrix and a vector."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "mv", "input"):
        return redirect(mv, locals())
    if type(vec) not in PLAIN_TENSORS and takes_over(vec, "mv", "vec"):
        return redirect(mv, locals())
    try:
        result = _mv(input, vec)
        return result if out is None else copy_to_out("mv", result, out)
    except MemoryError as error:
        make_room(error)
    result = _mv(input, vec)
    return result if out is None else copy_to_out("mv", result, out)


def dot(input: Tensor, tensor: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inner product of two vectors, with no conjugation."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "dot", "input"):
        return redirect(dot, locals())
    if type(tensor) not in PLAIN_TENSORS and takes_over(tensor, "dot", "tensor"):
        return redirect(dot, locals())
    try:
        result = _dot(input, tensor)
        return result if out is None else copy_to_out("dot", result, out)
    except MemoryError as error:
        make_room(error)
    result = _dot(input, tensor)
    return result if out is None else copy_to_out("dot", result, out)


def vdot(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inner product of two vectors, the first one conjugated."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "vdot", "input"):
        return redirect(vdot, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "vdot", "other"):
        return redirect(vdot, locals())
    try:
        result = _vdot(input, other)
        return result if out is None else copy_to_out("vdot", result, out)
    except MemoryError as error:
        make_room(error)
    result = _vdot(input, other)
    return result if out is None else copy_to_out("vdot", result, out)


def inner(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sums of products over both last dimensions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "inner", "input"):
        return redirect(inner, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "inner", "other"):
        return redirect(inner, locals())
    try:
        result = (
            _contract(input, other, (-1,), (-1,)) if input.ndim and other.ndim else input * other
        )
        return result if out is None else copy_to_out("inner", result, out)
    except MemoryError as error:
        make_room(error)
    result = _inner(input, other)
    return result if out is None else copy_to_out("inner", result, out)


def tensordot(a: Tensor, b: Tensor, dims: Any = 2, *, out: Tensor | None = None) -> Tensor:
    """Sums of products over two lists of dimensions, or so many last of `a` and first of `b`."""
    if type(a) not in PLAIN_TENSORS and takes_over(a, "tensordot", "a"):
        return redirect(tensordot, locals())
    if type(b) not in PLAIN_TENSORS and takes_over(b, "tensordot", "b"):
        return redirect(tensordot, locals())
    try:
        result = _tensordot(a, b, dims)
        return result if out is None else copy_to_out("tensordot", result, out)
    except MemoryError as error:
        make_room(error)
    result = _tensordot(a, b, dims)
    return result if out is None else copy_to_out("tensordot", result, out)


def kron(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The Kronecker product: a block for each element of `input`, which scales `other`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "kron", "input"):
        return redirect(kron, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "kron", "other"):
        return redirect(kron, locals())
    try:
        result = _kron(input, other)
        return result if out is None else copy_to_out("kron", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _kron(input, other)
    return result if out is None else copy_to_out("kron", result, out, True)


def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "trace", "input"):
        return redirect(trace, locals())
    try:
        return _trace(input)
    except MemoryError as error:
        make_room(error)
    return _trace(input)


def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix of every product of an element of one vector and one of the other."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "outer", "input"):
        return redirect(outer, locals())
    if type(vec2) not in PLAIN_TENSORS and takes_over(vec2, "outer", "vec2"):
        return redirect(outer, locals())
    try:
        return _outer(input, vec2, out=out)
    except MemoryError as error:
        make_room(error)
    return _outer(input, vec2, out=out)


ger = outer


def cross(
    input: Tensor,
    other: Tensor,
    dim: int | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The cross products of vectors along a dimension of size 3, by default the first such."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cross", "input"):
        return redirect(cross, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "cross", "other"):
        return redirect(cross, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "cross")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "cross")
    try:
        result = _cross(input, other, dim)
        return result if out is None else copy_to_out("cross", result, out)
    except MemoryError as error:
        make_room(error)
    result = _cross(input, other, dim)
    return result if out is None else copy_to_out("cross", result, out)


def addmm(
    input: Tensor,
    mat1: Tensor,
    mat2: Tensor,
    *,
    beta: Number | Tensor = 1,
    alpha: Number | Tensor = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * (mat1 @ mat2)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addmm", "input"):
        return redirect(addmm, locals())
    if type(mat1) not in PLAIN_TENSORS and takes_over(mat1, "addmm", "mat1"):
        return redirect(addmm, locals())
    if type(mat2) not in PLAIN_TENSORS and takes_over(mat2, "addmm", "mat2"):
        return redirect(addmm, locals())
    if type(beta) not in NUMBER_TYPES:
        beta = number(beta, "addmm")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "addmm")
    try:
        result = _addmm(input, mat1, mat2, beta=beta, alpha=alpha)
        return result if out is None else copy_to_out("addmm", result, out)
    except MemoryError as error:
        make_room(error)
    result = _addmm(input, mat1, mat2, beta=beta, alpha=alpha)
    return result if out is None else copy_to_out("addmm", result, out)


def addmv(
    input: Tensor,
    mat: Tensor,
    vec: Tensor,
    *,
    beta: Number | Tensor = 1,
    alpha: Number | Tensor = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * (mat @ vec)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addmv", "input"):
        return redirect(addmv, locals())
    if type(mat) not in PLAIN_TENSORS and takes_over(mat, "addmv", "mat"):
        return redirect(addmv, locals())
    if type(vec) not in PLAIN_TENSORS and takes_over(vec, "addmv", "vec"):
        return redirect(addmv, locals())
    if type(beta) not in NUMBER_TYPES:
        beta = number(beta, "addmv")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "addmv")
    try:
        result = _addmv(input, mat, vec, beta=beta, alpha=alpha)
        return result if out is None else copy_to_out("addmv", result, out)
    except MemoryError as error:
        make_room(error)
    result = _addmv(input, mat, vec, beta=beta, alpha=alpha)
    return result if out is None else copy_to_out("addmv", result, out)


def addmv_(
    input: Tensor,
    mat: Tensor,
    vec: Tensor,
    *,
    beta: Number | Tensor = 1,
    alpha: Number | Tensor = 1,
) -> Tensor:
    """`addmv`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addmv_", "input"):
        return redirect(addmv_, locals())
    if type(mat) not in PLAIN_TENSORS and takes_over(mat, "addmv_", "mat"):
        return redirect(addmv_, locals())
    if type(vec) not in PLAIN_TENSORS and takes_over(vec, "addmv_", "vec"):
        return redirect(addmv_, locals())
    out = input
    if type(beta) not in NUMBER_TYPES:
        beta = number(beta, "addmv_")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "addmv_")
    try:
        result = _addmv(input, mat, vec, beta=beta, alpha=alpha)
        return result if out is None else copy_to_out("addmv_", result, out)
    except MemoryError as error:
        make_room(error)
    result = _addmv(input, mat, vec, beta=beta, alpha=alpha)
    return result if out is None else copy_to_out("addmv_", result, out)


def baddbmm(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    *,
    beta: Number | Tensor = 1,
    alpha: Number | Tensor = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "baddbmm", "input"):
        return redirect(baddbmm, locals())
    if type(batch1) not in PLAIN_TENSORS and takes_over(batch1, "baddbmm", "batch1"):
        return redirect(baddbmm, locals())
    if type(batch2) not in PLAIN_TENSORS and takes_over(batch2, "baddbmm", "batch2"):
        return redirect(baddbmm, locals())
    if type(beta) not in NUMBER_TYPES:
        beta = number(beta, "baddbmm")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "baddbmm")
    try:
        result = _baddbmm(input, batch1, batch2, beta=beta, alpha=alpha)
        return result if out is None else copy_to_out("baddbmm", result, out)
    except MemoryError as error:
        make_room(error)
    result = _baddbmm(input, batch1, batch2, beta=beta, alpha=alpha)
    return result if out is None else copy_to_out("baddbmm", result, out)


def addbmm(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    *,
    beta: Number | Tensor = 1,
    alpha: Number | Tensor = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2).sum(0)`, as one product."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addbmm", "input"):
        return redirect(addbmm, locals())
    if type(batch1) not in PLAIN_TENSORS and takes_over(batch1, "addbmm", "batch1"):
        return redirect(addbmm, locals())
    if type(batch2) not in PLAIN_TENSORS and takes_over(batch2, "addbmm", "batch2"):
        return redirect(addbmm, locals())
    if type(beta) not in NUMBER_TYPES:
        beta = number(beta, "addbmm")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "addbmm")
    try:
        result = _addbmm(input, batch1, batch2, beta=beta, alpha=alpha)
        return result if out is None else copy_to_out("addbmm", result, out)
    except MemoryError as error:
        make_room(error)
    result = _addbmm(input, batch1, batch2, beta=beta, alpha=alpha)
    return result if out is None else copy_to_out("addbmm", result, out)


def addr(
    input: Tensor,
    vec1: Tensor,
    vec2: Tensor,
    *,
    beta: Number | Tensor = 1,
    alpha: Number | Tensor = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * outer(vec1, vec2)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addr", "input"):
        return redirect(addr, locals())
    if type(vec1) not in PLAIN_TENSORS and takes_over(vec1, "addr", "vec1"):
        return redirect(addr, locals())
    if type(vec2) not in PLAIN_TENSORS and takes_over(vec2, "addr", "vec2"):
        return redirect(addr, locals())
    if type(beta) not in NUMBER_TYPES:
        beta = number(beta, "addr")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "addr")
    try:
        result = _addr(input, vec1, vec2, beta=beta, alpha=alpha)
        return result if out is None else copy_to_out("addr", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _addr(input, vec1, vec2, beta=beta, alpha=alpha)
    return result if out is None else copy_to_out("addr", result, out, True)


def einsum(*args: Tensor | Any) -> Tensor:
    """A sum of products in Einstein's notation: `einsum("ij,jk->ik", a, b)`, or with sublists."""
    for each in args:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(einsum, locals())
    try:
        return _einsum(*args)
    except MemoryError as error:
        make_room(error)
    return _einsum(*args)


def matrix_exp(input: Tensor) -> Tensor:
    """The exponential of each square matrix."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "matrix_exp", "input"):
        return redirect(matrix_exp, locals())
    if input._type.backend is not HOST:
        return through_host("matrix_exp", matrix_exp, input)
    try:
        return _matrix_exp(input)
    except MemoryError as error:
        make_room(error)
    return _matrix_exp(input)


def geqrf(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Reflections:
    """QR, packed: `R` with the vectors of `Q`'s reflections below it, and their factors `tau`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "geqrf", "input"):
        return redirect(geqrf, locals())
    if input._type.backend is not HOST:
        result = through_host("geqrf", geqrf, input)
        return result if out is None else copy_to_out("geqrf", result, out, True)
    try:
        result = _geqrf(input)
        return result if out is None else copy_to_out("geqrf", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _geqrf(input)
    return result if out is None else copy_to_out("geqrf", result, out, True)


def orgqr(input: Tensor, input2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`linalg.householder_product`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "orgqr", "input"):
        return redirect(orgqr, locals())
    if type(input2) not in PLAIN_TENSORS and takes_over(input2, "orgqr", "input2"):
        return redirect(orgqr, locals())
    try:
        result = householder_product(input, input2)
        return result if out is None else copy_to_out("orgqr", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _orgqr(input, input2)
    return result if out is None else copy_to_out("orgqr", result, out, True)


def ormqr(
    input: Tensor,
    input2: Tensor,
    input3: Tensor,
    left: bool = True,
    transpose: bool = False,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`Q @ input3`, or without `left` `input3 @ Q`, for the square `Q` that `geqrf` packed.

    `input2` is its `tau`. With `transpose`, `Q.mH` takes its place.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ormqr", "input"):
        return redirect(ormqr, locals())
    if type(input2) not in PLAIN_TENSORS and takes_over(input2, "ormqr", "input2"):
        return redirect(ormqr, locals())
    if type(input3) not in PLAIN_TENSORS and takes_over(input3, "ormqr", "input3"):
        return redirect(ormqr, locals())
    try:
        result = _ormqr(input, input2, input3, left, transpose)
        return result if out is None else copy_to_out("ormqr", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ormqr(input, input2, input3, left, transpose)
    return result if out is None else copy_to_out("ormqr", result, out, True)


def svd_lowrank(
    A: Tensor, q: int | None = 6, niter: int | None = 2, M: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    """`U`, `S` and `V` of rank `q`, for which `U @ diag(S) @ V.mH` is near `A`, less `M`."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "svd_lowrank", "A"):
        return redirect(svd_lowrank, locals())
    if M is not None and type(M) not in PLAIN_TENSORS and takes_over(M, "svd_lowrank", "M"):
        return redirect(svd_lowrank, locals())
    if q is not None:
        if type(q) is not int:
            q = integer(q, "svd_lowrank")
    if niter is not None:
        if type(niter) is not int:
            niter = integer(niter, "svd_lowrank")
    if A._type.backend is not HOST or (M is not None and M._type.backend is not HOST):
        return through_host("svd_lowrank", svd_lowrank, A, q, niter, M)
    try:
        return _svd_lowrank(A, q, niter, M)
    except MemoryError as error:
        make_room(error)
    return _svd_lowrank(A, q, niter, M)


def pca_lowrank(
    A: Tensor, q: int | None = None, center: bool = True, niter: int = 2
) -> tuple[Tensor, Tensor, Tensor]:
    """`svd_lowrank` of the rows less their mean. The columns of `V` are the principal axes."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "pca_lowrank", "A"):
        return redirect(pca_lowrank, locals())
    if q is not None:
        if type(q) is not int:
            q = integer(q, "pca_lowrank")
    if type(niter) is not int:
        niter = integer(niter, "pca_lowrank")
    if A._type.backend is not HOST:
        return through_host("pca_lowrank", pca_lowrank, A, q, center, niter)
    try:
        return _pca_lowrank(A, q, center, niter)
    except MemoryError as error:
        make_room(error)
    return _pca_lowrank(A, q, center, niter)


def lu(
    A: Tensor, pivot: bool = True, get_infos: bool = False, out: Sequence[Tensor] | None = None
) -> tuple[Tensor, ...]:
    """`linalg.lu_factor_ex`, whose `info` is left out unless it is asked for."""
    if type(A) not in PLAIN_TENSORS and takes_over(A, "lu", "A"):
        return redirect(lu, locals())
    try:
        return classic_lu(A, pivot, get_infos, out)
    except MemoryError as error:
        make_room(error)
    return classic_lu(A, pivot, get_infos, out)


def lu_unpack(
    LU_data: Tensor,
    LU_pivots: Tensor,
    unpack_data: bool = True,
    unpack_pivots: bool = True,
    *,
    out: Sequence[Tensor] | None = None,
) -> Triangles:
    """What `linalg.lu` gives, from what `linalg.lu_factor` gave. A part not asked for is empty."""
    if type(LU_data) not in PLAIN_TENSORS and takes_over(LU_data, "lu_unpack", "LU_data"):
        return redirect(lu_unpack, locals())
    if type(LU_pivots) not in PLAIN_TENSORS and takes_over(LU_pivots, "lu_unpack", "LU_pivots"):
        return redirect(lu_unpack, locals())
    if LU_data._type.backend is not HOST or LU_pivots._type.backend is not HOST:
        result = through_host(
            "lu_unpack", lu_unpack, LU_data, LU_pivots, unpack_data, unpack_pivots
        )
        return result if out is None else copy_to_out("lu_unpack", result, out, True)
    try:
        result = _lu_unpack(LU_data, LU_pivots, unpack_data, unpack_pivots)
        return result if out is None else copy_to_out("lu_unpack", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _lu_unpack(LU_data, LU_pivots, unpack_data, unpack_pivots)
    return result if out is None else copy_to_out("lu_unpack", result, out, True)


def lu_solve(
    input: Tensor, LU_data: Tensor, LU_pivots: Tensor, *, out: Tensor | None = None
) -> Tensor:
    """`linalg.lu_solve`, with the right side first."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lu_solve", "input"):
        return redirect(lu_solve, locals())
    if type(LU_data) not in PLAIN_TENSORS and takes_over(LU_data, "lu_solve", "LU_data"):
        return redirect(lu_solve, locals())
    if type(LU_pivots) not in PLAIN_TENSORS and takes_over(LU_pivots, "lu_solve", "LU_pivots"):
        return redirect(lu_solve, locals())
    try:
        result = _lu_solve(LU_data, LU_pivots, input)
        return result if out is None else copy_to_out("lu_solve", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = classic_lu_solve(input, LU_data, LU_pivots)
    return result if out is None else copy_to_out("lu_solve", result, out, True)


def chain_matmul(*matrices: Tensor, out: Tensor | None = None) -> Tensor:
    """`linalg.multi_dot`, for one matrix or more."""
    for each in matrices:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(chain_matmul, locals())
    try:
        result = _chain_matmul(*matrices)
        return result if out is None else copy_to_out("chain_matmul", result, out)
    except MemoryError as error:
        make_room(error)
    result = _chain_matmul(*matrices)
    return result if out is None else copy_to_out("chain_matmul", result, out)


def inverse(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of each matrix."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "inverse", "input"):
        return redirect(inverse, locals())
    try:
        result = _inverse(input)
        return result if out is None else copy_to_out("inverse", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _inverse(input)
    return result if out is None else copy_to_out("inverse", result, out, True)


def matrix_power(input: Tensor, n: int, *, out: Tensor | None = None) -> Tensor:
    """Each matrix to a whole power, by repeated squaring."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "matrix_power", "input"):
        return redirect(matrix_power, locals())
    if type(n) is not int:
        n = integer(n, "matrix_power")
    try:
        result = _matrix_power(input, n)
        return result if out is None else copy_to_out("matrix_power", result, out)
    except MemoryError as error:
        make_room(error)
    result = _matrix_power(input, n)
    return result if out is None else copy_to_out("matrix_power", result, out)


def det(input: Tensor) -> Tensor:
    """The determinant of each matrix."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "det", "input"):
        return redirect(det, locals())
    try:
        return _det(input)
    except MemoryError as error:
        make_room(error)
    return _det(input)


def slogdet(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Determinant:
    """The sign of each determinant, and the logarithm of its size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "slogdet", "input"):
        return redirect(slogdet, locals())
    try:
        result = _slogdet(input)
        return result if out is None else copy_to_out("slogdet", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _slogdet(input)
    return result if out is None else copy_to_out("slogdet", result, out, True)


def logdet(input: Tensor) -> Tensor:
    """The logarithm of each determinant: NaN if that is real and negative."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logdet", "input"):
        return redirect(logdet, locals())
    try:
        return _logdet(input)
    except MemoryError as error:
        make_room(error)
    return _logdet(input)


def renorm(
    input: Tensor,
    p: float,
    dim: int = None,
    maxnorm: float = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """Each slice along a dimension, scaled down if its p-norm is over `maxnorm`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "renorm", "input"):
        return redirect(renorm, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "renorm")
    if dim is None or maxnorm is None:
        refuse_missing("renorm", dim=dim, maxnorm=maxnorm)
    if type(p) is not float:
        p = float(number(p, "renorm").real)
    if type(dim) is not int:
        dim = integer(dim, "renorm")
    if type(maxnorm) is not float:
        maxnorm = float(number(maxnorm, "renorm").real)
    try:
        result = _renorm(input, p, dim, maxnorm)
        return result if out is None else copy_to_out("renorm", result, out)
    except MemoryError as error:
        make_room(error)
    result = _renorm(input, p, dim, maxnorm)
    return result if out is None else copy_to_out("renorm", result, out)


def norm_except_dim(v: Tensor, pow: int = 2, dim: int = 0, *, axis: int | None = None) -> Tensor:
    """The p-norm of each slice along a dimension, shaped to divide `v`. With -1, that of all."""
    if type(v) not in PLAIN_TENSORS and takes_over(v, "norm_except_dim", "v"):
        return redirect(norm_except_dim, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "norm_except_dim")
    if type(pow) is not int:
        pow = integer(pow, "norm_except_dim")
    if type(dim) is not int:
        dim = integer(dim, "norm_except_dim")
    try:
        return _norm_except_dim(v, pow, dim)
    except MemoryError as error:
        make_room(error)
    return _norm_except_dim(v, pow, dim)


def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    """The pseudoinverse of each matrix."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "pinverse", "input"):
        return redirect(pinverse, locals())
    if input._type.backend is not HOST:
        return through_host("pinverse", pinverse, input, rcond)
    try:
        return pinv(input, rcond)
    except MemoryError as error:
        make_room(error)
    return _pinverse(input, rcond)


def vander(x: Tensor, N: int | None = None, increasing: bool = False) -> Tensor:
    """A row of `N` powers for each of a vector's elements, by default falling to the 0th."""
    if type(x) not in PLAIN_TENSORS and takes_over(x, "vander", "x"):
        return redirect(vander, locals())
    if N is not None:
        if type(N) is not int:
            N = integer(N, "vander")
    try:
        return _vander(x, N, increasing)
    except MemoryError as error:
        make_room(error)
    return _vander(x, N, increasing)


def clone(input: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """A copy. Unless `memory_format` says otherwise, its dimensions keep their order in memory."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "clone", "input"):
        return redirect(clone, locals())
    try:
        return copy_as(input, formats.like(input._layout, memory_format, "clone"), input._type)
    except MemoryError as error:
        make_room(error)
    return _clone(input, memory_format=memory_format)


def fill_(input: Tensor, value: Tensor | Number) -> Tensor:
    """Set every element to a number, or to the value of a 0-d tensor."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fill_", "input"):
        return redirect(fill_, locals())
    if type(value) not in PLAIN and overrides(value):
        return redirect(fill_, locals())
    try:
        return _fill_(input, value)
    except MemoryError as error:
        make_room(error)
    return _fill_(input, value)


def fill(input: Tensor, value: Tensor | Number) -> Tensor:
    """A tensor like `input`, with every element a number or the value of a 0-d tensor."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fill", "input"):
        return redirect(fill, locals())
    if type(value) not in PLAIN and overrides(value):
        return redirect(fill, locals())
    try:
        return _fill_(allocate(formats.like(input._layout, None, "fill"), input._type), value)
    except MemoryError as error:
        make_room(error)
    return filled_copy(input, value)


def zero_(input: Tensor) -> Tensor:
    """Set every element to zero."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "zero_", "input"):
        return redirect(zero_, locals())
    try:
        return _fill(input, bytes(input._type.width))
    except MemoryError as error:
        make_room(error)
    return _zero_(input)


def select_scatter(
    input: Tensor, src: Tensor, dim: int = None, index: int = None, axis: int | None = None
) -> Tensor:
    """A copy with `src` in place of `select(dim, index)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "select_scatter", "input"):
        return redirect(select_scatter, locals())
    if type(src) not in PLAIN_TENSORS and takes_over(src, "select_scatter", "src"):
        return redirect(select_scatter, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "select_scatter")
    if dim is None or index is None:
        refuse_missing("select_scatter", dim=dim, index=index)
    if type(dim) is not int:
        dim = integer(dim, "select_scatter")
    if type(index) is not int:
        index = integer(index, "select_scatter")
    try:
        return _select_scatter(input, src, dim, index)
    except MemoryError as error:
        make_room(error)
    return _select_scatter(input, src, dim, index)


def slice_scatter(
    input: Tensor,
    src: Tensor,
    dim: int = 0,
    start: int | None = None,
    end: int | None = None,
    step: int = 1,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """A copy with `src` in place of a slice along a dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "slice_scatter", "input"):
        return redirect(slice_scatter, locals())
    if type(src) not in PLAIN_TENSORS and takes_over(src, "slice_scatter", "src"):
        return redirect(slice_scatter, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "slice_scatter")
    if type(dim) is not int:
        dim = integer(dim, "slice_scatter")
    if start is not None:
        if type(start) is not int:
            start = integer(start, "slice_scatter")
    if end is not None:
        if type(end) is not int:
            end = integer(end, "slice_scatter")
    if type(step) is not int:
        step = integer(step, "slice_scatter")
    try:
        result = _slice_scatter(input, src, dim, start, end, step)
        return result if out is None else copy_to_out("slice_scatter", result, out)
    except MemoryError as error:
        make_room(error)
    result = _slice_scatter(input, src, dim, start, end, step)
    return result if out is None else copy_to_out("slice_scatter", result, out)


def diagonal_scatter(
    input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1
) -> Tensor:
    """A copy with `src` in place of `diagonal(offset, dim1, dim2)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "diagonal_scatter", "input"):
        return redirect(diagonal_scatter, locals())
    if type(src) not in PLAIN_TENSORS and takes_over(src, "diagonal_scatter", "src"):
        return redirect(diagonal_scatter, locals())
    if type(offset) is not int:
        offset = integer(offset, "diagonal_scatter")
    if type(dim1) is not int:
        dim1 = integer(dim1, "diagonal_scatter")
    if type(dim2) is not int:
        dim2 = integer(dim2, "diagonal_scatter")
    try:
        return _diagonal_scatter(input, src, offset, dim1, dim2)
    except MemoryError as error:
        make_room(error)
    return _diagonal_scatter(input, src, offset, dim1, dim2)


def as_strided_scatter(
    input: Tensor,
    src: Tensor,
    size: Sequence[int],
    stride: Sequence[int],
    storage_offset: int | None = None,
) -> Tensor:
    """A copy with `src` in place of `as_strided(size, stride, storage_offset)`.

    Those count in the storage, so all of that is copied, unless the tensor is an expanded one.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "as_strided_scatter", "input"):
        return redirect(as_strided_scatter, locals())
    if type(src) not in PLAIN_TENSORS and takes_over(src, "as_strided_scatter", "src"):
        return redirect(as_strided_scatter, locals())
    size = integers(size, "as_strided_scatter")
    stride = integers(stride, "as_strided_scatter")
    if storage_offset is not None:
        if type(storage_offset) is not int:
            storage_offset = integer(storage_offset, "as_strided_scatter")
    try:
        return _as_strided_scatter(input, src, size, stride, storage_offset)
    except MemoryError as error:
        make_room(error)
    return _as_strided_scatter(input, src, size, stride, storage_offset)


def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """Matrices that have the last dimension on a diagonal."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "diag_embed", "input"):
        return redirect(diag_embed, locals())
    if type(offset) is not int:
        offset = integer(offset, "diag_embed")
    if type(dim1) is not int:
        dim1 = integer(dim1, "diag_embed")
    if type(dim2) is not int:
        dim2 = integer(dim2, "diag_embed")
    try:
        return _diag_embed(input, offset, dim1, dim2)
    except MemoryError as error:
        make_room(error)
    return _diag_embed(input, offset, dim1, dim2)


def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    """The matrix that has all the elements on a diagonal."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "diagflat", "input"):
        return redirect(diagflat, locals())
    if type(offset) is not int:
        offset = integer(offset, "diagflat")
    try:
        return _diag_embed(input if input._layout.ndim == 1 else input.reshape(-1), offset, -2, -1)
    except MemoryError as error:
        make_room(error)
    return _diagflat(input, offset)


def block_diag(*tensors: Tensor) -> Tensor:
    """The matrix that has these matrices along its diagonal."""
    for each in tensors:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(block_diag, locals())
    try:
        return _block_diag(*tensors)
    except MemoryError as error:
        make_room(error)
    return _block_diag(*tensors)


def flip(input: Tensor, *sizes: Sizes, dims: Sequence[int] | None = None) -> Tensor:
    """A copy with the order reversed along some dimensions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "flip", "input"):
        return redirect(flip, locals())
    for each in sizes or (None,):
        if type(each) is not int or dims is not None:
            dims = spread(sizes, dims, "flip")
            break
    else:
        dims = sizes
    try:
        return _flip(input, dims)
    except MemoryError as error:
        make_room(error)
    return _flip(input, dims)


def flipud(input: Tensor) -> Tensor:
    """`flip` of dimension 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "flipud", "input"):
        return redirect(flipud, locals())
    try:
        return _flip(_with_dims_("flipud", input, 1), (0,))
    except MemoryError as error:
        make_room(error)
    return _flipud(input)


def fliplr(input: Tensor) -> Tensor:
    """`flip` of dimension 1."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fliplr", "input"):
        return redirect(fliplr, locals())
    try:
        return _flip(_with_dims_("fliplr", input, 2), (1,))
    except MemoryError as error:
        make_room(error)
    return _fliplr(input)


def rot90(input: Tensor, k: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor:
    """A copy, turned `k` right angles from the first of two dimensions toward the second."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rot90", "input"):
        return redirect(rot90, locals())
    if type(k) is not int:
        k = integer(k, "rot90")
    dims = integers(dims, "rot90")
    try:
        return _rot90(input, k, dims)
    except MemoryError as error:
        make_room(error)
    return _rot90(input, k, dims)


def roll(input: Tensor, shifts: Sizes, dims: Sizes | None = ()) -> Tensor:
    """A copy, shifted round along some dimensions, or as if it were flattened."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "roll", "input"):
        return redirect(roll, locals())
    shifts = one_or_more(shifts, "roll")
    if dims is not None:
        dims = one_or_more(dims, "roll")
    try:
        return _roll(input, shifts, dims)
    except MemoryError as error:
        make_room(error)
    return _roll(input, shifts, dims)


def tile(input: Tensor, *sizes: Sizes, dims: Sequence[int] | None = None) -> Tensor:
    """As `Tensor.repeat`, but leading counts of 1 may be left out."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tile", "input"):
        return redirect(tile, locals())
    for each in sizes or (None,):
        if type(each) is not int or dims is not None:
            dims = spread(sizes, dims, "tile")
            break
    else:
        dims = sizes
    try:
        return repeat(input, (1,) * (input.ndim - len(dims)) + dims)
    except MemoryError as error:
        make_room(error)
    return _tile(input, dims)


def repeat_interleave(
    input: Tensor,
    repeats: int | Tensor | None = None,
    dim: int | None = None,
    *,
    output_size: int | None = None,
    axis: int | None = None,
) -> Tensor:
    """Repeat each slice along a dimension, or each element. With only counts, it gives indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "repeat_interleave", "input"):
        return redirect(repeat_interleave, locals())
    if type(repeats) not in PLAIN and overrides(repeats):
        return redirect(repeat_interleave, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "repeat_interleave")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "repeat_interleave")
    if output_size is not None:
        if type(output_size) is not int:
            output_size = integer(output_size, "repeat_interleave")
    try:
        return _repeat_interleave(input, repeats, dim, output_size=output_size)
    except MemoryError as error:
        make_room(error)
    return _repeat_interleave(input, repeats, dim, output_size=output_size)


def tril(input: Tensor, diagonal: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Each matrix, with zeros above a diagonal."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tril", "input"):
        return redirect(tril, locals())
    if type(diagonal) is not int:
        diagonal = integer(diagonal, "tril")
    try:
        result = _triangle_("tril", _LOWER, input, diagonal)
        return result if out is None else copy_to_out("tril", result, out)
    except MemoryError as error:
        make_room(error)
    result = _tril(input, diagonal)
    return result if out is None else copy_to_out("tril", result, out)


def triu(input: Tensor, diagonal: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Each matrix, with zeros below a diagonal."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "triu", "input"):
        return redirect(triu, locals())
    if type(diagonal) is not int:
        diagonal = integer(diagonal, "triu")
    try:
        result = _triangle_("triu", _UPPER, input, diagonal)
        return result if out is None else copy_to_out("triu", result, out)
    except MemoryError as error:
        make_room(error)
    result = _triu(input, diagonal)
    return result if out is None else copy_to_out("triu", result, out)


def diag(input: Tensor, diagonal: int = 0, *, out: Tensor | None = None) -> Tensor:
    """A copy of a matrix's diagonal, or the matrix that has a vector on its diagonal."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "diag", "input"):
        return redirect(diag, locals())
    if type(diagonal) is not int:
        diagonal = integer(diagonal, "diag")
    try:
        result = _diag(input, diagonal)
        return result if out is None else copy_to_out("diag", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _diag(input, diagonal)
    return result if out is None else copy_to_out("diag", result, out, True)


def split(
    tensor: Tensor, split_size_or_sections: Sizes, dim: int = 0, *, axis: int | None = None
) -> Tensors:
    """Views of one length (the last may be shorter), or of each length in a list."""
    if type(tensor) not in PLAIN_TENSORS and takes_over(tensor, "split", "tensor"):
        return redirect(split, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "split")
    if type(dim) is not int:
        dim = integer(dim, "split")
    try:
        return _split(tensor, split_size_or_sections, dim)
    except MemoryError as error:
        make_room(error)
    return _split(tensor, split_size_or_sections, dim)


def unsafe_split(
    input: Tensor, split_size: int, dim: int = 0, *, axis: int | None = None
) -> Tensors:
    """`split`, from which it differs only under autograd."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unsafe_split", "input"):
        return redirect(unsafe_split, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "unsafe_split")
    if type(split_size) is not int:
        split_size = integer(split_size, "unsafe_split")
    if type(dim) is not int:
        dim = integer(dim, "unsafe_split")
    try:
        return _split(input, split_size, dim)
    except MemoryError as error:
        make_room(error)
    return _unsafe_split(input, split_size, dim)


def split_with_sizes(
    input: Tensor, split_sizes: Sequence[int], dim: int = 0, *, axis: int | None = None
) -> Tensors:
    """Views of the given lengths, which must add up to the dimension's size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "split_with_sizes", "input"):
        return redirect(split_with_sizes, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "split_with_sizes")
    split_sizes = integers(split_sizes, "split_with_sizes")
    if type(dim) is not int:
        dim = integer(dim, "split_with_sizes")
    try:
        return _split_with_sizes(input, split_sizes, dim)
    except MemoryError as error:
        make_room(error)
    return _split_with_sizes(input, split_sizes, dim)


unsafe_split_with_sizes = split_with_sizes


def chunk(input: Tensor, chunks: int, dim: int = 0, *, axis: int | None = None) -> Tensors:
    """At most `chunks` views of one length; the last may be shorter."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "chunk", "input"):
        return redirect(chunk, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "chunk")
    if type(chunks) is not int:
        chunks = integer(chunks, "chunk")
    if type(dim) is not int:
        dim = integer(dim, "chunk")
    try:
        return _chunk(input, chunks, dim)
    except MemoryError as error:
        make_room(error)
    return _chunk(input, chunks, dim)


unsafe_chunk = chunk


def tensor_split(
    input: Tensor,
    indices_or_sections: Sizes | Tensor | None = None,
    dim: int = 0,
    *,
    sections: int | None = None,
    indices: Sequence[int] | None = None,
    axis: int | None = None,
) -> Tensors:
    """Exactly so many views, of nearly one length; or the views between the given indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tensor_split", "input"):
        return redirect(tensor_split, locals())
    if type(indices_or_sections) not in PLAIN and overrides(indices_or_sections):
        return redirect(tensor_split, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "tensor_split")
    if type(dim) is not int:
        dim = integer(dim, "tensor_split")
    if sections is not None:
        if type(sections) is not int:
            sections = integer(sections, "tensor_split")
    try:
        return _tensor_split(input, indices_or_sections, dim, sections=sections, indices=indices)
    except MemoryError as error:
        make_room(error)
    return _tensor_split(input, indices_or_sections, dim, sections=sections, indices=indices)


def vsplit(input: Tensor, indices_or_sections: Sizes) -> Tensors:
    """`tensor_split` along dimension 0. A number of sections must divide its size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "vsplit", "input"):
        return redirect(vsplit, locals())
    try:
        return _split_("vsplit", input, indices_or_sections, 0, 2)
    except MemoryError as error:
        make_room(error)
    return _vsplit(input, indices_or_sections)


def hsplit(input: Tensor, indices_or_sections: Sizes) -> Tensors:
    """`tensor_split` along dimension 1, or 0 of a vector. Sections must divide its size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hsplit", "input"):
        return redirect(hsplit, locals())
    try:
        return _split_("hsplit", input, indices_or_sections, 1, 1)
    except MemoryError as error:
        make_room(error)
    return _hsplit(input, indices_or_sections)


def dsplit(input: Tensor, indices_or_sections: Sizes) -> Tensors:
    """`tensor_split` along dimension 2. A number of sections must divide its size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "dsplit", "input"):
        return redirect(dsplit, locals())
    try:
        return _split_("dsplit", input, indices_or_sections, 2, 3)
    except MemoryError as error:
        make_room(error)
    return _dsplit(input, indices_or_sections)


def unbind(input: Tensor, dim: int = 0, *, axis: int | None = None) -> Tensors:
    """The view at every index of a dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unbind", "input"):
        return redirect(unbind, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "unbind")
    if type(dim) is not int:
        dim = integer(dim, "unbind")
    try:
        return _unbind(input, dim)
    except MemoryError as error:
        make_room(error)
    return _unbind(input, dim)


def alias_copy(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A contiguous copy."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "alias_copy", "input"):
        return redirect(alias_copy, locals())
    try:
        result = _copied(input)
        return result if out is None else copy_to_out("alias_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _alias_copy(input)
    return result if out is None else copy_to_out("alias_copy", result, out)


detach_copy = alias_copy


def as_strided_copy(
    input: Tensor,
    size: Sequence[int],
    stride: Sequence[int],
    storage_offset: int | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """A contiguous copy of what `as_strided` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "as_strided_copy", "input"):
        return redirect(as_strided_copy, locals())
    size = integers(size, "as_strided_copy")
    stride = integers(stride, "as_strided_copy")
    if storage_offset is not None:
        if type(storage_offset) is not int:
            storage_offset = integer(storage_offset, "as_strided_copy")
    try:
        result = _copied(input.as_strided(size, stride, storage_offset))
        return result if out is None else copy_to_out("as_strided_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _as_strided_copy(input, size, stride, storage_offset)
    return result if out is None else copy_to_out("as_strided_copy", result, out)


def diagonal_copy(
    input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1, *, out: Tensor | None = None
) -> Tensor:
    """A contiguous copy of what `diagonal` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "diagonal_copy", "input"):
        return redirect(diagonal_copy, locals())
    if type(offset) is not int:
        offset = integer(offset, "diagonal_copy")
    if type(dim1) is not int:
        dim1 = integer(dim1, "diagonal_copy")
    if type(dim2) is not int:
        dim2 = integer(dim2, "diagonal_copy")
    try:
        result = _copied(input.diagonal(offset, dim1, dim2))
        return result if out is None else copy_to_out("diagonal_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _diagonal_copy(input, offset, dim1, dim2)
    return result if out is None else copy_to_out("diagonal_copy", result, out)


def expand_copy(
    input: Tensor, size: Sequence[int], *, implicit: bool = False, out: Tensor | None = None
) -> Tensor:
    """A contiguous copy of what `expand` gives. `implicit` changes nothing."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "expand_copy", "input"):
        return redirect(expand_copy, locals())
    size = integers(size, "expand_copy")
    try:
        result = _copied(input.expand(size))
        return result if out is None else copy_to_out("expand_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _expand_copy(input, size, implicit=implicit)
    return result if out is None else copy_to_out("expand_copy", result, out)


def narrow_copy(
    input: Tensor,
    dim: int = None,
    start: int = None,
    length: int = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """A contiguous copy of what `narrow` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "narrow_copy", "input"):
        return redirect(narrow_copy, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "narrow_copy")
    if dim is None or start is None or length is None:
        refuse_missing("narrow_copy", dim=dim, start=start, length=length)
    if type(dim) is not int:
        dim = integer(dim, "narrow_copy")
    if type(start) is not int:
        start = integer(start, "narrow_copy")
    if type(length) is not int:
        length = integer(length, "narrow_copy")
    try:
        result = _copied(input.narrow(dim, start, length))
        return result if out is None else copy_to_out("narrow_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _narrow_copy(input, dim, start, length)
    return result if out is None else copy_to_out("narrow_copy", result, out)


def permute_copy(input: Tensor, dims: Sequence[int], *, out: Tensor | None = None) -> Tensor:
    """A contiguous copy of what `permute` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "permute_copy", "input"):
        return redirect(permute_copy, locals())
    dims = integers(dims, "permute_copy")
    try:
        result = _copied(input.permute(dims))
        return result if out is None else copy_to_out("permute_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _permute_copy(input, dims)
    return result if out is None else copy_to_out("permute_copy", result, out)


def select_copy(
    input: Tensor,
    dim: int = None,
    index: int = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """A contiguous copy of what `select` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "select_copy", "input"):
        return redirect(select_copy, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "select_copy")
    if dim is None or index is None:
        refuse_missing("select_copy", dim=dim, index=index)
    if type(dim) is not int:
        dim = integer(dim, "select_copy")
    if type(index) is not int:
        index = integer(index, "select_copy")
    try:
        result = _copied(input.select(dim, index))
        return result if out is None else copy_to_out("select_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _select_copy(input, dim, index)
    return result if out is None else copy_to_out("select_copy", result, out)


def slice_copy(
    input: Tensor,
    dim: int = 0,
    start: int | None = None,
    end: int | None = None,
    step: int = 1,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """A contiguous copy of a slice along a dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "slice_copy", "input"):
        return redirect(slice_copy, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "slice_copy")
    if type(dim) is not int:
        dim = integer(dim, "slice_copy")
    if start is not None:
        if type(start) is not int:
            start = integer(start, "slice_copy")
    if end is not None:
        if type(end) is not int:
            end = integer(end, "slice_copy")
    if type(step) is not int:
        step = integer(step, "slice_copy")
    try:
        result = _slice_copy(input, dim, start, end, step)
        return result if out is None else copy_to_out("slice_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _slice_copy(input, dim, start, end, step)
    return result if out is None else copy_to_out("slice_copy", result, out)


def split_copy(
    input: Tensor,
    split_size: int,
    dim: int = 0,
    *,
    out: Sequence[Tensor] | None = None,
    axis: int | None = None,
) -> Tensors:
    """Contiguous copies of what `split` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "split_copy", "input"):
        return redirect(split_copy, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "split_copy")
    if type(split_size) is not int:
        split_size = integer(split_size, "split_copy")
    if type(dim) is not int:
        dim = integer(dim, "split_copy")
    try:
        result = _all_copied(_split(input, split_size, dim))
        return result if out is None else copy_to_out("split_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _split_copy(input, split_size, dim)
    return result if out is None else copy_to_out("split_copy", result, out)


def split_with_sizes_copy(
    input: Tensor,
    split_sizes: Sequence[int],
    dim: int = 0,
    *,
    out: Sequence[Tensor] | None = None,
    axis: int | None = None,
) -> Tensors:
    """Contiguous copies of what `split_with_sizes` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "split_with_sizes_copy", "input"):
        return redirect(split_with_sizes_copy, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "split_with_sizes_copy")
    split_sizes = integers(split_sizes, "split_with_sizes_copy")
    if type(dim) is not int:
        dim = integer(dim, "split_with_sizes_copy")
    try:
        result = _all_copied(_split_with_sizes(input, split_sizes, dim))
        return result if out is None else copy_to_out("split_with_sizes_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _split_with_sizes_copy(input, split_sizes, dim)
    return result if out is None else copy_to_out("split_with_sizes_copy", result, out)


def squeeze_copy(
    input: Tensor, dim: Sizes | None = None, *, out: Tensor | None = None, axis: Sizes | None = None
) -> Tensor:
    """A contiguous copy of what `squeeze` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "squeeze_copy", "input"):
        return redirect(squeeze_copy, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "squeeze_copy")
    if dim is not None:
        dim = one_or_more(dim, "squeeze_copy")
    try:
        result = _copied(input.squeeze(dim=dim))
        return result if out is None else copy_to_out("squeeze_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _squeeze_copy(input, dim)
    return result if out is None else copy_to_out("squeeze_copy", result, out)


def t_copy(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A contiguous copy of what `t` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "t_copy", "input"):
        return redirect(t_copy, locals())
    try:
        result = _copied(input.t())
        return result if out is None else copy_to_out("t_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _t_copy(input)
    return result if out is None else copy_to_out("t_copy", result, out)


def transpose_copy(input: Tensor, dim0: int, dim1: int, *, out: Tensor | None = None) -> Tensor:
    """A contiguous copy of what `transpose` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "transpose_copy", "input"):
        return redirect(transpose_copy, locals())
    if type(dim0) is not int:
        dim0 = integer(dim0, "transpose_copy")
    if type(dim1) is not int:
        dim1 = integer(dim1, "transpose_copy")
    try:
        result = _copied(input.transpose(dim0, dim1))
        return result if out is None else copy_to_out("transpose_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _transpose_copy(input, dim0, dim1)
    return result if out is None else copy_to_out("transpose_copy", result, out)


def unbind_copy(
    input: Tensor, dim: int = 0, *, out: Sequence[Tensor] | None = None, axis: int | None = None
) -> Tensors:
    """Contiguous copies of what `unbind` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unbind_copy", "input"):
        return redirect(unbind_copy, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "unbind_copy")
    if type(dim) is not int:
        dim = integer(dim, "unbind_copy")
    try:
        result = _all_copied(_unbind(input, dim))
        return result if out is None else copy_to_out("unbind_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _unbind_copy(input, dim)
    return result if out is None else copy_to_out("unbind_copy", result, out)


def unfold_copy(
    input: Tensor, dimension: int, size: int, step: int, *, out: Tensor | None = None
) -> Tensor:
    """A contiguous copy of what `unfold` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unfold_copy", "input"):
        return redirect(unfold_copy, locals())
    if type(dimension) is not int:
        dimension = integer(dimension, "unfold_copy")
    if type(size) is not int:
        size = integer(size, "unfold_copy")
    if type(step) is not int:
        step = integer(step, "unfold_copy")
    try:
        result = _copied(input.unfold(dimension, size, step))
        return result if out is None else copy_to_out("unfold_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _unfold_copy(input, dimension, size, step)
    return result if out is None else copy_to_out("unfold_copy", result, out)


def unsqueeze_copy(
    input: Tensor, dim: int = None, *, out: Tensor | None = None, axis: int | None = None
) -> Tensor:
    """A contiguous copy of what `unsqueeze` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unsqueeze_copy", "input"):
        return redirect(unsqueeze_copy, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "unsqueeze_copy")
    if dim is None:
        refuse_missing("unsqueeze_copy", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "unsqueeze_copy")
    try:
        result = _copied(input.unsqueeze(dim))
        return result if out is None else copy_to_out("unsqueeze_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _unsqueeze_copy(input, dim)
    return result if out is None else copy_to_out("unsqueeze_copy", result, out)


def view_as_complex_copy(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A contiguous copy of what `view_as_complex` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "view_as_complex_copy", "input"):
        return redirect(view_as_complex_copy, locals())
    try:
        result = _copied(_view_as_complex(input))
        return result if out is None else copy_to_out("view_as_complex_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _view_as_complex_copy(input)
    return result if out is None else copy_to_out("view_as_complex_copy", result, out)


def view_as_real_copy(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A contiguous copy of what `view_as_real` gives."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "view_as_real_copy", "input"):
        return redirect(view_as_real_copy, locals())
    try:
        result = _copied(_view_as_real(input))
        return result if out is None else copy_to_out("view_as_real_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _view_as_real_copy(input)
    return result if out is None else copy_to_out("view_as_real_copy", result, out)


def view_copy(
    input: Tensor,
    size: Sequence[int] | DType | None = None,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """A contiguous copy in another shape, whatever the strides, or of the bytes as a dtype."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "view_copy", "input"):
        return redirect(view_copy, locals())
    if dtype is not None:
        dtype = as_dtype(dtype, "view_copy")
    try:
        result = _view_copy(input, size, dtype=dtype)
        return result if out is None else copy_to_out("view_copy", result, out)
    except MemoryError as error:
        make_room(error)
    result = _view_copy(input, size, dtype=dtype)
    return result if out is None else copy_to_out("view_copy", result, out)


def detach(input: Tensor) -> Tensor:
    """A view of the whole tensor. There is no autograd to detach from."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "detach", "input"):
        return redirect(detach, locals())
    try:
        return alias_of(input)
    except MemoryError as error:
        make_room(error)
    return _detach(input)


def detach_(input: Tensor) -> Tensor:
    """`detach`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "detach_", "input"):
        return redirect(detach_, locals())
    try:
        result = alias_of(input)
        input._layout, input._address = result._layout, result._address
        return input
    except MemoryError as error:
        make_room(error)
    result = _detach(input)
    input._layout, input._address = result._layout, result._address
    return input


def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """A view with two dimensions swapped."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "transpose", "input"):
        return redirect(transpose, locals())
    if type(dim0) is not int:
        dim0 = integer(dim0, "transpose")
    if type(dim1) is not int:
        dim1 = integer(dim1, "transpose")
    try:
        return view_of(input, views.transpose(input._layout, dim0, dim1))
    except MemoryError as error:
        make_room(error)
    return _transpose(input, dim0, dim1)


swapdims = transpose


def swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    """`transpose`, by NumPy's name."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "swapaxes", "input"):
        return redirect(swapaxes, locals())
    if type(axis0) is not int:
        axis0 = integer(axis0, "swapaxes")
    if type(axis1) is not int:
        axis1 = integer(axis1, "swapaxes")
    try:
        return _transpose(input, axis0, axis1)
    except MemoryError as error:
        make_room(error)
    return _swapaxes(input, axis0, axis1)


def t(input: Tensor) -> Tensor:
    """The transposed view of a tensor of at most two dimensions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "t", "input"):
        return redirect(t, locals())
    try:
        return view_of(input, views.t(input._layout))
    except MemoryError as error:
        make_room(error)
    return _t(input)


def permute(input: Tensor, *sizes: Sizes, dims: Sequence[int] | None = None) -> Tensor:
    """A view whose k-th dimension is the tensor's `dims[k]`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "permute", "input"):
        return redirect(permute, locals())
    for each in sizes or (None,):
        if type(each) is not int or dims is not None:
            dims = spread(sizes, dims, "permute")
            break
    else:
        dims = sizes
    try:
        return view_of(input, views.permute(input._layout, dims))
    except MemoryError as error:
        make_room(error)
    return _permute(input, dims)


def movedim(input: Tensor, source: Sizes, destination: Sizes) -> Tensor:
    """A view with dimensions moved to new places; the others keep their order."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "movedim", "input"):
        return redirect(movedim, locals())
    source = one_or_more(source, "movedim")
    destination = one_or_more(destination, "movedim")
    try:
        return view_of(input, views.movedim(input._layout, source, destination))
    except MemoryError as error:
        make_room(error)
    return _movedim(input, source, destination)


moveaxis = movedim


def unsqueeze(input: Tensor, dim: int = None, axis: int | None = None) -> Tensor:
    """A view with a new dimension of size 1."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unsqueeze", "input"):
        return redirect(unsqueeze, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "unsqueeze")
    if dim is None:
        refuse_missing("unsqueeze", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "unsqueeze")
    try:
        return view_of(input, views.unsqueeze(input._layout, dim))
    except MemoryError as error:
        make_room(error)
    return _unsqueeze(input, dim)


def squeeze(
    input: Tensor, *dims: Any, dim: Sizes | None = None, axis: Sizes | None = None
) -> Tensor:
    """A view without the dimensions of size 1: all of them, or those among the ones named."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "squeeze", "input"):
        return redirect(squeeze, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "squeeze")
    try:
        return _squeeze(input, *dims, dim=dim)
    except MemoryError as error:
        make_room(error)
    return _squeeze(input, *dims, dim=dim)


def broadcast_to(input: Tensor, *sizes: Sizes, size: Sequence[int] | None = None) -> Tensor:
    """A view that repeats dimensions of size 1, and adds new ones in front. -1 keeps a size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "broadcast_to", "input"):
        return redirect(broadcast_to, locals())
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "broadcast_to")
            break
    else:
        size = sizes
    try:
        return view_of(input, views.expand(input._layout, size))
    except MemoryError as error:
        make_room(error)
    return expand(input, size)


def narrow(
    input: Tensor,
    dim: int = None,
    start: int | Tensor = None,
    length: int = None,
    axis: int | None = None,
) -> Tensor:
    """A view of `length` elements along a dimension, from `start`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "narrow", "input"):
        return redirect(narrow, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "narrow")
    if dim is None or start is None or length is None:
        refuse_missing("narrow", dim=dim, start=start, length=length)
    if type(dim) is not int:
        dim = integer(dim, "narrow")
    if type(start) is not int:
        start = integer(start, "narrow")
    if type(length) is not int:
        length = integer(length, "narrow")
    try:
        return view_of(input, *views.narrow(input._layout, dim, start, length))
    except MemoryError as error:
        make_room(error)
    return _narrow(input, dim, start, length)


def select(input: Tensor, dim: int = None, index: int = None, axis: int | None = None) -> Tensor:
    """The view at one index of a dimension, without that dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "select", "input"):
        return redirect(select, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "select")
    if dim is None or index is None:
        refuse_missing("select", dim=dim, index=index)
    if type(dim) is not int:
        dim = integer(dim, "select")
    if type(index) is not int:
        index = integer(index, "select")
    try:
        return _select(input, dim, index)
    except MemoryError as error:
        make_room(error)
    return _select(input, dim, index)


def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A view of the diagonal of two dimensions, which becomes the last dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "diagonal", "input"):
        return redirect(diagonal, locals())
    if type(offset) is not int:
        offset = integer(offset, "diagonal")
    if type(dim1) is not int:
        dim1 = integer(dim1, "diagonal")
    if type(dim2) is not int:
        dim2 = integer(dim2, "diagonal")
    try:
        return view_of(input, *views.diagonal(input._layout, offset, dim1, dim2))
    except MemoryError as error:
        make_room(error)
    return _diagonal(input, offset, dim1, dim2)


def as_strided(
    input: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
) -> Tensor:
    """A view of the storage with any sizes and strides that stay within it."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "as_strided", "input"):
        return redirect(as_strided, locals())
    size = integers(size, "as_strided")
    stride = integers(stride, "as_strided")
    if storage_offset is not None:
        if type(storage_offset) is not int:
            storage_offset = integer(storage_offset, "as_strided")
    try:
        return _as_strided(input, size, stride, storage_offset)
    except MemoryError as error:
        make_room(error)
    return _as_strided(input, size, stride, storage_offset)


def as_strided_(
    input: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
) -> Tensor:
    """`as_strided`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "as_strided_", "input"):
        return redirect(as_strided_, locals())
    size = integers(size, "as_strided_")
    stride = integers(stride, "as_strided_")
    if storage_offset is not None:
        if type(storage_offset) is not int:
            storage_offset = integer(storage_offset, "as_strided_")
    try:
        result = _as_strided(input, size, stride, storage_offset)
        input._layout, input._address = result._layout, result._address
        return input
    except MemoryError as error:
        make_room(error)
    result = _as_strided(input, size, stride, storage_offset)
    input._layout, input._address = result._layout, result._address
    return input


def reshape(input: Tensor, *sizes: Sizes, shape: Sequence[int] | None = None) -> Tensor:
    """The same elements in another shape: a view when strides allow it, and otherwise a copy."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "reshape", "input"):
        return redirect(reshape, locals())
    for each in sizes or (None,):
        if type(each) is not int or shape is not None:
            shape = spread(sizes, shape, "reshape")
            break
    else:
        shape = sizes
    try:
        return (
            view_of(input, layout)
            if (layout := reshaping.reshape(input._layout, shape))
            else relaid((copy := in_rows(input)), reshaping.view(copy._layout, shape))
        )
    except MemoryError as error:
        make_room(error)
    return _reshape(input, shape)


def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """`reshape` that merges a range of dimensions, both ends included."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "flatten", "input"):
        return redirect(flatten, locals())
    if type(start_dim) is not int:
        start_dim = integer(start_dim, "flatten")
    if type(end_dim) is not int:
        end_dim = integer(end_dim, "flatten")
    try:
        return _flatten(input, start_dim, end_dim)
    except MemoryError as error:
        make_room(error)
    return _flatten(input, start_dim, end_dim)


def unflatten(
    input: Tensor, dim: int = None, sizes: Sequence[int] = None, axis: int | None = None
) -> Tensor:
    """A view with one dimension split into several."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unflatten", "input"):
        return redirect(unflatten, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "unflatten")
    if dim is None or sizes is None:
        refuse_missing("unflatten", dim=dim, sizes=sizes)
    if type(dim) is not int:
        dim = integer(dim, "unflatten")
    sizes = integers(sizes, "unflatten")
    try:
        return view_of(input, reshaping.unflatten(input._layout, dim, sizes))
    except MemoryError as error:
        make_room(error)
    return _unflatten(input, dim, sizes)


def ravel(input: Tensor) -> Tensor:
    """The elements in one contiguous dimension: a view if they are contiguous already."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ravel", "input"):
        return redirect(ravel, locals())
    try:
        return _reshape(in_rows(input), (-1,))
    except MemoryError as error:
        make_room(error)
    return _ravel(input)


def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """`leaky_relu` with the slopes in `weight`: one for all channels, or one for each."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "prelu", "input"):
        return redirect(prelu, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "prelu", "weight"):
        return redirect(prelu, locals())
    try:
        return _prelu(input, weight)
    except MemoryError as error:
        make_room(error)
    return _prelu(input, weight)


def rrelu(
    input: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    """`leaky_relu` with slopes drawn between two limits, or unless `training` with their mean."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rrelu", "input"):
        return redirect(rrelu, locals())
    if type(lower) is not float:
        lower = float(number(lower, "rrelu").real)
    if type(upper) is not float:
        upper = float(number(upper, "rrelu").real)
    try:
        return _rrelu(input, lower, upper, training, inplace)
    except MemoryError as error:
        make_room(error)
    return _rrelu(input, lower, upper, training, inplace)


def rrelu_(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False
) -> Tensor:
    """`rrelu`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rrelu_", "input"):
        return redirect(rrelu_, locals())
    if type(lower) is not float:
        lower = float(number(lower, "rrelu_").real)
    if type(upper) is not float:
        upper = float(number(upper, "rrelu_").real)
    try:
        return _rrelu(input, lower, upper, training, True)
    except MemoryError as error:
        make_room(error)
    return _rrelu_(input, lower, upper, training)


def threshold(
    input: Tensor, threshold: Number | Tensor, value: Number | Tensor, inplace: bool = False
) -> Tensor:
    """`input` where it exceeds `threshold`, and elsewhere `value`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "threshold", "input"):
        return redirect(globals()["threshold"], locals())
    if type(threshold) not in NUMBER_TYPES:
        threshold = number(threshold, "threshold")
    if type(value) not in NUMBER_TYPES:
        value = number(value, "threshold")
    try:
        return _threshold_(input if inplace else None, input, threshold, value)
    except MemoryError as error:
        make_room(error)
    return _threshold(input, threshold, value, inplace)


def threshold_(input: Tensor, threshold: Number | Tensor, value: Number | Tensor) -> Tensor:
    """`threshold`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "threshold_", "input"):
        return redirect(threshold_, locals())
    if type(threshold) not in NUMBER_TYPES:
        threshold = number(threshold, "threshold_")
    if type(value) not in NUMBER_TYPES:
        value = number(value, "threshold_")
    try:
        return _threshold_(input, input, threshold, value)
    except MemoryError as error:
        make_room(error)
    return _threshold__(input, threshold, value)


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """`input`, or where that is negative `alpha * expm1(input / alpha)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "celu", "input"):
        return redirect(celu, locals())
    if type(alpha) is not float:
        alpha = float(number(alpha, "celu").real)
    try:
        return _celu(input, alpha, inplace)
    except MemoryError as error:
        make_room(error)
    return _celu(input, alpha, inplace)


def celu_(input: Tensor, alpha: float = 1.0) -> Tensor:
    """`celu`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "celu_", "input"):
        return redirect(celu_, locals())
    if type(alpha) is not float:
        alpha = float(number(alpha, "celu_").real)
    try:
        return _celu(input, alpha, True)
    except MemoryError as error:
        make_room(error)
    return _celu_(input, alpha)


def selu_(input: Tensor) -> Tensor:
    """`selu`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "selu_", "input"):
        return redirect(selu_, locals())
    try:
        return _selu(input, True)
    except MemoryError as error:
        make_room(error)
    return _selu_(input)


def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    """`input`, or 0 where that is within `lambd` of it."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hardshrink", "input"):
        return redirect(hardshrink, locals())
    if type(lambd) is not float:
        lambd = float(number(lambd, "hardshrink").real)
    try:
        return _hardshrink(input, lambd)
    except MemoryError as error:
        make_room(error)
    return _hardshrink(input, lambd)


def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input1 @ weight[k] @ input2 + bias[k]` along the last dimensions, for each k."""
    if type(input1) not in PLAIN_TENSORS and takes_over(input1, "bilinear", "input1"):
        return redirect(bilinear, locals())
    if type(input2) not in PLAIN_TENSORS and takes_over(input2, "bilinear", "input2"):
        return redirect(bilinear, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "bilinear", "weight"):
        return redirect(bilinear, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "bilinear", "bias")
    ):
        return redirect(bilinear, locals())
    try:
        return _bilinear(input1, input2, weight, bias)
    except MemoryError as error:
        make_room(error)
    return _bilinear(input1, input2, weight, bias)


def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Spread each r x r channels over as many pixels: (C r r, H, W) to (C, H r, W r)."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "pixel_shuffle", "input"):
        return redirect(pixel_shuffle, locals())
    if type(upscale_factor) is not int:
        upscale_factor = integer(upscale_factor, "pixel_shuffle")
    try:
        return _shuffle_pixels("pixel_shuffle", input, upscale_factor)
    except MemoryError as error:
        make_room(error)
    return _pixel_shuffle(input, upscale_factor)


def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """The inverse of `pixel_shuffle`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "pixel_unshuffle", "input"):
        return redirect(pixel_unshuffle, locals())
    if type(downscale_factor) is not int:
        downscale_factor = integer(downscale_factor, "pixel_unshuffle")
    try:
        return _shuffle_pixels("pixel_unshuffle", input, downscale_factor)
    except MemoryError as error:
        make_room(error)
    return _pixel_unshuffle(input, downscale_factor)


def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    """Interleave the channels of several equal groups."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "channel_shuffle", "input"):
        return redirect(channel_shuffle, locals())
    if type(groups) is not int:
        groups = integer(groups, "channel_shuffle")
    try:
        return _channel_shuffle(input, groups)
    except MemoryError as error:
        make_room(error)
    return _channel_shuffle(input, groups)


native_channel_shuffle = channel_shuffle


def rnn_tanh_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensor:
    """`tanh(linear(input, w_ih, b_ih) + linear(hx, w_hh, b_hh))`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rnn_tanh_cell", "input"):
        return redirect(rnn_tanh_cell, locals())
    if type(hx) not in PLAIN_TENSORS and takes_over(hx, "rnn_tanh_cell", "hx"):
        return redirect(rnn_tanh_cell, locals())
    if type(w_ih) not in PLAIN_TENSORS and takes_over(w_ih, "rnn_tanh_cell", "w_ih"):
        return redirect(rnn_tanh_cell, locals())
    if type(w_hh) not in PLAIN_TENSORS and takes_over(w_hh, "rnn_tanh_cell", "w_hh"):
        return redirect(rnn_tanh_cell, locals())
    if (
        b_ih is not None
        and type(b_ih) not in PLAIN_TENSORS
        and takes_over(b_ih, "rnn_tanh_cell", "b_ih")
    ):
        return redirect(rnn_tanh_cell, locals())
    if (
        b_hh is not None
        and type(b_hh) not in PLAIN_TENSORS
        and takes_over(b_hh, "rnn_tanh_cell", "b_hh")
    ):
        return redirect(rnn_tanh_cell, locals())
    try:
        return _run_cell("rnn_tanh_cell", ELMAN_TANH, input, hx, Weights(w_ih, w_hh, b_ih, b_hh))[0]
    except MemoryError as error:
        make_room(error)
    return _rnn_tanh_cell(input, hx, w_ih, w_hh, b_ih, b_hh)


def rnn_relu_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensor:
    """`relu(linear(input, w_ih, b_ih) + linear(hx, w_hh, b_hh))`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rnn_relu_cell", "input"):
        return redirect(rnn_relu_cell, locals())
    if type(hx) not in PLAIN_TENSORS and takes_over(hx, "rnn_relu_cell", "hx"):
        return redirect(rnn_relu_cell, locals())
    if type(w_ih) not in PLAIN_TENSORS and takes_over(w_ih, "rnn_relu_cell", "w_ih"):
        return redirect(rnn_relu_cell, locals())
    if type(w_hh) not in PLAIN_TENSORS and takes_over(w_hh, "rnn_relu_cell", "w_hh"):
        return redirect(rnn_relu_cell, locals())
    if (
        b_ih is not None
        and type(b_ih) not in PLAIN_TENSORS
        and takes_over(b_ih, "rnn_relu_cell", "b_ih")
    ):
        return redirect(rnn_relu_cell, locals())
    if (
        b_hh is not None
        and type(b_hh) not in PLAIN_TENSORS
        and takes_over(b_hh, "rnn_relu_cell", "b_hh")
    ):
        return redirect(rnn_relu_cell, locals())
    try:
        return _run_cell("rnn_relu_cell", ELMAN_RELU, input, hx, Weights(w_ih, w_hh, b_ih, b_hh))[0]
    except MemoryError as error:
        make_room(error)
    return _rnn_relu_cell(input, hx, w_ih, w_hh, b_ih, b_hh)


def lstm_cell(
    input: Tensor,
    hx: Sequence[Tensor],
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensors:
    """An LSTM's next `(h, c)`. The weights' rows are the input, forget, cell and output gates."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lstm_cell", "input"):
        return redirect(lstm_cell, locals())
    for each in hx if isinstance(hx, SEQUENCES) else ():
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(lstm_cell, locals())
    if type(w_ih) not in PLAIN_TENSORS and takes_over(w_ih, "lstm_cell", "w_ih"):
        return redirect(lstm_cell, locals())
    if type(w_hh) not in PLAIN_TENSORS and takes_over(w_hh, "lstm_cell", "w_hh"):
        return redirect(lstm_cell, locals())
    if (
        b_ih is not None
        and type(b_ih) not in PLAIN_TENSORS
        and takes_over(b_ih, "lstm_cell", "b_ih")
    ):
        return redirect(lstm_cell, locals())
    if (
        b_hh is not None
        and type(b_hh) not in PLAIN_TENSORS
        and takes_over(b_hh, "lstm_cell", "b_hh")
    ):
        return redirect(lstm_cell, locals())
    try:
        return _run_cell("lstm_cell", LSTM, input, hx, Weights(w_ih, w_hh, b_ih, b_hh))
    except MemoryError as error:
        make_room(error)
    return _lstm_cell(input, hx, w_ih, w_hh, b_ih, b_hh)


def gru_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensor:
    """A GRU's next state. The weights' rows are the reset, update and new gates."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "gru_cell", "input"):
        return redirect(gru_cell, locals())
    if type(hx) not in PLAIN_TENSORS and takes_over(hx, "gru_cell", "hx"):
        return redirect(gru_cell, locals())
    if type(w_ih) not in PLAIN_TENSORS and takes_over(w_ih, "gru_cell", "w_ih"):
        return redirect(gru_cell, locals())
    if type(w_hh) not in PLAIN_TENSORS and takes_over(w_hh, "gru_cell", "w_hh"):
        return redirect(gru_cell, locals())
    if (
        b_ih is not None
        and type(b_ih) not in PLAIN_TENSORS
        and takes_over(b_ih, "gru_cell", "b_ih")
    ):
        return redirect(gru_cell, locals())
    if (
        b_hh is not None
        and type(b_hh) not in PLAIN_TENSORS
        and takes_over(b_hh, "gru_cell", "b_hh")
    ):
        return redirect(gru_cell, locals())
    try:
        return _run_cell("gru_cell", GRU, input, hx, Weights(w_ih, w_hh, b_ih, b_hh))[0]
    except MemoryError as error:
        make_room(error)
    return _gru_cell(input, hx, w_ih, w_hh, b_ih, b_hh)


def avg_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """The mean of each window of signals."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "avg_pool1d", "input"):
        return redirect(avg_pool1d, locals())
    try:
        return avg_pool(
            "avg_pool1d", 1, input, kernel_size, stride, padding, ceil_mode, count_include_pad, None
        )
    except MemoryError as error:
        make_room(error)
    return _avg_pool1d(input, kernel_size, stride, padding, ceil_mode, count_include_pad)


def max_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The maximum of each window of signals, and if asked its flat index within the channel."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_pool1d", "input"):
        return redirect(max_pool1d, locals())
    try:
        return max_pool(
            "max_pool1d",
            1,
            input,
            kernel_size,
            stride,
            padding,
            dilation,
            ceil_mode,
            return_indices,
        )
    except MemoryError as error:
        make_room(error)
    return _max_pool1d(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices)


def max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The maximum of each window of images, and if asked its flat index within the channel."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_pool2d", "input"):
        return redirect(max_pool2d, locals())
    try:
        return max_pool(
            "max_pool2d",
            2,
            input,
            kernel_size,
            stride,
            padding,
            dilation,
            ceil_mode,
            return_indices,
        )
    except MemoryError as error:
        make_room(error)
    return _max_pool2d(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices)


def max_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The maximum of each window of volumes, and if asked its flat index within the channel."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_pool3d", "input"):
        return redirect(max_pool3d, locals())
    try:
        return max_pool(
            "max_pool3d",
            3,
            input,
            kernel_size,
            stride,
            padding,
            dilation,
            ceil_mode,
            return_indices,
        )
    except MemoryError as error:
        make_room(error)
    return _max_pool3d(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices)


def adaptive_avg_pool1d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """`avg_pool1d`, with the windows that give this size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "adaptive_avg_pool1d", "input"):
        return redirect(adaptive_avg_pool1d, locals())
    try:
        return adaptive_avg_pool("adaptive_avg_pool1d", 1, input, output_size)
    except MemoryError as error:
        make_room(error)
    return _adaptive_avg_pool1d(input, output_size)


def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: int | Sequence[int] | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Cross-correlate signals, N x C x L, with filters. Also in `nn.functional`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conv1d", "input"):
        return redirect(conv1d, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "conv1d", "weight"):
        return redirect(conv1d, locals())
    if bias is not None and type(bias) not in PLAIN_TENSORS and takes_over(bias, "conv1d", "bias"):
        return redirect(conv1d, locals())
    if type(groups) is not int:
        groups = integer(groups, "conv1d")
    try:
        return convolve("conv1d", 1, input, weight, bias, stride, padding, dilation, groups)
    except MemoryError as error:
        make_room(error)
    return _conv1d(input, weight, bias, stride, padding, dilation, groups)


def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: int | Sequence[int] | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Cross-correlate images, N x C x H x W, with filters. Also in `nn.functional`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conv2d", "input"):
        return redirect(conv2d, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "conv2d", "weight"):
        return redirect(conv2d, locals())
    if bias is not None and type(bias) not in PLAIN_TENSORS and takes_over(bias, "conv2d", "bias"):
        return redirect(conv2d, locals())
    if type(groups) is not int:
        groups = integer(groups, "conv2d")
    try:
        return convolve("conv2d", 2, input, weight, bias, stride, padding, dilation, groups)
    except MemoryError as error:
        make_room(error)
    return _conv2d(input, weight, bias, stride, padding, dilation, groups)


def conv3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: int | Sequence[int] | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Cross-correlate volumes, N x C x D x H x W, with filters. Also in `nn.functional`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conv3d", "input"):
        return redirect(conv3d, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "conv3d", "weight"):
        return redirect(conv3d, locals())
    if bias is not None and type(bias) not in PLAIN_TENSORS and takes_over(bias, "conv3d", "bias"):
        return redirect(conv3d, locals())
    if type(groups) is not int:
        groups = integer(groups, "conv3d")
    try:
        return convolve("conv3d", 3, input, weight, bias, stride, padding, dilation, groups)
    except MemoryError as error:
        make_room(error)
    return _conv3d(input, weight, bias, stride, padding, dilation, groups)


def conv_transpose1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    """The adjoint of `conv1d`. Also in `nn.functional`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conv_transpose1d", "input"):
        return redirect(conv_transpose1d, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "conv_transpose1d", "weight"):
        return redirect(conv_transpose1d, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "conv_transpose1d", "bias")
    ):
        return redirect(conv_transpose1d, locals())
    if type(groups) is not int:
        groups = integer(groups, "conv_transpose1d")
    try:
        return _conv_transpose1d(
            input, weight, bias, stride, padding, output_padding, groups, dilation
        )
    except MemoryError as error:
        make_room(error)
    return _conv_transpose1d(input, weight, bias, stride, padding, output_padding, groups, dilation)


def conv_transpose2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    """The adjoint of `conv2d`. Also in `nn.functional`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conv_transpose2d", "input"):
        return redirect(conv_transpose2d, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "conv_transpose2d", "weight"):
        return redirect(conv_transpose2d, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "conv_transpose2d", "bias")
    ):
        return redirect(conv_transpose2d, locals())
    if type(groups) is not int:
        groups = integer(groups, "conv_transpose2d")
    try:
        return _conv_transpose2d(
            input, weight, bias, stride, padding, output_padding, groups, dilation
        )
    except MemoryError as error:
        make_room(error)
    return _conv_transpose2d(input, weight, bias, stride, padding, output_padding, groups, dilation)


def conv_transpose3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    """The adjoint of `conv3d`. Also in `nn.functional`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conv_transpose3d", "input"):
        return redirect(conv_transpose3d, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "conv_transpose3d", "weight"):
        return redirect(conv_transpose3d, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "conv_transpose3d", "bias")
    ):
        return redirect(conv_transpose3d, locals())
    if type(groups) is not int:
        groups = integer(groups, "conv_transpose3d")
    try:
        return _conv_transpose3d(
            input, weight, bias, stride, padding, output_padding, groups, dilation
        )
    except MemoryError as error:
        make_room(error)
    return _conv_transpose3d(input, weight, bias, stride, padding, output_padding, groups, dilation)


def var(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The variance over some dimensions or all, divided by the count less `correction` (1)."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "var", "input"):
        return redirect(var, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "var")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "var")
    if correction is not None:
        if type(correction) is not float:
            correction = float(number(correction, "var").real)
    try:
        result = _var(input, dim, unbiased, keepdim, correction=correction)
        return result if out is None else copy_to_out("var", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _var(input, dim, unbiased, keepdim, correction=correction)
    return result if out is None else copy_to_out("var", result, out, True)


def std(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
    out: Tensor | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The square root of `var`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "std", "input"):
        return redirect(std, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "std")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "std")
    if correction is not None:
        if type(correction) is not float:
            correction = float(number(correction, "std").real)
    try:
        result = _std(input, dim, unbiased, keepdim, correction=correction)
        return result if out is None else copy_to_out("std", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _std(input, dim, unbiased, keepdim, correction=correction)
    return result if out is None else copy_to_out("std", result, out, True)


def var_mean(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]:
    """`var` and `mean`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "var_mean", "input"):
        return redirect(var_mean, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "var_mean")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "var_mean")
    if correction is not None:
        if type(correction) is not float:
            correction = float(number(correction, "var_mean").real)
    try:
        return _var_mean(input, dim, unbiased, keepdim, correction=correction)
    except MemoryError as error:
        make_room(error)
    return _var_mean(input, dim, unbiased, keepdim, correction=correction)


def std_mean(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]:
    """`std` and `mean`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "std_mean", "input"):
        return redirect(std_mean, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "std_mean")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "std_mean")
    if correction is not None:
        if type(correction) is not float:
            correction = float(number(correction, "std_mean").real)
    try:
        return _std_mean(input, dim, unbiased, keepdim, correction=correction)
    except MemoryError as error:
        make_room(error)
    return _std_mean(input, dim, unbiased, keepdim, correction=correction)


def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Dims = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DType | None = None,
    *,
    axis: Dims | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The p-norm over some dimensions or all. `"fro"` is 2, and `"nuc"` needs the CPU."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "norm", "input"):
        return redirect(norm, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "norm")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "norm")
    if dim is not None and type(dim) is not int:
        dim = one_or_more(dim, "norm")
    if dtype is not None:
        dtype = as_dtype(dtype, "norm")
    try:
        result = _norm(input, p, dim, keepdim, out, dtype)
        return result if out is None else copy_to_out("norm", result, out)
    except MemoryError as error:
        make_room(error)
    result = _norm(input, p, dim, keepdim, out, dtype)
    return result if out is None else copy_to_out("norm", result, out)


def logsumexp(
    input: Tensor,
    dim: Sizes = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    axis: Sizes | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """`log(sum(exp(input)))` over some dimensions, without overflow."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logsumexp", "input"):
        return redirect(logsumexp, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "logsumexp")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "logsumexp")
    if dim is None:
        refuse_missing("logsumexp", dim=dim)
    dim = one_or_more(dim, "logsumexp")
    try:
        result = _logsumexp(input, dim, keepdim)
        return result if out is None else copy_to_out("logsumexp", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _logsumexp(input, dim, keepdim)
    return result if out is None else copy_to_out("logsumexp", result, out, True)


def dist(input: Tensor, other: Tensor, p: float = 2) -> Tensor:
    """The p-norm of `input - other`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "dist", "input"):
        return redirect(dist, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "dist", "other"):
        return redirect(dist, locals())
    if type(p) is not float:
        p = float(number(p, "dist").real)
    try:
        return _dist(input, other, p)
    except MemoryError as error:
        make_room(error)
    return _dist(input, other, p)


def cdist(
    x1: Tensor,
    x2: Tensor,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
) -> Tensor:
    """The distance from each row of one matrix to each of another, always from differences."""
    if type(x1) not in PLAIN_TENSORS and takes_over(x1, "cdist", "x1"):
        return redirect(cdist, locals())
    if type(x2) not in PLAIN_TENSORS and takes_over(x2, "cdist", "x2"):
        return redirect(cdist, locals())
    if type(p) is not float:
        p = float(number(p, "cdist").real)
    try:
        return _cdist(x1, x2, p, compute_mode)
    except MemoryError as error:
        make_room(error)
    return _cdist(x1, x2, p, compute_mode)


def cov(
    input: Tensor,
    *,
    correction: int = 1,
    fweights: Tensor | None = None,
    aweights: Tensor | None = None,
) -> Tensor:
    """The covariances of the rows. `fweights` count the columns, and `aweights` weigh them."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cov", "input"):
        return redirect(cov, locals())
    if (
        fweights is not None
        and type(fweights) not in PLAIN_TENSORS
        and takes_over(fweights, "cov", "fweights")
    ):
        return redirect(cov, locals())
    if (
        aweights is not None
        and type(aweights) not in PLAIN_TENSORS
        and takes_over(aweights, "cov", "aweights")
    ):
        return redirect(cov, locals())
    if type(correction) is not int:
        correction = integer(correction, "cov")
    try:
        return _cov(input, correction=correction, fweights=fweights, aweights=aweights)
    except MemoryError as error:
        make_room(error)
    return _cov(input, correction=correction, fweights=fweights, aweights=aweights)


def corrcoef(input: Tensor) -> Tensor:
    """The correlations of the rows."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "corrcoef", "input"):
        return redirect(corrcoef, locals())
    try:
        return _corrcoef(input)
    except MemoryError as error:
        make_room(error)
    return _corrcoef(input)


def cosine_similarity(
    x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-08, *, axis: int | None = None
) -> Tensor:
    """The cosines between vectors along a dimension. A norm below `eps` counts as that."""
    if type(x1) not in PLAIN_TENSORS and takes_over(x1, "cosine_similarity", "x1"):
        return redirect(cosine_similarity, locals())
    if type(x2) not in PLAIN_TENSORS and takes_over(x2, "cosine_similarity", "x2"):
        return redirect(cosine_similarity, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 1, "cosine_similarity")
    if type(dim) is not int:
        dim = integer(dim, "cosine_similarity")
    if type(eps) is not float:
        eps = float(number(eps, "cosine_similarity").real)
    try:
        return _cosine_similarity(x1, x2, dim, eps)
    except MemoryError as error:
        make_room(error)
    return _cosine_similarity(x1, x2, dim, eps)


def pairwise_distance(
    x1: Tensor,
    x2: Tensor,
    p: float = 2.0,
    eps: float = 1e-06,
    keepdim: bool = False,
    *,
    keepdims: bool | None = None,
) -> Tensor:
    """The p-norm of `x1 - x2 + eps` along the last dimension."""
    if type(x1) not in PLAIN_TENSORS and takes_over(x1, "pairwise_distance", "x1"):
        return redirect(pairwise_distance, locals())
    if type(x2) not in PLAIN_TENSORS and takes_over(x2, "pairwise_distance", "x2"):
        return redirect(pairwise_distance, locals())
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "pairwise_distance")
    if type(p) is not float:
        p = float(number(p, "pairwise_distance").real)
    if type(eps) is not float:
        eps = float(number(eps, "pairwise_distance").real)
    try:
        return _pairwise_distance(x1, x2, p, eps, keepdim)
    except MemoryError as error:
        make_room(error)
    return _pairwise_distance(x1, x2, p, eps, keepdim)


def pdist(input: Tensor, p: float = 2) -> Tensor:
    """The p-norm distance of each row of a matrix from each later row."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "pdist", "input"):
        return redirect(pdist, locals())
    if type(p) is not float:
        p = float(number(p, "pdist").real)
    try:
        return _pdist(input, p)
    except MemoryError as error:
        make_room(error)
    return _pdist(input, p)


def argsort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    *,
    stable: bool | None = False,
    axis: int | None = None,
) -> Tensor:
    """The indices that sort along a dimension. Equal values always keep their order."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "argsort", "input"):
        return redirect(argsort, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "argsort")
    if type(dim) is not int:
        dim = integer(dim, "argsort")
    try:
        return _argsort(input, dim, descending, stable=stable)
    except MemoryError as error:
        make_room(error)
    return _argsort(input, dim, descending, stable=stable)


def sort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    *,
    stable: bool | None = False,
    out: Sequence[Tensor] | None = None,
    axis: int | None = None,
) -> Selected:
    """The values in order along a dimension, and their indices. It is always stable."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sort", "input"):
        return redirect(sort, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "sort")
    if type(dim) is not int:
        dim = integer(dim, "sort")
    try:
        result = _sort(input, dim, descending, stable=stable)
        return result if out is None else copy_to_out("sort", result, out)
    except MemoryError as error:
        make_room(error)
    result = _sort(input, dim, descending, stable=stable)
    return result if out is None else copy_to_out("sort", result, out)


def msort(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The values in order along dimension 0."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "msort", "input"):
        return redirect(msort, locals())
    try:
        result = _sort(input, 0).values
        return result if out is None else copy_to_out("msort", result, out)
    except MemoryError as error:
        make_room(error)
    result = _msort(input)
    return result if out is None else copy_to_out("msort", result, out)


def topk(
    input: Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    out: Sequence[Tensor] | None = None,
    axis: int | None = None,
) -> Selected:
    """The `k` largest or smallest values along a dimension, always in order, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "topk", "input"):
        return redirect(topk, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "topk")
    if type(k) is not int:
        k = integer(k, "topk")
    if type(dim) is not int:
        dim = integer(dim, "topk")
    try:
        result = _topk(input, k, dim, largest, sorted)
        return result if out is None else copy_to_out("topk", result, out)
    except MemoryError as error:
        make_room(error)
    result = _topk(input, k, dim, largest, sorted)
    return result if out is None else copy_to_out("topk", result, out)


@overload
def median(input: Tensor) -> Tensor: ...
@overload
def median(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
def median(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    out: Any = None,
    axis: int | None = None,
    keepdims: bool | None = None,
) -> Any:
    """The lower middle value, or NaN if there is one; along a dimension, with its index."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "median", "input"):
        return redirect(median, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "median")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "median")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "median")
    try:
        return lower_median("median", Median, NAN_WINS, input, dim, keepdim, out)
    except MemoryError as error:
        make_room(error)
    return _median(input, dim, keepdim, out=out)


def searchsorted(
    sorted_sequence: Tensor,
    input: Tensor | Number,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Where each value would go in a sorted vector, or in its own row of a batch of them."""
    if type(sorted_sequence) not in PLAIN_TENSORS and takes_over(
        sorted_sequence, "searchsorted", "sorted_sequence"
    ):
        return redirect(searchsorted, locals())
    if type(input) not in PLAIN and overrides(input):
        return redirect(searchsorted, locals())
    if (
        sorter is not None
        and type(sorter) not in PLAIN_TENSORS
        and takes_over(sorter, "searchsorted", "sorter")
    ):
        return redirect(searchsorted, locals())
    try:
        result = _searchsorted(
            sorted_sequence, input, out_int32=out_int32, right=right, side=side, sorter=sorter
        )
        return result if out is None else copy_to_out("searchsorted", result, out)
    except MemoryError as error:
        make_room(error)
    result = _searchsorted(
        sorted_sequence, input, out_int32=out_int32, right=right, side=side, sorter=sorter
    )
    return result if out is None else copy_to_out("searchsorted", result, out)


def bucketize(
    input: Tensor | Number,
    boundaries: Tensor,
    *,
    out_int32: bool = False,
    right: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """`searchsorted` in a vector of boundaries."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(bucketize, locals())
    if type(boundaries) not in PLAIN_TENSORS and takes_over(boundaries, "bucketize", "boundaries"):
        return redirect(bucketize, locals())
    try:
        result = _bucketize(input, boundaries, out_int32=out_int32, right=right)
        return result if out is None else copy_to_out("bucketize", result, out)
    except MemoryError as error:
        make_room(error)
    result = _bucketize(input, boundaries, out_int32=out_int32, right=right)
    return result if out is None else copy_to_out("bucketize", result, out)


def isin(
    elements: Tensor | Number,
    test_elements: Tensor | Number,
    *,
    assume_unique: bool = False,
    invert: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Whether each element is among the test elements. `assume_unique` is only a hint."""
    if type(elements) not in PLAIN and overrides(elements):
        return redirect(isin, locals())
    if type(test_elements) not in PLAIN and overrides(test_elements):
        return redirect(isin, locals())
    try:
        result = _isin(elements, test_elements, assume_unique=assume_unique, invert=invert)
        return result if out is None else copy_to_out("isin", result, out)
    except MemoryError as error:
        make_room(error)
    result = _isin(elements, test_elements, assume_unique=assume_unique, invert=invert)
    return result if out is None else copy_to_out("isin", result, out)


def embedding_renorm_(input: Tensor, indices: Tensor, max_norm: float, norm_type: float) -> Tensor:
    """Shorten to `max_norm` each of the rows that `indices` names, if it is longer."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "embedding_renorm_", "input"):
        return redirect(embedding_renorm_, locals())
    if type(indices) not in PLAIN_TENSORS and takes_over(indices, "embedding_renorm_", "indices"):
        return redirect(embedding_renorm_, locals())
    if type(max_norm) is not float:
        max_norm = float(number(max_norm, "embedding_renorm_").real)
    if type(norm_type) is not float:
        norm_type = float(number(norm_type, "embedding_renorm_").real)
    try:
        return _embedding_renorm_(input, indices, max_norm, norm_type)
    except MemoryError as error:
        make_room(error)
    return _embedding_renorm_(input, indices, max_norm, norm_type)


def max_pool1d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> tuple[Tensor, Tensor]:
    """The maxima of `max_pool1d`, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_pool1d_with_indices", "input"):
        return redirect(max_pool1d_with_indices, locals())
    try:
        return max_pool(
            "max_pool1d", 1, input, kernel_size, stride, padding, dilation, ceil_mode, True
        )
    except MemoryError as error:
        make_room(error)
    return _max_pool1d_with_indices(
        input, kernel_size, stride, padding, dilation, ceil_mode, return_indices
    )


def rnn_tanh(*args: Tensor | Any, **kwargs: Any) -> Tensors:
    """`(output, h_n)` of an Elman network with tanh. It takes the arguments of `gru`."""
    for each in args:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(rnn_tanh, locals())
    try:
        return _run("rnn_tanh", ELMAN_TANH, args, kwargs)
    except MemoryError as error:
        make_room(error)
    return _rnn_tanh(*args, **kwargs)


def rnn_relu(*args: Tensor | Any, **kwargs: Any) -> Tensors:
    """`(output, h_n)` of an Elman network with ReLU. It takes the arguments of `gru`."""
    for each in args:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(rnn_relu, locals())
    try:
        return _run("rnn_relu", ELMAN_RELU, args, kwargs)
    except MemoryError as error:
        make_room(error)
    return _rnn_relu(*args, **kwargs)


def lstm(*args: Tensor | Any, **kwargs: Any) -> Tensors:
    """`(output, h_n, c_n)` of an LSTM. It takes the arguments of `gru`, with a pair for `hx`."""
    for each in args:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(lstm, locals())
    try:
        return _run("lstm", LSTM, args, kwargs)
    except MemoryError as error:
        make_room(error)
    return _lstm(*args, **kwargs)


def gru(*args: Tensor | Any, **kwargs: Any) -> Tensors:
    """`(output, h_n)` of a GRU, for a padded batch or a packed one:

        gru(input, hx, params, has_biases, num_layers, dropout, train, bidirectional, batch_first)
        gru(data, batch_sizes, hx, params, has_biases, num_layers, dropout, train, bidirectional)

    `params` has the weights in the order of the layer's `parameters()`.
    """
    for each in args:
        if type(each) not in PLAIN_TENSORS and overrides(each):
            return redirect(gru, locals())
    try:
        return _run("gru", GRU, args, kwargs)
    except MemoryError as error:
        make_room(error)
    return _gru(*args, **kwargs)


def selu(input: Tensor) -> Tensor:
    """`nn.functional.selu`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "selu", "input"):
        return redirect(selu, locals())
    try:
        return _selu(input)
    except MemoryError as error:
        make_room(error)
    return top_selu(input)


def dropout(input: Tensor, p: float, train: bool) -> Tensor:
    """`nn.functional.dropout`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "dropout", "input"):
        return redirect(dropout, locals())
    if type(p) is not float:
        p = float(number(p, "dropout").real)
    try:
        return drop("dropout", input, p, train, False)
    except MemoryError as error:
        make_room(error)
    return top_dropout(input, p, train)


def dropout_(input: Tensor, p: float, train: bool) -> Tensor:
    """`dropout`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "dropout_", "input"):
        return redirect(dropout_, locals())
    if type(p) is not float:
        p = float(number(p, "dropout_").real)
    try:
        return drop("dropout_", input, p, train, True)
    except MemoryError as error:
        make_room(error)
    return top_dropout_(input, p, train)


def feature_dropout(input: Tensor, p: float, train: bool) -> Tensor:
    """`dropout` of whole channels of a batch."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "feature_dropout", "input"):
        return redirect(feature_dropout, locals())
    if type(p) is not float:
        p = float(number(p, "feature_dropout").real)
    try:
        return drop("feature_dropout", input, p, train, False, 2)
    except MemoryError as error:
        make_room(error)
    return _feature_dropout(input, p, train)


def feature_dropout_(input: Tensor, p: float, train: bool) -> Tensor:
    """`feature_dropout`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "feature_dropout_", "input"):
        return redirect(feature_dropout_, locals())
    if type(p) is not float:
        p = float(number(p, "feature_dropout_").real)
    try:
        return drop("feature_dropout_", input, p, train, True, 2)
    except MemoryError as error:
        make_room(error)
    return _feature_dropout_(input, p, train)


def alpha_dropout(input: Tensor, p: float, train: bool) -> Tensor:
    """`nn.functional.alpha_dropout`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "alpha_dropout", "input"):
        return redirect(alpha_dropout, locals())
    if type(p) is not float:
        p = float(number(p, "alpha_dropout").real)
    try:
        return _alpha_dropout(input, p, train)
    except MemoryError as error:
        make_room(error)
    return top_alpha_dropout(input, p, train)


def alpha_dropout_(input: Tensor, p: float, train: bool) -> Tensor:
    """`alpha_dropout`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "alpha_dropout_", "input"):
        return redirect(alpha_dropout_, locals())
    if type(p) is not float:
        p = float(number(p, "alpha_dropout_").real)
    try:
        return _alpha_dropout(input, p, train, True)
    except MemoryError as error:
        make_room(error)
    return _alpha_dropout_(input, p, train)


def feature_alpha_dropout(input: Tensor, p: float, train: bool) -> Tensor:
    """`nn.functional.feature_alpha_dropout`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "feature_alpha_dropout", "input"):
        return redirect(feature_alpha_dropout, locals())
    if type(p) is not float:
        p = float(number(p, "feature_alpha_dropout").real)
    try:
        return _feature_alpha_dropout(input, p, train)
    except MemoryError as error:
        make_room(error)
    return top_feature_alpha_dropout(input, p, train)


def feature_alpha_dropout_(input: Tensor, p: float, train: bool) -> Tensor:
    """`feature_alpha_dropout`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "feature_alpha_dropout_", "input"):
        return redirect(feature_alpha_dropout_, locals())
    if type(p) is not float:
        p = float(number(p, "feature_alpha_dropout_").real)
    try:
        return _feature_alpha_dropout(input, p, train, True)
    except MemoryError as error:
        make_room(error)
    return _feature_alpha_dropout_(input, p, train)


def batch_norm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
    cudnn_enabled: bool,
) -> Tensor:
    """`nn.functional.batch_norm`, with the weight and the bias first."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "batch_norm", "input"):
        return redirect(batch_norm, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "batch_norm", "weight")
    ):
        return redirect(batch_norm, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "batch_norm", "bias")
    ):
        return redirect(batch_norm, locals())
    if (
        running_mean is not None
        and type(running_mean) not in PLAIN_TENSORS
        and takes_over(running_mean, "batch_norm", "running_mean")
    ):
        return redirect(batch_norm, locals())
    if (
        running_var is not None
        and type(running_var) not in PLAIN_TENSORS
        and takes_over(running_var, "batch_norm", "running_var")
    ):
        return redirect(batch_norm, locals())
    if type(momentum) is not float:
        momentum = float(number(momentum, "batch_norm").real)
    if type(eps) is not float:
        eps = float(number(eps, "batch_norm").real)
    try:
        return _batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps)
    except MemoryError as error:
        make_room(error)
    return top_batch_norm(
        input, weight, bias, running_mean, running_var, training, momentum, eps, cudnn_enabled
    )


def instance_norm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    use_input_stats: bool,
    momentum: float,
    eps: float,
    cudnn_enabled: bool,
) -> Tensor:
    """`nn.functional.instance_norm`, with the weight and the bias first."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "instance_norm", "input"):
        return redirect(instance_norm, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "instance_norm", "weight")
    ):
        return redirect(instance_norm, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "instance_norm", "bias")
    ):
        return redirect(instance_norm, locals())
    if (
        running_mean is not None
        and type(running_mean) not in PLAIN_TENSORS
        and takes_over(running_mean, "instance_norm", "running_mean")
    ):
        return redirect(instance_norm, locals())
    if (
        running_var is not None
        and type(running_var) not in PLAIN_TENSORS
        and takes_over(running_var, "instance_norm", "running_var")
    ):
        return redirect(instance_norm, locals())
    if type(momentum) is not float:
        momentum = float(number(momentum, "instance_norm").real)
    if type(eps) is not float:
        eps = float(number(eps, "instance_norm").real)
    try:
        return _instance_norm(
            input, running_mean, running_var, weight, bias, use_input_stats, momentum, eps
        )
    except MemoryError as error:
        make_room(error)
    return top_instance_norm(
        input,
        weight,
        bias,
        running_mean,
        running_var,
        use_input_stats,
        momentum,
        eps,
        cudnn_enabled,
    )


def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-05,
    cudnn_enabled: bool = True,
) -> Tensor:
    """`nn.functional.group_norm`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "group_norm", "input"):
        return redirect(group_norm, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "group_norm", "weight")
    ):
        return redirect(group_norm, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "group_norm", "bias")
    ):
        return redirect(group_norm, locals())
    if type(num_groups) is not int:
        num_groups = integer(num_groups, "group_norm")
    if type(eps) is not float:
        eps = float(number(eps, "group_norm").real)
    try:
        return _group_norm(input, num_groups, weight, bias, eps)
    except MemoryError as error:
        make_room(error)
    return top_group_norm(input, num_groups, weight, bias, eps, cudnn_enabled)


def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-05,
    cudnn_enable: bool = True,
) -> Tensor:
    """`nn.functional.layer_norm`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "layer_norm", "input"):
        return redirect(layer_norm, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "layer_norm", "weight")
    ):
        return redirect(layer_norm, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "layer_norm", "bias")
    ):
        return redirect(layer_norm, locals())
    normalized_shape = integers(normalized_shape, "layer_norm")
    if type(eps) is not float:
        eps = float(number(eps, "layer_norm").real)
    try:
        return _layer_norm(input, normalized_shape, weight, bias, eps)
    except MemoryError as error:
        make_room(error)
    return top_layer_norm(input, normalized_shape, weight, bias, eps, cudnn_enable)


def rms_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    eps: float | None = None,
) -> Tensor:
    """Divide by the root mean square over the last dimensions, then scale by `weight`.

    By default `eps` is that of the dtype in which this computes: float32, or float64.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rms_norm", "input"):
        return redirect(rms_norm, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "rms_norm", "weight")
    ):
        return redirect(rms_norm, locals())
    normalized_shape = integers(normalized_shape, "rms_norm")
    if eps is not None:
        if type(eps) is not float:
            eps = float(number(eps, "rms_norm").real)
    try:
        return _rms_norm(input, normalized_shape, weight, eps)
    except MemoryError as error:
        make_room(error)
    return _rms_norm(input, normalized_shape, weight, eps)


def embedding(
    weight: Tensor,
    indices: Tensor,
    padding_idx: int = -1,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The rows of `weight` that `indices` names. The other arguments concern only gradients."""
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "embedding", "weight"):
        return redirect(embedding, locals())
    if type(indices) not in PLAIN_TENSORS and takes_over(indices, "embedding", "indices"):
        return redirect(embedding, locals())
    if type(padding_idx) is not int:
        padding_idx = integer(padding_idx, "embedding")
    try:
        return _embedding(indices, weight)
    except MemoryError as error:
        make_room(error)
    return top_embedding(weight, indices, padding_idx, scale_grad_by_freq, sparse)


def convolution(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
    transposed: bool,
    output_padding: Sequence[int],
    groups: int,
) -> Tensor:
    """A convolution of a batch, or its transpose, in as many dimensions as the filters have."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "convolution", "input"):
        return redirect(convolution, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "convolution", "weight"):
        return redirect(convolution, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "convolution", "bias")
    ):
        return redirect(convolution, locals())
    stride = integers(stride, "convolution")
    padding = integers(padding, "convolution")
    dilation = integers(dilation, "convolution")
    output_padding = integers(output_padding, "convolution")
    if type(groups) is not int:
        groups = integer(groups, "convolution")
    try:
        return _convolution(
            input, weight, bias, stride, padding, dilation, transposed, output_padding, groups
        )
    except MemoryError as error:
        make_room(error)
    return _convolution(
        input, weight, bias, stride, padding, dilation, transposed, output_padding, groups
    )


def conv_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: int = 0) -> Tensor:
    """`conv1d` of time x batch x channels, by filters of time x inputs x outputs."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conv_tbc", "input"):
        return redirect(conv_tbc, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "conv_tbc", "weight"):
        return redirect(conv_tbc, locals())
    if type(bias) not in PLAIN_TENSORS and takes_over(bias, "conv_tbc", "bias"):
        return redirect(conv_tbc, locals())
    if type(pad) is not int:
        pad = integer(pad, "conv_tbc")
    try:
        return _conv_tbc(input, weight, bias, pad)
    except MemoryError as error:
        make_room(error)
    return _conv_tbc(input, weight, bias, pad)


def constant_pad_nd(input: Tensor, pad: Sequence[int], value: Number | Tensor = 0) -> Tensor:
    """`nn.functional.pad` with a constant."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "constant_pad_nd", "input"):
        return redirect(constant_pad_nd, locals())
    pad = integers(pad, "constant_pad_nd")
    if type(value) not in NUMBER_TYPES:
        value = number(value, "constant_pad_nd")
    try:
        return pad_ends(input, pad, "constant", value)
    except MemoryError as error:
        make_room(error)
    return _constant_pad_nd(input, pad, value)


def adaptive_max_pool1d(input: Tensor, output_size: Sizes) -> tuple[Tensor, Tensor]:
    """The maxima of `nn.functional.adaptive_max_pool1d`, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "adaptive_max_pool1d", "input"):
        return redirect(adaptive_max_pool1d, locals())
    try:
        return _adaptive_max_pool1d(input, output_size, True)
    except MemoryError as error:
        make_room(error)
    return top_adaptive_max_pool1d(input, output_size)


def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    pos_weight: Tensor | None = None,
    reduction: int = 1,
) -> Tensor:
    """`nn.functional.binary_cross_entropy_with_logits`, with a numbered reduction."""
    if type(input) not in PLAIN_TENSORS and takes_over(
        input, "binary_cross_entropy_with_logits", "input"
    ):
        return redirect(binary_cross_entropy_with_logits, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(
        target, "binary_cross_entropy_with_logits", "target"
    ):
        return redirect(binary_cross_entropy_with_logits, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "binary_cross_entropy_with_logits", "weight")
    ):
        return redirect(binary_cross_entropy_with_logits, locals())
    if (
        pos_weight is not None
        and type(pos_weight) not in PLAIN_TENSORS
        and takes_over(pos_weight, "binary_cross_entropy_with_logits", "pos_weight")
    ):
        return redirect(binary_cross_entropy_with_logits, locals())
    if type(reduction) is not int:
        reduction = integer(reduction, "binary_cross_entropy_with_logits")
    try:
        return top_binary_cross_entropy_with_logits(input, target, weight, pos_weight, reduction)
    except MemoryError as error:
        make_room(error)
    return top_binary_cross_entropy_with_logits(input, target, weight, pos_weight, reduction)


def kl_div(
    input: Tensor, target: Tensor, reduction: int = 1, *, log_target: bool = False
) -> Tensor:
    """`nn.functional.kl_div`, with a numbered reduction."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "kl_div", "input"):
        return redirect(kl_div, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "kl_div", "target"):
        return redirect(kl_div, locals())
    if type(reduction) is not int:
        reduction = integer(reduction, "kl_div")
    try:
        return _kl_div(
            input, target, None, None, numbered_reduction("kl_div", reduction), log_target
        )
    except MemoryError as error:
        make_room(error)
    return top_kl_div(input, target, reduction, log_target=log_target)


def poisson_nll_loss(
    input: Tensor, target: Tensor, log_input: bool, full: bool, eps: float, reduction: int
) -> Tensor:
    """`nn.functional.poisson_nll_loss`, with a numbered reduction."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "poisson_nll_loss", "input"):
        return redirect(poisson_nll_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "poisson_nll_loss", "target"):
        return redirect(poisson_nll_loss, locals())
    if type(eps) is not float:
        eps = float(number(eps, "poisson_nll_loss").real)
    if type(reduction) is not int:
        reduction = integer(reduction, "poisson_nll_loss")
    try:
        return top_poisson_nll_loss(input, target, log_input, full, eps, reduction)
    except MemoryError as error:
        make_room(error)
    return top_poisson_nll_loss(input, target, log_input, full, eps, reduction)


def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: int = 1,
    zero_infinity: bool = False,
) -> Tensor:
    """`nn.functional.ctc_loss`, with a numbered reduction."""
    if type(log_probs) not in PLAIN_TENSORS and takes_over(log_probs, "ctc_loss", "log_probs"):
        return redirect(ctc_loss, locals())
    if type(targets) not in PLAIN_TENSORS and takes_over(targets, "ctc_loss", "targets"):
        return redirect(ctc_loss, locals())
    if type(input_lengths) not in PLAIN and overrides(input_lengths):
        return redirect(ctc_loss, locals())
    if type(target_lengths) not in PLAIN and overrides(target_lengths):
        return redirect(ctc_loss, locals())
    if type(blank) is not int:
        blank = integer(blank, "ctc_loss")
    if type(reduction) is not int:
        reduction = integer(reduction, "ctc_loss")
    try:
        return top_ctc_loss(
            log_probs, targets, input_lengths, target_lengths, blank, reduction, zero_infinity
        )
    except MemoryError as error:
        make_room(error)
    return top_ctc_loss(
        log_probs, targets, input_lengths, target_lengths, blank, reduction, zero_infinity
    )


def cosine_embedding_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: float = 0.0, reduction: int = 1
) -> Tensor:
    """`nn.functional.cosine_embedding_loss`, with a numbered reduction."""
    if type(input1) not in PLAIN_TENSORS and takes_over(input1, "cosine_embedding_loss", "input1"):
        return redirect(cosine_embedding_loss, locals())
    if type(input2) not in PLAIN_TENSORS and takes_over(input2, "cosine_embedding_loss", "input2"):
        return redirect(cosine_embedding_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "cosine_embedding_loss", "target"):
        return redirect(cosine_embedding_loss, locals())
    if type(margin) is not float:
        margin = float(number(margin, "cosine_embedding_loss").real)
    if type(reduction) is not int:
        reduction = integer(reduction, "cosine_embedding_loss")
    try:
        return top_cosine_embedding_loss(input1, input2, target, margin, reduction)
    except MemoryError as error:
        make_room(error)
    return top_cosine_embedding_loss(input1, input2, target, margin, reduction)


def hinge_embedding_loss(
    input: Tensor, target: Tensor, margin: float = 1.0, reduction: int = 1
) -> Tensor:
    """`nn.functional.hinge_embedding_loss`, with a numbered reduction."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hinge_embedding_loss", "input"):
        return redirect(hinge_embedding_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "hinge_embedding_loss", "target"):
        return redirect(hinge_embedding_loss, locals())
    if type(margin) is not float:
        margin = float(number(margin, "hinge_embedding_loss").real)
    if type(reduction) is not int:
        reduction = integer(reduction, "hinge_embedding_loss")
    try:
        return top_hinge_embedding_loss(input, target, margin, reduction)
    except MemoryError as error:
        make_room(error)
    return top_hinge_embedding_loss(input, target, margin, reduction)


def margin_ranking_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: float = 0.0, reduction: int = 1
) -> Tensor:
    """`nn.functional.margin_ranking_loss`, with a numbered reduction."""
    if type(input1) not in PLAIN_TENSORS and takes_over(input1, "margin_ranking_loss", "input1"):
        return redirect(margin_ranking_loss, locals())
    if type(input2) not in PLAIN_TENSORS and takes_over(input2, "margin_ranking_loss", "input2"):
        return redirect(margin_ranking_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "margin_ranking_loss", "target"):
        return redirect(margin_ranking_loss, locals())
    if type(margin) is not float:
        margin = float(number(margin, "margin_ranking_loss").real)
    if type(reduction) is not int:
        reduction = integer(reduction, "margin_ranking_loss")
    try:
        return top_margin_ranking_loss(input1, input2, target, margin, reduction)
    except MemoryError as error:
        make_room(error)
    return top_margin_ranking_loss(input1, input2, target, margin, reduction)


def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-06,
    swap: bool = False,
    reduction: int = 1,
) -> Tensor:
    """`nn.functional.triplet_margin_loss`, with a numbered reduction."""
    if type(anchor) not in PLAIN_TENSORS and takes_over(anchor, "triplet_margin_loss", "anchor"):
        return redirect(triplet_margin_loss, locals())
    if type(positive) not in PLAIN_TENSORS and takes_over(
        positive, "triplet_margin_loss", "positive"
    ):
        return redirect(triplet_margin_loss, locals())
    if type(negative) not in PLAIN_TENSORS and takes_over(
        negative, "triplet_margin_loss", "negative"
    ):
        return redirect(triplet_margin_loss, locals())
    if type(margin) is not float:
        margin = float(number(margin, "triplet_margin_loss").real)
    if type(p) is not float:
        p = float(number(p, "triplet_margin_loss").real)
    if type(eps) is not float:
        eps = float(number(eps, "triplet_margin_loss").real)
    if type(reduction) is not int:
        reduction = integer(reduction, "triplet_margin_loss")
    try:
        return top_triplet_margin_loss(anchor, positive, negative, margin, p, eps, swap, reduction)
    except MemoryError as error:
        make_room(error)
    return top_triplet_margin_loss(anchor, positive, negative, margin, p, eps, swap, reduction)


def rand(
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Numbers drawn evenly from 0 up to 1."""
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "rand")
            break
    else:
        size = sizes
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("rand", dtype, device, options, out)
    try:
        result = _rand(size, generator=generator, ttype=ttype, out=out)
        result = result if out is None else copy_to_out("rand", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _rand(size, generator=generator, ttype=ttype, out=out)
    result = result if out is None else copy_to_out("rand", result, out)
    return with_options(result, options) if options else result


def randn(
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Numbers drawn from the normal distribution of mean 0 and variance 1."""
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "randn")
            break
    else:
        size = sizes
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("randn", dtype, device, options, out)
    try:
        result = _randn(size, generator=generator, ttype=ttype, out=out)
        result = result if out is None else copy_to_out("randn", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _randn(size, generator=generator, ttype=ttype, out=out)
    result = result if out is None else copy_to_out("randn", result, out)
    return with_options(result, options) if options else result


def randint(
    first: Any = None,
    second: Any = None,
    third: Any = None,
    /,
    *,
    low: int | None = None,
    high: int | None = None,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`randint(low=0, high, size)`: integers drawn evenly from `low` up to `high`."""
    if low is not None:
        if type(low) is not int:
            low = integer(low, "randint")
    if high is not None:
        if type(high) is not int:
            high = integer(high, "randint")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("randint", dtype, device, options, out)
    if dtype is not None or out is not None:
        dtype = ttype.dtype
    try:
        result = _randint(
            first,
            second,
            third,
            low=low,
            high=high,
            size=size,
            generator=generator,
            ttype=ttype,
            dtype=dtype,
            out=out,
        )
        result = result if out is None else copy_to_out("randint", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _randint(
        first,
        second,
        third,
        low=low,
        high=high,
        size=size,
        generator=generator,
        ttype=ttype,
        dtype=dtype,
        out=out,
    )
    result = result if out is None else copy_to_out("randint", result, out)
    return with_options(result, options) if options else result


def rand_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`rand`, with the shape, dtype, device and order of dimensions of `input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rand_like", "input"):
        return redirect(rand_like, locals())
    ttype = (
        input._type
        if dtype is device is None and not options
        else type_like("rand_like", input, dtype, device, options)
    )
    try:
        result = _rand_like(input, generator=generator, ttype=ttype, memory_format=memory_format)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _rand_like(input, generator=generator, ttype=ttype, memory_format=memory_format)
    return with_options(result, options) if options else result


def randn_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`randn`, with the shape, dtype, device and order of dimensions of `input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "randn_like", "input"):
        return redirect(randn_like, locals())
    ttype = (
        input._type
        if dtype is device is None and not options
        else type_like("randn_like", input, dtype, device, options)
    )
    try:
        result = _randn_like(input, generator=generator, ttype=ttype, memory_format=memory_format)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _randn_like(input, generator=generator, ttype=ttype, memory_format=memory_format)
    return with_options(result, options) if options else result


def randint_like(
    input: Tensor,
    low: int | None = None,
    high: int | None = None,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    memory_format: MemoryFormat | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`randint_like(input, low=0, high)`: `randint`, with the shape and type of `input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "randint_like", "input"):
        return redirect(randint_like, locals())
    if low is not None:
        if type(low) is not int:
            low = integer(low, "randint_like")
    if high is not None:
        if type(high) is not int:
            high = integer(high, "randint_like")
    ttype = (
        input._type
        if dtype is device is None and not options
        else type_like("randint_like", input, dtype, device, options)
    )
    try:
        result = _randint_like(
            input, low, high, generator=generator, ttype=ttype, memory_format=memory_format
        )
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _randint_like(
        input, low, high, generator=generator, ttype=ttype, memory_format=memory_format
    )
    return with_options(result, options) if options else result


def normal(
    mean: float | Tensor,
    std: float | Tensor = 1.0,
    size: Sequence[int] | None = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Numbers drawn from normal distributions. With two numbers as parameters it needs a size."""
    if type(mean) not in PLAIN and overrides(mean):
        return redirect(normal, locals())
    if type(std) not in PLAIN and overrides(std):
        return redirect(normal, locals())
    if size is not None:
        size = integers(size, "normal")
    if dtype is not None:
        dtype = as_dtype(dtype, "normal")
    try:
        result = _normal(
            mean, std, size, generator=generator, out=out, dtype=dtype, device=device, **options
        )
        result = result if out is None else copy_to_out("normal", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _normal(
        mean, std, size, generator=generator, out=out, dtype=dtype, device=device, **options
    )
    result = result if out is None else copy_to_out("normal", result, out)
    return with_options(result, options) if options else result


def bernoulli(
    input: Tensor,
    p: float | None = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Ones with the probabilities in `input`, or with `p`, and otherwise zeros."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "bernoulli", "input"):
        return redirect(bernoulli, locals())
    try:
        result = _bernoulli(input, p, generator=generator, out=out)
        return result if out is None else copy_to_out("bernoulli", result, out)
    except MemoryError as error:
        make_room(error)
    result = _bernoulli(input, p, generator=generator, out=out)
    return result if out is None else copy_to_out("bernoulli", result, out)


def randperm(
    n: int,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    out: Tensor | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The integers from 0 up to `n`, in a random order."""
    if type(n) is not int:
        n = integer(n, "randperm")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("randperm", dtype, device, options, out)
    if dtype is not None or out is not None:
        dtype = ttype.dtype
    try:
        result = _randperm(n, generator=generator, ttype=ttype, dtype=dtype)
        result = result if out is None else copy_to_out("randperm", result, out)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _randperm(n, generator=generator, ttype=ttype, dtype=dtype)
    result = result if out is None else copy_to_out("randperm", result, out)
    return with_options(result, options) if options else result


def multinomial(
    input: Tensor,
    num_samples: int,
    replacement: bool = False,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Indices drawn in proportion to the weights in a vector, or in each row of a matrix."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "multinomial", "input"):
        return redirect(multinomial, locals())
    if type(num_samples) is not int:
        num_samples = integer(num_samples, "multinomial")
    try:
        result = _multinomial(input, num_samples, replacement, generator=generator)
        return result if out is None else copy_to_out("multinomial", result, out)
    except MemoryError as error:
        make_room(error)
    result = _multinomial(input, num_samples, replacement, generator=generator)
    return result if out is None else copy_to_out("multinomial", result, out)


def poisson(input: Tensor, generator: Generator | None = None) -> Tensor:
    """Counts drawn from the Poisson distributions whose means are in `input`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "poisson", "input"):
        return redirect(poisson, locals())
    try:
        return _poisson(input, generator)
    except MemoryError as error:
        make_room(error)
    return _poisson(input, generator)


def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """Each element less the one before, `n` times over, with more put at either end first."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "diff", "input"):
        return redirect(diff, locals())
    if (
        prepend is not None
        and type(prepend) not in PLAIN_TENSORS
        and takes_over(prepend, "diff", "prepend")
    ):
        return redirect(diff, locals())
    if (
        append is not None
        and type(append) not in PLAIN_TENSORS
        and takes_over(append, "diff", "append")
    ):
        return redirect(diff, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "diff")
    if type(n) is not int:
        n = integer(n, "diff")
    if type(dim) is not int:
        dim = integer(dim, "diff")
    try:
        result = _diff(input, n, dim, prepend, append)
        return result if out is None else copy_to_out("diff", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _diff(input, n, dim, prepend, append)
    return result if out is None else copy_to_out("diff", result, out, True)


def trapezoid(
    y: Tensor,
    x: Tensor | None = None,
    *,
    dx: Number | Tensor | None = None,
    dim: int = -1,
    axis: int | None = None,
) -> Tensor:
    """The integral by the trapezoid rule, over the points `x`, or over steps of `dx` (1)."""
    if type(y) not in PLAIN_TENSORS and takes_over(y, "trapezoid", "y"):
        return redirect(trapezoid, locals())
    if x is not None and type(x) not in PLAIN_TENSORS and takes_over(x, "trapezoid", "x"):
        return redirect(trapezoid, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "trapezoid")
    if dx is not None:
        if type(dx) not in NUMBER_TYPES:
            dx = number(dx, "trapezoid")
    if type(dim) is not int:
        dim = integer(dim, "trapezoid")
    try:
        return _trapezoid(y, x, dx=dx, dim=dim)
    except MemoryError as error:
        make_room(error)
    return _trapezoid(y, x, dx=dx, dim=dim)


trapz = trapezoid


def cumulative_trapezoid(
    y: Tensor,
    x: Tensor | None = None,
    *,
    dx: Number | Tensor | None = None,
    dim: int = -1,
    axis: int | None = None,
) -> Tensor:
    """What `trapezoid` gives up to each point but the first."""
    if type(y) not in PLAIN_TENSORS and takes_over(y, "cumulative_trapezoid", "y"):
        return redirect(cumulative_trapezoid, locals())
    if (
        x is not None
        and type(x) not in PLAIN_TENSORS
        and takes_over(x, "cumulative_trapezoid", "x")
    ):
        return redirect(cumulative_trapezoid, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "cumulative_trapezoid")
    if dx is not None:
        if type(dx) not in NUMBER_TYPES:
            dx = number(dx, "cumulative_trapezoid")
    if type(dim) is not int:
        dim = integer(dim, "cumulative_trapezoid")
    try:
        return _cumulative_trapezoid(y, x, dx=dx, dim=dim)
    except MemoryError as error:
        make_room(error)
    return _cumulative_trapezoid(y, x, dx=dx, dim=dim)


def gradient(
    input: Tensor,
    *,
    spacing: Number | Tensor | Sequence[Number | Tensor] | None = None,
    dim: Sizes | None = None,
    edge_order: int = 1,
    axis: Sizes | None = None,
) -> Tensors:
    """The derivative along each of some dimensions, or all, by central differences.

    `spacing` is the distance between samples (1). It can be a list, with a distance or a vector of
    coordinates for each dimension. The ends take `edge_order` more samples from one side.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "gradient", "input"):
        return redirect(gradient, locals())
    if type(spacing) not in PLAIN and overrides(spacing):
        return redirect(gradient, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "gradient")
    if dim is not None:
        dim = one_or_more(dim, "gradient")
    if type(edge_order) is not int:
        edge_order = integer(edge_order, "gradient")
    try:
        return _gradient(input, spacing=spacing, dim=dim, edge_order=edge_order)
    except MemoryError as error:
        make_room(error)
    return _gradient(input, spacing=spacing, dim=dim, edge_order=edge_order)


def cumsum(
    input: Tensor,
    dim: int = None,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The running sum along a dimension. Integers and bools give int64."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cumsum", "input"):
        return redirect(cumsum, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "cumsum")
    if dim is None:
        refuse_missing("cumsum", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "cumsum")
    if dtype is not None:
        dtype = as_dtype(dtype, "cumsum")
    if out is not None and dtype is None:
        dtype = check_tensor(out, "cumsum", "out").dtype
    try:
        result = run_scan(Scan, CUMSUM, input, dim, dtype or accumulator(input._type.dtype))
        return result if out is None else copy_to_out("cumsum", result, out)
    except MemoryError as error:
        make_room(error)
    result = _cumsum(input, dim, dtype=dtype)
    return result if out is None else copy_to_out("cumsum", result, out)


def cumprod(
    input: Tensor,
    dim: int = None,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The running product along a dimension. Integers and bools give int64."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cumprod", "input"):
        return redirect(cumprod, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "cumprod")
    if dim is None:
        refuse_missing("cumprod", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "cumprod")
    if dtype is not None:
        dtype = as_dtype(dtype, "cumprod")
    if out is not None and dtype is None:
        dtype = check_tensor(out, "cumprod", "out").dtype
    try:
        result = run_scan(Scan, CUMPROD, input, dim, dtype or accumulator(input._type.dtype))
        return result if out is None else copy_to_out("cumprod", result, out)
    except MemoryError as error:
        make_room(error)
    result = _cumprod(input, dim, dtype=dtype)
    return result if out is None else copy_to_out("cumprod", result, out)


def cummax(
    input: Tensor, dim: int = None, *, out: Sequence[Tensor] | None = None, axis: int | None = None
) -> Selected:
    """The largest value so far along a dimension, and the last index that had it."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cummax", "input"):
        return redirect(cummax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "cummax")
    if dim is None:
        refuse_missing("cummax", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "cummax")
    try:
        result = _Cummax(*_running_extreme(CUMMAX, input, dim))
        return result if out is None else copy_to_out("cummax", result, out)
    except MemoryError as error:
        make_room(error)
    result = _cummax(input, dim)
    return result if out is None else copy_to_out("cummax", result, out)


def cummin(
    input: Tensor, dim: int = None, *, out: Sequence[Tensor] | None = None, axis: int | None = None
) -> Selected:
    """The smallest value so far along a dimension, and the last index that had it."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cummin", "input"):
        return redirect(cummin, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "cummin")
    if dim is None:
        refuse_missing("cummin", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "cummin")
    try:
        result = _Cummin(*_running_extreme(CUMMIN, input, dim))
        return result if out is None else copy_to_out("cummin", result, out)
    except MemoryError as error:
        make_room(error)
    result = _cummin(input, dim)
    return result if out is None else copy_to_out("cummin", result, out)


def logcumsumexp(
    input: Tensor, dim: int = None, *, out: Tensor | None = None, axis: int | None = None
) -> Tensor:
    """`log(cumsum(exp(input)))`, without overflow."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logcumsumexp", "input"):
        return redirect(logcumsumexp, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "logcumsumexp")
    if dim is None:
        refuse_missing("logcumsumexp", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "logcumsumexp")
    try:
        result = _logcumsumexp(input, dim)
        return result if out is None else copy_to_out("logcumsumexp", result, out)
    except MemoryError as error:
        make_room(error)
    result = _logcumsumexp(input, dim)
    return result if out is None else copy_to_out("logcumsumexp", result, out)


def softmax(
    input: Tensor,
    dim: int = None,
    dtype: DType | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along a dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "softmax", "input"):
        return redirect(softmax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "softmax")
    if dim is None:
        refuse_missing("softmax", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "softmax")
    if dtype is not None:
        dtype = as_dtype(dtype, "softmax")
    try:
        result = _softmax_(SOFTMAX, input, dim, dtype or input._type.dtype)
        return result if out is None else copy_to_out("softmax", result, out)
    except MemoryError as error:
        make_room(error)
    result = _softmax(input, dim, dtype)
    return result if out is None else copy_to_out("softmax", result, out)


def log_softmax(
    input: Tensor,
    dim: int = None,
    dtype: DType | None = None,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log_softmax", "input"):
        return redirect(log_softmax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "log_softmax")
    if dim is None:
        refuse_missing("log_softmax", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "log_softmax")
    if dtype is not None:
        dtype = as_dtype(dtype, "log_softmax")
    try:
        result = _softmax_(LOG_SOFTMAX, input, dim, dtype or input._type.dtype)
        return result if out is None else copy_to_out("log_softmax", result, out)
    except MemoryError as error:
        make_room(error)
    result = _log_softmax(input, dim, dtype)
    return result if out is None else copy_to_out("log_softmax", result, out)


def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """How often each integer from 0 occurs in a vector, or the sum of its weights."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "bincount", "input"):
        return redirect(bincount, locals())
    if (
        weights is not None
        and type(weights) not in PLAIN_TENSORS
        and takes_over(weights, "bincount", "weights")
    ):
        return redirect(bincount, locals())
    if type(minlength) is not int:
        minlength = integer(minlength, "bincount")
    try:
        return _bincount(input, weights, minlength)
    except MemoryError as error:
        make_room(error)
    return _bincount(input, weights, minlength)


def histc(
    input: Tensor, bins: int = 100, min: float = 0, max: float = 0, *, out: Tensor | None = None
) -> Tensor:
    """How many values fall in each of some equal bins. Equal limits stand for the data's."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "histc", "input"):
        return redirect(histc, locals())
    if type(bins) is not int:
        bins = integer(bins, "histc")
    if type(min) is not float:
        min = float(number(min, "histc").real)
    if type(max) is not float:
        max = float(number(max, "histc").real)
    try:
        result = _histc(input, bins, min, max)
        return result if out is None else copy_to_out("histc", result, out)
    except MemoryError as error:
        make_room(error)
    result = _histc(input, bins, min, max)
    return result if out is None else copy_to_out("histc", result, out)


def histogram(
    input: Tensor,
    bins: int | Tensor = 100,
    *,
    range: Sequence[float] | None = None,
    weight: Tensor | None = None,
    density: bool = False,
    out: Sequence[Tensor] | None = None,
) -> Histogram:
    """The counts or weights in some equal bins, or between given edges, and those edges."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "histogram", "input"):
        return redirect(histogram, locals())
    if type(bins) not in PLAIN and overrides(bins):
        return redirect(histogram, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "histogram", "weight")
    ):
        return redirect(histogram, locals())
    if input._type.backend is not HOST or (weight is not None and weight._type.backend is not HOST):
        result = through_host(
            "histogram", histogram, input, bins, range=range, weight=weight, density=density
        )
        return result if out is None else copy_to_out("histogram", result, out)
    try:
        result = _histogram(input, bins, range=range, weight=weight, density=density)
        return result if out is None else copy_to_out("histogram", result, out)
    except MemoryError as error:
        make_room(error)
    result = _histogram(input, bins, range=range, weight=weight, density=density)
    return result if out is None else copy_to_out("histogram", result, out)


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
    axis: int | None = None,
) -> Any:
    """The distinct values or slices, always in order. Every NaN is distinct.

    If asked, it also gives where each element went, and how many there were of each.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unique", "input"):
        return redirect(unique, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "unique")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "unique")
    if input._type.backend is not HOST:
        return through_host("unique", unique, input, sorted, return_inverse, return_counts, dim)
    try:
        return _unique(input, sorted, return_inverse, return_counts, dim)
    except MemoryError as error:
        make_room(error)
    return _unique(input, sorted, return_inverse, return_counts, dim)


def unique_consecutive(
    input: Tensor,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
    axis: int | None = None,
) -> Any:
    """One of each run of equal values or slices. It can also give the rest that `unique` does."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unique_consecutive", "input"):
        return redirect(unique_consecutive, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "unique_consecutive")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "unique_consecutive")
    try:
        return _unique_consecutive(input, return_inverse, return_counts, dim)
    except MemoryError as error:
        make_room(error)
    return _unique_consecutive(input, return_inverse, return_counts, dim)


def kthvalue(
    input: Tensor,
    k: int,
    dim: int = -1,
    keepdim: bool = False,
    *,
    out: Sequence[Tensor] | None = None,
    axis: int | None = None,
    keepdims: bool | None = None,
) -> Selected:
    """The k-th smallest value along a dimension, counted from 1, and its index."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "kthvalue", "input"):
        return redirect(kthvalue, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "kthvalue")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "kthvalue")
    if type(k) is not int:
        k = integer(k, "kthvalue")
    if type(dim) is not int:
        dim = integer(dim, "kthvalue")
    try:
        result = _kthvalue(input, k, dim, keepdim)
        return result if out is None else copy_to_out("kthvalue", result, out)
    except MemoryError as error:
        make_room(error)
    result = _kthvalue(input, k, dim, keepdim)
    return result if out is None else copy_to_out("kthvalue", result, out)


def mode(
    input: Tensor,
    dim: int = -1,
    keepdim: bool = False,
    *,
    out: Sequence[Tensor] | None = None,
    axis: int | None = None,
    keepdims: bool | None = None,
) -> Selected:
    """The smallest of the commonest values along a dimension, and its last index."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "mode", "input"):
        return redirect(mode, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "mode")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "mode")
    if type(dim) is not int:
        dim = integer(dim, "mode")
    try:
        result = _mode(input, dim, keepdim)
        return result if out is None else copy_to_out("mode", result, out)
    except MemoryError as error:
        make_room(error)
    result = _mode(input, dim, keepdim)
    return result if out is None else copy_to_out("mode", result, out)


@overload
def nanmedian(input: Tensor) -> Tensor: ...
@overload
def nanmedian(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
def nanmedian(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    out: Any = None,
    axis: int | None = None,
    keepdims: bool | None = None,
) -> Any:
    """`median` of the elements that are not NaN."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nanmedian", "input"):
        return redirect(nanmedian, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "nanmedian")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "nanmedian")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "nanmedian")
    try:
        return _nanmedian(input, dim, keepdim, out=out)
    except MemoryError as error:
        make_room(error)
    return _nanmedian(input, dim, keepdim, out=out)


def quantile(
    input: Tensor,
    q: Number | Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
    out: Tensor | None = None,
    axis: int | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """The values below which lie the shares `q` of the elements. Several `q` come first."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "quantile", "input"):
        return redirect(quantile, locals())
    if type(q) not in PLAIN and overrides(q):
        return redirect(quantile, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "quantile")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "quantile")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "quantile")
    try:
        result = _quantile(input, q, dim, keepdim, interpolation=interpolation)
        return result if out is None else copy_to_out("quantile", result, out)
    except MemoryError as error:
        make_room(error)
    result = _quantile(input, q, dim, keepdim, interpolation=interpolation)
    return result if out is None else copy_to_out("quantile", result, out)


def nanquantile(
    input: Tensor,
    q: Number | Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
    out: Tensor | None = None,
    axis: int | None = None,
    keepdims: bool | None = None,
) -> Tensor:
    """`quantile` of the elements that are not NaN."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nanquantile", "input"):
        return redirect(nanquantile, locals())
    if type(q) not in PLAIN and overrides(q):
        return redirect(nanquantile, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "nanquantile")
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "nanquantile")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "nanquantile")
    try:
        result = _nanquantile(input, q, dim, keepdim, interpolation=interpolation)
        return result if out is None else copy_to_out("nanquantile", result, out)
    except MemoryError as error:
        make_room(error)
    result = _nanquantile(input, q, dim, keepdim, interpolation=interpolation)
    return result if out is None else copy_to_out("nanquantile", result, out)


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Change how tensors print. A profile, `default`, `short` or `full`, sets all the rest."""
    if precision is not None:
        if type(precision) is not int:
            precision = integer(precision, "set_printoptions")
    if edgeitems is not None:
        if type(edgeitems) is not int:
            edgeitems = integer(edgeitems, "set_printoptions")
    if linewidth is not None:
        if type(linewidth) is not int:
            linewidth = integer(linewidth, "set_printoptions")
    try:
        return _set_printoptions(precision, threshold, edgeitems, linewidth, profile, sci_mode)
    except MemoryError as error:
        make_room(error)
    return _set_printoptions(precision, threshold, edgeitems, linewidth, profile, sci_mode)


def sparse_coo_tensor(
    indices: Any = None,
    values: Any = None,
    size: Sequence[int] | None = None,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    pin_memory: bool = False,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
    is_coalesced: bool | None = None,
) -> Tensor:
    """A sparse tensor that has `values[k]` at `indices[:, k]`, and zeros elsewhere.

    Values with equal indices add up. By default the size is the least that holds them all; given
    only a size, the tensor is all zeros. The indices are always checked.
    """
    if size is not None:
        size = integers(size, "sparse_coo_tensor")
    if dtype is not None:
        dtype = as_dtype(dtype, "sparse_coo_tensor")
    if ever_chosen and device is None:
        device = chosen_device()
    try:
        return _sparse_coo_tensor(
            indices,
            values,
            size,
            dtype=dtype,
            device=device,
            pin_memory=pin_memory,
            requires_grad=requires_grad,
            check_invariants=check_invariants,
            is_coalesced=is_coalesced,
        )
    except MemoryError as error:
        make_room(error)
    return _sparse_coo_tensor(
        indices,
        values,
        size,
        dtype=dtype,
        device=device,
        pin_memory=pin_memory,
        requires_grad=requires_grad,
        check_invariants=check_invariants,
        is_coalesced=is_coalesced,
    )


def stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Tensor:
    """The transforms of windowed frames of a signal or a batch of them: frequencies by frames."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "stft", "input"):
        return redirect(stft, locals())
    if (
        window is not None
        and type(window) not in PLAIN_TENSORS
        and takes_over(window, "stft", "window")
    ):
        return redirect(stft, locals())
    if type(n_fft) is not int:
        n_fft = integer(n_fft, "stft")
    if hop_length is not None:
        if type(hop_length) is not int:
            hop_length = integer(hop_length, "stft")
    if win_length is not None:
        if type(win_length) is not int:
            win_length = integer(win_length, "stft")
    try:
        return _stft(
            input,
            n_fft,
            hop_length,
            win_length,
            window,
            center,
            pad_mode,
            normalized,
            onesided,
            return_complex,
            align_to_window,
        )
    except MemoryError as error:
        make_room(error)
    return _stft(
        input,
        n_fft,
        hop_length,
        win_length,
        window,
        center,
        pad_mode,
        normalized,
        onesided,
        return_complex,
        align_to_window,
    )


def istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    """The inverse of `stft`, cut or padded to `length` if that is given."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "istft", "input"):
        return redirect(istft, locals())
    if (
        window is not None
        and type(window) not in PLAIN_TENSORS
        and takes_over(window, "istft", "window")
    ):
        return redirect(istft, locals())
    if type(n_fft) is not int:
        n_fft = integer(n_fft, "istft")
    if hop_length is not None:
        if type(hop_length) is not int:
            hop_length = integer(hop_length, "istft")
    if win_length is not None:
        if type(win_length) is not int:
            win_length = integer(win_length, "istft")
    if length is not None:
        if type(length) is not int:
            length = integer(length, "istft")
    try:
        return _istft(
            input,
            n_fft,
            hop_length,
            win_length,
            window,
            center,
            normalized,
            onesided,
            length,
            return_complex,
        )
    except MemoryError as error:
        make_room(error)
    return _istft(
        input,
        n_fft,
        hop_length,
        win_length,
        window,
        center,
        normalized,
        onesided,
        length,
        return_complex,
    )


def hann_window(
    window_length: int,
    periodic: bool = True,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The Hann window: periodic, as `stft` wants it, or symmetric."""
    if type(window_length) is not int:
        window_length = integer(window_length, "hann_window")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("hann_window", dtype, device, options, None)
    try:
        result = _hann_window(window_length, periodic, ttype=ttype)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _hann_window(window_length, periodic, ttype=ttype)
    return with_options(result, options) if options else result


def hamming_window(
    window_length: int,
    periodic: bool = True,
    alpha: float = 0.54,
    beta: float = 0.46,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The Hamming window."""
    if type(window_length) is not int:
        window_length = integer(window_length, "hamming_window")
    if type(alpha) is not float:
        alpha = float(number(alpha, "hamming_window").real)
    if type(beta) is not float:
        beta = float(number(beta, "hamming_window").real)
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("hamming_window", dtype, device, options, None)
    try:
        result = _hamming_window(window_length, periodic, alpha, beta, ttype=ttype)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _hamming_window(window_length, periodic, alpha, beta, ttype=ttype)
    return with_options(result, options) if options else result


def blackman_window(
    window_length: int,
    periodic: bool = True,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The Blackman window."""
    if type(window_length) is not int:
        window_length = integer(window_length, "blackman_window")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("blackman_window", dtype, device, options, None)
    try:
        result = _blackman_window(window_length, periodic, ttype=ttype)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _blackman_window(window_length, periodic, ttype=ttype)
    return with_options(result, options) if options else result


def bartlett_window(
    window_length: int,
    periodic: bool = True,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The triangular window."""
    if type(window_length) is not int:
        window_length = integer(window_length, "bartlett_window")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("bartlett_window", dtype, device, options, None)
    try:
        result = _bartlett_window(window_length, periodic, ttype=ttype)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _bartlett_window(window_length, periodic, ttype=ttype)
    return with_options(result, options) if options else result


def kaiser_window(
    window_length: int,
    periodic: bool = True,
    beta: float = 12.0,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """The Kaiser window."""
    if type(window_length) is not int:
        window_length = integer(window_length, "kaiser_window")
    if type(beta) is not float:
        beta = float(number(beta, "kaiser_window").real)
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("kaiser_window", dtype, device, options, None)
    try:
        result = _kaiser_window(window_length, periodic, beta, ttype=ttype)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _kaiser_window(window_length, periodic, beta, ttype=ttype)
    return with_options(result, options) if options else result


def from_file(
    filename: Path,
    shared: bool | None = None,
    size: int | None = 0,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """A vector of `size` elements on a mapped file.

    If it is `shared`, writes reach the file, which is made or lengthened as needed.
    """
    if size is not None:
        if type(size) is not int:
            size = integer(size, "from_file")
    if ever_chosen and device is None:
        device = chosen_device()
    ttype = new_type("from_file", dtype, device, options, None)
    try:
        result = _from_file(filename, shared, size, ttype=ttype)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _from_file(filename, shared, size, ttype=ttype)
    return with_options(result, options) if options else result


def set_default_tensor_type(t: type | str, /) -> None:
    """Set the default dtype and device by a tensor type, such as `DoubleTensor`."""
    try:
        return _set_default_tensor_type(t)
    except MemoryError as error:
        make_room(error)
    return _set_default_tensor_type(t)


def is_tensor(obj: object, /) -> TypeGuard[Tensor]:
    """Whether `obj` is a Tensor."""
    try:
        return isinstance(obj, Tensor)
    except MemoryError as error:
        make_room(error)
    return _is_tensor(obj)


def is_storage(obj: object, /) -> bool:
    """Whether `obj` is a storage, typed or not."""
    try:
        return isinstance(obj, StorageBase)
    except MemoryError as error:
        make_room(error)
    return _is_storage(obj)


def typename(obj: Any, /) -> str:
    """A tensor's `type()`; or else the full name of a class, a function or an object's class."""
    try:
        return _typename(obj)
    except MemoryError as error:
        make_room(error)
    return _typename(obj)


def is_floating_point(input: Tensor) -> bool:
    """Whether the dtype is one of the real floating-point types."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "is_floating_point", "input"):
        return redirect(is_floating_point, locals())
    try:
        return input._type.dtype.is_floating_point
    except MemoryError as error:
        make_room(error)
    return _is_floating_point(input)


def is_complex(input: Tensor) -> bool:
    """Whether the dtype is complex."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "is_complex", "input"):
        return redirect(is_complex, locals())
    try:
        return input._type.dtype.is_complex
    except MemoryError as error:
        make_room(error)
    return _is_complex(input)


def is_signed(input: Tensor) -> bool:
    """Whether the dtype has negative numbers."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "is_signed", "input"):
        return redirect(is_signed, locals())
    try:
        return input._type.dtype.is_signed
    except MemoryError as error:
        make_room(error)
    return _is_signed(input)


def get_device(input: Tensor) -> int:
    """The index of the tensor's GPU, or -1 on the CPU."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "get_device", "input"):
        return redirect(get_device, locals())
    try:
        return input.device.index or 0 if input.is_cuda else -1
    except MemoryError as error:
        make_room(error)
    return _get_device(input)


def is_neg(input: Tensor) -> bool:
    """Always False: `conj` and `neg` compute at once."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "is_neg", "input"):
        return redirect(is_neg, locals())
    try:
        return False
    except MemoryError as error:
        make_room(error)
    return _is_flagged(input)


def is_conj(input: Tensor) -> bool:
    """Always False: `conj` and `neg` compute at once."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "is_conj", "input"):
        return redirect(is_conj, locals())
    try:
        return False
    except MemoryError as error:
        make_room(error)
    return _is_flagged(input)


def is_inference(input: Tensor) -> bool:
    """Always True: as with PyTorch's inference tensors, nothing tracks gradients or versions."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "is_inference", "input"):
        return redirect(is_inference, locals())
    try:
        return True
    except MemoryError as error:
        make_room(error)
    return _is_inference(input)


def is_same_size(input: Tensor, other: Tensor) -> bool:
    """Whether two tensors have the same shape."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "is_same_size", "input"):
        return redirect(is_same_size, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "is_same_size", "other"):
        return redirect(is_same_size, locals())
    try:
        return input._layout.shape == other._layout.shape
    except MemoryError as error:
        make_room(error)
    return _is_same_size(input, other)


def numel(input: Tensor) -> int:
    """The number of elements."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "numel", "input"):
        return redirect(numel, locals())
    try:
        return input._layout.numel
    except MemoryError as error:
        make_room(error)
    return _numel(input)


def resize_as_(
    input: Tensor, the_template: Tensor, *, memory_format: MemoryFormat | None = None
) -> Tensor:
    """`resize_` to another tensor's shape."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "resize_as_", "input"):
        return redirect(resize_as_, locals())
    if type(the_template) not in PLAIN_TENSORS and takes_over(
        the_template, "resize_as_", "the_template"
    ):
        return redirect(resize_as_, locals())
    try:
        return _resize_as_(input, the_template, memory_format=memory_format)
    except MemoryError as error:
        make_room(error)
    return _resize_as_(input, the_template, memory_format=memory_format)


def is_nonzero(input: Tensor) -> bool:
    """`bool(input)`, for a tensor of one element."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "is_nonzero", "input"):
        return redirect(is_nonzero, locals())
    try:
        return __bool__(input)
    except MemoryError as error:
        make_room(error)
    return _is_nonzero(input)


__all__ = [
    "abs",
    "abs_",
    "absolute",
    "acos",
    "acos_",
    "acosh",
    "acosh_",
    "adaptive_avg_pool1d",
    "adaptive_max_pool1d",
    "add",
    "addbmm",
    "addcdiv",
    "addcmul",
    "addmm",
    "addmv",
    "addmv_",
    "addr",
    "adjoint",
    "alias_copy",
    "all",
    "allclose",
    "alpha_dropout",
    "alpha_dropout_",
    "amax",
    "amin",
    "aminmax",
    "angle",
    "any",
    "arange",
    "arccos",
    "arccos_",
    "arccosh",
    "arccosh_",
    "arcsin",
    "arcsin_",
    "arcsinh",
    "arcsinh_",
    "arctan",
    "arctan2",
    "arctan_",
    "arctanh",
    "arctanh_",
    "are_deterministic_algorithms_enabled",
    "argmax",
    "argmin",
    "argsort",
    "argwhere",
    "as_strided",
    "as_strided_",
    "as_strided_copy",
    "as_strided_scatter",
    "as_tensor",
    "asarray",
    "asin",
    "asin_",
    "asinh",
    "asinh_",
    "atan",
    "atan2",
    "atan_",
    "atanh",
    "atanh_",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "avg_pool1d",
    "baddbmm",
    "bartlett_window",
    "batch_norm",
    "bernoulli",
    "bilinear",
    "binary_cross_entropy_with_logits",
    "bincount",
    "bitwise_and",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "blackman_window",
    "block_diag",
    "bmm",
    "broadcast_shapes",
    "broadcast_tensors",
    "broadcast_to",
    "bucketize",
    "cartesian_prod",
    "cat",
    "cdist",
    "ceil",
    "ceil_",
    "celu",
    "celu_",
    "chain_matmul",
    "channel_shuffle",
    "cholesky",
    "cholesky_inverse",
    "cholesky_solve",
    "chunk",
    "clamp",
    "clamp_",
    "clamp_max",
    "clamp_max_",
    "clamp_min",
    "clamp_min_",
    "clip",
    "clip_",
    "clone",
    "column_stack",
    "combinations",
    "complex",
    "concat",
    "concatenate",
    "conj",
    "conj_physical",
    "conj_physical_",
    "constant_pad_nd",
    "conv1d",
    "conv2d",
    "conv3d",
    "conv_tbc",
    "conv_transpose1d",
    "conv_transpose2d",
    "conv_transpose3d",
    "convolution",
    "copysign",
    "corrcoef",
    "cos",
    "cos_",
    "cosh",
    "cosh_",
    "cosine_embedding_loss",
    "cosine_similarity",
    "count_nonzero",
    "cov",
    "cross",
    "ctc_loss",
    "cummax",
    "cummin",
    "cumprod",
    "cumsum",
    "cumulative_trapezoid",
    "deg2rad",
    "deg2rad_",
    "det",
    "detach",
    "detach_",
    "detach_copy",
    "diag",
    "diag_embed",
    "diagflat",
    "diagonal",
    "diagonal_copy",
    "diagonal_scatter",
    "diff",
    "digamma",
    "dist",
    "div",
    "divide",
    "dot",
    "dropout",
    "dropout_",
    "dsplit",
    "dstack",
    "einsum",
    "embedding",
    "embedding_renorm_",
    "empty",
    "empty_like",
    "empty_permuted",
    "empty_strided",
    "eq",
    "equal",
    "erf",
    "erf_",
    "erfc",
    "erfc_",
    "erfinv",
    "exp",
    "exp2",
    "exp2_",
    "exp_",
    "expand_copy",
    "expm1",
    "expm1_",
    "eye",
    "feature_alpha_dropout",
    "feature_alpha_dropout_",
    "feature_dropout",
    "feature_dropout_",
    "fill",
    "fill_",
    "fix",
    "fix_",
    "flatten",
    "flip",
    "fliplr",
    "flipud",
    "float_power",
    "floor",
    "floor_",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "frac",
    "frac_",
    "frexp",
    "from_file",
    "from_numpy",
    "frombuffer",
    "full",
    "full_like",
    "gather",
    "gcd",
    "gcd_",
    "ge",
    "geqrf",
    "ger",
    "get_autocast_cpu_dtype",
    "get_autocast_dtype",
    "get_autocast_gpu_dtype",
    "get_device",
    "gradient",
    "greater",
    "greater_equal",
    "group_norm",
    "gru",
    "gru_cell",
    "gt",
    "hamming_window",
    "hann_window",
    "hardshrink",
    "heaviside",
    "hinge_embedding_loss",
    "histc",
    "histogram",
    "hsplit",
    "hstack",
    "hypot",
    "i0",
    "i0_",
    "igamma",
    "igammac",
    "imag",
    "index_add",
    "index_copy",
    "index_fill",
    "index_put",
    "index_put_",
    "index_reduce",
    "index_select",
    "inner",
    "instance_norm",
    "inverse",
    "is_autocast_cache_enabled",
    "is_autocast_cpu_enabled",
    "is_autocast_enabled",
    "is_complex",
    "is_conj",
    "is_deterministic_algorithms_warn_only_enabled",
    "is_floating_point",
    "is_grad_enabled",
    "is_inference",
    "is_inference_mode_enabled",
    "is_neg",
    "is_nonzero",
    "is_same_size",
    "is_signed",
    "is_storage",
    "is_tensor",
    "isclose",
    "isfinite",
    "isin",
    "isinf",
    "isnan",
    "isneginf",
    "isposinf",
    "isreal",
    "istft",
    "kaiser_window",
    "kl_div",
    "kron",
    "kthvalue",
    "layer_norm",
    "lcm",
    "lcm_",
    "ldexp",
    "ldexp_",
    "le",
    "lerp",
    "less",
    "less_equal",
    "lgamma",
    "linspace",
    "log",
    "log10",
    "log10_",
    "log1p",
    "log1p_",
    "log2",
    "log2_",
    "log_",
    "log_softmax",
    "logaddexp",
    "logaddexp2",
    "logcumsumexp",
    "logdet",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "logit",
    "logit_",
    "logspace",
    "logsumexp",
    "lstm",
    "lstm_cell",
    "lt",
    "lu",
    "lu_solve",
    "lu_unpack",
    "margin_ranking_loss",
    "masked_fill",
    "masked_scatter",
    "masked_select",
    "matmul",
    "matrix_exp",
    "matrix_power",
    "max",
    "max_pool1d",
    "max_pool1d_with_indices",
    "max_pool2d",
    "max_pool3d",
    "maximum",
    "mean",
    "median",
    "meshgrid",
    "min",
    "minimum",
    "mm",
    "mode",
    "moveaxis",
    "movedim",
    "msort",
    "mul",
    "multinomial",
    "multiply",
    "mv",
    "mvlgamma",
    "nan_to_num",
    "nan_to_num_",
    "nanmean",
    "nanmedian",
    "nanquantile",
    "nansum",
    "narrow",
    "narrow_copy",
    "native_channel_shuffle",
    "ne",
    "neg",
    "neg_",
    "negative",
    "negative_",
    "nextafter",
    "nonzero",
    "nonzero_static",
    "norm",
    "norm_except_dim",
    "normal",
    "not_equal",
    "numel",
    "ones",
    "ones_like",
    "orgqr",
    "ormqr",
    "outer",
    "pairwise_distance",
    "pca_lowrank",
    "pdist",
    "permute",
    "permute_copy",
    "pinverse",
    "pixel_shuffle",
    "pixel_unshuffle",
    "poisson",
    "poisson_nll_loss",
    "polar",
    "polygamma",
    "positive",
    "pow",
    "prelu",
    "prod",
    "put",
    "qr",
    "quantile",
    "rad2deg",
    "rad2deg_",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "randperm",
    "range",
    "ravel",
    "real",
    "reciprocal",
    "reciprocal_",
    "relu",
    "relu_",
    "remainder",
    "renorm",
    "repeat_interleave",
    "reshape",
    "resize_as_",
    "resolve_conj",
    "resolve_neg",
    "result_type",
    "rms_norm",
    "rnn_relu",
    "rnn_relu_cell",
    "rnn_tanh",
    "rnn_tanh_cell",
    "roll",
    "rot90",
    "round",
    "round_",
    "row_stack",
    "rrelu",
    "rrelu_",
    "rsqrt",
    "rsqrt_",
    "rsub",
    "scalar_tensor",
    "scatter",
    "scatter_add",
    "scatter_reduce",
    "searchsorted",
    "select",
    "select_copy",
    "select_scatter",
    "selu",
    "selu_",
    "set_default_tensor_type",
    "set_printoptions",
    "sgn",
    "sigmoid",
    "sigmoid_",
    "sign",
    "signbit",
    "sin",
    "sin_",
    "sinc",
    "sinc_",
    "sinh",
    "sinh_",
    "slice_copy",
    "slice_scatter",
    "slogdet",
    "softmax",
    "sort",
    "sparse_coo_tensor",
    "split",
    "split_copy",
    "split_with_sizes",
    "split_with_sizes_copy",
    "sqrt",
    "sqrt_",
    "square",
    "square_",
    "squeeze",
    "squeeze_copy",
    "stack",
    "std",
    "std_mean",
    "stft",
    "sub",
    "subtract",
    "sum",
    "svd",
    "svd_lowrank",
    "swapaxes",
    "swapdims",
    "t",
    "t_copy",
    "take",
    "take_along_dim",
    "tan",
    "tan_",
    "tanh",
    "tanh_",
    "tensor",
    "tensor_split",
    "tensordot",
    "threshold",
    "threshold_",
    "tile",
    "topk",
    "trace",
    "transpose",
    "transpose_copy",
    "trapezoid",
    "trapz",
    "triangular_solve",
    "tril",
    "tril_indices",
    "triplet_margin_loss",
    "triu",
    "triu_indices",
    "true_divide",
    "trunc",
    "trunc_",
    "typename",
    "unbind",
    "unbind_copy",
    "unflatten",
    "unfold_copy",
    "unique",
    "unique_consecutive",
    "unravel_index",
    "unsafe_chunk",
    "unsafe_split",
    "unsafe_split_with_sizes",
    "unsqueeze",
    "unsqueeze_copy",
    "use_deterministic_algorithms",
    "vander",
    "var",
    "var_mean",
    "vdot",
    "view_as_complex",
    "view_as_complex_copy",
    "view_as_real",
    "view_as_real_copy",
    "view_copy",
    "vsplit",
    "vstack",
    "where",
    "xlogy",
    "xlogy_",
    "zero_",
    "zeros",
    "zeros_like",
]

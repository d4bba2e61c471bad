"""Every method of Tensor.

The functions are written above the class, once, and attached to it here. Type checkers and editors
see `Methods` as the base class of Tensor.
"""

from ._core import dtypes
from ._dispatch import copying, derive, host
from ._dispatch.elementwise import update
from ._interop import dlpack, hooks
from ._ops import (
    arithmetic,
    binary,
    classic,
    conversion,
    cuda_interface,
    drawing,
    fourier,
    gathering,
    indexing,
    inspection,
    masking,
    patterns,
    picking,
    pickling,
    printing,
    products,
    rearranging,
    reductions,
    sampling,
    scans,
    scattering,
    searching,
    shaping,
    sorting,
    splitting,
    statistics,
    ufuncs,
    unary,
    views,
)
from ._scalar import table
from ._tensor.tensor import Tensor


class Methods:
    __new__ = staticmethod(classic.new_tensor)  # type: ignore[assignment]
    __repr__ = printing.represent
    __format__ = printing.formatted
    __reduce_ex__ = pickling.reduce
    __copy__ = pickling.shallow_copy
    __deepcopy__ = pickling.deep_copy

    # Inspection
    __len__ = inspection.length
    data_ptr = inspection.data_ptr
    dim = ndimension = inspection.dim
    element_size = inspection.element_size
    layout_info = drawing.layout_info
    is_complex = inspection.is_complex
    is_contiguous = inspection.is_contiguous
    is_floating_point = inspection.is_floating_point
    numel = nelement = inspection.numel
    size = inspection.size
    storage_offset = inspection.storage_offset
    stride = inspection.stride

    # To the host's own values
    __array__ = host.as_array
    __array_ufunc__ = ufuncs.array_ufunc
    __cuda_array_interface__ = property(cuda_interface.export)
    __dlpack__ = dlpack.export
    __dlpack_device__ = dlpack.export_device
    _numba_type_ = property(hooks.numba_type)
    __bool__ = host.as_bool
    __complex__ = host.as_complex
    __float__ = host.as_float
    __index__ = host.as_index
    __int__ = host.as_int
    item = host.item
    numpy = host.numpy
    tolist = host.tolist

    # Conversion
    bfloat16 = conversion.caster("bfloat16", dtypes.bfloat16)
    bool = conversion.caster("bool", dtypes.bool_)
    byte = conversion.caster("byte", dtypes.uint8)
    cdouble = conversion.caster("cdouble", dtypes.complex128)
    cfloat = conversion.caster("cfloat", dtypes.complex64)
    char = conversion.caster("char", dtypes.int8)
    cpu = conversion.cpu
    cuda = conversion.cuda
    double = conversion.caster("double", dtypes.float64)
    float = conversion.caster("float", dtypes.float32)
    half = conversion.caster("half", dtypes.float16)
    int = conversion.caster("int", dtypes.int32)
    long = conversion.caster("long", dtypes.int64)
    short = conversion.caster("short", dtypes.int16)
    to = conversion.to
    type = conversion.type_
    type_as = conversion.type_as

    # Views
    __getitem__ = indexing.getitem
    __delitem__ = indexing.delitem
    __iter__ = splitting.iterate
    data = property(views.detach)
    T = property(views.reversed_dims)
    mT = property(views.matrix_transpose)
    as_strided = views.as_strided
    as_strided_ = views.as_strided_
    broadcast_to = views.broadcast_to
    chunk = splitting.chunk
    detach = views.detach
    detach_ = views.detach_
    diagonal = views.diagonal
    expand = views.expand
    expand_as = views.expand_as
    flatten = views.flatten
    movedim = moveaxis = views.movedim
    narrow = views.narrow
    permute = views.permute
    ravel = views.ravel
    reshape = views.reshape
    reshape_as = views.reshape_as
    select = views.select
    split = splitting.split_method
    split_with_sizes = splitting.split_with_sizes
    squeeze = views.squeeze
    squeeze_ = views.in_place(views.squeeze)
    swapaxes = views.swapaxes
    swapaxes_ = views.in_place(views.swapaxes)
    t = views.t
    t_ = views.in_place(views.t)
    tensor_split = splitting.tensor_split
    transpose = swapdims = views.transpose
    transpose_ = swapdims_ = views.in_place(views.transpose)
    unbind = splitting.unbind
    unflatten = views.unflatten
    unfold = views.unfold
    unsqueeze = views.unsqueeze
    unsqueeze_ = views.in_place(views.unsqueeze)
    view = views.view
    view_as = views.view_as
    real, imag = shaping.part(shaping.real), shaping.part(shaping.imag)
    dsplit = shaping.dsplit
    hsplit = shaping.hsplit
    vsplit = shaping.vsplit

    # Moving data
    __reversed__ = indexing.reverse
    __setitem__ = indexing.setitem
    clone = copying.clone
    contiguous = copying.contiguous
    copy_ = copying.copy_
    fill_ = copying.fill_
    gather = gathering.gather
    index_select = gathering.index_select
    where = arithmetic.where_method
    zero_ = copying.zero_
    diag = rearranging.diag
    flip = rearranging.flip
    fliplr = rearranging.fliplr
    flipud = rearranging.flipud
    repeat = rearranging.repeat
    repeat_interleave = rearranging.repeat_interleave
    roll = rearranging.roll
    rot90 = rearranging.rot90
    tile = rearranging.tile
    tril, tril_ = rearranging.tril, rearranging.tril_
    triu, triu_ = rearranging.triu, rearranging.triu_

    # Arithmetic
    __pos__ = arithmetic.positive
    add = arithmetic.add
    add_ = arithmetic.add_
    __iadd__ = derive.operator(table.ADD, update)
    __add__ = __radd__ = derive.operator(table.ADD)
    sub = arithmetic.sub
    sub_ = arithmetic.sub_
    __isub__ = derive.operator(table.SUB, update)
    __sub__ = derive.operator(table.SUB)
    __rsub__ = derive.reflected(table.SUB)
    mul = arithmetic.mul
    mul_ = derive.binary_in_place(table.MUL)
    __imul__ = derive.operator(table.MUL, update)
    __mul__ = __rmul__ = derive.operator(table.MUL)
    div = arithmetic.div
    div_ = arithmetic.div_
    __itruediv__ = derive.operator(table.DIV, update)
    __truediv__ = derive.operator(table.DIV)
    __rtruediv__ = arithmetic.reflected_div

    # Comparisons
    __contains__ = arithmetic.contains
    equal = arithmetic.equal
    eq = arithmetic.eq
    eq_ = derive.binary_in_place(table.EQ)
    __eq__ = derive.operator(table.EQ)  # type: ignore[assignment]
    ne = arithmetic.ne
    ne_ = derive.binary_in_place(table.NE)
    __ne__ = derive.operator(table.NE)  # type: ignore[assignment]
    lt = arithmetic.lt
    lt_ = derive.binary_in_place(table.LT)
    __lt__ = derive.operator(table.LT)
    le = arithmetic.le
    le_ = derive.binary_in_place(table.LE)
    __le__ = derive.operator(table.LE)
    gt = arithmetic.gt
    gt_ = derive.binary_in_place(table.GT)
    __gt__ = derive.operator(table.GT)
    ge = arithmetic.ge
    ge_ = derive.binary_in_place(table.GE)
    __ge__ = derive.operator(table.GE)
    __hash__ = object.__hash__

    # Functions of one element
    abs, abs_ = unary.abs, unary.abs_
    acos, acos_ = unary.acos, unary.acos_
    asin, asin_ = unary.asin, unary.asin_
    atan, atan_ = unary.atan, unary.atan_
    bitwise_not, bitwise_not_ = unary.bitwise_not, unary.bitwise_not_
    ceil, ceil_ = unary.ceil, unary.ceil_
    cos, cos_ = unary.cos, unary.cos_
    cosh, cosh_ = unary.cosh, unary.cosh_
    erf, erf_ = unary.erf, unary.erf_
    exp, exp_ = unary.exp, unary.exp_
    exp2, exp2_ = unary.exp2, unary.exp2_
    expm1, expm1_ = unary.expm1, unary.expm1_
    floor, floor_ = unary.floor, unary.floor_
    frac, frac_ = unary.frac, unary.frac_
    log, log_ = unary.log, unary.log_
    log10, log10_ = unary.log10, unary.log10_
    log1p, log1p_ = unary.log1p, unary.log1p_
    log2, log2_ = unary.log2, unary.log2_
    logical_not, logical_not_ = unary.logical_not, unary.logical_not_
    nan_to_num, nan_to_num_ = unary.nan_to_num, unary.nan_to_num_
    neg, neg_ = unary.neg, unary.neg_
    reciprocal, reciprocal_ = unary.reciprocal, unary.reciprocal_
    relu, relu_ = unary.relu, unary.relu_
    round, round_ = unary.round, unary.round_
    rsqrt, rsqrt_ = unary.rsqrt, unary.rsqrt_
    sigmoid, sigmoid_ = unary.sigmoid, unary.sigmoid_
    sign, sign_ = unary.sign, unary.sign_
    sin, sin_ = unary.sin, unary.sin_
    sinh, sinh_ = unary.sinh, unary.sinh_
    sqrt, sqrt_ = unary.sqrt, unary.sqrt_
    square, square_ = unary.square, unary.square_
    tan, tan_ = unary.tan, unary.tan_
    tanh, tanh_ = unary.tanh, unary.tanh_
    trunc, trunc_ = unary.trunc, unary.trunc_
    angle = unary.angle
    conj = unary.conj
    isfinite = unary.isfinite
    isinf = unary.isinf
    isnan = unary.isnan
    __abs__, __invert__, __neg__ = unary.abs, unary.bitwise_not, unary.neg

    # Functions of several
    addcdiv, addcdiv_ = binary.addcdiv, binary.addcdiv_
    addcmul, addcmul_ = binary.addcmul, binary.addcmul_
    atan2, atan2_ = binary.atan2, binary.atan2_
    bitwise_and, bitwise_and_ = binary.bitwise_and, binary.bitwise_and_
    bitwise_left_shift = binary.bitwise_left_shift
    bitwise_left_shift_ = binary.bitwise_left_shift_
    bitwise_or, bitwise_or_ = binary.bitwise_or, binary.bitwise_or_
    bitwise_right_shift = binary.bitwise_right_shift
    bitwise_right_shift_ = binary.bitwise_right_shift_
    bitwise_xor, bitwise_xor_ = binary.bitwise_xor, binary.bitwise_xor_
    clamp, clamp_ = binary.clamp, binary.clamp_
    clamp_max, clamp_max_ = binary.clamp_max, binary.clamp_max_
    clamp_min, clamp_min_ = binary.clamp_min, binary.clamp_min_
    clip, clip_ = binary.clip, binary.clip_
    floor_divide, floor_divide_ = binary.floor_divide, binary.floor_divide_
    fmod, fmod_ = binary.fmod, binary.fmod_
    hypot, hypot_ = binary.hypot, binary.hypot_
    lerp, lerp_ = binary.lerp, binary.lerp_
    logical_and, logical_and_ = binary.logical_and, binary.logical_and_
    logical_or, logical_or_ = binary.logical_or, binary.logical_or_
    logical_xor, logical_xor_ = binary.logical_xor, binary.logical_xor_
    pow, pow_ = binary.pow, binary.pow_
    remainder, remainder_ = binary.remainder, binary.remainder_
    true_divide, true_divide_ = binary.true_divide, binary.true_divide_
    allclose = binary.allclose
    isclose = binary.isclose
    maximum = binary.maximum
    minimum = binary.minimum
    __floordiv__ = derive.operator(table.FLOOR_DIVIDE)
    __rfloordiv__ = derive.reflected(table.FLOOR_DIVIDE)
    __ifloordiv__ = derive.operator(table.FLOOR_DIVIDE, update)
    __mod__ = derive.operator(table.REMAINDER)
    __rmod__ = derive.reflected(table.REMAINDER)
    __imod__ = derive.operator(table.REMAINDER, update)
    __and__ = derive.operator(table.BITWISE_AND)
    __rand__ = derive.reflected(table.BITWISE_AND)
    __iand__ = derive.operator(table.BITWISE_AND, update)
    __or__ = derive.operator(table.BITWISE_OR)
    __ror__ = derive.reflected(table.BITWISE_OR)
    __ior__ = derive.operator(table.BITWISE_OR, update)
    __xor__ = derive.operator(table.BITWISE_XOR)
    __rxor__ = derive.reflected(table.BITWISE_XOR)
    __ixor__ = derive.operator(table.BITWISE_XOR, update)
    __lshift__ = derive.operator(table.LEFT_SHIFT)
    __rlshift__ = derive.reflected(table.LEFT_SHIFT)
    __ilshift__ = derive.operator(table.LEFT_SHIFT, update)
    __rshift__ = derive.operator(table.RIGHT_SHIFT)
    __rrshift__ = derive.reflected(table.RIGHT_SHIFT)
    __irshift__ = derive.operator(table.RIGHT_SHIFT, update)
    __pow__, __ipow__ = binary.pow_operator, binary.pow_
    __rpow__ = derive.reflected(table.POW)

    # Reductions and scans
    all = reductions.all
    amax = reductions.amax
    amin = reductions.amin
    any = reductions.any
    argmax = reductions.argmax
    argmin = reductions.argmin
    count_nonzero = reductions.count_nonzero
    max = reductions.max
    mean = reductions.mean
    min = reductions.min
    prod = reductions.prod
    sum = reductions.sum
    logsumexp = statistics.logsumexp
    norm = statistics.norm
    std = statistics.std
    var = statistics.var
    cumprod, cumprod_ = scans.cumprod, scans.cumprod_
    cumsum, cumsum_ = scans.cumsum, scans.cumsum_
    log_softmax = scans.log_softmax
    softmax = scans.softmax

    # Masks and indices
    argwhere = masking.argwhere
    masked_fill, masked_fill_ = masking.masked_fill, masking.masked_fill_
    masked_scatter, masked_scatter_ = masking.masked_scatter, masking.masked_scatter_
    masked_select = masking.masked_select
    nonzero = masking.nonzero
    index_put, index_put_ = picking.index_put, picking.index_put_
    take = picking.take
    take_along_dim = picking.take_along_dim
    index_add, index_add_ = scattering.index_add, scattering.index_add_
    index_copy, index_copy_ = scattering.index_copy, scattering.index_copy_
    index_fill, index_fill_ = scattering.index_fill, scattering.index_fill_
    scatter, scatter_ = scattering.scatter, scattering.scatter_
    scatter_add, scatter_add_ = scattering.scatter_add, scattering.scatter_add_

    # Order
    argsort = sorting.argsort
    median = sorting.median
    sort = sorting.sort
    topk = sorting.topk
    unique = sorting.unique
    bincount = searching.bincount

    # Algebra
    addmm, addmm_ = products.addmm, products.addmm_
    bmm = products.bmm
    dot = products.dot
    matmul = products.matmul
    mm = products.mm
    mv = products.mv
    outer = products.outer
    __matmul__, __rmatmul__ = products.matmul_operator, products.reflected_matmul
    stft = fourier.stft

    # New tensors and random numbers
    new_empty = patterns.new_empty
    new_full = patterns.new_full
    new_ones = patterns.new_ones
    new_tensor = patterns.new_tensor
    new_zeros = patterns.new_zeros
    bernoulli, bernoulli_ = sampling.bernoulli, sampling.bernoulli_
    multinomial = sampling.multinomial
    normal_ = sampling.normal_
    uniform_ = sampling.uniform_


for _name, _member in vars(Methods).items():
    if _name not in ("__dict__", "__doc__", "__module__", "__weakref__"):
        setattr(Tensor, _name, _member)
hooks.await_einops()

"""Every method of Tensor.

The functions are written above the class, once, and attached to it here. Type checkers and editors
see `Methods` as the base class of Tensor.
"""

from ._core import dtypes
from ._ops import (
    arithmetic,
    classic,
    conversion,
    copying,
    cuda_interface,
    derive,
    gathering,
    host,
    indexing,
    inspection,
    pickling,
    printing,
    splitting,
    ufuncs,
    views,
)
from ._ops.engine import update
from ._plan import table
from ._tensor import Tensor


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

    # Arithmetic
    __pos__ = arithmetic.positive
    neg = __neg__ = arithmetic.neg
    neg_ = arithmetic.neg_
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


for _name, _member in vars(Methods).items():
    if _name not in ("__dict__", "__doc__", "__module__", "__weakref__"):
        setattr(Tensor, _name, _member)

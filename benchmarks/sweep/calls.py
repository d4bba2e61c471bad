"""The calls, by family. A star marks the everyday ones; `operands.py` explains the names.

An elementwise `Op` gets its call from its declaration. Any other op needs a line here, or a reason
in `UNTIMED`. Where ties or signs leave part of a result open, a call takes the part that is not.
"""

import ast
from typing import NamedTuple

import numbatensor
from numbatensor._core.dtypes import dtype
from numbatensor._ops import load_all
from numbatensor._ops.declaration import DECLARATIONS
from numbatensor._scalar.op import Op

VIEWS, DECOMPOSITIONS = "views", "decompositions"
_WRITTEN = {
    "creation and random numbers": """
        *torch.zeros(shape); *torch.ones_like(x); *torch.full(shape, 2.5); *torch.arange(count)
        *torch.linspace(0, 1, count); *torch.rand(shape); *torch.randn(shape)
        *torch.randint(0, 1000, shape); *torch.randperm(count)
        torch.ones(shape); torch.zeros_like(x); torch.full_like(x, 2.5); torch.eye(side)
        x.new_zeros(shape); x.new_ones(shape); x.new_full(shape, 2.5); torch.logspace(0, 1, count)
        torch.arange(0, count / 2, 0.5); torch.rand_like(x); torch.randn_like(x)
        torch.randint_like(x, 1000); z.uniform_(-1, 1); z.normal_(); torch.normal(x, p)
        z.log_normal_(0, 0.25); z.exponential_(); z.random_(1000); z.bernoulli_(0.3); p.bernoulli()
        p.multinomial(1); torch.hann_window(count); torch.hamming_window(count)
        torch.blackman_window(count); torch.bartlett_window(count); torch.kaiser_window(count)
        z.geometric_(0.3); torch.poisson(levels)
        torch.fft.fftfreq(count); torch.fft.rfftfreq(count)
        torch.tril_indices(side, side); torch.triu_indices(side, side)
    """,
    "sorting and searching": """
        *x.sort(-1); *flat.argsort(stable=True); *x.topk(min(5, columns)).values; *flat.median()
        *x.median(-1).values; *torch.searchsorted(edges, x); *labels.bincount(); *labels.unique()
        flat.sort().values; x.argsort(dim=-1, stable=True); x.msort(); flat.topk(100).values
        x.kthvalue(2).values; x.nanmedian(-1).values; levels.mode().values; x.quantile(0.3, -1)
        x.nanquantile(0.3, -1); levels.unique(return_inverse=True, return_counts=True)
        labels.unique_consecutive(); torch.bucketize(x, edges); torch.isin(labels, column_picks)
        levels.histc(128, -0.5, 127.5); levels.histogram(128, range=(-0.5, 127.5))
    """,
    "products and FFT": """
        *x @ weight.T; *x @ row; *a.bmm(b); *torch.einsum('bij,bij->bi', cube, other_cube)
        *halves.view(torch.bfloat16) @ half_weight.view(torch.bfloat16).T; *torch.fft.rfft(x)
        *F.linear(x, weight, bias)
        square.mm(square); a.matmul(b.mT); x.mv(row); flat.dot(other_flat); flat.vdot(other_flat)
        torch.linalg.vecdot(x, y); x.inner(weight); torch.tensordot(cube, weight, ([2], [1]))
        column.outer(row); column.kron(row); square.trace(); triples.cross(triples.flip(0), 1)
        bias.addmm(x, weight.T); column.addmv(x, row); a.baddbmm(a, b); x.addr(column, row)
        torch.linalg.multi_dot([x, weight.T, weight]); torch.einsum('bij,bjk->bik', a, b)
        F.scaled_dot_product_attention(a, b, b, is_causal=True); F.grouped_mm(experts, experts)
        F.bilinear(triples, triples, triples[:9].view(3, 3, 3))
        torch.cdist(x, weight); x.T.cov(); x.T.corrcoef(); regular.matrix_power(3)
        torch.fft.fft(waves); torch.fft.ifft(waves); torch.fft.irfft(waves); torch.fft.fft2(image)
        torch.fft.ifft2(image); torch.fft.rfft2(image); torch.fft.irfft2(waves)
        torch.fft.fftn(cube); torch.fft.ifftn(cube); torch.fft.rfftn(cube); torch.fft.irfftn(waves)
        torch.fft.hfft(waves); torch.fft.ihfft(x); torch.fft.hfftn(waves); torch.fft.ihfftn(cube)
        a[0].addbmm(a, b)
        flat.stft(128, 64, window=window, return_complex=True)
        frames.istft(128, 64, window=window)
    """,
    DECOMPOSITIONS: """
        torch.linalg.svd(a).S; torch.linalg.svdvals(a); torch.linalg.eigh(positive).eigenvalues
        torch.linalg.eigvalsh(positive); torch.linalg.eig(regular).eigenvalues.sum(-1)
        torch.linalg.eigvals(regular).sum(-1); torch.linalg.qr(regular).R.abs()
        torch.linalg.cholesky(positive); torch.linalg.solve(regular, b); torch.linalg.inv(regular)
        torch.linalg.solve_triangular(lower, b, upper=False); torch.linalg.det(regular)
        torch.linalg.slogdet(regular); regular.logdet(); torch.linalg.matrix_rank(regular)
        torch.linalg.pinv(regular); torch.linalg.lstsq(regular, b).solution; regular.matrix_exp()
        b.cholesky_solve(lower); lower.cholesky_inverse(); torch.linalg.lu_factor(regular).LU
        torch.linalg.lu_solve(regular, pivots, b); torch.linalg.lu(regular); regular.geqrf()
        torch.linalg.householder_product(lower, a[..., 0] / 8); torch.linalg.cond(regular)
        torch.ormqr(lower, a[..., 0] / 8, b)
    """,
    "interpolate and filters": """
        *F.interpolate(image, scale_factor=2)
        *F.interpolate(image, scale_factor=0.6, mode='bilinear')
        *F.interpolate(image, scale_factor=0.4, mode='bilinear', antialias=True)
        *F.interpolate(image, scale_factor=0.6, mode='bicubic')
        F.avg_pool1d(signal, 2); F.avg_pool2d(image, 2); F.avg_pool3d(volume, 2)
        F.max_pool1d(signal, 2); F.max_pool2d(image, 3, 2, 1); F.max_pool3d(volume, 2)
        F.adaptive_avg_pool1d(signal, 7); F.adaptive_avg_pool2d(image, 7)
        F.adaptive_avg_pool3d(volume, 2); F.adaptive_max_pool1d(signal, 7)
        F.adaptive_max_pool2d(image, 7); F.adaptive_max_pool3d(volume, 2)
        F.lp_pool1d(signal, 2, 2); F.lp_pool2d(image, 2, 2); F.lp_pool3d(volume, 2, 2)
        F.max_unpool1d(*F.max_pool1d_with_indices(signal, 2), 2)
        F.max_unpool2d(*F.max_pool2d_with_indices(image, 2), 2)
        F.max_unpool3d(*F.max_pool3d_with_indices(volume, 2), 2, 2, 0, volume.shape)
        torch.conv1d(signal, filters1); torch.conv2d(image, filters2, padding=1)
        torch.conv2d(image, depthwise, groups=channels); torch.conv3d(volume, filters3)
        torch.conv_transpose1d(signal, filters1); torch.conv_transpose2d(image, filters2)
        torch.conv_transpose3d(volume, filters3); F.unfold(image, 2, stride=2)
        F.fold(patches, (height, width), 2, stride=2)
        F.grid_sample(image, grid, align_corners=False)
        F.affine_grid(affine, (len(affine), 1, height, width), align_corners=False)
    """,
    "elementwise": """
        *x + y; *x * 2; *x / p; *x - row; *x + turned.T; *x > y; *x**2; *x.exp(); *p.log()
        *x.tanh(); *x.sigmoid(); *p.sqrt(); *x.clamp(-1, 1); *torch.where(mask, x, y); *F.gelu(x)
        *x.half()
        x.add(y, alpha=2); x.sub(y); x.div(p, rounding_mode='floor'); torch.rsub(x, 1); p.pow(q)
        p.float_power(2.5); x.ldexp(j); x.sgn(); x.heaviside(y); x.nextafter(y); x.lerp(y, 0.3)
        x.addcmul(y, p); x.addcdiv(y, p); x.round(); x.clamp_min(0); x.clamp_max(0); x.nan_to_num()
        x.frexp(); x.isreal(); x.isclose(y); p.logit(); torch.complex(x, y); torch.polar(p, x)
        waves.conj_physical(); F.relu(x); F.silu(x); F.leaky_relu(x); F.softplus(x); F.logsigmoid(x)
        F.relu6(x); F.hardtanh(x); F.hardsigmoid(x); F.hardswish(x); F.mish(x); F.elu(x); F.celu(x)
        F.selu(x); F.prelu(x, row); F.rrelu(x); F.threshold(x, 0.5, 2); F.glu(image); F.softsign(x)
        F.hardshrink(x); F.softshrink(x); F.tanhshrink(x)
        x.to(torch.float64); z.add_(y); x.diff(); torch.gradient(x, dim=-1); p.digamma()
        p.polygamma(1); p.polygamma(2); above_one.mvlgamma(2); p.igamma(q); p.igammac(q)
    """,
    "movement": """
        *x.clone(); *x.T.contiguous(); *cube.permute(2, 0, 1).contiguous(); *torch.cat([x, y], -1)
        *torch.stack([x, y]); *x.flip(-1); *x.roll(1, -1); *x.repeat(2, 1); *F.pad(cube, (1, 2))
        *F.pad(cube, (2, 2), 'reflect'); *cube.tril()
        F.pad(image, (1, 1, 1, 1), 'replicate'); F.pad(cube, (2, 2), 'circular'); x.triu()
        torch.vstack([x, y]); torch.hstack([x, y]); torch.dstack([x, y])
        torch.column_stack([x, column]); x.narrow_copy(1, 1, columns - 1); z.copy_(x); z.fill_(2)
        z.zero_(); x.select_scatter(row, 0, 1); x.slice_scatter(y[::2], 0, step=2)
        square.diagonal_scatter(line); z.fill_diagonal_(0); line.diag_embed(); line.diagflat()
        line.diag(); torch.block_diag(x, y); x.flipud(); x.fliplr(); x.rot90(); x.tile((1, 2))
        x.repeat_interleave(2, -1); torch.fft.fftshift(x); torch.fft.ifftshift(x)
        F.pixel_unshuffle(image, 2); F.pixel_shuffle(patches[..., None].mT, 2)
        F.channel_shuffle(patches, 2)
        torch.t_copy(x); square.as_strided_scatter(line, (side,), (side,)); torch.vander(flat, 3)
        torch.cartesian_prod(column, row); torch.combinations(line)
        torch.nn.utils.rnn.pad_sequence([x, y[1:]], batch_first=True)
    """,
    "reductions and scans": """
        *x.sum(); *x.sum(-1); *x.mean(0); *cube.amax(1); *x.argmax(-1); *x.var(-1); *x.norm(dim=-1)
        *x.cumsum(-1); *x.softmax(-1); *cube.softmax(1)
        *F.layer_norm(x, (columns,), row, other_row)
        F.rms_norm(x, (columns,), row); F.batch_norm(image, means, variances, means, means)
        F.batch_norm(image, None, None, training=True); F.group_norm(image, 1, means, means)
        F.instance_norm(image); F.local_response_norm(image, 3); F.softmin(x, -1)
        torch.norm_except_dim(x)
        x.nansum(-1); x.nanmean(-1); near_one.prod(-1); x.amin(-1); x.aminmax(dim=-1); mask.any(-1)
        mask.all(0); x.count_nonzero(-1); x.argmin(0); x.max(-1); x.min(); x.sum_to_size(1, columns)
        x.std(0); torch.var_mean(x, -1); torch.std_mean(x); x.logsumexp(-1); x.dist(y)
        torch.linalg.vector_norm(x, 1, -1); torch.linalg.matrix_norm(cube); torch.linalg.norm(x)
        x.renorm(2, 0, 1); x.equal(x); x.allclose(y); torch.trapezoid(x); flat.cumsum(0)
        cube.cumsum(1); near_one.cumprod(-1); x.cummax(-1); x.cummin(0); x.logcumsumexp(-1)
        torch.cumulative_trapezoid(x)
        x.log_softmax(-1); F.normalize(x); F.cosine_similarity(x, y); F.pairwise_distance(x, y)
        F.mse_loss(x, y); F.l1_loss(x, y); F.kl_div(x, p, reduction="sum")
        F.binary_cross_entropy_with_logits(x, p); F.cross_entropy(x, p)
        F.nll_loss(x, classes); F.binary_cross_entropy(p, q); F.smooth_l1_loss(x, y)
        F.huber_loss(x, y); F.poisson_nll_loss(x, p); F.gaussian_nll_loss(x, y, p)
        F.margin_ranking_loss(x, y, p); F.hinge_embedding_loss(p, y.sign())
        F.cosine_embedding_loss(x, y, column.sign()); F.soft_margin_loss(x, y.sign())
        F.multilabel_soft_margin_loss(x, p); F.multi_margin_loss(x, classes)
        F.triplet_margin_loss(x, y, p); F.pdist(weight)
    """,
    "indexing": """
        *x[picks]; *x[mask]; *x.index_select(1, column_picks); *x.gather(1, places)
        *x.scatter(1, shuffles, y); *x.scatter_add(1, places, y); *x.masked_fill(mask, 0)
        *mask.nonzero()
        mask.nonzero_static(size=rows)
        x.take(spots); x.take_along_dim(places, 1); x.masked_select(mask); x.masked_scatter(mask, y)
        mask.argwhere(); x.index_add(0, picks, y); x.index_copy(0, shuffle, y)
        x.index_fill(0, picks, 0); x.put(spots, y, True); x.scatter_reduce(1, places, y, 'amax')
        x.index_reduce(0, picks, y, 'amax'); x.index_put((shuffle,), y)
        z.__setitem__(mask, 0) or z; F.embedding(picks, x); F.one_hot(classes, columns)
        torch.unravel_index(spots, shape); F.embedding_bag(picks.view(len(cube), -1), x)
    """,
    VIEWS: """
        x.view(-1); x.reshape(columns, -1); x.view_as(y); x.reshape_as(y); x.flatten(); x.ravel()
        x.unflatten(0, (batch, middle)); x.transpose(0, 1); x.swapaxes(0, 1); x.t(); cube.mT
        cube.movedim(0, 2); x.unsqueeze(0); x.squeeze(); row.broadcast_to(shape); row.expand(shape)
        row.expand_as(x); x.narrow(1, 1, 2); x.select(1, 1); x.diagonal(); x.unfold(1, 2, 1)
        x.as_strided((2, 2), (1, 2)); x.detach(); x.data; x.H; cube.mH; cube.adjoint(); x.conj()
        waves.real; waves.imag; torch.view_as_real(waves); torch.atleast_1d(x); torch.atleast_2d(x)
        torch.view_as_complex(grid); torch.atleast_3d(x); torch.broadcast_tensors(x, row)
        torch.meshgrid(column, row, indexing='ij'); x.split(rows // 2); x.chunk(2)
        x.split_with_sizes([1, rows - 1]); x.tensor_split(2); x.vsplit([1]); x.hsplit([1])
        cube.dsplit([1]); triples.unbind(1); x.positive(); x.resolve_conj()
    """,
}

UNTIMED = {
    "it is a query or a setting": """
        result_type broadcast_shapes is_tensor is_floating_point is_complex is_signed get_device
        pin_memory record_stream
        is_pinned is_shared is_inference is_neg is_conj is_same_size is_mkldnn is_xla is_xpu is_mps
        is_nested is_quantized is_sparse is_leaf grad_fn numel dim element_size size stride
        storage_offset data_ptr dim_order is_contiguous is_set_to layout_info untyped_storage
        storage storage_type is_storage typename is_autocast_cpu_enabled is_autocast_cache_enabled
        get_autocast_dtype get_autocast_cpu_dtype get_autocast_gpu_dtype sparse_dim dense_dim
        is_coalesced indices
        __len__ set_printoptions set_default_tensor_type is_grad_enabled is_autocast_enabled
        are_deterministic_algorithms_enabled use_deterministic_algorithms is_inference_mode_enabled
        is_deterministic_algorithms_warn_only_enabled is_sparse_csr is_ipu is_maia is_mtia is_vulkan
        retains_grad volatile output_nr grad_dtype __sizeof__ __getstate__
    """,
    "it serves training, and is made of ops that are timed": """
        F.dropout F.dropout1d F.dropout2d F.dropout3d F.alpha_dropout F.feature_alpha_dropout
        dropout feature_dropout alpha_dropout feature_alpha_dropout F.gumbel_softmax F.ctc_loss
        F.fractional_max_pool2d F.fractional_max_pool3d F.multilabel_margin_loss embedding_renorm
    """,
    "it is another path to an op that is timed": """
        special.softmax special.log_softmax special.round special.logsumexp special.digamma
        special.polygamma special.multigammaln special.gammainc special.gammaincc fft.hfft2
        fft.ihfft2 linalg.vander linalg.tensorinv linalg.tensorsolve lu lu_unpack qr orgqr
        triangular_solve chain_matmul svd_lowrank pca_lowrank range unsafe_split
    """,
    "it is a view and then a copy, which are timed": """
        alias_copy as_strided_copy diagonal_copy expand_copy permute_copy select_copy slice_copy
        split_copy split_with_sizes_copy squeeze_copy transpose_copy unbind_copy unfold_copy
        unsqueeze_copy view_copy view_as_complex_copy view_as_real_copy
    """,
    "its draws have no mean by which to check them": "cauchy",
    "it is a loop in Python over each matrix's columns, which the manual says is slow": """
        linalg.ldl_factor linalg.ldl_factor_ex linalg.ldl_solve
    """,
    "it computes no elements": """
        empty_permuted
        empty empty_like empty_strided new_empty new_empty_strided new __new__ resize resize_as set
        cpu __delitem__ from_file
    """,
    "it is made once, of ops that are timed": """
        sparse_coo_tensor to_sparse to_sparse_coo to_dense coalesce share_memory
    """,
    "it converts to or from another library's objects, or Python's": """
        from_numpy tensor new_tensor as_tensor asarray frombuffer scalar_tensor numpy item tolist
        is_nonzero apply map map2
        cuda __iter__ __repr__ __format__ __bool__ __index__ __int__ __float__
        __complex__ __array__ __array_ufunc__ __reduce_ex__ __cuda_array_interface__ __dlpack__
        __dlpack_device__ _numba_type
    """,
    "it is a sequence layer, whose time is that of products and elementwise loops": """
        rnn_tanh rnn_relu lstm gru rnn_tanh_cell rnn_relu_cell lstm_cell gru_cell
        F.multi_head_attention_forward
    """,
    "it is another spelling of a call that is timed": """
        type type_as __copy__ __deepcopy__ __contains__ __reversed__ __rtruediv__ svd det slogdet
        inverse pinverse cholesky lu_solve cosine_similarity pairwise_distance special.logit
        F.softmax F.log_softmax linalg.matmul linalg.cross linalg.diagonal linalg.matrix_exp
        F.adaptive_max_pool1d_with_indices F.adaptive_max_pool2d_with_indices
        F.adaptive_max_pool3d_with_indices F.fractional_max_pool2d_with_indices
        F.fractional_max_pool3d_with_indices F.upsample F.upsample_nearest F.upsample_bilinear
        F.conv_tbc F.linear_cross_entropy F.triplet_margin_with_distance_loss adaptive_avg_pool1d
        adaptive_max_pool1d avg_pool1d max_pool1d max_pool2d max_pool3d max_pool1d_with_indices
        batch_norm instance_norm group_norm layer_norm rms_norm celu selu prelu rrelu threshold
        hardshrink bilinear embedding convolution conv_tbc constant_pad_nd channel_shuffle pdist
        pixel_shuffle pixel_unshuffle binary_cross_entropy_with_logits kl_div ctc_loss
        poisson_nll_loss cosine_embedding_loss hinge_embedding_loss margin_ranking_loss
        triplet_margin_loss
        linalg.matrix_power linalg.solve_ex linalg.inv_ex linalg.cholesky_ex linalg.lu_factor_ex
    """,
}
_DOMAINS = {
    "p": "sqrt rsqrt log log2 log10 log1p asin acos atanh erfinv lgamma ndtri entr",
    "above_one, above_one": "zeta",
    "above_one": "acosh",
    "x, p": "xlogy xlog1py remainder fmod floor_divide true_divide",
    "mask": "logical_not",
    "mask, other_mask": "logical_and logical_or logical_xor",
}
_MODULES = "torch.fft", "torch.linalg", "torch.special", "torch.nn.utils.rnn"
_RANDOM = {"rand", "randn", "randint", "randperm", "rand_like", "randn_like", "randint_like"}
_RANDOM |= {"uniform", "normal", "log_normal", "exponential", "random", "bernoulli", "multinomial"}
_RANDOM |= {"geometric", "poisson"}


def _plain(name):
    """An op and its in-place form share a kernel, and so a name here."""
    return name if name.endswith("__") else name.removesuffix("_")


class Call(NamedTuple):
    family: str
    source: str
    everyday: bool = False

    @property
    def ops(self):
        """The names that it uses, such as `sum`, `fft.rfft` and `F.pad`."""
        found = set()
        for node in ast.walk(ast.parse(self.source)):
            if isinstance(node, ast.Subscript):
                found.add("__getitem__")
            elif isinstance(node, ast.Attribute):
                owner = ast.unparse(node.value)
                is_module = owner == "F" or owner in _MODULES
                found.add(f"{owner.removeprefix('torch.')}." * is_module + _plain(node.attr))
        return found

    @property
    def is_random(self):
        return bool(self.ops & _RANDOM)


def declared():
    """Each op's name and what implements it. An elementwise `Op` comes once, under its first."""
    seen = set()
    load_all()
    for target, _, forms in DECLARATIONS:
        name = forms.get("name") or (target.name if isinstance(target, Op) else target.__name__)
        if target not in seen:
            namespace = forms.get("namespace", "").replace("nn.functional", "F")
            yield f"{namespace}." * bool(namespace) + _plain(name), target
        if isinstance(target, Op):
            seen.add(target)


def _from_declaration(name, target):
    if isinstance(target, dtype):
        return f"{'i' if target is numbatensor.float32 else 'levels'}.{name}()"
    usual = "xy" if numbatensor.float32 in target.dtypes else "ij"
    special = (given for given, names in _DOMAINS.items() if target.name in names.split())
    operands = next(special, ", ".join(usual[: target.arity]))
    return f"{'' if name.startswith('F.') else 'torch.'}{name}({operands})"


def _calls():
    calls = [
        Call(family, source.lstrip("*"), source.startswith("*"))
        for family, text in _WRITTEN.items()
        for line in text.strip().splitlines()
        for source in line.strip().split("; ")
    ]
    written = {name for call in calls for name in call.ops}
    return calls + [
        Call("elementwise", _from_declaration(name, target))
        for name, target in declared()
        if isinstance(target, Op | dtype) and name not in written
    ]


CALLS = _calls()

"""Each layer hands its settings and its tensors to its function."""

import pickle

import pytest

import numbatensor as nt
from numbatensor import nn
from numbatensor.nn import functional as F


def assert_equal(found, expected):
    nt.testing.assert_close(found, expected, rtol=0, atol=0, equal_nan=True)


def check(layer, function, *inputs):
    """The layer, and a pickled copy, give what the function does with one seed."""
    nt.manual_seed(0)
    expected = function(*inputs)
    for each in layer, pickle.loads(pickle.dumps(layer)):
        nt.manual_seed(0)
        assert_equal(each(*inputs), expected)


def batch(dims):
    nt.manual_seed(1)
    return nt.randn(2, 4, *[4] * dims) * 3


def pick(owner, name, dims):
    return getattr(owner, f"{name}{dims}d")


@pytest.mark.parametrize(
    ("name", "function", "settings"),
    [
        ("CELU", F.celu, [2]), ("ELU", F.elu, [2]), ("GELU", F.gelu, ["tanh"]), ("GLU", F.glu, [1]),
        ("Hardshrink", F.hardshrink, [1]), ("Softshrink", F.softshrink, [1]),
        ("Hardsigmoid", F.hardsigmoid, []), ("Hardswish", F.hardswish, []), ("Mish", F.mish, []),
        ("Hardtanh", F.hardtanh, [-2, 3]), ("LeakyReLU", F.leaky_relu, [0.5]), ("SELU", F.selu, []),
        ("LogSigmoid", F.logsigmoid, []), ("ReLU", F.relu, []), ("ReLU6", F.relu6, []),
        ("SiLU", F.silu, []), ("Sigmoid", F.sigmoid, []), ("Softsign", F.softsign, []),
        ("Softmax", F.softmax, [0]), ("Softmin", F.softmin, [0]), ("Tanh", F.tanh, []),
        ("LogSoftmax", F.log_softmax, [0]), ("Softplus", F.softplus, [2, 3]),
        ("Tanhshrink", F.tanhshrink, []), ("Threshold", F.threshold, [1, 9]),
        ("Softmax2d", lambda x: x.softmax(1), []), ("Identity", lambda x, _: x, [3]),
        ("RReLU", lambda x, *limits: F.rrelu(x, *limits, True), [0.1, 0.9]),
        ("PReLU", lambda x, count, slope: F.leaky_relu(x, slope), [4, 0.5]),
        ("Dropout", F.dropout, [0.25]),
        ("AlphaDropout", lambda x, p: F.alpha_dropout(x, p, True), [0.25]),
        ("FeatureAlphaDropout", lambda x, p: F.feature_alpha_dropout(x, p, True), [0.25]),
        ("LayerNorm", F.layer_norm, [(4, 4)]), ("RMSNorm", F.rms_norm, [(4,)]),
        ("GroupNorm", lambda x, groups, _: F.group_norm(x, groups), [2, 4]),
        ("LocalResponseNorm", F.local_response_norm, [3, 0.5, 2, 3]),
        ("PixelShuffle", F.pixel_shuffle, [2]), ("PixelUnshuffle", F.pixel_unshuffle, [2]),
        ("ChannelShuffle", F.channel_shuffle, [2]), ("Unfold", F.unfold, [2, 1, 1, 3]),
        ("Flatten", nt.flatten, [0, 2]), ("Unflatten", nt.unflatten, [1, (2, -1)]),
        ("Upsample", F.interpolate, [None, 1.5, "bilinear", True]),
        ("UpsamplingNearest2d", F.upsample_nearest, [5]),
        ("UpsamplingBilinear2d", F.upsample_bilinear, [5]),
    ],
)  # fmt: skip
def test_layers_of_one_input(name, function, settings):
    check(getattr(nn, name)(*settings), lambda x: function(x, *settings), batch(2))


def test_fold_and_distances():
    x = batch(1)
    check(nn.Fold(3, 2), lambda x: F.fold(x, 3, 2), x)
    check(nn.CosineSimilarity(2), lambda a, b: F.cosine_similarity(a, b, 2), x, x + 1)
    check(nn.PairwiseDistance(1), lambda a, b: F.pairwise_distance(a, b, 1), x, x + 1)


def test_the_first_channel_is_in_every_window_of_the_old_response_norm():
    x = nt.tensor([1.0, 2, 3, 4]).view(1, 4, 1, 1)
    assert_equal(nn.CrossMapLRN2d(3, 3, 1, 0)(x), x / nt.tensor([5, 14, 30, 26]).view_as(x))


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_pools_and_dropouts(dims):
    x = batch(dims)
    for name, function, settings in [
        ("MaxPool", "max_pool", [3, 2, 1, 1]),
        ("AvgPool", "avg_pool", [3, 2, 1, True, False]),
        ("LPPool", "lp_pool", [2, 3, 2, True]),
        ("AdaptiveMaxPool", "adaptive_max_pool", [3, True]),
        ("AdaptiveAvgPool", "adaptive_avg_pool", [3]),
        ("Dropout", "dropout", [0.25]),
        *[("FractionalMaxPool", "fractional_max_pool", [2, None, 0.75])] * (dims > 1),
    ]:
        layer, function = pick(nn, name, dims)(*settings), pick(F, function, dims)
        check(layer, lambda x, function=function, settings=settings: function(x, *settings), x)
    found = pick(nn, "MaxPool", dims)(2, return_indices=True)(x)
    check(pick(nn, "MaxUnpool", dims)(2), lambda *x: pick(F, "max_unpool", dims)(*x, 2), *found)


@pytest.mark.parametrize("dims", [1, 2, 3])
@pytest.mark.parametrize(
    ("name", "mode", "value"),
    [
        ("Zero", "constant", []),
        ("Constant", "constant", [7.0]),
        ("Reflection", "reflect", []),
        ("Replication", "replicate", []),
        ("Circular", "circular", []),
    ],
)
def test_pads(dims, name, mode, value):
    layer = pick(nn, f"{name}Pad", dims)(2, *value)
    check(layer, lambda x: F.pad(x, (2, 2) * dims, mode, *value), batch(dims))


def test_linear_layers():
    x, linear, bilinear = batch(1), nn.Linear(4, 3), nn.Bilinear(4, 4, 3, bias=False)
    check(linear, lambda x: F.linear(x, linear.weight, linear.bias), x)
    check(bilinear, lambda a, b: F.bilinear(a, b, bilinear.weight), x, x + 1)
    assert repr(linear) == "Linear(in_features=4, out_features=3, bias=True)"
    nt.manual_seed(0)
    assert nn.Linear(2, 1).weight[0].tolist() == pytest.approx([-0.005294, 0.379323], abs=1e-6)


def test_embeddings():
    index, table = nt.tensor([[0, 3], [2, 2]]), nn.Embedding(4, 3, padding_idx=-1)
    assert table.weight[3].tolist() == [0, 0, 0]
    assert repr(table) == "Embedding(4, 3, padding_idx=3)"
    check(table, lambda index: table.weight[index], index)
    bags = nn.EmbeddingBag.from_pretrained(table.weight, mode="sum")
    check(bags, lambda index: table.weight[index].sum(1), index)
    shared = nn.Embedding.from_pretrained(table.weight).weight
    assert shared.data_ptr() == table.weight.data_ptr() and not shared.requires_grad


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_convolutions(dims):
    x, convolve, transpose = batch(dims), pick(F, "conv", dims), pick(F, "conv_transpose", dims)
    plain = pick(nn, "Conv", dims)(4, 2, 2, 2, 1, 2, groups=2)
    check(plain, lambda x: convolve(x, plain.weight, plain.bias, 2, 1, 2, 2), x)
    same = pick(nn, "Conv", dims)(4, 2, 2, padding="same", bias=False, padding_mode="reflect")
    check(same, lambda x: convolve(F.pad(x, (0, 1) * dims, "reflect"), same.weight), x)
    up = pick(nn, "ConvTranspose", dims)(4, 2, 3, 2, 1)
    check(up, lambda x, size: transpose(x, up.weight, up.bias, 2, 1, 1), x, [8] * dims)
    with pytest.raises(ValueError, match=r"output_size must be from \[7.* to \[8"):
        up(x, [9] * dims)


@pytest.mark.parametrize("dims", [1, 2, 3])
@pytest.mark.parametrize("name", ["BatchNorm", "InstanceNorm"])
def test_norms_learn_their_statistics_in_training_mode_and_then_use_them(dims, name):
    x, norm = batch(dims), pick(nn, name, dims)(4, momentum=1.0, track_running_stats=True)
    others = 0, *range(2, x.ndim)
    nt.testing.assert_close(norm(x).mean(others), nt.zeros(4))
    nt.testing.assert_close(norm.running_mean, x.mean(others))
    check(norm.eval(), lambda x: F.batch_norm(x, norm.running_mean, norm.running_var), x + 1)
    with pytest.raises(ValueError, match=f"{name}{dims}d.*got 1D input"):
        norm(x.flatten())


def test_without_a_momentum_every_batch_has_an_equal_share():
    norm = nn.BatchNorm1d(1, momentum=None)
    for mean in 1.0, 2.0, 6.0:
        norm(nt.tensor([[mean - 1], [mean + 1]]))
    assert norm.running_mean.item() == pytest.approx(3) and norm.num_batches_tracked == 3


def test_old_state_may_lack_the_count_of_batches():
    norm = nn.BatchNorm2d(2)
    state = norm.state_dict()
    del state["num_batches_tracked"]
    assert norm.load_state_dict(state, strict=False).missing_keys == ["num_batches_tracked"]
    assert norm.load_state_dict(dict(state)).missing_keys == []


def test_converting_to_sync_batch_norm_shares_the_tensors():
    norm = nn.BatchNorm2d(4).eval()
    (converted,) = nn.SyncBatchNorm.convert_sync_batchnorm(nn.Sequential(norm))
    assert type(converted) is nn.SyncBatchNorm and converted.running_var is norm.running_var
    check(converted, norm, batch(2))


@pytest.mark.parametrize(
    ("name", "dims", "settings", "options"),
    [
        ("Linear", 1, [3], {}),
        *[(f"Conv{kind}{n}d", n, [2, 3], {}) for kind in ("", "Transpose") for n in (1, 2, 3)],
        *[
            (f"{kind}Norm{n}d", n, [], {"affine": True, "track_running_stats": True})
            for kind in ("Batch", "Instance")
            for n in (1, 2, 3)
        ],
    ],
)
def test_a_lazy_layer_becomes_the_plain_one(name, dims, settings, options):
    x, lazy = batch(dims), getattr(nn, f"Lazy{name}")(*settings)
    nt.manual_seed(0)
    plain = getattr(nn, name)(4, *settings, **options)
    loaded = getattr(nn, f"Lazy{name}")(*settings)
    loaded.load_state_dict(plain.state_dict())
    nt.manual_seed(0)
    for each in lazy, loaded:
        assert_equal(each(x), plain(x))
        assert type(each) is type(plain) and repr(each) == repr(plain)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: nn.Conv2d(3, 4, 1, groups=2), "groups must be positive and divide"),
        (lambda: nn.Conv1d(1, 1, 3, 2, "same"), "with a stride of 1"),
        (lambda: nn.Conv1d(1, 1, 3, padding_mode="wrap"), "padding_mode must be one of"),
        (lambda: nn.GroupNorm(2, 3), "must be divisible"),
        (lambda: nn.Dropout(1.5), "from 0 to 1"),
        (lambda: nn.FractionalMaxPool2d(2), "either output_size or output_ratio"),
    ],
)
def test_bad_settings(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_layers_run_on_the_meta_device():
    with nt.device("meta"):
        layers = nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.PReLU(4), nn.GroupNorm(2, 4)
        model = nn.Sequential(*layers, nn.Dropout2d(), nn.FractionalMaxPool2d(2, 3), nn.Flatten())
        scores = model(nt.empty(2, 3, 8, 8))
        classes = nt.empty(2, dtype=nt.int64)
        assert scores.shape == (2, 36) and nn.CrossEntropyLoss()(scores, classes).is_meta
        assert nn.EmbeddingBag(5, 3)(classes, classes[:1]).shape == (1, 3)


def test_a_prefix_is_removed_from_keys_and_metadata():
    state = nn.ModuleDict({"module": nn.Sequential(nn.PReLU())}).state_dict()
    nn.modules.utils.consume_prefix_in_state_dict_if_present(state, "module.")
    assert list(state) == ["0.weight"] and list(state._metadata) == ["", "0"]

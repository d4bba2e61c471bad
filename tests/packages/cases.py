"""A case is the source of one call into a package. The same text runs on either library."""

# fmt: off

from typing import NamedTuple


class Case(NamedTuple):
    package: str
    area: str
    setup: str
    """Statements that the cases of an area share."""
    call: str
    """An expression. What stands before ` @@ ` is made once, and called on what follows."""


COMMON = """
import numpy as np, torch
from PIL import Image

def noise(*shape, seed=0):
    return torch.from_numpy(np.random.default_rng(seed).random(shape, np.float32))

def photo(height, width, seed=0):
    y, x = np.mgrid[:height, :width] / 23
    waves = np.stack([np.sin(x + seed) * np.cos(y / 2), np.sin((x + y) / 3), np.cos(x * y / 90)], -1)
    grain = np.random.default_rng(seed).normal(0, 12, waves.shape)
    return (128 + 100 * waves + grain).clip(0, 255).astype(np.uint8)

def boxes(count, seed=0):
    corner, size = noise(count, 2, seed=seed) * 480, noise(count, 2, seed=seed + 1) * 150 + 10
    return torch.cat([corner, corner + size], 1)

array = photo(480, 640)
picture = Image.fromarray(array)
u8 = torch.from_numpy(array).permute(2, 0, 1).contiguous()
f32 = u8.float() / 255
"""
CASES = []
ARRAY_API_CASES = []
"""These are compared and not timed: much of their time is the packages' own."""


def area(package, name, setup, calls, cases=CASES):
    for call in calls.strip().splitlines():
        cases.append(Case(package, name, setup, call.strip()))


_ON_EITHER = """
    T.Resize((224, 224), antialias=True) @@ {0}
    T.Resize(256, T.InterpolationMode.BICUBIC, antialias=True) @@ {0}
    T.RandomResizedCrop(224, antialias=True) @@ {0}
    T.RandomHorizontalFlip(1) @@ {0}
    T.Pad(16, padding_mode="reflect") @@ {0}
    T.Grayscale(3) @@ {0}
    T.ColorJitter(0.4, 0.4, 0.4, 0.1) @@ {0}
    T.GaussianBlur(9, 2.0) @@ {0}
    T.RandomRotation(30, T.InterpolationMode.BILINEAR) @@ {0}
    T.RandomPerspective(p=1) @@ {0}
    T.RandomAutocontrast(1) @@ {0}
    T.RandomAdjustSharpness(2, 1) @@ {0}
""".strip()
_TRANSFORMS = f"""
    {_ON_EITHER.format("u8")}
    {_ON_EITHER.format("f32")}
    T.RandomEqualize(1) @@ u8
    T.RandomPosterize(3, 1) @@ u8
    T.RandAugment(4) @@ u8
    T.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]) @@ f32
    T.RandomErasing(1) @@ f32
    T.ConvertImageDtype(torch.float32) @@ u8
    T.Compose([T.PILToTensor(), T.Resize(256, antialias=True), T.CenterCrop(224), T.ConvertImageDtype(torch.float32), T.Normalize([0.5], [0.25])]) @@ picture
"""
area("torchvision", "transforms v1", "import torchvision.transforms as T", _TRANSFORMS + "T.ToTensor() @@ picture")
area("torchvision", "transforms v2", "import torchvision.transforms.v2 as T", _TRANSFORMS + """\
    T.MixUp(num_classes=10) @@ noise(16, 3, 128, 128), torch.arange(16) % 10
    T.CutMix(num_classes=10) @@ noise(16, 3, 128, 128), torch.arange(16) % 10
    T.ElasticTransform(20.0, 3.0) @@ f32
    T.GaussianNoise() @@ f32
""")
area("torchvision", "tv_tensors", """
import torchvision.transforms.v2 as T
from torchvision import tv_tensors as tv
sample = {"image": tv.Image(u8), "boxes": tv.BoundingBoxes(boxes(40), format="XYXY", canvas_size=(480, 640)), "masks": tv.Mask(u8 > 128), "labels": torch.arange(40)}
""", """
    T.Compose([T.RandomHorizontalFlip(1), T.Resize((300, 300)), T.ToDtype(torch.float32, scale=True)]) @@ {"image": sample["image"], "boxes": sample["boxes"]}
    T.RandomAffine(20, (0.1, 0.1), (0.8, 1.2)) @@ sample
    T.Compose([T.RandomZoomOut(p=1), T.RandomIoUCrop(), T.SanitizeBoundingBoxes()]) @@ {k: v for k, v in sample.items() if k != "masks"}
    T.ConvertBoundingBoxFormat("CXCYWH") @@ sample
    T.ToImage() @@ array
    (sample["image"].clone(), sample["image"] + 1, sample["boxes"].to(torch.float64), sample["masks"][0])
""")
area("torchvision", "box ops", """
from torchvision import ops, utils
many, scores, labels = boxes(3000), noise(3000, seed=5), (noise(3000, seed=6) * 20).long()
""", """
    ops.nms @@ many, scores, 0.5
    ops.batched_nms @@ many, scores, labels, 0.5
    ops.batched_nms @@ many[:500], scores[:500], labels[:500], 0.5
    ops.box_iou @@ many[:500], many[500:1000]
    ops.generalized_box_iou @@ many[:500], many[500:1000]
    ops.complete_box_iou @@ many[:300], many[500:800]
    ops.box_convert @@ many, "xyxy", "cxcywh"
    ops.clip_boxes_to_image @@ many, (400, 500)
    ops.remove_small_boxes @@ many, 40
    ops.masks_to_boxes @@ u8 > 200
    utils.make_grid @@ noise(32, 3, 64, 64)
    utils.draw_segmentation_masks @@ u8, u8 > 200
""")
area("torchaudio", "resampling and filter banks", """
import torchaudio
from torchaudio import functional as F, transforms as T
wave = noise(2, 80_000) - 0.5 + torch.from_numpy(np.sin(np.arange(80_000, dtype=np.float32) / 9))
spectrum = T.Spectrogram(power=None)(wave)
power = spectrum.abs() ** 2
""", """
    T.Resample(44_100, 16_000) @@ wave
    T.Resample(48_000, 16_000) @@ wave
    F.resample @@ wave, 8_000, 16_000
    T.Spectrogram(512) @@ wave
    T.MelSpectrogram(16_000, n_mels=80) @@ wave
    T.MFCC(16_000, 13, melkwargs={"n_mels": 40}) @@ wave
    T.InverseSpectrogram() @@ spectrum
    T.AmplitudeToDB(top_db=80) @@ power
    T.ComputeDeltas() @@ power
    T.FrequencyMasking(30) @@ power
    T.MuLawEncoding() @@ wave / 2
    T.SpectralCentroid(16_000) @@ wave
    T.Fade(4000, 4000, "half_sine") @@ wave
    F.melscale_fbanks @@ 201, 0.0, 8000.0, 64, 16_000
    F.fftconvolve @@ wave, wave[:, :2000]
    F.preemphasis @@ wave
    F.lowpass_biquad @@ wave[:, :1000], 16_000, 2000
    lambda x: torchaudio.compliance.kaldi.fbank(x, num_mel_bins=80) @@ wave[:1] * 1000
""")
area("transformers", "image processors", """
import transformers as tr
pictures = [Image.fromarray(photo(480, 640, k)) for k in range(4)]
def run(processor):
    return lambda images: dict(processor(images, return_tensors="pt"))
""", """
    run(tr.CLIPImageProcessor()) @@ pictures
    run(tr.ViTImageProcessor()) @@ pictures
    run(tr.SiglipImageProcessor()) @@ pictures
    run(tr.ConvNextImageProcessor()) @@ pictures
    run(tr.BlipImageProcessor()) @@ pictures
    run(tr.DetrImageProcessor()) @@ pictures[:2]
    run(tr.SegformerImageProcessor()) @@ pictures
    run(tr.SamImageProcessor()) @@ pictures[:1]
    run(tr.DPTImageProcessor()) @@ pictures
    run(tr.Qwen2VLImageProcessor()) @@ pictures[:2]
    run(tr.LlavaNextImageProcessor()) @@ pictures[:1]
    run(tr.Owlv2ImageProcessor()) @@ pictures[:1]
""")
area("transformers", "post-processing and audio features", """
import transformers as tr
from types import SimpleNamespace as Output
sound = (noise(48_000) - 0.5).numpy()
""", """
    tr.DetrImageProcessor().post_process_object_detection @@ Output(logits=noise(4, 100, 92) * 12, pred_boxes=noise(4, 100, 4)), 0.12, [(480, 640)] * 4
    tr.RTDetrImageProcessor().post_process_object_detection @@ Output(logits=noise(4, 300, 80) * 8 - 7, pred_boxes=noise(4, 300, 4)), 0.5, [(480, 640)] * 4
    tr.SegformerImageProcessor().post_process_semantic_segmentation @@ Output(logits=noise(2, 19, 64, 64)), [(256, 256)] * 2
    tr.DPTImageProcessor().post_process_depth_estimation @@ Output(predicted_depth=noise(2, 192, 192)), [(480, 640)] * 2
    tr.SamImageProcessor().post_process_masks @@ [noise(1, 3, 256, 256) - 0.5], [(480, 640)], [(768, 1024)]
    lambda x, f=tr.WhisperFeatureExtractor(): dict(f(x, sampling_rate=16_000, return_tensors="pt")) @@ sound
    lambda x, f=tr.ASTFeatureExtractor(): dict(f(x, sampling_rate=16_000, return_tensors="pt")) @@ sound
""")
area("transformers", "logits processors", """
import transformers as tr
given = (noise(4, 64) * 50_257).long(), (noise(4, 50_257, seed=1) * 4) ** 2
""", """
    tr.TemperatureLogitsWarper(0.7) @@ *given,
    tr.TopKLogitsWarper(50) @@ *given,
    tr.TopPLogitsWarper(0.9) @@ *given,
    tr.MinPLogitsWarper(0.1) @@ *given,
    tr.TypicalLogitsWarper(0.9) @@ *given,
    tr.EtaLogitsWarper(0.001) @@ *given,
    tr.RepetitionPenaltyLogitsProcessor(1.3) @@ *given,
    tr.NoRepeatNGramLogitsProcessor(2) @@ *given,
    tr.NoBadWordsLogitsProcessor([[5], [7, 9]]) @@ *given,
    tr.MinLengthLogitsProcessor(100, 2) @@ *given,
""")
area("ultralytics", "NMS and masks", """
import torchvision
from ultralytics.utils import metrics, nms, ops
from ultralytics.engine.results import Results
raw = torch.cat([noise(1, 2, 8400) * 600, noise(1, 2, 8400, seed=1) * 90 + 8, noise(1, 80, 8400, seed=2) ** 1500], 1)
found, protos, weights = boxes(30), noise(32, 160, 160) - 0.5, noise(30, 32, seed=3) - 0.5
turned = torch.cat([noise(200, 2) * 600, noise(200, 2, seed=1) * 90 + 8, noise(200, 1, seed=2)], 1)
""", """
    lambda x: nms.non_max_suppression(x.clone(), 0.25, 0.45) @@ raw
    lambda x: nms.non_max_suppression(x.clone(), 0.25, 0.45, multi_label=True) @@ raw
    nms.TorchNMS.nms @@ boxes(300), noise(300, seed=4), 0.5
    nms.TorchNMS.fast_nms @@ boxes(300), noise(300, seed=4), 0.5
    lambda *given: ops.process_mask(*given, upsample=True) @@ protos, weights, found, (640, 640)
    ops.process_mask_native @@ protos, weights, found, (480, 640)
    lambda x: ops.scale_boxes((640, 640), x.clone(), (1080, 1920)) @@ found
    ops.xywh2xyxy @@ boxes(8400)
    ops.xywhr2xyxyxyxy @@ turned
    metrics.box_iou @@ boxes(300), boxes(300, 7)
    metrics.batch_probiou @@ turned, turned
    lambda x: Results(array, "a.jpg", {0: "a"}, boxes=x).boxes.xywhn @@ torch.cat([found, noise(30, 1), torch.zeros(30, 1)], 1)
""")
area("kornia", "filters and colour", """
import kornia as K
batch = torch.stack([f32[:, :256, :256], f32[:, 200:456, 300:556]])
""", """
    K.filters.gaussian_blur2d @@ batch, (7, 7), (1.5, 1.5)
    K.filters.box_blur @@ batch, (5, 5)
    K.filters.median_blur @@ batch, (3, 3)
    K.filters.sobel @@ batch
    K.filters.laplacian @@ batch, 3
    K.filters.unsharp_mask @@ batch, (5, 5), (1.0, 1.0)
    K.filters.bilateral_blur @@ batch, (5, 5), 0.1, (1.5, 1.5)
    K.morphology.dilation @@ batch, torch.ones(3, 3)
    K.color.rgb_to_hsv @@ batch
    K.color.rgb_to_lab @@ batch
    K.enhance.equalize @@ batch
    K.enhance.adjust_gamma @@ batch, 2.2
    K.metrics.ssim @@ batch, batch.flip(0), 11
""")
area("kornia", "warps and geometry", """
import kornia as K
G = K.geometry
batch = torch.stack([f32[:, :256, :256], f32[:, 200:456, 300:556]])
corners = torch.tensor([[[0.0, 0], [255, 0], [255, 255], [0, 255]]] * 2)
moved = corners + noise(2, 4, 2) * 30
matrix = G.get_perspective_transform(corners, moved)
""", """
    G.get_perspective_transform @@ corners, moved
    G.warp_perspective @@ batch, matrix, (256, 256)
    G.warp_affine @@ batch, matrix[:, :2], (256, 256)
    G.rotate @@ batch, torch.tensor([20.0, -45.0])
    G.resize @@ batch, (128, 160)
    G.pyrdown @@ batch
    G.crop_and_resize @@ batch, moved, (96, 96)
    G.transform_points @@ matrix, noise(2, 5000, 2) * 255
    G.axis_angle_to_rotation_matrix @@ noise(500, 3)
    K.augmentation.RandomAffine(30, p=1.0) @@ batch
    K.augmentation.ColorJiggle(0.2, 0.2, 0.2, 0.1, p=1.0) @@ batch
""")

_TABLE = """
import os
os.environ["SCIPY_ARRAY_API"] = "1"
X = noise(60, 5).double()
target, labels = X @ X[0], (X[:, 0] * 3).long()
"""
area("scikit-learn", "estimators and metrics", _TABLE + """
import sklearn
from sklearn import decomposition, discriminant_analysis, linear_model, metrics, model_selection, preprocessing
sklearn.set_config(array_api_dispatch=True)
""", """
    decomposition.PCA(3, svd_solver="full").fit_transform(X)
    linear_model.LogisticRegression().fit(X, labels).predict_proba(X)
    model_selection.cross_val_predict(linear_model.Ridge(solver="svd"), X, target, cv=3)
    discriminant_analysis.LinearDiscriminantAnalysis().fit(X, labels).predict(X)
    preprocessing.StandardScaler().fit_transform(X)
    metrics.confusion_matrix(labels, labels.flip(0))
""", ARRAY_API_CASES)
area("scipy", "statistics, signals and special functions", _TABLE + """
from scipy import interpolate, signal, special, stats
from scipy._lib._array_api import array_namespace
""", """
    [str(each) for each in array_namespace(X).__array_namespace_info__().devices()]
    stats.ttest_ind(X[:, 0], X[:, 1])
    special.logsumexp(X, axis=1)
    special.gammainc(X, X + 1)
    signal.fftconvolve(target, X[0])
    interpolate.RBFInterpolator(X, target)(X[:4] / 2)
""", ARRAY_API_CASES)
ALL_CASES = CASES + ARRAY_API_CASES

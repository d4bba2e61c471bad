"""Small random models of many architectures, by names such as `transformers/CausalLM/llama`.

PyTorch makes and saves each. Then both libraries load it, and run it on the same inputs.
"""

import copy
import inspect

import torch

TASKS = {
    "CausalLM": "CAUSAL_LM",
    "MaskedLM": "MASKED_LM",
    "Seq2SeqLM": "SEQ_TO_SEQ_CAUSAL_LM",
    "ImageClassification": "IMAGE_CLASSIFICATION",
    "ObjectDetection": "OBJECT_DETECTION",
    "SemanticSegmentation": "SEMANTIC_SEGMENTATION",
    "DepthEstimation": "DEPTH_ESTIMATION",
    "ZeroShotImageClassification": "ZERO_SHOT_IMAGE_CLASSIFICATION",
    "CTC": "CTC",
}
"""The endings of transformers' `AutoModelFor` classes, and the names of their tables."""
TIMM = """
    beit_base_patch16_224 botnet26t_256 cait_xxs24_224 coat_lite_tiny coatnet_nano_rw_224
    convformer_s18 convit_tiny convmixer_768_32 convnext_atto convnextv2_atto crossvit_tiny_240
    cspresnet50 davit_tiny deit_tiny_distilled_patch16_224 densenet121 dla34 dpn68 edgenext_xx_small
    efficientformer_l1 efficientformerv2_s0 efficientnet_b0 efficientvit_b0 efficientvit_m0
    ese_vovnet19b_dw eva02_tiny_patch14_224 fasternet_t0 fastvit_t8 focalnet_tiny_srf gcvit_xxtiny
    ghostnetv2_100 gmlp_ti16_224 halonet26t hardcorenas_a hgnetv2_b0 hiera_tiny_224 hrnet_w18_small
    inception_next_atto inception_v3 lambda_resnet26t legacy_xception levit_128s mambaout_femto
    maxvit_pico_rw_256 mixer_s32_224 mixnet_s mobilenetv3_small_050 mobilenetv4_conv_small
    mobileone_s0 mobilevit_xxs mvitv2_tiny nest_tiny nextvit_small nf_regnet_b0 pit_ti_224
    poolformer_s12 pvt_v2_b0 rdnet_tiny regnety_002 repghostnet_050 repvgg_a0 repvit_m0_9
    res2net50_26w_4s resmlp_12_224 resnest14d resnetblur18 resnetv2_50d_evos resnetv2_50x1_bit
    rexnet_100 selecsls42 sequencer2d_s shvit_s1 skresnet18 starnet_s050 swiftformer_xs
    swin_tiny_patch4_window7_224 swinv2_cr_tiny_224 swinv2_tiny_window8_256 tf_efficientnetv2_b0
    tiny_vit_5m_224 tnt_s_patch16_224 tresnet_m twins_svt_small visformer_tiny
    vit_relpos_small_patch16_224 vit_tiny_patch16_224 volo_d1_224 xcit_nano_12_p16_224
""".split()  # noqa: SIM905
TORCHVISION = """
    alexnet convnext_tiny densenet121 efficientnet_b0 efficientnet_v2_s googlenet maxvit_t
    mnasnet0_5 mobilenet_v2 mobilenet_v3_small regnet_y_400mf resnet18 resnext50_32x4d
    shufflenet_v2_x0_5 squeezenet1_1 swin_t swin_v2_t vit_b_32 deeplabv3_mobilenet_v3_large
    fcn_resnet50 lraspp_mobilenet_v3_large ssdlite320_mobilenet_v3_large
    fasterrcnn_mobilenet_v3_large_320_fpn maskrcnn_resnet50_fpn retinanet_resnet50_fpn mc3_18
    r2plus1d_18 s3d swin3d_t raft_small
""".split()  # noqa: SIM905

_SIZES = {
    64: """hidden_size d_model n_embd dim emb_dim embedding_size embed_dim word_embed_proj_dim
        pooler_hidden_size d_embed lru_width attention_hidden_size input_embedding_size
        output_embedding_size output_hidden_size""",
    96: """intermediate_size d_ff ffn_dim n_inner d_inner dff hidden_dim encoder_ffn_dim
        decoder_ffn_dim ffn_hidden_size moe_intermediate_size shared_expert_intermediate_size
        shared_intermediate_size intermediate_size_mlp dense_intermediate_size""",
    2: """num_hidden_layers n_layer n_layers num_layers encoder_layers decoder_layers
        num_decoder_layers num_encoder_layers num_key_value_heads num_experts_per_tok""",
    4: """num_attention_heads n_head n_heads num_heads encoder_attention_heads
        decoder_attention_heads num_experts num_local_experts n_routed_experts""",
    16: "head_dim d_kv d_head v_head_dim kv_lora_rank q_lora_rank",
    8: "rotary_dim qk_rope_head_dim qk_nope_head_dim",
    1: "n_group topk_group first_k_dense_replace",
    200: "vocab_size vocab_size_per_layer_input decoder_vocab_size src_vocab_size tgt_vocab_size",
}
SIZES = {name: size for size, names in _SIZES.items() for name in names.split()}
"""What makes a configuration small, under the many names that architectures give the same thing."""
_BY_DEPTH = "out_features", "out_indices", "per_layer_config"
"""These name layers that a small model lacks."""
MAX_PARAMETERS = 70_000_000


def names():
    """Every candidate. Those that PyTorch cannot make or run at these sizes then drop out."""
    from transformers.models.auto import modeling_auto

    tasks = {}
    for task, table in TASKS.items():
        for kind in getattr(modeling_auto, f"MODEL_FOR_{table}_MAPPING_NAMES"):
            if task != "CausalLM" and tasks.get(kind) == "CausalLM":  # as with BERT and BART
                del tasks[kind]
            tasks.setdefault(kind, task)
    return [
        *[f"transformers/{task}/{kind}" for kind, task in tasks.items()],
        *[f"timm/{each}" for each in TIMM],
        *[f"torchvision/{each}" for each in TORCHVISION],
    ]


def _shrink(settings):
    small = {}
    for name, value in settings.items():
        if isinstance(value, dict) and name.endswith("_config"):
            value = value if "backbone" in name else _shrink(value)
        elif type(value) is int and name in SIZES:
            value = min(value, SIZES[name])
        elif type(value) is int and name.endswith("_token_id") and value >= SIZES["vocab_size"]:
            value = 1
        elif isinstance(value, list) and len(value) == settings.get("num_hidden_layers"):
            value = [value[0], next((each for each in value if each != value[0]), value[0])]
        if name.lstrip("_") not in _BY_DEPTH:
            small[name] = value
    if "kv_lora_rank" in small:  # latent attention shares no heads, and its head is in two parts
        small["num_key_value_heads"] = small.get("num_attention_heads")
        small.pop("head_dim", None)
        small.pop("qk_head_dim", None)
    return small


def _auto_class(task):
    import transformers

    return getattr(transformers, f"AutoModelFor{task}")


def _make_transformer(task, kind):
    from transformers import AutoConfig

    default = AutoConfig.for_model(kind)
    settings = default.to_dict()
    is_staged = "depths" in settings  # its sizes depend on each other, and are small already
    config = default if is_staged else type(default).from_dict(_shrink(settings))
    config.architectures = []
    with torch.device("meta"):
        size = _auto_class(task).from_config(copy.deepcopy(config)).num_parameters()
    if size > MAX_PARAMETERS:
        raise ValueError(f"it has {size} parameters")
    return _auto_class(task).from_config(config)


def _make(name):
    library, _, rest = name.partition("/")
    if library == "transformers":
        return _make_transformer(*rest.split("/"))
    if library == "timm":
        import timm

        return timm.create_model(rest, num_classes=10)
    from torchvision import models

    options = {"weights_backbone": None}
    if "_fpn" in rest:
        options |= {"num_classes": 3, "min_size": 160, "max_size": 160}
    parameters = inspect.signature(models.get_model_builder(rest)).parameters
    return models.get_model(rest, **options if "weights_backbone" in parameters else {})


def _keep_the_scale(norm, inputs):
    """With a variance of 1, a random network's signal would fade until only the biases show."""
    norm.running_var *= inputs[0].square().mean()


def save(name, folder):
    """Constant weights are disturbed, since ones and zeros would hide a layer that is left out."""
    torch.manual_seed(0)
    model = _make(name).eval()
    with torch.no_grad():
        for key, tensor in [*model.named_parameters(), *model.named_buffers()]:
            is_statistic = key.endswith(("running_mean", "running_var"))
            if (is_statistic or tensor.requires_grad) and tensor.std() == 0:
                tensor += 0.02 * torch.randn_like(tensor)
    norms = [each for each in model.modules() if getattr(each, "running_var", None) is not None]
    for norm in norms:
        norm.register_forward_pre_hook(_keep_the_scale)
    if norms:
        run(name, model)
    if name.startswith("transformers/"):
        model.save_pretrained(folder)
    else:
        torch.save(model.state_dict(), f"{folder}/weights.pt")


def load(name, folder):
    if name.startswith("transformers/"):
        return _auto_class(name.split("/")[1]).from_pretrained(folder, dtype=torch.float32)
    model = _make(name)
    model.load_state_dict(torch.load(f"{folder}/weights.pt"))
    return model.eval()


def _run_transformer(model, task):
    tokens, mask = torch.randint(3, 100, (2, 12)), torch.ones(2, 12, dtype=torch.int64)
    mask[1, slice(3) if task == "CausalLM" else slice(9, None)] = 0
    text = {"input_ids": tokens, "attention_mask": mask}
    side = getattr(getattr(model.config, "vision_config", model.config), "image_size", None) or 128
    image = {"pixel_values": torch.randn(1, 3, *[side] * 2 if type(side) is int else side)}
    if task == "CausalLM":  # the later steps use the cache
        steps = {"min_new_tokens": 3, "max_new_tokens": 3, "do_sample": False, "pad_token_id": 0}
        found = model.generate(**text, **steps, return_dict_in_generate=True, output_logits=True)
        return found.sequences, found.logits
    inputs = {
        "MaskedLM": text,
        "Seq2SeqLM": text | {"decoder_input_ids": tokens[:, :8]},
        "ZeroShotImageClassification": text | image,
        "CTC": {"input_values": torch.randn(1, 8000)},
    }
    outputs = model(**inputs.get(task, image), return_dict=True)
    wanted = "logits", "logits_per_image", "pred_boxes", "predicted_depth"
    found = [outputs[each] for each in wanted if each in outputs]
    # Some detectors rank their queries by scores which, with random weights, differ by a rounding.
    return [each.sort(1).values for each in found] if task == "ObjectDetection" else found


def run(name, model):
    torch.manual_seed(1)
    with torch.no_grad():
        if name.startswith("transformers/"):
            return _run_transformer(model, name.split("/")[1])
        if name.startswith("timm/"):
            return model(torch.randn(1, *model.pretrained_cfg["input_size"]))
        if ".video." in type(model).__module__:
            side = 224 if name.endswith("s3d") else 64
            return model(torch.randn(1, 3, 16, side, side))
        if ".optical_flow." in type(model).__module__:
            return model(*torch.randn(2, 1, 3, 128, 128), num_flow_updates=2)
        if ".detection." in type(model).__module__:  # near ties make the order of boxes arbitrary
            (found,) = model(torch.rand(1, 3, 224, 224))
            return {key: each[:3] for key, each in found.items()}
        return model(torch.randn(1, 3, 224, 224))

"""Pretrained models, each loaded by its library's usual call on whatever `import torch` gives.

A function here loads one, and gives its runs by name. A run gives outputs, tokens or labels.
"""

import numpy as np

SENTENCES = [
    "A tensor engine needs no autograd to run a model.",
    "The soup was cold and the waiter was rude.",
    "What a wonderful, surprising film!",
    "Strides say how far apart neighbours lie in memory, so a transposition copies nothing at all.",
]
PROMPT = "The quickest way to learn a new language is"
NEW_TOKENS = 24
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MODELS = {}


def model(name):
    def register(load):
        MODELS[name] = lambda: load(name)
        return load

    return register


def photograph():
    """A portrait that comes with Matplotlib."""
    import matplotlib.cbook
    import PIL.Image

    with matplotlib.cbook.get_sample_data("grace_hopper.jpg") as file:
        return PIL.Image.open(file).convert("RGB")


def sound(seconds=5, rate=16_000):
    """A voice-like buzz, whose pitch and loudness waver."""
    time = np.arange(seconds * rate) / rate
    phase = 2 * np.pi * np.cumsum(130 + 40 * np.sin(5 * time)) / rate
    voice = sum(np.sin(k * phase) * np.cos(k * time) ** 2 / k for k in range(1, 25))
    return (0.1 * voice * np.sin(7 * time) ** 2).astype(np.float32)


@model(MINILM)
def minilm(name):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(name)
    return {
        "one query": lambda: encoder.encode(SENTENCES[:1]),
        "batch of 32": lambda: encoder.encode(SENTENCES * 8),
    }


@model("distilbert/distilbert-base-uncased-finetuned-sst-2-english")
def distilbert(name):
    from transformers import pipeline

    classify = pipeline("sentiment-analysis", name)
    return {"pipeline": lambda: classify(SENTENCES, top_k=None)}


@model("facebook/wav2vec2-base-960h")
def wav2vec2(name):
    import torch
    from transformers import pipeline

    recognise, samples = pipeline("automatic-speech-recognition", name), sound()
    return {
        "pipeline": lambda: recognise(samples),
        "logits": lambda: recognise.model(torch.from_numpy(samples)[None]).logits,
    }


def generation(name, auto_class, inputs_of):
    import torch
    from transformers import AutoTokenizer

    inputs = inputs_of(AutoTokenizer.from_pretrained(name))
    models = {}

    def generate(dtype=torch.float32, **options):
        if dtype not in models:
            models[dtype] = auto_class.from_pretrained(name, dtype=dtype)
        lengths = {"min_new_tokens": NEW_TOKENS, "max_new_tokens": NEW_TOKENS}
        torch.manual_seed(0)
        return models[dtype].generate(**inputs, **lengths, **{"do_sample": False} | options)

    def greedy():
        found = generate(return_dict_in_generate=True, output_logits=True)
        return found.sequences, found.logits[-1]

    return {
        "greedy": greedy,
        "sampling": lambda: generate(do_sample=True, top_k=40, top_p=0.9, temperature=0.8),
        "beams": lambda: generate(num_beams=3),
        "bfloat16": lambda: generate(torch.bfloat16),
    }


@model("distilbert/distilgpt2")
def distilgpt2(name):
    from transformers import AutoModelForCausalLM

    return generation(name, AutoModelForCausalLM, lambda read: read(PROMPT, return_tensors="pt"))


@model("google-t5/t5-small")
def t5(name):
    from transformers import AutoModelForSeq2SeqLM

    text = "translate English to German: " + " ".join(SENTENCES[1:])
    return generation(name, AutoModelForSeq2SeqLM, lambda read: read(text, return_tensors="pt"))


@model("HuggingFaceTB/SmolLM2-135M-Instruct")
def smollm(name):
    from transformers import AutoModelForCausalLM

    def inputs_of(tokenizer):
        chat = [{"role": "user", "content": "Why is the sky blue?"}]
        return tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")

    return generation(name, AutoModelForCausalLM, inputs_of)


@model("timm/resnet18.a1_in1k")
def resnet(name):
    import timm

    network = timm.create_model(f"hf_hub:{name}", pretrained=True).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(network))
    image = transform(photograph())[None]

    def classify():
        logits = network(image)
        return logits, logits.topk(5).indices

    return {"one image": classify}


@model("google/vit-base-patch16-224")
def vit(name):
    from transformers import AutoImageProcessor, AutoModelForImageClassification

    network = AutoModelForImageClassification.from_pretrained(name)
    inputs = AutoImageProcessor.from_pretrained(name)(photograph(), return_tensors="pt")

    def classify():
        logits = network(**inputs).logits
        return logits, logits.topk(5).indices

    return {"one image": classify}


@model("openai/whisper-tiny")
def whisper(name):
    from transformers import AutoProcessor, WhisperForConditionalGeneration

    network = WhisperForConditionalGeneration.from_pretrained(name)
    inputs = AutoProcessor.from_pretrained(name)(sound(), sampling_rate=16_000, return_tensors="pt")
    lengths = {"min_new_tokens": NEW_TOKENS, "max_new_tokens": NEW_TOKENS}
    return {
        "generate": lambda: network.generate(**inputs, **lengths, language="en"),
        "encoder": lambda: network.get_encoder()(inputs.input_features).last_hidden_state,
    }


@model("facebook/detr-resnet-50")
def detr(name):
    from transformers import AutoImageProcessor, AutoModelForObjectDetection

    network = AutoModelForObjectDetection.from_pretrained(name)
    processor = AutoImageProcessor.from_pretrained(name)
    inputs = processor(photograph(), return_tensors="pt")

    def detect():
        outputs = network(**inputs)
        return outputs.logits, processor.post_process_object_detection(outputs, threshold=0.9)

    return {"one image": detect}

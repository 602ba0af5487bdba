"""DETR-R50, trained on COCO's photos, as a function from a picture to COCO results."""

import re
from functools import cache
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors.torch import load_file
from transformers import DetrConfig, DetrForObjectDetection, DetrImageProcessor, ResNetConfig

DETR = "facebook/detr-resnet-50"
PERSON = 1


def detect(picture: Image.Image) -> list[dict[str, Any]]:
    """All 100 boxes, however unsure, with COCO's class ids and no `image_id`."""
    model, processor = load_detr()
    with torch.inference_mode():
        output = model(**processor(images=picture, return_tensors="pt"))
    [found] = processor.post_process_object_detection(output, 0, [picture.size[::-1]])
    columns = (found[name].tolist() for name in ("labels", "boxes", "scores"))
    return [
        {"category_id": label, "bbox": [left, top, right - left, bottom - top], "score": score}
        for label, (left, top, right, bottom), score in zip(*columns)
    ]


def native_name(name: str) -> str:
    """What transformers' ResNet calls a weight of timm's. Other names pass unchanged."""
    name = re.sub(r"\.model\.(conv|bn)1\.", r".model.embedder.embedder.\1.", name)
    name = re.sub(r"\.layer(\d)\.", lambda m: f".encoder.stages.{int(m[1]) - 1}.layers.", name)
    name = re.sub(r"\.(conv|bn)(\d)\.", lambda m: f".layer.{int(m[2]) - 1}.{m[1]}.", name)
    name = name.replace("downsample.0", "shortcut.conv").replace("downsample.1", "shortcut.bn")
    return name.replace(".conv.", ".convolution.").replace(".bn.", ".normalization.")


@cache
def load_detr() -> tuple[DetrForObjectDetection, DetrImageProcessor]:
    """The published weights on transformers' own ResNet-50, since timm's needs torchvision."""
    config = DetrConfig.from_pretrained(DETR)
    config.use_timm_backbone = config.use_pretrained_backbone = False
    config.backbone = config.backbone_kwargs = None
    config.backbone_config = ResNetConfig(out_features=["stage4"])
    model = DetrForObjectDetection(config)
    weights = load_file(hf_hub_download(DETR, "model.safetensors"))
    model.load_state_dict({native_name(name): value for name, value in weights.items()})
    return model.eval(), DetrImageProcessor.from_pretrained(DETR)

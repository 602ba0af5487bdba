"""Inception v3's view of pictures. This is the only use of PyTorch."""

from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any

import cv2
import numpy as np

from synthgen.errors import SynthgenError
from synthgen.geometry.vectors import Array

MODEL = "timm/inception_v3.tv_in1k"
_BATCH = 16


def describe(pictures: Iterable[Array]) -> tuple[Array, Array]:
    """(N, 2048) features and (N, 1000) probabilities of uint8 RGB pictures."""
    try:
        import torch

        model = _model()
    except ImportError as error:
        raise SynthgenError(f"{error}. Install it with: pip install timm") from None
    config, pictures, results = model.pretrained_cfg, iter(pictures), []
    while batch := list(islice(pictures, _BATCH)):
        sized = np.array([cv2.resize(picture, config["input_size"][1:]) for picture in batch])
        inputs = torch.from_numpy((sized / 255 - config["mean"]) / config["std"]).float()
        with torch.inference_mode():
            maps = model.forward_features(inputs.permute(0, 3, 1, 2))
            features, logits = model.forward_head(maps, pre_logits=True), model.forward_head(maps)
        results.append((features.numpy(), logits.softmax(dim=1).numpy()))
    features, probabilities = map(np.concatenate, zip(*results))
    return features, probabilities


@cache
def _model() -> Any:
    import timm

    return timm.create_model(f"hf-hub:{MODEL}", pretrained=True).eval()

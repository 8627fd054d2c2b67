"""Pictures through a vision model, resized and scaled as its files ask."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.embedding.model_files import Model
from mapcheck.compute.data.embedding.onnx_session import (
    of_unit_length,
    output_among,
    refusing_failures,
    session_of,
)
from mapcheck.compute.data.embedding.pixels import batches_of
from mapcheck.compute.data.embedding.vector_cache import Encoded
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.progress import Progress

_USUAL_SIDE = 224
_IMAGENET_MEAN, _IMAGENET_SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_OUTPUTS = ("image_embeds", "pooler_output", "last_hidden_state")
_BATCH = 8


@dataclass(frozen=True)
class _Preparation:
    side: int
    crop: float | None
    """The share of the shorter side that is kept, about the centre. None squeezes in all of it."""
    mean: Any
    spread: Any
    resampling: Image.Resampling = Image.Resampling.BICUBIC

    def fitted(self, image: Image.Image) -> Image.Image:
        box, (width, height) = None, image.size
        if self.crop:
            half = self.crop * min(width, height) / 2
            box = width / 2 - half, height / 2 - half, width / 2 + half, height / 2 + half
        return image.resize((self.side, self.side), self.resampling, box)

    def scaled(self, batch: Matrix) -> Matrix:
        values = (batch / np.float32(255) - np.float32(self.mean)) / np.float32(self.spread)
        return np.ascontiguousarray(values.transpose(0, 3, 1, 2))


def by_vision_model(model: Model, pictures: Pictures, rows: int, progress: Progress) -> Encoded:
    with refusing_failures(model):
        how = _preparation_of(model)
        session = session_of(model, how.side)
        first, *others = session.get_inputs()
        if others or len(first.shape) != 4:
            raise InputError(
                f"The model {quoted(model.name)} does not take pictures alone. Use a vision model "
                "(--model default), or embed text with it (--embed text)."
            )
        if isinstance(side := first.shape[-1], int):
            how = _Preparation(side, how.crop, how.mean, how.spread, how.resampling)
        output, step = output_among(session, _OUTPUTS), 1 if first.shape[0] == 1 else _BATCH

        def vectors(batch: Matrix) -> Matrix:
            parts = (how.scaled(batch[at : at + step]) for at in range(0, len(batch), step))
            return np.vstack([_pooled(*session.run([output], {first.name: p})) for p in parts])

        width = vectors(np.zeros((1, how.side, how.side, 3), np.uint8)).shape[1]
        check_size(rows, width)
        values, digest = np.full((rows, width), np.nan, np.float32), hashlib.sha256()
        # The longer side is asked for, and the shorter one must still fill the crop.
        for positions, batch in batches_of(pictures, rows, 2 * how.side, how.fitted, progress):
            values[positions] = vectors(batch)
            digest.update(batch.data)
    look = "from the centre" if how.crop else "uncropped"
    return Encoded(values, f"{how.side} by {how.side} pixels, {look}", digest.hexdigest())


def _pooled(found: Matrix) -> Matrix:
    """A transformer's class token, or the mean over a convolutional network's grid."""
    if found.ndim == 3:
        found = found[:, 0]
    return of_unit_length(found.mean(axis=(2, 3)) if found.ndim == 4 else found)


def _preparation_of(model: Model) -> _Preparation:
    if timm := model.settings().get("pretrained_cfg"):
        resampling = Image.Resampling[timm.get("interpolation", "bicubic").upper()]
        side, crop = timm["input_size"][-1], min(1, timm.get("crop_pct", 1))
        return _Preparation(side, crop, timm["mean"], timm["std"], resampling)
    config = model.settings("preprocessor_config.json")
    size = config.get("size", _USUAL_SIDE)
    side = _side_in(size)
    crop = config.get("crop_pct") or (1 if isinstance(size, dict) and len(size) == 1 else None)
    if config.get("do_center_crop") and "crop_size" in config:
        side, crop = _side_in(config["crop_size"]), min(1, _side_in(config["crop_size"]) / side)
    mean, spread = (
        config.get("image_mean", _IMAGENET_MEAN),
        config.get("image_std", _IMAGENET_SPREAD),
    )
    if not config.get("do_normalize", True):
        mean, spread = 0, 1
    return _Preparation(side, crop, mean, spread, Image.Resampling(config.get("resample", 3)))


def _side_in(size: Any) -> int:
    return int(min(size.values()) if isinstance(size, dict) else size)

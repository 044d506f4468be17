"""A picture's bytes → its lines of text, by RapidOCR's bundled models."""

import io
import warnings
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from bot.photo import MAX_PIXELS, PhotoError, PhotoProblem
from bot.photo.board import Line

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
_LONGEST_SIDE = 1600
# Finding the text takes time in proportion to the pixels, so it works on a smaller copy.
_DETECTION_PIXELS = 700_000
_MAX_LINES = 30


def decode(picture: bytes) -> Image.Image:
    """Upright and of a workable size. The size is checked before any pixel is read."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(picture), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise PhotoError(PhotoProblem.TOO_LARGE)
            return _flattened(image)
    except Image.DecompressionBombError as error:
        raise PhotoError(PhotoProblem.TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise PhotoError(PhotoProblem.BROKEN) from error


def _flattened(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Pillow clips 16-bit greys to white instead of scaling them.
        levels = np.asarray(ImageOps.exif_transpose(image))
        image = Image.fromarray((levels >> 8).astype(np.uint8))
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image = ImageOps.exif_transpose(image)
    if image.has_transparency_data:
        # Both black and white letters show on grey.
        image = Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image.convert("RGBA"))
    return image.convert("RGB")


@cache
def _engine() -> Any:
    import rapidocr

    # Named outright, so that the library never looks for a model on the network.
    models = Path(rapidocr.__file__).parent / "models"
    return rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Det.model_path": str(next(models.glob("*_det_*.onnx"))),
            "Det.limit_type": "max",
            "Det.limit_side_len": _LONGEST_SIDE,
            "Rec.model_path": str(next(models.glob("*_rec_*.onnx"))),
            "Rec.rec_img_shape": [3, 48, 160],
            "Rec.rec_batch_num": 1,
        }
    )


def recognise(image: Image.Image) -> list[Line]:
    from rapidocr.utils.process_img import get_rotate_crop_image

    scale = min((_DETECTION_PIXELS / (image.width * image.height)) ** 0.5, 1.5)
    size = max(32, round(image.width * scale)), max(32, round(image.height * scale))
    found = _engine()(_as_bgr(image.resize(size)), use_det=True, use_cls=False, use_rec=False)
    if getattr(found, "boxes", None) is None:
        return []
    boxes = (found.boxes * np.divide(image.size, size)).astype(np.float32)
    # A page full of print would take many seconds, and a board's letters are among the largest.
    boxes = boxes[np.argsort(-np.linalg.norm(boxes[:, 3] - boxes[:, 0], axis=1))[:_MAX_LINES]]
    pixels = _as_bgr(image)
    lines = []
    for box in boxes:
        crop = get_rotate_crop_image(pixels, box.copy())
        read = _engine()(crop, use_det=False, use_cls=False, use_rec=True)
        if getattr(read, "txts", None) and read.scores[0] >= 0.5:
            lines.append(Line.of(read.txts[0], [complex(x, y) for x, y in box.tolist()]))
    return lines


def _as_bgr(image: Image.Image) -> Any:
    return np.ascontiguousarray(np.asarray(image)[:, :, ::-1])

"""Reads the clues from a picture of the board. Needs the optional extra `photo`."""

from enum import Enum
from importlib.util import find_spec
from pathlib import Path

from knowledge.errors import KnowledgeError

MAX_BYTES = 20 << 20
# Phones sold as 50 megapixels take up to 8192 × 6144.
MAX_PIXELS = 50_500_000


class PhotoProblem(Enum):
    UNAVAILABLE = (
        'can\'t be read without the photo extra: pip install ".[photo]", or type the clues'
    )
    BROKEN = "is damaged, or is not a JPEG, PNG, WebP, GIF, BMP or TIFF picture"
    TOO_LARGE = f"is too large: at most {MAX_PIXELS // 10**6} megapixels and {MAX_BYTES >> 20} MB"
    NO_BOARD = "shows no upright board of clues"
    BUSY = "must wait for other pictures"


class PhotoError(Exception):
    def __init__(self, problem: PhotoProblem) -> None:
        super().__init__(problem)
        self.problem = problem


def require_extra() -> None:
    if not (find_spec("rapidocr") and find_spec("onnxruntime")):
        raise PhotoError(PhotoProblem.UNAVAILABLE)


def read_bytes(picture: bytes) -> list[str]:
    """The clues from top to bottom. The first call loads the models."""
    require_extra()
    from bot.photo.board import find_clues
    from bot.photo.ocr import decode, recognise

    clues = find_clues(recognise(decode(picture)))
    if not clues:
        raise PhotoError(PhotoProblem.NO_BOARD)
    return clues


def read_file(path: Path) -> list[str]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PhotoError(PhotoProblem.TOO_LARGE)
        return read_bytes(path.read_bytes())
    except OSError as error:
        raise KnowledgeError(f"{path} can't be read ({error.strerror})") from error
    except PhotoError as error:
        raise KnowledgeError(f"{path} {error.problem.value}") from error

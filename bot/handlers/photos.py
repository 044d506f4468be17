"""A photo of the board in place of typed clues."""

from telegram import Document, Message, PhotoSize

from bot.context import Event
from bot.handlers import solving
from bot.messages import answers
from bot.photo import MAX_BYTES, MAX_PIXELS, PhotoError, PhotoProblem

_REPLIES = {
    PhotoProblem.UNAVAILABLE: answers.PHOTO_UNAVAILABLE,
    PhotoProblem.BROKEN: answers.PHOTO_BROKEN,
    PhotoProblem.TOO_LARGE: answers.PHOTO_TOO_LARGE,
    PhotoProblem.NO_BOARD: answers.PHOTO_NO_BOARD,
    PhotoProblem.BUSY: answers.PHOTO_BUSY,
}


def image_of(message: Message) -> PhotoSize | Document | None:
    if message.photo:
        return message.photo[-1]
    is_image = message.document and (message.document.mime_type or "").startswith("image/")
    return message.document if is_image else None


async def solve(event: Event, image: PhotoSize | Document) -> None:
    async def download() -> bytes:
        if (image.file_size or 0) > MAX_BYTES:
            raise PhotoError(PhotoProblem.TOO_LARGE)
        return bytes(await (await image.get_file()).download_as_bytearray())

    try:
        clues = await event.services.photos.read(download)
    except PhotoError as error:
        await event.tell(
            _REPLIES[error.problem], megapixels=MAX_PIXELS // 10**6, megabytes=MAX_BYTES >> 20
        )
    else:
        await solving.answer(
            event, clues, heading=answers.PHOTO_READ(event.language, clues=", ".join(clues))
        )

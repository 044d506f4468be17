"""The admins' commands: reloading, teaching, hiding, and the bot's state."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from telegram import Message
from telegram.error import BadRequest, TelegramError

from bot import phrase_files
from bot.context import Event, Handler
from bot.delivery import OPTIONAL
from bot.messages import Html, admin, lines
from bot.phrase_files import Edits, edited, taught_file
from knowledge.errors import KnowledgeError
from knowledge.words import content_words

_PROGRESS_SECONDS = 3


def is_admin(event: Event) -> bool:
    return event.sender.id in event.services.settings.admin_ids


def for_admins(handler: Handler) -> Handler:
    async def guarded(event: Event) -> None:
        await (handler(event) if is_admin(event) else event.tell(admin.REFUSAL, id=event.sender.id))

    return guarded


async def status(event: Event) -> None:
    services = event.services
    rounds = len(services.host.open_rounds())
    await event.reply(
        admin.status(services.stats, services.library.summary, rounds, event.language)
    )


async def reload(event: Event) -> None:
    if event.services.library.reloading.locked():
        await event.tell(admin.ALREADY_RELOADING)
    else:
        await _start_reload(event, dict)


async def teach(event: Event) -> None:
    folder, phrases = event.services.library.folder, _phrases(event)
    if not phrases or any(len(content_words(phrase)) < 2 for phrase in phrases):
        await event.tell(admin.TEACH_USAGE)
        return
    await _start_reload(
        event,
        lambda: {
            taught_file(folder): edited(taught_file(folder), add=phrases, drop=[]),
            folder.hidden: edited(
                folder.hidden, add=[], drop=[p.replace("+", "") for p in phrases]
            ),
        },
    )


async def hide(event: Event) -> None:
    folder, phrases = event.services.library.folder, _phrases(event)
    if not phrases or not all(map(content_words, phrases)):
        await event.tell(admin.HIDE_USAGE)
        return
    await _start_reload(
        event, lambda: {folder.hidden: edited(folder.hidden, add=phrases, drop=[])}, phrases
    )


async def upload(event: Event) -> None:
    document = event.message.document
    assert document
    if (document.file_size or 0) > admin.MAX_UPLOAD_BYTES:
        await event.tell(admin.UPLOAD_TOO_LARGE)
        return
    content = bytes(await (await document.get_file()).download_as_bytearray())
    if not content.strip():
        await event.tell(admin.UPLOAD_EMPTY)
        return
    path = phrase_files.uploaded_file(event.services.library.folder, document.file_name or "list")
    await _start_reload(event, lambda: {path: content})


def _phrases(event: Event) -> list[str]:
    typed = [" ".join(line.split()).strip('"«»“”') for line in event.text.splitlines()]
    return [] if any(len(p) > admin.MAX_TAUGHT_LENGTH for p in typed) else list(filter(None, typed))


async def _start_reload(
    event: Event, edits: Callable[[], Edits], hiding: list[str] | None = None
) -> None:
    """In the background, so that this chat too is answered meanwhile."""
    event.services.background.start(_reload(event, edits, hiding or []))
    # Let the task take the lock before this chat's next message is read.
    await asyncio.sleep(0)


async def _reload(event: Event, edits: Callable[[], Edits], hiding: list[str]) -> None:
    library, language = event.services.library, event.language
    if library.reloading.locked():
        await event.tell(admin.QUEUED)
    async with library.reloading:
        message = await event.reply(admin.RELOADING(language))
        before = library.summary
        steps: asyncio.Queue[Html] = asyncio.Queue()
        progress = asyncio.create_task(_show_progress(event, message, steps))
        try:
            with phrase_files.tentatively(edits()):
                await library.reload(
                    lambda step, done: steps.put_nowait(admin.progress(step, done, language))
                )
            unmatched = [
                p for p in hiding if p in json.loads(library.summary.facts["unmatched_hidden"])
            ]
            report = lines(
                admin.reloaded(before, library.summary, language),
                admin.unmatched(unmatched, language),
            )
        except (KnowledgeError, OSError) as error:
            report = admin.RELOAD_FAILED(language, reason=error)
        finally:
            progress.cancel()
    try:
        await message.edit_text(report)
    except BadRequest:
        await event.reply(report)


async def _show_progress(event: Event, message: Message, steps: asyncio.Queue[Html]) -> None:
    while True:
        text = await steps.get()
        while not steps.empty():
            text = steps.get_nowait()
        with suppress(TelegramError):
            await event.bot.edit_message_text(
                text, message.chat_id, message.id, rate_limit_args=OPTIONAL
            )
        await asyncio.sleep(_PROGRESS_SECONDS)

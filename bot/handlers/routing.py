"""Decides what a message that could mean several things is for."""

import re

from bot.challenge.rules import guessed_word
from bot.clues import Problem
from bot.context import Event
from bot.handlers import admin, guesses, photos, proposals, solving
from bot.messages import answers


async def solve_command(event: Event) -> None:
    """/risolvi takes its own photo or text, or else those of the message that it replies to."""
    source = event.message if event.text or photos.image_of(event.message) else event.replied
    if source and (image := photos.image_of(source)):
        await photos.solve(event, image)
    else:
        is_someone_elses = source is event.replied and not event.answers_the_bot
        await solving.solve_text(
            event, source.text or "" if source and is_someone_elses else event.text
        )


async def private_message(event: Event) -> None:
    text = event.message.text
    is_playing = event.services.host.round_in(event.chat, event.thread) is not None
    if text is None:
        await _private_attachment(event)
    elif event.is_edit:
        # Only a question's edit has an answer to update. A guess's never scores.
        if event.services.recent.find(event.chat, "question", event.message.id) or not guessed_word(
            text
        ):
            await solving.solve_text(event, text)
    elif "=" in text and await proposals.is_expected(event):
        await proposals.submit(event)
    elif is_playing and guessed_word(text):
        await guesses.guess(event)
    else:
        await solving.solve_text(event, text)


async def _private_attachment(event: Event) -> None:
    if event.is_edit:
        return
    if image := photos.image_of(event.message):
        await photos.solve(event, image)
    elif event.message.document and admin.is_admin(event):
        await admin.upload(event)
    else:
        await event.tell(answers.PROBLEMS[Problem.NO_CLUES])


async def group_text(event: Event) -> None:
    """In a group only guesses, mentions and added clues are for the bot."""
    recent, replied = event.services.recent, event.replied
    text, mentions = re.subn(rf"(?i)@{event.bot.username}\b", "", event.text)
    answered = replied and recent.find(event.chat, "answer", replied.id)
    is_playing = event.services.host.round_in(event.chat, event.thread) is not None
    if event.is_edit:
        if recent.find(event.chat, "question", event.message.id):
            await solving.solve_text(event, text)
    elif answered and answered.awaits_clues:
        await solving.solve_text(event, text)
    elif is_playing and guessed_word(text) and (event.answers_the_bot or not replied):
        await guesses.guess(event, text)
    elif mentions:
        await solving.solve_text(event, text)

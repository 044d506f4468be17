"""Decides what a message that could mean several things is for."""

from bot.challenge.rules import guessed_word
from bot.clues import Problem
from bot.context import Event
from bot.handlers import admin, guesses, photos, proposals, solving
from bot.messages import answers
from bot.messages import rounds as say
from knowledge.solver.model import FULL_GAME
from knowledge.words import words


async def solve_command(event: Event) -> None:
    """/risolvi takes its own photo or text, or else those of the message that it replies to."""
    source = event.message if event.text or photos.image_of(event.message) else event.replied
    if source and (image := photos.image_of(source)):
        await photos.solve(event, image)
    elif source and (source is event.message or not event.answers_the_bot):
        await solving.solve_text(event, event.text_of(source))
    else:
        await solving.solve_text(event, "")


async def private_message(event: Event) -> None:
    text = event.text
    is_playing = event.services.host.round_in(event.chat, event.thread) is not None
    # In a round, what is too short for a whole game is meant as a guess.
    is_an_attempt = is_playing and len(words(text)) < FULL_GAME
    if event.message.text is None:
        await _private_attachment(event)
    elif "=" in text and await proposals.is_expected(event):
        await proposals.submit(event)
    elif event.is_edit:
        # Only a question's edit has an answer to update. A guess's never scores.
        was_answered = event.services.recent.find(event.chat, "question", event.message.id)
        if was_answered or not (is_an_attempt or guessed_word(text)):
            await solving.solve_text(event, text)
    elif is_playing and guessed_word(text):
        await guesses.guess(event, is_addressed=True)
    elif is_an_attempt:
        await event.tell(say.ONE_WORD)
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
    text = event.text
    answered = replied and recent.find(event.chat, "answer", replied.id)
    is_playing = event.services.host.round_in(event.chat, event.thread) is not None
    if event.is_edit:
        if recent.find(event.chat, "question", event.message.id):
            await solving.solve_text(event, text)
    elif answered and answered.awaits_clues:
        await solving.solve_text(event, text)
    elif is_playing and guessed_word(text) and (event.answers_the_bot or not replied):
        await guesses.guess(event, is_addressed=event.answers_the_bot)
    elif event.mentions_the_bot:
        await solving.solve_text(event, text)

"""Clues in, the answer out, and the follow-ups: edits, one more clue, and alternatives."""

import time
from collections.abc import Sequence
from contextlib import suppress

from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.error import BadRequest

from bot.challenge.rules import spoils
from bot.clues import CluesError, parse_clues
from bot.context import Event, Services
from bot.messages import Html, Language, answers, general, lines
from bot.recent import Answered
from knowledge.solver import Solution

_CANDIDATES = 4


async def solve_fairly(services: Services, clues: Sequence[str]) -> Solution | None:
    """None if the answer would give away an open round, in whichever chat."""
    async with services.library.edition() as edition:
        solution = await edition.solver.solve(clues, top=_CANDIDATES, tally=False)
    offered = {candidate.word for candidate in solution.candidates}
    return None if spoils(services.host.open_rounds(), solution.clues, offered) else solution


async def read_clues(services: Services, text: str, fewest: int = 2) -> list[str]:
    async with services.library.edition() as edition:
        return await parse_clues(text, edition.solver.familiarity, fewest=fewest)


def concerned_answer(event: Event) -> Answered | None:
    """The answer that a message replies to, or else the sender's latest."""
    recent = event.services.recent
    replied = event.replied and recent.find(event.chat, "answer", event.replied.id)
    return replied or recent.find(event.chat, "user", event.sender.id)


async def solve_text(event: Event, text: str) -> None:
    try:
        clues = await read_clues(event.services, text, fewest=1)
    except CluesError as error:
        await _show(event, answers.PROBLEMS[error.problem](event.language))
        return
    earlier = _earlier_clues(event) if len(clues) == 1 else ()
    if len({*earlier, *clues}) > 1:
        await answer(event, [*earlier, *clues], earlier=len(earlier))
    else:
        hint = answers.first_clue(clues[0], event.language, in_private=event.is_private)
        await _show(event, hint, Solution((clues[0],), (), {}, ()))


def _earlier_clues(event: Event) -> tuple[str, ...]:
    """The clues that a single new one adds to."""
    if event.is_edit:
        own = event.services.recent.find(event.chat, "question", event.message.id)
        return own.clues[: own.earlier] if own else ()
    previous = concerned_answer(event)
    return previous.clues if previous and previous.awaits_clues else ()


async def answer(
    event: Event, clues: Sequence[str], *, earlier: int = 0, heading: Html | None = None
) -> None:
    start = time.perf_counter()
    solution = await solve_fairly(event.services, clues)
    if solution is None:
        await _show(event, answers.IN_PLAY(event.language))
        return
    text = answers.answer_in_chat(solution, event.language, in_private=event.is_private)
    await _show(event, lines(heading, "", text) if heading else text, solution, earlier)
    event.services.stats.count_answer(time.perf_counter() - start)


async def _show(
    event: Event, text: Html, solution: Solution | None = None, earlier: int = 0
) -> None:
    """Reply, or for an edited question bring the reply up to date."""
    recent = event.services.recent
    buttons = _buttons(solution, 0, event.language) if solution else None
    before = recent.find(event.chat, "question", event.message.id) if event.is_edit else None
    message = None
    if before:
        try:
            await event.bot.edit_message_text(
                text, event.chat, before.message, reply_markup=buttons
            )
            message = before.message
        except BadRequest as error:
            message = before.message if "not modified" in error.message else None
    message = message or (await event.reply(text, buttons)).id
    if solution:
        words = tuple(candidate.word for candidate in solution.candidates)
        recent.add(
            event.chat,
            event.message.id,
            event.sender.id,
            Answered(solution.clues, words, message, event.language, earlier),
        )
    else:
        recent.add(event.chat, event.message.id, None, Answered((), (), message, event.language))


def _buttons(solution: Solution, shown: int, language: Language) -> InlineKeyboardMarkup | None:
    others = [
        InlineKeyboardButton(candidate.word, callback_data=f"show:{position}")
        for position, candidate in enumerate(solution.candidates)
        if position != shown
    ]
    flag = InlineKeyboardButton(answers.WRONG_BUTTON(language), callback_data="wrong")
    return (
        InlineKeyboardMarkup([row for row in (others, [flag]) if row])
        if solution.candidates
        else None
    )


async def show_alternative(event: Event) -> None:
    (position,) = event.button_numbers
    answered = event.services.recent.find(event.chat, "answer", event.message.id)
    if not answered or position >= len(answered.words):
        await event.tell(general.EXPIRED)
        return
    solution = await solve_fairly(event.services, answered.clues)
    # A reload may have reordered the candidates since.
    words = [candidate.word for candidate in solution.candidates] if solution else []
    if not solution or answered.words[position] not in words:
        await event.tell(general.EXPIRED if solution else answers.IN_PLAY)
        return
    shown = words.index(answered.words[position])
    # The message is the asker's, whoever presses.
    language = answered.language
    await event.tell()
    with suppress(BadRequest):
        await event.message.edit_text(
            answers.answer_in_chat(solution, language, shown, in_private=event.is_private),
            reply_markup=_buttons(solution, shown, language),
        )

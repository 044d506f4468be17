"""A member's own puzzle: asked for in the group, written in private, played blind by the bot."""

import time

from telegram import InlineKeyboardButton, InlineKeyboardMarkup

from bot.challenge.rules import Mode, Round
from bot.clues import CluesError
from bot.context import Event
from bot.handlers.solving import read_clues
from bot.messages import rounds as say
from knowledge.puzzles import Level, Puzzle, other_forms
from knowledge.solver.model import FULL_GAME
from knowledge.words import content_words, plain, spell

START_PARAMETER = "proponi"


async def propose(event: Event) -> None:
    """Asking in the group is what shows that the setter belongs to it."""
    if event.is_private:
        await (submit(event) if event.text and await is_expected(event) else explain(event))
        return
    await event.services.host.chats.expect_proposal(
        event.sender.id, event.chat, event.thread, time.time()
    )
    button = InlineKeyboardButton(
        say.PROPOSE_BUTTON(event.language), f"{event.bot.link}?start={START_PARAMETER}"
    )
    await event.reply(say.PROPOSE_IN_PRIVATE(event.language), InlineKeyboardMarkup([[button]]))


async def is_expected(event: Event) -> bool:
    return await event.services.host.chats.proposal_place(event.sender.id, time.time()) is not None


async def explain(event: Event) -> None:
    await event.tell(say.PROPOSE_USAGE if await is_expected(event) else say.PROPOSE_IN_GROUP_FIRST)


async def submit(event: Event) -> None:
    host = event.services.host
    place = await host.chats.proposal_place(event.sender.id, time.time())
    written = await _read(event)
    if not place or not written:
        await explain(event)
        return
    clues, solution = written
    async with event.services.library.edition() as edition:
        blind = (await edition.solver.solve(clues, top=1)).candidates
        links = await edition.solver.explain(clues, solution)
        puzzle = Puzzle(solution, links, other_forms(solution, edition.solver.vocabulary))
    draft = Round(
        *(
            *place,
            f"proposal-{event.message.id}-{event.message.date.timestamp()}",
            event.language,
            Mode.CUSTOM,
            Level.MEDIUM,
            puzzle,
        ),
        starter=event.sender.id,
        setter=event.sender.name,
        bot_guess=blind[0].word if blind else None,
    )
    async with host.locks[draft.chat]:
        if host.round_in(*place):
            outcome = say.PROPOSAL_MUST_WAIT
        else:
            await host.begin(draft)
            await host.chats.drop_proposal(event.sender.id)
            outcome = say.PROPOSED if host.round_in(*place) else say.PROPOSAL_FAILED
    await event.tell(outcome)


async def _read(event: Event) -> tuple[list[str], str] | None:
    typed, _, after = event.text.rpartition("=")
    solution = content_words(after)
    try:
        clues = await read_clues(event.services, typed, fewest=FULL_GAME)
    except CluesError:
        return None
    if len(solution) != 1 or plain(solution[0]) in plain(" ".join(clues)).split():
        return None
    return clues, spell(solution[0])

"""The puzzle of the day, on request or at a chat's chosen hour."""

import asyncio
import re
import time

from bot.challenge import rules
from bot.challenge.chats import Schedule
from bot.challenge.host import Host
from bot.challenge.rules import Mode, Round
from bot.context import Event, Services
from bot.handlers.rounds import is_free
from bot.messages import Language
from bot.messages import rounds as say
from knowledge.errors import KnowledgeError
from knowledge.puzzles import Level

_TIME = re.compile(r"(?:alle |ore |at )?([01]?\d|2[0-3])(?:[:.,h ]([0-5]\d))?")
_OFF = {"off", "no", "stop", "basta", "mai"}
_TICK_SECONDS = 15


async def today(event: Event) -> None:
    host, day = event.services.host, rules.day_of(time.time())
    if not await is_free(event):
        return
    if await host.rounds.has_played_daily(event.chat, day):
        await event.tell(say.DAILY_PLAYED)
        return
    try:
        await _begin(host, event.chat, event.thread, event.language, day, event.sender.id)
    except KnowledgeError:
        await event.tell(say.NO_PUZZLES)


async def _begin(
    host: Host, chat: int, thread: int, language: Language, day: str, starter: int | None
) -> None:
    puzzle = await host.daily_puzzle(day)
    await host.begin(
        Round(
            chat, thread, f"day-{day}", language, Mode.DAILY, Level.MEDIUM, puzzle, starter, day=day
        )
    )


async def schedule(event: Event) -> None:
    chats, asked = event.services.host.chats, event.text.lower()
    hour = _TIME.fullmatch(asked)
    if asked and not hour and asked not in _OFF:
        await event.tell(say.DAILY_USAGE)
        return
    if asked and not await event.is_group_admin():
        await event.tell(say.GROUP_ADMINS_ONLY)
        return
    if hour:
        chosen = int(hour[1]) * 60 + int(hour[2] or 0)
        await chats.schedule(
            Schedule(event.chat, event.thread, chosen, event.language), time.time()
        )
    elif asked:
        await chats.unschedule(event.chat)
    minute = await chats.scheduled_minute(event.chat)
    if minute is None:
        await event.tell(say.DAILY_OFF)
    else:
        await event.tell(say.DAILY_ON, time=f"{minute // 60}:{minute % 60:02}")


async def post_due(host: Host, now: float) -> None:
    """A chat in the middle of a round gets it at a later tick."""
    day = rules.day_of(now)

    async def post(due: Schedule) -> None:
        async with host.locks[due.chat]:
            if not host.round_in(due.chat, due.thread):
                if not await host.rounds.has_played_daily(due.chat, day):
                    await _begin(host, due.chat, due.thread, due.language, day, None)
                await host.chats.mark_posted(due.chat, day)

    await asyncio.gather(*map(post, await host.chats.due(now)))
    await host.rounds.drop_old_moves(now)


async def keep_posting(services: Services) -> None:
    while True:
        await asyncio.wait([services.background.start(post_due(services.host, time.time()))])
        await asyncio.sleep(_TICK_SECONDS)

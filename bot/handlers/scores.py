"""Leaderboards, a player's record, and erasing it."""

import time

from bot.challenge.rules import week_of
from bot.challenge.scores import ALL_TIME
from bot.context import Event
from bot.messages import rounds as say


async def leaderboard(event: Event) -> None:
    scores = event.services.host.scores
    week, ever = [
        await scores.leaders(event.chat, period) for period in (week_of(time.time()), ALL_TIME)
    ]
    await event.reply(say.leaderboard(week, ever, event.language))


async def record(event: Event) -> None:
    if stored := await event.services.host.scores.record(event.sender.id, time.time()):
        await event.reply(say.record(event.sender.name, stored, event.language))
    else:
        await event.tell(say.NO_RECORD)


async def forget(event: Event) -> None:
    await event.services.host.forget(event.sender.id)
    event.services.recent.forget(event.sender.id)
    await event.tell(say.FORGOTTEN)

"""Guesses in a round. An edit never counts as one."""

from contextlib import suppress
from dataclasses import replace

from telegram.error import TelegramError

from bot.challenge import rules
from bot.challenge.rules import Mode, Phase, Verdict
from bot.context import Event
from bot.delivery import OPTIONAL
from bot.handlers.rounds import live_round
from bot.messages import rounds as say

_WRONG, _NEAR, _IGNORED = "👎", "👀", "🙊"


async def guess_command(event: Event) -> None:
    if not await live_round(event):
        return
    if rules.guessed_word(event.text):
        await guess(event, is_addressed=True)
    else:
        await event.remark(say.GUESS_USAGE)


async def guess(event: Event, *, is_addressed: bool) -> None:
    """A word that is not addressed to the bot may be mere chat, so it gets no instructions."""
    host = event.services.host
    round_ = host.round_in(event.chat, event.thread)
    if round_ and round_.phase is Phase.PICKING and is_addressed:
        await event.remark(say.PICK_FIRST)
    if not round_ or not rules.is_in_time(round_, event.message.date.timestamp()):
        return
    if round_.mode is Mode.CUSTOM and event.sender.id == round_.starter:
        return
    verdict = rules.judge(round_.puzzle, rules.guessed_word(event.text))
    made = await host.guess(round_, event.sender, event.message, right=verdict is Verdict.RIGHT)
    if made > rules.MAX_GUESSES:
        if event.is_private:
            await event.tell(say.OUT_OF_GUESSES)
        elif made == rules.MAX_GUESSES + 1:
            _react(event, _IGNORED)
    elif made and verdict is Verdict.NEAR and round_.near_replies < rules.MAX_NEAR_REPLIES:
        await host.update(replace(round_, near_replies=round_.near_replies + 1))
        await event.remark(say.NEAR)
    elif made and verdict is not Verdict.RIGHT:
        _react(event, _NEAR if verdict is Verdict.NEAR else _WRONG)


def _react(event: Event, emoji: str) -> None:
    """In the background, so that the next guess need not wait for it."""

    async def react() -> None:
        with suppress(TelegramError):
            await event.bot.set_message_reaction(
                event.chat, event.message.id, emoji, rate_limit_args=OPTIONAL
            )

    event.services.background.start(react())

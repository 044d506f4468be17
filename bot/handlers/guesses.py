"""Guesses in a round. An edit never counts as one."""

from contextlib import suppress
from dataclasses import replace

from telegram import ReplyParameters
from telegram.error import TelegramError

from bot.challenge import rules
from bot.challenge.rules import Mode, Phase, Verdict
from bot.context import Event
from bot.delivery import OPTIONAL
from bot.handlers.rounds import live_round
from bot.messages import rounds as say

_WRONG, _NEAR, _IGNORED = "👎", "👀", "🙊"


async def guess_command(event: Event) -> None:
    if not (round_ := await live_round(event)):
        return
    if round_.phase is Phase.PICKING:
        await event.tell(say.PICK_FIRST)
    elif not rules.guessed_word(event.text):
        await event.tell(say.GUESS_USAGE)
    else:
        await guess(event)


async def guess(event: Event, text: str | None = None) -> None:
    host = event.services.host
    round_ = host.round_in(event.chat, event.thread)
    if not round_ or not rules.is_in_time(round_, event.message.date.timestamp()):
        return
    if round_.mode is Mode.CUSTOM and event.sender.id == round_.starter:
        return
    verdict = rules.judge(round_.puzzle, rules.guessed_word(text or event.text))
    made = await host.guess(round_, event.sender, event.message, right=verdict is Verdict.RIGHT)
    if made > rules.MAX_GUESSES:
        if event.is_private:
            await event.tell(say.OUT_OF_GUESSES)
        elif made == rules.MAX_GUESSES + 1:
            _react(event, _IGNORED)
    elif made and verdict is Verdict.NEAR and round_.near_replies < rules.MAX_NEAR_REPLIES:
        await host.update(replace(round_, near_replies=round_.near_replies + 1))
        await _say_near(event)
    elif made and verdict is not Verdict.RIGHT:
        _react(event, _NEAR if verdict is Verdict.NEAR else _WRONG)


async def _say_near(event: Event) -> None:
    with suppress(TelegramError):
        await event.bot.send_message(
            event.chat,
            say.NEAR(event.language),
            message_thread_id=event.thread or None,
            reply_parameters=ReplyParameters(event.message.id),
            rate_limit_args=OPTIONAL,
        )


def _react(event: Event, emoji: str) -> None:
    """In the background, so that the next guess need not wait for it."""

    async def react() -> None:
        with suppress(TelegramError):
            await event.bot.set_message_reaction(
                event.chat, event.message.id, emoji, rate_limit_args=OPTIONAL
            )

    event.services.background.start(react())

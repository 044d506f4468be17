"""Runs rounds in chats: posts them, times them, and announces how they ended.

Callers hold the chat's lock. Every change is stored before it is shown, so a restart can finish
whatever a crash cut short.
"""

import asyncio
import time
import zlib
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from telegram import InlineKeyboardButton, InlineKeyboardMarkup, Message
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Forbidden,
    NetworkError,
    RetryAfter,
    TelegramError,
)
from telegram.ext import ExtBot

from bot.challenge import rules
from bot.challenge.chats import Chats
from bot.challenge.database import PlayDatabase
from bot.challenge.rounds import Rounds
from bot.challenge.rules import Phase, Player, Round
from bot.challenge.scores import Scores, match_period
from bot.delivery import OPTIONAL
from bot.library import Library
from bot.locks import ChatLocks
from bot.messages import Html, lines
from bot.messages import rounds as say
from bot.polling import Polling
from bot.tasks import Background
from knowledge.puzzles import Level, Puzzle

# Time for a guess sent in the last second, or while the bot was down, to arrive.
_GRACE_SECONDS = 1.0
_RETRY_SECONDS = 5
_MATCH_PAUSE_SECONDS = 3
_PODIUM_PLACES = 3
# One solution in this many is kept for daily puzzles, so those never repeat a chat's rounds.
_DAILY_SHARE = 5


def _is_for_daily(solution: str) -> bool:
    return zlib.crc32(solution.encode()) % _DAILY_SHARE == 0


def _buttons(*buttons: tuple[str, str]) -> InlineKeyboardMarkup:
    return InlineKeyboardMarkup(
        [[InlineKeyboardButton(label, callback_data=data) for label, data in buttons]]
    )


class Host:
    def __init__(
        self,
        bot: ExtBot[Any],
        database: PlayDatabase,
        library: Library,
        locks: ChatLocks,
        background: Background,
        polling: Polling,
        seconds: int,
    ) -> None:
        self.rounds, self.scores, self.chats = Rounds(database), Scores(database), Chats(database)
        self.locks = locks
        self._bot, self._library, self._background = bot, library, background
        self._polling, self._seconds = polling, seconds
        self._random = Random()
        self._current: dict[tuple[int, int], Round] = {}
        self._timers: dict[int, asyncio.TimerHandle] = {}

    def round_in(self, chat: int, thread: int) -> Round | None:
        return self._current.get((chat, thread))

    def open_rounds(self) -> list[Round]:
        return list(self._current.values())

    async def resume(self) -> None:
        """Take up the rounds that the last run left unfinished."""
        for round_ in await self.rounds.unfinished():
            self._track(round_)

    def stop_timers(self) -> None:
        for timer in self._timers.values():
            timer.cancel()

    async def new_puzzle(self, chat: int, level: Level) -> Puzzle:
        recent = await self.rounds.recent_solutions(chat)
        async with self._library.edition() as edition:
            return await edition.puzzles.make(
                self._random, level, lambda word: word not in recent and not _is_for_daily(word)
            )

    async def daily_puzzle(self, day: str) -> Puzzle:
        if stored := await self.rounds.daily_puzzle(day):
            return stored
        recent = await self.rounds.recent_daily_solutions()
        async with self._library.edition() as edition:
            puzzle = await edition.puzzles.make(
                self._random, Level.MEDIUM, lambda word: word not in recent and _is_for_daily(word)
            )
        return await self.rounds.set_daily_puzzle(day, puzzle)

    async def begin(self, draft: Round) -> None:
        if round_ := await self.rounds.add(draft):
            await self._advance(round_)

    async def guess(self, round_: Round, player: Player, message: Message, *, right: bool) -> int:
        """Returns the player's guesses so far, or 0 for a repeated update."""
        made = await self.rounds.guess(
            round_, player, message.id, message.date.timestamp(), right=right
        )
        if right and 0 < made <= rules.MAX_GUESSES:
            await self._advance(replace(round_, phase=Phase.OVER, winner=player.id))
        return made

    async def update(self, round_: Round) -> None:
        await self.rounds.save(round_)
        self._track(round_)

    async def hint(self, round_: Round, message: int | None) -> None:
        hinted = replace(round_, hints=round_.hints + 1)
        if message is None:
            await self.rounds.save(hinted)
        elif not await self.rounds.save_once(hinted, message, time.time()):
            return
        self._track(hinted)
        await self._send(hinted, say.hint(hinted), self._hint_button(hinted))

    async def pick(self, round_: Round, *, right: bool) -> None:
        picked = replace(round_, picks=(*round_.picks, right), deadline=time.time() + self._seconds)
        is_last = len(picked.picks) == len(picked.puzzle.links)
        picked = replace(picked, phase=Phase.NEW) if is_last else picked
        await self.update(picked)
        try:
            await self._bot.edit_message_text(
                say.picking(picked),
                picked.chat,
                picked.message,
                reply_markup=None if is_last else self._pair(picked),
            )
        except BadRequest:
            # The message was deleted, and the buttons with it.
            picked = replace(picked, phase=Phase.NEW)
        if picked.phase is Phase.NEW:
            await self._advance(picked)

    async def stop(self, round_: Round, message: int) -> None:
        over = replace(round_, phase=Phase.OVER, stopped=True)
        if await self.rounds.save_once(over, message, time.time()):
            await self._advance(over)

    async def leave(self, chat: int) -> None:
        """The bot can no longer write in a chat. Its scores stay."""
        for round_ in self.open_rounds():
            if round_.chat == chat:
                await self.update(replace(round_, phase=Phase.DONE))
        await self.chats.unschedule(chat)

    async def migrate(self, old: int, new: int) -> None:
        """The open round moves before any wait, since the new chat's guesses are on their way."""
        displaced = []
        for round_ in self.open_rounds():
            if round_.chat == old:
                self._track(done := replace(round_, phase=Phase.DONE))
                if self.round_in(new, round_.thread):
                    displaced.append(done)
                else:
                    self._track(replace(round_, chat=new, message=0))
        await self.chats.migrate(old, new)
        for done in displaced:
            await self.rounds.save(done)

    async def forget(self, player: int) -> None:
        await self.scores.forget(player)
        for round_ in self.open_rounds():
            if round_.chat == player:
                self._track(replace(round_, phase=Phase.DONE))
            elif round_.setter and round_.starter == player:
                self._track(replace(round_, setter=None))

    def _track(self, round_: Round) -> None:
        """Remember a round's state, and set the timer for whatever it is waiting for."""
        if timer := self._timers.pop(round_.id, None):
            timer.cancel()
        place = round_.chat, round_.thread
        if round_.phase is Phase.DONE:
            if place in self._current and self._current[place].id == round_.id:
                del self._current[place]
            return
        self._current[place] = round_
        wait = max(0, round_.deadline - time.time()) if round_.is_live else 0
        self._wake(round_, wait + _GRACE_SECONDS)

    def _wake(self, round_: Round, seconds: float) -> None:
        if timer := self._timers.get(round_.id):
            timer.cancel()
        self._timers[round_.id] = asyncio.get_running_loop().call_later(
            seconds, lambda: self._background.start(self._on_timer(round_))
        )

    async def _on_timer(self, round_: Round) -> None:
        if self._polling.is_down and self.round_in(round_.chat, round_.thread) is round_:
            # Guesses made in time may be waiting at Telegram.
            self._wake(round_, _GRACE_SECONDS)
            return
        async with self.locks[round_.chat]:
            if self.round_in(round_.chat, round_.thread) is not round_:
                return
            if round_.is_live:
                round_ = replace(round_, phase=Phase.OVER)
                await self.rounds.save(round_)
            await self._advance(round_)

    async def _advance(self, round_: Round) -> None:
        """Post a new round's puzzle or a finished one's result, now or once Telegram allows."""
        self._track(round_)
        try:
            await (self._post if round_.phase is Phase.NEW else self._announce)(round_)
        except ChatMigrated as moved:
            await self.migrate(round_.chat, moved.new_chat_id)
        except Forbidden:
            await self.leave(round_.chat)
        except Exception as error:
            if isinstance(error, NetworkError | RetryAfter) and not isinstance(error, BadRequest):
                self._wake(round_, _RETRY_SECONDS)
                return
            # Trying again would fail again, and keep the chat from playing.
            await self.update(replace(round_, phase=Phase.DONE))
            raise

    async def _post(self, round_: Round) -> None:
        if rules.started(round_, 0, 0, 0).phase is Phase.PICKING:
            message = await self._send(round_, say.picking(round_), self._pair(round_))
        else:
            setter = round_.setter or say.SOMEONE(round_.language)
            username = None if await self._sees_plain_text(round_.chat) else self._bot.username
            text = say.puzzle(round_, self._seconds, setter, username)
            message = await self._send(round_, text, self._hint_button(round_))
        await self.update(
            rules.started(replace(round_, setter=None), message.id, time.time(), self._seconds)
        )

    async def _announce(self, round_: Round) -> None:
        language, match = round_.language, round_.match
        winner, streak = None, 0
        if round_.winner:
            winner = await self.scores.name(round_.winner) or say.SOMEONE(language)
            if round_.day and (record := await self.scores.record(round_.winner, time.time())):
                streak = record.streak
        text = say.result(round_, winner, streak)
        goes_on = match and match.number < match.rounds and not round_.stopped
        if match and not goes_on:
            leaders = await self.scores.leaders(round_.chat, match_period(round_), _PODIUM_PLACES)
            text = lines(text, "", say.podium(leaders, language))
        buttons = [] if goes_on else [(say.NEXT_BUTTON(language), f"next:{round_.id}")]
        if round_.opened:
            buttons.append((say.BAD_PUZZLE_BUTTON(language), f"bad:{round_.id}"))
        await self._send(round_, text, _buttons(*buttons))
        done = replace(round_, phase=Phase.DONE)
        if match and goes_on:
            following = Round(
                *(
                    round_.chat,
                    round_.thread,
                    f"after-{round_.id}",
                    language,
                    round_.mode,
                    round_.level,
                ),
                puzzle=await self.new_puzzle(round_.chat, round_.level),
                starter=round_.starter,
                match=rules.Match(match.rounds, match.number + 1, round_.match_id),
            )
            self._track(done)
            if added := await self.rounds.add(following, after=done):
                self._track(added)
                self._wake(added, _MATCH_PAUSE_SECONDS)
        else:
            await self.update(done)

    async def _sees_plain_text(self, chat: int) -> bool:
        if chat > 0 or self._bot.can_read_all_group_messages:
            return True
        with suppress(TelegramError):
            member = await self._bot.get_chat_member(chat, self._bot.id, rate_limit_args=OPTIONAL)
            return member.status == member.ADMINISTRATOR
        return False

    async def _send(
        self, round_: Round, text: Html, buttons: InlineKeyboardMarkup | None
    ) -> Message:
        return await self._bot.send_message(
            round_.chat, text, message_thread_id=round_.thread or None, reply_markup=buttons
        )

    @staticmethod
    def _hint_button(round_: Round) -> InlineKeyboardMarkup | None:
        button = say.HINT_BUTTON(round_.language), f"hint:{round_.id}:{round_.hints}"
        return _buttons(button) if round_.has_hints_left else None

    @staticmethod
    def _pair(round_: Round) -> InlineKeyboardMarkup:
        offered, _ = rules.pair(round_)
        prefix = f"pick:{round_.id}:{len(round_.picks)}"
        return _buttons(*((word.upper(), f"{prefix}:{side}") for side, word in enumerate(offered)))

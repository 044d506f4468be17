"""What handlers work with: the bot's services, and a message or button press made plain."""

import re
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from telegram import (
    CallbackQuery,
    ChatMember,
    InlineKeyboardMarkup,
    Message,
    ReplyParameters,
    Update,
)
from telegram.error import TelegramError
from telegram.ext import CallbackContext, ExtBot

from bot.challenge.host import Host
from bot.challenge.rules import Player
from bot.delivery import OPTIONAL
from bot.flags import Flags
from bot.library import Library
from bot.messages import Html, Language, Text, language_of, shortened
from bot.monitoring import Stats
from bot.photo.reader import PhotoReader
from bot.recent import RecentAnswers
from bot.settings import Settings
from bot.tasks import Background

COMMAND = re.compile(r"^/(\w+)(?:@(\w+))?", re.ASCII)
_MAX_NAME = 64


@dataclass
class Services:
    settings: Settings
    library: Library
    host: Host
    flags: Flags
    stats: Stats
    background: Background
    photos: PhotoReader
    recent: RecentAnswers = field(default_factory=RecentAnswers)


Context = CallbackContext[ExtBot[Any], dict[Any, Any], dict[Any, Any], Services]


@dataclass(frozen=True)
class Event:
    """A message, an edit or a button press. For a press, `message` is the one with the button."""

    services: Services
    bot: ExtBot[Any]
    message: Message
    sender: Player
    language: Language
    query: CallbackQuery | None
    is_edit: bool

    @property
    def chat(self) -> int:
        return self.message.chat_id

    @property
    def thread(self) -> int:
        """The forum topic. Outside forums Telegram gives reply chains a thread id too."""
        return self.message.message_thread_id or 0 if self.message.is_topic_message else 0

    @property
    def is_private(self) -> bool:
        return self.message.chat.type == "private"

    @property
    def text(self) -> str:
        return self.text_of(self.message)

    def text_of(self, message: Message) -> str:
        """What was written, without the command or mention that addresses the bot."""
        text = COMMAND.sub("", message.text or message.caption or "", count=1)
        return self._mention.sub("", text).strip()

    @property
    def mentions_the_bot(self) -> bool:
        return bool(self._mention.search(self.message.text or ""))

    @property
    def _mention(self) -> re.Pattern[str]:
        return re.compile(rf"@{self.bot.username}\b", re.IGNORECASE)

    @property
    def replied(self) -> Message | None:
        """The message that this answers. In a topic, plain messages seem to answer its opening."""
        replied = self.message.reply_to_message
        return None if replied is None or replied.forum_topic_created else replied

    @property
    def answers_the_bot(self) -> bool:
        return bool(
            self.replied and self.replied.from_user and self.replied.from_user.id == self.bot.id
        )

    @property
    def button_numbers(self) -> list[int]:
        """The numbers after a button's name, which its pattern has checked."""
        assert self.query and self.query.data
        return [int(number) for number in self.query.data.split(":")[1:]]

    @property
    def trigger(self) -> str:
        """The same if Telegram delivers the update again."""
        return f"button-{self.query.id}" if self.query else f"message-{self.message.id}"

    async def reply(self, text: Html, buttons: InlineKeyboardMarkup | None = None) -> Message:
        return await self.message.reply_text(text, reply_markup=buttons)

    async def tell(self, text: Text | None = None, **values: object) -> None:
        """A short notice: a reply to a message, or a toast for a button."""
        if self.query:
            # The query expires in seconds, and its effect does not depend on the toast.
            with suppress(TelegramError):
                await self.query.answer(text(self.language, **values) if text else None)
        elif text:
            await self.reply(text(self.language, **values))

    async def remark(self, text: Text) -> None:
        """A notice that many players can cause at once. It gives way to puzzles and results."""
        if self.query or self.is_private:
            await self.tell(text)
            return
        with suppress(TelegramError):
            await self.bot.send_message(
                self.chat,
                text(self.language),
                message_thread_id=self.thread or None,
                reply_parameters=ReplyParameters(self.message.id),
                rate_limit_args=OPTIONAL,
            )

    async def is_group_admin(self) -> bool:
        """An anonymous admin writes as the group itself."""
        if self.is_private or self.sender.id == self.chat:
            return True
        if self.sender.id < 0:
            return False
        member = await self.bot.get_chat_member(self.chat, self.sender.id)
        return member.status in (ChatMember.OWNER, ChatMember.ADMINISTRATOR)


Handler = Callable[[Event], Awaitable[None]]


def on_event(handler: Handler) -> Callable[[Update, Context], Coroutine[Any, Any, None]]:
    """Adapt a handler to the library's signature."""

    @wraps(handler)
    async def callback(update: Update, context: Context) -> None:
        query, user = update.callback_query, update.effective_user
        message = query.message if query else update.effective_message
        if not isinstance(message, Message) or user is None:
            return
        # Anonymous admins and channels all share a placeholder user.
        behind = None if query else message.sender_chat
        number, name = (behind.id, behind.title or "") if behind else (user.id, user.full_name)
        sender = Player(number, shortened(name, _MAX_NAME))
        language = language_of(user.language_code)
        is_edit = update.edited_message is not None
        await handler(
            Event(context.bot_data, context.bot, message, sender, language, query, is_edit)
        )

    return callback

"""Greeting, help, and changes in the bot's place in a chat."""

from contextlib import suppress

from telegram import ChatMember, Update
from telegram.error import TelegramError

from bot.context import Context, Event
from bot.handlers import proposals
from bot.messages import general, language_of


async def start(event: Event) -> None:
    if event.text == proposals.START_PARAMETER:
        await proposals.explain(event)
    elif event.is_private:
        await event.tell(general.START)
    else:
        # The greeting asks for plain clues, which in a group get no answer.
        await show_help(event)


async def show_help(event: Event) -> None:
    await event.tell(general.HELP, bot=event.bot.username)


async def unknown_command(event: Event) -> None:
    await event.tell(general.UNKNOWN_COMMAND)


async def stale_button(event: Event) -> None:
    await event.tell(general.EXPIRED)


async def migrated(update: Update, context: Context) -> None:
    """Telegram announces it in both the old chat and the new, and either may come first."""
    assert update.message
    host, message = context.bot_data.host, update.message
    if message.migrate_to_chat_id:
        await host.migrate(message.chat_id, message.migrate_to_chat_id)
    elif message.migrate_from_chat_id:
        # The old chat may be in the middle of posting a round.
        async with host.locks[message.migrate_from_chat_id]:
            await host.migrate(message.migrate_from_chat_id, message.chat_id)


async def membership_changed(update: Update, context: Context) -> None:
    change = update.my_chat_member
    if change and change.new_chat_member.status in (ChatMember.LEFT, ChatMember.BANNED):
        await context.bot_data.host.leave(change.chat.id)


async def failed(update: object, context: Context) -> None:
    assert context.error
    context.bot_data.stats.count_error(context.error)
    if (
        isinstance(update, Update)
        and update.message
        and not isinstance(context.error, TelegramError)
    ):
        user = update.effective_user
        with suppress(TelegramError):
            await update.message.reply_text(
                general.FAILED(language_of(user.language_code if user else None))
            )

"""Wires the handlers, the command menus and the bot's resources."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from telegram import (
    BotCommand,
    BotCommandScopeAllGroupChats,
    BotCommandScopeChat,
    BotCommandScopeDefault,
    LinkPreviewOptions,
)
from telegram.constants import ParseMode
from telegram.error import BadRequest, Forbidden
from telegram.ext import (
    Application,
    ApplicationBuilder,
    CallbackQueryHandler,
    ChatMemberHandler,
    Defaults,
    ExtBot,
    InlineQueryHandler,
    MessageHandler,
    filters,
)

from bot.challenge import database as play
from bot.challenge.host import Host
from bot.context import COMMAND, Context, Event, Handler, Services, on_event
from bot.delivery import Delivery
from bot.flags import Flags
from bot.handlers import (
    admin,
    basics,
    daily,
    flagging,
    guesses,
    inline,
    proposals,
    rounds,
    routing,
    scores,
    solving,
)
from bot.library import Library
from bot.locks import ChatLocks
from bot.messages import Language, general
from bot.monitoring import Stats, log
from bot.photo.reader import PhotoReader
from bot.polling import Polling
from bot.settings import Settings
from bot.tasks import Background
from bot.transport import Transport
from bot.updates import OrderedUpdates
from knowledge.folder import DataFolder

App = Application[ExtBot[Any], Context, dict[Any, Any], dict[Any, Any], Services, None]
ALLOWED_UPDATES = ["message", "edited_message", "callback_query", "inline_query", "my_chat_member"]


@dataclass(frozen=True)
class Command:
    italian: str
    english: str
    handler: Handler


PLAYER_COMMANDS = [
    Command("risolvi", "solve", routing.solve_command),
    Command("sfida", "challenge", rounds.challenge),
    Command("rispondi", "guess", guesses.guess_command),
    Command("indizio", "hint", rounds.hint),
    Command("basta", "stop", rounds.stop),
    Command("partita", "match", rounds.match),
    Command("coppie", "pairs", rounds.pairs),
    Command("oggi", "today", daily.today),
    Command("quotidiana", "daily", daily.schedule),
    Command("proponi", "propose", proposals.propose),
    Command("classifica", "top", scores.leaderboard),
    Command("statistiche", "stats", scores.record),
    Command("segnala", "flag", flagging.flag_answer),
    Command("aiuto", "help", basics.show_help),
]
# Kept out of groups' menus, where a stray tap is likelier.
PRIVATE_COMMANDS = [Command("dimenticami", "forgetme", scores.forget)]
ADMIN_COMMANDS = [
    Command("ricarica", "reload", admin.for_admins(admin.reload)),
    Command("insegna", "teach", admin.for_admins(admin.teach)),
    Command("rimuovi", "remove", admin.for_admins(admin.hide)),
    Command("segnalazioni", "flags", admin.for_admins(flagging.list_flags)),
    Command("stato", "status", admin.for_admins(admin.status)),
]
_BY_NAME = {"start": basics.start} | {
    name: command.handler
    for command in (*PLAYER_COMMANDS, *PRIVATE_COMMANDS, *ADMIN_COMMANDS)
    for name in (command.italian, command.english)
}
_NUMBER = r":\d{1,15}"
_BUTTONS: dict[str, Handler] = {
    f"show{_NUMBER}$": solving.show_alternative,
    "wrong$": flagging.wrong_button,
    f"hint({_NUMBER}){{2}}$": rounds.hint,
    f"pick({_NUMBER}){{3}}$": rounds.pick,
    f"next{_NUMBER}$": rounds.next_round,
    f"bad{_NUMBER}$": flagging.bad_puzzle_button,
    "": basics.stale_button,
}


async def _on_message(event: Event) -> None:
    """Commands are told apart here, since the library's handler misses those in captions."""
    if event.message.via_bot and event.message.via_bot.id == event.bot.id:
        # The bot's own inline answer, which someone has posted here.
        return
    command = COMMAND.match(event.message.text or event.message.caption or "")
    if not command:
        if event.is_private:
            await routing.private_message(event)
        elif event.message.text:
            await routing.group_text(event)
        return
    name, addressee = command[1].lower(), (command[2] or "").lower()
    handler = _BY_NAME.get(name, basics.unknown_command if event.is_private or addressee else None)
    is_ours = addressee in ("", event.bot.username.lower())
    if handler and is_ours and (not event.is_edit or handler is routing.solve_command):
        await handler(event)


def _add_handlers(app: App) -> None:
    app.add_handler(MessageHandler(filters.StatusUpdate.MIGRATE, basics.migrated))
    spoken = filters.UpdateType.MESSAGES & (filters.TEXT | filters.ATTACHMENT)
    app.add_handler(MessageHandler(spoken, on_event(_on_message)))
    for pattern, handler in _BUTTONS.items():
        app.add_handler(CallbackQueryHandler(on_event(handler), pattern))
    app.add_handler(InlineQueryHandler(inline.offer_candidates))
    app.add_handler(ChatMemberHandler(basics.membership_changed))
    app.add_error_handler(basics.failed)


async def publish_menus(bot: ExtBot[Any], admins: frozenset[int], former_admins: set[int]) -> None:
    private = PLAYER_COMMANDS + PRIVATE_COMMANDS
    menus = [(BotCommandScopeDefault(), private), (BotCommandScopeAllGroupChats(), PLAYER_COMMANDS)]
    languages: dict[Language, str | None] = {"it": None, "en": "en"}
    for language, code in languages.items():
        for scope, commands in [
            *menus,
            *((BotCommandScopeChat(a), private + ADMIN_COMMANDS) for a in admins),
        ]:
            menu = [
                BotCommand(
                    c.english if language == "en" else c.italian,
                    general.COMMANDS[c.italian](language),
                )
                for c in commands
            ]
            try:
                await bot.set_my_commands(menu, scope, code)
            except (BadRequest, Forbidden):
                log.warning(
                    "An admin has not written to the bot yet, so gets no menu until a restart"
                )
        for former in former_admins:
            await bot.delete_my_commands(BotCommandScopeChat(former), code)


@asynccontextmanager
async def assemble(settings: Settings, folder: DataFolder) -> AsyncIterator[tuple[App, Polling]]:
    """The application, not yet started, with its databases open."""
    locks, polling, stats = ChatLocks(), Polling(settings.api_root), Stats()
    background = Background(stats.count_error)
    library, photos = Library(folder), PhotoReader()
    defaults = Defaults(
        ParseMode.HTML,
        allow_sending_without_reply=True,
        link_preview_options=LinkPreviewOptions(is_disabled=True),
    )
    builder: Any = (
        ApplicationBuilder()
        .token(settings.token.get_secret_value())
        .base_url(f"{settings.api_root}/bot")
        .base_file_url(f"{settings.api_root}/file/bot")
        .request(Transport(settings.api_root))
        .get_updates_request(polling)
        .defaults(defaults)
        .rate_limiter(Delivery(paced=settings.flood_limits))
        .concurrent_updates(OrderedUpdates(locks, throttled=settings.flood_limits))
        .job_queue(None)
    )
    app: App = builder.build()
    _add_handlers(app)
    async with AsyncExitStack() as resources:
        await library.start()
        resources.push_async_callback(library.close)
        database = await play.PlayDatabase.open(folder.path / play.FILE_NAME)
        resources.push_async_callback(database.close)
        resources.callback(photos.close)
        resources.push_async_callback(background.cancel)
        host = Host(app.bot, database, library, locks, background, polling, settings.round_seconds)
        resources.callback(host.stop_timers)
        app.bot_data = Services(settings, library, host, Flags(database), stats, background, photos)
        yield app, polling

"""The bot's life: connecting, receiving updates, and stopping without losing work."""

import asyncio
import json
import secrets
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from filelock import FileLock, Timeout
from telegram.error import BadRequest, InvalidToken, NetworkError, RetryAfter, TelegramError

from bot.app import ALLOWED_UPDATES, App, assemble, publish_menus
from bot.handlers import daily
from bot.monitoring import log
from bot.settings import Settings, SetupError
from knowledge.folder import DataFolder

_POLL_SECONDS = 10
_RECONNECT_SECONDS = 2
_STOP_SECONDS = 60
_BAD_TOKEN = "Telegram rejected the token: check GHIGLIOTTINA_TOKEN against @BotFather"


async def run(settings: Settings, folder: DataFolder) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await serve(settings, folder, stop)


async def serve(settings: Settings, folder: DataFolder, stop: asyncio.Event) -> None:
    folder.create()
    try:
        lock = FileLock(folder.path / "bot.lock").acquire(blocking=False)
    except Timeout:
        raise SetupError(
            f"another instance of the bot is already running on {folder.path}"
        ) from None
    with lock:
        async with assemble(settings, folder) as (app, polling):
            try:
                await _until_first(_connect(app), stop.wait())
                if not stop.is_set():
                    await _work(app, stop, polling.revoked)
            finally:
                await app.shutdown()
                await app.bot.shutdown()
            if polling.revoked.is_set():
                raise SetupError(_BAD_TOKEN)


async def _until_first(*works: Coroutine[Any, Any, Any]) -> None:
    """Run them until one ends, and raise what it raised."""
    done, pending = await asyncio.wait(
        map(asyncio.create_task, works), return_when="FIRST_COMPLETED"
    )
    for task in pending:
        task.cancel()
    await asyncio.gather(*pending, return_exceptions=True)
    await asyncio.gather(*done)


async def _connect(app: App) -> None:
    has_warned = False
    while True:
        try:
            await app.initialize()
        except InvalidToken:
            raise SetupError(_BAD_TOKEN) from None
        except (NetworkError, RetryAfter):
            if not has_warned:
                log.warning("Can't reach Telegram (GHIGLIOTTINA_API_URL): retrying")
            has_warned = True
            await asyncio.sleep(_RECONNECT_SECONDS)
        except TelegramError:
            raise SetupError("GHIGLIOTTINA_API_URL does not answer like a Bot API server") from None
        else:
            return


async def _work(app: App, stop: asyncio.Event, revoked: asyncio.Event) -> None:
    services = app.bot_data
    assert app.updater
    await _start_receiving(app, services.settings)
    # Rounds come back before any update is read, but their timers only once updates can arrive.
    await services.host.resume()
    await app.start()
    log.info("@%s is running. Ctrl-C stops it", app.bot.username)
    menus = services.background.start(_update_menus(app))
    try:
        await _until_first(stop.wait(), revoked.wait(), daily.keep_posting(services))
    finally:
        log.info("Finishing the work in hand")
        menus.cancel()
        with suppress(TimeoutError, InvalidToken):
            async with asyncio.timeout(_STOP_SECONDS):
                try:
                    await app.updater.stop()
                finally:
                    await app.stop()
                services.host.stop_timers()
                await services.background.finish()


async def _start_receiving(app: App, settings: Settings) -> None:
    assert app.updater
    if not settings.webhook_url:
        await app.updater.start_polling(
            timeout=_POLL_SECONDS, bootstrap_retries=-1, allowed_updates=ALLOWED_UPDATES
        )
        return
    chosen = settings.webhook_secret
    try:
        await app.updater.start_webhook(
            listen=settings.webhook_listen,
            port=settings.webhook_port,
            url_path=settings.webhook_url.path or "",
            webhook_url=str(settings.webhook_url),
            secret_token=chosen.get_secret_value() if chosen else secrets.token_urlsafe(32),
            allowed_updates=ALLOWED_UPDATES,
        )
    except BadRequest as error:
        raise SetupError(f"Telegram refused GHIGLIOTTINA_WEBHOOK_URL: {error.message}") from None
    except OSError as error:
        raise SetupError(f"can't listen on GHIGLIOTTINA_WEBHOOK_PORT: {error.strerror}") from None


async def _update_menus(app: App) -> None:
    """Telegram keeps a chat's menu for ever, so those who had the admins' are remembered."""
    admins = app.bot_data.settings.admin_ids
    record = app.bot_data.library.folder.path / "admin-menus.json"
    former = set(json.loads(record.read_text() or "[]")) if record.exists() else set()
    record.write_text(json.dumps(sorted(former | admins)))
    await publish_menus(app.bot, admins, former - admins)
    record.write_text(json.dumps(sorted(admins)))

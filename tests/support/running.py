"""The real bot against the loopback server: in this process, or as the installed command."""

import asyncio
import json
import os
import sqlite3
import sys
from contextlib import asynccontextmanager, closing

from bot import service
from bot.settings import Settings
from tests.support.people import until
from tests.support.telegram import TOKEN

ADMIN = 900


def environment(data_dir, **settings):
    """Nothing of the developer's own settings, and never Telegram's real address."""
    clean = {
        name: value for name, value in os.environ.items() if not name.startswith("GHIGLIOTTINA")
    }
    settings = {"data_dir": data_dir, "api_url": "http://127.0.0.1:9"} | settings
    return clean | {f"GHIGLIOTTINA_{name.upper()}": str(value) for name, value in settings.items()}


@asynccontextmanager
async def bot_in_process(telegram, folder, **settings):
    defaults = {
        "token": TOKEN,
        "api_url": telegram.url,
        "data_dir": folder.path,
        "admin_ids": [ADMIN],
    }
    stop = asyncio.Event()
    telegram.calls.pop("setMyCommands", None)
    task = asyncio.create_task(service.serve(Settings(**defaults | settings), folder, stop))
    try:
        await until(lambda: telegram.calls["setMyCommands"] or task.done())
        if task.done():
            task.result()
        yield
    finally:
        stop.set()
        await task


@asynccontextmanager
async def bot_process(telegram, data_dir, *, ready=True, command=("-m", "bot", "bot"), **settings):
    defaults = {"token": TOKEN, "api_url": telegram.url, "admin_ids": ADMIN}
    telegram.calls.pop("getUpdates", None)
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        *command,
        env=environment(data_dir, **defaults | settings),
        cwd=data_dir,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        if ready:
            await until(lambda: telegram.calls["getUpdates"] or process.returncode is not None, 120)
            assert process.returncode is None, await process.stdout.read()
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


def stored_rows(data_dir, query, *parameters):
    with closing(sqlite3.connect(data_dir / "play.db")) as database:
        return database.execute(query, parameters).fetchall()


def latest_puzzle(data_dir, chat):
    """A peek at the store, so that a test can play right or wrong at will."""
    query = "SELECT details FROM rounds WHERE chat = ? ORDER BY id DESC LIMIT 1"
    return json.loads(stored_rows(data_dir, query, chat)[0][0])["puzzle"]

"""`ghigliottina bot`."""

import asyncio
import gc
from argparse import Namespace

from bot import service
from bot.commands import progress_bar
from bot.library import build_apart
from bot.monitoring import log, start_logging
from bot.settings import Settings
from knowledge.folder import DataFolder


def run(arguments: Namespace) -> None:
    settings = Settings.load()
    start_logging()
    folder = DataFolder(settings.data_dir)
    if folder.needs_build():
        log.info("Building the knowledge base in %s", folder.path)
        with progress_bar() as advance:
            asyncio.run(build_apart(folder, advance))
    # A burst of updates is thousands of live objects, which the default would keep rescanning.
    gc.freeze()
    gc.set_threshold(20_000)
    asyncio.run(service.run(settings, folder))

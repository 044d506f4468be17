"""`ghigliottina bot`."""

import asyncio
import gc
from argparse import Namespace

from bot import service
from bot.monitoring import start_logging
from bot.settings import Settings
from knowledge.folder import DataFolder


def run(arguments: Namespace) -> None:
    settings = Settings.load()
    start_logging()
    # A burst of updates is thousands of live objects, which the default would keep rescanning.
    gc.freeze()
    gc.set_threshold(20_000)
    asyncio.run(service.run(settings, DataFolder(settings.data_dir)))

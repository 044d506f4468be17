"""`ghigliottina bot`."""

import asyncio
from argparse import Namespace

from bot import service
from bot.monitoring import start_logging
from bot.settings import Settings
from knowledge.folder import DataFolder


def run(arguments: Namespace) -> None:
    settings = Settings.load()
    start_logging()
    asyncio.run(service.run(settings, DataFolder(settings.data_dir)))

"""`ghigliottina bot`."""

import asyncio
import ctypes
import platform
from argparse import Namespace

from bot import service
from bot.monitoring import start_logging
from bot.settings import Settings
from knowledge.folder import DataFolder

# glibc's M_TRIM_THRESHOLD and M_MMAP_THRESHOLD, in bytes.
_MALLOC_OPTIONS = {-1: 4 << 20, -3: 1 << 20}


def run(arguments: Namespace) -> None:
    settings = Settings.load()
    start_logging()
    # Left to adapt, glibc would put each reload's arrays in heaps that it never gives back.
    if platform.libc_ver()[0] == "glibc":
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)
    asyncio.run(service.run(settings, DataFolder(settings.data_dir)))

"""Where the data lives. Apart from the settings, since pydantic would double a command's start."""

import io
import os
from pathlib import Path

import platformdirs
from dotenv import dotenv_values

from knowledge.streams import read_text

ENV_FILE = Path(".env")
ENV_PREFIX = "GHIGLIOTTINA_"


def configured() -> dict[str, str]:
    """The settings that have a value, by lower-case name. The environment overrides `.env`."""
    saved = dotenv_values(stream=io.StringIO(read_text(ENV_FILE))) if ENV_FILE.is_file() else {}
    return {
        name.upper().removeprefix(ENV_PREFIX).lower(): value.strip()
        for name, value in (*saved.items(), *os.environ.items())
        if name.upper().startswith(ENV_PREFIX) and value and value.strip()
    }


def data_dir() -> Path:
    chosen = configured().get("data_dir")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("ghigliottina")

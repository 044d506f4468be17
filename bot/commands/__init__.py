"""One module for each subcommand, with a `run(arguments)`, and what they share."""

import sys

from bot import paths
from bot.progress import progress_bar
from knowledge.folder import DataFolder


def ready_folder() -> DataFolder:
    """The data folder, with its knowledge base built on first use and after an upgrade."""
    folder = DataFolder(paths.data_dir())
    if folder.needs_build():
        print(f"Building the knowledge base in {folder.path}", file=sys.stderr)
        with progress_bar() as advance:
            from knowledge.ingest import build

            build(folder, progress=advance)
    return folder

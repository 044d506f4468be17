"""The bot's build, run as a process of its own. It reports progress as JSON lines."""

import json
import os
import sys
from pathlib import Path

from knowledge.errors import KnowledgeError
from knowledge.folder import DataFolder


def main() -> None:
    # Answers come first. Threads inherit this, so it precedes the imports that start them.
    os.nice(15)
    from knowledge.ingest import build

    def report(step: str, fraction: float) -> None:
        print(json.dumps({"step": step, "fraction": fraction}), flush=True)

    try:
        build(DataFolder(*map(Path, sys.argv[1:])), progress=report)
    except KnowledgeError as error:
        print(json.dumps({"error": str(error)}))
        sys.exit(1)


if __name__ == "__main__":
    main()

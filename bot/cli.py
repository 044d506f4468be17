"""The `ghigliottina` command. Each subcommand's module is imported only when it runs."""

import argparse
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from knowledge import PAPER_THRESHOLD
from knowledge.errors import KnowledgeError

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 10**9:
            raise argparse.ArgumentTypeError(f"give a whole number, at least {least}")
        return int(text)

    return number


def _threshold(text: str) -> int:
    return 0 if text.lower() in ("none", "off") else _at_least(0)(text)


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="ghigliottina", description="Solve and play La Ghigliottina."
    )
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, description: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=description, description=description)

    solve = command("solve", "find the word linked to the clues")
    solve.add_argument(
        "clues", nargs="*", metavar="CLUE", help="or - to read one game a line from standard input"
    )
    solve.add_argument(
        "--top", type=_at_least(1), default=5, metavar="N", help="candidates to show (default 5)"
    )
    solve.add_argument(
        "--photo", type=Path, metavar="FILE", help="read the clues from a picture of the board"
    )

    ingest = command("ingest", "add texts, titles or phrases to the knowledge base")
    ingest.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files or folders")
    ingest.add_argument(
        "--kind",
        choices=("text", "titles", "phrases"),
        help="what plain files hold (default: guess)",
    )
    ingest.add_argument("--no-lexicon", action="store_true", help="leave the bundled lexicon out")
    ingest.add_argument(
        "--download", metavar="NAME", help="fetch wikipedia-titles, wiktionary or paisa"
    )
    ingest.add_argument("--url", help="another address for --download")
    ingest.add_argument(
        "--remove", action="append", default=[], metavar="NAME", help="drop a source"
    )

    evaluate = command("evaluate", "score the solver on files of games")
    evaluate.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="TSV, CSV, or EVALITA's JSON or XML"
    )

    puzzle = command("puzzle", "make games")
    puzzle.add_argument(
        "--count", type=_at_least(1), default=1, metavar="N", help="how many (default 1)"
    )
    puzzle.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same games")
    puzzle.add_argument("--level", choices=("easy", "medium", "hard"), default="medium")

    command("status", "show the sources, sizes and versions")
    command("bot", "run the Telegram bot")
    command("start", "run the bot if there is a token, or else solve games in the terminal")

    for solving in (solve, evaluate):
        solving.add_argument("--method", choices=("ranked", "paper"), default="ranked")
        solving.add_argument(
            "--threshold", type=_threshold, default=PAPER_THRESHOLD, metavar="N",
            help=f"the paper's cap on occurrences; 0 for none (default {PAPER_THRESHOLD})",
        )  # fmt: skip
    for printing in (solve, evaluate, puzzle):
        printing.add_argument("--json", action="store_true", help="print one JSON object a line")
    return root


def main(argv: Sequence[str] | None = None) -> None:
    arguments = parser().parse_args(argv)
    # The solver's matrices are tiny: BLAS threads would only slow the start and spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        # Imports make many objects that live for good, and a burst of work many that die young.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        command = importlib.import_module(f"bot.commands.{arguments.command}")
        gc.freeze()
        command.run(arguments)
        sys.stdout.flush()
    except KnowledgeError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    except OSError as error:
        sys.exit(f"Error: {error}")

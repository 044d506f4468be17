"""`ghigliottina start`: what `make run` does."""

from argparse import Namespace
from collections.abc import Iterator

from bot import paths
from bot.cli import parser
from bot.commands import solve

_EXAMPLE = "punto saggio arte occhio giudizio"
_GETTING_A_TOKEN = """\
To run the Telegram bot, open @BotFather in Telegram and send /newbot.
Copy .env.example to .env, and paste the token after GHIGLIOTTINA_TOKEN=.
Then run this again.

Meanwhile, type clues here, one game a line (Ctrl-D ends)."""


def run(arguments: Namespace) -> None:
    if "token" in paths.configured():
        from bot.commands import bot

        bot.run(arguments)
    else:
        solve.solve_lines(_games(), parser().parse_args(["solve"]))


def _games() -> Iterator[str]:
    print(f"Example: {_EXAMPLE}\n")
    yield _EXAMPLE
    print(_GETTING_A_TOKEN, flush=True)
    yield from solve.typed_lines()

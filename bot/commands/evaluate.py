"""`ghigliottina evaluate`."""

import asyncio
import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from bot.commands import ready_folder
from knowledge.evaluation import Outcome, Report, play
from knowledge.games import Game, read_games
from knowledge.solver import Solver

_HEADER = (
    f"{'games':>6} {'first':>7} {'95% interval':>13} {'top 5':>7} {'top 100':>8} {'MRR':>6} "
    f"{'ms/game':>8}  file"
)


def run(arguments: Namespace) -> None:
    files = {str(path): read_games(path) for path in arguments.files}
    asyncio.run(_evaluate(ready_folder().database, files, arguments))


async def _evaluate(database: Path, files: dict[str, list[Game]], arguments: Namespace) -> None:
    everything: list[Outcome] = []
    if not arguments.json:
        print(_HEADER)
    async with await Solver.open(database) as solver:
        for name, games in files.items():
            outcomes = await play(solver, games, arguments.method, arguments.threshold)
            everything += outcomes
            _print(name, Report.of(outcomes), arguments)
    if len(files) > 1:
        _print("all", Report.of(everything), arguments)


def _print(name: str, report: Report, arguments: Namespace) -> None:
    if arguments.json:
        print(json.dumps({"file": name, "method": arguments.method, **asdict(report)}))
        return
    interval = "{:.1%}-{:.1%}".format(*report.accuracy_interval)
    print(
        f"{report.games:>6} {report.accuracy:>7.1%} {interval:>13} {report.top5:>7.1%}"
        f" {report.top100:>8.1%} {report.mrr:>6.3f} {report.ms_per_game:>8.1f}  {name}"
    )

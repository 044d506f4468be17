"""`ghigliottina puzzle`."""

import asyncio
import json
from argparse import Namespace
from pathlib import Path
from random import Random

from bot.commands import ready_folder
from knowledge.puzzles import Level, NoMorePuzzlesError, PuzzleMaker
from knowledge.solver import Solver


def run(arguments: Namespace) -> None:
    asyncio.run(_make(ready_folder().database, arguments))


async def _make(database: Path, arguments: Namespace) -> None:
    """No solution comes twice until all have been used."""
    random, level = Random(arguments.seed), Level(arguments.level)
    used: set[str] = set()
    async with await Solver.open(database) as solver:
        maker = PuzzleMaker(solver)
        for _ in range(arguments.count):
            try:
                puzzle = await maker.make(random, level, lambda word: word not in used)
            except NoMorePuzzlesError:
                used.clear()
                puzzle = await maker.make(random, level)
            used.add(puzzle.solution)
            if arguments.json:
                print(json.dumps(puzzle.as_json(), ensure_ascii=False))
            else:
                phrases = "; ".join(str(link.phrase) for link in puzzle.links)
                print(f"{' · '.join(puzzle.clues).upper()}\n  → {puzzle.solution}: {phrases}")

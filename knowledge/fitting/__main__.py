"""`python -m knowledge.fitting GAMES... --corpora FOLDER`: refit the ranking and report on it."""

import argparse
import asyncio
import json
import re
import tempfile
from pathlib import Path

import numpy as np

from knowledge.errors import KnowledgeError
from knowledge.evaluation import Outcome, Report
from knowledge.fitting import misses
from knowledge.fitting.cases import Case, case_of
from knowledge.fitting.validation import cross_validate
from knowledge.folder import DataFolder
from knowledge.games import Game, read_games
from knowledge.ingest import Change, build, inputs
from knowledge.solver import Solver
from knowledge.solver.model import FULL_GAME, WEIGHTS_FILE, Model, profile_name

Games = dict[str, list[Game]]
_UNFITTED = Model({}, np.zeros(0))
_LOST = Outcome(None, 0)


async def _fit(bases: dict[str, Path], sets: Games) -> Model:
    """One model for all the given databases, with a report on each."""
    games = sets["all"]
    cases: dict[tuple[str, int, Game], Case] = {}
    for base, path in bases.items():
        async with await Solver.open(path, _UNFITTED) as solver:
            for revealed in range(1, FULL_GAME + 1):
                for game in games:
                    if case := await case_of(game, solver, revealed):
                        cases[base, revealed, game] = case
    fit = cross_validate(list(cases.values()))
    outcomes = dict(zip(cases, fit.outcomes, strict=True))
    for base, path in bases.items():
        print(f"\n{base}, cross-validated")
        async with await Solver.open(path, _UNFITTED) as solver:
            for name, listed in sets.items():
                held = [link for game in listed for link in await misses.links_held(game, solver)]
                row = _row(name, [outcomes.get((base, FULL_GAME, game), _LOST) for game in listed])
                print(f"{row}  links held {np.mean(held):.1%}")
            for revealed in range(2, FULL_GAME):
                print(
                    _row(
                        f"{revealed} clues",
                        [outcomes.get((base, revealed, g), _LOST) for g in games],
                    )
                )
            results = [(game, outcomes.get((base, FULL_GAME, game), _LOST)) for game in games]
            lost = [(game, outcome.guess) for game, outcome in results if outcome.rank != 1]
            print("  misses:", dict((await misses.causes(lost, solver)).most_common()))
    return fit.model


def _row(name: str, outcomes: list[Outcome]) -> str:
    report = Report.of(outcomes)
    low, high = report.accuracy_interval
    return (
        f"  {name:<18}{report.games:>5} games  first {report.accuracy:.1%} ({low:.1%}-{high:.1%})"
        f"  top 5 {report.top5:.1%}  calibration error {report.calibration_error:.3f}"
    )


async def _refit(sets: Games, corpora: Path, scratch: Path) -> dict[str, Model]:
    changes = {
        "lexicon": Change(with_lexicon=True),
        "lexicon and corpora": Change(inputs([corpora]), with_lexicon=True),
        "corpora": Change(inputs([corpora]), with_lexicon=False),
    }
    bases = {}
    for name, change in changes.items():
        folder = DataFolder(scratch / name)
        build(folder, change)
        bases[name] = folder.database
    without = {"corpora": bases.pop("corpora")}
    return {
        profile_name(True): await _fit(bases, sets),
        profile_name(False): await _fit(without, sets),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m knowledge.fitting", description=__doc__)
    parser.add_argument("games", nargs="+", type=Path, help="files of games with their solutions")
    parser.add_argument("--corpora", required=True, type=Path, help="a folder of corpora to ingest")
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE, help="where the weights go")
    parser.add_argument(
        "--together", nargs="+", default=[], metavar="STEM", help="files to report as one"
    )
    arguments = parser.parse_args()
    try:
        sets = {path.stem: read_games(path) for path in arguments.games}
        if unknown := set(arguments.together) - sets.keys():
            raise KnowledgeError(f"no file of games is named {', '.join(sorted(unknown))}")
        pooled = {"together": arguments.together, "all": list(sets)}
        sets |= {
            name: [g for part in parts for g in sets[part]]
            for name, parts in pooled.items()
            if parts
        }
        with tempfile.TemporaryDirectory() as scratch:
            models = asyncio.run(_refit(sets, arguments.corpora, Path(scratch)))
    except KnowledgeError as error:
        raise SystemExit(f"Error: {error}") from None
    text = json.dumps({name: model.as_json() for name, model in models.items()}, indent=1)
    one_row_a_line = re.sub(r"\[[^\[\]]*\]", lambda row: " ".join(row[0].split()), text)
    arguments.output.write_text(one_row_a_line + "\n", "utf-8")


if __name__ == "__main__":
    main()

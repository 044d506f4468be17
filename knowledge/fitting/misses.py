"""How many of the games' links the knowledge holds, and why games are lost."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from knowledge.games import Game
from knowledge.records import LINK, PROFILE
from knowledge.solver import Solver
from knowledge.words import key

_HEADWORD = PROFILE.index("family_headword")


async def links_held(game: Game, solver: Solver) -> list[bool]:
    """For each clue, whether any form of it is linked to any form of the solution."""
    vocabulary = solver.vocabulary
    families = vocabulary.family[vocabulary.find(key(game.solution))]
    held = []
    for clue in solver.read(game.clues):
        rows = await solver.links(list(clue.forms))
        links = np.frombuffer(b"".join(rows[form] for form in clue.forms), LINK)
        held.append(bool(np.isin(vocabulary.family[links["answer"]], families).any()))
    return held


async def causes(lost: Sequence[tuple[Game, str | None]], solver: Solver) -> Counter[str]:
    """Sort lost games, each given with its first guess, by the first cause that applies."""
    vocabulary = solver.vocabulary
    counted: Counter[str] = Counter()
    for game, guess in lost:
        solutions = vocabulary.find(key(game.solution))
        guesses = vocabulary.find(key(guess)) if guess else []
        if set(vocabulary.family[solutions]) & set(vocabulary.family[guesses]):
            counted["wrong form"] += 1
        elif not vocabulary.profiles[solutions, _HEADWORD].any():
            counted["no headword"] += 1
        elif missing := (await links_held(game, solver)).count(False):
            counted["one link missing" if missing == 1 else "more links missing"] += 1
        else:
            counted["outranked"] += 1
    return counted

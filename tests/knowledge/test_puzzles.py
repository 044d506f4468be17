from random import Random

import numpy as np
import pytest

from knowledge.errors import KnowledgeError
from knowledge.puzzles import Level, PuzzleMaker, read_senses
from knowledge.records import LINK
from knowledge.solver import Solver
from knowledge.taste import is_tasteful
from knowledge.words import key, plain


@pytest.mark.parametrize("level", Level)
async def test_puzzles_are_fair(solver, level):
    maker, random, used = PuzzleMaker(solver), Random(1), set()
    for _ in range(60):
        puzzle = await maker.make(random, level, lambda word: word not in used)
        assert puzzle.solution not in used
        used.add(puzzle.solution)
        assert len({link.phrase for link in puzzle.links}) == len(set(puzzle.decoys)) == 5
        for link in puzzle.links:
            assert plain(link.clue)[:-1] in plain(link.phrase)
            assert plain(puzzle.solution)[:-1] in plain(link.phrase)
            assert link.clue[:4] != puzzle.solution[:4]
            assert is_tasteful(link.phrase)
        assert (await solver.solve(puzzle.clues)).candidates[0].word == puzzle.solution
        assert not any(link.phrase for link in await solver.explain(puzzle.decoys, puzzle.solution))


async def test_a_seed_gives_the_same_puzzle(solver):
    assert await PuzzleMaker(solver).make(Random(7)) == await PuzzleMaker(solver).make(Random(7))


async def test_puzzles_need_the_lexicon(ingest):
    async with await Solver.open(ingest({"a.txt": "gatto nero"}).database) as solver:
        with pytest.raises(KnowledgeError, match="need the lexicon"):
            await PuzzleMaker(solver).make(Random(1))


def test_taste():
    assert not is_tasteful("Pena di MORTE")
    assert is_tasteful("mortadella di Bologna")


async def test_every_listed_clue_is_linked_to_its_solution(solver):
    vocabulary, senses = solver.vocabulary, read_senses()
    unlinked = []
    for solution, material in senses.items():
        word = vocabulary.find_exact(key(solution))
        linked = set(np.frombuffer((await solver.links([word]))[word], LINK)["answer"].tolist())
        unlinked += [
            (solution, c)
            for group in material.senses
            for c in group
            if vocabulary.find_exact(key(c)) not in linked
        ]
    assert unlinked == []
    assert len(senses) >= 2000

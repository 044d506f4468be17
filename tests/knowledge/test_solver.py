"""The ranking, on a fresh install's knowledge."""

import asyncio
import re
from pathlib import Path

import numpy as np
import pytest

from knowledge import lexicon
from knowledge.errors import KnowledgeError
from knowledge.fitting.cases import case_of
from knowledge.fitting.training import calibrate, gradients, train
from knowledge.games import Game
from knowledge.solver.model import Model

CLUES = ["punto", "saggio", "arte", "occhio", "giudizio"]


async def test_the_answer_comes_with_the_lexicons_own_phrases(solver):
    solution = await solver.solve(CLUES, top=10)
    best = solution.candidates[0]
    assert (best.word, best.match) == ("critico", 5)
    assert best.confidence > 0.9
    assert best.links[2].phrase == "critico d'arte"
    assert sum(candidate.confidence for candidate in solution.candidates) <= 1
    written = {
        lexicon.spelled(p, e.headword) for e in lexicon.entries() for line in e.lines for p in line
    }
    assert {link.phrase for c in solution.candidates for link in c.links} <= written | {None}


async def test_the_exact_form_is_chosen(solver):
    feminine = await solver.solve(["croce", "bandiera", "armata", "piazza", "terra"])
    masculine = await solver.solve(["vino", "cappuccetto", "semaforo", "filo", "pesce"])
    assert (feminine.candidates[0].word, masculine.candidates[0].word) == ("rossa", "rosso")


async def test_compounds_numbers_and_clues_of_several_words(solver):
    best = (await solver.solve(["cassa", "piano", "braccio", "sesso", "Marmi"])).candidates[0]
    assert best.links[0].phrase == "cassaforte"
    (link,) = await solver.explain(["san pietro"], "piazza")
    assert link.phrase.lower() == "piazza san pietro"
    assert (await solver.solve(["7", "biancaneve", "giardino"])).candidates[0].word == "nani"


async def test_a_typo_is_put_right_but_a_real_word_never(solver):
    solution = await solver.solve(["punto", "sagigo", "arte", "occhio", "giudizzio"])
    assert solution.corrections == {"sagigo": "saggio", "giudizzio": "giudizio"}
    assert solution.candidates[0].word == "critico"
    assert (await solver.solve(["zappavo", "mangiavi", "qwxzk"])).corrections == {}


async def test_accents_and_case_change_nothing(solver):
    typed = [
        await solver.solve([clue, "aperta", "eterna"]) for clue in ("città", "CITTA", "citta'")
    ]
    assert (
        len({tuple((c.word, c.confidence) for c in solution.candidates) for solution in typed}) == 1
    )


async def test_confidence_is_low_for_unrelated_clues(solver):
    solution = await solver.solve(["ornitorinco", "fattura", "lasagna", "violino", "cemento"])
    assert solution.candidates[0].confidence < 0.35


async def test_games_at_once_do_not_mix(solver):
    games = [CLUES[:count] for count in range(1, 6)] * 4
    assert await asyncio.gather(*map(solver.solve, games)) == [
        await solver.solve(game) for game in games
    ]


@pytest.mark.parametrize("clues", [[], [*CLUES, "mano"], ["x" * 61], "arte"])
async def test_what_is_no_game_is_refused(solver, clues):
    with pytest.raises(KnowledgeError):
        await solver.solve(clues)


async def test_the_gradients_are_those_of_the_loss(solver):
    case = await case_of(Game(tuple(CLUES), "critici"), solver, 5)
    model = Model(
        {name: array.astype(float) for name, array in solver.model.weights.items()}, np.zeros(0)
    )

    def loss():
        scores = case.scores(model)
        return np.log(np.exp(scores).sum()) - scores[case.target]

    for name, gradient in gradients(model, [case]).items():
        steepest = np.unravel_index(np.abs(gradient).argmax(), gradient.shape)
        before = loss()
        model.weights[name][steepest] += 1e-6
        assert (loss() - before) / 1e-6 == pytest.approx(gradient[steepest], rel=0.01, abs=1e-4)


async def test_training_learns_its_games(solver):
    case = await case_of(Game(tuple(CLUES), "critici"), solver, 5)
    model = train([case])
    model.calibration = calibrate([(case, case.scores(model))])
    assert case.outcome(case.scores(model), model).rank == 1


def test_the_documented_example_runs(full, capsys, monkeypatch):
    manual = Path(__file__).parents[2] / "docs" / "library.md"
    code, printed = re.findall(r"```\w*\n(.*?)```", manual.read_text("utf-8"), re.DOTALL)[:2]
    exec(code.replace('Path("data")', f"Path({str(full.path)!r})"), {})
    assert capsys.readouterr().out == printed

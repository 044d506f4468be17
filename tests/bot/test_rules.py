from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.challenge import rules
from bot.challenge.rules import Mode, Round, Verdict
from knowledge.puzzles import Level, Puzzle


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("CITTA'!!", Verdict.RIGHT),
        ("è la città?", Verdict.RIGHT),
        ("Secondo me è la città", Verdict.RIGHT),
        ("forse... città?", Verdict.RIGHT),
        ("forse paese città", Verdict.WRONG),
        ("cittadine", Verdict.NEAR),
        ("ctità", Verdict.NEAR),
        ("cità", Verdict.NEAR),
        ("paese", Verdict.WRONG),
        ("paese città", Verdict.WRONG),
        ("", Verdict.WRONG),
    ],
)
def test_judging(text, verdict):
    assert rules.judge(Puzzle("città", (), ("cittadine",)), rules.guessed_word(text)) is verdict


def test_a_hedge_by_itself_is_the_guess():
    assert rules.guessed_word("Forse!") == "forse"


@pytest.mark.parametrize(
    ("solution", "masks"),
    [
        ("critico", ["C______", "C_____O", "C_I_I_O"]),
        ("mare", ["M___", "M__E", "M_RE"]),
        ("oro", ["O__", "O_O"]),
        ("re", ["R_"]),
        ("x", []),
    ],
)
def test_each_hint_shows_more_but_never_all(solution, masks):
    round_ = Round(1, 0, "", "it", Mode.CUSTOM, Level.EASY, Puzzle(solution, (), ()), None)
    shown = []
    while round_.has_hints_left:
        round_ = replace(round_, hints=round_.hints + 1)
        shown.append(rules.masked(solution, round_.hints).replace(" ", ""))
    assert shown == masks


def test_days_and_weeks_turn_in_rome():
    sunday_night = datetime(2027, 7, 4, 22, 30, tzinfo=UTC).timestamp()
    assert (rules.day_of(sunday_night), rules.week_of(sunday_night)) == ("2027-07-05", "2027-W27")
    assert rules.minute_of_day(sunday_night) == 30

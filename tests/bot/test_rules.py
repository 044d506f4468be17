from datetime import UTC, datetime

import pytest

from bot.challenge import rules
from bot.challenge.rules import Verdict
from knowledge.puzzles import Puzzle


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


def test_hints_show_more_but_never_all():
    assert [rules.masked("critico", hints) for hints in (1, 2, 3)] == [
        "C _ _ _ _ _ _",
        "C _ _ _ _ _ O",
        "C _ I _ I _ O",
    ]
    assert all("_" in rules.masked(word, 3) for word in ("re", "oro", "mare"))


def test_days_and_weeks_turn_in_rome():
    sunday_night = datetime(2027, 7, 4, 22, 30, tzinfo=UTC).timestamp()
    assert (rules.day_of(sunday_night), rules.week_of(sunday_night)) == ("2027-07-05", "2027-W27")
    assert rules.minute_of_day(sunday_night) == 30

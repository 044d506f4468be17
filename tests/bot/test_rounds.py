"""A round of challenge mode, through the real application."""

import time

import pytest

from bot.challenge import rules
from tests.support.people import Person, until
from tests.support.running import bot_in_process, latest_puzzle, stored_rows

GROUP = -100


@pytest.fixture
def players(ada):
    return [
        Person(ada.telegram, n, name, group=GROUP)
        for n, name in enumerate(["<i>Ada & Co", "Bruno"], start=1)
    ]


def solution(folder, chat=GROUP):
    return latest_puzzle(folder.path, chat)["solution"]


async def test_a_round_under_privacy_mode(players, small, telegram):
    ada, bruno = players
    puzzle = await bruno.ask("/sfida")
    stored = latest_puzzle(small.path, GROUP)
    assert "\n".join(link["clue"].upper() for link in stored["links"]) in puzzle.text
    assert "rispondi a questo messaggio" in puzzle.text
    assert "già una sfida" in (await ada.ask("/sfida")).text
    bruno.say("sbagliatissima", puzzle)
    await until(lambda: telegram.calls["setMessageReaction"])
    assert (await bruno.ask(stored["solution"] + "x", puzzle)).text == "Quasi!"
    result = await ada.ask(f"«{stored['solution'].upper()}»!", puzzle)
    assert "Vince <i>Ada & Co! 💰 160.000 €" in result.text
    assert all(link["phrase"] in result.text for link in stored["links"])
    assert "🥇 <i>Ada & Co – 160.000 € (1)" in (await bruno.ask("/classifica")).text
    assert "Sfide giocate: 1\nVinte: 0" in (await bruno.ask("/statistiche")).text
    assert "La Ghigliottina" in (await bruno.after(lambda: bruno.press(result, "altra"))).text
    assert solution(small) != stored["solution"]


async def test_plain_text_counts_where_the_bot_sees_it(telegram, small):
    telegram.sees_everything = True
    async with bot_in_process(telegram, small):
        for person in (Person(telegram, 1), Person(telegram, 1, group=GROUP)):
            assert "Scrivi la parola" in (await person.ask("/sfida facile")).text
            assert "80.000" in (await person.ask(solution(small, person.chat))).text


async def test_a_few_words_in_a_private_round_are_not_solved_as_clues(ada, small):
    await ada.ask("/sfida")
    ada.edit(ada.say("boh"), "boh, chissà")
    assert "una parola sola" in (await ada.ask("non lo so")).text
    assert "Non conosco: zzqq" in (await ada.ask("zzqq wwkk xxjj yyqq kkzz")).text
    assert "Vince" in (await ada.ask(f"forse {solution(small, ada.chat)}")).text
    assert len(ada.inbox) == 4


async def test_hints_halve_the_prize_once_each(ada, players):
    setter, bruno = players
    await setter.ask("/proponi")
    await ada.ask("punto saggio arte occhio giudizio = critico")
    puzzle = bruno.inbox[-1]
    first = await bruno.after(lambda: bruno.press(puzzle, "Indizio"))
    assert first.text.startswith("💡 C _")
    assert "già stato preso" in await setter.toast(puzzle, "Indizio")
    assert "40.000" in (await bruno.ask("/indizio")).text
    assert "20.000" in (await bruno.ask("/hint")).text
    assert "finiti" in (await bruno.ask("/indizio")).text
    assert "20.000" in (await bruno.ask("/rispondi critico")).text


async def test_only_the_starter_or_a_group_admin_stops_it(players, telegram):
    ada, bruno = players
    await ada.ask("/sfida")
    assert "solo chi" in (await bruno.ask("/basta")).text
    assert "Sfida chiusa" in (await ada.ask("/basta")).text
    await ada.ask("/sfida")
    telegram.group_admins.add((GROUP, bruno.id))
    assert "Sfida chiusa" in (await bruno.ask("/basta")).text


async def test_an_anonymous_admin_plays_as_the_group(players, small):
    anonymous = {"sender_chat": {"id": GROUP, "type": "supergroup", "title": "Il gruppo"}}
    puzzle = await players[0].ask("/sfida")
    assert "Vince Il gruppo" in (await players[1].ask(solution(small), puzzle, **anonymous)).text


async def test_each_topic_has_its_own_round(players, small):
    one, other = (players[0].within(GROUP, topic) for topic in (10, 20))
    await one.ask("/sfida")
    first = solution(small)
    assert (await other.ask("/sfida")).thread == 20
    other.say(f"/rispondi {first}")
    result = await one.ask(f"/rispondi {first}")
    assert ("Vince" in result.text, result.thread) == (True, 10)
    assert (await other.ask("/basta")).thread == 20


async def test_a_word_list_an_edit_and_a_late_guess_never_win(players, small):
    ada, bruno = players
    puzzle = await ada.ask("/sfida")
    for number in range(rules.MAX_GUESSES):
        bruno.say(f"parola{number}", puzzle)
    bruno.say(solution(small), puzzle)
    ada.say(f"cane gatto {solution(small)}", puzzle)
    ada.edit(ada.say("/rispondi boh"), f"/rispondi {solution(small)}")
    ada.say(solution(small), puzzle, date=int(time.time()) + 61)
    assert await ada.settle() == [puzzle]


async def test_two_right_guesses_and_a_repeated_update_score_once(players, small, telegram):
    ada, bruno = players
    start = ada.say("/sfida")
    (puzzle,) = await until(lambda: ada.inbox)
    winning = ada.say(solution(small), puzzle)
    bruno.say(solution(small), puzzle)
    telegram.push(message=winning)
    telegram.push(message=start)
    assert len(await ada.settle()) == 2
    assert stored_rows(small.path, "SELECT player, wins FROM totals WHERE period = 'all'") == [
        (1, 1)
    ]


async def test_time_runs_out(telegram, small):
    async with bot_in_process(telegram, small, round_seconds=1):
        ada = Person(telegram, 1)
        await ada.ask("/sfida")
        assert (
            f"Tempo scaduto!\nLa parola era {solution(small, 1).upper()}"
            in (await ada.after(list)).text
        )
        assert "Non c'è una sfida" in (await ada.ask("/rispondi tardi")).text


async def test_an_open_round_is_solved_for_nobody(players, small, telegram):
    await players[0].ask("/sfida")
    clues = [link["clue"] for link in latest_puzzle(small.path, GROUP)["links"]]
    cheat = Person(telegram, 50)
    for asked in (clues[::-1], clues[:2], [*clues[:3], "zzz", "qqq"]):
        assert "in gioco" in (await cheat.ask(", ".join(asked).upper())).text
    assert (await cheat.inline(", ".join(clues)))["results"] == []
    await players[0].ask("/basta")
    assert solution(small).upper() in (await cheat.ask(", ".join(clues))).text


async def test_scores_and_the_open_round_follow_a_group_that_is_upgraded(players, small, telegram):
    ada = players[0]
    await ada.ask("/sfida")
    await ada.ask(f"/rispondi {solution(small)}")
    await ada.ask("/sfida")
    word = solution(small)
    telegram.migrated[GROUP] = -200
    moved = ada.within(-200)
    telegram.push(message=ada.compose(migrate_to_chat_id=-200))
    telegram.push(message=moved.compose(migrate_from_chat_id=GROUP))
    assert "Vince" in (await moved.ask(f"/rispondi {word}")).text
    assert "320.000 € (2)" in (await moved.ask("/classifica")).text


async def test_forgetting_leaves_nothing_of_a_user(players, small):
    ada = players[0]
    puzzle = await ada.ask("/sfida")
    ada.say("confidenziale", puzzle)
    await ada.ask(solution(small), puzzle)
    assert "cancellato" in (await ada.ask("/dimenticami")).text
    assert "Ada" not in (await ada.ask("/classifica")).text
    assert "Non hai ancora giocato" in (await ada.ask("/statistiche")).text
    stored = b"".join(path.read_bytes() for path in small.path.glob("play.db*"))
    assert b"Ada & Co" not in stored
    assert b"confidenziale" not in stored


async def test_a_busy_group_stays_within_its_limit_and_gets_its_result_at_once(
    players, small, telegram
):
    puzzle = await players[0].ask("/sfida")
    for number in range(10, 40):
        crowd = Person(telegram, number, group=GROUP)
        crowd.say("sbagliatissima", puzzle)
        crowd.say("/sfida")
    players[1].say(solution(small), puzzle)
    await until(lambda: "Vince Bruno" in players[1].inbox[-1].text, 15)

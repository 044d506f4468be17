"""Matches, pairs, the daily puzzle and members' own puzzles."""

import sqlite3
import time
from contextlib import closing

from bot import delivery
from bot.challenge import rules
from tests.support.people import Person, until
from tests.support.running import bot_in_process, latest_puzzle
from tests.support.telegram import ApiError

GROUP = -100


async def win(person, folder):
    return await person.ask(f"/rispondi {latest_puzzle(folder.path, person.chat)['solution']}")


async def test_a_match_ends_with_a_podium(ada, small):
    ada, bruno = ada.within(GROUP), Person(ada.telegram, 2, "Bruno", group=GROUP)
    assert "Per esempio" in (await ada.ask("/partita 99")).text
    ada.say("/partita 3 difficile")
    for number, winner in enumerate([ada, bruno, bruno], start=1):
        await until(lambda number=number: f"Sfida {number} di 3" in ada.inbox[-1].text)
        result = await win(winner, small)
    assert result.text.endswith("🥇 Bruno – 480.000 € (2)\n🥈 Ada – 240.000 € (1)")


async def test_a_match_can_be_stopped_between_its_rounds(ada, small, monkeypatch):
    monkeypatch.setattr("bot.challenge.host._MATCH_PAUSE_SECONDS", 600)
    await ada.ask("/partita 3")
    await win(ada, small)
    assert "sta per cominciare" in (await ada.ask("/rispondi tardi")).text
    end = await ada.ask("/basta")
    assert end.text == "🛑 Sfida chiusa.\n\n🏁 Fine della partita: il podio\n🥇 Ada – 160.000 € (1)"
    assert list(end.buttons) == ["▶️ Un'altra"]
    assert "secondi" in (await ada.ask("/sfida")).text


async def test_each_wrong_pick_halves_the_prize(ada, small):
    board = await ada.ask("/coppie")
    puzzle = latest_puzzle(small.path, ada.chat)
    assert "Prima scegliete" in (await ada.ask(f"/rispondi {puzzle['solution']}")).text
    for at, (link, decoy) in enumerate(zip(puzzle["links"], puzzle["decoys"], strict=True)):
        assert set(board.buttons) == {link["clue"].upper(), decoy.upper()}
        toast = await ada.toast(board, (decoy if at < 2 else link["clue"]).upper())
        assert toast.startswith("Zac" if at < 2 else "Giusto")
        await until(lambda at=at: board.edits > at)
    await until(lambda: "secondi" in ada.inbox[-1].text)
    assert "40.000" in (await win(ada, small)).text


async def test_the_daily_puzzle_is_the_same_for_all_and_builds_a_streak(ada, small):
    member = ada.within(GROUP)
    await ada.ask("/oggi")
    await member.ask("/today")
    assert latest_puzzle(small.path, ada.chat) == latest_puzzle(small.path, GROUP)
    assert "Giorni di fila: 1" in (await win(ada, small)).text
    assert "già stata giocata" in (await ada.ask("/oggi")).text
    with closing(sqlite3.connect(small.path / "play.db")) as database, database:
        database.execute(
            "UPDATE players SET last_daily = ?", [rules.day_before(rules.day_of(time.time()))]
        )
    assert "Giorni di fila: 2" in (await win(member, small)).text


async def test_a_group_admin_has_it_posted_at_an_hour(telegram, small):
    admin, member = (Person(telegram, number, group=GROUP, topic=7) for number in (1, 2))
    telegram.group_admins.add((GROUP, admin.id))
    async with bot_in_process(telegram, small):
        assert "non pubblico" in (await member.ask("/quotidiana")).text
        assert "solo un amministratore" in (await member.ask("/quotidiana 20")).text
        assert "Dimmi un'ora" in (await admin.ask("/quotidiana 25")).text
        assert "alle 19:45, ora di Roma" in (await admin.ask("/quotidiana 19.45")).text
    with closing(sqlite3.connect(small.path / "play.db")) as database, database:
        database.execute("UPDATE schedules SET minute = 0, last_day = ''")
    admin.inbox.clear()
    for _ in range(2):
        async with bot_in_process(telegram, small):
            await until(lambda: admin.inbox)
            (posted,) = await admin.settle()
    assert ("del giorno" in posted.text, posted.thread) == (True, 7)


async def test_forgetting_erases_the_name_on_a_puzzle_that_was_never_posted(ada, small, telegram):
    ada.name = "Zenobia"
    await ada.within(GROUP).ask("/proponi")
    telegram.blocked.add(GROUP)
    assert "Non riesco" in (await ada.ask("punto saggio arte occhio giudizio = critico")).text
    await ada.ask("/dimenticami")
    assert b"Zenobia" not in b"".join(path.read_bytes() for path in small.path.glob("play.db*"))


async def test_forgetting_erases_the_name_on_a_puzzle_that_is_waiting(ada, telegram, monkeypatch):
    monkeypatch.setattr(delivery, "_RETRY_SECONDS", ())
    ada.name = "Zenobia"
    in_group = ada.within(GROUP)
    await in_group.ask("/proponi")
    telegram.faults["sendMessage"].append(ApiError(502, "Bad Gateway"))
    await ada.ask("punto saggio arte occhio giudizio = critico")
    await ada.ask("/dimenticami")
    await until(lambda: "GIUDIZIO" in in_group.inbox[-1].text, 15)
    assert "Zenobia" not in in_group.inbox[-1].text


async def test_a_member_sets_a_puzzle_and_cannot_win_it(ada):
    setter, bruno = ada.within(GROUP), Person(ada.telegram, 2, "Bruno", group=GROUP)
    assert "prima /proponi nel gruppo" in (await ada.ask("/proponi")).text
    invitation = await setter.ask("/proponi")
    assert list(invitation.buttons.values()) == ["https://t.me/ghiglio_bot?start=proponi"]
    assert "un uguale" in (await ada.ask("/start proponi")).text
    draft = ada.compose("punto saggio arte occhio critico = critico")
    assert "un uguale" in (await ada.after(lambda: ada.telegram.push(message=draft))).text
    mended = "punto saggio arte occhio giudizio = Critico"
    assert "Pubblicata" in (await ada.after(lambda: ada.edit(draft, mended))).text
    puzzle = setter.inbox[-1]
    assert "Ghigliottina di Ada" in puzzle.text
    setter.say("critico", puzzle)
    assert (await bruno.ask("critiche", puzzle)).text == "Quasi!"
    result = (await bruno.ask("critico", puzzle)).text
    assert "Vince Bruno" in result
    assert "critico d'arte" in result
    assert "avevo detto CRITICO: giusto" in result

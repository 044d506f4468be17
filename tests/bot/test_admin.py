"""Reloading and growing the knowledge while the bot answers."""

import sqlite3
from contextlib import closing

import pytest

from knowledge.ingest import Change, build, inputs
from tests.support.people import Person, until
from tests.support.running import ADMIN, bot_in_process, latest_puzzle

GAME = "punto saggio arte occhio giudizio"


@pytest.fixture
def admin(ada):
    return Person(ada.telegram, ADMIN)


async def report(message):
    return await until(lambda: message.text[0] in "✅❌" and message.text, 120)


async def test_others_are_refused_with_their_id(telegram, small):
    telegram.group_admins.add((-5, ADMIN))
    async with bot_in_process(telegram, small, admin_ids=[]):
        for command in ("ricarica", "insegna a b", "rimuovi a", "segnalazioni", "status"):
            assert (
                f"id è {ADMIN}" in (await Person(telegram, ADMIN, group=-5).ask(f"/{command}")).text
            )


async def test_a_reload_takes_up_ingest_and_phrase_files_while_play_goes_on(
    ada, admin, small, tmp_path
):
    (tmp_path / "libro.txt").write_text("zorblat tostapane. kwyjibo tostapane.")
    build(small, Change(inputs([tmp_path / "libro.txt"])))
    small.phrases.mkdir()
    (small.phrases / "mie.txt").write_bytes("città di zuppalandia\r\n".encode("cp1252"))
    assert "nessuna parola" in (await ada.ask("zorblat kwyjibo")).text
    await ada.within(-5).ask("/sfida")
    progress = await admin.ask("/ricarica")
    assert "già ricaricando" in (await admin.ask("/ricarica")).text
    assert "CRITICO" in (await admin.ask(GAME)).text
    assert progress.text.startswith("⏳")
    assert "Fonti: 1 → 3" in await report(progress)
    assert progress.edits >= 2
    assert "TOSTAPANE" in (await ada.ask("zorblat kwyjibo")).text
    assert "città di zuppalandia" in (await ada.ask("zuppalandia zzqq")).text
    assert (
        "Vince"
        in (await ada.within(-5).ask(f"/rispondi {latest_puzzle(small.path, -5)['solution']}")).text
    )


async def test_a_bad_database_is_refused_and_the_old_one_serves(ada, admin, small):
    whole = small.database.read_bytes()
    with closing(sqlite3.connect(small.database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    for content, cause in [
        (small.database.read_bytes(), "too new"),
        (b"", "empty"),
        (b"junk" * 5000, "damaged"),
        (whole.replace(b"critico d'arte", b"critico d'orto"), "checksum"),
    ]:
        small.database.write_bytes(content)
        assert cause in await report(await admin.ask("/ricarica"))
        assert "critico d'arte" in (await ada.ask(GAME)).text


async def test_taught_and_hidden_phrases_survive_a_new_base(telegram, small):
    admin = Person(telegram, ADMIN)
    async with bot_in_process(telegram, small):
        assert "due parole" in (await admin.ask("/insegna critico")).text
        assert "✅" in await report(await admin.ask("/insegna critico <di> zorblat & co"))
        assert "frase: mai vista" in await report(
            await admin.ask("/rimuovi CRITICO D’ARTE\nmai vista")
        )
    small.database.unlink()
    async with bot_in_process(telegram, small):
        text = (await admin.ask("punto saggio arte occhio zorblat")).text
    assert "critico <di> zorblat & co" in text
    assert "critico d'arte" not in text


async def test_an_admin_sends_a_phrase_list(ada, admin, small):
    def sending(content, **extra):
        attachment = admin.attachment(content, "../../frasi mie.txt")
        attachment["document"] |= extra
        return admin.ask(**attachment)

    assert "✅" in await report(await sending("caffè di zorblat".encode("utf-16")))
    assert "binary" in await report(await sending(bytes(range(256))))
    assert "supera" in (await sending(b"a b", file_size=6 << 20)).text
    assert "vuoto" in (await sending(b"\n")).text
    assert [path.read_text("utf-16") for path in small.phrases.iterdir()] == ["caffè di zorblat"]
    assert "CAFFÈ" in (await ada.ask("zorblat zzqq")).text


async def test_flags_wait_for_an_admin(ada, admin):
    assert "Rispondi alla mia" in (await ada.ask("/segnala boh")).text
    answer = await ada.ask(GAME)
    assert "segnalata" in await ada.toast(answer, "Sbagliata")
    await ada.ask("/segnala <b>vista", answer)
    await ada.ask("/sfida")
    assert "Grazie" in await ada.toast(await ada.ask("/basta"), "Non va")
    listed = (await admin.ask("/segnalazioni")).text
    assert "Segnalazioni (2)" in listed
    assert "giudizio → critico, giusta: <b>vista" in listed
    assert (await ada.ask(GAME)).text == answer.text
    assert "Segnalazioni (1)" in (await admin.ask("/segnalazioni 1")).text
    assert "Partite risolte: 2" in (await admin.ask("/stato")).text


async def test_a_bad_phrase_file_does_not_keep_the_bot_from_starting(telegram, small):
    small.phrases.mkdir()
    (small.phrases / "photo.txt").write_bytes(bytes(256) + b"x")
    async with bot_in_process(telegram, small):
        admin = Person(telegram, ADMIN)
        assert "CRITICO" in (await admin.ask(GAME)).text
        assert "phrases/photo.txt is a binary file" in await report(await admin.ask("/ricarica"))

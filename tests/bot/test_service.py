"""Faults of Telegram and of the machine, against the real process where that matters."""

import asyncio
import signal
import socket

import httpx
import pytest

from bot.settings import Settings, SetupError
from tests.support.people import Person, until
from tests.support.running import bot_in_process, bot_process, latest_puzzle, stored_rows
from tests.support.telegram import TOKEN, ApiError

GAME = "punto saggio arte occhio giudizio"
SECRET = TOKEN.partition(":")[2]


@pytest.mark.parametrize(
    "fault",
    [ApiError(429, "Too Many Requests", retry_after=1), ApiError(502, "Bad Gateway"), 0, 5.5],
    ids=["429", "502", "cut", "time-out"],
)
@pytest.mark.filterwarnings("error::telegram.warnings.PTBDeprecationWarning")
async def test_a_failed_send_is_retried_and_holds_up_no_other_chat(ada, telegram, fault):
    telegram.faults["sendMessage"].append(fault)
    ada.say(GAME)
    await until(lambda: not telegram.faults["sendMessage"])
    await Person(telegram, 2).ask(GAME)
    assert ada.inbox == []
    assert "CRITICO" in (await until(lambda: ada.inbox))[0].text


async def test_a_guess_made_in_time_wins_after_an_outage(telegram, small):
    ada = Person(telegram, 1)
    async with bot_in_process(telegram, small, round_seconds=1):
        await ada.ask("/sfida")
        telegram.set_down(True)
        ada.say(latest_puzzle(small.path, 1)["solution"])
        await asyncio.sleep(2.3)
        assert "Vince" in (await ada.after(lambda: telegram.set_down(False))).text


async def test_being_blocked_or_removed_ends_that_chats_round_only(ada, telegram, small):
    member = ada.within(-5)
    await member.ask("/sfida")
    chat, user = member.compose()["chat"], {"id": 123456, "is_bot": True, "first_name": "B"}
    change = {
        "old_chat_member": {"status": "member", "user": user},
        "new_chat_member": {"status": "left", "user": user},
    }
    telegram.push(my_chat_member={"chat": chat, "from": ada.user, "date": 1, **change})
    telegram.blocked.add(ada.id)
    ada.say(GAME)
    ada.say("/sfida")
    await until(lambda: stored_rows(small.path, "SELECT phase FROM rounds") == [("done",)] * 2)
    assert "CRITICO" in (await Person(telegram, 2).ask(GAME)).text


async def test_pairs_go_on_after_their_message_is_deleted(ada):
    board = await ada.ask("/coppie")
    board.deleted = True
    assert "Coppia 2" in (await ada.after(lambda: ada.press(board, next(iter(board.buttons))))).text


async def test_a_webhook_always_has_a_secret(telegram, small):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url, ada = f"http://127.0.0.1:{port}/hook", Person(telegram, 1)
    async with (
        bot_in_process(telegram, small, webhook_url=url, webhook_port=port),
        httpx.AsyncClient(trust_env=False) as client,
    ):
        update = {"update_id": 1, "message": ada.compose(GAME)}
        assert (await client.post(url, json=update)).status_code == 403
        secret = {
            "X-Telegram-Bot-Api-Secret-Token": telegram.calls["setWebhook"][0]["secret_token"]
        }
        await client.post(url, json=update, headers=secret)
        assert "CRITICO" in (await until(lambda: ada.inbox))[0].text


async def test_rounds_outlive_kill_9(telegram, installed):
    slow, quick = Person(telegram, 1), Person(telegram, 2)
    async with bot_process(telegram, installed.path):
        await slow.ask("/sfida")
        await slow.settle()
    async with bot_process(telegram, installed.path, round_seconds=1):
        await quick.ask("/sfida")
        await quick.settle()
    async with bot_process(telegram, installed.path):
        assert "Tempo scaduto" in (await until(lambda: quick.inbox[1:]))[0].text
        slow.say(latest_puzzle(installed.path, 1)["solution"])
        await until(lambda: "Vince" in slow.inbox[-1].text)


async def test_sigterm_finishes_the_work_and_the_log_keeps_secrets(telegram, installed):
    telegram.faults["getUpdates"].extend([ApiError(409, "Conflict")] * 2)
    async with bot_process(telegram, installed.path) as process:
        async with bot_process(telegram, installed.path, ready=False) as second:
            assert b"already running" in await second.stdout.read()
        telegram.faults["sendMessage"].extend(
            [
                ApiError(400, "Bad Request: riservato"),
                ApiError(429, "Too Many Requests", retry_after=1),
            ]
        )
        ada = Person(telegram, 1)
        ada.say("riservato punto")
        ada.say(GAME)
        await until(lambda: not telegram.faults["sendMessage"])
        process.send_signal(signal.SIGTERM)
        log = (await process.stdout.read()).decode()
        assert await process.wait() == 0
    assert "CRITICO" in ada.inbox[0].text
    assert log.count("Another instance is polling") == 1
    assert "BadRequest" in log
    assert not any(secret in log for secret in (SECRET, "riservato", "saggio", "Traceback"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"token": "1:wrong-secret"}, "rejected the token"),
        ({"token": "wrong-secret"}, "GHIGLIOTTINA_TOKEN is not valid"),
        ({"token": ""}, "GHIGLIOTTINA_TOKEN is not set"),
        ({"admin_ids": "@ada"}, "GHIGLIOTTINA_ADMIN_IDS"),
        ({"round_seconds": "0"}, "GHIGLIOTTINA_ROUND_SECONDS"),
    ],
)
async def test_a_bad_setting_gets_one_line(telegram, installed, settings, cause):
    async with bot_process(telegram, installed.path, ready=False, **settings) as process:
        (line,) = (await process.stdout.read()).decode().splitlines()
        assert await process.wait() == 1
    assert cause in line
    assert "wrong-secret" not in line


async def test_a_token_revoked_while_running_stops_the_bot(telegram, small):
    telegram.faults["getUpdates"].append(ApiError(401, "Unauthorized"))
    with pytest.raises(SetupError, match="rejected the token"):
        async with bot_in_process(telegram, small):
            pass


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_people_save_them(tmp_path, monkeypatch, encoding):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.environ", {"GHIGLIOTTINA_ROUND_SECONDS": "30"})
    (tmp_path / ".env").write_text(
        f'GHIGLIOTTINA_TOKEN = "{TOKEN}"\r\n# città\r\nGHIGLIOTTINA_ADMIN_IDS=1, 2;3\r\n'
        "GHIGLIOTTINA_ROUND_SECONDS=5\r\nGHIGLIOTTINA_WEBHOOK_URL=\r\nGHIGLIOTTINA_DATA_DIR=qui",
        encoding,
    )
    settings = Settings.load()
    assert (settings.token.get_secret_value(), settings.admin_ids) == (TOKEN, {1, 2, 3})
    assert (settings.round_seconds, settings.data_dir.name) == (30, "qui")
    assert SECRET not in repr(settings)

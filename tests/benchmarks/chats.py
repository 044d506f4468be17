"""The installed bot under load, over loopback, with flood limits off on both sides."""

import asyncio
import itertools
import shutil
import time
from contextlib import asynccontextmanager
from random import Random

from PIL import Image

from tests.benchmarks import echo_bot
from tests.benchmarks.bench import report, resident_megabytes, spread
from tests.support.people import Person, until
from tests.support.pictures import scene
from tests.support.running import ADMIN, bot_process, latest_puzzle, stored_rows
from tests.support.telegram import FakeTelegram

_CHATS = 500


@asynccontextmanager
async def _serving(bench, folder, **options):
    data_dir = bench.fresh()
    data_dir.mkdir()
    shutil.copy(folder.database, data_dir)
    async with (
        FakeTelegram(flood_limits=False) as telegram,
        bot_process(telegram, data_dir, flood_limits=False, **options) as process,
    ):
        yield telegram, process, data_dir
    assert not telegram.violations, telegram.violations


def _send_games(bench, telegram, numbers):
    for number in numbers:
        Person(telegram, 1000 + number % _CHATS).say(
            "\n".join(bench.games[number % len(bench.games)])
        )


def _answers(telegram):
    return [message for chat, sent in telegram.sent.items() if chat >= 1000 for message in sent]


async def rate(bench):
    """games answered a second, against an echo bot taking one update at a time, or four"""
    bots = {
        f"echo, {n} at once": (bench.lexicon, {"command": [echo_bot.__file__], "at_once": n})
        for n in (1, 4)
    }
    bots |= {"lexicon": (bench.lexicon, {}), "lexicon and corpora": (bench.everything, {})}
    best_echo, games = 0, 3000
    for name, (folder, options) in bots.items():
        async with _serving(bench, folder, **options) as (telegram, process, _):
            answered = []
            telegram.on_send = answered.append
            began = time.perf_counter()
            _send_games(bench, telegram, range(games))
            await until(lambda answered=answered: len(answered) == games, 300)
            per_second = games / (answered[-1].at - began)
            best_echo = max(best_echo, per_second) if options else best_echo
            share = "" if options else f", {per_second / best_echo:.0%} of the faster echo"
            report(name, f"{per_second:.0f} a second, {resident_megabytes(process):.0f} MB{share}")


async def groups(bench):
    """200 groups of 10 players at once, for 3 rounds. In every fifth group nobody guesses right"""
    async with _serving(bench, bench.lexicon, round_seconds=30) as (telegram, _, data_dir):

        async def evening(group):
            players = [Person(telegram, -10 * group + n, group=group) for n in range(10)]
            for _ in range(3):
                puzzle = await players[0].ask("/sfida")
                solution = latest_puzzle(data_dir, group)["solution"]
                for word in ("sbagliatissima", "nemmenoquesta" if group % 5 == 0 else solution):
                    for player in players:
                        player.say(word, puzzle)
                await until(lambda puzzle=puzzle: players[0].inbox[-1] is not puzzle, 120)
            return [message.text for message in await players[0].settle()]

        began = time.perf_counter()
        chats = await asyncio.gather(*map(evening, range(-200, 0)))
        results = [sum("La parola era" in text for text in texts) for texts in chats]
        ((wins,),) = stored_rows(data_dir, "SELECT sum(wins) FROM totals WHERE period = 'all'")
        assert (results, wins) == ([3] * 200, 480), (results, wins)
        report(
            "600 rounds, 12,000 guesses",
            f"{sum(results)} results, {wins} wins, {time.perf_counter() - began:.0f} s",
        )


async def reloads(bench):
    """with corpora, 5,000 games from 500 chats across 10 rebuilds; then answer times"""
    async with _serving(bench, bench.everything) as (telegram, process, _):
        admin, asker = Person(telegram, ADMIN), Person(telegram, 1)
        games = itertools.cycle(map(", ".join, bench.games))
        memory = []
        for cycle in range(10):
            progress = await admin.ask(f"/insegna parola nuova{cycle}")
            for first in range(500 * cycle, 500 * cycle + 500, 10):
                _send_games(bench, telegram, range(first, first + 10))
                await asyncio.sleep(0.2)
            await until(lambda progress=progress: progress.text.startswith("✅"), 300)
            memory.append(round(resident_megabytes(process)))
        await until(lambda: len(_answers(telegram)) >= 5000)
        good = sum(message.text.startswith("🎯") for message in _answers(telegram))
        report("answers", f"{good} of 5000; MB after each reload: {memory}")

        async def times_until(is_over):
            seconds = []
            while not is_over(seconds):
                began = time.perf_counter()
                seconds.append((await asker.ask(next(games))).at - began)
                await asyncio.sleep(0.02)
            return spread(seconds)

        report("idle", await times_until(lambda seconds: len(seconds) == 300))
        progress = await admin.ask("/insegna ultima parola")
        report("during a reload", await times_until(lambda _: progress.text.startswith("✅")))
        viewer, frame = Person(telegram, 2), Image.open(next(bench.data.glob("boards/*.jpg")))
        for seed in range(8):
            viewer.say(**viewer.attachment(scene(frame, Random(seed))))
        report("during photos", await times_until(lambda _: len(viewer.inbox) == 8))

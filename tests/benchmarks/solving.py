"""The library and the command: games, puzzles, the score store and photos."""

import contextlib
import os
import sqlite3
import statistics
import time
from dataclasses import replace
from functools import cache, partial
from random import Random

import numpy as np
from PIL import Image

from bot.challenge import rules
from bot.challenge.database import PlayDatabase
from bot.challenge.rounds import Rounds
from bot.challenge.scores import ALL_TIME, Scores
from bot.photo import PhotoError, read_bytes
from knowledge.examples import occurrences
from knowledge.puzzles import Level, PuzzleMaker
from knowledge.records import Kind, pair_type
from knowledge.solver import Solver
from tests.benchmarks.bench import each_timed, report, spread, timed
from tests.support.pictures import scene
from tests.support.running import bot_process
from tests.support.telegram import FakeTelegram

_PAPER_IN_SQL = """
SELECT other, count(*) AS match, sum(min(occurrences, 13)) AS frequency FROM {}
WHERE word IN (?, ?, ?, ?, ?) GROUP BY other ORDER BY match DESC, frequency DESC LIMIT 5
"""
_WAYS = {"ranked": {}, "ranked without the tally": {"tally": False}, "paper": {"method": "paper"}}


async def start(bench):
    """the first build, a cold command, and the bot's start"""
    seconds, memory = bench.command(bench.fresh(), "ingest")
    report("first build", f"{seconds:.1f} s, {memory:.0f} MB")
    taught = bench.built()
    taught.phrases.mkdir()
    (taught.phrases / "new.txt").write_text("parola nuova")
    report("rebuild for one new phrase", f"{bench.command(taught.path, 'ingest')[0]:.1f} s")
    for name, folder in (("lexicon", bench.lexicon), ("lexicon and corpora", bench.everything)):
        cold = statistics.median(
            bench.command(folder.path, "solve", *clues)[0] for clues in bench.games[:9]
        )
        report(f"cold solve, {name}", f"{cold:.2f} s")
        async with FakeTelegram() as telegram:
            began = time.perf_counter()
            async with bot_process(telegram, folder.path):
                report(f"bot start, {name}", f"{time.perf_counter() - began:.2f} s")


def _row_per_pair(folder):
    """Two indexed tables of the same pairs: by the words themselves, and by id and clustered."""
    rows = sqlite3.connect(folder.path / "rows.db")
    columns = "(word, other, occurrences, PRIMARY KEY (word, other))"
    rows.execute(f"CREATE TABLE by_id {columns} WITHOUT ROWID")
    rows.execute(f"CREATE TABLE by_word {columns}")
    stored = sqlite3.connect(folder.database)
    query = """SELECT kind, pages.pairs FROM pages
        JOIN runs ON run = runs.id JOIN sources ON source = sources.id"""
    for kind, page in stored.execute(query):
        pairs = np.frombuffer(page, pair_type(Kind(kind)))
        columns = pairs["word"], pairs["other"], occurrences(Kind(kind), pairs)
        rows.executemany(
            "INSERT INTO by_id VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET occurrences = "
            "occurrences + excluded.occurrences",
            zip(*(column.tolist() for column in columns), strict=True),
        )
    return rows


def _in_sql(solver, folder, games):
    """The times of the query alone, on clues that have been read already."""
    rows, text = _row_per_pair(folder), cache(solver.vocabulary.text)
    rows.create_function("spelling", 1, text)
    rows.execute(
        "INSERT INTO by_word SELECT spelling(word), spelling(other), occurrences FROM by_id"
    )
    rows.commit()
    rows.execute("VACUUM")
    os.sync()
    ids = [
        [*(c.parts[0][0] for c in solver.read(clues) if c.parts), *[0] * 5][:5] for clues in games
    ]

    def query(table, words):
        return rows.execute(_PAPER_IN_SQL.format(table), words).fetchall()

    return {
        "on words": [timed(query, "by_word", list(map(text, words))) for words in ids],
        "on clustered ids": [timed(query, "by_id", words) for words in ids],
    }


async def solve(bench):
    """each real game once, against the paper's rule as one SQL GROUP BY on the same pairs"""
    for name, folder in (("lexicon", bench.lexicon), ("lexicon and corpora", bench.everything)):
        times = {}
        for way, options in _WAYS.items():
            async with await Solver.open(folder.database) as solver:
                times[way] = await each_timed(partial(solver.solve, **options), bench.games)
            report(f"{way}, {name}", spread(times[way]))
        for table, seconds in _in_sql(solver, folder, bench.games).items():
            ratio = np.median(seconds) / np.median(times["ranked"])
            report(f"  SQL {table}", f"{spread(seconds)}; ranked is {ratio:.1f}x as fast")
        seconds, _ = bench.command(
            folder.path, "solve", "-", "--json", typed="\n".join(map(", ".join, bench.games))
        )
        report(
            "  solve - --json", f"{1000 * seconds / len(bench.games):.2f} ms a game, start included"
        )


async def play(bench):
    """a puzzle; a guess and a leaderboard in a new store and over a million results"""
    random = Random(0)
    async with await Solver.open(bench.lexicon.database) as solver:
        maker = PuzzleMaker(solver)
        for level in Level:
            report(
                f"puzzle, {level}",
                spread(
                    await each_timed(lambda _, level=level: maker.make(random, level), range(300))
                ),
            )
        puzzle = await maker.make(random)
    database = await PlayDatabase.open(bench.scratch / "play.db")
    rounds, scores = Rounds(database), Scores(database)
    draft = rules.Round(-1, 0, "", "it", rules.Mode.CLASSIC, Level.MEDIUM, puzzle, 1)

    async def win(round_):
        await rounds.guess(
            round_, rules.Player(round_.id, "Ada"), round_.id, time.time(), right=True
        )

    async def leaderboard(_):
        return [
            await scores.leaders(-1, period) for period in (ALL_TIME, rules.week_of(time.time()))
        ]

    for results in (0, 10**6):
        # All in one group, among 100,000 players: the worst case for its leaderboard.
        numbers = (
            f"WITH n(i) AS (SELECT 1 WHERE {results} UNION ALL SELECT i + 1 FROM n WHERE i < "
            f"{results})"
        )
        await database.rows(
            f"{numbers} INSERT INTO rounds SELECT NULL, -1, i, 'done', 'x', NULL, 1, i % "
            "100000, '' FROM n"
        )
        await database.rows(
            "INSERT OR IGNORE INTO players (id, name) SELECT winner, 'Ada' FROM rounds"
        )
        for period in (ALL_TIME, rules.week_of(time.time())):
            query = (
                "REPLACE INTO totals SELECT -1, ?, winner, abs(random()) % 1000000, "
                "count(*), count(*) FROM rounds GROUP BY winner"
            )
            await database.rows(query, period)
        opened = [await rounds.add(replace(draft, trigger=f"{results}-{n}")) for n in range(300)]
        report(f"winning guess, {results:,} results", spread(await each_timed(win, opened)))
        report(
            f"leaderboard, {results:,} results", spread(await each_timed(leaderboard, range(300)))
        )
    await database.close()


def photos(bench):
    """the real frames, then 100 versions of them in a scene, tilted, blurred and compressed"""
    frames = sorted(bench.data.glob("boards/*.jpg"))
    random = Random(2)
    scenes = [(frame, scene(Image.open(frame), random)) for frame in (frames * 100)[:100]]
    for name, pictures in (
        ("frames", [(frame, frame.read_bytes()) for frame in frames]),
        ("scenes", scenes),
    ):
        exact, seconds = 0, []
        for frame, picture in pictures:
            began = time.perf_counter()
            with contextlib.suppress(PhotoError):
                exact += read_bytes(picture) == frame.stem.split("-")
            seconds.append(time.perf_counter() - began)
        report(
            name,
            f"{exact} of {len(pictures)} exact; median {np.median(seconds):.2f} s, "
            f"slowest {max(seconds):.2f} s",
        )

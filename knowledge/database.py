"""The knowledge database: its schema and all its SQL.

A build writes a new file through `Writer` and renames it over the old one, so a file never
changes once it is live. The solver reads it through `Reader`.
"""

import io
import json
import sqlite3
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Literal, Self

import aiosqlite
import numpy as np

from knowledge.batching import Batched
from knowledge.errors import KnowledgeError
from knowledge.records import FIRST_PHRASE, Array, Kind, pair_keys, pair_type, run_starts

FILE_NAME = "knowledge.db"
FORMAT_VERSION = 1
# Raise it when a change to the code alters what is derived from the same sources.
INDEX_VERSION = 2
_APPLICATION_ID = 0x47484947
_PAGE_RECORDS = 1024

# Sources, runs, pages and phrases keep what was ingested. The other tables are derived from
# them at every build. A run is a sorted stretch of one source's pairs that fitted in memory;
# its pages are cut between words, so each word's neighbours lie in one page.
_SCHEMA = f"""
PRAGMA page_size = 8192;
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE sources (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, origin TEXT NOT NULL,
    fingerprint TEXT NOT NULL, pairs INTEGER NOT NULL,
    first_phrase INTEGER NOT NULL, end_phrase INTEGER NOT NULL
);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, source INTEGER NOT NULL, words BLOB NOT NULL, totals BLOB NOT NULL
);
CREATE TABLE pages (run INTEGER NOT NULL, last_word INTEGER NOT NULL, pairs BLOB NOT NULL);
CREATE UNIQUE INDEX pages_by_word ON pages (run, last_word);
CREATE TABLE phrases (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE links (word INTEGER PRIMARY KEY, links BLOB NOT NULL);
CREATE TABLE occurrences (word INTEGER PRIMARY KEY, occurrences BLOB NOT NULL);
CREATE TABLE arrays (name TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE facts (name TEXT PRIMARY KEY, value NOT NULL);
"""
_SOURCES = "SELECT * FROM sources ORDER BY name"
_FACTS = "SELECT name, value FROM facts"
# As a single row, since each row makes the database's thread wait for the interpreter's lock.
_BY_KEY = """
SELECT json_group_array(value), json_group_array(length({0})), CAST(group_concat({0}, '') AS BLOB)
FROM json_each(?) JOIN {1} ON {1}.rowid = value
"""
# GROUP BY would sort them all first.
_PHRASES_IN_BLOCKS = """
WITH blocks(first) AS (
    SELECT 0 UNION ALL SELECT first + 65536 FROM blocks
    WHERE first + 65536 <= (SELECT max(id) FROM main.phrases)
)
SELECT CAST(coalesce((
    SELECT group_concat(text) FROM main.phrases WHERE id >= first AND id < first + 65536
), '') AS BLOB) FROM blocks
"""
_PAGES_OF_WORDS = """
SELECT kind, pages.pairs FROM runs CROSS JOIN sources ON sources.id = source
CROSS JOIN pages ON run = runs.id AND last_word >= ?1 AND last_word <= coalesce(
    (SELECT min(last_word) FROM pages WHERE run = runs.id AND last_word >= ?2 - 1), ?2
)
"""


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    kind: Kind
    origin: str
    fingerprint: str
    pairs: int
    first_phrase: int
    end_phrase: int


@dataclass(frozen=True)
class Summary:
    """What a database holds, and what it was derived with."""

    version: int
    sources: list[Source]
    facts: dict[str, Any]

    @property
    def words(self) -> int:
        return int(self.facts["words"])

    @property
    def pairs(self) -> int:
        return sum(source.pairs for source in self.sources)

    @property
    def has_lexicon(self) -> bool:
        return any(source.kind is Kind.LEXICON for source in self.sources)


def _read_only(path: Path) -> str:
    return f"{path.resolve().as_uri()}?mode=ro&immutable=1"


@contextmanager
def _damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, ValueError, KeyError, EOFError) as error:
        raise KnowledgeError(
            f"{path} is damaged ({error}): restore it from a backup, or delete it to start afresh"
        ) from error


def _checksum(connection: sqlite3.Connection) -> int:
    checksum = 0
    for query in (
        "SELECT data FROM main.arrays",
        "SELECT links FROM main.links",
        "SELECT occurrences FROM main.occurrences",
        "SELECT pairs FROM main.pages",
        _PHRASES_IN_BLOCKS,
    ):
        for (data,) in connection.execute(query):
            checksum = zlib.crc32(data, checksum)
    return checksum


def inspect(path: Path, *, thorough: bool = False) -> Summary:
    """Summarise a database, or say why it can't be used. Thorough reads all of it."""
    if not path.is_file():
        raise KnowledgeError(f"{path} does not exist: run `ghigliottina ingest` to build it")
    with _damage_reported(path), closing(sqlite3.connect(_read_only(path), uri=True)) as connection:
        if not path.stat().st_size:
            raise ValueError("the file is empty")
        if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise ValueError("it is not a Ghigliottina knowledge database")
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise KnowledgeError(
                f"{path} is too new: it has format {version}, and this release reads "
                f"format {FORMAT_VERSION}. Upgrade Ghigliottina"
            )
        sources = [Source(row[0], row[1], Kind(row[2]), *row[3:])
                   for row in connection.execute(_SOURCES)]  # fmt: skip
        summary = Summary(version, sources, dict(connection.execute(_FACTS)))
        if thorough and _checksum(connection) != summary.facts["checksum"]:
            raise ValueError("its checksum is wrong")
        return summary


def _unpack(data: bytes) -> Array:
    array: Array = np.load(io.BytesIO(data), allow_pickle=False)
    return array


def _pairs_between(pages: Iterable[tuple[str, bytes]], first: int, end: int) -> dict[Kind, Array]:
    parts = defaultdict(list)
    for kind, page in pages:
        record = pair_type(Kind(kind))
        words = np.frombuffer(page, record)["word"]
        # NumPy's own search would first copy the column out of the records.
        start, stop = (bisect_left(words, word) * record.itemsize for word in (first, end))
        if start < stop:
            parts[Kind(kind)].append(memoryview(page)[start:stop])
    return {kind: np.frombuffer(b"".join(part), pair_type(kind)) for kind, part in parts.items()}


class Writer:
    """Fills a new database, taking over sources from the previous one."""

    def __init__(self, path: Path, previous: Path | None) -> None:
        self._db = sqlite3.connect(path.resolve().as_uri(), uri=True)
        self._db.executescript(_SCHEMA)
        self._has_previous = previous is not None
        if previous:
            self._db.execute("ATTACH ? AS previous", (_read_only(previous),))
        self._next_source = 1
        self.next_phrase = FIRST_PHRASE

    def close(self) -> None:
        self._db.close()

    def previous_array(self, name: str) -> Array | None:
        query = "SELECT data FROM previous.arrays WHERE name = ?"
        row = self._has_previous and self._db.execute(query, (name,)).fetchone()
        return _unpack(row[0]) if row else None

    def keep(self, source: Source) -> None:
        """Copy a source from the previous database. Comes before any new source."""
        runs = "SELECT id FROM previous.runs WHERE source = :id"
        for statement in (
            "INSERT INTO sources SELECT * FROM previous.sources WHERE id = :id",
            "INSERT INTO runs SELECT * FROM previous.runs WHERE source = :id",
            f"INSERT INTO pages SELECT * FROM previous.pages WHERE run IN ({runs})",
            "INSERT INTO phrases SELECT * FROM previous.phrases"
            " WHERE id >= :first_phrase AND id < :end_phrase",
        ):
            self._db.execute(statement, vars(source))
        self._next_source = max(self._next_source, source.id + 1)
        self.next_phrase = max(self.next_phrase, source.end_phrase)

    def add_source(
        self, name: str, kind: Kind, origin: str, fingerprint: str, runs: Iterable[Array]
    ) -> Source:
        """Store a source from its runs, each sorted by word and then by the other word."""
        number, first_phrase, pairs = self._next_source, self.next_phrase, 0
        self._next_source += 1
        for run in runs:
            if len(run):
                pairs += self._add_run(number, kind, run)
        source = Source(
            number, name, kind, origin, fingerprint, pairs, first_phrase, self.next_phrase
        )
        self._db.execute("INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?)", astuple(source))
        return source

    def _add_run(self, source: int, kind: Kind, pairs: Array) -> int:
        starts = run_starts(pairs["word"])
        words = pairs["word"][starts]
        if kind is Kind.TEXT:
            totals, distinct = np.add.reduceat(pairs["count"], starts), len(pairs)
        else:
            totals = np.diff(starts, append=len(pairs))
            distinct = len(run_starts(pair_keys(pairs)))
        run = self._db.execute(
            "INSERT INTO runs VALUES (NULL, ?, ?, ?)",
            (source, words.tobytes(), totals.astype("<u4").tobytes()),
        ).lastrowid
        cuts = [*starts[run_starts(starts // _PAGE_RECORDS)].tolist(), len(pairs)]
        self._db.executemany(
            "INSERT INTO pages VALUES (?, ?, ?)",
            (
                (run, int(pairs["word"][end - 1]), pairs[start:end].view(np.uint8).data)
                for start, end in pairwise(cuts)
            ),
        )
        return distinct // 2

    def add_phrases(self, texts: Sequence[str]) -> None:
        """Store phrases under consecutive ids, from `next_phrase` on."""
        self._db.execute(
            "INSERT INTO phrases SELECT ? + key, value FROM json_each(?)",
            (self.next_phrase, json.dumps(texts, ensure_ascii=False)),
        )
        self.next_phrase += len(texts)

    def totals(self) -> Iterator[tuple[Kind, Array, Array]]:
        """For each run: its kind, its words, and how often each is paired."""
        query = "SELECT kind, words, totals FROM runs JOIN sources ON sources.id = source"
        for kind, words, totals in self._db.execute(query):
            yield Kind(kind), np.frombuffer(words, "<u4"), np.frombuffer(totals, "<u4")

    def pairs(self, first: int, end: int) -> dict[Kind, Array]:
        """Every source's pairs for the words from `first` up to `end`, run after run."""
        return _pairs_between(self._db.execute(_PAGES_OF_WORDS, (first, end)), first, end)

    def all_phrases(self) -> Iterator[list[tuple[int, str]]]:
        cursor = self._db.execute("SELECT id, text FROM main.phrases")
        while batch := cursor.fetchmany(100_000):
            yield batch

    def add_rows(self, table: Literal["links", "occurrences"], words: Array, items: Array) -> None:
        """Store one row for each word, given the word of each item in ascending order."""
        starts = run_starts(words)
        bounds = np.append(starts, len(items)) * items.itemsize
        rows = np.stack([words[starts], bounds[:-1] + 1, np.diff(bounds)], axis=1)
        # One statement, since each row of several would wait for the interpreter's lock.
        self._db.execute(
            f"INSERT INTO {table} SELECT json_extract(value, '$[0]'),"
            " substr(?, json_extract(value, '$[1]'), json_extract(value, '$[2]'))"
            " FROM json_each(?)",
            (items.view(np.uint8).data, str(rows.tolist())),
        )

    def finish(self, arrays: dict[str, Array], facts: dict[str, Any]) -> None:
        for name, array in arrays.items():
            packed = io.BytesIO()
            np.save(packed, array, allow_pickle=False)
            self._db.execute("INSERT INTO arrays VALUES (?, ?)", (name, packed.getbuffer()))
        facts = facts | {"checksum": _checksum(self._db)}
        self._db.executemany("INSERT INTO facts VALUES (?, ?)", facts.items())
        self._db.commit()


class Reader:
    """An open database. It stays readable after a build has replaced its file."""

    def __init__(self, path: Path, connection: aiosqlite.Connection, summary: Summary) -> None:
        self._path = path
        self._db = connection
        self.summary = summary
        self.links = Batched(partial(self._by_key, _BY_KEY.format("links", "links")))
        self.occurrences = Batched(
            partial(self._by_key, _BY_KEY.format("occurrences", "occurrences"))
        )
        self.phrases = Batched(
            partial(self._by_key, _BY_KEY.format("CAST(text AS BLOB)", "phrases"))
        )

    @classmethod
    async def open(cls, path: Path) -> Self:
        summary = inspect(path)
        if not summary.pairs:
            raise KnowledgeError(f"{path} is empty: run `ghigliottina ingest` to add the lexicon")
        if not summary.facts["index"].startswith(f"{INDEX_VERSION}-"):
            raise KnowledgeError(
                f"{path} was indexed by another release: `ghigliottina ingest` updates it"
            )
        return cls(path, await aiosqlite.connect(_read_only(path), uri=True), summary)

    async def close(self) -> None:
        await self._db.close()

    async def _rows(self, query: str, *parameters: object) -> Any:
        with _damage_reported(self._path):
            return await self._db.execute_fetchall(query, parameters)

    async def array(self, name: str) -> Array:
        rows = await self._rows("SELECT data FROM arrays WHERE name = ?", name)
        with _damage_reported(self._path):
            return _unpack(rows[0][0] if rows else b"")

    async def _by_key(self, query: str, keys: list[int]) -> dict[int, bytes]:
        ((found, sizes, data),) = await self._rows(query, str(keys))
        cuts = pairwise(accumulate(json.loads(sizes), initial=0))
        return {
            key: data[start:end] for key, (start, end) in zip(json.loads(found), cuts, strict=True)
        }

    async def pairs(self, word: int) -> dict[Kind, Array]:
        """A word's pairs as the sources stored them, run after run."""
        return _pairs_between(await self._rows(_PAGES_OF_WORDS, word, word + 1), word, word + 1)

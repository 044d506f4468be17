"""Reads files of games: TSV, CSV, and the JSON and XML of the two EVALITA tasks."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from knowledge.errors import KnowledgeError
from knowledge.streams import UnreadableError, read_text
from knowledge.words import plain

MAX_FILE_BYTES = 50 << 20
_CLUES = 5
_CLUE_HEADING = re.compile(r"(?:clue|indizio|parola|word|hint|w) ?[1-5]")
_SOLUTION_HEADINGS = {"solution", "soluzione", "answer", "risposta"}
_DELIMITERS = "\t;,|"


@dataclass(frozen=True)
class Game:
    clues: tuple[str, ...]
    solution: str


def read_games(path: Path) -> list[Game]:
    try:
        if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
            raise UnreadableError(f"is larger than {MAX_FILE_BYTES >> 20} MB")
        text = read_text(path)
        reader = {"[": _from_json, "{": _from_json, "<": _from_xml}.get(
            text.lstrip()[:1], _from_table
        )
        games = list(reader(text))
        if not games:
            raise UnreadableError("holds no games")
    except UnreadableError as error:
        raise KnowledgeError(f"{path} {error}") from error
    except (json.JSONDecodeError, ElementTree.ParseError, csv.Error, RecursionError) as error:
        raise KnowledgeError(f"{path} is truncated or malformed ({error})") from error
    return games


def _game(cells: list[Any], place: str) -> Game:
    texts = [" ".join(str(cell).split()) for cell in cells if isinstance(cell, str | int)]
    if len(texts) != _CLUES + 1 or not all(texts):
        raise UnreadableError(f"lacks five clues and a solution {place}")
    return Game(tuple(texts[:_CLUES]), texts[_CLUES])


def _columns(headings: list[str]) -> list[int] | None:
    """Where a header has the five clues and the solution."""
    names = [plain(heading) for heading in headings]
    clues = sorted((name[-1], at) for at, name in enumerate(names) if _CLUE_HEADING.fullmatch(name))
    solutions = [at for at, name in enumerate(names) if name in _SOLUTION_HEADINGS]
    return [*(at for _, at in clues), solutions[0]] if len(clues) == _CLUES and solutions else None


def _from_json(text: str) -> Iterator[Game]:
    items = json.loads(text)
    for number, item in enumerate(items if isinstance(items, list) else [items], start=1):
        fields = item if isinstance(item, dict) else {}
        values = list(fields.values())
        yield _game([values[at] for at in _columns(list(fields)) or ()], f"in game {number}")


def _from_xml(text: str) -> Iterator[Game]:
    for number, game in enumerate(
        ElementTree.fromstring(text.strip()).iterfind(".//{*}game"), start=1
    ):
        cells = [*game.iterfind("{*}clue"), *game.iterfind("{*}solution")]
        yield _game([cell.text for cell in cells], f"in game {number}")


def _from_table(text: str) -> Iterator[Game]:
    """Rows above a header are a title. With no header, a row is five clues and the solution."""
    reader = csv.reader(
        io.StringIO(text), delimiter=max(_DELIMITERS, key=text.count), skipinitialspace=True
    )
    rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
    header = next((at for at, (_, row) in enumerate(rows) if _columns(row)), None)
    columns = None if header is None else _columns(rows[header][1])
    for line, row in rows if header is None else rows[header + 1 :]:
        filled = [cell for cell in row if cell.strip()]
        is_note = len(filled) == 1 and (
            filled[0].startswith(("#", "```")) or (header is None and line == rows[0][0])
        )
        if not is_note and not _columns(row):
            yield _game(
                [row[at] for at in columns if at < len(row)] if columns else filled,
                f"on line {line}",
            )

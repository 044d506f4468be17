"""Reads files of games: TSV, CSV, and the JSON and XML of the two EVALITA tasks."""

import csv
import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from knowledge.errors import KnowledgeError
from knowledge.streams import UnreadableError, read_text
from knowledge.words import plain

MAX_FILE_BYTES = 50 << 20
_CLUES = 5
_CLUE_HEADINGS = ("clue", "indizio", "parola", "word", "hint", "w", "")
_SOLUTION_HEADINGS = ("solution", "soluzione", "answer", "risposta")
_NUMBERING = re.compile(
    r"\d+| |\b(?:[a-e]|n|uno|due|tre|quattro|cinque|(?:prim|second|terz|quart|quint)[oa])\b"
)
_DELIMITERS = "\t;|,"
_HEADER_HINT = "name the columns clue1 to clue5 and solution"


@dataclass(frozen=True)
class Game:
    clues: tuple[str, ...]
    solution: str


def read_games(path: Path) -> list[Game]:
    try:
        if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
            raise UnreadableError(f"is larger than {MAX_FILE_BYTES >> 20} MB")
        if path.is_file() and zipfile.is_zipfile(path):
            raise UnreadableError("is a workbook or a zip archive: save the games as CSV")
        text = read_text(path)
        if re.match(r'\s*(?:\{|\[\s*[\[{"])', text):
            games = list(_from_json(text))
        else:
            games = list(_from_xml(text) if re.match(r"\s*<", text) else _from_table(text))
        if not games:
            raise UnreadableError(
                "holds no games: each is five clues and a solution, parted by tabs or commas"
            )
    except UnreadableError as error:
        raise KnowledgeError(f"{path} {error}") from error
    except (ValueError, ElementTree.ParseError, csv.Error, RecursionError) as error:
        raise KnowledgeError(f"{path} is truncated or malformed ({error})") from error
    return games


def _game(cells: list[Any], place: str) -> Game:
    texts = [" ".join(str(cell).split()) for cell in cells if isinstance(cell, str | int)]
    if len(texts) != _CLUES + 1 or not all(texts):
        raise UnreadableError(f"lacks five clues and a solution {place}")
    return Game(tuple(texts[:_CLUES]), texts[_CLUES])


def _series(names: list[str]) -> dict[str, list[int]]:
    """Where five or more headings differ only in their numbering, under their shared name."""
    found = defaultdict(list)
    for at in sorted(range(len(names)), key=lambda at: re.findall(r"\d", names[at])):
        if names[at]:
            found[_NUMBERING.sub("", names[at])].append(at)
    return {name: places for name, places in found.items() if len(places) >= _CLUES}


def _columns(headings: Sequence[str]) -> list[int]:
    """Where a header has the five clues and the solution. Empty if it is no header."""
    names = [plain(heading) for heading in headings]
    solutions = [names.index(name) for name in _SOLUTION_HEADINGS if name in names]
    series = _series(names) if solutions else {}
    clues = [series[name] for name in _CLUE_HEADINGS if len(series.get(name, ())) == _CLUES]
    return [*clues[0], solutions[0]] if clues else []


def _from_json(text: str) -> Iterator[Game]:
    items = json.loads(text)
    columns = cache(_columns)
    for number, item in enumerate(items if isinstance(items, list) else [items], start=1):
        fields = item if isinstance(item, dict) else {}
        values = list(fields.values())
        yield _game([values[at] for at in columns(tuple(fields))], f"in game {number}")


def _from_xml(text: str) -> Iterator[Game]:
    for number, game in enumerate(
        ElementTree.fromstring(text.strip()).iterfind(".//{*}game"), start=1
    ):
        clues = [clue.text for clue in game.iterfind("{*}clue")]
        cells = [*clues, game.findtext("{*}solution")] if len(clues) == _CLUES else []
        yield _game(cells, f"in game {number}")


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are neither empty nor rules, each after its line number."""
    lines = text.splitlines()
    # Counted only up to a game's worth a line, so that commas in a column of notes don't win.
    delimiter = max(_DELIMITERS, key=lambda mark: sum(min(x.count(mark), _CLUES) for x in lines))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader if any(map(str.isalnum, "".join(row))))


def _from_table(text: str) -> Iterator[Game]:
    """A header holds until the next. With none above it, a row is five clues and the solution."""
    rows = [(line, row, _columns(row)) for line, row in _rows(text)]
    has_header = any(header for _, _, header in rows)
    columns: list[int] = []
    width = 0
    has_begun = False
    for line, row, header in rows:
        filled = [cell for cell in row if cell.strip()]
        if header:
            columns, width = header, len(row)
        elif len(filled) <= _CLUES and filled[0].startswith(("#", "```")):
            continue
        elif columns:
            if "".join(row[width:]).strip():
                raise UnreadableError(f"has more cells on line {line} than its header")
            yield _game([row[at] for at in columns if at < len(row)], f"on line {line}")
        elif not has_begun and (len(filled) != _CLUES + 1 if has_header else len(filled) == 1):
            continue  # A title.
        elif not has_begun and any(_series([plain(cell) for cell in row])):
            raise UnreadableError(f"has an unknown header on line {line}: {_HEADER_HINT}")
        elif len(filled) > _CLUES + 1:
            raise UnreadableError(f"has {len(filled)} cells on line {line}: {_HEADER_HINT}")
        else:
            has_begun = True
            yield _game(filled, f"on line {line}")

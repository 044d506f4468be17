"""Phrases and titles out of lists: one a line, or Wiktionary's JSON lines."""

import json
from collections.abc import Iterator
from typing import IO

import polars as pl

from knowledge.records import Kind
from knowledge.streams import UnreadableError, line_blocks

MAX_PHRASE_LENGTH = 1000
_WIKTIONARY_LISTS = ("proverbs", "derived", "related")
# U+F0B7 is the bullet that Word pastes. A mark may touch its phrase, as a row's number does.
_LIST_MARK = r'^\s*(?:#.*|[•◦▪●·\uf0b7]|[-*+–—]\s|\(?\d+[.)]\s|(?:[-*]|\d+[.)\t;,])([\p{L}"]))'


def lines(text: IO[str], kind: Kind) -> Iterator[list[str]]:
    """Batches of phrases, rid of list marks and of the quotes and separators of a spreadsheet."""
    first_line = 1
    for block in line_blocks(text):
        batch = pl.Series(block.removesuffix("\n").split("\n"))
        too_long = (batch.str.len_chars() > MAX_PHRASE_LENGTH).arg_true()
        if len(too_long):
            raise UnreadableError(
                f"has over {MAX_PHRASE_LENGTH} characters on line {first_line + too_long[0]}, "
                "too many for a phrase: read it with --kind text"
            )
        first_line += len(batch)
        if kind is Kind.TITLES:
            batch = batch.str.replace(r'^page_title\s*$|[\s_]\([^()]*\)("?)[\s,;]*$', "$1")
            batch = batch.str.replace_all("_", " ", literal=True)
        else:
            batch = batch.str.replace(_LIST_MARK, "$1")
        batch = batch.str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars(" ,;")
        batch = batch.str.replace(r'^"((?:[^"]|"")*)"$', "$1")
        batch = batch.str.replace_all('""', '"', literal=True)
        yield batch.filter(batch != "").to_list()


def wiktionary(text: IO[str]) -> Iterator[list[str]]:
    seen: set[str] = set()
    number = 0
    for block in line_blocks(text):
        found: dict[str, None] = {}
        for line in block.removesuffix("\n").split("\n"):
            number += 1
            try:
                found |= dict.fromkeys(_phrases_of_entry(line))
            except (ValueError, AttributeError, TypeError, RecursionError) as error:
                raise UnreadableError(f"is truncated or broken on line {number}") from error
        # Each phrase is listed again under every word in it.
        yield [phrase for phrase in found if phrase not in seen]
        seen.update(found)


def _phrases_of_entry(line: str) -> list[str]:
    entry = json.loads(line) if line.strip() else {}
    if entry.get("lang_code") != "it":
        return []
    items = [entry, *(item for name in _WIKTIONARY_LISTS for item in entry.get(name) or ())]
    spellings = (" ".join((item.get("word") or "").split()) for item in items)
    return [
        text
        for text in spellings
        if len(text) <= MAX_PHRASE_LENGTH and (" " in text or "'" in text or "’" in text)
    ]

"""Tells a file's format, and hands it to its reader."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

from knowledge.errors import KnowledgeError
from knowledge.ingest import lists, markup
from knowledge.ingest.threads import read_ahead
from knowledge.records import Kind
from knowledge.streams import UnreadableError, as_text, blocks, bytes_consumed, decompressed

_HEAD_CHARACTERS = 1 << 16
_DOCUMENT_MARKS = (b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_PROLOGUE = r"(?is)(?:<\?xml[^>]*>|<!--.*?-->|\s)*+"
_KIND_NAMES = {
    Kind.TITLES: {"titles", "titoli"},
    Kind.PHRASES: {"phrases", "frasi", "proverbs", "proverbi", "idioms"},
    Kind.TEXT: {"text", "texts", "testi"},
}
_MIN_LIST_LINES = 50
_MAX_LIST_LINE = 40


@dataclass(frozen=True)
class Reading:
    """A file being read: blocks of running text, or batches of phrases."""

    kind: Kind
    batches: Iterator[Any]
    fraction_read: Callable[[], float]


@contextmanager
def _problems_named(name: str) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise KnowledgeError(f"{name} {error}") from error
    except (
        EOFError,
        RuntimeError,
        ValueError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
        ElementTree.ParseError,
    ) as error:
        raise KnowledgeError(f"{name} is truncated or damaged ({error})") from error
    except OSError as error:
        raise KnowledgeError(f"{name} can't be read ({error.strerror or error})") from error


@contextmanager
def read(path: Path, kind: Kind | None = None, name: str | None = None) -> Iterator[Reading]:
    """Open a file. `kind` matters for plain text alone, since other formats tell theirs."""
    name = name or str(path)

    def guarded(batches: Iterator[Any]) -> Generator[Any, None, None]:
        with _problems_named(name):
            yield from read_ahead(batches)

    with ExitStack() as opened:
        with _problems_named(name):
            size = path.stat().st_size or 1
            raw = opened.enter_context(path.open("rb"))
            stream = opened.enter_context(decompressed(raw))
            start = stream.read(8)
            stream.seek(0)
            if start.startswith(_DOCUMENT_MARKS):
                raise UnreadableError("is a PDF, RTF or office document: save it as plain text")
            if stream is raw and start.startswith(b"PK\x03\x04"):
                kind, batches = Kind.TEXT, markup.epub(raw)
            else:
                kind, batches = _read_text(opened.enter_context(as_text(stream)), kind, path)
        # Closed first, so that nothing is still reading ahead when the file is.
        batches = opened.enter_context(closing(guarded(batches)))
        yield Reading(kind, batches, lambda: bytes_consumed(raw, stream) / size)


def _read_text(text: IO[str], kind: Kind | None, path: Path) -> tuple[Kind, Iterator[Any]]:
    head = text.read(_HEAD_CHARACTERS).strip()
    text.seek(0)
    if not head and kind is None:
        raise UnreadableError("is empty")
    if re.match(f"{_PROLOGUE}<mediawiki", head):
        return Kind.TEXT, markup.mediawiki(text)
    if re.match(f"{_PROLOGUE}<(!doctype html|html)", head):
        raise UnreadableError("is an HTML page, not a corpus")
    if re.search(r"(?m)^<text id=", head):
        return Kind.TEXT, markup.paisa(text)
    if head.startswith("<?xml"):
        raise UnreadableError("is XML, but not MediaWiki's: save it as plain text")
    if head.startswith("{") and '"lang_code"' in head:
        return Kind.PHRASES, lists.wiktionary(text)
    if re.search(r'(?m)^[\[\s]*\{\s*"[^"\n]*"\s*:', head[:1000]):
        raise UnreadableError("is JSON, but not Wiktionary's entries, one a line")
    if head.startswith("page_namespace"):
        raise UnreadableError("lists pages of every kind: use Wikipedia's all-titles-in-ns0")
    if re.match(r"page_title\s", head):
        kind = Kind.TITLES
    kind = kind or _kind_of_plain(path, head)
    return kind, blocks(text) if kind is Kind.TEXT else lists.lines(text, kind)


def _kind_of_plain(path: Path, head: str) -> Kind:
    """Go by the folder's name, then the file's, then the look of the lines."""
    for names in (
        {path.resolve().parent.name.lower()},
        set(re.split(r"[\W_]+", path.name.lower())),
    ):
        for kind, hints in _KIND_NAMES.items():
            if names & hints:
                return kind
    lines = [line.strip() for line in head.splitlines() if line.strip()]
    punctuated = sum(line[-1] in ".,;:!?»" or ". " in line for line in lines)
    is_list = (
        len(set(lines)) >= _MIN_LIST_LINES
        and sum(map(len, lines)) < _MAX_LIST_LINE * len(lines)
        and punctuated < len(lines) / 10
    )
    return Kind.PHRASES if is_list else Kind.TEXT


def read_list(path: Path) -> list[str]:
    """All the phrases of a short list. An empty file has none."""
    with read(path, Kind.PHRASES) as reading:
        if reading.kind is Kind.TEXT:
            raise KnowledgeError(f"{path} is running text, not a list of phrases")
        return [phrase for batch in reading.batches for phrase in batch]

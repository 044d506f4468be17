"""Running text out of marked-up formats: EPUB, MediaWiki XML and PAISÀ."""

import html
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO
from urllib.parse import unquote
from xml.etree import ElementTree

import polars as pl

from knowledge.streams import BLOCK_CHARACTERS, UnreadableError, as_text, line_blocks

_BREAK = "\n\n"
_MAX_CHAPTER_BYTES = 64 << 20
_MAX_NESTING = 8
_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}


def _dropped(names: str) -> list[tuple[str, str]]:
    """Rules that drop comments, and these elements with all that they hold.

    Each has its own: among alternatives, one left unclosed is sought anew after every match.
    """
    elements = (rf"<{name}(?:\s(?:[^<>]*[^/<>])?)?>.*?</{name}>" for name in names.split())
    return [(f"(?is){pattern}", "") for pattern in ("<!--.*?-->", *elements)]


def _tags(names: str) -> str:
    return rf"</?(?:{'|'.join(names.split())})(?:\s[^<>]*)?/?>"


_BLOCK_TAGS = _tags(
    "p div h[1-6] hr ul ol li dl dd dt table caption tr td th blockquote pre center "
    "section article aside header footer figure figcaption address body"
)
# Note marks and page numbers would stick to the word beside them.
_MARK = rf"(?:[\s0-9\[\](),*†]|&nbsp;|{_tags('span small sup')})*"
_NOTE_MARK = (
    rf"<sup(?:\s[^<>]*)?>(?:<a\s[^<>]*>)?{_MARK}(?:</a>)?</sup>|<a\s[^<>]*#[^<>]*[^/<>]>{_MARK}</a>"
)
_PAGE_NUMBER = (
    r"(?i)<span\s[^<>]*page-?(?:break|num)[^<>]*[^/<>]>"
    rf"(?:{_tags('a')}|[\s\d\[\]().ivx]|p[ag]*)*</span>"
)
# Each rule is a pattern for Polars' engine, which never backtracks.
_HTML_RULES = [
    *_dropped("head title style script nav"),
    (_PAGE_NUMBER, ""),
    (r"\s*\n\s*", " "),
    (f"(?i){_NOTE_MARK}", " "),
    (rf"(?i){_BLOCK_TAGS}", _BREAK),
    (r"""(?i)<(?:br|img)(?:[^<>"]|"[^<"]*")*>""", "\n"),
    (r"<[^<>]*>", ""),
]
_WIKI_RULES = [
    *_dropped("ref math gallery timeline syntaxhighlight score"),
    *[(r"\{\{[^{}]*\}\}", " . ")] * _MAX_NESTING,
    (r"(?s)\{\|.*?\|\}", _BREAK),
    # Rows are left over where tables nest, or where a template opened one.
    (rf"\n[|!][^\n]*|(?i:{_tags('br')}|{_BLOCK_TAGS})", _BREAK),
    (r"\[\[(?:[^\[\]|:]*\|)?([^\[\]|:]*)\]\]", "$1"),
    (r"\[https?://[^\s\[\]]*([^\[\]]*)\]|https?://[^\s\]|<]+", "$1"),
    (r"(?i)\[\[:?(?:file|immagine|image|categoria|category|[a-z]{2,3}):[^\[\]]*\]\]", _BREAK),
    (r"\[\[(?:[^\[\]|]*\|)*([^\[\]|]*)\]\]", "$1"),
    # In l'''arte'' one of the three apostrophes belongs to the article.
    (r"(?i)\b((?:dell|all|dall|nell|sull|l|d|un))'{3,6}", "$1'"),
    (r"'{2,}|<[^<>\n]*>|__[A-Z]+__", ""),
    (r"(?m)^[*#:;].*$", "$0 ."),
]
# Starting with a plain character, it is sought several times faster than with `^`.
_PAISA_MARKUP = re.compile(r"\n(?:#|<text |</text>).*")
_ENTITY = r"&#?[0-9A-Za-z]{1,32};?"


def _stripped(documents: Iterable[str], rules: list[tuple[str, str]]) -> Iterator[str]:
    def strip(batch: list[str]) -> str:
        text = pl.col("text")
        for pattern, replacement in rules:
            text = text.str.replace_all(pattern, replacement)
        stripped = pl.DataFrame({"text": batch}, schema={"text": pl.String}).select(text)
        return _BREAK.join([*_unescaped(stripped["text"]), ""])

    batch: list[str] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document)
        if size >= BLOCK_CHARACTERS:
            yield strip(batch)
            batch, size = [], 0
    yield strip(batch)


def _unescaped(texts: pl.Series) -> pl.Series:
    """A book repeats a few entities countless times, so each is worked out once."""
    found = texts.str.extract_all(_ENTITY).explode(empty_as_null=False).unique()
    entities = sorted(found, key=len, reverse=True)
    if not entities:
        return texts
    return texts.str.replace_many(entities, list(map(html.unescape, entities)), leftmost=True)


def epub(stream: IO[bytes]) -> Iterator[str]:
    return _stripped(_chapters(stream), _HTML_RULES)


def _chapters(stream: IO[bytes]) -> Iterator[str]:
    with zipfile.ZipFile(stream) as book:
        files = set(book.namelist())
        if _CONTAINER not in files:
            raise UnreadableError(
                "is an office document: save it as plain text"
                if files & _OFFICE_PARTS
                else "is a zip archive but not an EPUB: unpack it first"
            )
        chapters = _spine(book)
        if not chapters or not files.issuperset(chapters):
            chapters = sorted(name for name in files if re.search(r"(?i)\.x?html?$", name))
        # Books without DRM list their fonts here.
        if _ENCRYPTION in files:
            locked = re.findall(r"""URI=["']([^"']*)""", _member(book, _ENCRYPTION))
            if set(map(unquote, locked)).intersection(chapters):
                raise UnreadableError("is locked by DRM")
        for name in chapters:
            yield _member(book, name)


def _spine(book: zipfile.ZipFile) -> list[str]:
    """The chapters that the book lists, whatever their extension. Empty if the list is broken."""
    try:
        container = ElementTree.fromstring(_member(book, _CONTAINER))
        path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = ElementTree.fromstring(_member(book, path))
        items = {item.get("id"): item.attrib for item in package.iterfind("{*}manifest/{*}item")}
        listed = dict.fromkeys(ref.get("idref") for ref in package.iterfind("{*}spine/{*}itemref"))
        return [
            posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item["href"])))
            for item in map(items.__getitem__, listed)
            if not item["media-type"].startswith("image/")
        ]
    except (LookupError, ElementTree.ParseError):
        return []


def _member(book: zipfile.ZipFile, name: str) -> str:
    if book.getinfo(name).file_size > _MAX_CHAPTER_BYTES:
        raise UnreadableError(f"has a chapter of over {_MAX_CHAPTER_BYTES >> 20} MB")
    with as_text(book.open(name)) as text:
        return text.read()


def mediawiki(text: IO[str]) -> Iterator[str]:
    return _stripped(_articles(text), _WIKI_RULES)


def _articles(text: IO[str]) -> Iterator[str]:
    events = ElementTree.iterparse(text, ("start", "end"))
    _, root = next(events)
    for event, page in events:
        if event == "end" and page.tag.rpartition("}")[2] == "page":
            revisions = page.findall("{*}revision/{*}text")
            is_article = page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None
            if is_article and revisions:
                yield revisions[-1].text or ""
            root.clear()


def paisa(text: IO[str]) -> Iterator[str]:
    ending = ""
    for block in line_blocks(text):
        ending = block[-100:].rstrip() or ending
        # Its lines are paragraphs, not a book's wrapped lines.
        yield _PAISA_MARKUP.sub("\n", f"\n{block}").replace("\n", _BREAK)
    if not ending.endswith("</text>"):
        raise UnreadableError("is truncated: its last <text> is not closed")

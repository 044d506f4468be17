"""Running text out of marked-up formats: EPUB, MediaWiki XML and PAISÀ."""

import html
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO
from xml.etree import ElementTree

import polars as pl

from knowledge.streams import BLOCK_CHARACTERS, UnreadableError, as_text, line_blocks

_BREAK = "\n\n"
_MAX_CHAPTER_BYTES = 64 << 20
_MAX_NESTING = 8
_BLOCK_TAGS = "p|div|h[1-6]|li|td|th|tr|dd|dt|blockquote|section|title|body"
# Each rule is a pattern for Polars' engine, which takes linear time on any input.
_HTML_RULES = [
    (r"(?is)<head[\s>].*?</head>|<style[\s>].*?</style>|<script[\s>].*?</script>|<!--.*?-->", ""),
    (r"\s*\n\s*", " "),
    (rf"(?i)</?(?:{_BLOCK_TAGS})(?:\s[^<>]*)?/?>", _BREAK),
    (r"(?i)<br[^<>]*>", "\n"),
    (r"<[^<>]*>", ""),
]
_WIKI_NOISE = "|".join(
    rf"<{tag}(?:\s[^<>]*[^/<>])?>.*?</{tag}>"
    for tag in ("ref", "math", "gallery", "timeline", "syntaxhighlight", "score")
)
_WIKI_RULES = [
    (rf"(?s)<!--.*?-->|{_WIKI_NOISE}", ""),
    *[(r"\{\{[^{}]*\}\}", " . ")] * _MAX_NESTING,
    (r"(?s)\{\|.*?\|\}", _BREAK),
    (r"\[\[(?:[^\[\]|:]*\|)?([^\[\]|:]*)\]\]", "$1"),
    (r"(?i)\[\[:?(?:file|immagine|image|categoria|category|[a-z]{2,3}):[^\[\]]*\]\]", _BREAK),
    (r"\[\[(?:[^\[\]|]*\|)*([^\[\]|]*)\]\]", "$1"),
    (r"\[https?://[^\s\]]*([^\]]*)\]|https?://\S+", "$1"),
    # In l'''arte'' one of the three apostrophes belongs to the article.
    (r"(?i)\b((?:dell|all|dall|nell|sull|l|d|un))'{3,6}", "$1'"),
    (r"'{2,}|<[^<>\n]*>|__[A-Z]+__", ""),
    (r"(?m)^[*#:;].*$", "$0 ."),
]
_PAISA_MARKUP = re.compile(r"^(?:#.*|<text .*|</text>.*)$", re.MULTILINE)


def _stripped(documents: Iterable[str], rules: list[tuple[str, str]]) -> Iterator[str]:
    def strip(batch: list[str]) -> str:
        text = pl.col("text")
        for pattern, replacement in rules:
            text = text.str.replace_all(pattern, replacement)
        stripped = pl.DataFrame({"text": batch}, schema={"text": pl.String}).select(text)
        return html.unescape(_BREAK.join(stripped["text"])) + _BREAK

    batch: list[str] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document)
        if size >= BLOCK_CHARACTERS:
            yield strip(batch)
            batch, size = [], 0
    yield strip(batch)


def epub(stream: IO[bytes]) -> Iterator[str]:
    return _stripped(_chapters(stream), _HTML_RULES)


def _chapters(stream: IO[bytes]) -> Iterator[str]:
    with zipfile.ZipFile(stream) as book:
        if "META-INF/container.xml" not in book.namelist():
            raise UnreadableError("is a zip archive but not an EPUB: unpack it first")
        if "META-INF/rights.xml" in book.namelist():
            raise UnreadableError("is locked by DRM")
        for member in book.infolist():
            if member.filename.lower().endswith((".xhtml", ".html", ".htm")):
                if member.file_size > _MAX_CHAPTER_BYTES:
                    raise UnreadableError(f"has a chapter of over {_MAX_CHAPTER_BYTES >> 20} MB")
                with as_text(book.open(member)) as chapter:
                    yield chapter.read()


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
        yield _PAISA_MARKUP.sub("", block).replace("\n", _BREAK)
    if not ending.endswith("</text>"):
        raise UnreadableError("is truncated: its last <text> is not closed")

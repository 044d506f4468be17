"""Ingest, as a whole process."""

import bz2
import gzip
import json
import lzma
import os
import re
import shutil
import zipfile
from collections import Counter
from html import escape
from html.parser import HTMLParser
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np

from knowledge import database
from knowledge.folder import DataFolder
from knowledge.streams import decompressed
from knowledge.words import GLUE
from tests.benchmarks.bench import report, timed

MB = 10**6


def _real_text(bench, megabytes):
    """The corpora's texts, the largest first, up to a size."""
    text = b""
    for path in sorted(
        (bench.data / "corpora/text").iterdir(), key=lambda path: -path.stat().st_size
    ):
        with path.open("rb") as raw:
            text += decompressed(raw).read(megabytes * MB - len(text))
    return text[: text.rfind(b"\n")].decode()


def _ingested(bench, path):
    """The median of three runs: two busy cores feel a machine's other work more than one does."""
    runs = []
    for _ in range(3):
        os.sync()
        folder = bench.fresh()
        runs.append(bench.command(folder, "ingest", "--no-lexicon", path))
        shutil.rmtree(folder)
    return sorted(runs)[1]


def _plain_loop(path):
    pairs, forbidden = Counter(), set(GLUE)
    sentences, words = re.compile(r"[.,;:!?()\"«»]"), re.compile(r"\w+'?")
    with path.open(encoding="utf-8") as file:
        for line in file:
            for sentence in sentences.split(line.lower()):
                pairs.update(
                    pairwise([word for word in words.findall(sentence) if word not in forbidden])
                )


def ingest(bench):
    """real plain text, against a regex and Counter loop that only counts"""
    for megabytes in (1, 165):
        path = bench.scratch / "text.txt"
        path.write_text(_real_text(bench, megabytes), "utf-8")
        baseline, (seconds, memory) = timed(_plain_loop, path), _ingested(bench, path)
        report(
            f"{megabytes} MB",
            f"{seconds:.1f} s, {memory:.0f} MB; loop {baseline:.1f} s; {baseline / seconds:.1f}x",
        )


def _write_generated(path, megabytes):
    """Zipf's law with no last word, so the vocabulary never stops growing."""
    random = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bcdfglmnprstvz" for vowel in "aeiou"]

    def word(rank):
        return syllables[rank % 70] + (word(rank // 70) if rank >= 70 else "")

    with path.open("w") as file:
        while file.tell() < megabytes * MB:
            ranks, order = np.unique(
                70 + (30 * random.pareto(0.4, MB)).clip(max=1e15).astype(int), return_inverse=True
            )
            words = np.array([word(rank) for rank in ranks.tolist()], object)[order]
            file.write("".join(" ".join(sentence) + ".\n" for sentence in words.reshape(-1, 10)))


def scale(bench):
    """generated text whose vocabulary keeps growing"""
    for megabytes in (200, 2000):
        path = bench.scratch / "text.txt"
        _write_generated(path, megabytes)
        folder = DataFolder(bench.fresh())
        seconds, memory = bench.command(folder.path, "ingest", "--no-lexicon", path)
        what = f"{megabytes} MB, {database.inspect(folder.database).words:,} words"
        report(what, f"{seconds:.1f} s, {megabytes / seconds:.1f} MB/s, peak {memory:.0f} MB")
        shutil.rmtree(folder.path)
        path.unlink()


def _parse_epub(path):
    with zipfile.ZipFile(path) as book:
        for name in book.namelist():
            HTMLParser().feed(book.read(name).decode())


def _parse_xml(path):
    for _, element in ElementTree.iterparse(path):
        element.clear()


def _parse_lines(parse):
    def read(path):
        with path.open(encoding="utf-8") as file:
            for line in file:
                parse(line)

    return read


def formats(bench):
    """40 MB of the same text in each format, against decompressing or parsing alone"""
    text = _real_text(bench, 40)
    lines = text.splitlines()
    pages = ["\n".join(lines[at : at + 50]) for at in range(0, len(lines), 50)]
    linked = (escape(re.sub(r"\b(\w{12,})", r"[[\1]]", page)) for page in pages)
    articles = "".join(f"<page><revision><text>{p}</text></revision></page>" for p in linked)
    phrases = [" ".join(line.split()[2:5]) for line in lines]
    entries = (
        {"word": phrase, "lang_code": "it", "senses": [{"glosses": line.split()}]}
        for phrase, line in zip(phrases, lines, strict=True)
    )
    with zipfile.ZipFile(bench.scratch / "text.epub", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("META-INF/container.xml", "<container/>")
        for at in range(0, len(lines), 2000):
            book.writestr(
                f"{at}.xhtml", "".join(f"<p>{escape(line)}</p>\n" for line in lines[at : at + 2000])
            )
    files = {
        "text.txt": (text.encode(), _parse_lines(len)),
        "text-windows.txt": (
            text.replace("\n", "\r\n").encode("cp1252", "replace"),
            lambda path: path.read_text("cp1252"),
        ),
        "text.txt.gz": (
            gzip.compress(text.encode(), 6),
            lambda path: gzip.decompress(path.read_bytes()),
        ),
        "text.txt.bz2": (
            bz2.compress(text.encode()),
            lambda path: bz2.decompress(path.read_bytes()),
        ),
        "text.txt.xz": (
            lzma.compress(text.encode(), preset=1),
            lambda path: lzma.decompress(path.read_bytes()),
        ),
        "text.epub": (None, _parse_epub),
        "paisa.utf8": (
            "".join(f'<text id="1" url="u">\n{page}\n</text>\n' for page in pages).encode(),
            _parse_lines(len),
        ),
        "wiki.xml": (
            f"<mediawiki>{articles}</mediawiki>".encode(),
            _parse_xml,
        ),
        "kaikki.jsonl": ("\n".join(map(json.dumps, entries)).encode(), _parse_lines(json.loads)),
        "titles.txt": ("\n".join(phrases).encode(), _parse_lines(len)),
    }
    for name, (content, parse) in files.items():
        path = bench.scratch / name
        if content:
            path.write_bytes(content)
        seconds, _ = _ingested(bench, path)
        report(
            f"{name} ({path.stat().st_size / MB:.0f} MB)",
            f"{seconds:.1f} s; alone {timed(parse, path):.1f} s",
        )
        path.unlink()

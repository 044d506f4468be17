"""Cleaning and counting, and every format, through the real build."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from collections import Counter
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from knowledge import database, streams
from knowledge.errors import KnowledgeError
from knowledge.folder import DataFolder
from knowledge.ingest import Change, build, inputs, pieces, text_pairs
from knowledge.records import Kind
from tests.support.pairs import stored_pairs

TEXT = "La città dell’anima è bella. Acquistare un\ncomputer nuovo\n\nCaffè amaro, però!\n"
PAIRS = {
    "anima città": 1,
    "anima bella": 1,
    "acquistare computer": 1,
    "computer nuovo": 1,
    "amaro caffè": 1,
}


def epub(chapter):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("META-INF/container.xml", "<container/>")
        book.writestr("OEBPS/one.xhtml", chapter)
    return data.getvalue()


WIKI = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<page><ns>0</ns><revision><text>{{Scheda|a={{b|gatto nero}}}}La [[Città (urbanistica)|città]]
dell'''anima'' è '''bella'''&lt;ref&gt;fonte ignota&lt;/ref&gt;.
== Storia ==
[[File:x.jpg|thumb|Un [[cane]] grosso]]Acquistare un [[computer]] nuovo
{| class="t"
| tavola rotonda
|}
* Caffè&amp;nbsp;amaro
[[Categoria:Cose belle]]</text></revision></page>
<page><ns>2</ns><revision><text>utente ignoto</text></revision></page>
<page><ns>0</ns><redirect title="x"/><revision><text>rinvio pagina</text></revision></page>
</mediawiki>"""
SAME_TEXT = {
    "plain.txt": TEXT.encode(),
    "bom.txt": TEXT.encode("utf-8-sig"),
    "windows.txt": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "notepad.txt": TEXT.encode("utf-16"),
    "typewriter.txt": TEXT.replace("à", "a'")
    .replace("è ", "e' ")
    .replace("computer", "com-\nputer")
    .encode(),
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "a.txt.bz2": bz2.compress(TEXT.encode("cp1252")),
    "no-extension": lzma.compress(TEXT.encode()),
    "book.epub": epub(
        "<html><head><title>Titolo lungo</title></head><body><p>La citt&agrave; dell’<i>anima</i> è"
        " bella.</p><p>Acquistare un<br/>computer\n\n nuovo</p><h2>Caffè amaro</h2></body></html>"
    ),
    "paisa.utf8": (
        '# licenza aperta\n<text id="1" url="http://127.0.0.1/a?b&c">\n'
        "La città dell'anima è bella\n"
        'Acquistare un computer nuovo\n</text>\n<text id="2" url="x">\nCaffè amaro\n</text>\n'
    ).encode(),
    "wiki.xml.bz2": bz2.compress(WIKI.encode()),
}


@pytest.mark.parametrize("name", SAME_TEXT)
async def test_every_form_of_a_text_gives_the_same_pairs(ingest, name):
    assert await stored_pairs(ingest({name: SAME_TEXT[name]})) == PAIRS


async def test_forbidden_words_go_and_their_lookalikes_stay(ingest):
    text = (
        "Il gatto mangiava nella porta. Stato senza legge. Sale e pesca. Danno - era. Ho "
        "preso il collo"
    )
    assert set(await stored_pairs(ingest({"a.txt": text}))) == {
        "gatto porta", "senza stato", "legge senza", "pesca sale", "collo preso",
    }  # fmt: skip


async def test_blocks_and_runs_do_not_change_the_counts(ingest, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_CHARACTERS", 37)
    monkeypatch.setattr(text_pairs, "RUN_OCCURRENCES", 50)
    assert await stored_pairs(ingest({"a.txt": TEXT * 60})) == dict.fromkeys(PAIRS, 60)


async def test_counts_are_those_of_a_plain_loop_whatever_the_cache_holds(ingest, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_CHARACTERS", 2000)
    monkeypatch.setattr(pieces, "_SLOT_BITS", 4)
    monkeypatch.setattr(pieces, "_MAX_TOKENS_HELD", 300)
    random = Random(0)
    nouns = [f"parola{'x' * (n % 14)}{n}" for n in range(200)]
    sentences = [random.choices(nouns, k=random.randint(1, 6)) for _ in range(2000)]
    text = ". ".join(random.choice([" ", " di ", "\n"]).join(words) for words in sentences)
    assert await stored_pairs(ingest({"a.txt": text})) == Counter(
        " ".join(sorted(pair))
        for words in sentences
        for pair in pairwise(words)
        if len({*pair}) == 2
    )


def test_the_same_input_gives_the_same_database(ingest):
    folder = ingest({"a.txt": f"{TEXT} precipitevolissimevolmente dell'amministrazione"})
    again = DataFolder(folder.path / "again", folder.lexicon_folder)
    (source,) = (first := database.inspect(folder.database)).sources
    assert build(again, Change(inputs([Path(source.origin)]), with_lexicon=False)) == first


PHRASE_PAIRS = {"abbaia can": 1, "can morde": 1, "abbaia morde": 1, "carta credito": 1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("proverbi.txt", "Can che abbaia, morde\ncarta di credito\nsolo\n"),
        (
            "phrases/list.txt",
            '# mie frasi\r\n\r\n1. Can che abbaia morde;;\r\n- "carta di credito"',
        ),
        ("dump", "page_title\nCan_che_abbaia_morde_(film_1997)\nCarta_di_credito\nRoma\n"),
        (
            "it.jsonl",
            "\n".join(
                json.dumps(entry)
                for entry in [
                    {
                        "word": "cane",
                        "lang_code": "it",
                        "proverbs": [{"word": "can che abbaia morde"}],
                    },
                    {"word": "carta di credito", "lang_code": "it"},
                    {"word": "carta", "lang_code": "it", "derived": [{"word": "carta di credito"}]},
                    {"word": "credit card", "lang_code": "en"},
                ]
            ),
        ),
    ],
)
async def test_all_the_words_of_a_phrase_are_linked(ingest, name, content):
    assert await stored_pairs(ingest({name: content})) == PHRASE_PAIRS


def test_a_long_list_of_short_lines_is_taken_for_phrases(ingest):
    folder = ingest({"a.txt": "".join(f"gatto numero {n}\n" for n in range(80))})
    assert database.inspect(folder.database).sources[0].kind is Kind.PHRASES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"... 1", "is empty of word pairs"),
        (bytes(range(256)) * 9, "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (gzip.compress(TEXT.encode() * 99)[:-20], "truncated"),
        (bz2.compress(TEXT.encode())[:-20], "truncated"),
        (lzma.compress(TEXT.encode())[:-20], "truncated"),
        (SAME_TEXT["book.epub"][:-30], "truncated"),
        (SAME_TEXT["paisa.utf8"][:-9], "truncated"),
        (WIKI.encode()[:-40], "truncated"),
        (b'{"lang_code": "it", "word": "a b"}\n{"lang_code": "i', "line 2"),
        (b'[\n {"word": "a b"}]', "is JSON"),
        (b"<!DOCTYPE html><html>Are you a bot?</html>", "HTML page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_changes_nothing(ingest, content, cause):
    folder = ingest({"good.txt": TEXT})
    before = folder.database.read_bytes()
    with pytest.raises(KnowledgeError, match=f"bad.txt .*{cause}"):
        ingest({"fine.txt": "gatto nero", "bad.txt": content})
    assert folder.database.read_bytes() == before
    assert not folder.database.with_suffix(".building").exists()

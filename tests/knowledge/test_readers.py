"""Books, articles and lists as their makers save them, and files given by mistake."""

import io
import re
import zipfile
from urllib.parse import quote

import pytest

from knowledge.errors import KnowledgeError
from knowledge.ingest.readers import read, read_list
from knowledge.records import Kind


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "file"

    return save


def paragraphs(path):
    with read(path) as reading:
        parts = re.split(r"\n\s*\n", "".join(reading.batches))
    return [" ".join(part.split()) for part in parts if part.strip()]


def archive(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return data.getvalue()


def page(body):
    return f"<html><head><title>Il libro</title></head><body>{body}</body></html>"


def epub(chapters, others=None):
    items = "".join(
        f'<item id="c{at}" href="{quote(name)}" media-type="application/xhtml+xml"/>'
        for at, name in enumerate(chapters)
    )
    spine = "".join(f'<itemref idref="c{at}"/>' for at in range(len(chapters)))
    return archive(
        {
            "META-INF/container.xml": '<container><rootfile full-path="OPS/a.opf"/></container>',
            "OPS/a.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"OPS/{name}": chapters[name] for name in sorted(chapters) if chapters[name]},
            **(others or {}),
        }
    )


def encryption(name):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'}


def test_a_book_is_what_its_spine_lists(saved):
    chapters = {"Text/cap 1.xml": page("uno"), "a.html_split_0": page("due"), "b.htm": page("tre")}
    others = {"OPS/old.html": page("bozza"), "__MACOSX/OPS/._b.htm": b"\0\5\26\7\0\2\0\0"}
    assert paragraphs(saved(epub(chapters, others))) == ["uno", "due", "tre"]


def test_a_book_with_a_wrong_spine_is_read_by_its_pages(saved):
    assert paragraphs(saved(epub({"A.html": None}, {"OPS/a.html": page("uno")}))) == ["uno"]


def test_hidden_fonts_and_a_statement_of_rights_are_not_drm(saved):
    others = encryption("OPS/font.otf") | {"META-INF/rights.xml": "<rights/>"}
    assert paragraphs(saved(epub({"a.html": page("uno")}, others))) == ["uno"]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16"])
def test_a_chapter_in_another_encoding(saved, encoding):
    chapter = f'<?xml version="1.0" encoding="{encoding}"?>{page("La città è bella")}'
    assert paragraphs(saved(epub({"a.html": chapter.encode(encoding)}))) == ["La città è bella"]


@pytest.mark.parametrize(
    "body",
    [
        "gatto<sup>1</sup> nero",
        "gatto<sup>1 </sup>nero",
        'gatto<sup class="n"><a href="note.html">[12]</a></sup> nero',
        'gatto<a epub:type="noteref" href="#n1"><span>1</span></a> nero',
        '<a href="#n1">gatto</a> nero',
        'gat<span epub:type="pagebreak" id="p12">12</span>to nero',
        '<span><span epub:type="pagebreak" title="12" />gatto</span> nero',
        'gat<span class="pagenum"><a id="p4">[Pg xiv]</a></span>to nero',
        '<span style="page-break-inside:avoid">gatto nero</span>',
        '<span class="dropcap">g</span>atto<br/>nero',
        'gatto<img alt="a > b" src="a.png"/>nero',
        '<script src="a.js" /><p>gatto nero</p><script>var a</script>',
        "<nav><ol><li>Capitolo primo</li></ol></nav><svg><title>Copertina</title></svg>gatto nero",
    ],
)
def test_only_a_chapters_words_are_read(saved, body):
    assert paragraphs(saved(epub({"a.html": page(body)}))) == ["gatto nero"]


def test_entities_are_read_once(saved):
    body = "citt&agrave; citt&agrave l&#39;a l&#x27;a &amp;lt; R&D &boh; &#3;&#39"
    assert paragraphs(saved(epub({"a.html": page(body)}))) == [
        "città città l'a l'a &lt; R&D &boh; '"
    ]


def test_blocks_part_words(saved):
    body = "uno<hr/>due<aside>tre</aside><figcaption>quattro</figcaption><pre>cinque</pre>"
    found = paragraphs(saved(epub({"a.html": page(body)})))
    assert found == ["uno", "due", "tre", "quattro", "cinque"]


@pytest.mark.parametrize(
    "between",
    [
        "<br>",
        "<REF>una fonte</REF><br />",
        "\n{|\n|\n{|\n| prima cella\n|}\n| seconda cella\n|}\n",
        "[[File:a.jpg|thumb|Una [http://127.0.0.1/a foto] di [[Roma]]]]",
    ],
)
def test_only_an_articles_words_are_read(saved, between):
    export = (
        '<?xml version="1.0"?>\n<!-- copia -->\n<mediawiki><page><revision><text>'
        f"gatto nero{between.replace('<', '&lt;')}cane grosso</text></revision></page></mediawiki>"
    )
    assert paragraphs(saved(export)) == ["gatto nero", "cane grosso"]


@pytest.mark.parametrize(
    "mark", ["1. ", "1.", "(1) ", "1)", "1\t", "1;", "•", "\uf0b7\t", "— ", "-", "+ "]
)
def test_list_marks_are_no_part_of_a_phrase(saved, mark):
    assert read_list(saved(f"{mark}gatto  nero\n".encode())) == ["gatto nero"]


def test_numbers_and_quotes_within_a_phrase_stay(saved):
    kept = ["100 metri", "007 - Licenza di uccidere", "10.000 passi", "2001: Odissea"]
    lines = "\n".join([*kept, '"dire ""sì"", sempre",'])
    assert read_list(saved(lines)) == [*kept, 'dire "sì", sempre']


def test_titles_from_a_spreadsheet(saved):
    lines = 'La dolce vita (1960);;\n"Il buono, il brutto (film)"\n#Scrivimi\n1. FC Köln'
    with read(saved(lines), Kind.TITLES) as reading:
        (titles,) = reading.batches
    assert titles == ["La dolce vita", "Il buono, il brutto", "#Scrivimi", "1. FC Köln"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_emptied_in_an_editor_has_no_phrases(saved, encoding):
    assert read_list(saved("".encode(encoding))) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (epub({"a b.html": bytes(range(256))}, encryption("OPS/a%20b.html")), "DRM"),
        (archive({"[Content_Types].xml": "", "word/document.xml": ""}), "office document"),
        (archive({"mimetype": "", "META-INF/manifest.xml": ""}), "office document"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "office document"),
        (b"%PDF-1.7\n" + bytes(range(256)) * 3, "PDF"),
        (archive({"a.txt": "gatto nero"}), "unpack it"),
        ("<!-- saved from url -->\n<html><p>gatto nero</p></html>", "HTML page"),
        ('<?xml version="1.0"?><TEI><p>gatto nero</p></TEI>', "is XML"),
        ("page_namespace\tpage_title\n0\tGatto_nero\n", "all-titles-in-ns0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_is_named_for_what_it_is(saved, content, cause):
    with pytest.raises(KnowledgeError, match=cause):
        paragraphs(saved(content))

import pytest

from knowledge import lexicon
from knowledge.errors import KnowledgeError
from knowledge.lexicon.__main__ import tidy
from knowledge.lexicon.check import problems


def test_the_bundled_lexicon_is_well_formed():
    assert list(problems()) == []


def test_the_bundled_lexicon_is_whole():
    assert sum(len(line) for entry in lexicon.entries() for line in entry.lines) >= 500_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("chiodo\n  ~ fisso\n  ~ storto; chiodo fisso\n", "a.txt:3: 'chiodo fisso' is repeated"),
        ("chiodo\n  roba da matti\n", "a.txt:2: 'roba da matti' has no form of 'chiodo'"),
        ("chiodo\n  roba da ~i\n", "a.txt:2: 'roba da ~i' has letters joined to ~"),
        ("chiodo\n  ~ fisso;; ~ storto\n", "a.txt:2: '' is empty"),
        (
            "chiodo\n  Cento+chiodi (Olmi\n",
            "a.txt:2: 'Cento+chiodi (Olmi' has unbalanced parentheses",
        ),
        ("chiodo\n  ~ fisso\nChiodo\n  ~ storto\n", "a.txt:3: 'Chiodo' has another entry"),
        (
            "chiodo\n  ~ fisso\n~ storto\n",
            "a.txt:3: '~ storto' is not a headword; phrases are indented",
        ),
        ("chiodo\n", "a.txt:1: 'chiodo' has no phrases"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, expected):
    (tmp_path / "a.txt").write_text(text)
    assert list(problems(tmp_path)) == [expected]


def test_phrases_need_a_headword_first(tmp_path):
    (tmp_path / "a.txt").write_text("\n  ~ fisso\n")
    with pytest.raises(KnowledgeError, match=r"a\.txt:2"):
        list(lexicon.entries(tmp_path))


def test_phrases_are_spelled_as_people_write_them():
    assert lexicon.spelled("cassa+~", "forte") == "cassaforte"
    assert lexicon.spelled("~ amaro (De Santis)", "riso") == "Riso amaro (De Santis)"


def test_tidying_sorts_merges_and_splits(tmp_path):
    long_line = "  " + "; ".join(f"~ numero {n}" for n in range(20_000)) + "\n"
    (tmp_path / "new.txt").write_text(
        f"zucca\n  ~ vuota\ncosa\n{long_line}casa\n{long_line}zucca\n  fiori di ~\n"
    )
    tidy(tmp_path)
    assert [path.name for path in lexicon.files(tmp_path)] == ["ca.txt", "co.txt", "z.txt"]
    assert (tmp_path / "z.txt").read_text() == "zucca\n  ~ vuota\n  fiori di ~\n"

import unicodedata
from contextlib import closing
from itertools import combinations_with_replacement, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge import lexicon
from knowledge.errors import KnowledgeError
from knowledge.grammarian import Grammarian
from knowledge.ingest.tokenizer import Tokenizer
from knowledge.morphology import Morphology
from knowledge.words import Role, fold, is_word, key, plain, spell, words


@pytest.fixture(scope="module")
def morphology():
    return Morphology(map(key, lexicon.headwords()))


@pytest.fixture(scope="module")
def tokenizer():
    with closing(Grammarian(lexicon.FOLDER)) as grammarian:
        yield Tokenizer(grammarian, None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dell'anima", ["dell'", "anima"]),
        ("L’Arte", ["l'", "arte"]),
        ("citta' CITTÀ cittá", ["città"] * 3),
        (unicodedata.normalize("NFD", "perché"), ["perchè"]),
        ("un po' di sant'Antonio", ["un", "po", "di", "santo", "antonio"]),
        ("àncora Dvořák", ["ancora", "dvorak"]),
        ("101, x_men", ["101", "x", "men"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_spelling_restores_acute_accents():
    assert [spell(key(word)) for word in ("perché", "caffè", "sé")] == ["perché", "caffè", "sé"]


@given(st.text())
def test_folding_twice_changes_nothing(text):
    assert all(fold(word) == word for word in words(text))
    assert plain(plain(text)) == plain(text)


@given(text=st.text("abeilnuàèÉ1 '’.,!«»…\n😀"))
def test_corpora_and_clues_are_cut_alike(tokenizer, text):
    (ids,) = tokenizer.encode([text])
    assert [word for word in tokenizer.texts(ids) if is_word(word)] == words(text)


def test_pieces_that_differ_in_any_place_are_told_apart(tokenizer):
    near = [
        "".join(letters.get(at, "a") for at in range(length))
        for length in (1, 7, 8, 9, 12, 16, 17, 25)
        for places in combinations_with_replacement(range(length), 2)
        for letters in (dict(zip(places, pair, strict=True)) for pair in product("bcq", repeat=2))
    ]
    for ids in list(tokenizer.encode([" ".join(near), "\t".join(near)])):
        assert tokenizer.texts(ids) == near


def test_a_dictionary_that_dies_is_reported():
    with closing(Grammarian(lexicon.FOLDER)) as grammarian:
        assert grammarian.ask(Morphology.family, "rosse").result() == "rosso"
        with pytest.raises(KnowledgeError, match="dictionary failed: TypeError"):
            grammarian.ask(Morphology.family, None).result()


@pytest.mark.parametrize(
    "word",
    """porta pesca legge stato danno collo colla ancora sale era senza sotto fuori mangiare preso
    perduta scritti cantante danni ferma pollo argento sei""".split(),
)
def test_words_that_can_be_answers(morphology, word):
    assert morphology.role(word) is Role.ANSWER


@pytest.mark.parametrize(
    "word", "mangia andavano sarebbe abbaia dormiremo vedete funziona fai correndo ho non".split()
)
def test_conjugated_verbs_are_only_clues(morphology, word):
    assert morphology.role(word) is Role.CLUE


@pytest.mark.parametrize(
    "forms",
    ["rosso rossa rossi rosse", "uomo uomini", "ultimo ultima ultime",
     "danno danni", "fatto fatta fatti", "tre 3",
     "cantare cantano", "mangiare mangiarsi", "bello bel bellissima"],
)  # fmt: skip
def test_families(morphology, forms):
    assert len({morphology.family(form) for form in forms.split()}) == 1

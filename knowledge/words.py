"""The one definition of a word: tokens, folding, and the small words that the game forbids."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

# A run of letters or digits with its apostrophe, or any other mark. Python's and Polars'
# engines read this pattern alike, so clues and corpora are cut in the same places.
TOKEN_PATTERN = r"(?:[^\W_]|[\u0300-\u036f])+['’‘`´ʼ]?|\S"
_TOKEN = re.compile(TOKEN_PATTERN)
_APOSTROPHES = "'’‘`´ʼ"
_MARKS = re.compile("[\u0300-\u036f]")
_GRAVE = dict(zip("aeiou", "àèìòù", strict=True))
_ACUTE_ENDING = re.compile(r"(?:ch|tr|\bn|\bs|vicer|pot)è$")
MAX_WORD_LENGTH = 40

ARTICLES = tuple("il lo la i gli le l' gl' un una un'".split())
_PREPOSITIONS = """
    di d' a ad da in con per tra fra de de' a' da' ne' co' pe' su' pel pei col coi coll' cogli
    del dello della dei degli delle dell' degl' al allo alla ai agli alle all' agl'
    dal dallo dalla dai dagli dalle dall' nel nello nella nei negli nelle nell' negl'
    sul sullo sulla sui sugli sulle sull'
"""
_CONJUNCTIONS_AND_CLITICS = """
    e ed o od che ch' mi m' ti t' si s' ci c' vi v' ne n' li ce ve glielo gliela glieli gliele
    gliene gliel' cui è the of and
"""
# Never linked, except in their own lexicon entry. The order is part of the database format:
# a pair from running text remembers the one that stood between its words by position.
GLUE = ("-", *ARTICLES, *f"{_PREPOSITIONS} {_CONJUNCTIONS_AND_CLITICS}".split())
GLUE_CODES = {word: code for code, word in enumerate(GLUE, start=1)}

# They can be a clue in a phrase ("se non ora quando"), but would link everything in prose.
CLUE_ONLY = frozenset(
    """
    uno su non ma se nè sè io tu lui lei noi voi me te egli ella esso essa essi esse chi come
    dove quando perchè poichè affinchè benchè finchè mentre anche però quindi dunque oppure
    ciò questo questa questi queste quello quella quelli quelle quel quei quegli quale quali qual
    mio mia miei mie tuo tua tuoi tue suo sua suoi sue nostro nostra nostri nostre
    vostro vostra vostri vostre loro ogni qualche alcun alcuni alcune ho hai ha hanno sono
    sia fa fai fu va vai sa sai so do sto sta dà
    """.split()
)

_ELISIONS = {
    "sant": "santo", "quest": "questo", "quell": "quello", "bell": "bello", "buon": "buona",
    "tutt": "tutto", "senz": "senza", "mezz": "mezza", "grand": "grande", "anch": "anche",
    "cos": "cosa", "com": "come", "dov": "dove", "quand": "quando", "quant": "quanto",
    "nessun": "nessuna", "qualcos": "qualcosa", "nient": "niente", "sott": "sotto",
    "vent": "venti", "trent": "trenta", "quarant": "quaranta", "cinquant": "cinquanta",
    "sessant": "sessanta", "settant": "settanta", "ottant": "ottanta", "novant": "novanta",
    "cent": "cento", "quattr": "quattro", "terz": "terzo", "altr": "altro", "nostr": "nostro",
    "vostr": "vostro", "pover": "povero", "brav": "bravo", "foss": "fosse", "dev": "deve",
}  # fmt: skip
# In these the apostrophe marks a lost syllable, not an accent typed without the key.
_CLIPPED = frozenset("po mo be ca fa va sta to".split())


class Role(IntEnum):
    """What a token may do, from least to most."""

    PUNCTUATION = 0
    GLUE = 1
    CLUE = 2
    ANSWER = 3


def tokens(text: str) -> list[str]:
    """Cut text into folded words and single marks. Elisions split: dell'anima → dell', anima."""
    return [fold(token) for token in _TOKEN.findall(text.lower())]


@lru_cache(maxsize=1 << 14)
def fold(token: str) -> str:
    """Give a lower-case token the one spelling that is stored.

    Only a final accent tells Italian words apart (metà, meta), and writers mix its direction
    or type an apostrophe for it, so it is kept as a grave one and all others go.
    """
    if token.isascii() and token.isalnum():
        return token
    if len(token) > 1 and token[-1] in _APOSTROPHES:
        return _fold_apostrophe(fold(token[:-1]))
    decomposed = unicodedata.normalize("NFKD", token).lower()
    bare = _MARKS.sub("", decomposed)
    if not bare.isalnum():
        return token
    if decomposed[-1] in "\u0300\u0301" and bare[-1] in _GRAVE:
        return bare[:-1] + _GRAVE[bare[-1]]
    return bare


def _fold_apostrophe(stem: str) -> str:
    if stem + "'" in GLUE_CODES:
        return stem + "'"
    if stem[-1] in _GRAVE and stem not in _CLIPPED:
        return stem[:-1] + _GRAVE[stem[-1]]
    return _ELISIONS.get(stem, stem)


def is_word(token: str) -> bool:
    """False for punctuation, which ends a sentence, and for runs too long to be words."""
    return token[0].isalnum() and len(token) <= MAX_WORD_LENGTH


def words(text: str) -> list[str]:
    """The tokens of a text without its punctuation."""
    if text.isascii() and text.isalnum():
        return [text.lower()] if is_word(text) else []
    return [token for token in tokens(text) if is_word(token)]


def content_words(text: str) -> list[str]:
    """The words of a text that can be linked. Small words count if there are no others."""
    found = words(text)
    return [word for word in found if word not in GLUE_CODES] or found


def key(text: str) -> str:
    """How a word or an expression of several words is stored."""
    return " ".join(words(text))


def unaccent(folded: str) -> str:
    """A folded word or key without its accents."""
    return folded if folded.isascii() else _MARKS.sub("", unicodedata.normalize("NFD", folded))


def plain(text: str) -> str:
    """What is compared when case, accents and punctuation must not matter."""
    return unaccent(key(text)).replace("'", "")


def stem(word: str) -> str:
    """A word without the ending that gender and number change."""
    return word.rstrip("aeioàèìòù").removesuffix("h") or word


def spell(folded: str) -> str:
    """A stored word as a dictionary prints it (perchè → perché)."""
    return folded[:-1] + "é" if folded.endswith("è") and _ACUTE_ENDING.search(folded) else folded


def without_credits(phrase: str) -> str:
    """A title without the names in parentheses after it."""
    return phrase.partition(" (")[0]


def phrase_keys(phrase: str) -> set[str]:
    """The ways in which someone could name a phrase."""
    return {plain(phrase), plain(without_credits(phrase))}

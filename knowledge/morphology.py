"""Which words are forms of one another, and which are only conjugated verbs.

Used at build time alone: the database stores what it says about every word.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, cast

from knowledge.words import CLUE_ONLY, GLUE_CODES, Role, fold, is_word, stem

_INFINITIVE_ENDINGS = ("are", "ere", "ire", "rre")
_PRONOUNS = "(?:[mtcvs]i|l[oaie]|ne|gli|(?:[mtcvs]e|glie)(?:l[oaie]|ne))"
_INFINITIVE_WITH_PRONOUN = re.compile(rf"(.+r){_PRONOUNS}")
_GERUND_WITH_PRONOUN = re.compile(rf"(.+ndo){_PRONOUNS}")
# The rules have nothing to say about a word that is neither listed nor of these shapes.
MAY_INFLECT = rf"(?:(?:[aei]r|ndo){_PRONOUNS}|issim.)$"
_SUPERLATIVE = re.compile(r"(.{3,}?)h?issim[oaie]")
_CLIPPED_ADJECTIVES = {"gran": "grande", "begli": "bello", "bei": "bello", "miglior": "migliore",
                       "maggior": "maggiore", "mal": "male", "ben": "bene"}  # fmt: skip
_NUMBERS = """
    zero uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici
    quindici sedici diciassette diciotto diciannove
""".split()
_TENS = "venti trenta quaranta cinquanta sessanta settanta ottanta novanta".split()


def _number_names() -> dict[str, str]:
    names = dict(enumerate(_NUMBERS)) | {100: "cento", 1000: "mille", 2000: "duemila"}
    for tens, name in enumerate(_TENS, start=2):
        names[tens * 10] = name
        for units, unit in enumerate(_NUMBERS[1:10], start=1):
            joined = (name[:-1] if unit[0] in "uo" else name) + unit
            names[tens * 10 + units] = joined.replace("atre", "atrè").replace("itre", "itrè")
    names |= {hundreds * 100: _NUMBERS[hundreds] + "cento" for hundreds in range(2, 10)}
    return {str(number): name for number, name in names.items()}


def plurals(noun: str) -> list[str]:
    """The regular plurals that a singular could have."""
    stem, ending = noun[:-1], noun[-1]
    hard = "h" if stem.endswith(("c", "g")) else ""
    if ending == "a":
        return [stem + hard + "e", *([stem[:-1] + "e"] if stem.endswith(("ci", "gi")) else [])]
    if ending == "o":
        return [stem] if stem.endswith("i") else [stem + hard + "i", stem + "i"]
    return [stem + "i"] if ending == "e" else []


class Inflections(NamedTuple):
    families: list[str]
    infinitives: list[str | None]
    feminine: list[bool]


class Morphology:
    """Italian inflection, from simplemma's dictionary and the lexicon's headwords.

    The dictionary gives each form one lemma, so it files nouns such as "danno" under a verb.
    A headword, or the plural of one, is therefore always taken for a noun or an adjective.
    """

    def __init__(self, headwords: Iterable[str]) -> None:
        from simplemma.strategies.dictionaries import DefaultDictionaryFactory

        dictionary = DefaultDictionaryFactory().get_dictionary("it")
        forms = list(dictionary)
        self._lemmas = cast(
            dict[str, str], dict(zip(forms, map(dictionary.get, forms), strict=True))
        )
        self._lemmas |= {fold(form): self._lemmas[form] for form in forms if form[-1] == "é"}
        self._lemma = self._lemmas.get
        self._is_verb = cache(self._has_a_conjugation)
        self._headwords = set(headwords)
        self._singulars = {
            plural: noun
            for noun in sorted(self._headwords - CLUE_ONLY - GLUE_CODES.keys())
            if len(noun) > 2 and not self._is_verb(noun)
            for plural in plurals(noun)
        }
        self._nominals = self._headwords | self._singulars.keys()
        self._fixed = _CLIPPED_ADJECTIVES | _number_names()
        self._listed = {*self._nominals, *self._fixed, *CLUE_ONLY}

    def real_words(self) -> str:
        """Every form that is listed, one a line."""
        return "\n".join([*self._lemmas, *sorted(self._listed)])

    def roles(self, words: list[str], may_inflect: list[bool]) -> bytes:
        """The role of each word, or 0 if there is nothing to say about it."""
        return bytes(
            self.role(word) if shaped or word in self._lemmas or word in self._listed else 0
            for word, shaped in zip(words, may_inflect, strict=True)
        )

    def inflections(self, words: list[str]) -> Inflections:
        return Inflections(
            list(map(self.family, words)),
            list(map(self.infinitive, words)),
            list(map(self.is_feminine, words)),
        )

    def are_forms(self, words: list[str], headwords: list[tuple[str, ...]]) -> list[bool]:
        """Whether each word is a form of any word of the headword that goes with it."""

        @cache
        def is_form(word: str, headword: tuple[str, ...]) -> bool:
            return any(self.is_form(word, part) for part in headword)

        return list(map(is_form, words, headwords))

    def inflected_nominals(self) -> list[str]:
        """Noun, adjective and infinitive forms: a clue may be one that no phrase uses."""
        listed = (
            form
            for form, lemma in self._lemmas.items()
            if (form == lemma or not self._is_verb(lemma)) and form.isalpha() and form.islower()
        )
        return [*listed, *self._fixed]

    def is_feminine(self, word: str) -> bool:
        """Judged by form alone, to tell rossa and rosse from rosso and rossi."""
        if word.endswith("e"):
            singular = word[:-1].removesuffix("h") + "a"
            return (
                bool(self._lemma(singular)) and self.family(singular) == self.family(word) != word
            )
        return word.endswith("a")

    def role(self, token: str) -> Role:
        if token in GLUE_CODES:
            return Role.GLUE
        if not is_word(token):
            return Role.PUNCTUATION
        if token in CLUE_ONLY or self._is_conjugated(token):
            return Role.CLUE
        return Role.ANSWER

    def infinitive(self, word: str) -> str | None:
        """The verb that a word can be a form of, even if it is also a noun."""
        lemma = self._lemma(word)
        if lemma is None:
            return self._infinitive_before_pronoun(word)
        if not self._is_verb(lemma):
            lemma = self._lemma(lemma) if self._is_participle_shaped(word) else None
        return lemma if self._is_verb(lemma) else None

    def family(self, word: str) -> str:
        """The form that stands for all of a word's inflections: rosse → rosso, canta → cantare."""
        named = self._listed_family(word)
        # The dictionary keeps a feminine such as "ultima" apart if it can stand as a noun.
        is_lone_feminine = named.endswith("a") and named not in self._headwords
        return (
            named[:-1] + "o" if is_lone_feminine and named[:-1] + "o" in self._headwords else named
        )

    def _listed_family(self, word: str) -> str:
        if word in self._fixed:
            return self._fixed[word]
        lemma = self._lemma(word)
        if lemma is None:
            return self._family_of_unlisted(word)
        if not self._is_verb(lemma):
            # Feminine plurals are listed under the feminine singular, and that under the masculine.
            above = self._lemma(lemma) or lemma
            return fold((lemma if self._is_verb(above) else above).lower())
        if self._is_participle(word, lemma):
            return word if word.endswith("nte") else self._masculine(word)
        if word in self._singulars:
            return self._singulars[word]
        if self._is_feminine_adjective(word):
            return self.family(plurals(word)[0])
        return word if word in self._nominals or self._is_lemma(word) else lemma

    def is_form(self, word: str, headword: str) -> bool:
        """Whether a word in a lexicon phrase can be its entry's headword, inflected."""
        if stem(word) == stem(headword) or self.family(word) == self.family(headword):
            return True
        verb = self.infinitive(headword) or headword
        if self.infinitive(word) == verb:
            return True
        # Imperatives with pronouns (dimmi, lasciatemi) are in no dictionary.
        return verb.endswith(_INFINITIVE_ENDINGS) and word.startswith(verb[: max(2, len(verb) - 3)])

    def _has_a_conjugation(self, lemma: str | None) -> bool:
        """Tells cantare from mare and cameriere."""
        if not lemma or not lemma.endswith(_INFINITIVE_ENDINGS):
            return False
        forms = [lemma[:-2] + "va", lemma[:-1] + "à", lemma[:-3] + "erà", lemma[:-2] + "ndo"]
        return any(self._lemma(form) == lemma for form in forms)

    def _is_lemma(self, word: str) -> bool:
        return any(self._lemma(plural) == word for plural in plurals(word))

    def _family_of_unlisted(self, word: str) -> str:
        if superlative := _SUPERLATIVE.fullmatch(word):
            for ending in "oe":
                if superlative[1] + ending in self._headwords:
                    return superlative[1] + ending
        return self._infinitive_before_pronoun(word) or self._singulars.get(word, word)

    def _infinitive_before_pronoun(self, word: str) -> str | None:
        if match := _INFINITIVE_WITH_PRONOUN.fullmatch(word):
            return next((v for v in (match[1] + "e", match[1] + "re") if self._is_verb(v)), None)
        if match := _GERUND_WITH_PRONOUN.fullmatch(word):
            return verb if self._is_verb(verb := self._lemma(match[1])) else None
        return None

    def _is_conjugated(self, word: str) -> bool:
        if word in self._nominals:
            return False
        verb = self._lemma(word)
        if verb is None:
            return "ndo" in word and self._infinitive_before_pronoun(word) is not None
        return (
            self._is_verb(verb)
            and verb not in (word, word + "e")
            and not self._is_participle(word, verb)
            and not self._is_feminine_adjective(word)
            and not self._is_lemma(word)
        )

    def _is_feminine_adjective(self, word: str) -> bool:
        """Libera is a verb form too, but "libere" is only an adjective."""
        if not word.endswith("a"):
            return False
        plural = plurals(word)[0]
        lemma = self._lemma(plural) or plural
        return lemma != plural and not self._is_verb(lemma) and stem(lemma) == stem(word)

    def _is_participle(self, word: str, verb: str) -> bool:
        if word[:-1] == verb[:-3]:
            return False
        if word.endswith(("ante", "anti", "ente", "enti")):
            return word[:-4] != "" and len(word) > len(verb) - 2
        # "Parlate" is also a participle, while "vedete" and "facciate" have no masculine.
        return self._is_participle_shaped(word) and all(
            self._lemma(word[:-1] + ending) for ending in "oa"
        )

    @staticmethod
    def _is_participle_shaped(word: str) -> bool:
        return len(word) > 3 and word[-1] in "oaie" and word[-2] in "ts"

    @staticmethod
    def _masculine(word: str) -> str:
        return word[:-1] + ("e" if word.endswith("nti") else "o")

"""A clue as the database knows it: its words, their other forms, and a typo put right."""

from dataclasses import dataclass, field
from enum import IntEnum

from knowledge.vocabulary import Vocabulary
from knowledge.words import content_words, spell


class Relation(IntEnum):
    """How a word whose links are read stands to the clue."""

    EXACT = 0
    OTHER_NUMBER = 1
    OTHER_GENDER = 2
    VERB_FORM = 3
    # In a clue of several words, any but the rarest: the "san" of "san pietro".
    LESSER_PART = 4


@dataclass(slots=True, eq=False)
class Clue:
    """`parts` holds, for each content word, the stored words that it can mean.

    `families` and `verbs` are the labels of those words.
    """

    text: str
    parts: list[list[int]]
    families: set[int]
    verbs: set[int]
    forms: dict[int, Relation] = field(default_factory=dict)
    mistyped: str | None = None


def read_clue(text: str, vocabulary: Vocabulary, *, correct: bool = True) -> Clue:
    content = content_words(text)
    parts = [found for word in content if (found := vocabulary.find(word))]
    if len(parts) > 1:
        parts.sort(key=lambda part: vocabulary.popularity(part[0]))
    typed = [word for part in parts for word in part]
    families, verbs = map(vocabulary.family.item, typed), map(vocabulary.verb.item, typed)
    clue = Clue(text, parts, set(families), set(verbs) - {0})
    for position, part in enumerate(parts):
        if clue.forms and position:
            lesser = [word for word in part if word in vocabulary.relatives(word)]
            clue.forms = dict.fromkeys(lesser, Relation.LESSER_PART) | clue.forms
            continue
        for word in part:
            for relative in vocabulary.relatives(word):
                clue.forms.setdefault(relative, _relation(word, relative, vocabulary))
        clue.forms |= {word: Relation.EXACT for word in part if word in clue.forms}
    if correct and not parts and len(content) == 1 and (meant := vocabulary.correction(content[0])):
        clue = read_clue(spell(vocabulary.text(meant)), vocabulary, correct=False)
        clue.mistyped = text
    return clue


def _relation(word: int, relative: int, vocabulary: Vocabulary) -> Relation:
    if vocabulary.verb.item(relative) == vocabulary.family.item(word):
        return Relation.VERB_FORM
    same_gender = vocabulary.feminine.item(word) == vocabulary.feminine.item(relative)
    return Relation.OTHER_NUMBER if same_gender else Relation.OTHER_GENDER


def forbidden_labels(clues: list[Clue]) -> tuple[set[int], set[int]]:
    """The families and the verbs whose every form is a form of some clue."""
    families = {family for clue in clues for family in clue.families}
    # A participle also rules out its infinitive, and an infinitive its participles.
    return families.union(*[clue.verbs for clue in clues]), families

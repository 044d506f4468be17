"""Turns blocks of text into arrays of word ids, on all cores."""

from collections.abc import Iterable, Iterator
from operator import call

import numpy as np

from knowledge.errors import KnowledgeError
from knowledge.ingest.pieces import PieceCache, split
from knowledge.ingest.threads import in_threads
from knowledge.morphology import Morphology
from knowledge.records import Array
from knowledge.words import GLUE, fold, is_word

# Fixed ids come first: any mark, then the glue words at their codes, then the marks that
# mean something in a phrase.
_PHRASE_MARKS = ("¶", "(", ")", "+", "~")
_RESERVED = (".", *GLUE, *_PHRASE_MARKS)
END, OPEN, CLOSE, JOINT, HEAD = (_RESERVED.index(mark) for mark in _PHRASE_MARKS)
ID_BITS = 28


class Tokenizer:
    """Numbers words as it meets them. Ids never change, so stored pairs outlive rebuilds."""

    def __init__(self, morphology: Morphology, known: list[str]) -> None:
        self.morphology = morphology
        self.texts = known or list(_RESERVED)
        self._ids = {text: number for number, text in enumerate(self.texts)}
        self._roles = bytearray(map(morphology.role, self.texts))
        self._pieces = PieceCache(self._ids_of)

    @property
    def roles(self) -> Array:
        return np.frombuffer(bytes(self._roles), np.uint8)

    def find(self, word: str) -> int | None:
        return self._ids.get(word)

    def id_of(self, token: str) -> int:
        """The id of a lower-case token, which is added if new."""
        word = fold(token)
        if word in self._ids:
            return self._ids[word]
        if not is_word(word):
            return 0
        if len(self.texts) >> ID_BITS:
            raise KnowledgeError(f"the vocabulary is full at {len(self.texts):,} words")
        number = self._ids[word] = len(self.texts)
        self.texts.append(word)
        self._roles.append(self.morphology.role(word))
        return number

    def encode(self, blocks: Iterable[str]) -> Iterator[Array]:
        """The token ids of each block, in order."""
        return in_threads(call, map(self._pieces.look_up, in_threads(split, blocks)))

    def encode_phrases(self, phrases: list[str]) -> Array:
        """The token ids of all the phrases, each followed by END."""
        block = "\n".join([*phrases, ""]).replace("¶", " ").replace("\n", " ¶ ")
        return self._pieces.look_up(split(block))()

    def _ids_of(self, tokens: list[str]) -> list[int]:
        known = self._ids.get
        return [
            self.id_of(token) if (number := known(token)) is None else number for token in tokens
        ]

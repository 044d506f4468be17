"""Turns blocks of text into arrays of word ids, on all cores."""

from collections.abc import Iterable, Iterator
from itertools import starmap

import numpy as np
import polars as pl

from knowledge.errors import KnowledgeError
from knowledge.ingest.threads import in_threads
from knowledge.morphology import Morphology
from knowledge.records import Array, ragged_range
from knowledge.words import GLUE, TOKEN_PATTERN, fold, is_word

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
        return starmap(self._number, in_threads(_cut, blocks))

    def encode_phrases(self, phrases: list[str]) -> Array:
        """The token ids of all the phrases, each followed by END."""
        block = "\n".join([*phrases, ""]).replace("¶", " ").replace("\n", " ¶ ")
        return self._number(*_cut(block))

    def _number(self, distinct: list[str], codes: Array) -> Array:
        known = self._ids.get
        ids = np.array([known(token) or self.id_of(token) for token in distinct], np.uint32)
        return ids.take(codes)


def _dictionary(strings: pl.Series) -> tuple[pl.Series, Array]:
    """The distinct strings, and the position of each string among them."""
    categories = pl.Categories.random()
    encoded = strings.cast(pl.Categorical(categories))
    return categories.to_series(), encoded.to_physical().to_numpy()


def _cut(block: str) -> tuple[list[str], Array]:
    """A block's distinct tokens and their sequence.

    The token pattern is far slower than a split at spaces, so it runs once for each distinct
    piece. Polars does both without the interpreter's lock.
    """
    text = pl.Series([block], dtype=pl.String)
    text = text.str.replace_all(r"\n\s*\n", " . ").str.replace_all(r"-\n[ \t]*(\p{Ll})", "$1")
    text = text.str.replace_all("\n", " ", literal=True)
    pieces, sequence = _dictionary(text.str.split(" ").explode(empty_as_null=False))
    # Soft hyphens and zero-width marks hide inside words; a dash that joins none is punctuation.
    pieces = pieces.str.replace_all("[\u00ad\u200b-\u200d\ufeff]", "")
    pieces = pieces.str.replace_all(r"\B-|-\B", ".").str.to_lowercase()
    tokens = pieces.str.extract_all(TOKEN_PATTERN)
    lengths = tokens.list.len().to_numpy().astype(np.int32)
    distinct, codes = _dictionary(tokens.explode(empty_as_null=False))
    starts = np.cumsum(lengths) - lengths
    return distinct.to_list(), codes.take(
        ragged_range(starts.take(sequence), lengths.take(sequence))
    )

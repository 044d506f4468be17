"""Turns blocks of text into arrays of word ids, on all cores."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from operator import call
from typing import cast

import numpy as np
import polars as pl

from knowledge.errors import KnowledgeError
from knowledge.grammarian import Grammarian
from knowledge.ingest.pieces import PieceCache, split
from knowledge.ingest.threads import in_threads, read_ahead
from knowledge.morphology import MAY_INFLECT, Inflections, Morphology
from knowledge.records import Array
from knowledge.words import GLUE, MAX_WORD_LENGTH, Role, fold, is_word

# Fixed ids come first: any mark, then the glue words at their codes, then the marks that
# mean something in a phrase.
_PHRASE_MARKS = ("¶", "(", ")", "+", "~")
_RESERVED = (".", *GLUE, *_PHRASE_MARKS)
END, OPEN, CLOSE, JOINT, HEAD = (_RESERVED.index(mark) for mark in _PHRASE_MARKS)
ID_BITS = 28
_ALREADY_FOLDED = rf"^[a-z0-9]{{1,{MAX_WORD_LENGTH}}}$"
_SLICE = 200_000
# Enough to keep a core busy while the morphology loads.
_BLOCKS_AHEAD = 16


class Tokenizer:
    """Numbers words as it meets them. Ids never change, so stored pairs outlive rebuilds.

    A large corpus has millions of words, so they are held by Polars, not as Python strings.
    Their roles are waited for only when needed, so that `encode` can run ahead in its own thread.
    """

    def __init__(self, grammarian: Grammarian, spellings: Array | None) -> None:
        self.grammarian = grammarian
        self._words = pl.Categories.random()
        # Polars empties the categories once no series uses them.
        self._anchor = pl.Series(_RESERVED, dtype=pl.Categorical(self._words))
        self._size = len(_RESERVED)
        self._unclassified: deque[Future[bytes]] = deque()
        self._roles = np.array(
            [Role.GLUE if token in GLUE else Role.PUNCTUATION for token in _RESERVED], np.uint8
        )
        self._inflects = np.zeros(len(_RESERVED), bool)
        self._inflected = 0
        self._inflections: list[tuple[Array, Future[Inflections]]] = []
        self._pieces = PieceCache(self.ids_of)
        if spellings is not None:
            stored = pl.Series([spellings[:-1].tobytes()]).cast(pl.String).str.split("\n")
            for known in stored.explode(empty_as_null=False).to_frame().iter_slices(_SLICE):
                # Waiting keeps one slice at a time in Python strings.
                self._classify()
                self._add(known.to_series())

    @property
    def roles(self) -> Array:
        self._classify()
        return self._roles

    @property
    def inflects(self) -> Array:
        """Whether the morphology has anything to say about each word."""
        self._classify()
        return self._inflects

    def inflections(self) -> list[tuple[Array, Future[Inflections]]]:
        """The ids of the words that inflect, in batches, each with the answer to come."""
        ids = self._inflected + np.flatnonzero(self.inflects[self._inflected :])
        self._inflected = len(self.inflects)
        self._inflections.append(
            (ids, self.grammarian.ask(Morphology.inflections, self.texts(ids)))
        )
        return self._inflections

    def find(self, word: str) -> int | None:
        try:
            return cast(int, self._words[word])
        except KeyError:
            return None

    def texts(self, ids: Array) -> list[str]:
        return pl.Series(ids, dtype=pl.UInt32).cat.to(self._anchor.dtype).to_list()

    def all_texts(self) -> Iterator[list[str]]:
        for start in range(0, self._size, _SLICE):
            yield self.texts(np.arange(start, min(start + _SLICE, self._size)))

    def ids_of(self, tokens: pl.Series | list[str]) -> Array:
        """The ids of lower-case tokens, which are added if new."""
        tokens = pl.Series(tokens, dtype=pl.String)
        unusual = tokens.filter(~tokens.str.contains(_ALREADY_FOLDED)).unique().to_list()
        folded = [w if is_word(w := fold(token)) or w in _RESERVED else "." for token in unusual]
        return self._add(tokens.replace(unusual, folded) if unusual else tokens)

    def _add(self, words: pl.Series) -> Array:
        ids: Array = words.cast(self._anchor.dtype).to_physical().to_numpy()
        is_new = np.flatnonzero(ids >= self._size)
        if len(is_new):
            if ids.max() >> ID_BITS:
                raise KnowledgeError(f"the vocabulary is full at {self._size:,} words")
            new = words.gather(is_new[np.unique(ids[is_new], return_index=True)[1]])
            may_inflect = new.str.contains(MAY_INFLECT).to_list()
            self._unclassified.append(
                self.grammarian.ask(Morphology.roles, new.to_list(), may_inflect)
            )
            self._size += len(new)
        return ids

    def _classify(self) -> None:
        while self._unclassified:
            roles = np.frombuffer(self._unclassified.popleft().result(), np.uint8)
            self._roles = np.concatenate(
                [self._roles, np.where(roles, roles, np.uint8(Role.ANSWER))]
            )
            self._inflects = np.concatenate([self._inflects, roles > 0])

    def encode(self, blocks: Iterable[str]) -> Generator[Array, None, None]:
        """The token ids of each block, in order."""
        looked_up = map(self._pieces.look_up, in_threads(split, blocks))
        yield from read_ahead(in_threads(call, looked_up), _BLOCKS_AHEAD)
        # Counting the last pairs leaves a core free for this.
        self.inflections()

    def encode_phrases(self, phrases: list[str]) -> Array:
        """The token ids of all the phrases, each followed by END."""
        block = "\n".join([*phrases, ""]).replace("¶", " ").replace("\n", " ¶ ")
        return self._pieces.look_up(split(block))()

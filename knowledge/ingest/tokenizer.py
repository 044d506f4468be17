"""Turns blocks of text into arrays of word ids, on all cores."""

from collections.abc import Iterable, Iterator
from itertools import compress
from operator import call
from typing import cast

import numpy as np
import polars as pl

from knowledge.errors import KnowledgeError
from knowledge.ingest.pieces import PieceCache, split
from knowledge.ingest.threads import in_threads
from knowledge.morphology import MAY_INFLECT, Morphology
from knowledge.records import Array, Role
from knowledge.words import GLUE, MAX_WORD_LENGTH, fold, is_word

# Fixed ids come first: any mark, then the glue words at their codes, then the marks that
# mean something in a phrase.
_PHRASE_MARKS = ("¶", "(", ")", "+", "~")
_RESERVED = (".", *GLUE, *_PHRASE_MARKS)
END, OPEN, CLOSE, JOINT, HEAD = (_RESERVED.index(mark) for mark in _PHRASE_MARKS)
ID_BITS = 28
_ALREADY_FOLDED = rf"^[a-z0-9]{{1,{MAX_WORD_LENGTH}}}$"
_SLICE = 200_000


class Tokenizer:
    """Numbers words as it meets them. Ids never change, so stored pairs outlive rebuilds.

    A large corpus has millions of words, so they are held by Polars, not as Python strings.
    `roles` and `inflects` give each word's role, and whether the morphology knows it.
    """

    def __init__(self, morphology: Morphology, spellings: Array | None) -> None:
        self.morphology = morphology
        self.listed_forms = set(morphology.listed_forms)
        self._words = pl.Categories.random()
        # Polars empties the categories once no series uses them.
        self._anchor = pl.Series(_RESERVED, dtype=pl.Categorical(self._words))
        self.roles = np.array([morphology.role(token) for token in _RESERVED], np.uint8)
        self.inflects = np.zeros(len(_RESERVED), bool)
        self._pieces = PieceCache(self.ids_of)
        if spellings is not None:
            stored = pl.Series([spellings[:-1].tobytes()]).cast(pl.String).str.split("\n")
            for known in stored.explode(empty_as_null=False).to_frame().iter_slices(_SLICE):
                self._add(known.to_series())

    def find(self, word: str) -> int | None:
        try:
            return cast(int, self._words[word])
        except KeyError:
            return None

    def texts(self, ids: Array) -> list[str]:
        return [cast(str, self._words[number]) for number in ids.tolist()]

    def all_texts(self) -> Iterator[list[str]]:
        for texts in self._words.to_series().to_frame().iter_slices(_SLICE):
            yield texts.to_series().to_list()

    def ids_of(self, tokens: pl.Series | list[str]) -> Array:
        """The ids of lower-case tokens, which are added if new."""
        tokens = pl.Series(tokens, dtype=pl.String)
        unusual = tokens.filter(~tokens.str.contains(_ALREADY_FOLDED)).unique().to_list()
        folded = [w if is_word(w := fold(token)) or w in _RESERVED else "." for token in unusual]
        return self._add(tokens.replace(unusual, folded) if unusual else tokens)

    def _add(self, words: pl.Series) -> Array:
        ids: Array = words.cast(self._anchor.dtype).to_physical().to_numpy()
        is_new = np.flatnonzero(ids >= len(self.roles))
        if not len(is_new):
            return ids
        if ids.max() >> ID_BITS:
            raise KnowledgeError(f"the vocabulary is full at {len(self.roles):,} words")
        new = words.gather(is_new[np.unique(ids[is_new], return_index=True)[1]])
        texts = new.to_list()
        inflects = np.fromiter(map(self.listed_forms.__contains__, texts), bool, len(texts))
        inflects |= new.str.contains(MAY_INFLECT).to_numpy()
        roles = np.full(len(new), Role.ANSWER, np.uint8)
        roles[inflects] = list(map(self.morphology.role, compress(texts, inflects.tolist())))
        self.roles = np.concatenate([self.roles, roles])
        self.inflects = np.concatenate([self.inflects, inflects])
        return ids

    def encode(self, blocks: Iterable[str]) -> Iterator[Array]:
        """The token ids of each block, in order."""
        return in_threads(call, map(self._pieces.look_up, in_threads(split, blocks)))

    def encode_phrases(self, phrases: list[str]) -> Array:
        """The token ids of all the phrases, each followed by END."""
        block = "\n".join([*phrases, ""]).replace("¶", " ").replace("\n", " ¶ ")
        return self._pieces.look_up(split(block))()

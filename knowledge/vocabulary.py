"""The database's words in memory: finding a word as typed, its relatives, and near misses."""

import string
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from knowledge.database import Reader
from knowledge.records import COUNT_STEPS, PROFILE, Array
from knowledge.words import unaccent

_ARRAYS = (
    "spellings", "spelling_ends", "hashes", "hash_order", "words", "profiles", "relatives",
    "relative_labels", "real_hashes", "vectors", "signs",
)  # fmt: skip
_LEXICON_COUNT, _CORPUS_COUNT = map(PROFILE.index, ("lexicon_count", "corpus_count"))
_MIN_TYPO_LENGTH = 4
# On the profile's scale: paired 30 times, and one spelling 16 times rarer than another.
_COMMON = 5 * COUNT_STEPS // 2
_MUCH_RARER = 4 * COUNT_STEPS // 2


def hashes(texts: list[str]) -> Array:
    """A hash for each line of the texts. Spellings that differ only in accents hash alike."""
    return np.fromiter(map(zlib.crc32, unaccent("\n".join(texts)).encode().split(b"\n")), np.uint32)


def pack_spellings(batches: Iterable[list[str]]) -> dict[str, Array]:
    """A vocabulary as arrays, which load in milliseconds where a dict would take a second."""
    packed = [("\n".join([*texts, ""]).encode(), hashes(texts)) for texts in batches]
    spellings = np.frombuffer(b"".join(text for text, _ in packed), np.uint8)
    hashed = np.concatenate([batch for _, batch in packed])
    order = np.argsort(hashed, kind="stable")
    return {
        "spellings": spellings,
        "spelling_ends": np.flatnonzero(spellings == ord("\n")).astype(np.uint32),
        "hashes": hashed[order],
        "hash_order": order.astype(np.uint32),
    }


class Vocabulary:
    def __init__(self, arrays: dict[str, Array]) -> None:
        words = arrays["words"]
        self.family, self.verb, self.group, self.vector, self.role, self.feminine, self.paired = (
            np.ascontiguousarray(words[name])
            for name in ("family", "verb", "group", "vector", "role", "feminine", "paired")
        )
        self.groups = int(self.group.max()) + 1
        answers = np.flatnonzero(self.group)
        self._family_groups = dict(
            zip(self.family[answers].tolist(), self.group[answers].tolist(), strict=True)
        )
        self.profiles = arrays["profiles"]
        self._vectors = arrays["vectors"].astype(np.float32)
        self.signs = arrays["signs"].astype(np.float32)
        self._spellings = arrays["spellings"].tobytes()
        # One item of a memoryview is far quicker to reach than one of an array.
        self._ends, self._hashes, self._hash_order, self._real_hashes = (
            arrays[name].data for name in ("spelling_ends", "hashes", "hash_order", "real_hashes")
        )
        self._relatives, self._labels = arrays["relatives"].data, arrays["relative_labels"].data

    @classmethod
    async def load(cls, reader: Reader) -> Self:
        return cls({name: await reader.array(name) for name in _ARRAYS})

    def text(self, word: int) -> str:
        start = self._ends[word - 1] + 1 if word else 0
        return self._spellings[start : self._ends[word]].decode()

    def find(self, folded: str) -> list[int]:
        """The words that a typed one can mean, the likeliest first.

        "meta" may be metà typed in a hurry, and "citta" is città even if a corpus misprints it.
        """
        spellings = self._spellings_like(folded)
        if len(spellings) < 2:
            return list(spellings.values())
        if folded != unaccent(folded) and folded in spellings and self.paired[spellings[folded]]:
            return [spellings[folded]]
        floor = max(1, max(map(self.popularity, spellings.values())) - _MUCH_RARER)
        likely = [
            word
            for _, word in sorted(spellings.items())
            if self.popularity(word) >= floor or self.profiles[word, _LEXICON_COUNT] >= _COMMON
        ]
        return likely or list(spellings.values())

    def find_exact(self, folded: str) -> int | None:
        return self._spellings_like(folded).get(folded)

    def _spellings_like(self, folded: str) -> dict[str, int]:
        bare = unaccent(folded)
        words = self._hash_order[_places(self._hashes, zlib.crc32(bare.encode()))]
        return {text: word for word in words if unaccent(text := self.text(word)) == bare}

    def popularity(self, word: int) -> int:
        count = self.profiles.item
        return int(max(count(word, _LEXICON_COUNT), count(word, _CORPUS_COUNT)))

    def relatives(self, word: int) -> list[int]:
        """The forms of a word that have links, itself included."""
        return self._relatives[_places(self._labels, self.family.item(word))].tolist()

    def vectors_of(self, words: Array | list[int]) -> Array:
        return self._vectors.take(self.vector.take(np.asarray(words, np.intp)), axis=0)

    def groups_of(self, families: set[int]) -> list[int]:
        """The groups of those families that can be answers."""
        return [group for family in families if (group := self._family_groups.get(family))]

    def correction(self, folded: str) -> int | None:
        """The commonest word one slip away from one that is not Italian, if there is any."""
        bare = unaccent(folded)
        if len(bare) < _MIN_TYPO_LENGTH or not bare.isalpha():
            return None
        if self._real_hashes[_places(self._real_hashes, zlib.crc32(bare.encode()))]:
            return None
        slips = sorted(_slips(bare))
        known, hashed = np.asarray(self._hashes), hashes(slips)
        stored = np.flatnonzero(known.take(known.searchsorted(hashed), mode="clip") == hashed)
        near = [word for at in stored for word in self.find(slips[at])]
        best = max(near, key=self.popularity, default=None)
        return best if best is not None and self.popularity(best) >= _COMMON else None


def _places(ordered: Sequence[int], value: int) -> slice:
    first = bisect_left(ordered, value)
    return slice(first, bisect_right(ordered, value, first))


def _slips(word: str) -> set[str]:
    """Every string with one letter dropped, added, changed, or swapped with the next."""
    slips = set()
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        slips |= {before + after[1:], before + after[1:2] + after[:1] + after[2:]}
        for letter in string.ascii_lowercase:
            slips |= {before + letter + after, before + letter + after[1:]}
    return slips - {word}

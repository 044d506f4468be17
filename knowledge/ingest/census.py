"""What a build knows about each word by itself: its family, its counts and its profile."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from knowledge.database import Writer
from knowledge.ingest.tokenizer import Tokenizer
from knowledge.morphology import plurals
from knowledge.records import COUNT_STEPS, PROFILE, WORD, Array, Kind, Role
from knowledge.vocabulary import pack_real_words, pack_spellings
from knowledge.words import key, spell

# The ranking's index leaves out the long tail of corpora. The paper's rule sees every word.
_TEXT_CLUES = 60_000
_LIST_CLUES = 150_000
_CORPUS_ANSWERS = 30_000
_MIN_LEXICON_PAIRS = 3
_MIN_REAL_FREQUENCY = 1e-7


def log_steps(counts: Array) -> Array:
    """Counts on a logarithmic scale that fits a byte."""
    steps: Array = (np.log2(1 + counts.astype(np.float32)) * COUNT_STEPS / 2).clip(max=255)
    return steps.astype(np.uint8)


@dataclass
class Census:
    """`totals` gives, for each kind of source, how often each word is paired."""

    words: Array
    totals: dict[Kind, Array]
    is_clue: Array

    @property
    def curated(self) -> Array:
        both: Array = self.totals[Kind.LEXICON] + self.totals[Kind.TAUGHT]
        return both

    @property
    def corpus(self) -> Array:
        rest: Array = self.totals[Kind.TEXT] + self.totals[Kind.TITLES] + self.totals[Kind.PHRASES]
        return rest


def take_census(tokenizer: Tokenizer, writer: Writer) -> Census:
    size, morphology = len(tokenizer.roles), tokenizer.morphology
    totals = {kind: np.zeros(size, np.float32) for kind in Kind}
    for kind, paired, counts in writer.totals():
        totals[kind][paired] += counts
    words = np.zeros(size, WORD)
    census = Census(words, totals, np.zeros(0, bool))
    words["role"] = tokenizer.roles
    words["paired"] = census.curated + census.corpus > 0
    census.is_clue = (
        (census.curated > 0)
        | _commonest(totals[Kind.TEXT], _TEXT_CLUES)
        | _commonest(totals[Kind.TITLES] + totals[Kind.PHRASES], _LIST_CLUES)
    )

    # A family is numbered after the id of the word that names it, or past all ids if none does.
    unseen: dict[str, int] = {}

    def label(name: str | None) -> int:
        if name is None:
            return 0
        return tokenizer.find(name) or unseen.setdefault(name, size + len(unseen))

    inflecting = np.flatnonzero(tokenizer.inflects)
    names = tokenizer.texts(inflecting)
    words["family"] = np.arange(size)
    words["family"][inflecting] = [label(morphology.family(name)) for name in names]
    words["verb"][inflecting] = [label(morphology.infinitive(name)) for name in names]
    words["feminine"][inflecting] = list(map(morphology.is_feminine, names))

    is_answer = (words["role"] == Role.ANSWER) & (
        (totals[Kind.LEXICON] >= _MIN_LEXICON_PAIRS)
        | (totals[Kind.TAUGHT] > 0)
        | _commonest(census.corpus, _CORPUS_ANSWERS)
    )
    words["group"][is_answer] = 1 + np.unique(words["family"][is_answer], return_inverse=True)[1]
    return census


def _commonest(counts: Array, most: int) -> Array:
    floor = np.partition(counts, -most - 1)[-most - 1] if len(counts) > most else 0
    common: Array = counts > floor
    return common


def vocabulary_arrays(
    census: Census, tokenizer: Tokenizer, headwords: list[str], entry_sizes: Array
) -> dict[str, Array]:
    """The arrays that `Vocabulary` loads. `headwords` is empty without the lexicon."""
    words = census.words
    frequencies: dict[str, float] = {}
    if headwords:
        import wordfreq

        frequencies = wordfreq.get_frequency_dict("it")
    real = [word for word, frequency in frequencies.items() if frequency >= _MIN_REAL_FREQUENCY]

    # A word is listed under its family and, if that is another, under its verb.
    linked = np.flatnonzero(words["linked"])
    verbal = linked[(words["verb"][linked] != 0) & (words["verb"] != words["family"])[linked]]
    labels = np.concatenate([words["family"][linked], words["verb"][verbal]])
    order = np.argsort(labels, kind="stable")
    return {
        **pack_spellings(tokenizer.all_texts()),
        "words": words,
        "profiles": _profiles(census, tokenizer, headwords, entry_sizes, frequencies),
        "relatives": np.concatenate([linked, verbal])[order].astype(np.uint32),
        "relative_labels": labels[order],
        "real_words": pack_real_words([*tokenizer.listed_forms, *real]),
    }


def _profiles(
    census: Census,
    tokenizer: Tokenizer,
    headwords: list[str],
    entry_sizes: Array,
    frequencies: dict[str, float],
) -> Array:
    """Worked out for the words that the ranking can meet. The long tail keeps only its count."""
    described = np.flatnonzero(census.is_clue | tokenizer.inflects)
    words, texts = census.words[described], tokenizer.texts(described)
    curated, corpus = census.curated[described], census.corpus[described]
    _, family = np.unique(words["family"], return_inverse=True)

    def in_family(values: Array) -> Array:
        return np.bincount(family, values).take(family)

    def among(names: set[str]) -> Array:
        return np.fromiter(map(names.__contains__, texts), bool, len(texts))

    is_headword = among(set(map(key, headwords)))
    is_common_noun = among({key(headword) for headword in headwords if headword.islower()})
    is_plural = among(
        {p for text in compress(texts, words["group"].tolist()) for p in plurals(text)}
    )
    feminine_share = in_family(curated * words["feminine"]) / (in_family(curated) + 1)
    columns = {
        "headword": is_headword * 255,
        "family_headword": (in_family(is_common_noun) > 0) * 255,
        "lexicon_count": log_steps(curated),
        "family_lexicon_count": log_steps(in_family(curated)),
        "corpus_count": log_steps(corpus),
        "family_corpus_count": log_steps(in_family(corpus)),
        "entry_size": log_steps(entry_sizes[described]),
        "frequency": log_steps(np.array([frequencies.get(spell(text), 0) for text in texts]) * 1e7),
        "infinitive": (words["verb"] == words["family"]) * 255,
        "verb_form": (words["verb"] != 0) * 255,
        "name": (is_headword & ~is_common_noun) * 255,
        "feminine": words["feminine"] * 255,
        "plural": (is_plural & (words["family"] != described)) * 255,
        "adjective": 4 * feminine_share * (1 - feminine_share) * 255,
    }
    profiles = np.zeros((len(census.words), len(PROFILE)), np.uint8)
    profiles[:, PROFILE.index("corpus_count")] = log_steps(census.corpus)
    profiles[described] = np.stack([columns[name].astype(np.uint8) for name in PROFILE], axis=1)
    return profiles

"""What a build knows about each word by itself: its family, its counts and its profile."""

from dataclasses import dataclass

import numpy as np

from knowledge.database import Writer
from knowledge.ingest.tokenizer import Tokenizer
from knowledge.morphology import plurals
from knowledge.records import COUNT_STEPS, PROFILE, WORD, Array, Kind, Role
from knowledge.vocabulary import pack_real_words, pack_spellings
from knowledge.words import key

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
    texts, morphology = tokenizer.texts, tokenizer.morphology
    totals = {kind: np.zeros(len(texts), np.float32) for kind in Kind}
    for kind, paired, counts in writer.totals():
        totals[kind][paired] += counts
    words = np.zeros(len(texts), WORD)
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
        return tokenizer.find(name) or unseen.setdefault(name, len(texts) + len(unseen))

    is_listed = np.fromiter(map(morphology.inflects, texts), bool, len(texts))
    inflecting = np.flatnonzero(is_listed | (census.curated > 0))
    names = [texts[number] for number in inflecting.tolist()]
    words["family"] = np.arange(len(texts))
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
        **pack_spellings(tokenizer.texts),
        "words": words,
        "profiles": _profiles(census, tokenizer, headwords, entry_sizes, frequencies),
        "relatives": np.concatenate([linked, verbal])[order].astype(np.uint32),
        "relative_labels": labels[order],
        "real_words": pack_real_words([*tokenizer.morphology.listed_forms, *real]),
    }


def _profiles(
    census: Census,
    tokenizer: Tokenizer,
    headwords: list[str],
    entry_sizes: Array,
    frequencies: dict[str, float],
) -> Array:
    words, texts = census.words, tokenizer.texts
    family = words["family"]

    def in_family(values: Array) -> Array:
        return np.bincount(family, values).take(family)

    def marked(names: list[str]) -> Array:
        mask = np.zeros(len(texts), bool)
        mask[[number for name in names if (number := tokenizer.find(name))]] = True
        return mask

    keys = [key(headword) for headword in headwords]
    is_headword = marked(keys)
    common = [name for name, written in zip(keys, headwords, strict=True) if written.islower()]
    frequency = np.zeros(len(texts), np.float32)
    in_use = np.flatnonzero(census.curated > 0)
    frequency[in_use] = [frequencies.get(texts[number], 0) * 1e7 for number in in_use.tolist()]
    singulars = [texts[number] for number in np.flatnonzero(words["group"]).tolist()]
    is_named_form = family == np.arange(len(texts))
    feminine_share = in_family(census.curated * words["feminine"]) / (in_family(census.curated) + 1)
    columns = {
        "headword": is_headword * 255,
        "family_headword": (in_family(marked(common)) > 0) * 255,
        "lexicon_count": log_steps(census.curated),
        "family_lexicon_count": log_steps(in_family(census.curated)),
        "corpus_count": log_steps(census.corpus),
        "family_corpus_count": log_steps(in_family(census.corpus)),
        "entry_size": log_steps(entry_sizes),
        "frequency": log_steps(frequency),
        "infinitive": (words["verb"] == family) * 255,
        "verb_form": (words["verb"] != 0) * 255,
        "name": (is_headword & ~marked(common)) * 255,
        "feminine": words["feminine"] * 255,
        "plural": (marked([p for s in singulars for p in plurals(s)]) & ~is_named_form) * 255,
        "adjective": 4 * feminine_share * (1 - feminine_share) * 255,
    }
    profiles = np.empty((len(texts), len(PROFILE)), np.uint8)
    for column, name in enumerate(PROFILE):
        profiles[:, column] = columns[name]
    return profiles

"""What a build knows about each word by itself: its spelling, its family and its profile."""

from concurrent.futures import Future
from functools import cache
from itertools import compress, count

import numpy as np

from knowledge.ingest.census import Census, log_steps
from knowledge.ingest.tokenizer import Tokenizer
from knowledge.morphology import Inflections, Morphology, plurals
from knowledge.records import PROFILE, WORD, Array
from knowledge.vocabulary import hashes, pack_spellings
from knowledge.words import key, spell

_MIN_REAL_FREQUENCY = 1e-7


def describe(census: Census, tokenizer: Tokenizer, headwords: list[str]) -> dict[str, Array]:
    """The arrays that need no links. `headwords` is empty without the lexicon."""
    inflections = tokenizer.inflections()
    listed = tokenizer.grammarian.ask(Morphology.real_words)
    spellings = pack_spellings(tokenizer.all_texts())
    frequencies: dict[str, float] = {}
    if headwords:
        import wordfreq

        frequencies = wordfreq.get_frequency_dict("it")
    real = [word for word, frequency in frequencies.items() if frequency >= _MIN_REAL_FREQUENCY]
    words = _words(census, tokenizer, inflections)
    return {
        **spellings,
        "words": words,
        "profiles": _profiles(words, census, tokenizer, headwords, frequencies),
        # A typo whose hash is a real word's is only left uncorrected.
        "real_hashes": np.sort(hashes([listed.result(), *real])),
    }


def relatives(words: Array, linked: Array) -> dict[str, Array]:
    """Each word that has links is listed under its family and, if that is another, its verb."""
    verbal = linked[(words["verb"][linked] != 0) & (words["verb"] != words["family"])[linked]]
    labels = np.concatenate([words["family"][linked], words["verb"][verbal]])
    order = np.argsort(labels, kind="stable")
    return {
        "relatives": np.concatenate([linked, verbal])[order].astype(np.uint32),
        "relative_labels": labels[order],
    }


def _words(
    census: Census, tokenizer: Tokenizer, inflections: list[tuple[Array, Future[Inflections]]]
) -> Array:
    size = len(tokenizer.roles)
    words = np.zeros(size, WORD)
    words["role"] = tokenizer.roles
    words["paired"] = census.curated + census.corpus > 0
    past_all_ids = count(size)

    @cache
    def label(name: str | None) -> int:
        """A family is numbered after the word that names it, if any source has that word."""
        return 0 if name is None else tokenizer.find(name) or next(past_all_ids)

    words["family"] = np.arange(size)
    for ids, answer in inflections:
        families, infinitives, feminine = answer.result()
        words["family"][ids] = list(map(label, families))
        words["verb"][ids] = list(map(label, infinitives))
        words["feminine"][ids] = feminine
    answering = words["family"][census.is_answer]
    words["group"][census.is_answer] = 1 + np.unique(answering, return_inverse=True)[1]
    return words


def _profiles(
    all_words: Array,
    census: Census,
    tokenizer: Tokenizer,
    headwords: list[str],
    frequencies: dict[str, float],
) -> Array:
    """Worked out for the words that the ranking can meet. The long tail keeps only its count."""
    described = np.flatnonzero(census.is_clue | tokenizer.inflects)
    words, texts = all_words[described], tokenizer.texts(described)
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
    frequency = np.array([frequencies.get(spell(t), 0) for t in texts] if frequencies else 0)
    feminine_share = in_family(curated * words["feminine"]) / (in_family(curated) + 1)
    columns = {
        "headword": is_headword * 255,
        "family_headword": (in_family(is_common_noun) > 0) * 255,
        "lexicon_count": log_steps(curated),
        "family_lexicon_count": log_steps(in_family(curated)),
        "corpus_count": log_steps(corpus),
        "family_corpus_count": log_steps(in_family(corpus)),
        "frequency": log_steps(frequency * 1e7),
        "infinitive": (words["verb"] == words["family"]) * 255,
        "verb_form": (words["verb"] != 0) * 255,
        "name": (is_headword & ~is_common_noun) * 255,
        "feminine": words["feminine"] * 255,
        "plural": (is_plural & (words["family"] != described)) * 255,
        "adjective": 4 * feminine_share * (1 - feminine_share) * 255,
    }
    profiles = np.zeros((len(all_words), len(PROFILE)), np.uint8)
    profiles[:, PROFILE.index("corpus_count")] = log_steps(census.corpus)
    for name, column in columns.items():
        profiles[described, PROFILE.index(name)] = column
    return profiles

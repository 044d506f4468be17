"""Pairs from phrases, titles and lexicon entries, where all the content words are linked."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from knowledge import lexicon
from knowledge.database import Writer
from knowledge.ingest.tokenizer import CLOSE, END, HEAD, JOINT, OPEN, Tokenizer
from knowledge.morphology import Morphology
from knowledge.records import PHRASE_PAIR, Array, Trait, pair_keys, ragged_range, stable_order
from knowledge.words import Role, content_words, words

# Words further apart are not linked, which keeps a long line's cost linear.
MAX_DISTANCE = 12
_BATCH_PHRASES = 100_000
_JOINT = re.compile(r"(?<=[^\W\d])\+(?=[^\W\d])")


@dataclass
class _Tokens:
    """A batch of phrases as parallel arrays with an item for each token."""

    ids: Array
    phrase: Array
    is_content: Array
    is_head: Array


def list_runs(
    batches: Iterable[list[str]], tokenizer: Tokenizer, writer: Writer
) -> Iterator[Array]:
    """Sorted runs of PHRASE_PAIR. The phrases that link any words are stored on the way."""
    for batch in batches:
        for start in range(0, len(batch), _BATCH_PHRASES):
            phrases = batch[start : start + _BATCH_PHRASES]
            pairs = _pairs(_tokenize(phrases, tokenizer), phrases)
            texts = [_JOINT.sub("", text) if "+" in text else text for text in phrases]
            yield _stored(pairs, texts, writer)


def lexicon_run(entries: list[lexicon.Entry], tokenizer: Tokenizer, writer: Writer) -> Array:
    """The lexicon's pairs, each with its place in the entry and with the headword marked."""
    heads = [tuple(content_words(entry.headword)) for entry in entries]
    phrases: list[str] = []
    texts: list[str] = []
    lines: list[tuple[int, int, int]] = []
    for number, entry in enumerate(entries):
        is_one_word = len(words(entry.headword)) == 1
        for line_number, line in enumerate(entry.lines, start=1):
            written = [phrase for phrase in line if phrase]
            texts += [lexicon.spelled(phrase, entry.headword) for phrase in written]
            phrases += written if is_one_word else [p.replace("~", entry.headword) for p in written]
            lines.append((number, line_number, len(written)))
    line_entry, line_numbers, sizes = np.array(lines).reshape(-1, 3).T
    entry_of = np.repeat(line_entry, sizes)

    tokens = _tokenize(phrases, tokenizer)
    _mark_heads(tokens, entry_of, heads, tokenizer)
    pairs = _pairs(tokens, phrases)
    pairs["line"] = np.repeat(line_numbers, sizes).clip(max=255).take(pairs["phrase"])
    pairs["column"] = ragged_range(sizes * 0, sizes).clip(max=255).take(pairs["phrase"])
    return _stored(pairs, texts, writer)


def _tokenize(phrases: list[str], tokenizer: Tokenizer) -> _Tokens:
    ids = tokenizer.encode_phrases(phrases)
    is_end = ids == END
    is_content = tokenizer.roles.take(ids) >= Role.CLUE
    return _Tokens(ids, np.cumsum(is_end) - is_end, is_content, np.zeros(len(ids), bool))


def _mark_heads(
    tokens: _Tokens, entry_of: Array, heads: list[tuple[str, ...]], tokenizer: Tokenizer
) -> None:
    """Put the headword in place of each `~`, and find its other forms where there is none."""
    tokens.is_head = tokens.ids == HEAD
    head_ids = tokenizer.ids_of([head[0] for head in heads])
    tokens.ids[tokens.is_head] = head_ids[entry_of[tokens.phrase[tokens.is_head]]]
    has_head = np.zeros(len(entry_of), bool)
    has_head[tokens.phrase[tokens.is_head]] = True
    doubtful = np.flatnonzero(tokens.is_content & ~has_head[tokens.phrase])
    tokens.is_head[doubtful] = tokenizer.grammarian.ask(
        Morphology.are_forms,
        tokenizer.texts(tokens.ids[doubtful]),
        [heads[entry] for entry in entry_of[tokens.phrase[doubtful]].tolist()],
    ).result()
    tokens.is_content |= tokens.is_head


def _pairs(tokens: _Tokens, phrases: list[str]) -> Array:
    """Every two content words of each phrase, in both directions and in the phrases' order."""
    positions = np.arange(len(tokens.ids))
    opened = np.maximum.accumulate(positions * (tokens.ids == OPEN))
    closed = np.maximum.accumulate(positions * np.isin(tokens.ids, (CLOSE, END)))
    at = np.flatnonzero(tokens.is_content)
    ids, phrase, is_head = tokens.ids[at], tokens.phrase[at], tokens.is_head[at]
    is_credit = (opened > closed)[at]
    is_joined = tokens.ids[at + 1] == JOINT
    length = np.bincount(phrase[~is_credit], minlength=len(phrases)).clip(max=255)
    is_title = np.array([text[0].isupper() or text[-1] == ")" for text in phrases], bool)

    index = np.arange(len(at))
    ends = np.cumsum(np.bincount(phrase, minlength=len(phrases)))
    following = np.minimum(ends[phrase] - index - 1, MAX_DISTANCE)
    left, right = np.repeat(index, following), ragged_range(index + 1, following)
    different = ids[left] != ids[right]
    left, right = left[different], right[different]

    def trait(flag: Trait, holds: Array) -> Array:
        return holds * np.uint8(flag)

    adjacent = (right - left == 1) & (is_credit[left] == is_credit[right])
    shared = (
        trait(Trait.NEIGHBOURS, adjacent)
        | trait(Trait.COMPOUND, adjacent & is_joined[left])
        | trait(Trait.CREDIT, is_credit[left] | is_credit[right])
        | trait(Trait.TITLE, is_title[phrase[left]])
    )
    pairs = np.zeros((len(left), 2), PHRASE_PAIR)
    pairs["phrase"] = phrase[left][:, None]
    pairs["length"] = length[phrase[left]][:, None]
    for side, (word, other) in enumerate([(left, right), (right, left)]):
        pairs["word"][:, side], pairs["other"][:, side] = ids[word], ids[other]
        pairs["traits"][:, side] = (
            shared
            | trait(Trait.WORD_IS_HEAD, is_head[word])
            | trait(Trait.OTHER_IS_HEAD, is_head[other])
            | trait(Trait.WORD_FIRST, word < other)
        )
    return pairs.ravel()


def _stored(pairs: Array, texts: list[str], writer: Writer) -> Array:
    """Store the phrases in use, and sort the pairs, each once for a phrase, under their ids."""
    used = np.zeros(len(texts), bool)
    used[pairs["phrase"]] = True
    pairs["phrase"] = (np.cumsum(used) - 1 + writer.next_phrase).take(pairs["phrase"])
    writer.add_phrases(list(compress(texts, used.tolist())))
    order = stable_order(pairs["other"])
    pairs = pairs.take(order.take(stable_order(pairs["word"].take(order))))
    keys = pair_keys(pairs)
    fresh = np.ones(len(pairs), bool)
    fresh[1:] = (keys[1:] != keys[:-1]) | (pairs["phrase"][1:] != pairs["phrase"][:-1])
    return pairs.compress(fresh)

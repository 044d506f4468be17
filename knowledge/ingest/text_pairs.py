"""The paper's pair counting for running text: neighbours, once forbidden words are dropped."""

from collections.abc import Iterable, Iterator

import numpy as np

from knowledge.ingest.threads import in_threads
from knowledge.ingest.tokenizer import ID_BITS, Tokenizer
from knowledge.records import LONG_GAP, REVERSED, TEXT_PAIR, Array, run_starts, stable_order
from knowledge.words import GLUE, Role

# Occurrences held in memory before they are counted and stored as a run.
RUN_OCCURRENCES = 7_000_000
_GAP_BITS = 8
_GAP_MASK = (1 << _GAP_BITS) - 1
_ID_MASK = (1 << ID_BITS) - 1


def text_runs(blocks: Iterable[Array], tokenizer: Tokenizer) -> Iterator[Array]:
    """Sorted runs of TEXT_PAIR from blocks of token ids, with every pair in both directions."""
    return in_threads(_counted, _batches(blocks, tokenizer), workers=1)


def _batches(blocks: Iterable[Array], tokenizer: Tokenizer) -> Iterator[list[Array]]:
    held: list[Array] = []
    carried = np.zeros(0, np.uint32)
    for fresh in blocks:
        occurrences, carried = _neighbours(np.concatenate([carried, fresh]), tokenizer.roles)
        held.append(occurrences)
        if sum(map(len, held)) >= RUN_OCCURRENCES:
            yield held
            held = []
    if held:
        yield held


def _neighbours(ids: Array, roles: Array) -> tuple[Array, Array]:
    """A block's pairs as (lower id, higher id, gap), and the tokens that the next continues."""
    token_roles = roles.take(ids)
    is_answer = token_roles == Role.ANSWER
    stops = np.flatnonzero(is_answer | (token_roles == Role.PUNCTUATION))
    carried = ids[stops[-1] :][:3] if len(stops) else ids[:0]
    is_word = is_answer.take(stops)
    paired = np.flatnonzero(is_word[:-1] & is_word[1:])
    left, right = stops.take(paired), stops.take(paired + 1)
    first, second, between = ids.take(left), ids.take(right), ids.take(left + 1)
    distance = right - left
    gap = np.where((distance == 2) & (between <= len(GLUE)), between, LONG_GAP) * (distance > 1)
    gap |= (first > second) * np.uint32(REVERSED)
    lower, higher = np.minimum(first, second).astype(np.uint64), np.maximum(first, second)
    return ((lower << ID_BITS | higher) << _GAP_BITS | gap)[first != second], carried


def _counted(held: list[Array]) -> Array:
    """Count the held occurrences and let them go. Each pair keeps its commonest wording."""
    occurrences = np.concatenate(held)
    held.clear()
    if not len(occurrences):
        return np.zeros(0, TEXT_PAIR)
    occurrences.sort()
    starts = run_starts(occurrences)
    counts = np.diff(starts, append=len(occurrences))
    wordings = occurrences.take(starts)
    del occurrences
    gaps = (wordings & _GAP_MASK).astype(np.int64)
    wordings >>= _GAP_BITS
    starts = run_starts(wordings)
    quotable = counts * (gaps & LONG_GAP != LONG_GAP)
    gap = (np.maximum.reduceat(quotable << _GAP_BITS | gaps, starts) & _GAP_MASK).astype(np.uint8)
    count = np.add.reduceat(counts, starts).astype(np.uint32)
    keys = wordings.take(starts)
    del wordings, gaps, counts, quotable, starts
    return _both_ways(keys, count, gap)


def _both_ways(keys: Array, count: Array, gap: Array) -> Array:
    """The pairs are sorted by their lower ids already, so only their reverses need sorting."""
    lower, higher = (keys >> ID_BITS).view(np.int64), (keys & _ID_MASK).view(np.int64)
    order = stable_order(higher)
    size = higher.max() + 1
    as_lower, as_higher = np.bincount(lower, minlength=size), np.bincount(higher)
    # Among a word's pairs, those with lower ids come first.
    is_reversed = np.tile([True, False], size).repeat(np.stack([as_higher, as_lower], 1).ravel())
    reverse, forward = np.flatnonzero(is_reversed), np.flatnonzero(~is_reversed)
    pairs = np.empty(len(is_reversed), TEXT_PAIR)
    half = np.empty(len(keys), TEXT_PAIR)
    half["word"], half["other"], half["count"], half["gap"] = lower, higher, count, gap
    pairs.put(forward, half)
    half["word"], half["other"], half["gap"] = higher, lower, gap ^ REVERSED
    pairs.put(reverse, half.take(order))
    return pairs

"""Derives, from the stored sources, everything that the solver reads."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from knowledge.database import Writer
from knowledge.examples import Hidden
from knowledge.ingest.census import Census, log_steps, take_census
from knowledge.ingest.descriptions import describe, relatives
from knowledge.ingest.links import merged_ranges
from knowledge.ingest.tokenizer import Tokenizer
from knowledge.ingest.vectors import factorise
from knowledge.records import EVIDENCE, PROFILE, Array, Kind
from knowledge.words import content_words, fold, phrase_keys, plain

_STRENGTH, _DIRECT, _CLUE_LINE = map(EVIDENCE.index, ("strength", "direct", "clue_line"))


def derive(
    writer: Writer,
    tokenizer: Tokenizer,
    headwords: list[str],
    hidden_phrases: list[str],
    advance: Callable[[float], None],
) -> tuple[dict[str, Array], dict[str, object]]:
    """Write the index's rows, and return its arrays and facts."""
    census = take_census(tokenizer.roles, writer)
    hidden, unmatched = _find_hidden(hidden_phrases, writer, tokenizer)
    # Describing words is Python's work, and merging links NumPy's, so each can have a core.
    with ThreadPoolExecutor(1) as pool:
        described = pool.submit(describe, census, tokenizer, headwords)
        linked, entry_sizes, direct = _write_links(writer, census, hidden, advance)
        arrays = described.result()
    advance(0.8)
    arrays["profiles"][:, PROFILE.index("entry_size")] = log_steps(entry_sizes)
    arrays |= relatives(arrays["words"], linked) | factorise(arrays["words"], *direct)
    arrays |= {"hidden_phrases": hidden.phrases, "hidden_text_pairs": hidden.text_pairs}
    words_in_use = int(arrays["words"]["paired"].sum())
    return arrays, {"words": words_in_use, "unmatched_hidden": json.dumps(unmatched)}


def _write_links(
    writer: Writer, census: Census, hidden: Hidden, advance: Callable[[float], None]
) -> tuple[Array, Array, Array]:
    """Returns the words that have links, how many each has in its entry, and the direct links."""
    is_linked = np.zeros(len(census.is_clue), bool)
    entry_sizes = np.zeros(len(census.is_clue), np.int32)
    direct: list[Array] = [np.zeros((3, 0), np.uint32)]
    for merged, fraction in merged_ranges(writer, census, hidden):
        words, evidence = merged.link_words, merged.links["evidence"]
        writer.add_rows("links", words, merged.links)
        writer.add_rows("occurrences", merged.occurrence_words, merged.occurrences)
        is_linked[words] = True
        np.add.at(entry_sizes, words[evidence[:, _CLUE_LINE] > 0], np.int32(1))
        at = np.flatnonzero(evidence[:, _DIRECT])
        direct.append(np.stack([words[at], merged.links["answer"][at], evidence[at, _STRENGTH]]))
        advance(0.6 * fraction)
    return np.flatnonzero(is_linked), entry_sizes, np.concatenate(direct, axis=1)


def _find_hidden(
    texts: list[str], writer: Writer, tokenizer: Tokenizer
) -> tuple[Hidden, list[str]]:
    """What the hidden phrases stand for, and those of them that stand for nothing."""
    wanted = {plain(text): text for text in texts if plain(text)}
    matched: set[str] = set()
    phrases: list[int] = []
    # A phrase's longest word rules out nearly all others without folding them.
    needles = [max(name.split(), key=len) for name in wanted]
    for batch in writer.all_phrases() if wanted else ():
        spelled = pl.Series([text for _, text in batch]).str.normalize("NFD")
        likely = spelled.str.replace_all(r"\p{Mn}", "").str.to_lowercase().str.contains_any(needles)
        for number, text in map(batch.__getitem__, likely.arg_true()):
            if found := phrase_keys(text) & wanted.keys():
                phrases.append(number)
                matched |= found
    text_pairs: list[int] = []
    for name, text in wanted.items():
        ids = [tokenizer.find(w) or tokenizer.find(fold(f"{w}'")) for w in content_words(text)]
        if len(ids) == 2 and ids[0] and ids[1]:
            text_pairs += [ids[0] << 32 | ids[1], ids[1] << 32 | ids[0]]
            stored = writer.pairs(ids[0], ids[0] + 1)
            if Kind.TEXT in stored and ids[1] in stored[Kind.TEXT]["other"]:
                matched.add(name)
    hidden = Hidden(np.array(phrases, np.uint32), np.array(text_pairs, np.uint64))
    return hidden, [text for name, text in wanted.items() if name not in matched]

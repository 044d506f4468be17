"""Derives, from the stored sources, everything that the solver reads."""

import json
from collections.abc import Callable

import numpy as np
import polars as pl

from knowledge.database import Writer
from knowledge.examples import Hidden
from knowledge.ingest.census import take_census, vocabulary_arrays
from knowledge.ingest.links import merged_ranges
from knowledge.ingest.tokenizer import Tokenizer
from knowledge.ingest.vectors import factorise
from knowledge.records import EVIDENCE, Array, Kind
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
    census = take_census(tokenizer, writer)
    hidden, unmatched = _find_hidden(hidden_phrases, writer, tokenizer)
    entry_sizes = np.zeros(len(census.words), np.int32)
    direct: list[Array] = [np.zeros((3, 0), np.uint32)]
    for merged, fraction in merged_ranges(writer, census, hidden):
        words, evidence = merged.link_words, merged.links["evidence"]
        writer.add_rows("links", words, merged.links)
        writer.add_rows("occurrences", merged.occurrence_words, merged.occurrences)
        census.words["linked"][words] = True
        np.add.at(entry_sizes, words[evidence[:, _CLUE_LINE] > 0], np.int32(1))
        at = np.flatnonzero(evidence[:, _DIRECT])
        direct.append(np.stack([words[at], merged.links["answer"][at], evidence[at, _STRENGTH]]))
        advance(0.6 * fraction)
    arrays = factorise(census.words, *np.concatenate(direct, axis=1))
    advance(0.8)
    arrays |= vocabulary_arrays(census, tokenizer, headwords, entry_sizes)
    arrays |= {"hidden_phrases": hidden.phrases, "hidden_text_pairs": hidden.text_pairs}
    words_in_use = int(census.words["paired"].sum())
    return arrays, {"words": words_in_use, "unmatched_hidden": json.dumps(unmatched)}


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
            if any(kind is Kind.TEXT and ids[1] in pairs["other"] for kind, pairs in stored):
                matched.add(name)
    hidden = Hidden(np.array(phrases, np.uint32), np.array(text_pairs, np.uint64))
    return hidden, [text for name, text in wanted.items() if name not in matched]

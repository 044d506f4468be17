"""Finds mistakes in the lexicon's files."""

import re
from collections.abc import Iterator
from pathlib import Path

from knowledge import lexicon
from knowledge.morphology import Morphology
from knowledge.words import content_words, key, words

MAX_FILE_BYTES = 500_000
_HEADWORD = re.compile(r"[^\W_][^~+;()\t]*")
_MALFORMED = {
    "is empty": r"^$",
    "has letters joined to ~": r"\w~|~\w",
    "has a + that joins no two words": r"(?<![\w~])\+|\+(?![\w~])",
    "has stray spaces": r"\s\s|\t",
    "has unbalanced parentheses": r"^[^(]*\)|\([^)]*$|\([^)]*\(",
    "is only the headword": r"^\W*~\W*$",
}
_ANY_MALFORMED = re.compile("|".join(_MALFORMED.values()))


def problems(folder: Path = lexicon.FOLDER) -> Iterator[str]:
    """Each as `file:line: what is wrong`."""
    morphology = Morphology(map(key, lexicon.headwords(folder)))
    for path in lexicon.files(folder):
        if path.stat().st_size >= MAX_FILE_BYTES:
            yield f"{path.name}:1: the file is too large; run python -m knowledge.lexicon"
    seen: set[str] = set()
    for entry in lexicon.entries(folder):
        place = f"{entry.path.name}:{entry.number}: {entry.headword!r}"
        if not _HEADWORD.fullmatch(entry.headword):
            yield f"{place} is not a headword; phrases are indented"
            continue
        if not entry.lines:
            yield f"{place} has no phrases"
        if key(entry.headword) in seen:
            yield f"{place} has another entry"
        seen.add(key(entry.headword))
        for number, phrase, problem in phrase_problems(entry, morphology):
            if problem:
                yield f"{entry.path.name}:{number}: {phrase!r} {problem}"


def phrase_problems(
    entry: lexicon.Entry, morphology: Morphology
) -> Iterator[tuple[int, str, str | None]]:
    """Each phrase with its line number, and what is wrong with it if anything."""
    heads = content_words(entry.headword)
    seen: set[str] = set()
    for number, line in zip(entry.line_numbers, entry.lines, strict=True):
        for phrase in line:
            problem = None
            if _ANY_MALFORMED.search(phrase):
                problem = next(p for p, pattern in _MALFORMED.items() if re.search(pattern, phrase))
            elif (text := lexicon.spelled(phrase, entry.headword).lower()) in seen:
                problem = "is repeated"
            elif "~" not in phrase and not any(
                morphology.is_form(word, head) for word in words(phrase) for head in heads
            ):
                problem = f"has no form of {entry.headword!r}"
            else:
                seen.add(text)
            yield number, phrase, problem

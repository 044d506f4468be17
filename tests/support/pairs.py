"""Reads back what ingest stored."""

from collections import Counter

from knowledge.database import Reader
from knowledge.examples import occurrences


async def stored_pairs(folder):
    """Occurrences by "word other", in alphabetical order, having checked both directions."""
    reader = await Reader.open(folder.database)
    try:
        texts = (await reader.array("spellings")).tobytes().decode().splitlines()
        counted = Counter()
        for word, text in enumerate(texts):
            for kind, pairs in (await reader.pairs(word)).items():
                for other, count in zip(pairs["other"], occurrences(kind, pairs), strict=True):
                    counted[text, texts[other]] += int(count)
    finally:
        await reader.close()
    assert all(counted[other, word] == count for (word, other), count in counted.items())
    return {f"{word} {other}": count for (word, other), count in counted.items() if word < other}

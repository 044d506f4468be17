"""The bundled phrase lexicon and its parser. The format is described in docs/lexicon.md."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from knowledge.errors import KnowledgeError

FOLDER = Path(__file__).parent
_HEADWORD_LINE = re.compile(r"^\S.*", re.MULTILINE)
# A name right after the headword, or one in parentheses, makes the phrase a title.
_TITLE = re.compile(r"~ [A-Z]|~.*\([^)]*[A-Z]")


@dataclass
class Entry:
    """A headword and its lines of phrases, the best known on the first."""

    headword: str
    path: Path
    number: int
    lines: list[list[str]] = field(default_factory=list)
    line_numbers: list[int] = field(default_factory=list)


def files(folder: Path = FOLDER) -> list[Path]:
    return sorted(folder.glob("*.txt"))


def fingerprint(folder: Path = FOLDER) -> str:
    """Changes whenever the lexicon does. Quick enough to take at every start."""
    checksum = size = 0
    for path in files(folder):
        data = path.read_bytes()
        checksum, size = zlib.crc32(data, checksum), size + len(data)
    return f"{size}-{checksum:08x}"


def headwords(folder: Path = FOLDER) -> list[str]:
    """The headwords as written, without parsing their phrases."""
    return [
        line.strip()
        for path in files(folder)
        for line in _HEADWORD_LINE.findall(path.read_text("utf-8-sig"))
    ]


def entries(folder: Path = FOLDER) -> Iterator[Entry]:
    for path in files(folder):
        entry = None
        for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), start=1):
            if not line.strip():
                continue
            if not line[0].isspace():
                if entry:
                    yield entry
                entry = Entry(line.strip(), path, number)
            elif entry:
                entry.lines.append([phrase.strip() for phrase in line.split(";")])
                entry.line_numbers.append(number)
            else:
                raise KnowledgeError(f"{path.name}:{number}: phrases before any headword")
        if entry:
            yield entry


def spelled(phrase: str, headword: str) -> str:
    """A phrase as people write it: `cassa+~` under "forte" is "cassaforte"."""
    text = phrase.replace("~", headword).replace("+", "")
    if _TITLE.match(phrase):
        return text[0].upper() + text[1:]
    return text

"""Finds and names the sources, so that the same one replaces itself and no other does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from knowledge.database import Source
from knowledge.errors import KnowledgeError
from knowledge.folder import file_fingerprint, is_leftover
from knowledge.records import Kind

_EXTENSIONS = {".gz", ".bz2", ".xz", ".txt", ".xml", ".jsonl", ".epub", ".utf8", ".raw"}


@dataclass(frozen=True)
class Input:
    """A file to ingest. `alias` identifies one whose path says nothing, such as a download."""

    path: Path
    kind: Kind | None = None
    alias: str | None = None

    @property
    def origin(self) -> str:
        return self.alias or _printable(self.path.resolve())

    @property
    def label(self) -> str:
        return self.alias or _printable(self.path)


def inputs(paths: Iterable[Path], kind: Kind | None = None) -> list[Input]:
    """The given files, and those in the given folders."""
    return [Input(file, kind) for path in paths for file in _files_under(path)]


def _files_under(path: Path) -> list[Path]:
    """The file itself, or all the files in a folder except hidden, system and backup ones."""
    if not path.is_dir():
        if not path.is_file():
            problem = "is not a regular file" if path.exists() else "does not exist"
            raise KnowledgeError(f"{path} {problem}")
        return [path]
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(map(is_leftover, file.relative_to(path).parts))
    ]
    if not found:
        raise KnowledgeError(f"{path} is a folder with no files")
    return found


def _printable(path: Path) -> str:
    return str(path).encode(errors="replace").decode()


def _short_name(path: Path) -> str:
    while path.suffix.lower() in _EXTENSIONS:
        path = path.with_suffix("")
    return path.name


def name_inputs(given: Sequence[Input], sources: list[Source]) -> dict[str, Input]:
    """Each input under its source's name: a stored one's if it is that file, even moved."""
    by_origin = {source.origin: source.name for source in sources}
    by_name = {source.name: source for source in sources}
    named: dict[str, Input] = {}
    for item in given:
        origin = Path(item.origin)
        short = item.alias or _short_name(origin)
        namesake = by_name.get(short)
        if item.origin in by_origin:
            name = by_origin[item.origin]
        elif namesake and namesake.fingerprint == file_fingerprint(item.path):
            name = short
        else:
            options = chain(
                [short, f"{origin.parent.name}-{short}"], (f"{short}-{n}" for n in count(2))
            )
            name = next(
                o for o in options if o not in by_name and o not in named and o != Kind.LEXICON
            )
        by_origin[item.origin] = name
        named[name] = item
    return named


def find_source(name: str, sources: list[Source]) -> Source:
    """The source with this name, or else the one that came from this file."""
    found = (
        [source for source in sources if source.name == name]
        or [source for source in sources if source.origin == str(Path(name).resolve())]
        or [source for source in sources if Path(source.origin).name == name]
    )
    if len(found) != 1:
        known = ", ".join(source.name for source in sources) or "none"
        raise KnowledgeError(f"no source is named {name!r}. The sources are: {known}")
    if found[0].kind is Kind.TAUGHT:
        raise KnowledgeError(
            f"{name} follows its file in the data folder: delete that file instead"
        )
    return found[0]

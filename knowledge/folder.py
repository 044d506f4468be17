"""The data folder: where the database and the admins' phrase files live, and what is stale."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from knowledge import database, lexicon
from knowledge.database import INDEX_VERSION, Summary
from knowledge.records import Kind


def is_leftover(name: str) -> bool:
    """Hidden files, and what systems and editors leave beside a user's own."""
    return bool(re.fullmatch(r"(?i)\..*|thumbs\.db|desktop\.ini|~\$.*|.*~", name))


def file_fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class DataFolder:
    path: Path
    lexicon_folder: Path = lexicon.FOLDER

    @property
    def database(self) -> Path:
        return self.path / database.FILE_NAME

    @property
    def phrases(self) -> Path:
        return self.path / "phrases"

    @property
    def hidden(self) -> Path:
        return self.path / "hidden.txt"

    def create(self) -> None:
        """For its owner alone, since it will hold players' names."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def phrase_files(self) -> dict[str, Path]:
        """The admins' lists by source name. One that has been emptied is no source."""
        return {
            f"phrases/{file.name}": file
            for file in sorted(self.phrases.glob("*"))
            if file.is_file() and not is_leftover(file.name) and file.stat().st_size
        }

    def fingerprints(self, *, with_lexicon: bool) -> dict[str, str]:
        """The current state of each source that a build takes up by itself."""
        current = {name: file_fingerprint(file) for name, file in self.phrase_files().items()}
        if with_lexicon:
            current[Kind.LEXICON] = f"{lexicon.fingerprint(self.lexicon_folder)}-{INDEX_VERSION}"
        return current

    def index_fingerprint(self) -> str:
        return f"{INDEX_VERSION}-{file_fingerprint(self.hidden) if self.hidden.exists() else ''}"

    def is_stale(self, summary: Summary) -> bool:
        stored = {
            source.name: source.fingerprint
            for source in summary.sources
            if source.kind in (Kind.LEXICON, Kind.TAUGHT)
        }
        return (
            stored != self.fingerprints(with_lexicon=summary.has_lexicon)
            or summary.facts.get("index") != self.index_fingerprint()
        )

    def needs_build(self) -> bool:
        return not self.database.exists() or self.is_stale(database.inspect(self.database))

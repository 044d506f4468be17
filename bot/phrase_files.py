"""The files in which admins' additions and removals outlive reloads and upgrades."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from knowledge.folder import DataFolder
from knowledge.streams import read_text
from knowledge.words import plain

Edits = dict[Path, bytes | None]


def taught_file(folder: DataFolder) -> Path:
    return folder.phrases / "taught.txt"


def uploaded_file(folder: DataFolder, name: str) -> Path:
    """The same name again replaces the list, and no name can reach another file."""
    return folder.phrases / f"sent-{re.sub(r'[^A-Za-z0-9_-]+', '-', Path(name).stem)[:60]}.txt"


def edited(path: Path, *, add: list[str], drop: list[str]) -> bytes | None:
    """A list's new content. None if nothing is left."""
    leaving = {plain(phrase) for phrase in (*add, *drop)}
    saved = read_text(path).splitlines() if path.exists() else []
    kept = [line for line in saved if plain(line) not in leaving] + add
    return "".join(f"{line}\n" for line in kept).encode() if "".join(kept).strip() else None


def write(edits: Edits) -> None:
    for path, content in edits.items():
        if content is None:
            path.unlink(missing_ok=True)
            continue
        path.parent.mkdir(exist_ok=True)
        draft = path.with_name(f".{path.name}")
        draft.write_bytes(content)
        draft.replace(path)


@contextmanager
def tentatively(edits: Edits) -> Iterator[None]:
    """Make the edits, and undo them on an error, so that a bad list can't block later builds."""
    before: Edits = {path: path.read_bytes() if path.exists() else None for path in edits}
    try:
        write(edits)
        yield
    except Exception:
        write(before)
        raise

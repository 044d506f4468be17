"""Builds a new knowledge database beside the live one, checks it, and swaps it in."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from knowledge import database
from knowledge.database import Source, Summary, Writer
from knowledge.errors import KnowledgeError
from knowledge.folder import DataFolder
from knowledge.grammarian import Grammarian
from knowledge.ingest.progress import INDEX_STEP, Progress
from knowledge.ingest.sources import Input, find_source, name_inputs
from knowledge.records import Kind


@dataclass(frozen=True)
class Change:
    """What to add and drop. `with_lexicon` None leaves the lexicon in or out, as it was."""

    add: Sequence[Input] = ()
    remove: Sequence[str] = ()
    with_lexicon: bool | None = None


def build(
    folder: DataFolder, change: Change | None = None, progress: Progress | None = None
) -> Summary:
    """Apply a change, taking up a new lexicon and the folder's phrase files on the way.

    Whatever goes wrong, even kill -9, the live database is either the old one or the new one.
    """
    path = folder.database.with_suffix(".building")
    try:
        folder.create()
        with FileLock(folder.database.with_suffix(".lock")):
            path.unlink(missing_ok=True)
            try:
                return _build(folder, path, change or Change(), progress or (lambda *_: None))
            finally:
                path.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise KnowledgeError(
            f"can't write {folder.database}, which is unchanged: {error}"
        ) from error


def _build(folder: DataFolder, path: Path, change: Change, progress: Progress) -> Summary:
    old = database.inspect(folder.database, thorough=True) if folder.database.exists() else None
    sources = old.sources if old else []
    removed = {find_source(name, sources).name for name in change.remove}
    with_lexicon = change.with_lexicon
    if with_lexicon is None:
        with_lexicon = old is None or old.has_lexicon
    with_lexicon &= Kind.LEXICON not in removed
    current = folder.fingerprints(with_lexicon=with_lexicon)
    index_fingerprint = folder.index_fingerprint()
    added = name_inputs(change.add, [source for source in sources if source.name not in removed])
    kept = [s for s in sources if s.name not in {*removed, *added} and _is_current(s, current)]
    outdated = current.keys() - {source.name for source in kept}
    if old and kept == sources and not added and not outdated and not folder.is_stale(old):
        return old

    with (
        closing(Grammarian(folder.lexicon_folder)) as grammarian,
        closing(Writer(path, folder.database if old else None)) as writer,
    ):
        # Polars is slow to import, and meanwhile the grammarian loads its dictionary.
        from knowledge.ingest.draft import Draft

        for source in kept:
            writer.keep(source)
        draft = Draft(folder, writer, grammarian, progress)
        if Kind.LEXICON in outdated:
            draft.add_lexicon(current[Kind.LEXICON])
        for name, listed in folder.phrase_files().items():
            if name in outdated:
                draft.add_file(name, Input(listed, Kind.TAUGHT, name))
        for name, given in added.items():
            draft.add_file(name, given)
        draft.finish(with_lexicon=with_lexicon, index_fingerprint=index_fingerprint)
    summary = database.inspect(path)
    with path.open("rb+") as file:
        os.fsync(file.fileno())
    path.replace(folder.database)
    progress(INDEX_STEP, 1)
    return summary


def _is_current(source: Source, current: dict[str, str]) -> bool:
    follows_a_file = source.kind in (Kind.LEXICON, Kind.TAUGHT)
    return not follows_a_file or current.get(source.name) == source.fingerprint

"""Builds a new knowledge database beside the live one, checks it, and swaps it in."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from knowledge import database, lexicon
from knowledge.database import Source, Summary, Writer
from knowledge.errors import KnowledgeError
from knowledge.folder import DataFolder, file_fingerprint
from knowledge.ingest import index, readers
from knowledge.ingest.phrase_pairs import lexicon_run, list_runs
from knowledge.ingest.sources import Input, find_source, name_inputs
from knowledge.ingest.text_pairs import text_runs
from knowledge.ingest.tokenizer import Tokenizer
from knowledge.morphology import Morphology
from knowledge.records import Kind
from knowledge.words import key

# Told the name of the source or step at hand, and the fraction of it that is done.
Progress = Callable[[str, float], None]
INDEX_STEP = "index"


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
    draft = folder.database.with_suffix(".building")
    try:
        folder.create()
        with FileLock(folder.database.with_suffix(".lock")):
            draft.unlink(missing_ok=True)
            try:
                return _build(folder, draft, change or Change(), progress or (lambda *_: None))
            finally:
                draft.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise KnowledgeError(
            f"can't write {folder.database}, which is unchanged: {error}"
        ) from error


def _build(folder: DataFolder, draft: Path, change: Change, progress: Progress) -> Summary:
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

    headwords = lexicon.headwords(folder.lexicon_folder)
    with closing(Writer(draft, folder.database if old else None)) as writer:
        for source in kept:
            writer.keep(source)
        morphology = Morphology(map(key, headwords))
        tokenizer = Tokenizer(morphology, writer.previous_array("spellings"))
        if Kind.LEXICON in outdated:
            _add_lexicon(folder, current[Kind.LEXICON], tokenizer, writer, progress)
        for name, path in folder.phrase_files().items():
            if name in outdated:
                _add_file(name, Input(path, Kind.TAUGHT, name), tokenizer, writer, progress)
        for name, given in added.items():
            _add_file(name, given, tokenizer, writer, progress)
        arrays, facts = index.derive(
            writer,
            tokenizer,
            headwords if with_lexicon else [],
            readers.read_list(folder.hidden) if folder.hidden.exists() else [],
            lambda fraction: progress(INDEX_STEP, fraction),
        )
        writer.finish(arrays, facts | {"index": index_fingerprint})
    summary = database.inspect(draft)
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(folder.database)
    progress(INDEX_STEP, 1)
    return summary


def _is_current(source: Source, current: dict[str, str]) -> bool:
    follows_a_file = source.kind in (Kind.LEXICON, Kind.TAUGHT)
    return not follows_a_file or current.get(source.name) == source.fingerprint


def _add_lexicon(
    folder: DataFolder, fingerprint: str, tokenizer: Tokenizer, writer: Writer, progress: Progress
) -> None:
    def runs() -> Iterator[Any]:
        progress(Kind.LEXICON, 0)
        entries = list(lexicon.entries(folder.lexicon_folder))
        progress(Kind.LEXICON, 0.2)
        yield lexicon_run(entries, tokenizer, writer)

    writer.add_source(Kind.LEXICON, Kind.LEXICON, "", fingerprint, runs())
    tokenizer.ids_of(tokenizer.morphology.inflected_nominals())
    progress(Kind.LEXICON, 1)


def _add_file(
    name: str, given: Input, tokenizer: Tokenizer, writer: Writer, progress: Progress
) -> None:
    progress(name, 0)
    with readers.read(given.path, given.kind, given.label) as reading:

        def batches() -> Iterator[Any]:
            for batch in reading.batches:
                progress(name, reading.fraction_read())
                yield batch

        if reading.kind is Kind.TEXT:
            if given.kind is Kind.TAUGHT:
                raise KnowledgeError(f"{given.label} is running text, not a list of phrases")
            runs = text_runs(batches(), tokenizer)
        else:
            runs = list_runs(batches(), tokenizer, writer)
        kind = Kind.TAUGHT if given.kind is Kind.TAUGHT else reading.kind
        source = writer.add_source(name, kind, given.origin, file_fingerprint(given.path), runs)
    if not source.pairs and kind is not Kind.TAUGHT:
        raise KnowledgeError(f"{given.label} is empty of word pairs")
    progress(name, 1)

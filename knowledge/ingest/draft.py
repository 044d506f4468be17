"""Fills a new database: first its sources, then the index that is derived from them."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import Any

from knowledge import lexicon
from knowledge.database import Writer
from knowledge.errors import KnowledgeError
from knowledge.folder import DataFolder, file_fingerprint
from knowledge.grammarian import Grammarian
from knowledge.ingest import index, readers
from knowledge.ingest.phrase_pairs import lexicon_run, list_runs
from knowledge.ingest.progress import INDEX_STEP, Progress
from knowledge.ingest.sources import Input
from knowledge.ingest.text_pairs import text_runs
from knowledge.ingest.tokenizer import Tokenizer
from knowledge.morphology import Morphology
from knowledge.records import Array, Kind


class Draft:
    def __init__(
        self, folder: DataFolder, writer: Writer, grammarian: Grammarian, progress: Progress
    ) -> None:
        self._folder, self._writer, self._progress = folder, writer, progress
        self._tokenizer = Tokenizer(grammarian, writer.previous_array("spellings"))

    def add_lexicon(self, fingerprint: str) -> None:
        def runs() -> Iterator[Array]:
            self._progress(Kind.LEXICON, 0)
            entries = list(lexicon.entries(self._folder.lexicon_folder))
            self._progress(Kind.LEXICON, 0.2)
            yield lexicon_run(entries, self._tokenizer, self._writer)

        nominals = self._tokenizer.grammarian.ask(Morphology.inflected_nominals)
        self._writer.add_source(Kind.LEXICON, Kind.LEXICON, "", fingerprint, runs())
        self._tokenizer.ids_of(nominals.result())
        self._progress(Kind.LEXICON, 1)

    def add_file(self, name: str, given: Input) -> None:
        self._progress(name, 0)
        with ExitStack() as opened:
            reading = opened.enter_context(readers.read(given.path, given.kind, given.label))

            def reported(batches: Iterator[Any]) -> Iterator[Any]:
                for batch in batches:
                    self._progress(name, reading.fraction_read())
                    yield batch

            if reading.kind is Kind.TEXT:
                if given.kind is Kind.TAUGHT:
                    raise KnowledgeError(f"{given.label} is running text, not a list of phrases")
                blocks = opened.enter_context(closing(self._tokenizer.encode(reading.batches)))
                runs = text_runs(reported(blocks), self._tokenizer)
            else:
                runs = list_runs(reported(reading.batches), self._tokenizer, self._writer)
            kind = Kind.TAUGHT if given.kind is Kind.TAUGHT else reading.kind
            source = self._writer.add_source(
                name, kind, given.origin, file_fingerprint(given.path), runs
            )
        if not source.pairs and kind is not Kind.TAUGHT:
            raise KnowledgeError(f"{given.label} is empty of word pairs")
        self._progress(name, 1)

    def finish(self, *, with_lexicon: bool, index_fingerprint: str) -> None:
        folder = self._folder
        arrays, facts = index.derive(
            self._writer,
            self._tokenizer,
            lexicon.headwords(folder.lexicon_folder) if with_lexicon else [],
            readers.read_list(folder.hidden) if folder.hidden.exists() else [],
            lambda fraction: self._progress(INDEX_STEP, fraction),
        )
        self._writer.finish(arrays, facts | {"index": index_fingerprint})

"""`ghigliottina ingest`."""

import sys
import tempfile
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from bot import paths
from bot.commands.status import print_sources
from bot.progress import progress_bar
from knowledge.errors import KnowledgeError
from knowledge.folder import DataFolder
from knowledge.ingest import Change, Input, build, inputs
from knowledge.records import Kind


def run(arguments: Namespace) -> None:
    if arguments.url and not arguments.download:
        raise KnowledgeError("--url goes with --download NAME")
    folder = DataFolder(paths.data_dir())
    given = inputs(arguments.paths, Kind(arguments.kind) if arguments.kind else None)
    with ExitStack() as cleanup:
        if arguments.download:
            given.append(_downloaded(arguments.download, arguments.url, folder, cleanup))
        # Removing a source should not bring back a lexicon that was left out.
        only_removes = arguments.remove and not given and not arguments.no_lexicon
        change = Change(given, arguments.remove, None if only_removes else not arguments.no_lexicon)
        with progress_bar() as advance:
            summary = build(folder, change, advance)
    print_sources(summary)


def _downloaded(name: str, url: str | None, folder: DataFolder, cleanup: ExitStack) -> Input:
    from knowledge.ingest.download import CORPORA, download

    if name not in CORPORA:
        raise KnowledgeError(f"there is no corpus named {name!r}: choose from {', '.join(CORPORA)}")
    corpus = CORPORA[name]
    url = url or corpus.url
    print(
        f"{name}: about {corpus.megabytes} MB, licence {corpus.licence}\nfrom {url}",
        file=sys.stderr,
    )
    # In the data folder, since the system's temporary one may be held in memory.
    folder.create()
    target = Path(
        cleanup.enter_context(tempfile.TemporaryDirectory(prefix="download-", dir=folder.path)),
        name,
    )
    with progress_bar() as advance:
        download(
            url,
            target,
            lambda done: advance(f"downloading {name}", done),
            paths.configured().get("contact", ""),
        )
    return Input(target, corpus.kind, name)

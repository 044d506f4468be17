"""`ghigliottina status`."""

from argparse import Namespace

from bot import paths
from knowledge import database
from knowledge.database import Summary
from knowledge.folder import DataFolder


def run(arguments: Namespace) -> None:
    from importlib.metadata import version

    folder = DataFolder(paths.data_dir())
    print(f"Ghigliottina {version('ghigliottina')}\nData folder: {folder.path}")
    if not folder.database.exists():
        print("No knowledge base yet: the first game, or `ghigliottina ingest`, builds it.")
        return
    summary = database.inspect(folder.database, thorough=True)
    print(
        f"Knowledge base: format {summary.version}, {folder.database.stat().st_size / 1e6:,.1f} MB"
    )
    print_sources(summary)
    if folder.is_stale(summary):
        print(
            "The lexicon or the phrase files have changed: the next start or reload takes them up."
        )


def print_sources(summary: Summary) -> None:
    width = max((len(source.name) for source in summary.sources), default=0)
    for source in summary.sources:
        phrases = source.end_phrase - source.first_phrase
        counted = f" from {phrases:,} phrases" if phrases else ""
        print(f"  {source.name:<{width}}  {source.kind:<8} {source.pairs:>11,} pairs{counted}")
    print(f"Sources: {len(summary.sources)}. Words: {summary.words:,}. Pairs: {summary.pairs:,}.")

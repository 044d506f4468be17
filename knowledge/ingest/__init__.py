"""Texts, phrase lists and the lexicon in; the SQLite pair database out."""

from knowledge.ingest.build import Change, build
from knowledge.ingest.progress import Progress
from knowledge.ingest.sources import Input, inputs

__all__ = ["Change", "Input", "Progress", "build", "inputs"]

"""Texts, phrase lists and the lexicon in; the SQLite pair database out."""

from knowledge.ingest.build import Change, Progress, build
from knowledge.ingest.sources import Input, inputs

__all__ = ["Change", "Input", "Progress", "build", "inputs"]

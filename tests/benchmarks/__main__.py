"""`python -m tests.benchmarks DATA [NAME...]`: time each feature beside its baseline.

DATA holds corpora/ (with text/), games/*.tsv and boards/, each frame named after its clues.
"""

import argparse
import asyncio
import inspect
import os
import tempfile
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from tests.benchmarks import chats, ingesting, solving
from tests.benchmarks.bench import Bench

BENCHMARKS = {
    function.__name__: function
    for function in (
        ingesting.ingest, ingesting.scale, ingesting.formats, solving.start, solving.solve,
        solving.play, solving.photos, chats.rate, chats.groups, chats.reloads,
    )
}  # fmt: skip

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as scratch:
    bench = Bench(arguments.data.resolve(), Path(scratch))
    for name in arguments.names or BENCHMARKS:
        print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
        if inspect.iscoroutine(running := BENCHMARKS[name](bench)):
            asyncio.run(running)

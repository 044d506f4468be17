"""What the benchmarks share: their data, and ways to time and to report."""

import itertools
import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from knowledge.folder import DataFolder
from knowledge.games import read_games
from tests.support.running import environment

# A child inherits its parent's peak memory, so a small go-between starts it and reports.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


@dataclass
class Bench:
    data: Path
    scratch: Path
    _numbers: itertools.count = field(default_factory=itertools.count)

    def fresh(self):
        return self.scratch / f"data{next(self._numbers)}"

    def command(self, data_dir, *arguments, typed=None):
        """Run `ghigliottina`. Returns its seconds and its peak megabytes."""
        command = [
            sys.executable,
            "-c",
            _MEASURE,
            sys.executable,
            "-m",
            "bot",
            *map(str, arguments),
        ]
        printed = subprocess.check_output(
            command, env=environment(data_dir), cwd=self.scratch, input=typed, text=True
        )
        return tuple(map(float, printed.split()))

    def built(self, *paths):
        folder = DataFolder(self.fresh())
        self.command(folder.path, "ingest", *paths)
        os.sync()
        return folder

    @cached_property
    def lexicon(self):
        return self.built()

    @cached_property
    def everything(self):
        return self.built(self.data / "corpora")

    @cached_property
    def games(self):
        return [
            game.clues
            for path in sorted(self.data.glob("games/*.tsv"))
            for game in read_games(path)
        ]


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


async def each_timed(work, items):
    seconds = []
    for item in items:
        start = time.perf_counter()
        await work(item)
        seconds.append(time.perf_counter() - start)
    return seconds


def spread(seconds):
    median, p99 = np.percentile(seconds, [50, 99]) * 1000
    return f"median {median:.2f} ms, p99 {p99:.2f} ms"


def resident_megabytes(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024


def report(what, figures):
    print(f"  {what:<44} {figures}", flush=True)

import shutil

import pytest
from hypothesis import settings

from knowledge import lexicon
from knowledge.folder import DataFolder
from knowledge.ingest import Change, build, inputs
from knowledge.solver import Solver
from tests.support.people import Person
from tests.support.running import bot_in_process
from tests.support.telegram import FakeTelegram

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    """A fresh install's data folder. Tests must not change it."""
    folder = DataFolder(tmp_path_factory.mktemp("full"))
    build(folder)
    return folder


@pytest.fixture(scope="session")
def _small(tmp_path_factory):
    """A slice of the lexicon, enough for puzzles and quick to rebuild."""
    sliced = tmp_path_factory.mktemp("lexicon")
    rich = [entry for entry in lexicon.entries() if len(entry.lines) >= 6]
    chosen = [e for at, e in enumerate(rich) if at % 12 == 0 or e.headword in ("critico", "carta")]
    text = "".join(
        e.headword + "".join(f"\n  {'; '.join(line)}" for line in e.lines) + "\n" for e in chosen
    )
    (sliced / "a.txt").write_text(text, "utf-8")
    folder = DataFolder(tmp_path_factory.mktemp("small"), sliced)
    build(folder)
    return folder


def _copy(folder, tmp_path):
    shutil.copytree(folder.path, tmp_path / "data")
    return DataFolder(tmp_path / "data", folder.lexicon_folder)


@pytest.fixture
def small(_small, tmp_path):
    return _copy(_small, tmp_path)


@pytest.fixture
def installed(full, tmp_path):
    """A copy of `full` to change at will."""
    return _copy(full, tmp_path)


@pytest.fixture
async def solver(full):
    async with await Solver.open(full.database) as opened:
        yield opened


@pytest.fixture
def ingest(tmp_path):
    """Ingest files, given by name and content, into a data folder without the lexicon."""
    folder = DataFolder(tmp_path / "data")

    def run(files, kind=None):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        build(folder, Change(inputs([tmp_path / name for name in files], kind), with_lexicon=False))
        return folder

    return run


@pytest.fixture
async def telegram():
    async with FakeTelegram() as server:
        yield server
    assert server.violations == []


@pytest.fixture
async def ada(telegram, small):
    """A user of a bot that is running on the small lexicon."""
    async with bot_in_process(telegram, small):
        yield Person(telegram, 1)

"""The knowledge that the bot is serving, and its replacement while answers go on."""

import asyncio
import json
import shutil
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from bot.monitoring import log
from bot.progress import progress_bar
from knowledge import database
from knowledge.database import Summary
from knowledge.errors import KnowledgeError
from knowledge.folder import DataFolder
from knowledge.puzzles import PuzzleMaker
from knowledge.solver import Solver


@dataclass
class Edition:
    """One build of the knowledge. It is closed once replaced and no longer in use."""

    solver: Solver
    puzzles: PuzzleMaker
    users: int = 0
    unused: asyncio.Event = field(default_factory=asyncio.Event)


class Library:
    """Whoever calls `reload` holds `reloading`, which also guards the phrase files."""

    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self.reloading = asyncio.Lock()
        self._edition: Edition | None = None

    @property
    def summary(self) -> Summary:
        assert self._edition
        return self._edition.solver.summary

    @asynccontextmanager
    async def edition(self) -> AsyncIterator[Edition]:
        edition = self._edition
        assert edition
        edition.users += 1
        try:
            yield edition
        finally:
            edition.users -= 1
            if not edition.users:
                edition.unused.set()

    async def reload(self, progress: Callable[[str, float], None]) -> None:
        """Rebuild what has changed and swap it in. On an error the old edition keeps serving."""
        if await asyncio.to_thread(self.folder.needs_build):
            await _build_apart(self.folder, progress)
        await self._load()

    async def start(self) -> None:
        """A bad phrase file should not keep a bot with a sound database from starting."""
        if self.folder.needs_build():
            log.info("Building the knowledge base in %s", self.folder.path)
            try:
                with progress_bar() as advance:
                    await _build_apart(self.folder, advance)
            except KnowledgeError as error:
                if not self.folder.database.exists():
                    raise
                log.error("Serving the knowledge base as it was: %s", error)
        await self._load()

    async def _load(self) -> None:
        # A private copy, unlinked once open, can't be harmed by whatever is done to the live file.
        copy = self.folder.database.with_suffix(".serving")
        try:
            await asyncio.to_thread(self._copy_checked, copy)
            solver = await Solver.open(copy)
        except (KnowledgeError, OSError) as error:
            raise KnowledgeError(str(error).replace(copy.name, database.FILE_NAME)) from error
        finally:
            copy.unlink(missing_ok=True)
        await self._replace(Edition(solver, await asyncio.to_thread(PuzzleMaker, solver)))

    async def close(self) -> None:
        await self._replace(None)

    async def _replace(self, edition: Edition | None) -> None:
        old, self._edition = self._edition, edition
        if old:
            while old.users:
                old.unused.clear()
                await old.unused.wait()
            await old.solver.close()

    def _copy_checked(self, copy: Path) -> None:
        copy.unlink(missing_ok=True)
        shutil.copyfile(self.folder.database, copy)
        database.inspect(copy, thorough=True)


async def _build_apart(folder: DataFolder, progress: Callable[[str, float], None]) -> None:
    """Build in another process, which takes its time and memory with it."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "bot.rebuild", folder.path, folder.lexicon_folder),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    assert process.stdout
    problem = None
    try:
        async for line in process.stdout:
            report = json.loads(line)
            if "error" in report:
                problem = report["error"]
            else:
                progress(report["step"], report["fraction"])
        status = await process.wait()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if status:
        raise KnowledgeError(problem or f"the build ended with status {status}")

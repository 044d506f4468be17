"""The morphology in a process of its own: its pure Python would keep a build's threads waiting.

`multiprocessing` would import the caller's main module again, or fork under Polars' threads.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Concatenate, ParamSpec, TypeVar

from knowledge import lexicon
from knowledge.errors import KnowledgeError
from knowledge.morphology import Morphology
from knowledge.words import key

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")


class Grammarian:
    """Answers questions in the order in which they are asked. Its process ends with its input."""

    def __init__(self, lexicon_folder: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-W", "ignore", "-m", __name__, lexicon_folder],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            process_group=0,
        )
        self._queue = ThreadPoolExecutor(1)

    def ask(
        self,
        method: Callable[Concatenate[Morphology, _Arguments], _Answer],
        *arguments: _Arguments.args,
        **named: _Arguments.kwargs,
    ) -> Future[_Answer]:
        return self._queue.submit(self._exchange, (method, arguments, named))

    def _exchange(self, question: object) -> Any:
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        try:
            _send(question, process.stdin)
            return pickle.load(process.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError) as error:
            process.kill()
            lines = process.stderr.read().decode(errors="replace").splitlines()
            cause = lines[-1] if lines else "it was stopped, perhaps for lack of memory"
            raise KnowledgeError(f"the Italian dictionary failed: {cause}") from error

    def close(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()
            self._queue.shutdown(cancel_futures=True)


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve(lexicon_folder: Path) -> None:
    gc.disable()
    morphology = Morphology(map(key, lexicon.headwords(lexicon_folder)))
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        method, arguments, named = pickle.load(sys.stdin.buffer)
        _send(method(morphology, *arguments, **named), sys.stdout.buffer)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))

"""`ghigliottina solve`."""

import asyncio
import io
import json
import os
from argparse import Namespace
from collections.abc import Iterator

from bot.clues import MAX_MESSAGE_LENGTH, CluesError, parse_clues
from bot.commands import ready_folder
from bot.messages import answers, as_plain_text
from knowledge.errors import KnowledgeError
from knowledge.solver import Method, Solution, Solver
from knowledge.streams import SAMPLE_BYTES, UnreadableError, decoded


def run(arguments: Namespace) -> None:
    if bool(arguments.clues) == bool(arguments.photo):
        raise KnowledgeError(
            "give clues, - or --photo: ghigliottina solve punto saggio arte occhio giudizio"
        )
    if arguments.clues == ["-"]:
        solve_lines(typed_lines(), arguments)
        return
    clues = arguments.clues
    if len(clues) == 1 and os.access(clues[0], os.F_OK):
        raise KnowledgeError("for a file of games use `solve - < FILE`, and for a picture --photo")
    if arguments.photo:
        from bot.photo import read_file

        text = ", ".join(read_file(arguments.photo))
    else:
        # The shell has already said which words go together if any were quoted.
        is_grouped = len(clues) > 1 and any(" " in clue for clue in clues)
        text = (", " if is_grouped else " ").join(clues)
    solve_lines(iter([text]), arguments, is_only_game=True)


def typed_lines() -> Iterator[str]:
    """Standard input's encoding is told from what has arrived, since a person may be typing."""
    raw = io.BufferedReader(io.FileIO(0, closefd=False), SAMPLE_BYTES)
    if not (sample := raw.peek()):
        return
    try:
        text = decoded(raw, sample, is_cut=True)
    except UnreadableError as error:
        raise KnowledgeError(f"standard input {error}") from None
    while line := text.readline(MAX_MESSAGE_LENGTH + 2):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(1 << 16)
        if line.strip():
            yield line.rstrip("\n")


def solve_lines(games: Iterator[str], arguments: Namespace, *, is_only_game: bool = False) -> None:
    """Lines are read outside the event loop, where Ctrl-C can interrupt the wait."""
    path = ready_folder().database
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        solver = loop.run_until_complete(Solver.open(path))
        try:
            for text in games:
                try:
                    solution = loop.run_until_complete(_solve(solver, text, arguments))
                except CluesError as error:
                    problem = as_plain_text(answers.PROBLEMS[error.problem]("en")).replace(
                        "\n", " "
                    )
                    if arguments.json or not is_only_game:
                        print(
                            json.dumps({"error": problem}) if arguments.json else problem,
                            flush=True,
                        )
                    if is_only_game:
                        raise KnowledgeError(problem) from None
                else:
                    as_json = (
                        json.dumps(solution.as_json(), ensure_ascii=False)
                        if arguments.json
                        else None
                    )
                    print(as_json or _for_people(solution, arguments), flush=True)
        finally:
            loop.run_until_complete(solver.close())


async def _solve(solver: Solver, text: str, arguments: Namespace) -> Solution:
    clues = await parse_clues(text, solver.familiarity, fewest=1 if arguments.photo else 2)
    return await solver.solve(
        clues, method=arguments.method, threshold=arguments.threshold, top=arguments.top
    )


def _for_people(solution: Solution, arguments: Namespace) -> str:
    text = as_plain_text(answers.answer(solution, "en"))
    if arguments.photo:
        text = f"{answers.PHOTO_READ('en', clues=', '.join(solution.clues))}\n\n{text}"
    if arguments.method == Method.PAPER:
        text += "".join(
            f"\n{c.word}: match {c.match}, frequency {c.frequency}" for c in solution.candidates
        )
    return text + "\n"

"""The paper's worked examples, fed as text through the real ingest."""

from knowledge.solver import Solver

CLUES = ["punto", "saggio", "arte", "occhio", "giudizio"]


def as_text(clues, occurrences):
    return "".join(
        f"{clue} {word}. " * count
        for word, counts in occurrences.items()
        for clue, count in zip(clues, counts, strict=True)
    )


async def ranking(folder, clues, **options):
    async with await Solver.open(folder.database) as solver:
        solution = await solver.solve(clues, method="paper", top=20, **options)
    return [(c.word, c.match, c.frequency) for c in solution.candidates]


async def test_example_a(ingest):
    clues = ["t1", "t2", "t3", "t4", "t5"]
    table = {
        "r1": (3, 2, 7, 4, 10), "r2": (4, 0, 0, 0, 0), "r3": (0, 3, 5, 0, 0), "r4": (4, 2, 2, 2, 1),
        "r5": (0, 0, 0, 7, 0), "r6": (0, 0, 0, 0, 9), "r7": (0, 8, 0, 0, 0), "r8": (0, 0, 0, 6, 0),
        "r9": (0, 0, 0, 6, 0),
    }  # fmt: skip
    assert await ranking(ingest({"a.txt": as_text(clues, table)}), clues, threshold=0) == [
        ("r1", 5, 26), ("r4", 5, 11), ("r3", 2, 8), ("r6", 1, 9), ("r7", 1, 8), ("r5", 1, 7),
        ("r8", 1, 6), ("r9", 1, 6), ("r2", 1, 4),
    ]  # fmt: skip


async def test_example_b(ingest):
    table = {"critico": (121, 20, 178, 31, 50), "riferimento": (652, 3, 14, 1, 3)}
    folder = ingest({"b.txt": as_text(CLUES, table)})
    assert await ranking(folder, CLUES, threshold=0) == [
        ("riferimento", 5, 673),
        ("critico", 5, 400),
    ]
    assert await ranking(folder, CLUES) == [("critico", 5, 65), ("riferimento", 5, 33)]
    async with await Solver.open(folder.database) as solver:
        ranked = (await solver.solve(CLUES)).candidates
    assert {(c.word, c.match, c.frequency) for c in ranked} == {
        ("critico", 5, 65),
        ("riferimento", 5, 33),
    }


async def test_no_clue_form_or_forbidden_word_is_offered(ingest):
    folder = ingest(
        {"frasi.txt": "cane e gatti\ncane che abbaia\ngatto del cane\nnon cane\ncane da caccia"}
    )
    async with await Solver.open(folder.database) as solver:
        for method in ("paper", "ranked"):
            solution = await solver.solve(["cane", "gatto", "xyzzy"], method=method)
            assert [candidate.word for candidate in solution.candidates] == ["caccia"]
            assert solution.unknown == ("xyzzy",)
            assert (await solver.solve(["abbaia"], method=method)).candidates[0].word == "cane"


async def test_a_link_from_text_quotes_the_text(ingest):
    folder = ingest({"a.txt": "Un critico d’arte. L'occhio critico. Il critico aveva un bastone."})
    async with await Solver.open(folder.database) as solver:
        for method in ("paper", "ranked"):
            best = (await solver.solve(["arte", "occhio", "bastone"], method=method)).candidates[0]
            assert [link.phrase for link in best.links] == [
                "critico d'arte",
                "occhio critico",
                "critico … bastone",
            ]

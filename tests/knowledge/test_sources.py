"""Adding, replacing and removing sources, upgrades, and databases that can't be used."""

import sqlite3
from contextlib import closing

import pytest

from knowledge import database
from knowledge.errors import KnowledgeError
from knowledge.folder import DataFolder
from knowledge.ingest import Change, build, inputs
from knowledge.solver import Solver
from tests.support.pairs import stored_pairs


def names(folder):
    return [source.name for source in database.inspect(folder.database).sources]


async def test_sources_add_up_and_one_given_again_replaces_itself(ingest):
    ingest({"a.txt": "gatto nero. cane nero"})
    ingest({"b.txt": "gatto nero"})
    folder = ingest({"a.txt": "gatto nero. topo grigio"})
    assert await stored_pairs(folder) == {"gatto nero": 2, "grigio topo": 1}


async def test_a_namesake_is_another_source_unless_it_is_the_same_file_moved(ingest):
    ingest({"one/a.txt": "gatto nero"})
    ingest({"two/a.txt": "cane nero"})
    folder = ingest({"three/a.txt": "gatto nero"})
    assert names(folder) == ["a", "two-a"]
    assert await stored_pairs(folder) == {"gatto nero": 1, "cane nero": 1}


async def test_removal_needs_no_original_files(ingest, tmp_path):
    folder = ingest({"a.txt": "gatto nero", "frasi.txt": "cane da caccia"})
    (tmp_path / "frasi.txt").unlink()
    build(folder, Change(remove=["a"]))
    assert await stored_pairs(folder) == {"caccia cane": 1}
    with pytest.raises(KnowledgeError, match="The sources are: frasi"):
        build(folder, Change(remove=["a"]))
    build(folder, Change(remove=["frasi.txt"]))
    with pytest.raises(KnowledgeError, match="is empty"):
        await Solver.open(folder.database)


def test_a_folder_is_read_without_its_hidden_files_and_backups(tmp_path):
    for name in ("a.txt", "deep/b.txt", ".DS_Store", ".git/c.txt", "a.txt~", "~$a.docx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [item.path.name for item in inputs([tmp_path])] == ["a.txt", "b.txt"]
    with pytest.raises(KnowledgeError, match="nowhere does not exist"):
        inputs([tmp_path / "nowhere"])


def test_leftovers_are_no_phrase_files(tmp_path):
    folder = DataFolder(tmp_path)
    folder.phrases.mkdir()
    for name in ("a.txt", "Thumbs.db", "~$a.txt", ".a.txt.swp", "a.txt~"):
        (folder.phrases / name).write_text("gatto nero")
    assert list(folder.phrase_files()) == ["phrases/a.txt"]


async def test_a_new_lexicon_is_taken_up_and_ingested_sources_stay(tmp_path):
    folder = DataFolder(tmp_path / "data", tmp_path)
    (tmp_path / "g.txt").write_text("gatto\n  ~ nero; ~ delle nevi; pelo del ~\n")
    (tmp_path / "book").write_text("cane grosso")
    build(folder, Change(inputs([tmp_path / "book"])))
    (tmp_path / "book").unlink()
    assert not folder.needs_build()
    (tmp_path / "g.txt").write_text("gatto\n  ~ rosso; ~ delle nevi; pelo del ~\n")
    assert folder.needs_build()
    build(folder)
    async with await Solver.open(folder.database) as solver:
        links = await solver.explain(["rosso", "nero"], "gatto") + await solver.explain(
            ["grosso"], "cane"
        )
    assert [link.phrase for link in links] == ["gatto rosso", None, "cane grosso"]


async def test_a_hidden_phrase_goes_from_lists_and_from_text(ingest):
    folder = ingest({"frasi.txt": "Città d'arte\narte povera", "a.txt": "la città d'arte"})
    folder.hidden.write_text("CITTA D’ARTE\n")
    build(folder)
    async with await Solver.open(folder.database) as solver:
        for method in ("paper", "ranked"):
            (candidate,) = (await solver.solve(["arte"], method=method)).candidates
            assert candidate.word == "povera"


def test_unusable_databases_are_refused_and_left_alone(ingest):
    folder = ingest({"a.txt": "gatto nero"})
    whole = folder.database.read_bytes()
    with closing(sqlite3.connect(folder.database)) as connection:
        connection.execute(f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    too_new = folder.database.read_bytes()
    for content, cause in [
        (b"", "empty"),
        (b"junk" * 999, "damaged"),
        (whole[: len(whole) // 2], "damaged"),
        (whole.replace(b"gatto\nnero", b"gatta\nnero"), "checksum"),
        (too_new, "too new"),
    ]:
        folder.database.write_bytes(content)
        with pytest.raises(KnowledgeError, match=cause):
            build(folder)
        assert folder.database.read_bytes() == content


async def test_an_index_of_another_release_is_derived_again_from_the_sources(ingest):
    folder = ingest({"a.txt": "gatto nero"})
    with closing(sqlite3.connect(folder.database)) as stored, stored:
        stored.execute("UPDATE facts SET value = '0-' WHERE name = 'index'")
    with pytest.raises(KnowledgeError, match="another release"):
        await Solver.open(folder.database)
    assert folder.needs_build()
    build(folder)
    assert await stored_pairs(folder) == {"gatto nero": 1}

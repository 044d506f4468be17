import csv
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.errors import KnowledgeError
from knowledge.evaluation import Outcome, Report
from knowledge.games import Game, read_games

GAME = Game(("eterna", "d'arte", "san marino", "101", "aperta"), "città")
CELLS = [*GAME.clues, GAME.solution]
HEADER = ["clue1", "clue2", "clue3", "clue4", "clue5", "solution"]
FILES = {
    "tsv": "\t".join(HEADER) + "\n" + "\t".join(CELLS) + "\n",
    "no header": ", ".join(CELLS),
    "spreadsheet": "Le mie partite;;\r\n\r\nData;Soluzione;"
    + ";".join(f"Indizio {n}" for n in range(1, 6))
    + "\r\n;;;;;;\r\n1/1;città;"
    + ";".join(f'"{clue}"' for clue in GAME.clues),
    "evalita 2020": json.dumps(
        [dict(zip(["w1", "w2", "w3", "w4", "w5", "solution"], CELLS, strict=True))]
    ),
    "evalita 2018": '<?xml version="1.0" encoding="UTF-8"?>\n<games><game><id>1</id>'
    + "".join(f"<clue>{clue}</clue>" for clue in GAME.clues)
    + "<solution>città</solution></game></games>",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_game(tmp_path, name, encoding):
    (tmp_path / "games").write_bytes(FILES[name].encode(encoding))
    assert read_games(tmp_path / "games") == [GAME]


ROW = ",".join(CELLS) + "\n"
TABLE = ",".join(HEADER) + "\n" + ROW


@pytest.mark.parametrize(
    "above",
    [
        "Indizio,Indizio,Indizio,Indizio,Indizio,Soluzione",
        "1,2,3,4,5,Soluzione",
        "Prima parola,Seconda parola,Terza parola,Quarta parola,Quinta parola,Risposta",
        "1° indizio,2° indizio,3° indizio,4° indizio,5° indizio,Soluzione",
        "Indizio n. 1,Indizio n. 2,Indizio n. 3,Indizio n. 4,Indizio n. 5,Soluzione",
        "clue0,clue1,clue2,clue3,clue4,solution",
        "[Partite]\nStagione 2023,,,,,\n,,,,,",
        "# partite, a memoria",
    ],
)
def test_headers_and_titles_are_not_games(tmp_path, above):
    (tmp_path / "games").write_text(f"{above}\n{ROW}", "utf-8")
    assert read_games(tmp_path / "games") == [GAME]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (ROW + TABLE, 2),
        (TABLE + ",".join(HEADER[::-1]) + "\n" + ",".join(CELLS[::-1]), 2),
        ("risposta," + TABLE.replace("\n", "\nroma,", 1), 1),
        (TABLE.replace(",", ";").replace("\n", ";note\n", 1).strip() + ";" + "bella, " * 20, 1),
        (TABLE.replace(",", " | ").replace("\n", "\n" + "--- | " * 5 + "---\n", 1), 1),
    ],
    ids=["late header", "second header", "player's answer", "commas in notes", "ruled"],
)
def test_the_right_cells_are_read(tmp_path, text, count):
    (tmp_path / "games").write_text(text, "utf-8")
    assert read_games(tmp_path / "games") == [GAME] * count


def test_a_workbook_is_named_as_one(tmp_path):
    with zipfile.ZipFile(tmp_path / "games.xlsx", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "")
    with pytest.raises(KnowledgeError, match="save the games as CSV"):
        read_games(tmp_path / "games.xlsx")


@given(
    rows=st.lists(
        st.lists(
            st.from_regex(r"[a-zà']{1,6}( [a-z]{1,4})?", fullmatch=True), min_size=6, max_size=6
        ),
        min_size=1,
    ),
    delimiter=st.sampled_from("\t,;|"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_a_written_table_reads_back(tmp_path_factory, rows, delimiter, quoting):
    path = tmp_path_factory.getbasetemp() / "games.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([HEADER, *rows])
    assert [[*game.clues, game.solution] for game in read_games(path)] == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no games"),
        (FILES["tsv"] + "a\tb\tc\n", "on line 3"),
        (FILES["evalita 2020"][:-5], "truncated"),
        (FILES["evalita 2018"][:-5], "truncated"),
        ('[{"w1": "a"}]', "in game 1"),
        (FILES["evalita 2018"].replace("solution", "clue"), "in game 1"),
        ("Column1,Column2,Column3,Column4,Column5,Column6\n" + ROW, "unknown header on line 1"),
        ("1," + ROW, "7 cells on line 1"),
        (TABLE.replace("san marino", "san, marino"), "more cells on line 2"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "games").write_text(text, "utf-8")
    with pytest.raises(KnowledgeError, match=cause):
        read_games(tmp_path / "games")


def test_the_report_counts_exact_forms_whatever_their_accents():
    report = Report.of(
        [
            Outcome.of(["città"], "CITTA", 0.95),
            Outcome.of(["rosso", "rossa"], "rossa", 0.55),
            Outcome.of([*"abcdefghi", "x"], "x", 0.05),
            Outcome.of([], "x", 0),
        ]
    )
    assert (report.accuracy, report.top5, report.top100) == (0.25, 0.5, 0.75)
    assert report.mrr == pytest.approx(1.6 / 4)
    assert report.calibration_error == pytest.approx(0.65 / 4)

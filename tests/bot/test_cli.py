"""The command as users run it."""

import gzip
import json
import re
import resource
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random

import pytest

from bot import app, cli
from bot.settings import Settings
from knowledge.errors import KnowledgeError
from knowledge.ingest import download
from tests.support.pictures import board
from tests.support.running import environment

CLUES = ["punto", "saggio", "arte", "occhio", "giudizio"]
COMMAND = [sys.executable, "-m", "bot"]


def run(folder, *arguments, typed="", **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], input=typed, capture_output=True, text=True,
        env=environment(folder), cwd=folder.parent, **options,
    )  # fmt: skip
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize(
    ("encoding", "end"), [("cp1252", "\r\n"), ("utf-16", "\n"), ("utf-8", "\r")]
)
def test_solve_reads_games_however_they_were_saved(full, encoding, end):
    printed = subprocess.check_output(
        [*COMMAND, "solve", "-", "--json"],
        input=f"caffè, città{end}arte, occhio{end}".encode(encoding),
        env=environment(full.path),
        cwd=full.path.parent,
    )
    games = [json.loads(line)["clues"] for line in printed.splitlines()]
    assert games == [["caffè", "città"], ["arte", "occhio"]]


def test_a_file_is_not_taken_for_clues(full):
    assert "solve - < FILE" in run(full.path, "solve", full.database).stderr


def test_solve_prints_a_line_for_each_game(full):
    typed = (
        f"{', '.join(CLUES)}\n\nciao\n{'x ' * 9000}\nsan pietro carta di credito arte mano zzqq\n"
    )
    first, second, third, last = map(
        json.loads,
        run(full.path, "solve", "-", "--json", "--top", 2, typed=typed).stdout.splitlines(),
    )
    assert (first["clues"], len(first["candidates"])) == (CLUES, 2)
    assert set(first["candidates"][0]) == {"word", "confidence", "match", "frequency", "links"}
    assert first["candidates"][0]["links"][0] == {"clue": "punto", "phrase": "punto critico"}
    assert list(second) == list(third) == ["error"]
    assert (last["clues"][:2], last["unknown"]) == (["san pietro", "carta di credito"], ["zzqq"])


def test_solve_for_people(full, tmp_path):
    assert "critico: match 5" in run(full.path, "solve", *CLUES, "--method", "paper").stdout
    assert run(full.path, "solve", "punto").returncode == 1
    board(CLUES).save(tmp_path / "board.png")
    assert "CRITICO" in run(full.path, "solve", "--photo", tmp_path / "board.png").stdout
    assert "gone.png can't be read" in run(full.path, "solve", "--photo", "gone.png").stderr


def test_without_a_token_it_solves_in_the_terminal(full):
    done = run(full.path, "start", typed="croce bandiera armata piazza terra\n")
    assert re.search("CRITICO.*BotFather.*ROSSA", done.stdout, re.DOTALL)
    assert done.returncode == 0


def test_evaluate_and_puzzle(full, tmp_path):
    made = run(full.path, "puzzle", "--count", 5, "--seed", 3, "--json").stdout
    assert made == run(full.path, "puzzle", "--count", 5, "--seed", 3, "--json").stdout
    rows = [[*game["clues"], game["solution"]] for game in map(json.loads, made.splitlines())]
    (tmp_path / "games.csv").write_text("\n".join(map(",".join, rows)), "utf-8")
    report = json.loads(run(full.path, "evaluate", tmp_path / "games.csv", "--json").stdout)
    assert (report["games"], report["accuracy"]) == (5, 1)


def test_a_build_that_is_cut_short_leaves_the_old_base(tmp_path):
    data, random = tmp_path / "data", Random(1)
    (tmp_path / "a.txt").write_text("gatto nero")
    (tmp_path / "big.txt").write_text(" ".join(f"w{random.randrange(10**5)}" for _ in range(10**6)))
    assert "1 pairs" in run(data, "ingest", "--no-lexicon", "a.txt").stdout
    before = (data / "knowledge.db").read_bytes()
    growing = ["ingest", "--no-lexicon", "big.txt"]
    for number in (signal.SIGINT, signal.SIGKILL):
        with subprocess.Popen(
            [*COMMAND, *growing],
            env=environment(data),
            cwd=tmp_path,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            assert "big" in process.stderr.readline()
            time.sleep(0.1)
            process.send_signal(number)
            assert "Traceback" not in process.stderr.read()
        assert (data / "knowledge.db").read_bytes() == before
    full_disk = run(
        data, *growing, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20,) * 2)
    )
    assert "which is unchanged" in full_disk.stderr
    assert (data / "knowledge.db").read_bytes() == before
    assert "Sources: 2" in run(data, *growing).stdout
    assert "Sources: 1" in run(data, "ingest", "--remove", "big").stdout
    assert re.search(r"format 1.*\n  a +text", run(data, "status").stdout)


TITLES = gzip.compress(b"page_title\n" + b"".join(b"Gatto_numero_%d\n" % n for n in range(3000)))


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        body = b"<!DOCTYPE html><html>Prove it</html>" if "page" in self.path else TITLES[start:]
        is_flaky = self.path == "/flaky"
        self.send_response(
            503 if is_flaky and len(self.server.requests) == 1 else 206 if start else 200
        )
        self.send_header(
            "Content-Type", "text/html" if self.path == "/page" else "application/gzip"
        )
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(body[:100] if self.path == "/cut" or (is_flaky and not start) else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_resumes_and_a_web_page_changes_nothing(mirror, tmp_path):
    data = tmp_path / "data"
    fetch = ["ingest", "--no-lexicon", "--download", "wikipedia-titles", "--url"]
    done = run(data, *fetch, f"{mirror.url}/flaky")
    assert done.stderr.startswith("wikipedia-titles: about 18 MB, licence CC BY-SA")
    assert "from 3,000 phrases" in done.stdout
    assert mirror.requests[-1]["Range"] == "bytes=100-"
    assert mirror.requests[0]["User-Agent"].startswith("ghigliottina/")
    before = {path: path.read_bytes() for path in data.iterdir()}
    for path in ("page", "disguised-page"):
        assert "HTML page" in run(data, *fetch, f"{mirror.url}/{path}").stderr
    assert {path: path.read_bytes() for path in data.iterdir()} == before


def test_a_connection_that_keeps_being_cut_is_reported(mirror, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "_PAUSES", (0, 0))
    with pytest.raises(KnowledgeError, match="was cut 3 times"):
        download.download(f"{mirror.url}/cut", tmp_path / "file", lambda _: None)


def test_a_contact_can_have_an_accent(mirror, tmp_path):
    download.download(f"{mirror.url}/titles", tmp_path / "file", lambda _: None, "Nicolò Rossi")
    assert (tmp_path / "file").read_bytes() == TITLES
    assert mirror.requests[0]["User-Agent"].encode("latin-1").decode().endswith("(Nicolò Rossi)")


def test_every_command_option_and_setting_is_documented():
    manual = "".join(
        path.read_text("utf-8") for path in (Path(__file__).parents[2] / "docs").iterdir()
    )
    (subcommands,) = cli.parser()._subparsers._group_actions
    expected = [f"GHIGLIOTTINA_{name.upper()}" for name in Settings.model_fields]
    for name, subcommand in subcommands.choices.items():
        expected += [
            f"ghigliottina {name}",
            *re.findall(r"--(?!help)[\w-]+", subcommand.format_usage()),
        ]
    for command in app.PLAYER_COMMANDS + app.PRIVATE_COMMANDS + app.ADMIN_COMMANDS:
        expected += [f"/{command.italian}", f"/{command.english}"]
    assert [name for name in expected if name not in manual] == []

"""Fetches the public corpora."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

import httpx

from knowledge.errors import KnowledgeError
from knowledge.records import Kind

_PAUSES = (1, 2, 4)
_TIMEOUT_SECONDS = 30
_MAX_BYTES = 8 << 30


@dataclass(frozen=True)
class Corpus:
    url: str
    megabytes: int
    licence: str
    kind: Kind


# Taken from the publishers' documentation, and not checked live.
CORPORA = {
    "wikipedia-titles": Corpus(
        "https://dumps.wikimedia.org/itwiki/latest/itwiki-latest-all-titles-in-ns0.gz",
        18, "CC BY-SA 4.0", Kind.TITLES,
    ),
    "wiktionary": Corpus(
        "https://kaikki.org/dictionary/downloads/it/it-extract.jsonl.gz",
        40, "CC BY-SA", Kind.PHRASES,
    ),
    "paisa": Corpus(
        "https://clarin.eurac.edu/repository/xmlui/bitstream/handle/20.500.12124/3/paisa.raw.utf8.gz",
        520, "CC BY-NC-SA: no commercial use", Kind.TEXT,
    ),
}  # fmt: skip


class _PassingError(Exception):
    """Worth another try."""


def download(url: str, target: Path, advance: Callable[[float], None], contact: str = "") -> None:
    """Save a URL, going on from where a cut connection stopped if the server allows."""
    # Wikimedia refuses clients that don't name themselves.
    agent = f"ghigliottina/{version('ghigliottina')} ({contact or 'Italian word game solver'})"
    # As bytes, since httpx refuses a name with an accent.
    headers = {b"User-Agent": agent.encode(), b"Accept-Encoding": b"identity"}
    try:
        with (
            httpx.Client(
                headers=headers, timeout=_TIMEOUT_SECONDS, follow_redirects=True
            ) as client,
            target.open("wb") as file,
        ):
            for pause in (*_PAUSES, None):
                try:
                    return _fetch(client, url, file, advance)
                except (
                    httpx.UnsupportedProtocol,
                    httpx.InvalidURL,
                    httpx.TooManyRedirects,
                ) as error:
                    raise KnowledgeError(f"{url} is not a usable address ({error})") from error
                except (httpx.TransportError, _PassingError) as error:
                    if pause is None:
                        raise KnowledgeError(
                            f"the connection to {url} failed or was cut {len(_PAUSES) + 1} times "
                            f"({str(error) or type(error).__name__})"
                        ) from error
                    time.sleep(pause)
    except OSError as error:
        raise KnowledgeError(f"can't save the download: {error}") from error


def _fetch(
    client: httpx.Client, url: str, file: BinaryIO, advance: Callable[[float], None]
) -> None:
    # With If-Range, a file that changed meanwhile comes whole rather than spliced.
    can_resume = file.tell() and "If-Range" in client.headers
    resume = {"Range": f"bytes={file.tell()}-"} if can_resume else {}
    with client.stream("GET", url, headers=resume) as response:
        status = f"HTTP {response.status_code} {response.reason_phrase}"
        if response.is_server_error or response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            raise _PassingError(status)
        if not response.is_success:
            raise KnowledgeError(f"{url} answered {status}")
        if "html" in response.headers.get("Content-Type", ""):
            raise KnowledgeError(
                f"{url} sent an HTML page, perhaps a bot check, in place of the file: "
                "download it in a browser and pass its path to ingest"
            )
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            file.seek(0)
            file.truncate()
        if validator := response.headers.get("ETag") or response.headers.get("Last-Modified"):
            client.headers["If-Range"] = validator
        size = file.tell() + int(response.headers.get("Content-Length", _MAX_BYTES))
        for chunk in response.iter_raw():
            file.write(chunk)
            if file.tell() > _MAX_BYTES:
                raise KnowledgeError(f"{url} is larger than {_MAX_BYTES >> 30} GB")
            advance(file.tell() / size)

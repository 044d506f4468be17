"""Opens a file of any compression and encoding as a stream of text."""

import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from knowledge.errors import KnowledgeError


def _open_bzip2(raw: IO[bytes]) -> Any:
    """The standard library's reader is several times slower than all the rest of an ingest."""
    import indexed_bzip2

    return indexed_bzip2.open(raw, parallelization=0)


_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": _open_bzip2,
    b"\xfd7zXZ": lzma.open,
}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SAMPLE_BYTES = 1 << 20
BLOCK_CHARACTERS = 1 << 22


class UnreadableError(Exception):
    """Says what is wrong with a file, in words that follow its name."""


def decompressed(raw: io.BufferedReader) -> IO[bytes]:
    """Go by the first bytes, since browsers unpack and rename downloads as they please."""
    magic = raw.peek(6)
    opener = next(
        (opener for mark, opener in _DECOMPRESSORS.items() if magic.startswith(mark)), None
    )
    return opener(raw) if opener else raw


def bytes_consumed(raw: IO[bytes], stream: IO[bytes]) -> int:
    """The bzip2 reader keeps its own position, in bits."""
    return int(stream.tell_compressed() // 8) if hasattr(stream, "tell_compressed") else raw.tell()


def as_text(stream: IO[bytes]) -> io.TextIOWrapper:
    """Decode a seekable stream as UTF-8, UTF-16 or Windows-1252."""
    sample = stream.read(SAMPLE_BYTES)
    stream.seek(0)
    return decoded(stream, sample, is_cut=len(sample) == SAMPLE_BYTES)


def decoded(stream: IO[bytes], sample: bytes, *, is_cut: bool) -> io.TextIOWrapper:
    """Decode a stream in the encoding of its first bytes."""
    import charset_normalizer

    if is_cut:
        # A sample that stopped inside a character would not pass for UTF-8.
        while sample and sample[-1] >= 0x80:
            sample = sample[:-2]
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False
    )
    # Almost any bytes pass for Windows-1252, and `best` goes by how odd the text looks.
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or str(match).rstrip("\0").count("\0") > 1:
        raise UnreadableError("is a binary file, not text")
    encoding = "utf-8-sig" if match.encoding == "utf_8" else match.encoding
    return io.TextIOWrapper(stream, encoding, errors="replace")


def read_text(path: Path) -> str:
    """All of a small text file."""
    try:
        with path.open("rb") as file:
            return as_text(file).read()
    except OSError as error:
        raise KnowledgeError(f"{path} can't be read ({error.strerror})") from error
    except UnreadableError as error:
        raise KnowledgeError(f"{path} {error}") from error


def blocks(text: IO[str]) -> Iterator[str]:
    """Running text in large pieces, cut before a space so that no word or blank line is split."""
    rest = ""
    while fresh := text.read(BLOCK_CHARACTERS):
        block = rest + fresh
        cut = next((at for space in " \n" if (at := block.rfind(space)) > len(rest)), len(block))
        whole = block[:cut].rstrip()
        yield whole
        rest = block[len(whole) :][-BLOCK_CHARACTERS:]
    yield rest


def line_blocks(text: IO[str]) -> Iterator[str]:
    """Whole lines in large pieces."""
    while block := text.read(BLOCK_CHARACTERS):
        tail = text.readline(BLOCK_CHARACTERS)
        if len(tail) == BLOCK_CHARACTERS:
            raise UnreadableError(f"has a line of over {BLOCK_CHARACTERS:,} characters")
        yield block + tail

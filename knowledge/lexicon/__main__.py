"""`python -m knowledge.lexicon`: sort the entries into their files, then check them."""

import sys
from itertools import groupby
from pathlib import Path

from knowledge import lexicon
from knowledge.errors import KnowledgeError
from knowledge.lexicon.check import MAX_FILE_BYTES, problems
from knowledge.words import key, plain

# Leaves room to add entries before a file must be split again.
_TARGET_BYTES = MAX_FILE_BYTES * 9 // 10


def tidy(folder: Path) -> None:
    """A headword's later entries become further lines of its first."""
    merged: dict[str, lexicon.Entry] = {}
    for entry in lexicon.entries(folder):
        first = merged.setdefault(key(entry.headword), entry)
        if first is not entry:
            # A name joining a common word's entry keeps its capital.
            head = "~" if first.headword == entry.headword else entry.headword
            first.lines += [[phrase.replace("~", head) for phrase in line] for line in entry.lines]
    texts = [
        (
            plain(entry.headword),
            "".join([f"{entry.headword}\n", *(f"  {'; '.join(line)}\n" for line in entry.lines)]),
        )
        for entry in merged.values()
    ]
    old = set(lexicon.files(folder))
    new = {folder / f"{name}.txt": text for name, text in _files(sorted(texts), 1).items()}
    for path, text in new.items():
        path.write_text(text, "utf-8", newline="\n")
    for path in old - new.keys():
        path.unlink()


def _files(entries: list[tuple[str, str]], letters: int) -> dict[str, str]:
    """Group by the first letters, and by one more wherever a file would be too large."""

    def initials(entry: tuple[str, str]) -> str:
        return (
            "0-9"
            if entry[0][:1].isdigit()
            else entry[0].replace(" ", "_").ljust(letters, "_")[:letters]
        )

    files: dict[str, str] = {}
    for name, group in groupby(entries, initials):
        members = list(group)
        text = "".join(text for _, text in members)
        if len(text.encode()) <= _TARGET_BYTES or len(members) == 1 or name == "0-9":
            files[name] = text
        else:
            files |= _packed(_files(members, letters + 1))
    return files


def _packed(files: dict[str, str]) -> dict[str, str]:
    """Join neighbours that fit together, named by their range: ca, ce-cl, co."""
    packs: list[list[str]] = []
    for name, text in files.items():
        if (
            packs
            and sum(len(files[n].encode()) for n in packs[-1]) + len(text.encode()) <= _TARGET_BYTES
        ):
            packs[-1].append(name)
        else:
            packs.append([name])
    return {
        "-".join(dict.fromkeys([pack[0].split("-")[0], pack[-1].split("-")[-1]])).replace(
            "_", ""
        ): "".join(map(files.__getitem__, pack))
        for pack in packs
    }


if __name__ == "__main__":
    try:
        tidy(lexicon.FOLDER)
        sys.exit("\n".join(problems()) or None)
    except KnowledgeError as error:
        sys.exit(f"Error: {error}")

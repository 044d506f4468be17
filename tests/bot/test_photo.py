from random import Random

import numpy as np
import pytest
from PIL import Image

from bot.photo import PhotoError, PhotoProblem, read_bytes
from tests.support.pictures import board, encoded, scene, write

CLUES = ["punto", "saggio", "arte", "occhio", "giudizio"]


@pytest.mark.parametrize(
    "clues",
    [CLUES, ["san pietro", "101", "carta di credito", "mano", "1990"], CLUES[:3], CLUES[:1]],
)
def test_a_board_is_read_without_its_prize(clues):
    assert read_bytes(encoded(board(clues))) == clues


@pytest.mark.parametrize("seed", range(3))
def test_a_board_is_found_in_a_tilted_blurred_scene(seed):
    assert read_bytes(scene(board(CLUES), Random(seed))) == CLUES


def test_a_photo_rotated_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert read_bytes(encoded(board(CLUES).rotate(90, expand=True), exif=exif)) == CLUES


def grey16():
    return Image.fromarray(np.asarray(board(CLUES).convert("L")).astype(np.uint16) * 257)


def letters_alone(colour):
    image = Image.new("RGBA", (340, 400), colour)
    image.putalpha(board(CLUES).convert("L").point(lambda level: 255 * (level > 200)))
    return image


SAVED = {
    "webp": lambda: encoded(board(CLUES), "WEBP"),
    "cmyk": lambda: encoded(board(CLUES).convert("CMYK")),
    "16 bits": lambda: encoded(grey16(), "PNG"),
    "black on transparent": lambda: encoded(letters_alone("black"), "PNG"),
    "white on transparent": lambda: encoded(letters_alone("white"), "PNG"),
    "50 megapixels": lambda: encoded(board(CLUES).convert("L").resize((6144, 8192), 0)),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved(name):
    assert read_bytes(SAVED[name]()) == CLUES


def prose():
    page = Image.new("RGB", (600, 400), "white")
    for row in range(6):
        write(page, (300, 60 + 50 * row), "nel mezzo del cammin", 28, "black")
    return page


@pytest.mark.parametrize(
    ("picture", "problem"),
    [
        (encoded(Image.new("RGB", (640, 480), "blue")), PhotoProblem.NO_BOARD),
        (encoded(Image.new("RGB", (1, 3000)), "PNG"), PhotoProblem.NO_BOARD),
        (encoded(prose()), PhotoProblem.NO_BOARD),
        (b"not a picture", PhotoProblem.BROKEN),
        (encoded(board(CLUES))[:900], PhotoProblem.BROKEN),
        (encoded(Image.new("1", (8000, 8000)), "PNG"), PhotoProblem.TOO_LARGE),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_what_is_no_board(picture, problem):
    with pytest.raises(PhotoError) as raised:
        read_bytes(picture)
    assert raised.value.problem is problem


async def test_photos_in_chats(ada, small):
    picture, member = encoded(board(CLUES)), ada.within(-5)
    ada.say(**ada.attachment(picture))
    assert "CRITICO" in (await member.ask("/risolvi " + " ".join(CLUES))).text
    assert ada.inbox == []
    assert (await ada.settle())[0].text.startswith(f"📷 Ho letto: {', '.join(CLUES)}\n\n🎯 CRITICO")
    partial = encoded(board(CLUES[:3]), "PNG")
    assert "provvisoria" in (await ada.ask(**ada.attachment(partial, "a.png", "image/png"))).text
    assert "Non riesco" in (await ada.ask(**ada.attachment(b"junk"))).text
    assert "CRITICO" in (await member.ask(caption="/risolvi", **ada.attachment(picture))).text
    assert "CRITICO" in (await member.ask("/risolvi", member.say(**ada.attachment(picture)))).text
    assert not any(picture[-200:] in path.read_bytes() for path in small.path.iterdir())


async def test_without_the_extra_it_asks_for_typing(ada, monkeypatch):
    monkeypatch.setattr("bot.photo.find_spec", lambda _: None)
    assert "scrivimi gli indizi" in (await ada.ask(**ada.attachment(b""))).text

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.clues import CluesError, Problem, parse_clues

FIVE = ["punto", "saggio", "arte", "occhio", "città"]
KNOWN = {
    "san pietro": 3,
    "san marco": 3,
    "vasco rossi": 3,
    "carta di credito": 2,
    "gratta e vinci": 2,
    "x-men": 3,
    "colpo d'occhio": 2,
    "punto critico": 2,
    "mano morta": 2,
    "c'era una volta": 2,
}


async def familiarity(expression):
    return KNOWN.get(expression, 0)


@pytest.mark.parametrize(
    "text",
    [
        "punto saggio arte occhio città",
        "  PUNTO,Saggio;arte/occhio | CITTA'. ",
        "punto-saggio-arte-occhio-città",
        "punto - saggio – arte — occhio - città",
        "Indizi:\n1. punto\n2) saggio\n3 - arte\n4 occhio\n5.città",
        "Ghigliottina di stasera\n• punto\n• saggio\n* arte\n- occhio\n- città",
        "gli indizi sono punto saggio arte occhio e città",
        "Aiutami: punto, saggio, arte, occhio, e città?",
        "punto, saggio, arte, occhio e città",
        "Indizio 1: punto Indizio 2: saggio Indizio 3: arte Indizio 4: occhio Indizio 5: città",
        "«punto» “saggio” 'arte' \"occhio\" ‘città’",
        "1️⃣ punto 2️⃣ saggio 3️⃣ arte 4️⃣ occhio 5️⃣ città 🙏",
        "punto😀saggio 🎨 arte 👁️ occhio citta’",
        "punto saggio arte\r\nocchio\u00a0citta\u0300",
        "il punto, saggio, l'arte, un occhio, la città",
        "punto\tsaggio\tarte\tocchio\tcittà",
        "punto: saggio: arte: occhio: città",
        "a) punto b) saggio c) arte d) occhio e) città",
        "A. punto\nB. saggio\nC. arte\nD. occhio\nE. città",
        "Ciao! punto, saggio, arte, occhio, città. Grazie!",
        "ciao bot risolvi punto saggio arte occhio città per favore",
        "Le parole sono punto saggio arte occhio città",
        "Ghigliottina del 12 gennaio\npunto\nsaggio\narte\nocchio\ncittà",
        "Stasera 12/01\n\nPUNTO\nSAGGIO\nARTE\nOCCHIO\nCITTÀ\n€ 160.000",
    ],
)
async def test_five_clues_however_typed(text):
    assert await parse_clues(text, familiarity) == FIVE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "san pietro carta di credito c'era 101 arte",
            "san pietro|carta di credito|c'era|101|arte",
        ),
        ("arte vasco rossi mano punto occhio", "arte|vasco rossi|mano|punto|occhio"),
        ("arte mano punto occhio gratta e vinci", "arte|mano|punto|occhio|gratta e vinci"),
        ("x-men colpo d'occhio arte", "x-men|colpo d'occhio|arte"),
        ("tizio caio, arte, mano, punto, occhio", "tizio caio|arte|mano|punto|occhio"),
        ("punto critico arte mano occhio", "punto|critico|arte|mano|occhio"),
        ("san pietro, arte", "san pietro|arte"),
        ("punto per arte mano occhio", "punto|per|arte|mano|occhio"),
        ("1 2 3 stella 4", "1|2|3|stella|4"),
        ("1, uno, 2, due, tre", "1|uno|2|due|tre"),
        ("1 re 2 sette 3 4 4 mare 5 nani", "re|sette|4|mare|nani"),
        ("arte, a, e, mano, punto", "arte|a|e|mano|punto"),
        ("1.000 miglia lire", "1000|miglia|lire"),
        ("S.Marco, s. rocco, arte", "san marco|san rocco|arte"),
        ("arte\nsole, mare\nw.c.\nmano\npunto", "arte|sole mare|w c|mano|punto"),
        ("punto e saggio", "punto|saggio"),
        ("punto critico", "punto|critico"),
        ("punto saggio punto", "punto|saggio"),
        ("ciao arte mano punto grazie", "ciao|arte|mano|punto|grazie"),
        ("aiuto arte mano punto vasco rossi", "aiuto|arte|mano|punto|vasco rossi"),
        ("arte mano vasco rossi punto grazie", "arte|mano|vasco rossi|punto|grazie"),
        ("ciao arte mano vasco rossi punto occhio", "arte|mano|vasco rossi|punto|occhio"),
        ("ciao, tizio caio, mano, punto, arte", "ciao|tizio caio|mano|punto|arte"),
        ("oggi\narte\nmano\npunto\nocchio", "oggi|arte|mano|punto|occhio"),
        ("indizi, arte, mano, punto, occhio", "indizi|arte|mano|punto|occhio"),
        ("S.Anna, arte", "sant'anna|arte"),
        ("vasco rossi arte mano", "vasco rossi|arte|mano"),
        ("arte mano al volo punto occhio", "arte|mano|al volo|punto|occhio"),
        ("arte vasco rossi mano punto al volo", "arte|vasco rossi|mano|punto|al volo"),
        ("arte mano al volo", "arte|mano|al volo"),
        ("arte carta di credito mano occhio", "arte|carta di credito|mano|occhio"),
        ("arte mano pane di segale punto occhio", "arte|mano|pane di segale|punto|occhio"),
        ("arte mano non dire punto occhio", "arte|mano|non dire|punto|occhio"),
        ("arte mano senza punto occhio", "arte|mano|senza|punto|occhio"),
        ("arte mano tam tam punto occhio", "arte|mano|tam tam|punto|occhio"),
    ],
)
async def test_what_goes_together(text, expected):
    assert await parse_clues(text, familiarity) == expected.split("|")


@pytest.mark.parametrize(
    ("text", "clue"),
    [("4. occhio", "occhio"), ("5) al volo", "al volo"), ("e arte", "arte"), ("mille", "mille")],
)
async def test_a_clue_that_comes_by_itself(text, clue):
    assert await parse_clues(text, familiarity, fewest=1) == [clue]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", Problem.NO_CLUES),
        ("punto", Problem.NO_CLUES),
        ("🙂 !!", Problem.NO_CLUES),
        ("ciao come stai?", Problem.NO_CLUES),
        ("ciao, come stai?", Problem.NO_CLUES),
        ("ok grazie", Problem.NO_CLUES),
        ("uno due tre quattro cinque sette", Problem.UNCLEAR),
        ("punto critico mano morta arte occhio", Problem.UNCLEAR),
        ("mano morta pane di segale arte occhio", Problem.UNCLEAR),
        ("a1, a2, a3, a4, a5, a6", Problem.UNCLEAR),
        ("parola " * 100, Problem.TOO_LONG),
        ("x" * 61 + " arte", Problem.TOO_LONG),
    ],
)
async def test_what_is_no_game(text, problem):
    with pytest.raises(CluesError) as raised:
        await parse_clues(text, familiarity)
    assert raised.value.problem is problem


@given(
    clues=st.permutations(FIVE),
    separators=st.lists(
        st.sampled_from([" ", ",", " , ", ";", "\n", " / ", " - ", "\n- ", "🙂"]),
        min_size=5,
        max_size=5,
    ),
    case=st.sampled_from([str.lower, str.upper, str.title]),
)
async def test_any_mix_of_separators(clues, separators, case):
    text = "".join(
        case(clue) + separator for clue, separator in zip(clues, separators, strict=True)
    )
    assert await parse_clues(text, familiarity) == clues


@given(st.text() | st.text("aé1 2,.-'e\n:dì"))
async def test_any_text_gives_clues_or_a_named_problem(text):
    try:
        clues = await parse_clues(text, familiarity)
    except CluesError as error:
        assert error.problem in Problem
    else:
        assert 2 <= len(clues) <= 5
        assert all(clues)

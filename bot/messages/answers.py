"""The solver's answers, and what is said when there can't be one."""

from bot.clues import MAX_MESSAGE_LENGTH, Problem
from bot.messages import Html, Language, Text, escaped, lines, shortened
from knowledge.solver import Link, Solution
from knowledge.solver.model import FULL_GAME
from knowledge.solver.solver import MAX_CLUE_LENGTH

_EXAMPLE = "<code>punto saggio arte occhio giudizio</code>"
_MAX_PHRASE = 120

PROBLEMS = {
    Problem.NO_CLUES: Text(
        f"Servono da due a cinque indizi, per esempio:\n{_EXAMPLE}",
        f"A game needs two to five clues, for example:\n{_EXAMPLE}",
    ),
    Problem.TOO_LONG: Text(
        f"Troppo lungo: al massimo {MAX_MESSAGE_LENGTH} caratteri, e {MAX_CLUE_LENGTH} "
        "per indizio. "
        f"Per esempio:\n{_EXAMPLE}",
        f"Too long: at most {MAX_MESSAGE_LENGTH} characters, and {MAX_CLUE_LENGTH} for a clue. "
        f"For example:\n{_EXAMPLE}",
    ),
    Problem.UNCLEAR: Text(
        "Conto più di cinque indizi: quali parole vanno insieme? Separali con le virgole:\n"
        "<code>san pietro, carta di credito, arte, occhio, punto</code>",
        "I count more than five clues: which words go together? Separate them with commas:\n"
        "<code>san pietro, carta di credito, arte, occhio, punto</code>",
    ),
}
# Each with the least confidence that it stands for.
_CERTAINTY = (
    (0.9, Text("Ne sono quasi certo", "I'm almost certain")),
    (0.65, Text("Ne sono abbastanza sicuro", "I'm fairly sure")),
    (0.35, Text("Potrebbe essere questa", "It could be this one")),
    (0.0, Text("Sto solo tirando a indovinare", "I'm only guessing")),
)
_UNLINKED = Text("<i>nessun legame</i>", "<i>no link</i>")
_UNKNOWN = Text("Non conosco: {clues}", "I don't know: {clues}")
_CORRECTED = Text("Ho letto «{typed}» come «{read}».", "I read “{typed}” as “{read}”.")
_ALTERNATIVES = Text("Alternative: {words}", "Alternatives: {words}")
_PROVISIONAL = Text(
    "⏳ Risposta provvisoria, con {count} indizi su 5.",
    "⏳ A provisional answer, from {count} clues of 5.",
)
_NOTHING = Text(
    "Non trovo nessuna parola che leghi questi indizi.", "I find no word that links these clues."
)
_IN_SECRET = Text(
    "La soluzione: <tg-spoiler>{answer}</tg-spoiler>",
    "The solution: <tg-spoiler>{answer}</tg-spoiler>",
)
_FIRST_CLUE = Text(
    f"Primo indizio: <b>{{clue}}</b>. {{prompt}}\nO scrivili tutti insieme:\n{_EXAMPLE}",
    f"First clue: <b>{{clue}}</b>. {{prompt}}\nOr type them all at once:\n{_EXAMPLE}",
)
_SEND_NEXT = Text("Mandami il prossimo.", "Send me the next.")
_REPLY_WITH_NEXT = Text("Rispondi qui con il prossimo.", "Reply here with the next.")
IN_PLAY = Text(
    "🤐 Questi indizi sono in gioco in una sfida: ne riparliamo quando è finita.",
    "🤐 These clues are in an open round: ask me when it's over.",
)
INLINE_HINT = Text("Scrivi da due a cinque indizi", "Type two to five clues")
INLINE_IN_PLAY = Text("🤐 Questi indizi sono in gioco", "🤐 These clues are in an open round")
WRONG_BUTTON = Text("👎 Sbagliata", "👎 Wrong")
FLAG_USAGE = Text(
    "Rispondi alla mia soluzione sbagliata con /segnala e la parola giusta.",
    "Reply to my wrong answer with /flag and the right word.",
)
FLAG_ASK = Text(
    "Grazie, segnalata. Se sai la parola giusta, rispondi alla soluzione con /segnala e la parola.",
    "Thanks, flagged. If you know the right word, reply to the answer with /flag and the word.",
)
FLAGGED = Text("Grazie, lo segnalo a chi mi gestisce.", "Thanks, I'll pass it on to my admins.")
TOO_MANY_FLAGS = Text(
    "Per oggi hai segnalato abbastanza, grazie!", "That's enough flags for today, thanks!"
)

PHOTO_READ = Text("📷 Ho letto: {clues}", "📷 I read: {clues}")
PHOTO_UNAVAILABLE = Text(
    "Qui non posso leggere le foto: scrivimi gli indizi.",
    "I can't read photos here: please type the clues.",
)
PHOTO_NO_BOARD = Text(
    "Non vedo il tabellone con gli indizi. Riprova più da vicino, o scrivili.",
    "I see no board of clues. Try from closer, or type them.",
)
PHOTO_BROKEN = Text(
    "Non riesco ad aprire questa immagine. Mandami un JPEG o un PNG, o scrivi gli indizi.",
    "I can't open this image. Send a JPEG or a PNG, or type the clues.",
)
PHOTO_TOO_LARGE = Text(
    "Immagine troppo grande: al massimo {megapixels} megapixel e {megabytes} MB.",
    "That image is too large: at most {megapixels} megapixels and {megabytes} MB.",
)
PHOTO_BUSY = Text(
    "Ho troppe foto in coda: fai prima a scrivere gli indizi.",
    "I have too many photos waiting: typing the clues will be quicker.",
)


def certainty(confidence: float, language: Language) -> str:
    wording = next(text for least, text in _CERTAINTY if confidence >= least)
    return f"{wording(language)} ({min(round(confidence * 100), 99)}%)"


def link_lines(links: tuple[Link, ...], language: Language) -> Html:
    def line(link: Link) -> Html:
        phrase = (
            escaped(shortened(link.phrase, _MAX_PHRASE)) if link.phrase else _UNLINKED(language)
        )
        return Html(f"• <b>{escaped(link.clue)}</b>: {phrase}")

    return lines(*map(line, links))


def answer(solution: Solution, language: Language, shown: int = 0) -> Html:
    """One candidate with its phrases, the others by name, and any notes on the clues."""
    notes = [
        _CORRECTED(language, typed=typed, read=read) for typed, read in solution.corrections.items()
    ]
    if solution.unknown:
        notes.append(_UNKNOWN(language, clues=", ".join(solution.unknown)))
    if not solution.candidates:
        return lines(_NOTHING(language), *notes)
    if len(solution.clues) < FULL_GAME:
        notes.append(_PROVISIONAL(language, count=len(solution.clues)))
    chosen = solution.candidates[shown]
    others = ", ".join(other.word for other in solution.candidates if other is not chosen)
    return lines(
        Html(f"{'🔎' if shown else '🎯'} <b>{escaped(chosen.word.upper())}</b>"),
        certainty(chosen.confidence, language),
        "",
        link_lines(chosen.links, language),
        "" if others or notes else None,
        _ALTERNATIVES(language, words=others) if others else None,
        *notes,
    )


def _ask_for_next(language: Language, in_private: bool) -> Html:
    return (_SEND_NEXT if in_private else _REPLY_WITH_NEXT)(language)


def first_clue(clue: str, language: Language, *, in_private: bool) -> Html:
    return _FIRST_CLUE(language, clue=clue, prompt=_ask_for_next(language, in_private))


def answer_in_chat(
    solution: Solution, language: Language, shown: int = 0, *, in_private: bool
) -> Html:
    """A provisional answer also says how to add a clue."""
    is_provisional = solution.candidates and len(solution.clues) < FULL_GAME
    prompt = _ask_for_next(language, in_private) if is_provisional else None
    return lines(answer(solution, language, shown), prompt)


def spoiler(solution: Solution, shown: int, language: Language) -> Html:
    """The clues in the open, and the answer for those who tap."""
    chosen = solution.candidates[shown]
    hidden = lines(
        Html(f"<b>{escaped(chosen.word.upper())}</b>"), link_lines(chosen.links, language)
    )
    return lines(" · ".join(solution.clues).upper(), "", _IN_SECRET(language, answer=hidden))

"""What the bot says while hosting rounds."""

from bot.challenge import rules
from bot.challenge.rules import Mode, Round
from bot.challenge.scores import Record, Standing
from bot.messages import Html, Language, Text, lines, number
from bot.messages.answers import link_lines
from knowledge.puzzles import Level
from knowledge.words import plain

_LEVELS = {
    Level.EASY: Text("facile", "easy"),
    Level.MEDIUM: Text("media", "medium"),
    Level.HARD: Text("difficile", "hard"),
}
_TITLES = {
    Mode.CLASSIC: Text(
        "🔪 <b>La Ghigliottina</b> · {level}", "🔪 <b>La Ghigliottina</b> · {level}"
    ),
    Mode.PAIRS: Text(
        "🔪 <b>La Ghigliottina a coppie</b> · {level}",
        "🔪 <b>La Ghigliottina in pairs</b> · {level}",
    ),
    Mode.DAILY: Text("📅 <b>La Ghigliottina del giorno</b>", "📅 <b>Today's Ghigliottina</b>"),
    Mode.CUSTOM: Text("✍️ <b>La Ghigliottina di {setter}</b>", "✍️ <b>{setter}'s Ghigliottina</b>"),
}
_MATCH_ROUND = Text("Sfida {number} di {rounds}", "Round {number} of {rounds}")
_PRIZE = Text("💰 {prize} €", "💰 €{prize}")
_SECONDS = Text("{prize} · ⏱ {seconds} secondi", "{prize} · ⏱ {seconds} seconds")
_JUST_TYPE = Text("Scrivi la parola che li lega!", "Type the word that links them!")
_REPLY = Text(
    "Per giocare <b>rispondi a questo messaggio</b>, o usa /rispondi@{bot}.",
    "To play, <b>reply to this message</b> or use /guess@{bot}.",
)
_PICK = Text(
    "Coppia {number} di 5: qual è l'indizio vero? Ogni errore dimezza il premio.",
    "Pair {number} of 5: which is the true clue? Each miss halves the prize.",
)
_HINT = Text(
    "💡 <code>{mask}</code>\nIl premio si dimezza: {prize}",
    "💡 <code>{mask}</code>\nThe prize is halved: {prize}",
)
_WON = Text("🏆 Vince <b>{name}</b>! {prize}", "🏆 <b>{name}</b> wins! {prize}")
_TIME_UP = Text("⏱ Tempo scaduto!", "⏱ Time's up!")
_STOPPED = Text("🛑 Sfida chiusa.", "🛑 Round ended.")
_SOLUTION = Text("La parola era <b>{word}</b>", "The word was <b>{word}</b>")
_STREAK = Text("🔥 Giorni di fila: {days}", "🔥 Days in a row: {days}")
_BOT_RIGHT = Text(
    "🤖 Io, senza sbirciare, avevo detto {word}: giusto!",
    "🤖 Without peeking I said {word}: right!",
)
_BOT_WRONG = Text(
    "🤖 Io, senza sbirciare, avevo detto {word}.", "🤖 Without peeking I said {word}."
)
_BOT_STUMPED = Text("🤖 Io non ne avevo idea.", "🤖 I had no idea.")
_PODIUM = Text("🏁 <b>Fine della partita: il podio</b>", "🏁 <b>End of the match: the podium</b>")
_WEEK = Text("🏆 <b>Questa settimana</b>", "🏆 <b>This week</b>")
_ALL_TIME = Text("👑 <b>Di sempre</b>", "👑 <b>All time</b>")
_NO_WINNERS = Text("Ancora nessun vincitore.", "No winners yet.")
_STANDING = Text("{place} {name} – {points} € ({wins})", "{place} {name} – €{points} ({wins})")
_RECORD = Text(
    "📊 <b>{name}</b>\nSfide giocate: {played}\nVinte: {wins}\nMontepremi: {points} €\n"
    "Risposta più veloce: {fastest}\nGiorni di fila: {streak} (record: {best_streak})",
    "📊 <b>{name}</b>\nRounds played: {played}\nWon: {wins}\nWinnings: €{points}\n"
    "Fastest answer: {fastest}\nDays in a row: {streak} (best: {best_streak})",
)

SOMEONE = Text("Qualcuno", "Someone")
HINT_BUTTON = Text("💡 Indizio (premio a metà)", "💡 Hint (halves the prize)")
NEXT_BUTTON = Text("▶️ Un'altra", "▶️ Next round")
BAD_PUZZLE_BUTTON = Text("👎 Non va", "👎 Bad puzzle")
NEAR = Text("Quasi!", "Quasi! Almost there.")
ALREADY_OPEN = Text(
    "C'è già una sfida in corso qui. /basta la chiude.",
    "A round is already open here. /stop ends it.",
)
NONE_OPEN = Text(
    "Non c'è una sfida in corso. Lanciane una con /sfida.",
    "No round is open. Start one with /challenge.",
)
COMING_UP = Text("La prossima sfida sta per cominciare.", "The next round is about to start.")
GUESS_USAGE = Text(
    "Scrivi una parola sola dopo il comando: /rispondi parola",
    "Put a single word after the command: /guess word",
)
ONE_WORD = Text(
    "Rispondi con una parola sola. Se ti arrendi, /basta.",
    "Guess with a single word. To give up, /stop.",
)
OUT_OF_GUESSES = Text(
    f"Hai finito i tuoi {rules.MAX_GUESSES} tentativi.",
    f"You have used your {rules.MAX_GUESSES} guesses.",
)
NO_MORE_HINTS = Text("Gli aiuti sono finiti.", "There are no more hints.")
HINT_TAKEN = Text("Questo aiuto è già stato preso.", "That hint has been taken.")
PICK_FIRST = Text(
    "Prima scegliete gli indizi con i pulsanti.", "Pick the clues with the buttons first."
)
RIGHT_PICK = Text("Giusto!", "Right!")
WRONG_PICK = Text("Zac! Il premio si dimezza.", "Chop! The prize is halved.")
NOT_YOURS_TO_STOP = Text(
    "Può chiuderla solo chi l'ha lanciata, o un amministratore del gruppo.",
    "Only whoever started it, or a group admin, can end it.",
)
START_USAGE = Text(
    f"Scegli tra facile, media e difficile; una partita ha da 2 a {rules.MAX_MATCH_ROUNDS} sfide. "
    "Per esempio: /sfida facile, o /partita 5 difficile.",
    f"Choose easy, medium or hard; a match has 2 to {rules.MAX_MATCH_ROUNDS} rounds. "
    "For example: /challenge easy, or /match 5 hard.",
)
NO_PUZZLES = Text(
    "Non posso creare sfide: la mia base di conoscenza non ha il lessico.",
    "I can't make puzzles: my knowledge base lacks the lexicon.",
)
DAILY_PLAYED = Text(
    "Qui la sfida di oggi è già stata giocata. A domani, o intanto /sfida!",
    "Today's puzzle has been played here. See you tomorrow, or /challenge meanwhile!",
)
DAILY_ON = Text(
    "Pubblico la sfida del giorno alle {time}, ora di Roma. Per smettere: /quotidiana off",
    "I post the daily puzzle at {time}, Rome time. To stop: /daily off",
)
DAILY_OFF = Text(
    "Qui non pubblico la sfida del giorno. Per averla alle 20: /quotidiana 20",
    "I don't post the daily puzzle here. To have it at 20:00: /daily 20",
)
DAILY_USAGE = Text(
    "Dimmi un'ora, come /quotidiana 20 o /quotidiana 19:45, oppure /quotidiana off.",
    "Give me an hour, such as /daily 20 or /daily 19:45, or else /daily off.",
)
GROUP_ADMINS_ONLY = Text(
    "Può deciderlo solo un amministratore del gruppo.", "Only a group admin can set that."
)
PROPOSE_IN_PRIVATE = Text(
    "Scrivimela in privato, così nessuno sbircia.", "Send it to me in private, so nobody peeks."
)
PROPOSE_BUTTON = Text("✍️ Scrivi la tua sfida", "✍️ Write your puzzle")
PROPOSE_IN_GROUP_FIRST = Text(
    "Scrivi prima /proponi nel gruppo che vuoi sfidare.",
    "First send /propose in the group that you want to challenge.",
)
PROPOSE_USAGE = Text(
    "Mandami cinque indizi, un uguale e la soluzione (una parola, diversa dagli indizi):\n"
    "<code>punto, saggio, arte, occhio, giudizio = critico</code>",
    "Send five clues, an equals sign and the solution (one word, unlike the clues):\n"
    "<code>punto, saggio, arte, occhio, giudizio = critico</code>",
)
PROPOSED = Text(
    "Pubblicata! Tu non puoi vincerla, ma io ci provo.",
    "Posted! You can't win it, but I'll have a go.",
)
PROPOSAL_MUST_WAIT = Text(
    "Nel gruppo c'è una sfida in corso: rimandamela quando è finita.",
    "A round is open in the group: send it again when that is over.",
)
PROPOSAL_FAILED = Text("Non riesco a scrivere in quel gruppo.", "I can't write in that group.")
NO_RECORD = Text(
    "Non hai ancora giocato. Comincia con /sfida!", "You haven't played yet. Start with /challenge!"
)
FORGOTTEN = Text(
    "Fatto: ho cancellato il tuo nome, i tuoi punteggi e le tue segnalazioni.",
    "Done: I have erased your name, your scores and your flags.",
)


def _prize(round_: Round) -> Html:
    return _PRIZE(round_.language, prize=number(round_.prize, round_.language))


def _title(round_: Round, setter: str = "") -> Html:
    language = round_.language
    title = _TITLES[round_.mode](language, level=_LEVELS[round_.level](language), setter=setter)
    return lines(title, _MATCH_ROUND(language, **vars(round_.match)) if round_.match else None)


def puzzle(round_: Round, seconds: int, setter: str, bot: str | None) -> Html:
    """`bot` is the bot's username where plain text can't reach it."""
    language = round_.language
    return lines(
        _title(round_, setter),
        "",
        Html(f"<b>{lines(*(clue.upper() for clue in round_.puzzle.clues))}</b>"),
        "",
        _SECONDS(language, prize=_prize(round_), seconds=seconds),
        _REPLY(language, bot=bot) if bot else _JUST_TYPE(language),
    )


def picking(round_: Round) -> Html:
    picked = zip(round_.puzzle.clues, round_.picks, strict=False)
    is_over = len(round_.picks) == len(round_.puzzle.clues)
    return lines(
        _title(round_),
        "",
        *(f"{'✅' if was_right else '🔪'} {clue.upper()}" for clue, was_right in picked),
        _prize(round_),
        None if is_over else _PICK(round_.language, number=len(round_.picks) + 1),
    )


def hint(round_: Round) -> Html:
    mask = rules.masked(round_.puzzle.solution, round_.hints)
    return _HINT(round_.language, mask=mask, prize=_prize(round_))


def result(round_: Round, winner: str | None, streak: int) -> Html:
    language, solution = round_.language, round_.puzzle.solution
    if winner:
        outcome = _WON(language, name=winner, prize=_prize(round_))
    else:
        outcome = (_STOPPED if round_.stopped else _TIME_UP)(language)
    if not round_.opened:
        return outcome
    blind = None
    if round_.mode is Mode.CUSTOM:
        guess = round_.bot_guess or ""
        wording = (
            _BOT_RIGHT if plain(guess) == plain(solution) else _BOT_WRONG if guess else _BOT_STUMPED
        )
        blind = lines("", wording(language, word=guess.upper()))
    return lines(
        outcome,
        _STREAK(language, days=streak) if streak else None,
        _SOLUTION(language, word=solution.upper()),
        "",
        link_lines(round_.puzzle.links, language),
        blind,
    )


def _standings(leaders: list[Standing], language: Language) -> Html:
    places = ["🥇", "🥈", "🥉", *(f"{place}." for place in range(4, len(leaders) + 1))]
    rows = [
        _STANDING(
            language,
            place=place,
            name=leader.name,
            points=number(leader.points, language),
            wins=leader.wins,
        )
        for place, leader in zip(places, leaders, strict=False)
    ]
    return lines(*rows) or _NO_WINNERS(language)


def podium(leaders: list[Standing], language: Language) -> Html:
    return lines(_PODIUM(language), _standings(leaders, language))


def leaderboard(week: list[Standing], ever: list[Standing], language: Language) -> Html:
    return lines(
        _WEEK(language),
        _standings(week, language),
        "",
        _ALL_TIME(language),
        _standings(ever, language),
    )


def record(name: str, stored: Record, language: Language) -> Html:
    shown = {
        "points": number(stored.points, language),
        "fastest": f"{stored.fastest:.0f} s" if stored.fastest else "–",
    }
    return _RECORD(language, name=name, **vars(stored) | shown)

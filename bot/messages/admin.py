"""What the bot says to its admins."""

from datetime import timedelta

from bot.flags import Flag
from bot.messages import Html, Language, Text, lines, number, shortened
from bot.monitoring import Stats
from knowledge.database import Summary

MAX_UPLOAD_BYTES = 5 << 20
MAX_TAUGHT_LENGTH = 200
_SOURCES_SHOWN = 20

REFUSAL = Text(
    "Questo comando è per gli amministratori del bot. Il tuo id è <code>{id}</code>.",
    "This command is for the bot's admins. Your id is <code>{id}</code>.",
)
RELOADING = Text("⏳ Ricarico…", "⏳ Reloading…")
ALREADY_RELOADING = Text(
    "Sto già ricaricando: aspetta che finisca.", "A reload is already running: wait for it to end."
)
QUEUED = Text(
    "Sto già ricaricando: lo faccio subito dopo.", "A reload is running: I'll do this right after."
)
RELOAD_FAILED = Text(
    "❌ Non ho cambiato nulla, e continuo con la base di prima.\n{reason}",
    "❌ Nothing has changed, and the old base keeps serving.\n{reason}",
)
TEACH_USAGE = Text(
    f"Scrivi una frase per riga, di almeno due parole piene e al massimo {MAX_TAUGHT_LENGTH} "
    "caratteri:\n<code>/insegna punto critico</code>",
    f"Give one phrase a line, of at least two content words and at most {MAX_TAUGHT_LENGTH} "
    "characters:\n<code>/teach punto critico</code>",
)
HIDE_USAGE = Text(
    "Scrivi la frase come la mostro io:\n<code>/rimuovi punto critico</code>",
    "Give the phrase as I show it:\n<code>/remove punto critico</code>",
)
UPLOAD_TOO_LARGE = Text(
    f"Il file supera i {MAX_UPLOAD_BYTES >> 20} MB: usa <code>ghigliottina ingest</code>.",
    f"The file is over {MAX_UPLOAD_BYTES >> 20} MB: use <code>ghigliottina ingest</code>.",
)
UPLOAD_EMPTY = Text("Il file è vuoto.", "The file is empty.")
_RELOADED = Text(
    "✅ <b>Base ricaricata</b>\nParole: {words}\nCoppie: {pairs}\nFonti: {sources}",
    "✅ <b>Reloaded</b>\nWords: {words}\nPairs: {pairs}\nSources: {sources}",
)
_UNMATCHED = Text("⚠️ Non trovo questa frase: {phrases}", "⚠️ I can't find this phrase: {phrases}")
_STATUS = Text(
    "<b>Stato</b>\nAttivo da: {uptime}\nPartite risolte: {solved}\n"
    "Tempi di risposta: mediana {median} ms, p99 {p99} ms\nSfide aperte: "
    "{rounds}\nErrori: {errors}\n\n"
    "<b>Fonti</b> ({words} parole, {pairs} coppie)",
    "<b>Status</b>\nUptime: {uptime}\nGames solved: {solved}\n"
    "Answer times: median {median} ms, p99 {p99} ms\nOpen rounds: {rounds}\nErrors: {errors}\n\n"
    "<b>Sources</b> ({words} words, {pairs} pairs)",
)
_FLAGS = Text("<b>Segnalazioni</b> ({total})", "<b>Flags</b> ({total})")
_FLAG_KINDS = {"answer": Text("risposta", "answer"), "puzzle": Text("sfida", "puzzle")}
_SUGGESTION = Text(", giusta: <b>{word}</b>", ", right word: <b>{word}</b>")
_FLAGS_USAGE = Text(
    "Correggi con /insegna o /rimuovi. Per archiviare: /segnalazioni <i>numero</i>, o "
    "<i>tutte</i>.",
    "Mend with /teach or /remove. To dismiss: /flags <i>number</i>, or <i>all</i>.",
)


def progress(step: str, fraction: float, language: Language) -> Html:
    return lines(RELOADING(language), f"{step}: {fraction:.0%}")


def reloaded(before: Summary, after: Summary, language: Language) -> Html:
    def change(old: int, new: int) -> str:
        return f"{number(old, language)} → {number(new, language)}"

    return _RELOADED(
        language,
        words=change(before.words, after.words),
        pairs=change(before.pairs, after.pairs),
        sources=change(len(before.sources), len(after.sources)),
    )


def unmatched(phrases: list[str], language: Language) -> Html | None:
    return _UNMATCHED(language, phrases=shortened("; ".join(phrases), 1000)) if phrases else None


def status(stats: Stats, summary: Summary, rounds: int, language: Language) -> Html:
    errors = ", ".join(f"{name} {count}" for name, count in stats.errors.most_common(5))
    figures = _STATUS(
        language,
        uptime=timedelta(seconds=int(stats.uptime)),
        solved=number(stats.solved, language),
        median=round(stats.answer_ms(0.5)),
        p99=round(stats.answer_ms(0.99)),
        rounds=rounds,
        errors=errors or 0,
        words=number(summary.words, language),
        pairs=number(summary.pairs, language),
    )
    sources = [f"• {shortened(s.name, 80)}: {number(s.pairs, language)}" for s in summary.sources]
    return lines(figures, *sources[:_SOURCES_SHOWN], "…" if len(sources) > _SOURCES_SHOWN else None)


def flag_list(flags: dict[int, Flag], total: int, language: Language) -> Html:
    def line(position: int, flag: Flag) -> Html:
        what = lines(
            f"{position}. {_FLAG_KINDS[flag.kind](language)}: "
            f"{shortened(flag.clues, 120)} → {flag.word}"
        )
        return Html(what + (_SUGGESTION(language, word=flag.suggestion) if flag.suggestion else ""))

    listed = [line(position, flag) for position, flag in flags.items()]
    return lines(_FLAGS(language, total=total), *listed, _FLAGS_USAGE(language) if flags else None)

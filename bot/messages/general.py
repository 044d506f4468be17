"""Greetings, help, command menus and the replies that any feature may need."""

from bot.messages import Text

START = Text(
    "Ciao! Risolvo la <b>Ghigliottina</b>: mandami i cinque indizi, o una foto del tabellone, "
    "e ti dico la parola che li lega.\n\nProva: <code>punto saggio arte occhio giudizio</code>\n\n"
    "Vuoi giocare tu? /sfida, anche in gruppo. Tutto il resto è in /aiuto.",
    "Hi! I solve <b>La Ghigliottina</b>: send me the five Italian clues, or a photo of the board, "
    "and I'll find the word that links them.\n\nTry: <code>punto saggio arte occhio giudizio</code>"
    "\n\nWant to play? /challenge, in groups too. The rest is in /help.",
)
HELP = Text(
    """<b>Risolvere</b>
Scrivimi gli indizi (ne bastano due) o mandami una foto del tabellone:
<code>punto saggio arte occhio giudizio</code>
Nei gruppi usa /risolvi; in ogni chat, <code>@{bot}</code> e gli indizi.
/segnala <i>parola</i> – se sbaglio, dimmi quella giusta

<b>Giocare</b>
/sfida – una ghigliottina (anche <i>facile</i> o <i>difficile</i>)
/partita 5 – più sfide di fila, con podio
/coppie – come in TV: prima scegli gli indizi
/oggi – la sfida del giorno
/quotidiana 20 – la pubblico ogni giorno a quell'ora
/proponi – inventa una sfida per il gruppo
/rispondi <i>parola</i> – o rispondi al mio messaggio
/indizio – un aiuto, che dimezza il premio
/basta – chiude la sfida

<b>Punteggi</b>
/classifica · /statistiche
/dimenticami – cancella subito i tuoi dati""",
    """<b>Solve</b>
Send me the clues (two are enough) or a photo of the board:
<code>punto saggio arte occhio giudizio</code>
In groups use /solve; in any chat, <code>@{bot}</code> and the clues.
/flag <i>word</i> – if I'm wrong, tell me the right one

<b>Play</b>
/challenge – one round (also <i>easy</i> or <i>hard</i>)
/match 5 – several rounds, with a podium
/pairs – as on TV: pick the clues first
/today – the puzzle of the day
/daily 20 – I post it every day at that hour
/propose – set your own puzzle for the group
/guess <i>word</i> – or reply to my message
/hint – a hint, which halves the prize
/stop – ends the round

<b>Scores</b>
/top · /stats
/forgetme – erases your data at once""",
)
SLOW_DOWN = Text(
    "Piano! Troppi messaggi: riprova tra qualche secondo.",
    "Slow down! Too many messages: try again in a few seconds.",
)
FAILED = Text(
    "Qualcosa è andato storto da parte mia. Riprova tra poco.",
    "Something went wrong on my side. Try again shortly.",
)
UNKNOWN_COMMAND = Text(
    "Non conosco questo comando: vedi /aiuto.", "I don't know that command: see /help."
)
EXPIRED = Text("Questo pulsante è scaduto.", "This button has expired.")

# By Italian name.
COMMANDS = {
    "risolvi": Text("Trova la parola dai cinque indizi", "Find the word from five clues"),
    "sfida": Text("Gioca una ghigliottina", "Play a round"),
    "rispondi": Text("Tenta una risposta", "Make a guess"),
    "indizio": Text("Un aiuto, che dimezza il premio", "A hint, which halves the prize"),
    "basta": Text("Chiudi la sfida", "End the round"),
    "partita": Text("Più sfide di fila, con podio", "Several rounds, with a podium"),
    "coppie": Text("Come in TV: scegli tu gli indizi", "As on TV: pick the clues yourself"),
    "oggi": Text("La sfida del giorno", "The puzzle of the day"),
    "quotidiana": Text(
        "Pubblica la sfida del giorno a un'ora fissa", "Post the daily puzzle at a set hour"
    ),
    "proponi": Text("Inventa una sfida per il gruppo", "Set your own puzzle for the group"),
    "classifica": Text("La settimana e sempre", "This week and all time"),
    "statistiche": Text("I tuoi risultati", "Your record"),
    "segnala": Text("Segnala una risposta sbagliata", "Flag a wrong answer"),
    "aiuto": Text("Come funziona", "How it works"),
    "dimenticami": Text("Cancella subito i tuoi dati", "Erase your data at once"),
    "ricarica": Text("Ricarica la base di conoscenza", "Reload the knowledge base"),
    "insegna": Text("Aggiungi una frase", "Add a phrase"),
    "rimuovi": Text("Nascondi una frase sbagliata", "Hide a wrong phrase"),
    "segnalazioni": Text("Le segnalazioni dei giocatori", "The players' flags"),
    "stato": Text("Come sta il bot", "How the bot is doing"),
}

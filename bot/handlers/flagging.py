"""Players flag wrong answers and bad puzzles, and admins go through the flags."""

import time

from bot.context import Event
from bot.flags import Flag
from bot.handlers.solving import concerned_answer
from bot.messages import Text, admin, answers, general, shortened
from knowledge.solver.solver import MAX_CLUE_LENGTH

_LISTED = 15


async def flag_answer(event: Event) -> None:
    answered = concerned_answer(event)
    if answered and answered.words:
        suggestion = shortened(" ".join(event.text.split()), MAX_CLUE_LENGTH) or None
        flag = Flag("answer", ", ".join(answered.clues), answered.words[0], suggestion)
        await _add(event, flag, answers.FLAGGED if suggestion else answers.FLAG_ASK)
    else:
        await event.tell(answers.FLAG_USAGE)


async def wrong_button(event: Event) -> None:
    answered = event.services.recent.find(event.chat, "answer", event.message.id)
    if answered and answered.words:
        await _add(
            event, Flag("answer", ", ".join(answered.clues), answered.words[0]), answers.FLAG_ASK
        )
    else:
        await event.tell(general.EXPIRED)


async def bad_puzzle_button(event: Event) -> None:
    round_ = await event.services.host.rounds.get(event.button_numbers[0])
    if round_ and round_.chat == event.chat and not round_.is_live:
        await _add(
            event,
            Flag("puzzle", ", ".join(round_.puzzle.clues), round_.puzzle.solution),
            answers.FLAGGED,
        )
    else:
        await event.tell(general.EXPIRED)


async def _add(event: Event, flag: Flag, thanks: Text) -> None:
    added = await event.services.flags.add(event.sender.id, flag, time.time())
    await event.tell(thanks if added else answers.TOO_MANY_FLAGS)


async def list_flags(event: Event) -> None:
    """With a number, or "tutte", it dismisses that flag or all of them first."""
    flags, asked = event.services.flags, event.text.lower().lstrip("#")
    if asked in ("tutte", "all"):
        await flags.dismiss(None)
    elif asked.isdecimal() and len(asked) < 10:
        await flags.dismiss(int(asked))
    await event.reply(admin.flag_list(*await flags.latest(_LISTED), event.language))

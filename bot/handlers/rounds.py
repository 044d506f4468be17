"""Starting and ending rounds, their hints, and the picks of the show's full form."""

from bot.challenge import rules
from bot.challenge.rules import Match, Mode, Phase, Round
from bot.context import Event
from bot.messages import general
from bot.messages import rounds as say
from knowledge.errors import KnowledgeError
from knowledge.puzzles import Level
from knowledge.words import words

_LEVELS = {
    "facile": Level.EASY,
    "media": Level.MEDIUM,
    "medio": Level.MEDIUM,
    "difficile": Level.HARD,
}
_LEVELS |= {level.value: level for level in Level}
_DEFAULT_MATCH = 5


async def challenge(event: Event) -> None:
    await _start_as_typed(event, Mode.CLASSIC, 1)


async def pairs(event: Event) -> None:
    await _start_as_typed(event, Mode.PAIRS, 1)


async def match(event: Event) -> None:
    await _start_as_typed(event, Mode.CLASSIC, _DEFAULT_MATCH)


async def _start_as_typed(event: Event, mode: Mode, length: int) -> None:
    level = Level.MEDIUM
    for word in words(event.text):
        if word in _LEVELS:
            level = _LEVELS[word]
        elif word.isdecimal() and 1 <= int(word) <= rules.MAX_MATCH_ROUNDS:
            length = int(word)
        else:
            await event.tell(say.START_USAGE)
            return
    await _start(event, mode, level, length)


async def next_round(event: Event) -> None:
    """One more of the same kind. A daily or a member's puzzle gives way to a plain one."""
    last = await event.services.host.rounds.get(event.button_numbers[0])
    if last:
        mode = Mode.PAIRS if last.mode is Mode.PAIRS else Mode.CLASSIC
        await _start(event, mode, last.level, last.match.rounds if last.match else 1)
    else:
        await event.tell(general.EXPIRED)


async def _start(event: Event, mode: Mode, level: Level, length: int) -> None:
    host = event.services.host
    if not await is_free(event):
        return
    try:
        puzzle = await host.new_puzzle(event.chat, level)
    except KnowledgeError:
        await event.tell(say.NO_PUZZLES)
        return
    await event.tell()
    await host.begin(
        Round(
            *(event.chat, event.thread, event.trigger, event.language, mode, level, puzzle),
            starter=event.sender.id,
            match=Match(length) if length > 1 else None,
        )
    )


async def is_free(event: Event) -> bool:
    """Whether a round can start here. If not, says so."""
    current = event.services.host.round_in(event.chat, event.thread)
    if current and current.trigger != event.trigger:
        await event.remark(say.ALREADY_OPEN)
    return current is None


async def live_round(event: Event) -> Round | None:
    """The round that a command or a button is about. If it is over, says so."""
    round_ = event.services.host.round_in(event.chat, event.thread)
    if round_ and round_.is_live and (not event.query or event.button_numbers[0] == round_.id):
        return round_
    notice = say.COMING_UP if round_ and round_.is_upcoming else say.NONE_OPEN
    await event.remark(general.EXPIRED if event.query else notice)
    return None


async def hint(event: Event) -> None:
    if not (round_ := await live_round(event)):
        return
    if round_.phase is Phase.PICKING:
        await event.remark(say.PICK_FIRST)
    elif not round_.has_hints_left:
        await event.remark(say.NO_MORE_HINTS)
    elif event.query and event.button_numbers[1] != round_.hints:
        # Two players pressed at once, and should pay once.
        await event.tell(say.HINT_TAKEN)
    else:
        await event.tell()
        await event.services.host.hint(round_, None if event.query else event.message.id)


async def pick(event: Event) -> None:
    if not (round_ := await live_round(event)):
        return
    _, pair, side = event.button_numbers
    if round_.phase is not Phase.PICKING or pair != len(round_.picks):
        await event.tell(general.EXPIRED)
        return
    is_right = side == rules.pair(round_)[1]
    await event.tell(say.RIGHT_PICK if is_right else say.WRONG_PICK)
    await event.services.host.pick(round_, right=is_right)


async def stop(event: Event) -> None:
    current = event.services.host.round_in(event.chat, event.thread)
    round_ = current if current and current.is_upcoming else await live_round(event)
    if not round_:
        return
    if event.sender.id != round_.starter and not await event.is_group_admin():
        await event.remark(say.NOT_YOURS_TO_STOP)
    else:
        await event.services.host.stop(round_, event.message.id)

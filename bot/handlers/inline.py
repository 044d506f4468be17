"""`@bot punto saggio…` in any chat."""

from contextlib import suppress

from telegram import (
    InlineQueryResultArticle,
    InlineQueryResultsButton,
    InputTextMessageContent,
    Update,
)
from telegram.error import BadRequest

from bot.clues import CluesError
from bot.context import Context
from bot.handlers.solving import read_clues, solve_fairly
from bot.messages import answers, language_of, shortened


async def offer_candidates(update: Update, context: Context) -> None:
    query = update.inline_query
    assert query
    language = language_of(query.from_user.language_code)
    solution, notice = None, answers.INLINE_HINT
    with suppress(CluesError):
        solution = await solve_fairly(
            context.bot_data, await read_clues(context.bot_data, query.query)
        )
        notice = answers.INLINE_HINT if solution else answers.INLINE_IN_PLAY
    results = (
        [
            InlineQueryResultArticle(
                str(position),
                f"{candidate.word.upper()} · {answers.certainty(candidate.confidence, language)}",
                InputTextMessageContent(answers.spoiler(solution, position, language)),
                description=shortened(
                    " · ".join(link.phrase for link in candidate.links if link.phrase), 200
                ),
            )
            for position, candidate in enumerate(solution.candidates)
        ]
        if solution
        else []
    )
    button = (
        None if results else InlineQueryResultsButton(notice(language), start_parameter="inline")
    )
    # The user has typed on if the query is too old. Nothing is cached, since a round may open.
    with suppress(BadRequest):
        await query.answer(results, cache_time=0, is_personal=True, button=button)

"""The least that a bot on the same library can do, as a baseline."""

import os

from telegram.ext import ApplicationBuilder, MessageHandler, filters


async def echo(update, _):
    await update.message.reply_text(update.message.text)


if __name__ == "__main__":
    builder = ApplicationBuilder().token(os.environ["GHIGLIOTTINA_TOKEN"]).job_queue(None)
    builder.base_url(f"{os.environ['GHIGLIOTTINA_API_URL']}/bot")
    app = builder.concurrent_updates(int(os.environ["GHIGLIOTTINA_AT_ONCE"])).build()
    app.add_handler(MessageHandler(filters.TEXT, echo))
    app.run_polling()

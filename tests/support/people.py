"""People who talk to the bot through the loopback server."""

import asyncio
import time
from dataclasses import dataclass, replace

from tests.support.telegram import BOT, FakeTelegram, Sent


async def until(condition, seconds=30):
    """Wait for something to hold, and return it."""
    async with asyncio.timeout(seconds):
        while not (value := condition()):
            await asyncio.sleep(0.003)
    return value


@dataclass
class Person:
    telegram: FakeTelegram
    id: int
    name: str = "Ada"
    language: str = "it"
    group: int | None = None
    topic: int | None = None

    @property
    def chat(self):
        return self.group or self.id

    @property
    def user(self):
        return {
            "id": self.id,
            "is_bot": False,
            "first_name": self.name,
            "language_code": self.language,
        }

    @property
    def inbox(self):
        return self.telegram.sent[self.chat]

    def within(self, group, topic=None):
        return replace(self, group=group, topic=topic)

    def compose(self, text=None, reply_to=None, **content):
        message = {
            "message_id": next(self.telegram.message_ids),
            "date": int(time.time()),
            "chat": {"id": self.chat, "type": "supergroup" if self.group else "private"},
            "from": self.user,
        }
        if text is not None:
            message["text"] = text
        if self.topic:
            opening = message | {
                "message_id": self.topic,
                "forum_topic_created": {"name": "T", "icon_color": 1},
            }
            message |= {
                "message_thread_id": self.topic,
                "is_topic_message": True,
                "reply_to_message": opening,
            }
        if reply_to:
            is_the_bots = isinstance(reply_to, Sent)
            message["reply_to_message"] = (
                self.telegram.as_message(reply_to) if is_the_bots else reply_to
            )
        return message | content

    def say(self, text=None, reply_to=None, **content):
        """Under privacy mode a group's plain messages never reach the bot."""
        message = self.compose(text, reply_to, **content)
        is_command = (text or content.get("caption", "")).startswith("/")
        is_reply = message.get("reply_to_message", {}).get("from") == BOT
        if not self.group or is_command or is_reply or self.telegram.sees_everything:
            self.telegram.push(message=message)
        return message

    async def after(self, action):
        """The first message that the bot sends here once `action` has run."""
        before = len(self.inbox)
        action()
        return (await until(lambda: self.inbox[before:]))[0]

    async def ask(self, text=None, reply_to=None, **content):
        return await self.after(lambda: self.say(text, reply_to, **content))

    async def settle(self):
        """Wait until this chat's updates so far are handled, and return what they brought."""
        marker = self.say(f"/nulla@{BOT['username']}")
        found = await until(
            lambda: [m for m in self.inbox if m.text.startswith("Non conosco questo comando")]
        )
        assert marker["message_id"] < found[0].id
        self.inbox.remove(found[0])
        return self.inbox

    def edit(self, message, text):
        self.telegram.push(edited_message=message | {"text": text, "edit_date": int(time.time())})

    def press(self, sent, label):
        data = sent.buttons[min((text for text in sent.buttons if label in text), key=len)]
        number = str(next(self.telegram.message_ids))
        message = self.telegram.as_message(sent)
        query = {
            "id": number,
            "from": self.user,
            "chat_instance": "1",
            "message": message,
            "data": data,
        }
        self.telegram.push(callback_query=query)
        return number

    async def toast(self, sent, label):
        number = self.press(sent, label)
        answers = self.telegram.calls["answerCallbackQuery"]
        found = await until(lambda: [a for a in answers if a["callback_query_id"] == number])
        return found[0].get("text", "")

    async def inline(self, text):
        answers = self.telegram.calls["answerInlineQuery"]
        before = len(answers)
        self.telegram.push(inline_query={"id": "q", "from": self.user, "query": text, "offset": ""})
        return (await until(lambda: answers[before:]))[0]

    def attachment(self, content, name=None, mime_type=None):
        """As keyword arguments for `say`: a photo, or a document if it has a name."""
        number = f"file{len(self.telegram.files)}"
        self.telegram.files[number] = content
        file = {"file_id": number, "file_unique_id": number, "file_size": len(content)}
        if name:
            return {"document": file | {"file_name": name, "mime_type": mime_type or "text/plain"}}
        return {"photo": [file | {"width": 800, "height": 600}]}

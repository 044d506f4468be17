"""A Bot API server on loopback that enforces Telegram's limits, HTML rules and privacy mode."""

import asyncio
import itertools
import json
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import parse_qsl, unquote

TOKEN = "123456:TEST-secret-token"
BOT = {"id": 123456, "is_bot": True, "first_name": "Ghigliottina", "username": "ghiglio_bot"}
_TEXT_FIELDS = {"text", "url", "secret_token", "language_code", "callback_query_id"}
_TAGS = {"b", "i", "u", "s", "a", "code", "pre", "tg-spoiler", "blockquote"}
_REACTIONS = {"👍", "👎", "👀", "🙊", "🤔", "🔥", "🎉"}


class ApiError(Exception):
    def __init__(self, code, description, **parameters):
        self.code = code
        self.body = {"ok": False, "error_code": code, "description": description}
        if parameters:
            self.body["parameters"] = parameters


class _Markup(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open, self.text, self.is_valid = [], "", True

    def handle_starttag(self, tag, attrs):
        self.is_valid &= tag in _TAGS
        self.open.append(tag)

    def handle_endtag(self, tag):
        self.is_valid &= bool(self.open) and self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


def rendered(markup):
    """The text that a user would see."""
    parser = _Markup()
    parser.feed(markup)
    parser.close()
    if not parser.is_valid or parser.open or markup.count("<") != markup.count(">"):
        raise ApiError(400, "Bad Request: can't parse entities")
    if not 0 < len(parser.text.strip()) <= 4096:
        raise ApiError(400, "Bad Request: message is empty or too long")
    return parser.text


@dataclass
class Sent:
    """A message from the bot, as it stands after any edits."""

    id: int
    chat: int
    thread: int | None
    reply_to: int | None
    text: str = ""
    buttons: dict = field(default_factory=dict)
    edits: int = 0
    deleted: bool = False
    at: float = field(default_factory=time.perf_counter)


class FakeTelegram:
    def __init__(self, *, flood_limits=True):
        self.flood_limits = flood_limits
        self.sent = defaultdict(list)
        self.calls = defaultdict(list)
        self.violations = []
        self.faults = defaultdict(deque)
        self.files = {}
        self.group_admins = set()
        self.blocked = set()
        self.migrated = {}
        self.sees_everything = False
        self.is_down = False
        self.on_send = None
        self.message_ids = itertools.count(1)
        self._updates = deque()
        self._update_ids = itertools.count(1)
        self._arrival = asyncio.Event()
        self._recent = defaultdict(deque)
        self._connections = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, backlog=1024)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for task in self._connections:
            task.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def push(self, **content):
        update = {"update_id": next(self._update_ids), **content}
        self._updates.append(update)
        self._arrival.set()
        return update

    def set_down(self, is_down):
        self.is_down = is_down
        self._arrival.set()

    async def _serve(self, reader, writer):
        self._connections.add(asyncio.current_task())
        with suppress(ConnectionError, asyncio.IncompleteReadError, asyncio.CancelledError):
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).decode()
                length = head.lower().partition("content-length:")[2].split("\r")[0]
                form = (await reader.readexactly(int(length or 0))).decode()
                code, body = await self._respond(unquote(head.split()[1]), form)
                writer.write(
                    f"HTTP/1.1 {code} X\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body
                )
        writer.close()
        self._connections.discard(asyncio.current_task())

    async def _respond(self, path, form):
        if self.is_down:
            raise ConnectionError
        if path.startswith(f"/file/bot{TOKEN}/"):
            return 200, self.files[path.rpartition("/")[2]]
        prefix, _, method = path.rpartition("/")
        data = {name: _value(name, text) for name, text in parse_qsl(form)}
        try:
            if prefix != f"/bot{TOKEN}":
                raise ApiError(401, "Unauthorized")
            if self.faults[method]:
                fault = self.faults[method].popleft()
                if isinstance(fault, Exception):
                    raise fault
                await asyncio.sleep(fault)
                raise ConnectionError
            result = (
                await self._get_updates(data)
                if method == "getUpdates"
                else self._call(method, data)
            )
        except ApiError as error:
            return error.code, json.dumps(error.body).encode()
        return 200, json.dumps({"ok": True, "result": result}).encode()

    async def _get_updates(self, data):
        while self._updates and self._updates[0]["update_id"] < data.get("offset", 0):
            self._updates.popleft()
        self.calls["getUpdates"] = [data]
        if not self._updates and data.get("timeout"):
            self._arrival.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrival.wait(), data["timeout"])
        if self.is_down:
            raise ConnectionError
        return list(itertools.islice(self._updates, 100))

    def _call(self, method, data):
        chat = data.get("chat_id")
        if chat in self.blocked:
            raise ApiError(403, "Forbidden: bot was blocked by the user")
        if chat in self.migrated:
            raise ApiError(
                400, "Bad Request: group chat was upgraded", migrate_to_chat_id=self.migrated[chat]
            )
        try:
            result = getattr(self, f"_{method}", lambda _: True)(data)
        except ApiError as error:
            if (
                "not found" not in error.body["description"]
                and "modified" not in error.body["description"]
            ):
                self.violations.append((method, error.body["description"]))
            raise
        if method != "sendMessage":
            self.calls[method].append(data)
        return result

    def _count_against_limits(self, chat):
        now = time.monotonic()
        for name, most, seconds in [("all", 30, 1), *([(chat, 20, 60)] if chat < 0 else [])]:
            recent = self._recent[name]
            while recent and recent[0] < now - seconds:
                recent.popleft()
            if self.flood_limits and len(recent) >= most:
                raise ApiError(
                    429, "Too Many Requests", retry_after=int(recent[0] + seconds - now) + 1
                )
            recent.append(now)

    def _fill(self, message, data):
        text = rendered(data["text"]) if data.get("parse_mode") == "HTML" else data["text"]
        rows = data.get("reply_markup", {}).get("inline_keyboard", [])
        buttons = {b["text"]: b.get("callback_data") or b["url"] for row in rows for b in row}
        if any(len(b.get("callback_data", "").encode()) > 64 for row in rows for b in row):
            raise ApiError(400, "Bad Request: BUTTON_DATA_INVALID")
        if (text, buttons) == (message.text, message.buttons):
            raise ApiError(400, "Bad Request: message is not modified")
        self._count_against_limits(message.chat)
        message.text, message.buttons = text, buttons
        return self.as_message(message)

    def as_message(self, sent):
        chat = {"id": sent.chat, "type": "private" if sent.chat > 0 else "supergroup"}
        topic = {"message_thread_id": sent.thread, "is_topic_message": True} if sent.thread else {}
        return {
            "message_id": sent.id,
            "date": int(time.time()),
            "chat": chat,
            "from": BOT,
            "text": sent.text,
            **topic,
        }

    def _getMe(self, _):
        return BOT | {"can_read_all_group_messages": self.sees_everything}

    def _sendMessage(self, data):
        reply_to = data.get("reply_parameters", {}).get("message_id")
        message = Sent(
            next(self.message_ids), data["chat_id"], data.get("message_thread_id"), reply_to
        )
        result = self._fill(message, data)
        self.sent[message.chat].append(message)
        if self.on_send:
            self.on_send(message)
        return result

    def _editMessageText(self, data):
        found = [
            m for m in self.sent[data["chat_id"]] if m.id == data["message_id"] and not m.deleted
        ]
        if not found:
            raise ApiError(400, "Bad Request: message to edit not found")
        result = self._fill(found[0], data)
        found[0].edits += 1
        return result

    def _setMessageReaction(self, data):
        if data["reaction"][0]["emoji"] not in _REACTIONS:
            raise ApiError(400, "Bad Request: REACTION_INVALID")
        self._count_against_limits(data["chat_id"])
        return True

    def _answerCallbackQuery(self, data):
        if len(data.get("text", "")) > 200:
            raise ApiError(400, "Bad Request: MESSAGE_TOO_LONG")
        return True

    def _answerInlineQuery(self, data):
        if len(data["results"]) > 50:
            raise ApiError(400, "Bad Request: RESULTS_TOO_MUCH")
        for result in data["results"]:
            rendered(result["input_message_content"]["message_text"])
        return True

    def _getChatMember(self, data):
        user = {"id": data["user_id"], "is_bot": False, "first_name": "Member"}
        if (data["chat_id"], data["user_id"]) in self.group_admins:
            return {"status": "creator", "user": user, "is_anonymous": False}
        return {"status": "member", "user": user}

    def _getFile(self, data):
        name = str(data["file_id"])
        if len(self.files[name]) > 20 << 20:
            raise ApiError(400, "Bad Request: file is too big")
        return {"file_id": name, "file_unique_id": name, "file_path": name}


def _value(name, text):
    if name not in _TEXT_FIELDS:
        with suppress(ValueError):
            return json.loads(text)
    return text

"""Everything the bot says, in Italian and English, as Telegram HTML."""

import html
import re
from dataclasses import dataclass
from typing import Literal

Language = Literal["it", "en"]


class Html(str):
    """Markup that is safe as it stands. Any other value is escaped when put in a message."""

    __slots__ = ()


def escaped(value: object) -> Html:
    return value if isinstance(value, Html) else Html(html.escape(str(value), quote=False))


def lines(*parts: object) -> Html:
    """One part a line. None is left out, and "" makes a blank line."""
    return Html("\n".join(escaped(part) for part in parts if part is not None))


def as_plain_text(markup: Html) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def language_of(code: str | None) -> Language:
    return "en" if code and code.lower().startswith("en") else "it"


@dataclass(frozen=True, slots=True)
class Text:
    it: str
    en: str

    def __call__(self, language: Language, /, **values: object) -> Html:
        template = self.en if language == "en" else self.it
        return Html(template.format_map({name: escaped(value) for name, value in values.items()}))


def number(value: int, language: Language) -> str:
    return f"{value:,}" if language == "en" else f"{value:,}".replace(",", ".")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"

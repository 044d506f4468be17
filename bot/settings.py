"""The bot's settings, from the environment or `.env`."""

import re
from pathlib import Path
from typing import Any, Self

from pydantic import Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from bot import paths
from knowledge.errors import KnowledgeError


class SetupError(KnowledgeError):
    """The bot can't start. The message is one line that names the cause."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(extra="ignore", frozen=True)

    token: SecretStr
    admin_ids: frozenset[int] = frozenset()
    data_dir: Path = Field(default_factory=paths.data_dir)
    api_url: HttpUrl = HttpUrl("https://api.telegram.org")
    round_seconds: int = Field(60, ge=1, le=3600)
    flood_limits: bool = True
    webhook_url: HttpUrl | None = None
    webhook_listen: str = "127.0.0.1"
    webhook_port: int = Field(8443, ge=1, le=65535)
    webhook_secret: SecretStr | None = None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        *_: Any,
        **__: Any,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # `load` passes in the environment as the other commands read it.
        return (init_settings,)

    @classmethod
    def load(cls) -> Self:
        values: dict[str, Any] = paths.configured() | {"data_dir": paths.data_dir()}
        if "token" not in values:
            raise SetupError("GHIGLIOTTINA_TOKEN is not set: get a token from @BotFather")
        try:
            return cls(**values)
        except ValidationError as error:
            # Pydantic's own text would repeat the value, which may be the token.
            problem = error.errors()[0]
            name = paths.ENV_PREFIX + str(problem["loc"][0]).upper()
            reason = problem["msg"].removeprefix("Value error, ")
            raise SetupError(f"{name} is not valid: {reason[0].lower()}{reason[1:]}") from None

    @field_validator("token")
    @classmethod
    def _token_shape(cls, token: SecretStr) -> SecretStr:
        if not re.fullmatch(r"\d+:[\w-]+", token.get_secret_value(), re.ASCII):
            raise ValueError("a token from @BotFather is digits, a colon, then letters and digits")
        return token

    @field_validator("webhook_secret")
    @classmethod
    def _secret_shape(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and not re.fullmatch(r"[\w-]{1,256}", secret.get_secret_value(), re.ASCII):
            raise ValueError("use up to 256 letters, digits, - and _")
        return secret

    @field_validator("admin_ids", mode="before")
    @classmethod
    def _ids_as_typed(cls, ids: object) -> object:
        if not isinstance(ids, str):
            return ids
        typed = re.findall(r"""[^\s,;\[\]"']+""", ids)
        if not all(number.isdecimal() for number in typed):
            raise ValueError("give numeric user ids, such as 1,2 (/stato shows yours)")
        return typed

    @property
    def api_root(self) -> str:
        return str(self.api_url).rstrip("/")

"""The HTTP client under the Telegram library. Its own, httpx, costs more than solving a game."""

import ssl
from functools import cache
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

_TIMEOUT_SECONDS = 5.0


@cache
def _certificates() -> ssl.SSLContext:
    """The system's, and a bundle for the Pythons that come with none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


class Transport(BaseRequest):
    """Sends forms and fetches files. The bot never uploads any."""

    def __init__(self, api_url: str) -> None:
        # Looked up once: the client's own `trust_env` would do it in a thread for each request.
        address = urlsplit(api_url)
        self._proxy = None if proxy_bypass(address.netloc) else getproxies().get(address.scheme)
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return _TIMEOUT_SECONDS

    async def initialize(self) -> None:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=_certificates()),
            proxy=self._proxy,
            headers={"User-Agent": self.USER_AGENT},
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def shutdown(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        *_: Any,
        **__: Any,
    ) -> tuple[int, bytes]:
        assert self._session
        seconds = read_timeout if isinstance(read_timeout, int | float) else _TIMEOUT_SECONDS
        timeout = aiohttp.ClientTimeout(sock_connect=_TIMEOUT_SECONDS, sock_read=seconds)
        form = request_data.json_parameters if request_data else None
        # The client's errors quote the address, and with it the token.
        try:
            async with self._session.request(method, url, data=form, timeout=timeout) as response:
                return response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            raise NetworkError(type(error).__name__) from None

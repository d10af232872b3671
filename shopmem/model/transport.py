"""HTTP for the SDK, on aiohttp. Unlike the SDK's own, it leaves a socket alone until its body is asked for.

A model sends a few bytes every 20 ms, and waking for each costs more CPU than all the rest of a turn.
Here the kernel gathers them while the reader sleeps.
"""

import urllib.request
from collections.abc import AsyncIterator

import aiohttp
import httpx2


class Transport(httpx2.AsyncBaseTransport):
    def __init__(self, base_url: str) -> None:
        self._http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=30, ssl=httpx2.create_ssl_context()),
            proxy=_proxy_for(httpx2.URL(base_url)),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            auto_decompress=False,
        )

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        response = await self._http.request(
            request.method,
            str(request.url),
            headers=request.headers.multi_items(),
            data=request.content,
            allow_redirects=False,
        )
        return httpx2.Response(response.status, headers=response.raw_headers, stream=Body(response))

    async def aclose(self) -> None:
        await self._http.close()


def _proxy_for(url: httpx2.URL) -> str | None:
    """From the environment, where its scheme is often left out. aiohttp would look again for each request."""
    proxy = None if urllib.request.proxy_bypass(url.host) else urllib.request.getproxies().get(url.scheme)
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


class Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._response.content.iter_any():
            # Once the whole body is in, the connection has gone back to the pool.
            socket = self._response.connection and self._response.connection.transport
            if socket:
                socket.pause_reading()
            yield chunk
            if socket and not socket.is_closing():
                socket.resume_reading()

    async def aclose(self) -> None:
        self._response.close()

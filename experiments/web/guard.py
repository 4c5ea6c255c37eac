"""What every request passes before a route sees it: where it is from, and how large it is."""

import json
from collections.abc import Collection, Mapping
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from solitaire_env.errors import quoted
from solitaire_experiments.web.limits import MAX_BODY_BYTES

# The page evaluates no strings, but tools that drive a browser do, as Playwright does to wait.
_SOURCES = "default-src 'self'; script-src 'self' 'unsafe-eval'"
_HEADERS = {
    "Content-Security-Policy": f"{_SOURCES}; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    # The cause may quote a lone surrogate, which only ASCII escapes can carry.
    return Response(json.dumps({"detail": cause}), status, headers, "application/json")


class Guard:
    """Refuses foreign origins and oversized bodies.

    `hosts` are the names that the server answers to, or None for any. On loopback this keeps a
    web site from reaching the server by pointing its own name at 127.0.0.1.
    """

    def __init__(
        self, app: ASGIApp, origins: Collection[str], hosts: Collection[str] | None
    ) -> None:
        self._app, self._origins, self._hosts = app, origins, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if cause := self._why_foreign(headers):
            return await refusal(403, cause)(scope, receive, send)
        try:
            body = await _read_body(headers, receive)
        except ClientDisconnect:
            return None
        if body is None:
            cause = f"the request is larger than the limit of {MAX_BODY_BYTES:,} bytes"
            return await refusal(413, cause)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._app(scope, receive_again, send_with_headers)

    def _why_foreign(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if self._hosts is not None and _name_in(host) not in self._hosts:
            return f"this server listens on loopback and does not answer to the host {quoted(host)}"
        is_own = origin is None or origin.partition("://")[2] == host
        if is_own or origin in self._origins or "*" in self._origins:
            return None
        return f"the origin {quoted(origin, 80)} is not allowed; serve with --allow-origin"


def _name_in(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


async def _read_body(headers: Headers, receive: Receive) -> bytes | None:
    """The whole body, or None as soon as it is known to be too large."""
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return None
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:
            return None
        if not message.get("more_body"):
            return bytes(body)

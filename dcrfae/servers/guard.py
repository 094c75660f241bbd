"""Keeps other web sites and other machines away from a server, and limits a request's size."""

import ipaddress
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Guard:
    """With no `token`, a request must name this machine, since any site can point its name here."""

    app: ASGIApp
    token: str | None
    most_bytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request, body = Request(scope, receive), bytearray()
        refusal = self._refusal(request)
        if not refusal:
            async for part in request.stream():
                body += part
                if len(body) > self.most_bytes:
                    refusal = self._too_large()
                    break
        waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def again() -> Message:
            return waiting.pop() if waiting else await receive()

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not refusal and self.token and "token" in request.query_params:
                    cookie = f"{self._cookie}={self.token}; HttpOnly; SameSite=Strict; Path=/"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        await (refusal or self.app)(scope, again, with_headers)

    @property
    def _cookie(self) -> str:
        """Two servers on one machine share their cookies, so each has a name of its own."""
        return f"dcrfae-{str(self.token)[:4]}"

    def _refusal(self, request: Request) -> PlainTextResponse | None:
        headers, host = request.headers, request.headers.get("host", "")
        if self.token is None and not is_loopback(_name_in(host)):
            return PlainTextResponse("The Host header does not name this machine.", 403)
        is_link = headers.get("sec-fetch-dest") == "document" and request.scope["path"] == "/"
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
        if is_foreign or headers.get("origin", f"http://{host}").partition("://")[2] != host:
            return PlainTextResponse("Other web sites may not use this server.", 403)
        if self.token and not self._has_token(request):
            return PlainTextResponse("Use the whole address that the server printed.", 401)
        size = headers.get("content-length", "0")
        return (
            self._too_large() if not size.isdecimal() or int(size[:20]) > self.most_bytes else None
        )

    def _has_token(self, request: Request) -> bool:
        """It may start the path, since many clients take only an address, and add to that."""
        _, first, *rest = request.scope["path"].split("/")
        offered = (
            first,
            request.query_params.get("token", ""),
            request.cookies.get(self._cookie, ""),
            request.headers.get("authorization", "").removeprefix("Bearer "),
        )
        is_right = [
            secrets.compare_digest(own.encode(), str(self.token).encode()) for own in offered
        ]
        if is_right[0]:
            request.scope["path"] = "/" + "/".join(rest)
        return any(is_right)

    def _too_large(self) -> PlainTextResponse:
        return PlainTextResponse(f"A request may have at most {self.most_bytes >> 20} MiB.", 413)


def _name_in(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""

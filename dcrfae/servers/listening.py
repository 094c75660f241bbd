"""Runs an application on an address."""

import secrets
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from dcrfae.core.errors import InputError
from dcrfae.servers.guard import Guard, is_loopback


class Address:
    """Making one takes the port, so that a busy one is reported before any slow work."""

    def __init__(self, host: str, port: int | None, usual_port: int) -> None:
        """With no `port`, it takes the usual one or, if that is busy, any."""
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        for own in (usual_port, 0) if port is None else (port,):
            try:
                self.socket = socket.create_server((host, own), family=family)
                break
            except OSError as error:
                if own == (port or 0):
                    cause = error.strerror or error
                    raise InputError(f"cannot listen on host={host} port={own}: {cause}") from None
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound, number = self.socket.getsockname()[:2]
        self.token = None if is_loopback(bound) else secrets.token_hex(16)
        name = socket.gethostname() if bound in ("0.0.0.0", "::") else host
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{number}"

    def serve(self, app: ASGIApp, most_bytes: int, on_start: Callable[[], None]) -> None:
        """Answer requests of at most so many bytes, until the process is interrupted."""

        class Server(uvicorn.Server):
            async def startup(self, sockets: list[socket.socket] | None = None) -> None:
                await super().startup(sockets)
                on_start()

        settings = uvicorn.Config(
            Guard(app, self.token, most_bytes),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        Server(settings).run([self.socket])

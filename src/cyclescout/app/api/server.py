"""Listens, and shuts down gracefully."""

import errno
import gc
import logging
import signal
import socket
from types import FrameType

import uvicorn

from cyclescout.app.api.access import is_loopback
from cyclescout.app.api.application import create_app
from cyclescout.app.service.context import Service
from cyclescout.app.settings import Settings
from cyclescout.common.errors import CyclescoutError, InputError

logger = logging.getLogger(__name__)

_USUAL_PORT = 8000
_GRACE_S = 5
_SHORT_TOKEN = 16


def listen(settings: Settings, host: str, port: int | None) -> socket.socket:
    """Without a port, take the usual one or, if that is in use, any."""
    if not is_loopback(host) and not settings.api_tokens:
        raise InputError(
            f"Listening on {host[:80]!r} lets other computers in, so CYCLESCOUT_API_TOKENS must be set. "
            "`openssl rand -hex 24` makes a token."
        )
    if any(len(token) < _SHORT_TOKEN for token in settings.api_tokens):
        logger.warning("A token has fewer than %d characters, so it may be guessed.", _SHORT_TOKEN)
    wanted = _USUAL_PORT if port is None else port
    try:
        listener = socket.create_server((host, wanted), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return listen(settings, host, 0)
        raise CyclescoutError(f"Cannot listen on port {wanted} of {host[:80]!r}: {error}.") from None
    # Connections inherit this. Without it, every response on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    def __init__(self, service: Service, local_workers: int) -> None:
        app = create_app(service, local_workers=local_workers)
        super().__init__(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=_GRACE_S))
        self._service = service

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        # A full collection would walk through everything imported, which holds up requests for a tenth of a second.
        gc.freeze()
        super().run(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # This ends the event streams, which would hold up the shutdown. Unlike uvicorn's own handler, it does not
        # raise the signal again afterwards, so the exit status is 0.
        self._service.stopping.set()
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True

"""Request bodies: their size limit, and reading them as JSON or TOML."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cyclescout.app.api.problems import problem_response
from cyclescout.app.limits import MAX_BODY_BYTES, MAX_PROGRAM_BODY_BYTES
from cyclescout.app.service.parsing import parse_table
from cyclescout.native.meters.board.log import MAX_LOG_BYTES

_LARGER_LIMITS = {
    **dict.fromkeys(("/api/v1/boards", "/boards"), MAX_LOG_BYTES + MAX_BODY_BYTES),
    **dict.fromkeys(("/api/v1/measurements", "/measurements/new"), MAX_PROGRAM_BODY_BYTES),
}
_MEDIA_TYPES = ("application/json", "application/toml")


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit_bytes = _LARGER_LIMITS.get(scope.get("path", ""), MAX_BODY_BYTES)
        too_large = f"The body is larger than the limit of {limit_bytes:,} bytes."
        received_bytes = 0

        async def receive_counting() -> Message:
            nonlocal received_bytes
            message = await receive()
            received_bytes += len(message.get("body", b""))
            if received_bytes > limit_bytes:
                raise HTTPException(413, too_large)
            return message

        if scope["type"] == "http" and int(Headers(scope=scope).get("content-length", 0)) > limit_bytes:
            await problem_response(413, too_large)(scope, receive, send)
        else:
            await self._app(scope, receive_counting, send)


class TableRoute(APIRoute):
    """Takes a body as JSON or TOML, in whatever encoding an editor saved it."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        if self.body_field is None:
            return handle

        async def handle_table(request: Request) -> Response:
            media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
            content = await request.body()
            if media_type not in _MEDIA_TYPES:
                raise HTTPException(415, f"Send a body with the Content-Type {' or '.join(_MEDIA_TYPES)}.")
            table = parse_table(content, "The body", is_json=media_type.endswith("json"))
            return await handle(_ParsedRequest(request, content, table))

        return handle_table


class _ParsedRequest(Request):
    def __init__(self, request: Request, content: bytes, table: dict[str, Any]) -> None:
        MutableHeaders(scope=request.scope)["content-type"] = "application/json"
        super().__init__(request.scope, request.receive)
        self._content = content
        self._table = table

    async def body(self) -> bytes:
        return self._content

    async def json(self) -> Any:
        return self._table

"""Refuses a private key in a request's address or headers, from where pages, links and redirects would repeat it."""

from urllib.parse import unquote_plus

from starlette.types import ASGIApp, Receive, Scope, Send

from cyclescout.app.api.problems import problem_response
from cyclescout.common.key_text import holds_private_key

_REFUSAL = "The address or a header holds a private key. Send it only in the body, as `key`."


class KeyGuard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = scope["type"] == "http" and _holds_key(scope)
        await (problem_response(422, _REFUSAL) if is_refused else self._app)(scope, receive, send)


def _holds_key(scope: Scope) -> bool:
    headers = (value.decode("latin-1") for _, value in scope["headers"])
    query = unquote_plus(scope["query_string"].decode("latin-1"))
    return any(map(holds_private_key, (scope["path"].rpartition("/")[2], query, *headers)))

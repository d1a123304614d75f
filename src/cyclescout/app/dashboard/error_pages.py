"""Gives a browser a page wherever the service would answer a program with a problem in JSON."""

from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cyclescout.app.api.access import SIGN_IN_PATH
from cyclescout.app.api.problems import MEDIA_TYPE, Problem
from cyclescout.app.dashboard.rendering import page, see, url


class ErrorPages:
    """As middleware, it also sees the refusals that reach no route: no session, or too large a body."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not is_navigation(request := Request(scope)):
            await self._app(scope, receive, send)
            return
        held: Headers | None = None

        async def send_as_page(message: Message) -> None:
            nonlocal held
            if held is not None:
                await as_page(request, message["body"], held)(scope, receive, send)
            elif (headers := Headers(raw=message.get("headers", []))).get("content-type") == MEDIA_TYPE:
                held = headers
            else:
                await send(message)

        await self._app(scope, receive, send_as_page)


def is_navigation(request: Request) -> bool:
    """Whether a browser would show the answer in place of its page."""
    # Some programs accept HTML too, but only a browser that follows a link to a download asks for an upgrade.
    may_be_page = not request.scope["path"].startswith("/api/") or "upgrade-insecure-requests" in request.headers
    return may_be_page and "text/html" in request.headers.get("accept", "")


def as_page(request: Request, problem_json: bytes, headers: Headers) -> Response:
    problem, came_from = Problem.model_validate_json(problem_json), _came_from(request)
    response: Response
    if problem.status == HTTPStatus.UNAUTHORIZED:
        # A form or a download cannot be repeated from the sign-in page, but the page that held it can.
        is_page = request.method == "GET" and not request.scope["path"].startswith("/api/")
        asked_for = f"{request.scope['path']}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
        response = see(url(SIGN_IN_PATH, next=asked_for if is_page else came_from))
    else:
        heading = HTTPStatus(problem.status).phrase
        response = page(request, "error.html", problem.status, problem=problem, heading=heading, came_from=came_from)
    for name, value in headers.items():
        if name != "content-type":
            response.headers.setdefault(name, value)
    return response


def _came_from(request: Request) -> str | None:
    """The address of the page that sent the request, if that is one of ours."""
    referrer = request.headers.get("referer", "")
    host, slash, rest = referrer.partition("://")[2].partition("/")
    if host != request.headers.get("host") or not slash or rest.startswith(("/", "\\")) or not rest.isprintable():
        return None
    return f"/{rest}"

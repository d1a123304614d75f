"""Who may use the service.

Without tokens it answers only under a loopback name, so a web page cannot reach it by rebinding a domain. With
tokens, a request needs one of them, or the cookie that signing in with one gave. Either way no other site's page may
send requests, which also protects the dashboard's forms.
"""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cyclescout.app.api.problems import database_problem, problem_response
from cyclescout.app.api.sessions import SESSION_COOKIE, is_valid_token, session_of
from cyclescout.app.errors import StorageError
from cyclescout.app.service.context import Service
from cyclescout.app.storage.sign_ins import SignIn

SIGN_IN_PATH = "/sign-in"
STATIC_PATH = "/static"
"""These two, and /healthz, need no token."""
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_HEADERS = {"X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY", "Referrer-Policy": "same-origin"}
_ANOTHER_SITE = "Requests from another site's pages are refused."


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class AccessControl:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._service = service
        self._tokens = service.settings.api_tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = None
        if scope["type"] == "http":
            request = Request(scope)
            try:
                refusal = await self._refusal_with_tokens(request) if self._tokens else _refusal_on_loopback(request)
            except StorageError as error:
                refusal = database_problem(error)
        await (refusal or self._app)(scope, receive, send_guarded)

    async def _refusal_with_tokens(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if path == "/healthz" or path.startswith(f"{STATIC_PATH}/"):
            return None
        signed_in = None
        if SESSION_COOKIE in request.cookies and path != SIGN_IN_PATH:
            signed_in = await run_in_threadpool(session_of, self._service, request)
        if _is_from_another_site(request) and not _is_ours_through_a_proxy(request, signed_in):
            return problem_response(403, _ANOTHER_SITE)
        _take_public_address(request, signed_in)
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if path == SIGN_IN_PATH or (scheme.lower() == "bearer" and is_valid_token(token.strip(), self._tokens)):
            return None
        if signed_in:
            if request.method in _SAFE_METHODS or "origin" in request.headers:
                return None
            return problem_response(403, "A change made with a session cookie needs an Origin header.")
        if (
            request.method == "GET"
            and "text/html" in request.headers.get("accept", "")
            and not path.startswith("/api/")
        ):
            query = request.scope["query_string"].decode("latin-1")
            return RedirectResponse(f"{SIGN_IN_PATH}?{urlencode({'next': f'{path}?{query}' if query else path})}", 303)
        detail = "Send one of the service's tokens, as in: Authorization: Bearer TOKEN."
        return problem_response(401, detail, headers={"WWW-Authenticate": "Bearer"})


def _refusal_on_loopback(request: Request) -> Response | None:
    if not is_loopback(_host_name(request.headers.get("host", ""))):
        return problem_response(403, "Without CYCLESCOUT_API_TOKENS, the service answers only as localhost.")
    return problem_response(403, _ANOTHER_SITE) if _is_from_another_site(request) else None


def _is_from_another_site(request: Request) -> bool:
    if (origin := request.headers.get("origin")) is not None:
        return _authority(origin).lower() != request.headers.get("host", "?").lower()
    site = request.headers.get("sec-fetch-site", "none")
    return request.method not in _SAFE_METHODS and site not in ("same-origin", "none")


def _is_ours_through_a_proxy(request: Request, signed_in: SignIn | None) -> bool:
    """A proxy may drop the port from `Host`, or put the server's own address there."""
    # Browsers state this over TLS, and no page can forge it.
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    origin = request.headers.get("origin", "")
    if request.scope["path"] == SIGN_IN_PATH:
        # A page on another port could sign the user in only with a token of its own, which gives it every right.
        name = _host_name(_authority(origin))
        return bool(name) and name == _host_name(request.headers.get("host", ""))
    return signed_in is not None and origin == signed_in.origin


def _take_public_address(request: Request, signed_in: SignIn | None) -> None:
    """Addresses that the service writes, as in a curl line with the token, must be those that the user reaches."""
    scope = request.scope
    if request.headers.get("x-forwarded-proto", "").lower().startswith("https"):
        scope["scheme"] = "https"
    scheme, _, authority = ((signed_in and signed_in.origin) or "").partition("://")
    if scheme in ("https", scope["scheme"]):
        scope["scheme"], MutableHeaders(scope=scope)["host"] = scheme, authority


def _authority(origin: str) -> str:
    return origin.partition("://")[2]


def _host_name(authority: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{authority}").hostname or ""
    return ""

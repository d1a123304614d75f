"""Who may use the service.

Without tokens it answers only under a loopback name, so a web page cannot reach it by rebinding a domain. With
tokens, a request needs one of them, or the cookie that signing in with one gave. Either way no other site's page may
send requests, which also protects the dashboard's forms.
"""

import hashlib
import hmac
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlencode, urlsplit

from itsdangerous import TimestampSigner
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cyclescout.app.api.problems import problem_response

SIGN_IN_PATH = "/sign-in"
STATIC_PATH = "/static"
"""These two, and /healthz, need no token."""
SESSION_COOKIE = "cyclescout_session"
_SESSION_S = 14 * 24 * 3600
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_HEADERS = {"X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY", "Referrer-Policy": "same-origin"}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def sign_in(request: Request, response: Response, token: str) -> bool:
    """Set the session cookie, if the token is valid. The token signs it, so withdrawing a token ends its sessions."""
    token = token.strip()
    if not _is_valid(token, request.app.state.service.settings.api_tokens):
        return False
    is_https = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    value = _signer(token).sign("session").decode()
    response.set_cookie(SESSION_COOKIE, value, max_age=_SESSION_S, httponly=True, samesite="lax", secure=is_https)
    return True


def sign_out(response: Response) -> None:
    response.delete_cookie(SESSION_COOKIE)


class AccessControl:
    def __init__(self, app: ASGIApp, tokens: Sequence[str]) -> None:
        self._app = app
        self._tokens = tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if not self._tokens and not _has_loopback_host(request):
            return problem_response(403, "Without CYCLESCOUT_API_TOKENS, the service answers only as localhost.")
        if _is_from_another_site(request):
            return problem_response(403, "Requests from another site's pages are refused.")
        if not self._tokens or path in ("/healthz", SIGN_IN_PATH) or path.startswith(f"{STATIC_PATH}/"):
            return None
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _is_valid(token.strip(), self._tokens):
            return None
        if self._has_session(request):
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

    def _has_session(self, request: Request) -> bool:
        cookie = request.cookies.get(SESSION_COOKIE, "")
        return any(_signer(token).validate(cookie, max_age=_SESSION_S) for token in self._tokens)


def _signer(token: str) -> TimestampSigner:
    return TimestampSigner(token, salt=SESSION_COOKIE, digest_method=hashlib.sha256, key_derivation="hmac")


def _is_valid(given: str, tokens: Sequence[str]) -> bool:
    return any(hmac.compare_digest(given.encode(errors="replace"), token.encode()) for token in tokens)


def _has_loopback_host(request: Request) -> bool:
    with suppress(ValueError):
        return is_loopback(urlsplit(f"//{request.headers.get('host', '')}").hostname or "")
    return False


def _is_from_another_site(request: Request) -> bool:
    if (origin := request.headers.get("origin")) is not None:
        return origin.partition("://")[2].lower() != request.headers.get("host", "?").lower()
    site = request.headers.get("sec-fetch-site", "none")
    return request.method not in _SAFE_METHODS and site not in ("same-origin", "none")

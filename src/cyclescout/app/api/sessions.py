"""Signing in and out. A cookie is random, and stored under the token that it stands in for.

So withdrawing a token ends its sessions, and a copy of the database opens none.
"""

import hmac
import secrets
from collections.abc import Sequence

from starlette.requests import Request
from starlette.responses import Response

from cyclescout.app.service.context import Service
from cyclescout.app.storage.sign_ins import LIFETIME, SignIn, add_sign_in, delete_sign_in, find_sign_in

SESSION_COOKIE = "cyclescout_session"


def is_valid_token(given: str, tokens: Sequence[str]) -> bool:
    return any(hmac.compare_digest(given.encode(errors="replace"), token.encode()) for token in tokens)


def sign_in(service: Service, request: Request, response: Response, token: str) -> bool:
    """Set the session cookie, if the token is valid."""
    token = token.strip()
    if not is_valid_token(token, service.settings.api_tokens):
        return False
    cookie, origin = secrets.token_urlsafe(32), request.headers.get("origin")
    with service.writing() as session:
        delete_sign_in(session, keys=_keys(service, request))
        add_sign_in(session, key=_key(token, cookie), origin=origin)
    is_https = request.url.scheme == "https" or (origin or "").startswith("https:")
    max_age = int(LIFETIME.total_seconds())
    response.set_cookie(SESSION_COOKIE, cookie, max_age=max_age, httponly=True, samesite="lax", secure=is_https)
    return True


def sign_out(service: Service, request: Request, response: Response) -> None:
    with service.writing() as session:
        delete_sign_in(session, keys=_keys(service, request))
    response.delete_cookie(SESSION_COOKIE)


def session_of(service: Service, request: Request) -> SignIn | None:
    with service.reading() as session:
        return find_sign_in(session, keys=_keys(service, request))


def _keys(service: Service, request: Request) -> list[str]:
    return [_key(token, request.cookies.get(SESSION_COOKIE, "")) for token in service.settings.api_tokens]


def _key(token: str, cookie: str) -> str:
    return hmac.digest(token.encode(), cookie.encode(errors="replace"), "sha256").hex()

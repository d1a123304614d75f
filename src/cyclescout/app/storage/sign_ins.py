"""Browsers' sessions. They are kept here so that signing out ends one for every server."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from cyclescout.app.storage.tables import SignInRow

LIFETIME = timedelta(days=14)


@dataclass(frozen=True)
class SignIn:
    origin: str | None
    """The service's address as the browser sees it, which a proxy may hide from the server."""


def add_sign_in(session: Session, *, key: str, origin: str | None) -> None:
    now = datetime.now(UTC)
    session.execute(delete(SignInRow).where(SignInRow.expires_at <= now))
    session.add(SignInRow(key=key, origin=origin, expires_at=now + LIFETIME))


def find_sign_in(session: Session, *, keys: Sequence[str]) -> SignIn | None:
    row = session.scalar(select(SignInRow).where(SignInRow.key.in_(keys), SignInRow.expires_at > datetime.now(UTC)))
    return SignIn(row.origin) if row else None


def delete_sign_in(session: Session, *, keys: Sequence[str]) -> None:
    session.execute(delete(SignInRow).where(SignInRow.key.in_(keys)))

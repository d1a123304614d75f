"""What the environment sets."""

import os
from dataclasses import dataclass, field

from cyclescout.common.cache import home_folder
from cyclescout.common.errors import InputError


@dataclass(frozen=True)
class Settings:
    database_url: str | None = field(default=None, repr=False)
    """None for the SQLite file in CYCLESCOUT_HOME."""
    broker_url: str | None = field(default=None, repr=False)
    """None to run jobs beside whatever submits them."""
    api_tokens: tuple[str, ...] = field(default=(), repr=False)
    lease_s: int = 30
    """A worker that is silent for this long loses its job."""
    max_job_s: int = 4 * 3600
    max_queued_jobs: int = 10_000

    @classmethod
    def from_environment(cls) -> "Settings":
        return cls(
            database_url=_text("DATABASE_URL") or None,
            broker_url=_text("BROKER_URL") or None,
            api_tokens=tuple(_text("API_TOKENS").replace(",", " ").split()),
            lease_s=_count("LEASE_S", cls.lease_s),
            max_job_s=_count("MAX_JOB_S", cls.max_job_s),
            max_queued_jobs=_count("MAX_QUEUED_JOBS", cls.max_queued_jobs),
        )


def default_database_file() -> str:
    return str(home_folder() / "cyclescout.sqlite")


def _text(name: str) -> str:
    return os.environ.get(f"CYCLESCOUT_{name}", "").strip()


def _count(name: str, default: int) -> int:
    text = _text(name) or str(default)
    if not (text.isascii() and text.isdigit() and len(text) <= 9 and int(text)):
        raise InputError(f"CYCLESCOUT_{name} takes a whole number from 1 to 999999999, not {text[:80]!r}.")
    return int(text)

"""What the environment sets."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BeforeValidator

from cyclescout.common.environment import Count, from_environment

_Words = Annotated[tuple[str, ...], BeforeValidator(lambda text: text.replace(",", " ").split())]


@dataclass(frozen=True)
class Settings:
    database_url: str | None = field(default=None, repr=False)
    """None for the SQLite file in CYCLESCOUT_HOME."""
    broker_url: str | None = field(default=None, repr=False)
    """None to run jobs beside whatever submits them."""
    api_tokens: _Words = field(default=(), repr=False)
    lease_s: Count = 30
    """A worker that is silent for this long loses its job."""
    max_job_s: Count = 4 * 3600
    max_queued_jobs: Count = 10_000

    @classmethod
    def from_environment(cls) -> "Settings":
        return from_environment(cls)

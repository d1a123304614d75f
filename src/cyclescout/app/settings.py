"""What the environment sets."""

import os
from dataclasses import dataclass, field

from cyclescout.common.cache import home_folder


@dataclass(frozen=True)
class Settings:
    database_url: str | None = field(default=None, repr=False)
    """None for the SQLite file in CYCLESCOUT_HOME."""

    @classmethod
    def from_environment(cls) -> "Settings":
        return cls(database_url=os.environ.get("CYCLESCOUT_DATABASE_URL", "").strip() or None)


def default_database_file() -> str:
    return str(home_folder() / "cyclescout.sqlite")

"""How long-running work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a phase's name, its steps done and its steps in all. An exception raised from it stops the work."""


def silent(phase: str, done: int, total: int) -> None:
    """Ignore progress."""

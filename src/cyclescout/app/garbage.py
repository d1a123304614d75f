"""The garbage collector's pace, for the processes that compute."""

import gc


def collect_rarely() -> None:
    """Nearly all that a command or a job builds lives until it ends, so collecting as often as usual is time lost."""
    gc.set_threshold(200_000, 20, 20)

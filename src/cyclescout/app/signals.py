"""The signals that ask a process to end."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_ending_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` at Ctrl-C, `kill` or the loss of the terminal. A signal that is ignored, as by `nohup`, stays so."""
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: stop()) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def treat_hangup_as_termination() -> None:
    """For servers whose libraries shut down cleanly only at SIGTERM."""
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))

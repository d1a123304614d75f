"""Asking before something is destroyed."""

import sys

import typer

from cyclescout.common.errors import InputError


def ask_before(loss: str, advice: str) -> None:
    """`loss` says what would go. A script cannot be asked, so it is refused, and `advice` names the flags."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError(f"{loss} {advice}")
    if not typer.confirm(f"{loss} Go on?", err=True):
        raise InputError(f"Nothing was changed. {advice}")

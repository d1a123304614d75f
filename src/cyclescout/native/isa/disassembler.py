"""Capstone takes longer to open than to decode an instruction, so each thread keeps its own."""

import threading

import capstone


class _Opened(threading.local):
    def __init__(self) -> None:
        self.by_kind: dict[tuple[int, int, bool], capstone.Cs] = {}


_opened = _Opened()


def disassembler_for(architecture: int, mode: int, *, detail: bool = False) -> capstone.Cs:
    if (kind := (architecture, mode, detail)) not in _opened.by_kind:
        opened = _opened.by_kind[kind] = capstone.Cs(architecture, mode)
        opened.detail = detail
    return _opened.by_kind[kind]

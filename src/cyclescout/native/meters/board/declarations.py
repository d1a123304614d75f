"""Splits preprocessed C into its declarations, to tell which of them a routine is made from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|[-+*/%&|^!<>=]+|\S""")
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_KEYWORDS = re.compile(
    r"const|volatile|restrict|static|extern|inline|typedef|struct|union|enum|void|char|short|int|long|(un)?signed|_\w+"
)


@dataclass(frozen=True, eq=False)
class Declaration:
    names: tuple[str, ...]
    tokens: tuple[str, ...]
    is_function: bool = False
    """With its body."""

    @property
    def is_shared(self) -> bool:
        """Whether it defines something that other files can link to."""
        return "static" not in self.tokens[:4] and (self.is_function or "=" in self.tokens[2:])


def declarations_in(text: str) -> Iterator[Declaration]:
    """Each enumerator is one of its own, so that adding one changes no other."""
    types: set[str] = set()
    for tokens, is_function in _split(_TOKEN.findall(text)):
        if not is_function and "enum" in tokens[:2] and "{" in tokens:
            start, end = tokens.index("{"), tokens.index("}")
            yield from _enumerators(tokens[start + 1 : end])
            tokens = tokens[:start] + tokens[end + 1 :]
        names = [name for name in _outer_names(tokens) if name not in types]
        if "typedef" in tokens[:2]:
            types.update(names)
        yield Declaration(tuple(names[-1:] if is_function else names), tuple(tokens), is_function)


def _split(tokens: list[str]) -> Iterator[tuple[list[str], bool]]:
    start, depth, has_body, has_value = 0, 0, False, False
    for place, token in enumerate(tokens):
        if not depth:
            has_value |= token == "="
            has_body = token == "{" and tokens[place - 1] == ")" and not has_value and tokens[start] != "typedef"
        depth += _NESTING.get(token, 0)
        if not depth and (token == ";" or has_body):
            yield tokens[start : place + 1], has_body
            start, has_value = place + 1, False


def _outer_names(tokens: list[str]) -> Iterator[str]:
    """Those outside all brackets, and that of a pointer to a function."""
    depth = 0
    for place, token in enumerate(tokens):
        depth += _NESTING.get(token, 0)
        is_outer = not depth or (depth == 1 and tokens[place - 2 : place] == ["(", "*"])
        if is_outer and token.isidentifier() and not _KEYWORDS.fullmatch(token):
            yield token


def _enumerators(tokens: list[str]) -> Iterator[Declaration]:
    depth, commas = 0, [-1]
    for place, token in enumerate(tokens):
        depth += _NESTING.get(token, 0)
        if token == "," and not depth:
            commas.append(place)
    previous = "0"
    for start, end in pairwise([*commas, len(tokens)]):
        if own := tokens[start + 1 : end]:
            yield Declaration((own[0],), tuple(own) if own[1:] else (own[0], previous))
            previous = own[0]

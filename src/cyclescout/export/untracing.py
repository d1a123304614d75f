"""Takes the tracer's declarations out of the library's C. They compile to nothing on a target."""

import re

_STATEMENT = re.compile(r"\bCS_(?:TRACE\w*|COUNT\w*)\(")
_COMMENT_BEFORE = r"(?:^/\*(?:(?!\*/).)*\*/\n)?"
_DEFINITION = re.compile(
    _COMMENT_BEFORE + r"^#define CS_\w+_(?:SPANS|POWER)\b(?:[^\n]*\\\n)*[^\n]*\n", re.MULTILINE | re.DOTALL
)
_SWITCH = re.compile(_COMMENT_BEFORE + r"^#ifn?def CS_TRACING\n.*?^#endif\n", re.MULTILINE | re.DOTALL)
_CONVENTIONS = re.compile(r" \*\n \* A routine is a CS_ROUTINE.*?(?= \*/)", re.DOTALL)
_BLANK = re.compile(r"[ \t]*(?:\\\n|\n)")


def untraced(text: str) -> str:
    text = _DEFINITION.sub("", _SWITCH.sub("", _CONVENTIONS.sub("", text)))
    text = text.replace(" && !defined(CS_TRACING)", "")
    while found := _STATEMENT.search(text):
        before, after = text[: found.start()], text[_end_of_statement(text, found.end()) :]
        code_before = before.rstrip(" \n\\")
        if code_before.endswith((")", "else")):
            text = code_before + " {}" + after
        elif (rest_of_line := _BLANK.match(after)) and before.rstrip(" ").endswith("\n"):
            text = before.rstrip(" ") + after[rest_of_line.end() :]
        else:
            text = before + after.lstrip(" ")
    return re.sub(r"\n{3,}", "\n\n", text).replace("{\n\n", "{\n")


def _end_of_statement(text: str, position: int) -> int:
    """`position` is just inside its opening bracket."""
    depth = 1
    while depth:
        depth += {"(": 1, ")": -1}.get(text[position], 0)
        position += 1
    return position + text.startswith(";", position)

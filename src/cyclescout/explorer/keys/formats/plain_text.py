"""Undoing what editors, mail, web pages and string literals do to a key's text."""

import html
import re
from urllib.parse import unquote

_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
        **dict.fromkeys("\u201c\u201d\u201e", '"'),
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\xa0\u2002\u2003\u2009\u202f\u3000\ufffd", " "),
        **dict.fromkeys("\u2028\u2029\x85", "\n"),
        **dict.fromkeys("\0\x1a\xad\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\ufeff"),
    }
)
# Any number of backslashes, since a string is escaped again each time it is embedded.
_ESCAPE = re.compile(r"""(?<!\\)\\++(?:u([0-9a-fA-F]{4})|([nrt/"'=:\n]))""")
_ESCAPED = {"n": "\n", "r": "\n", "t": " "}
_ENTITY = re.compile(r"&(?:#\d{1,6}|#x[0-9a-fA-F]{1,5}|[a-z]{2,6});")
_MARGIN = re.compile(r"^[ \t]*+(?:>[ \t]*+|(?:#|//|\*)[ \t]++)++", re.MULTILINE)


def plain_text(text: str) -> str:
    if re.search(r"%(?:0A|20|2B|2F|3D|22)", text, re.IGNORECASE):
        text = unquote(text)
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else _ESCAPED.get(found[2], found[2]), text)
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    return _MARGIN.sub("", text.translate(_LOOKALIKES))

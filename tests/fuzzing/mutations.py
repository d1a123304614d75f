"""Ways to spoil a good file: in its bytes, and in the table that it holds."""

import json
import re
from copy import deepcopy
from datetime import date, time

import tomli_w

_PIECES = [
    *(b"\0", b"\xff", b"\xef\xbb\xbf", b"\xff\xfe", b"\xed\xa0\x80", b"\r", b"\n", b"\t", b"\x1b[", b"\\", b"\\u0000"),
    *(b'"', b"'''", b"[", b"]", b"{", b"}", b"=", b",", b";", b":", b".", b"-", b"0x", b"-----", b"```"),
    *(b"a.", b'"a".', b"0xf", b"f"),
    *(text.encode() for text in "\xa0\xb2\u0663\u0130\u202e\u201c\U0001f511"),
]
_NUMBERS = [0, 1, 2, 3, 7, 31, 33, 127, 128, 255, 1000, 4096, 65535, 2**31 - 1, 2**31, 2**32 - 1, 2**63, 2**64, 10**400]
_VALUES = [
    *_NUMBERS,
    *(-1, -(2**63), 0.5, -0.0, 1e-320, 1e308, float("inf"), float("nan"), True, False, date(2001, 1, 1), time(1)),
    *(
        "",
        " ",
        "\0",
        "\n",
        ".",
        "..",
        "a/b",
        "a" * 5000,
        "\u20ac" * 100,
        "9" * 5000,
        "\xb2",
        "\u0663",
        "1..256",
        "0x",
        "a.b.c",
        "{0}",
    ),
    *([], [[]], [0], [""], [{}], {}, {"": {}}, {"name": 1}),
]


def spoiled_bytes(content, random):
    data = bytearray(content)
    for _ in range(random.choice((1, 1, 1, 2, 4, 16))):
        start = random.randrange(len(data) + 1)
        end = start + random.choice((1, 2, 8, 64, 1000))
        match random.randrange(9):
            case 0:
                del data[start:end]
            case 1:
                del data[start:]
            case 2:
                data[start:start] = random.choice(_PIECES) * random.choice((1, 1, 1, 2, 100, 30_000))
            case 3:
                data[start:start] = data[start:end] * random.choice((1, 1, 3, 300))
            case 4:
                data[start:end] = random.randbytes(end - start)
            case 5 if numbers := list(re.finditer(rb"[0-9]+", data)):
                number = random.choice(numbers).span()
                data[slice(*number)] = str(random.choice(_NUMBERS)).encode()
            case _:
                data = bytearray(overwritten(data, random, range(len(data))))
    return bytes(data)


def overwritten(content, random, places):
    """With a bit or a field changed at one of the places, so that all else stays where it is."""
    data = bytearray(content)
    if places:
        place, size = random.choice(places), random.choice((1, 2, 4))
        if random.randrange(2):
            data[place] ^= 1 << random.randrange(8)
        else:
            place -= place % size
            data[place : place + size] = (random.choice(_NUMBERS) % 256**size).to_bytes(size, "little")
    return bytes(data)


def spoiled_table(table, random, others):
    """Besides odd values, it takes keys and values from the other tables, which get further than those do."""
    table, lent = deepcopy(table), [entry for other in others for entry in _entries(other)]
    for _ in range(random.choice((1, 1, 2, 3))):
        holder, key = random.choice(list(_entries(table)) or [(table, "name")])
        lender, lent_key = random.choice(lent)
        match random.randrange(7):
            case 0 if holder:
                del holder[key]
            case 1 if isinstance(holder, dict):
                holder[str(lent_key)] = deepcopy(lender[lent_key])
            case 1:
                holder += holder * random.choice((1, 40))
            case 2:
                holder[key] = deepcopy(lender[lent_key])
            case 3 | 4 if holder and type(holder[key]) is int:
                holder[key] = random.choice(_NUMBERS)
            case _:
                holder[key] = deepcopy(random.choice(_VALUES))
    return table


def spoiled_document(tables, random, *, as_json=False):
    table = random.choice(tables)
    is_in_table = random.randrange(4)
    table = spoiled_table(table, random, tables) if is_in_table else table
    content = (json.dumps(table, default=lambda _: None) if as_json else tomli_w.dumps(table)).encode()
    return content if is_in_table else spoiled_bytes(content, random)


def _entries(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder[:50]):
        yield holder, key
        if isinstance(value, dict | list):
            yield from _entries(value)

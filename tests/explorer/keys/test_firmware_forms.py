"""Keys as they stand in a device's log, a boot loader's source and an image."""

import json
import struct
import textwrap
from random import Random

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import read_chain, read_key, read_real_key
from tests.support.keys import big_endian, certificate, der, pem, private, public, public_of, rsa_key

KEYS = [rsa_key(), rsa_key("other", 1032), rsa_key("third", 1088, exponent=3)]
KEY, OTHER = KEYS[:2]
NUMBERS = KEY.private_numbers()
N, D, P, Q = NUMBERS.public_numbers.n, NUMBERS.d, NUMBERS.p, NUMBERS.q
PROGRAM = b"\0\0\2\x20" + Random(1).randbytes(20_000)

LOGGERS = {
    "Zephyr": lambda ms, text: f"[00:00:{ms // 1000:02}.{ms % 1000:03},000] <inf> tls: {text}",
    "ESP-IDF": lambda ms, text: f"\x1b[0;32mI ({ms}) tls: {text}\x1b[0m",
    "kernel": lambda ms, text: f"[{ms / 100:10.6f}] {text}",
    "terminal": lambda ms, text: f"2031-01-09 12:00:{ms % 60:02} {text}",
    "syslog": lambda ms, text: f"Jan  9 12:00:{ms % 60:02} gateway boot[41]: {text}\r",
    "JSON": lambda ms, text: json.dumps({"time": ms, "message": text, "level": "info"}),
}


def characters(row):
    return "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)


ROWS = {
    "bytes": lambda offset, row: row.hex(" "),
    "digits": lambda offset, row: row.hex().upper(),
    "offsets": lambda offset, row: f"{offset:04x}:  {row.hex(' '):47}  {characters(row)}",
    "addresses": lambda offset, row: (
        f"{0x3FFB0000 + offset:#x}   {row[:8].hex(' '):23}  {row[8:].hex(' '):23}  |{characters(row)}|"
    ),
    "debugger": lambda offset, row: f"{0x20000000 + offset:#x}:\t" + "\t".join(f"{byte:#04x}" for byte in row),
}


def logged(logger, lines):
    texts = ["booting", *lines, "connected after 12 ms"]
    return "".join(LOGGERS[logger](960 + 7 * number, text) + "\n" for number, text in enumerate(texts))


def rows(style, data):
    return [ROWS[style](offset, data[offset : offset + 16]) for offset in range(0, len(data), 16)]


@pytest.mark.parametrize("logger", LOGGERS)
def test_pem_is_read_from_a_log(logger):
    for key in KEYS:
        assert read_real_key(logged(logger, private(key).decode().splitlines())).p == key.private_numbers().p
    chain = pem(certificate("device", KEY, "root", OTHER), certificate("root", OTHER))
    assert read_chain(logged(logger, chain.decode().splitlines())).links[0].key == public_of(OTHER)


@pytest.mark.parametrize("style", ROWS)
@pytest.mark.parametrize("logger", [name for name in LOGGERS if name != "JSON"])
def test_hex_rows_are_read_from_a_log(logger, style):
    for key in KEYS:
        assert read_key(logged(logger, rows(style, certificate("a", key).public_bytes(Encoding.DER)))) == public_of(key)


@pytest.mark.parametrize("lines", [public(KEY).decode().splitlines(), rows("bytes", public(KEY, Encoding.DER))])
def test_another_tasks_line_may_come_between_the_rows_but_no_row_may_be_lost(lines):
    assert read_key(logged("Zephyr", [*lines[:3], "link is up", *lines[3:]])) == public_of(KEY)
    with pytest.raises(InputError, match="truncated or damaged"):
        read_key(logged("Zephyr", lines[:2] + lines[3:]))


def test_labelled_numbers_are_read_from_a_log():
    lines = ["modulus:", *rows("bytes", big_endian(N)), "exponent: 65537"]
    assert read_key(logged("ESP-IDF", lines)) == public_of(KEY)


def listed(data, form="{:#04x}"):
    return textwrap.fill(", ".join(map(form.format, data)), 80)


def words(number, order):
    data = number.to_bytes(-(-number.bit_length() // 32) * 4, order)
    return [int.from_bytes(data[start : start + 4], order) for start in range(0, len(data), 4)]


def escaped(number, form):
    return "".join(map(form.format, big_endian(number)))


DECLARATIONS = {
    "C": lambda name, n: f"static const uint8_t ROOT_RSA_{name}0[] = {{\n// key 0\n{listed(big_endian(n))},\n}};",
    "attributes": lambda name, n: f"const u8 key{name}[KEY_BYTES] __aligned(4) = {{ {listed(big_endian(n))} }};",
    "decimal": lambda name, n: f".{name.lower()} = {{{listed(big_endian(n), '{}')}}},",
    "little-endian": lambda name, n: f"uint8_t rsa_{name}[] = {{{listed(big_endian(n)[::-1])}}};",
    "limbs": lambda name, n: f"uint32_t rsa_{name}[] = {{{listed(words(n, 'little'), '{:#x}UL')}}};",
    "device tree": lambda name, n: f"rsa,{name.lower()} = <{' '.join(map(hex, words(n, 'big')))}>;",
    "Rust": lambda name, n: f"const KEY_{name}: [u8; LENGTH] = [{listed(big_endian(n))}];",
    "string": lambda name, n: f'char {name}[] = "' + escaped(n, "\\x{:02x}") + '";',
    "octal string": lambda name, n: f'char *{name} = "' + escaped(n, "\\{:o}") + '";',
    "Python": lambda name, n: f"{name} = {big_endian(n)!r}",
}


def declared(style, **numbers):
    return "\n".join(DECLARATIONS[style](name, number) for name, number in numbers.items())


@pytest.mark.parametrize("style", DECLARATIONS)
def test_numbers_are_read_from_source_code(style):
    for key in KEYS:
        numbers, expected = key.private_numbers(), public_of(key)
        assert read_key(declared(style, N=expected.modulus, E=expected.exponent)) == expected
        crt = declared(style, P=numbers.p, Q=numbers.q, DP=numbers.dmp1, DQ=numbers.dmq1, IQ=numbers.iqmp)
        real = read_real_key(crt)
        assert (real.p, real.q, real.e) == (numbers.p, numbers.q, expected.exponent)


def test_numbers_that_do_not_belong_together_are_refused():
    mixed = declared("C", P=P, Q=Q, DP=NUMBERS.dmp1, DQ=OTHER.private_numbers().dmq1)
    for text in (mixed, declared("C", N=3 * 257 * N, E=65537)):
        with pytest.raises(InputError, match="damaged"):
            read_key(text)


def test_a_private_key_may_end_after_its_primes():
    minimal = der(0, N, 65537, D, P, Q)
    in_pkcs8 = der(0, der(bytes.fromhex("06092a864886f70d0101010500")), der(minimal, tag=4))
    for content in (minimal, in_pkcs8, f"const unsigned char enc_priv_key[] = {{{listed(minimal)}}};"):
        assert read_real_key(content).p == P


def mcuboot_image(program, *entries):
    header = struct.pack("<IIHHII", 0x96F3B83D, 0, 512, 0, len(program), 0).ljust(512, b"\0")
    trailer = b"".join(struct.pack("<HH", kind, len(value)) + value for kind, value in entries)
    return header + program + struct.pack("<HH", 0x6907, 4 + len(trailer)) + trailer


def test_a_signed_image_gives_its_signers_key_and_never_one_of_its_program():
    program, signature = PROGRAM + private(OTHER, Encoding.DER), (0x20, PROGRAM[-256:])
    signer = public(KEY, Encoding.DER, PublicFormat.PKCS1)
    assert read_key(mcuboot_image(program, (0x10, bytes(32)), (0x02, signer), signature)) == public_of(KEY)
    with pytest.raises(InputError, match=r"only by a hash.*--bits will do instead"):
        read_key(mcuboot_image(program, (0x01, bytes(32)), signature))


@pytest.mark.parametrize("encoding", [Encoding.DER, Encoding.PEM])
def test_a_key_is_found_anywhere_in_an_image(encoding):
    for held in (public(KEY, encoding), certificate("signer", KEY).public_bytes(encoding)):
        for image in (held + PROGRAM, PROGRAM + held + PROGRAM, PROGRAM + held):
            assert read_key(image) == public_of(KEY)


def test_an_image_with_two_keys_is_refused():
    with pytest.raises(InputError, match="2 different keys"):
        read_key(PROGRAM + public(KEY, Encoding.DER) + PROGRAM + public(OTHER, Encoding.DER))

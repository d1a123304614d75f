import base64
import html
import json
import quopri
import textwrap
from urllib.parse import quote, quote_plus

import pytest
from cryptography.hazmat.primitives.serialization import Encoding

from cyclescout.explorer.keys import read_real_key
from tests.support.keys import certificate, private, public, public_of, rsa_key, wrapped

KEYS = [rsa_key(), rsa_key("other", 1032), rsa_key("third", 1040)]  # One for each length of base64 padding.


def each_line(template, text):
    return "".join(template.format(line=line, number=number) for number, line in enumerate(text.splitlines(), 7))


def b64(data):
    return base64.b64encode(data).decode()


def dump(template, data, separator=" ", group=1):
    rows = ((offset, data[offset : offset + 16]) for offset in range(0, len(data), 16))
    return "".join(
        template.format(offset, row.hex(separator, -group), "".join(chr(c) if 32 <= c < 127 else "." for c in row))
        for offset, row in rows
    )


OF_PEM = {
    **{name: lambda t, name=name: t.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")},
    "Windows-1252": lambda t: f"Clé publique\n{t}".encode("cp1252"),
    "CRLF": lambda t: t.replace("\n", "\r\n"),
    "CR": lambda t: t.replace("\n", "\r"),
    "spaces for line breaks": lambda t: t.replace("\n", " "),
    "no line breaks": lambda t: t.replace("\n", ""),
    "no white space": lambda t: "".join(t.split()),
    "no padding": lambda t: t.replace("=", ""),
    "no END line": lambda t: t[: t.index("-----END")],
    "no BEGIN line": lambda t: t.partition("\n")[2],
    "word processor": lambda t: t.replace("-----", "\u2014\u2013").replace(" ", "\xa0").replace("\n", "\u200b\n\n"),
    "mail": lambda t: "On Monday, build wrote:\n" + textwrap.indent(t, "> > ") + "\nThanks",
    "quoted-printable": lambda t: quopri.encodestring(t.replace("\n", " ").encode()),
    "Markdown": lambda t: f"Here's the key:\n```pem\n{t}```\n",
    "HTML": lambda t: "<p>" + html.escape(t).replace("+", "&#43;").replace("\n", "<br />") + "</p>",
    "URL": lambda t: quote(t, safe=""),
    "form": quote_plus,
    "YAML": lambda t: "tls:\n  key: |\n" + textwrap.indent(t, "    ") + "  port: 443\n",
    "JSON": lambda t: json.dumps({"type": "service_account", "key": t}),
    "JSON from PHP and .NET": lambda t: json.dumps(t).replace("/", "\\/").replace("+", "\\u002B"),
    "JSON twice": lambda t: json.dumps(json.dumps(t.replace("\n", "\r\n"))),
    "JSON lines": lambda t: json.dumps(t.splitlines()),
    ".env": lambda t: "PORT=1\nKEY=" + t.replace("\n", "\\n") + "\nDEBUG=0",
    "properties": lambda t: "key=" + t.replace("=", "\\=").replace("\n", "\\n\\\n  "),
    "PowerShell": lambda t: '$key = "' + t.replace("\n", "`r`n") + '"',
    "C": lambda t: "const char key[] =\n" + each_line('    "{line}\\r\\n" /* line {number} */ \\\n', t) + ";",
    "Java": lambda t: each_line('pem.append("{line}\\n");\n', t) + 'pem.replace("-----BEGIN PUBLIC KEY-----", "");',
    "JavaScript": lambda t: each_line("'{line}\\n' +\n", t),
    "Python": lambda t: each_line('b"{line}\\n"\n', t),
    "comment": lambda t: each_line("//{line}\n", t),
    "diff": lambda t: each_line("+{line}\n", t),
    "log": lambda t: each_line("I ({number}) tls: {line}\n", t),
    "Kubernetes secret": lambda t: f"data:\n  tls.key: {b64(t.encode())}\ntype: Opaque\n",
    "xxd -i": lambda t: "unsigned char key_pem[] = {" + ", ".join(map(hex, t.encode())) + "};",
}
OF_DER = {
    "base64": b64,
    "base64 in lines": lambda d: f"The key is\n{wrapped(d, 76)}\nas agreed",
    "base64url": lambda d: base64.urlsafe_b64encode(d).rstrip(b"="),
    "base64 in a setting": lambda d: f"NAME=device\nKEY={b64(d)}\nPORT=443",
    "base64 in XML": lambda d: f"<ds:X509Certificate>{wrapped(d)}</ds:X509Certificate>",
    "base64 in literals": lambda d: 'String key = ""\n' + each_line('  + "{line}"\n', wrapped(d)) + ";",
    "hex": bytes.hex,
    "hex after 0x": lambda d: f"key = 0x{d.hex().upper()}",
    "hex with colons": lambda d: d.hex(":"),
    "hex in lines": lambda d: textwrap.fill(d.hex(" "), 48),
    "xxd": lambda d: dump("{:08x}: {:39}  {}\n", d, group=2),
    "hexdump -C": lambda d: dump("{:08x}  {:48}  |{}|\n", d),
    "od": lambda d: dump("{:06x} {}\n", d),
    "C array": lambda d: (
        f"const uint8_t key[{len(d)}] = {{ // DER\n" + "".join(f"{b:#04x}, /* 1 */\n" for b in d) + "};"
    ),
    "Java array": lambda d: "byte[] key = {" + ", ".join(f"(byte) {(b ^ 128) - 128}" for b in d) + "};",
    "decimal list": lambda d: json.dumps({"type": "Buffer", "data": list(d)}),
    "C string": lambda d: each_line('"{line}"\n', textwrap.fill("".join(f"\\x{b:02x}" for b in d), 64)),
    "Python bytes": lambda d: f"KEY = {d!r}",
}


def assert_all_are_read(spell, encoding):
    for key in KEYS:
        signed = certificate("device", key)
        assert read_real_key(spell(private(key, encoding))).p == key.private_numbers().p
        assert read_real_key(spell(public(key, encoding))) == public_of(key)
        assert read_real_key(spell(signed.public_bytes(encoding))) == public_of(key)


@pytest.mark.parametrize("spelling", OF_PEM)
def test_pem_is_read_however_it_was_pasted(spelling):
    assert_all_are_read(lambda data: OF_PEM[spelling](data.decode()), Encoding.PEM)


@pytest.mark.parametrize("spelling", OF_DER)
def test_der_is_read_however_it_was_written_out(spelling):
    assert_all_are_read(OF_DER[spelling], Encoding.DER)

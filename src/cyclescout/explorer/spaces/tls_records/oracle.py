"""A session's records, from RFC 5246 and the primitives' own oracles."""

import hmac

from cyclescout.native.library.symmetric.declaration import Message
from cyclescout.native.library.symmetric.tls_suites import HEADROOM_BYTES, SECRET_BYTES, Session, Suite

_APPLICATION_DATA = b"\x17\x03\x03"


def expected_output(suite: Suite, session: Session) -> bytes:
    """Each record as it is sent, behind zeros that fill its headroom."""
    padding = bytes(HEADROOM_BYTES - len(_header(b"")) - suite.explicit_iv_bytes)
    return b"".join(padding + _header(fragment) + fragment for fragment in _fragments(suite, session))


def _header(fragment: bytes) -> bytes:
    return _APPLICATION_DATA + len(fragment).to_bytes(2)


def _prf(secret: bytes, seed: bytes, size: int) -> bytes:
    chain, output = seed, b""
    while len(output) < size:
        chain = hmac.digest(secret, chain, "sha256")
        output += hmac.digest(secret, chain + seed, "sha256")
    return output[:size]


def _client_keys(suite: Suite, session: Session) -> tuple[bytes, bytes, bytes]:
    """For the MAC and the cipher, and the fixed IV."""
    secret, randoms = session.message.key, session.message.iv
    master = secret if session.is_resumed else _prf(secret, b"master secret" + randoms, SECRET_BYTES)
    key_at, iv_at = 2 * suite.mac_bytes, 2 * (suite.mac_bytes + suite.key_bytes)
    block = _prf(master, b"key expansion" + randoms[32:] + randoms[:32], iv_at + suite.fixed_iv_bytes)
    return block[: suite.mac_bytes], block[key_at : key_at + suite.key_bytes], block[iv_at:]


def _fragments(suite: Suite, session: Session) -> list[bytes]:
    mac_key, key, iv = _client_keys(suite, session)
    whole, size = session.message.data, session.record_bytes
    records = list(enumerate((whole[at : at + size] for at in range(0, len(whole), size)), 1))

    def covered(number: int, data: bytes) -> bytes:
        return number.to_bytes(8) + _header(data)

    def sealed(number: int, data: bytes) -> bytes:
        nonce = (int.from_bytes(iv.ljust(12, b"\0")) ^ number).to_bytes(12)
        explicit = nonce[12 - suite.explicit_iv_bytes :]
        return explicit + suite.cipher.expected(Message("aead", data, key, nonce, covered(number, data)))

    def with_mac(number: int, data: bytes) -> bytes:
        assert suite.mac
        return data + suite.mac.expected(Message("hmac", covered(number, data) + data, mac_key))

    def chained(number: int, data: bytes) -> bytes:
        block_bytes, plain = suite.explicit_iv_bytes, with_mac(number, data)
        count = block_bytes - len(plain) % block_bytes
        padded = number.to_bytes(block_bytes) + plain + bytes([count - 1]) * count
        return suite.cipher.expected(Message("cbc", padded, key, bytes(block_bytes)))

    if suite.kind != "stream":
        return [(sealed if suite.kind == "aead" else chained)(*record) for record in records]
    # The key stream runs on from record to record.
    stream = suite.cipher.expected(Message("stream", b"".join(with_mac(*record) for record in records), key))
    step = size + suite.mac_bytes
    return [stream[at : at + step] for at in range(0, len(stream), step)]

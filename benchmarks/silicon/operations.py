"""Runs one operation of a driver, and checks its result against Python's `cryptography`."""

import hashlib
from functools import cache
from random import Random

from cryptography.hazmat.primitives import hashes, poly1305
from cryptography.hazmat.primitives.asymmetric import ec, rsa, utils, x25519
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from gmpy2 import next_prime

from benchmarks.silicon.published import BLOCK_BYTES
from cyclescout.common.cache import FileCache, digest
from cyclescout.common.errors import MismatchError
from cyclescout.native.calls import Buffer, Call, Run

_SHORT = ("sha256", "aes_cbc", "chacha20", "poly1305")
"""They were published from loops, so one run warms the caches for the timed one."""
_ECDSA = ec.ECDSA(utils.Prehashed(hashes.SHA256()), deterministic_signing=True)


def _point(key):
    numbers = key.public_key().public_numbers()
    return numbers.x.to_bytes(32) + numbers.y.to_bytes(32)


class _Case:
    def __init__(self):
        random = Random(1)
        self.own, self.peer = (ec.derive_private_key(random.getrandbits(255), ec.SECP256R1()) for _ in range(2))
        self.secret = self.own.private_numbers().private_value.to_bytes(32)
        self.digest, self.block = random.randbytes(32), random.randbytes(BLOCK_BYTES)
        self.p, self.q = sorted((int(next_prime(random.getrandbits(1024) | 3 << 1022)) for _ in range(2)), reverse=True)
        self.n, self.d = self.p * self.q, pow(65537, -1, (self.p - 1) * (self.q - 1))
        self.message = random.randbytes(25)
        self.padded = b"\0\2" + b"\x55" * 228 + b"\0" + self.message
        self.ciphertext = pow(int.from_bytes(self.padded), 65537, self.n).to_bytes(256)
        self.x25519_peer = x25519.X25519PrivateKey.from_private_bytes(self.digest).public_key()
        clamped = int.from_bytes(self.secret, "little") & (1 << 254) - 8 | 1 << 254
        self.x25519_secret = clamped.to_bytes(32, "little")

    @property
    def inputs(self):
        """As `inputs` in driver.h."""
        signature = b"".join(
            half.to_bytes(32) for half in utils.decode_dss_signature(self.own.sign(self.digest, _ECDSA))
        )
        halves = self.p, self.q, self.d % (self.p - 1), self.d % (self.q - 1), rsa.rsa_crt_iqmp(self.p, self.q)
        curves = self.secret, _point(self.own), _point(self.peer), self.digest, signature
        montgomery = self.x25519_secret, self.x25519_peer.public_bytes_raw()
        numbers = self.n.to_bytes(256), *(half.to_bytes(128) for half in halves), self.ciphertext, self.padded
        return b"".join((*curves, *montgomery, *numbers, self.block))

    def is_right(self, operation, output):
        match operation:
            case "sign":
                signature = utils.encode_dss_signature(int.from_bytes(output[:32]), int.from_bytes(output[32:64]))
                self.own.public_key().verify(signature, self.digest, _ECDSA)
                return True
            case "key_pair":
                return output[32:96] == _point(ec.derive_private_key(int.from_bytes(output[:32]), ec.SECP256R1()))
            case "rsa_public":
                return pow(int.from_bytes(output[:256]), self.d, self.n).to_bytes(256).endswith(b"\0" + self.message)
        return output.startswith(self._expected(operation))

    def _expected(self, operation):
        chacha = Cipher(algorithms.ChaCha20(self.secret, bytes(16)), None)
        one_time_key = chacha.encryptor().update(bytes(32))
        lengths = bytes(8) + BLOCK_BYTES.to_bytes(8, "little")
        return {
            "ecdh": self.own.exchange(ec.ECDH(), self.peer.public_key()),
            "fixed_base": _point(self.own),
            "verify": b"\1",
            "x25519": x25519.X25519PrivateKey.from_private_bytes(self.x25519_secret).exchange(self.x25519_peer),
            "rsa_private": self.message,
            "sha256": hashlib.sha256(self.block * 2).digest(),
            "aes_cbc": Cipher(algorithms.AES(self.secret[:16]), modes.CBC(bytes(16))).encryptor().update(self.block),
            "chacha20": chacha.encryptor().update(self.block),
            "poly1305": poly1305.Poly1305.generate_tag(one_time_key, self.block + lengths),
        }[operation]


_case = cache(_Case)


def simulated_cycles(simulator, driver, operation):
    case = _case()

    def simulate():
        output = Buffer(BLOCK_BYTES)
        call = Call(f"run_{operation}", (output,))
        opening = Call("open_keys", (Buffer(len(case.inputs), content=case.inputs),))
        prelude = (opening, call) if operation in _SHORT else (opening,)
        cycles = simulator.simulate(Run(call, prelude, output)).cycles if operation == "sha256" else None
        # A hash was published without its last block, which alone shows that it is right.
        last = Run(Call("finish_sha256", (output,)), (*prelude, call), output) if cycles else Run(call, prelude, output)
        found = simulator.simulate(last)
        if not case.is_right(operation, found.output):
            raise MismatchError(f"{driver} gave a wrong result for {operation}.")
        return b"%d" % (cycles or found.cycles)

    return int(FileCache().fetch("peer-runs", digest(simulator.fingerprint, operation, case.inputs), simulate))

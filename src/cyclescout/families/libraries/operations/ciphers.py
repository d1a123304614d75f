"""Ciphers and hashes, and the keys and records of TLS 1.2 as calls of them."""

from collections.abc import Iterator, Sequence
from math import ceil
from random import Random

from cyclescout.explorer.spaces.space import Parameters
from cyclescout.families.ciphers.spaces.primitives.stage import SymmetricStage
from cyclescout.families.ciphers.spaces.tls_records.stage import TlsRecordsStage
from cyclescout.families.ciphers.symmetric.sha256 import SHA256
from cyclescout.families.ciphers.symmetric.tls_suites import COVERED_BYTES, MASTER_BYTES, SUITES, Suite
from cyclescout.families.libraries.operations.messages import under_one_key
from cyclescout.families.libraries.operations.step import Step

_RANDOMS_BYTES = 64


def steps_of(stage: SymmetricStage | TlsRecordsStage, winner: Parameters, random: Random) -> Iterator[Step]:
    if isinstance(stage, SymmetricStage):
        use = stage.primitive, stage.chosen_mode, stage.chosen_key_bits // 8
        yield from under_one_key(*use, [stage.message_bytes] * stage.streams, random, decrypting=stage.decrypting)
        return
    suite = SUITES[str(winner["suite"])]
    if stage.premaster_bytes:
        is_extended = stage.extended_master_secret
        seed_bytes = len("extended master secret") + 32 if is_extended else len("master secret") + _RANDOMS_BYTES
        yield from _prf(stage.premaster_bytes, seed_bytes, MASTER_BYTES, random)
    block_bytes = 2 * (suite.mac_bytes + suite.key_bytes + suite.fixed_iv_bytes)
    yield from _prf(MASTER_BYTES, len("key expansion") + _RANDOMS_BYTES, block_bytes, random)
    received_bytes = stage.session_bytes * stage.received_percent // 100
    for size_bytes, is_received in (stage.session_bytes - received_bytes, False), (received_bytes, True):
        lengths = [min(stage.record_bytes, size_bytes - at) for at in range(0, size_bytes, stage.record_bytes)]
        yield from _records(suite, lengths, random, is_received=is_received, is_mac_outside=stage.encrypt_then_mac)


def _prf(secret_bytes: int, seed_bytes: int, output_bytes: int, random: Random) -> Iterator[Step]:
    """RFC 5246, 5: two HMACs for each block of output."""
    blocks, block_bytes = ceil(output_bytes / SHA256.digest_bytes), SHA256.digest_bytes
    lengths = [seed_bytes, *[block_bytes] * (blocks - 1), *[block_bytes + seed_bytes] * blocks]
    return under_one_key(SHA256, "hmac", secret_bytes, lengths, random)


def _records(
    suite: Suite, lengths: Sequence[int], random: Random, *, is_received: bool, is_mac_outside: bool
) -> Iterator[Step]:
    use = suite.cipher, suite.kind, suite.key_bytes
    if not suite.mac:
        yield from under_one_key(*use, lengths, random, decrypting=is_received, associated_bytes=COVERED_BYTES)
        return
    is_mac_outside, block_bytes = is_mac_outside and suite.kind == "cbc", suite.explicit_iv_bytes
    encrypted = [length if is_mac_outside else length + suite.mac_bytes for length in lengths]
    if block_bytes:
        # The padding has at least one byte, and the IV takes a block.
        encrypted = [block_bytes * (length // block_bytes + 2) for length in encrypted]
    yield from under_one_key(*use, encrypted, random, decrypting=is_received)
    covered = (COVERED_BYTES + length for length in (encrypted if is_mac_outside else lengths))
    yield from under_one_key(suite.mac, "hmac", suite.mac_bytes, covered, random)

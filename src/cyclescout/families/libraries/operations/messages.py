"""Calls of a cipher or a hash, from which the stages with messages, records and key schedules are made."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from cyclescout.families.ciphers.symmetric.declaration import AnyPrimitive
from cyclescout.families.libraries.operations.step import Step

_SEALING = {False: "seal", True: "open"}
_DIRECTIONS = {False: "encrypt", True: "decrypt"}


def under_one_key(
    primitive: AnyPrimitive,
    mode: str,
    key_bytes: int,
    lengths: Iterable[int],
    random: Random,
    *,
    decrypting: bool = False,
    associated_bytes: int | None = None,
) -> Iterator[Step]:
    """Sets up a key, and takes messages of these lengths. Those of one length are simulated once."""
    calls = Counter((size_bytes, place > 0) for place, size_bytes in enumerate(lengths))
    for (size_bytes, is_prepared), count in calls.items():
        message = primitive.random_message(random, mode, key_bytes, size_bytes, 1)
        if associated_bytes is not None:
            message = replace(message, associated=random.randbytes(associated_bytes))
        given, expected = message.data, primitive.expected(message)
        if decrypting:
            given, expected = expected, given
        operands = {"key": message.key, "nonce": message.iv, "associated": message.associated, "data": given}
        step = Step.giving(expected, _operation(primitive, mode, decrypting), operands, is_prepared=is_prepared)
        yield replace(step, count=count)
        if decrypting and mode == "aead" and not is_prepared:
            yield step.forged("data")


def under_fresh_keys(primitive: AnyPrimitive, key_bytes: int, lengths: Iterable[int], random: Random) -> Iterator[Step]:
    """HMACs, or plain digests if the key has no length."""
    for size_bytes, count in Counter(lengths).items():
        (step,) = under_one_key(primitive, "hmac" if key_bytes else "digest", key_bytes, [size_bytes], random)
        yield replace(step, count=count)


def _operation(primitive: AnyPrimitive, mode: str, decrypting: bool) -> str:
    if mode == "aead":
        return f"{primitive.name}-{_SEALING[decrypting]}"
    return (
        f"{primitive.name}-{mode}-{_DIRECTIONS[decrypting]}" if mode in ("ecb", "cbc") else f"{primitive.name}-{mode}"
    )

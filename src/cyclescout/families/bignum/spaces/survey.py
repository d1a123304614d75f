"""A few runs that between them call every routine, at the sizes that one length of key brings about."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from cyclescout.explorer.spaces.space import Configuration
from cyclescout.families.bignum.keys import seeded_rsa_key
from cyclescout.families.bignum.spaces.axes import program_of
from cyclescout.families.bignum.spaces.operations import GroupOperation, PrivateOperation, PublicOperation, byte_count
from cyclescout.families.bignum.tables.pk_programs import BINARY, BLINDING_BYTES, EXPONENTIATIONS
from cyclescout.native.calls import Run

_EXPONENT_BITS = 16


def survey_runs(key_bits: int, multipliers: Sequence[Configuration]) -> list[Run]:
    """`multipliers` has one configuration of a private operation for each way to multiply."""
    random = Random("survey")
    key = seeded_rsa_key(key_bits, 65537, "calibration")
    message, exponent = random.randrange(key.n), random.getrandbits(_EXPONENT_BITS) | 1
    public = PublicOperation(key.n, key.e, message)
    private = PrivateOperation(key, message, random.randbytes(byte_count(key_bits) + 2 * BLINDING_BYTES))
    groups = [GroupOperation(modulus, message % modulus, exponent, _EXPONENT_BITS, 2) for modulus in (key.n, key.p)]

    programs = {multiplier.program: program_of(multiplier, is_private=True) for multiplier in multipliers}
    runs, seen = [], set()
    for name, program in programs.items():
        ring, plain = program.ring, replace(program, is_private=False, crt=False, checks=False)
        runs += [group.run(plain, f"{name} in a group") for group in groups]
        # What stands above the multiplications depends on these alone.
        if (kind := (ring.kernel.select, ring.kernel.row, ring.kernel.digit_bits, ring.constant_time)) not in seen:
            seen.add(kind)
            runs += [groups[0].run(replace(plain, exponentiation=method)) for method in EXPONENTIATIONS.values()]
            runs.append(public.run(replace(plain, exponentiation=BINARY), f"{name}, public"))
            runs.append(private.run(replace(program, blinds=True), f"{name}, blinded"))
    # The ring that pads a prime most has the longest remainder.
    name, program = max(programs.items(), key=lambda item: item[1].ring.sizes(key.p.bit_length()).limbs)
    runs.append(private.run(program, f"{name}, padded"))
    name, program = next(iter(programs.items()))
    return [*runs, private.run(replace(program, crt=False), f"{name}, without CRT")]

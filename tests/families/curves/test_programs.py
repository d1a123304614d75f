"""Every way to compute, on the scalars and points that are hardest for it. `cryptography` gives the answers."""

import hashlib
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from cyclescout.explorer.pipeline.verifying.constant_time import find_leak
from cyclescout.families.curves import oracles
from cyclescout.families.curves.cases import Case
from cyclescout.families.curves.combs import Comb
from cyclescout.families.curves.curves import CURVES, ED25519, MOST_SECRET_TEETH, P256, P384, X25519
from cyclescout.families.curves.fields import variants_of
from cyclescout.families.curves.inversions import inversion_of
from cyclescout.families.curves.stimuli import small_program
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.tracer import trace
from tests.support.curves import BAD_KEY, DONE, REFUSED, call, program, programs, simulator, verdict
from tests.support.fields import awkward

OPERATIONS = [(name, operation) for name, curve in CURVES.items() for operation in curve.operations]
NIST = pytest.mark.parametrize("curve", [P256, P384], ids=lambda curve: curve.name)
UNWRITTEN_BYTES = 72
"""Room for fresh bytes, or a slot of the inversion that its exponent does not need."""


def secret_combs(curve):
    windows = [Comb.window(curve.scalar_bits, bits) for bits in range(1, 6)]
    return [*windows, *(comb for comb in curve.combs.values() if comb.teeth <= MOST_SECRET_TEETH)]


def doubling_scalars(comb, order):
    """Those whose last addition meets equal points: the scalar is twice what its own last digits make."""
    places, all_places = comb.places(0), comb.teeth * comb.blocks * comb.columns
    for signs in product((1, -1), repeat=comb.teeth):
        scalar = 2 * sum(sign << place for sign, place in zip(signs, places, strict=True)) % order
        digits = (scalar - (0 if scalar % 2 else order) + (1 << all_places)) >> 1
        if all((digits >> place) % 2 == (sign > 0) for sign, place in zip(signs, places, strict=True)):
            yield scalar


def exceptional_additions(comb, order):
    """The column and block of each addition at which some digits make the points equal or opposite.

    `c/curve/comb.c` has the argument.
    """
    powers = 0
    for column in reversed(range(comb.columns)):
        powers <<= comb.column_step
        for block in reversed(range(comb.blocks)):
            powers += sum(1 << place for place in comb.places(block))
            shifted = (multiple + powers for multiple in range(order, powers + 1, order))
            if any(number % 2 == 0 and not number // 2 & ~powers for number in shifted):
                yield column, block


@pytest.mark.parametrize(("name", "operation"), OPERATIONS)
def test_each_method_is_right_and_its_workspace_is_what_it_writes(name, operation):
    case = Case.drawn(CURVES[name], operation, Random(1))
    few = {"base_window": ["none", 4], "hashing": ["none", 1]}
    fast = programs(name, operation, field=["umaal"], **few)
    wide = programs(name, operation, field=["reduced"], comb=["none", "4x1"], window=["none", 1, 2], **few)
    for chosen in (*fast, *wide):
        written_bytes = simulator().simulate(case.run(chosen)).workspace_bytes
        assert 0 <= chosen.workspace_bytes - written_bytes <= UNWRITTEN_BYTES, chosen


@NIST
def test_only_the_last_addition_can_be_exceptional(curve):
    for comb in secret_combs(curve):
        assert set(exceptional_additions(comb, curve.group.order.value)) == {(0, 0)}, comb


def test_the_search_for_exceptional_additions_agrees_with_trying_all_digits():
    comb, order, found = Comb(2, 2, 3), 53, set()
    steps = [(column, block) for column in (2, 1, 0) for block in (1, 0)]
    for signs in product((1, -1), repeat=12):
        total = 0
        for column, block in steps:
            total *= 2 if block else 1
            entry = sum(signs[column + place] << place for place in comb.places(block))
            found |= {(column, block)} if (total + entry) % order == 0 or (total - entry) % order == 0 else set()
            total += entry
    assert set(exceptional_additions(comb, order)) == found
    assert 1 < len(found) < len(steps)


@NIST
def test_scalars_at_the_ends_and_those_that_meet_equal_points_are_right(curve):
    order, runs, doubling = curve.group.order.value, [], []
    for operation in ("generate", "agree"):
        case = Case.drawn(curve, operation, Random(2))
        for chosen in programs(curve.name, operation, field=["unrolled"], inversion=["divsteps"]):
            hard = list(doubling_scalars(chosen.comb or Comb.window(curve.scalar_bits, chosen.window), order))
            doubling += [operation] if hard else []
            for scalar in (1, 2, 3, order - 2, order - 1, order // 2, 1 << curve.scalar_bits - 1, *hard):
                runs.append(replace(case, secret=scalar.to_bytes(len(case.secret))).run(chosen, f"{scalar:x}"))
    assert set(doubling) == {"generate", "agree"}
    trace(runs)


@NIST
def test_a_private_key_out_of_range_is_refused(curve):
    length, order = curve.keys.secret_bytes, curve.group.order.value
    field, peer = variants_of(curve.group.prime)["umaal"], Case.drawn(curve, "agree", Random(3)).data
    rest = {"generate": (), "agree": (peer,), "sign": (b"digest", 6, None, 0)}
    for (operation, inputs), scalar in product(rest.items(), (0, order, 256**length - 1)):
        refused = call(small_program(curve, operation, field), 2 * length + 1, scalar.to_bytes(length), *inputs)
        assert refused == (BAD_KEY, bytes(2 * length + 1))


@NIST
@pytest.mark.parametrize("field", ["umaal", "reduced"])
def test_a_point_that_is_not_canonical_or_not_on_the_curve_is_refused(curve, field):
    length, group = curve.keys.secret_bytes, curve.group
    prime, secret = group.prime.value, (5).to_bytes(length)
    roots = ((x, pow(x**3 - 3 * x + group.coefficient, (prime + 1) // 4, prime)) for x in range(20))
    x, y = next((x, y) for x, y in roots if (y * y - x**3 + 3 * x - group.coefficient) % prime == 0)

    def agree(first, x, y):
        chosen = program("agree", f"{curve.name}-{field}-divsteps-window3")
        return call(chosen, length, secret, bytes([first]) + x.to_bytes(length) + y.to_bytes(length))

    assert agree(4, x, y) == (
        DONE,
        oracles.shared_secret(curve, secret, b"\4" + x.to_bytes(length) + y.to_bytes(length)),
    )
    for invalid in ((4, x + prime, y), (4, x, y + 1), (4, 0, 0), (4, x, prime), (0, x, y), (2, x, y), (6, x, y)):
        assert agree(*invalid) == (REFUSED, bytes(length))


def is_valid(curve, key, digest, r, s):
    public = ec.EllipticCurvePublicKey.from_encoded_point(getattr(ec, f"SECP{curve.keys.bits}R1")(), key)
    algorithm = ec.ECDSA(utils.Prehashed(getattr(hashes, f"SHA{curve.keys.bits}")()))
    try:
        public.verify(utils.encode_dss_signature(r, s), digest, algorithm)
    except Exception:
        return False
    return True


def assert_verdict(curve, key, digest, r, s, expected):
    length = curve.keys.secret_bytes
    assert is_valid(curve, key, digest.to_bytes(length), r, s) == expected
    for method in ("power-window1-base1", "divsteps-window4-base4", "divsteps-comb4x1"):
        chosen = program("verify", f"{curve.name}-umaal-{method}")
        outcome = verdict(chosen, key, digest.to_bytes(length), r.to_bytes(length) + s.to_bytes(length))
        assert outcome == (DONE if expected else REFUSED), method


@NIST
def test_verifying_is_right_where_points_are_equal_opposite_or_the_identity(curve):
    length, order = curve.keys.secret_bytes, curve.group.order.value
    half = Random(4).randrange(order)
    pairs = ((half, half), (half, order - half), (half, half + 1), (0, half), (1, 1), (order - 1, order - 1))
    for secret, (u1, u2) in product((1, order - 1), pairs):
        nonce = (u1 + u2 * secret) % order
        r = int.from_bytes(oracles.public_key(curve, (nonce or 1).to_bytes(length))[1 : 1 + length]) % order
        s = r * pow(u2, -1, order) % order
        assert_verdict(curve, oracles.public_key(curve, secret.to_bytes(length)), u1 * s % order, r, s, bool(nonce))


@NIST
def test_an_x_above_the_order_verifies_and_numbers_out_of_range_do_not(curve):
    """With the digest 0 and s = r, the point that is compared is the key."""
    length, prime, order = curve.keys.secret_bytes, curve.group.prime.value, curve.group.order.value

    def first_point(start):
        squares = ((x, (x**3 - 3 * x + curve.group.coefficient) % prime) for x in range(start, start + 40))
        x, square = next(pair for pair in squares if pow(pair[1], prime // 2, prime) == 1)
        return x, b"\4" + x.to_bytes(length) + pow(square, (prime + 1) // 4, prime).to_bytes(length)

    x, key = first_point(order + 1)
    r = x - order
    assert_verdict(curve, key, 0, r, r, True)
    assert_verdict(curve, key, order, r, order - r, True)
    for wrong in ((x, r), (r, x), (0, r), (r, 0), (r, order)):
        assert_verdict(curve, key, 0, *wrong, False)
    x, key = first_point(1)
    wrapped = x + prime - order
    assert_verdict(curve, key, 0, wrapped, wrapped, False)


def test_a_nonce_above_the_order_is_passed_over():
    secret = 0xC9AFA9D845BA75166B5C215767B1D6934E50C3DB36E89B127B8A622B120F6721
    digest = hashlib.sha256(b"wv[vnX").digest()
    assert int.from_bytes(next(oracles.nonces("sha256", secret.to_bytes(32) + digest))) >= P256.group.order.value
    algorithm = ec.ECDSA(utils.Prehashed(hashes.SHA256()), deterministic_signing=True)
    r, s = utils.decode_dss_signature(ec.derive_private_key(secret, ec.SECP256R1()).sign(digest, algorithm))
    signer = program("sign", "p256-umaal-divsteps-comb4x1-hash1")
    assert call(signer, 64, secret.to_bytes(32), digest, 32, None, 0) == (DONE, r.to_bytes(32) + s.to_bytes(32))


@NIST
def test_fresh_bytes_and_any_digest_give_other_signatures_that_are_valid(curve):
    signer, case = program("sign", f"{curve.name}-umaal-divsteps-comb4x1-hash1"), Case.drawn(curve, "sign", Random(5))
    length, seen = curve.keys.secret_bytes, set()
    for fresh, digest in product((b"", b"\0", bytes(range(64))), (case.data, b"\xff" * 64, bytes(20))):
        signature = simulator().simulate(replace(case, fresh=fresh, data=digest).run(signer)).output
        r, s = int.from_bytes(signature[:length]), int.from_bytes(signature[length:])
        assert is_valid(curve, case.public_key, digest[:length].rjust(length, b"\0"), r, s)
        seen.add(r)
    assert len(seen) == 9


def small_order_points():
    group = ED25519.group
    multiples = (group.times(group.order.value, group.decode(bytes([y]) + bytes(31))) for y in (3, 4, 5, 6, 9, 10))
    eighth = next(point for point in multiples if group.times(4, point) != (0, 1))
    return [group.times(count, eighth) for count in range(8)]


def encoded(x, y):
    return (y | x % 2 << 255).to_bytes(32, "little")


def test_x25519_refuses_small_order_and_reduces_what_is_not_canonical():
    ladder, prime, secret = program("agree", "x25519-umaal-power-ladder"), 2**255 - 19, Random(6).randbytes(32)
    small = {(1 + y) * pow(1 - y, prime - 2, prime) % prime for _, y in small_order_points()}
    for u in (*small, prime - 1, prime, prime + 1, 2**255):
        assert call(ladder, 32, secret, u.to_bytes(32, "little")) == (REFUSED, bytes(32))
    for peer in (u.to_bytes(32, "little") for u in (2, prime + 9, 2**255 + 9, 2**256 - 1)):
        assert call(ladder, 32, secret, peer) == (DONE, oracles.shared_secret(X25519, secret, peer))


def test_ed25519_refuses_bad_keys_and_signatures_that_are_not_canonical():
    case, order, prime = Case.drawn(ED25519, "verify", Random(7)), ED25519.group.order.value, 2**255 - 19
    windows, combs = (program("verify", f"ed25519-umaal-divsteps-{way}-hash1") for way in ("window3-base4", "comb4x1"))
    for key in (
        *(encoded(*point) for point in small_order_points()),
        encoded(1, 1),
        encoded(0, 2),
        encoded(0, prime + 3),
    ):
        assert verdict(windows, key, case.data, case.signature) == BAD_KEY
    assert verdict(windows, encoded(0, 3), case.data, case.signature) == REFUSED

    # With the nonce 0, R is the identity, which has a second encoding.
    scalar = int.from_bytes(hashlib.sha512(case.secret).digest()[:32], "little") & 2**254 - 8 | 2**254
    for chosen, y in product((windows, combs), (1, prime + 1)):
        k = int.from_bytes(hashlib.sha512(encoded(0, y) + case.public_key + case.data).digest(), "little")
        for excess in (0, order):
            signature = encoded(0, y) + (k * scalar % order + excess).to_bytes(32, "little")
            assert verdict(chosen, case.public_key, case.data, signature) == (
                DONE if y == 1 and not excess else REFUSED
            )


@pytest.mark.parametrize("curve", [ED25519, P256, P384], ids=lambda curve: curve.name)
@pytest.mark.parametrize("method", ["power", "divsteps"])
def test_inversion_is_right_on_awkward_numbers(curve, method):
    random, runs = Random(8), []
    for modulus, name in product((curve.group.prime, curve.group.order), ("looped", "halves")):
        if method == "power" and modulus is ED25519.group.order:
            continue
        variant = variants_of(modulus)[name]
        inversion, count = inversion_of(method, variant), 300 if method == "divsteps" else 5
        for x in (0, 1, modulus.value - 1, *(awkward(random, modulus, modulus.value) for _ in range(count))):
            number = Buffer(4 * modulus.words, modulus.plain(x))
            inverting = Call(
                inversion.routine, (number, variant.table(), inversion.plan, Buffer(4 * inversion.scratch_words))
            )
            leaving = Call(variant.routines["leave"], (number, number, number, variant.table()))
            expected = modulus.plain(pow(x, modulus.value - 2, modulus.value))
            runs.append(Run(leaving, (inverting,), number, expected=expected, label=f"{x:x}", build=curve.build))
    trace(runs)


@pytest.mark.parametrize(
    ("target", "operation", "config"),
    [
        ("cortex-m0plus", "agree", "p256-thumb-divsteps-window3"),
        ("cortex-m0plus", "sign", "p256-thumb-power-comb5x2-hash1"),
        ("cortex-m3", "sign", "p256-thumb2-divsteps-comb5x2-hash1"),
        ("ibex", "agree", "p256-rv32-divsteps-window3"),
        ("ibex", "generate", "x25519-rv32-divsteps-comb4x4"),
        ("cortex-m0plus", "agree", "x25519-thumb-divsteps-ladder"),
        ("cortex-m4", "sign", "ed25519-umaal-divsteps-comb4x4-hash1"),
        ("cortex-m4", "agree", "p384-umaal-divsteps-window5"),
    ],
)
def test_each_cores_code_is_right_and_takes_constant_time_also_where_points_meet(target, operation, config):
    chosen = program(operation, config)
    case = Case.drawn(chosen.curve, operation, Random(9))
    window = Comb.window(chosen.curve.scalar_bits, chosen.window or 1)
    hard = next(doubling_scalars(window, chosen.curve.group.order.value), 2) if chosen.window else 2
    runs = [one.run(chosen) for one in (case, replace(case, secret=hard.to_bytes(len(case.secret))))]
    assert find_leak(simulator(target), runs) is None

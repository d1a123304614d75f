"""The exported functions of ECDSA and Ed25519."""

from dataclasses import replace

from cyclescout.export.interfaces.functions import Function, Input, KnownAnswer, Output
from cyclescout.families.curves.cases import Case
from cyclescout.families.curves.export.agreement import generate, key_input, returning
from cyclescout.families.curves.oracles import in_der, signing_key
from cyclescout.families.curves.programs import MOST_FRESH_BYTES, Program
from cyclescout.families.curves.spaces.stage import MOST_DIGEST_BYTES

_DIGEST = Input("digest", range(1, MOST_DIGEST_BYTES + 1))
_MESSAGE = Input("message")
_SIGN_ECDSA = "cs_ecdsa_sign(program, {}, private_key, digest.data, digest.length, fresh.data, fresh.length, workspace)"
_SIGN_DER = """
uint8_t raw[{twice}];
if ({call} != CS_CURVE_DONE)
    return CYCLESCOUT_BAD_KEY;
*signature_length = cyclescout_ecdsa_to_der(signature, raw, {length});
return CYCLESCOUT_OK;
"""
_READ_DER = """
uint8_t raw[{twice}];
if (!cyclescout_ecdsa_from_der(raw, {length}, signature.data, signature.length))
    return CYCLESCOUT_BAD_SIGNATURE;
"""


def ecdsa_signing(case: Case, encoding: str) -> list[Function]:
    length = len(case.secret)
    cases = (case, replace(case, fresh=bytes(range(MOST_FRESH_BYTES))))
    given = [{"private_key": one.secret, "digest": one.data, "fresh": one.fresh} for one in cases]
    raw = Function(
        "sign",
        "Signs a digest, and gives r and s side by side. The nonce is that of RFC 6979 with "
        f"SHA-{8 * length}, so it needs no random numbers. `fresh` may be empty. Random bytes there make each "
        "signature differ, which defends against an attacker who induces faults; poor ones do no harm.",
        [Output("signature", 2 * length)],
        [key_input("private_key", case.secret), _DIGEST, Input("fresh", range(MOST_FRESH_BYTES + 1))],
        returning(_SIGN_ECDSA.format("signature")),
        [KnownAnswer(inputs, {"signature": one.signature}) for inputs, one in zip(given, cases, strict=True)],
    )
    der = replace(
        raw,
        name="sign_der",
        contract="Signs a digest, and gives the signature in DER, as TLS and X.509 have it. All else is as for `sign`.",
        outputs=[Output("signature", 2 * length + 8, varies=True)],
        body=_SIGN_DER.format(call=_SIGN_ECDSA.format("raw"), length=length, twice=2 * length),
        known_answers=[
            KnownAnswer(inputs, {"signature": in_der(one.signature)}) for inputs, one in zip(given, cases, strict=True)
        ],
    )
    public = replace(generate(case, "cs_ecdh_generate", "program->curve"), is_shipped=False)
    return [*_shipped_first(raw, der, encoding), public]


def ecdsa_verifying(case: Case, program: Program, encoding: str) -> list[Function]:
    length, form = len(case.secret), "the byte 4, x and y"
    raw = _verify(
        case, program, _DIGEST, f"Checks a signature, r and s side by side, on a digest. {_key(program, form)}"
    )
    der = replace(
        raw,
        name="verify_der",
        contract="Checks a signature in strict DER, as TLS and X.509 have it. All else is as for `verify`.",
        inputs=[*raw.inputs[:2], Input("signature")],
        body=_READ_DER.format(length=length, twice=2 * length) + _verifying_body(program, _DIGEST, "raw"),
        known_answers=[
            replace(known, inputs={**known.inputs, "signature": in_der(case.signature)}) for known in raw.known_answers
        ],
    )
    return _shipped_first(raw, der, encoding)


def ed25519_signing(case: Case) -> list[Function]:
    key = signing_key(case.curve, case.secret)
    cases = (case, *(replace(case, data=data) for data in (b"", bytes(range(130)))))
    sign = Function(
        "sign",
        "Signs a message. The key must come whole from `expand` or from `cyclescout key pack`: signing with the public "
        "part of another key gives the private key away. The message is read twice, and must not change meanwhile.",
        [Output("signature", 64)],
        [key_input("key", key), _MESSAGE],
        returning("cs_ed25519_sign(program, signature, key, message.data, message.length, workspace)"),
        [KnownAnswer({"key": key, "message": one.data}, {"signature": one.signature}) for one in cases],
    )
    expand = Function(
        "expand",
        "Makes the key for `sign` from RFC 8032's private key, which is any 32 random bytes. The result is secret, but "
        "for its last 32 bytes: they are the public key.",
        [Output("key", len(key))],
        [key_input("seed", case.secret)],
        returning("cs_ed25519_expand(program, key, seed, workspace)"),
        [KnownAnswer({"seed": case.secret}, {"key": key})],
        is_shipped=False,
    )
    return [sign, expand]


def ed25519_verifying(case: Case, program: Program) -> list[Function]:
    form = "RFC 8032's 32 bytes, canonical and not of small order"
    return [_verify(case, program, _MESSAGE, f"Checks a signature on a message. {_key(program, form)}")]


def _key(program: Program, form: str) -> str:
    if program.comb:
        return "The key is the table that `cyclescout key pack` writes. It is trusted, as the code is."
    return f"The key is {form}. One that is no such point of the curve is CYCLESCOUT_BAD_KEY."


def _verify(case: Case, program: Program, signed: Input, contract: str) -> Function:
    key = program.verifying_key(case.public_key).content
    given = {"key": key, signed.name: case.data, "signature": case.signature}
    forged = given | {signed.name: bytes([case.data[0] ^ 1]) + case.data[1:]}
    signature = Input("signature", len(case.signature), wrong_length_status="BAD_SIGNATURE")
    return Function(
        "verify",
        contract,
        [],
        [key_input("key", key, 4 if program.comb else 1), signed, signature],
        _verifying_body(program, signed, "signature"),
        [KnownAnswer(given), KnownAnswer(forged, status="BAD_SIGNATURE")],
        has_secret=False,
    )


def _verifying_body(program: Program, signed: Input, signature: str) -> str:
    call = f"{program.entry}(program, &outcome, key, {signed.name}.data, {signed.name}.length, {signature}, workspace);"
    return f"uint8_t outcome;\n{call}\n{returning('outcome', 'BAD_SIGNATURE')}"


def _shipped_first(raw: Function, der: Function, encoding: str) -> list[Function]:
    shipped, other = (raw, der) if encoding == "raw" else (der, raw)
    return [shipped, replace(other, is_shipped=False)]

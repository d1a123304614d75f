"""The exported functions of key agreement."""

from cyclescout.export.interfaces.functions import Function, Input, KnownAnswer, Output
from cyclescout.families.curves.cases import Case
from cyclescout.families.curves.curves import X25519


def returning(outcome: str, refusal: str = "BAD_KEY") -> str:
    """C that turns a `cs_curve_outcome` into a status."""
    if refusal == "BAD_KEY":
        return f"return {outcome} == CS_CURVE_DONE ? CYCLESCOUT_OK : CYCLESCOUT_BAD_KEY;"
    return (
        f"if ({outcome} == CS_CURVE_DONE)\n    return CYCLESCOUT_OK;\n"
        f"return {outcome} == CS_CURVE_BAD_KEY ? CYCLESCOUT_BAD_KEY : CYCLESCOUT_{refusal};"
    )


def key_input(name: str, key: bytes, alignment: int = 1) -> Input:
    return Input(name, len(key), alignment, "WRONG_KEY_SIZE")


def generate(case: Case, routine: str, table: str = "program") -> Function:
    contract = "Gives the public key, as TLS sends it. The private key is any 32 random bytes."
    answers = [KnownAnswer({"private_key": case.secret}, {"public_key": case.public_key})]
    if case.curve is not X25519:
        contract = (
            "Gives the public key, as TLS and X.509 have it: the byte 4, x and y. The private key is big-endian. To "
            "make one, draw random bytes, and draw again while this returns CYCLESCOUT_BAD_KEY: they were zero or not "
            "below the curve's order, which is rarer than once in four billion times."
        )
        answers.append(KnownAnswer({"private_key": b"\xff" * len(case.secret)}, status="BAD_KEY"))
    body = returning(f"{routine}({table}, public_key, private_key, workspace)")
    output = Output("public_key", len(case.public_key))
    return Function("generate", contract, [output], [key_input("private_key", case.secret)], body, answers)


def agree(case: Case, routine: str) -> Function:
    if case.curve is X25519:
        invalid, refused = bytes(32), "A value of small order, which would give all zeros,"
    else:
        invalid = case.data[:-1] + bytes([case.data[-1] ^ 1])
        refused = "A value that is not an uncompressed point of the curve"
    contract = (
        f"Gives the shared secret from the peer's value, as TLS sends it. {refused} is CYCLESCOUT_BAD_PEER_VALUE. "
        "Derive keys from the secret, and do not use it as one."
    )
    given = {"private_key": case.secret, "peer": case.data}
    return Function(
        "agree",
        contract,
        [Output("secret", len(case.expected))],
        [key_input("private_key", case.secret), Input("peer", len(case.data), wrong_length_status="BAD_PEER_VALUE")],
        f"const cs_curve_outcome outcome = {routine}(program, secret, private_key, peer, workspace);\n"
        + returning("outcome", "BAD_PEER_VALUE"),
        [
            KnownAnswer(given, {"secret": case.expected}),
            KnownAnswer(given | {"peer": invalid}, status="BAD_PEER_VALUE"),
        ],
    )

"""Why the paper's options must not be shipped."""

from cyclescout.explorer.spaces.space import Concern, Parameters
from cyclescout.families.paper_rsa.spaces.stage import RsaBlocksStage

_SAFE_MODULUS_BITS = 2048
_GUESSABLE_BLOCK_BITS = 64


def concerns_of(stage: RsaBlocksStage, parameters: Parameters) -> list[Concern]:
    private = stage.operation == "private"
    secret = "the private key" if private else "the message" if stage.secret_data else None
    block_bits, uses_crt = int(parameters["block_bits"]), parameters["crt"] != "none"
    warnings = {
        f"A {stage.modulus_bits}-bit RSA key is too weak; use at least {_SAFE_MODULUS_BITS} bits.": (
            stage.modulus_bits < _SAFE_MODULUS_BITS
        ),
        "Blocks smaller than the modulus are unpadded RSA, which no peer accepts.": True,
        f"A {block_bits}-bit block can be found by guessing.": stage.secret_data
        and block_bits <= _GUESSABLE_BLOCK_BITS,
        "CRT in a public operation needs the other party's primes.": uses_crt and not private,
        "CRT without a check of the result gives the key away after one fault.": uses_crt and private,
        f"The code's timing depends on {secret}.": secret is not None,
        f"The cache's hits and addresses reveal something of {secret}.": (
            secret is not None and parameters["cache"] != "none"
        ),
    }
    return [Concern(warning) for warning, applies in warnings.items() if applies]

"""What a user may choose about a study, and the machines that go together in one."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from cyclescout.common.documents import Document, Name
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.keys import MAX_MODULUS_BITS, MIN_MODULUS_BITS
from cyclescout.explorer.options import MAX_SEED
from cyclescout.native.library.symmetric import primitives
from cyclescout.native.targets import Target

PAPER_CIPHERS = ("3des", "blowfish", "idea", "mars", "rc4", "rc6", "aes", "twofish")
MODEXP = "modexp"
PAPER_BASELINE = "4w-base"
PAPER_TARGETS = ("4w", "4w-plus", "8w-plus", "dataflow")
MAX_TARGETS = 8
MAX_MESSAGE_BYTES = 1 << 16
_ALIASES = {"ciphers": PAPER_CIPHERS, "rijndael": ("aes",)}
_BLOCK_BYTES = 16
"""Whole blocks of every cipher."""


def kernel_names() -> list[str]:
    """The usual ones first."""
    return list(dict.fromkeys([*PAPER_CIPHERS, MODEXP, *primitives()]))


def _known_kernels(given: tuple[str, ...]) -> tuple[str, ...]:
    known = {name: (name,) for name in kernel_names()} | _ALIASES
    for name in given:
        if name.lower() not in known:
            raise ValueError(str(unknown_name("kernel", name, known)))
    return tuple(dict.fromkeys(each for name in given for each in known[name.lower()]))


class StudyOptions(Document):
    kernels: Annotated[
        tuple[Name, ...],
        Field(min_length=1, max_length=64, description="Ciphers, hashes or `modexp`; `ciphers` is the paper's eight."),
        AfterValidator(_known_kernels),
    ] = (*PAPER_CIPHERS, MODEXP)
    message_bytes: Annotated[
        int,
        Field(
            strict=True,
            ge=_BLOCK_BYTES,
            le=MAX_MESSAGE_BYTES,
            multiple_of=_BLOCK_BYTES,
            description="How much each cipher encrypts after its key set-up, and each hash takes.",
        ),
    ] = 4096
    bits: Annotated[
        int, Field(strict=True, ge=MIN_MODULUS_BITS, le=MAX_MODULUS_BITS, description="The modulus of `modexp`.")
    ] = 2048
    seed: Annotated[int, Field(strict=True, ge=0, le=MAX_SEED, description="Chooses the keys and the data.")] = 1


def compared_targets(baseline: Target, targets: Sequence[Target]) -> tuple[Target, ...]:
    """Each once, and without the baseline."""
    by_name = {baseline.name: baseline}
    for target in targets:
        if by_name.setdefault(target.name, target) != target:
            raise InputError(f"Two different targets are called {target.name!r}. Give each a name of its own.")
    if len(by_name) - 1 > MAX_TARGETS:
        raise InputError(f"A study takes at most {MAX_TARGETS} targets besides its baseline, not {len(by_name) - 1}.")
    return tuple(by_name.values())[1:]


def focus_of(baseline: Target, targets: Sequence[Target]) -> Target:
    """The machine that the user most likely asks about: the only target, one of their own, or the baseline."""
    chosen = (target for target in targets if len(targets) == 1 or target.name not in PAPER_TARGETS)
    return next(chosen, baseline)

"""What a user may choose about a study, and the machines that go together in one."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from cyclescout.common.documents import Document, Name
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.common.quantities import BITS, BYTES
from cyclescout.explorer.options import MAX_SEED
from cyclescout.explorer.study.kernels import USUAL_KERNELS, kernel_titles
from cyclescout.native.targets import Target

PAPER_BASELINE = "4w-base"
PAPER_TARGETS = ("4w", "4w-plus", "8w-plus", "dataflow")
MAX_TARGETS = 8
MAX_MESSAGE_BYTES = 1 << 16
_ALIASES = {"ciphers": USUAL_KERNELS[:-1], "rijndael": ("aes",)}
_BLOCK_BYTES = 16
"""Whole blocks of every cipher."""


def _known_kernels(given: tuple[str, ...]) -> tuple[str, ...]:
    known = {name: (name,) for name in kernel_titles()} | _ALIASES
    for name in given:
        if name.lower() not in known:
            raise ValueError(str(unknown_name("kernel", name, known)))
    return tuple(dict.fromkeys(kernel for name in given for kernel in known[name.lower()]))


class StudyOptions(Document):
    kernels: Annotated[
        tuple[Name, ...],
        Field(min_length=1, max_length=64, description="Ciphers, hashes or `modexp`; `ciphers` is the paper's eight."),
        AfterValidator(_known_kernels),
    ] = USUAL_KERNELS
    message_bytes: Annotated[
        int,
        Field(
            strict=True,
            ge=_BLOCK_BYTES,
            le=MAX_MESSAGE_BYTES,
            multiple_of=_BLOCK_BYTES,
            description="How much each cipher encrypts after its key set-up, and each hash takes.",
        ),
        BYTES,
    ] = 4096
    bits: Annotated[int, Field(strict=True, ge=512, le=8192, description="The modulus of `modexp`."), BITS] = 2048
    seed: Annotated[int, Field(strict=True, ge=0, le=MAX_SEED, description="Chooses the keys and the data.")] = 1
    about: Annotated[Name | None, Field(description="The machine that the answer in words is about.")] = None


def compared_targets(baseline: Target, targets: Sequence[Target]) -> tuple[Target, ...]:
    """Each once, and without the baseline."""
    by_name = {baseline.name: baseline}
    for target in targets:
        if by_name.setdefault(target.name, target) != target:
            raise InputError(f"Two different targets are called {target.name!r}. Give each a name of its own.")
    if len(by_name) - 1 > MAX_TARGETS:
        raise InputError(f"A study takes at most {MAX_TARGETS} targets besides its baseline, not {len(by_name) - 1}.")
    return tuple(by_name.values())[1:]


def focus_of(baseline: Target, targets: Sequence[Target], about: str | None = None) -> Target:
    """The machine that is named, or else the likeliest: the only target, one of their own, or the baseline."""
    if about:
        by_name = {target.name: target for target in (baseline, *targets)}
        if about not in by_name:
            raise unknown_name("machine of this study", about, by_name)
        return by_name[about]
    chosen = (target for target in targets if len(targets) == 1 or target.name not in PAPER_TARGETS)
    return next(chosen, baseline)

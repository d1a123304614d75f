"""The kernels of a study: their variants, each as a run with the oracle's answer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.listing import configurations
from cyclescout.explorer.spaces.modern.stage import ModernStage
from cyclescout.explorer.spaces.modern.task import ModernTask
from cyclescout.explorer.spaces.space import AxisChoices
from cyclescout.explorer.study.options import MODEXP, StudyOptions, kernel_names
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.isa.extensions import EXTENSIONS
from cyclescout.native.library import EXTENSIONS_FOLDER, MODERN, Part, unit_texts
from cyclescout.native.library.symmetric import primitives
from cyclescout.native.library.symmetric.block_ciphers import BlockCipher
from cyclescout.native.library.symmetric.declaration import AnyPrimitive, Message, Variant
from cyclescout.native.library.symmetric.stream_ciphers import StreamCipher
from cyclescout.native.toolchain.host import c_sources

_MODEXP_TITLE = "Modular exponentiation"
_MODEXP_AXES: AxisChoices = {
    "product": ["schoolbook", "karatsuba"],
    "squaring": ["dedicated"],
    "reduction": ["montgomery"],
    "constants": ["stored"],
    "timing": ["constant"],
    "exponentiation": ["binary"],
    "crt": ["none"],
    "check": ["no"],
}
"""Every multiplication kernel, with the methods that lead the rankings."""


@dataclass(frozen=True, eq=False)
class KernelVariant:
    config: str
    needs: frozenset[str]
    run: Run
    contrast: Run
    """The same on other data, which shows what follows the data."""


@dataclass(frozen=True, eq=False)
class Kernel:
    name: str
    title: str
    work: str
    data_bytes: int | None
    part: Part
    variants: tuple[KernelVariant, ...]

    @cached_property
    def needed(self) -> frozenset[str]:
        """The extensions that have variants of their own."""
        return frozenset(name for variant in self.variants for name in variant.needs if name in EXTENSIONS)

    @cached_property
    def compiled_in(self) -> frozenset[str]:
        """Those whose header its code includes and which have no variants anywhere: any variant may use a rotate."""
        headers = {path.resolve() for source in c_sources(*self.part.folders) for path in unit_texts(source)}
        chosen = {name for each in primitives().values() for variant in each.variants for name in variant.needs}
        others = EXTENSIONS.keys() - chosen - self.needed
        return frozenset(name for name in others if (EXTENSIONS_FOLDER / f"{name}.h").resolve() in headers)

    def offered(self, capabilities: frozenset[str]) -> Iterable[KernelVariant]:
        return (variant for variant in self.variants if variant.needs <= capabilities)


def kernel_titles() -> dict[str, str]:
    return {name: _MODEXP_TITLE if name == MODEXP else primitives()[name].title for name in kernel_names()}


def load_kernel(name: str, options: StudyOptions) -> Kernel:
    return _modexp(options) if name == MODEXP else _symmetric(primitives()[name], options)


def _modexp(options: StudyOptions) -> Kernel:
    space, other_input = SPACES["modern"], Random(f"contrast {options.seed}").randbytes(options.bits // 8 - 1)
    stage = ModernStage(name=MODEXP, space=space.name, operation="encrypt", bits=options.bits)
    stages = stage, stage.model_copy(update={"input_hex": other_input.hex()})
    tasks = [ModernTask(each, options.seed) for each in stages]
    variants = tuple(
        KernelVariant(each.config, each.needs, *(replace(task.run(each), paced_by=None) for task in tasks))
        for each in configurations(space, _MODEXP_AXES)
    )
    work = f"A number to the power {stage.public_exponent} modulo {options.bits} bits, in constant time"
    return Kernel(MODEXP, _MODEXP_TITLE, work, None, MODERN, variants)


def _symmetric(primitive: AnyPrimitive, options: StudyOptions) -> Kernel:
    random, mode, size = Random(f"study {options.seed} {primitive.name}"), primitive.default_mode, options.message_bytes
    key_bytes = primitive.default_key_bits // 8 if any(primitive.key_bits_in(mode)) else 0
    message = primitive.random_message(random, mode, key_bytes, size, 1)
    other = replace(message, data=random.randbytes(size))
    if isinstance(primitive, StreamCipher):
        # Its data never enters its state.
        other = replace(other, key=random.randbytes(key_bytes))
    cases = [(each, primitive.expected(each)) for each in (message, other)]

    def kernel_variant(variant: Variant) -> KernelVariant:
        config = SPACES[primitive.name].configuration(variant.parameters).config
        runs = (_after_key_setup(primitive, variant, primitive.run(variant, *case, config), case[0]) for case in cases)
        return KernelVariant(config, variant.needs, *runs)

    usable = [variant for variant in primitive.variants if not primitive.objection(variant, mode, False, 1)]
    work = f"{size:,} bytes" + f" in {mode.upper()}" * isinstance(primitive, BlockCipher)
    if key_bytes:
        is_apart = isinstance(primitive, BlockCipher | StreamCipher)
        work += f", {'after' if is_apart else 'with'} the set-up of a {8 * key_bytes}-bit key"
    return Kernel(primitive.name, primitive.title, work, size, primitive.part, tuple(map(kernel_variant, usable)))


def _after_key_setup(primitive: AnyPrimitive, variant: Any, whole: Run, message: Message) -> Run:
    """The same run with its key set-up as an untimed prelude, where the library has a routine for the rest."""
    setup = primitive.key_setup(variant, message)
    if setup is None or not isinstance(primitive, BlockCipher | StreamCipher):
        return whole
    context = setup.arguments[0]
    if isinstance(primitive, BlockCipher):
        routine, scratch_bytes = primitive.mode_routine(variant, message.mode, decrypting=False)
        cipher = primitive.cipher_table(variant, inverse=False)
        call = Call(routine, (cipher, context, whole.output, message.record, Buffer(scratch_bytes)))
    else:
        call = Call(variant.process, (context, whole.output, Constant(message.data), len(message.data)))
    return replace(whole, call=call, prelude=(setup,), workspace=None)

"""Each cipher and each hash as a kernel of a study."""

from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.study.kernels import Kernel, KernelSource, KernelVariant, Sizes
from cyclescout.families.ciphers.symmetric import primitives
from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher
from cyclescout.families.ciphers.symmetric.declaration import AnyPrimitive, Message, Variant
from cyclescout.families.ciphers.symmetric.stream_ciphers import StreamCipher
from cyclescout.native.calls import Buffer, Call, Constant, Run


def _symmetric(primitive: AnyPrimitive, sizes: Sizes) -> Kernel:
    random, mode, size = Random(f"study {sizes.seed} {primitive.name}"), primitive.default_mode, sizes.message_bytes
    key_bytes = primitive.default_key_bits // 8 if any(primitive.key_bits_in(mode)) else 0
    message = primitive.random_message(random, mode, key_bytes, size, 1)
    other = replace(message, data=random.randbytes(size))
    if isinstance(primitive, StreamCipher):
        # Its data never enters its state.
        other = replace(other, key=random.randbytes(key_bytes))
    cases = [(given, primitive.expected(given)) for given in (message, other)]

    def kernel_variant(variant: Variant) -> KernelVariant:
        config = SPACES[primitive.name].configuration(variant.parameters).config
        runs = (_after_key_setup(primitive, variant, primitive.run(variant, *case, config), case[0]) for case in cases)
        return KernelVariant(config, variant.needs, *runs)

    usable = [variant for variant in primitive.variants if not primitive.objection(variant, mode, False, 1)]
    work = f"{size:,} bytes in {mode.upper()}" if isinstance(primitive, BlockCipher) else f"{size:,} bytes"
    if key_bytes:
        is_apart = isinstance(primitive, BlockCipher | StreamCipher)
        work += f", {'after' if is_apart else 'with'} the set-up of a {8 * key_bytes}-bit key"
    variants = tuple(map(kernel_variant, usable))
    chosen = frozenset(name for known in primitives().values() for variant in known.variants for name in variant.needs)
    return Kernel(primitive.name, primitive.title, work, size, primitive.build, variants, chosen)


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


KERNELS = {name: KernelSource(known.title, partial(_symmetric, known)) for name, known in primitives().items()}

"""Cases for every declared cipher and hash."""

from dataclasses import replace
from itertools import count, product
from random import Random

from cyclescout.families.ciphers.symmetric.declaration import Message
from cyclescout.native.targets import load_target
from cyclescout.native.targets.loading import with_fields


def both_ways(primitive, message, result):
    """A message with its answer and, for a cipher, the way back."""
    yield message, result
    if primitive.work == "cipher":
        yield replace(message, data=result, decrypting=True), message.data


def fewest_streams(primitive, variant, mode):
    return next(streams for streams in count(1) if not primitive.objection(variant, mode, False, streams))


def published_runs(primitive, variant):
    for vector in primitive.vectors:
        message, result = primitive.published(vector)
        streams = fewest_streams(primitive, variant, message.mode)
        repeated = replace(message, data=message.data * streams, iv=message.iv * streams, streams=streams)
        for each, expected in both_ways(primitive, repeated, result * streams):
            yield primitive.run(variant, each, expected, f"{variant.parameters} on {vector.source}")


def random_runs(primitive, variant, per_mode):
    random = Random(f"{primitive.name} {variant.parameters}")
    for mode, _ in product(primitive.modes, range(per_mode)):
        key_bits, (size, streams) = random.choice(primitive.key_bits_in(mode)), _shape(primitive, variant, mode, random)
        message = primitive.random_message(random, mode, key_bits // 8, size, streams)
        label = f"{variant.parameters} in {mode}, {key_bits}-bit key, {streams} × {size} bytes"
        for each, expected in both_ways(primitive, message, primitive.expected(message)):
            yield primitive.run(variant, each, expected, label)


def _shape(primitive, variant, mode, random):
    """Long enough, or with enough streams, to fill the widest variant more than once."""
    lanes = getattr(variant, "lanes", 1)
    while True:
        streams = random.choice((1, 1, random.randint(2, 2 * lanes + 2)))
        size = random.choice((1, 8, 16)) * random.randint(1, max(4, (2 * lanes + 40) // streams))
        if not primitive.refusal(mode, size, streams) and not primitive.objection(variant, mode, False, streams):
            return size, streams


def idea_edges(keys):
    """Messages whose keys and data are full of zeros, and of the values next to them."""
    random, edges = Random(1), [bytes.fromhex(word) for word in ("0000", "0000", "0001", "ffff", "8000")]
    drawn = ([b"".join(random.choices(edges, k=words)) for words in (64, 8)] for _ in range(keys))
    return [Message("ecb", bytes(8), bytes(16)), *(Message("ecb", data, key) for data, key in drawn)]


def with_extensions(target, *names):
    return with_fields(load_target(target), {"extensions": list(names)})

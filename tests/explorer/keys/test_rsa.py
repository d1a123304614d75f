import json
import pickle

import pytest
from pydantic import TypeAdapter
from pydantic_core import PydanticSerializationError, to_json

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import AnyKey
from cyclescout.families.bignum.keys import RsaKeyShape, RsaPublicKey, ffdhe_group, seeded_rsa_key

KEY = seeded_rsa_key(512, 2**64 + 13, "1")


@pytest.mark.parametrize("key", [KEY.public, KEY.shape, ffdhe_group(2048)], ids=["public", "shape", "group"])
def test_a_key_survives_a_json_reader_that_has_only_doubles(key):
    assert TypeAdapter(AnyKey).validate_python(json.loads(key.model_dump_json(), parse_int=float)) == key


def test_a_private_key_cannot_be_printed_or_serialised():
    assert repr(KEY) == str(KEY) == "<private 512-bit RSA key>"
    with pytest.raises(TypeError, match="never"):
        pickle.dumps(KEY)
    with pytest.raises(PydanticSerializationError):
        to_json(KEY)


@pytest.mark.parametrize(
    ("model", "table", "cause"),
    [
        (RsaPublicKey, {"modulus": KEY.n, "exponent": "65537"}, "after 0x"),
        (RsaPublicKey, {"modulus": -KEY.n, "exponent": 3}, "negative"),
        (RsaKeyShape, {"bits": 2048, "exponent": 3, "prime_bits": [1024, 1000]}, "cannot multiply"),
        (RsaKeyShape, {"bits": 2048, "exponent": 3, "prime_bits": [2040, 8]}, "fewer than 32 bits"),
        (RsaKeyShape, {"bits": 2048, "exponent": 4, "prime_bits": [1024, 1024]}, "exponent is even"),
        (RsaKeyShape, {"bits": 8194, "exponent": 3, "prime_bits": [4097, 4097]}, "past the limit"),
    ],
)
def test_an_impossible_key_is_refused(model, table, cause):
    with pytest.raises(InputError, match=cause):
        validate(model, table, "key")

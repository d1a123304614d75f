import hashlib
from random import Random

import pytest

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options
from cyclescout.explorer.single_runs.simulation import simulate
from cyclescout.explorer.workloads import Workload, load_workload
from cyclescout.explorer.workloads.stages import notes_on, resolve_stages

ROW = "sha256-unrolling16"


def hashed(data=None, **settings):
    options = Options(settings=settings)
    return simulate("secure-boot", "cortex-m4", "hash-image", ROW, options, data=data, test_constant_time=True)


def test_a_boot_hashes_256k_by_default_and_bits_reach_only_the_signature():
    workload = load_workload("secure-boot")
    hashing, verifying = resolve_stages(workload, Options(bits=3072))
    assert (hashing.name, hashing.message_bytes, hashing.chosen_key_bits) == ("hash-image", 256 * 1024, 0)
    assert verifying.bits == 3072
    assert "hashing the image" not in notes_on(workload, Options())[0]


def test_the_stage_computes_the_images_sha256_and_has_no_secret():
    image = Random(1).randbytes(1001)
    found = hashed(image)
    assert (found.output_hex, found.constant_time) == (hashlib.sha256(image).hexdigest(), "no-secret")


def test_the_largest_image_is_hashed_whole_and_a_larger_one_refused():
    assert hashed(image_bytes="16M").cycles == pytest.approx(64 * hashed().cycles, rel=0.001)
    with pytest.raises(InputError, match="image_bytes is a whole number from 1 to 16,777,216"):
        hashed(image_bytes="17M")


def test_a_stage_with_a_key_cannot_be_called_public():
    stage = {"name": "one", "space": "sha256", "mode": "hmac", "is_public": True}
    with pytest.raises(InputError, match="is_public is for a plain digest"):
        validate(Workload, {"name": "mine", "stages": [stage]}, "mine.toml")


def boot_hashed_by(space):
    table = load_workload("secure-boot").model_dump(exclude_none=True)
    table["stages"][0] = {"name": "hash-image", "space": space, "message_bytes": 1024}
    return resolve_stages(validate(Workload, table, "boot"), Options(settings={"signature": "p256"}))


def test_the_signature_covers_the_whole_digest_of_a_users_own_hash():
    assert boot_hashed_by("whirlpool")[1].digest_bytes == 512 // 8


def test_a_boot_whose_image_is_not_hashed_is_refused():
    with pytest.raises(InputError, match="hash-image of the protocol secure-boot must be a hash"):
        boot_hashed_by("aes")

"""Both schemes from a workload to exported C, and their constant time."""

from functools import cache

import pytest
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA44PrivateKey, MLDSA65PrivateKey
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_768

from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, explore, load_workload, read_key
from cyclescout.explorer.keys import read_real_key
from cyclescout.explorer.pipeline.verifying.constant_time import examine
from cyclescout.explorer.single_runs.simulation import simulate
from cyclescout.explorer.spaces import SPACES, configuration_named
from cyclescout.explorer.workloads.inputs import inputs_of
from cyclescout.export.key_packing import read_layout
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from tests.support.exports import compile_on_host, exported, run

KEM_KEY, DSA_KEY = MLKEM768PrivateKey.from_seed_bytes(bytes(64)), MLDSA44PrivateKey.from_seed_bytes(bytes(32))
KEM_ROW = "ml-kem-thumb2-plantard-3-least"


def private_file(key):
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())


def public_file(key):
    return key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)


@cache
def explored(workload):
    return explore(workload, "cortex-m4f", Options(settings={"fixed_key": True}))


@pytest.fixture(scope="module")
def folder_of(tmp_path_factory):
    @cache
    def export(workload):
        exported(explored(workload), folder := tmp_path_factory.mktemp(workload))
        return folder

    return export


@pytest.mark.parametrize("workload", ["ml-kem", "ml-dsa"])
def test_the_winners_are_confirmed_and_their_export_passes_its_known_answers(workload, folder_of):
    for stage in explored(workload).stages:
        assert stage.accuracy.worst_error_percent < 0.5
        assert stage.winner.deployable
        assert stage.winner.constant_time == ("no-secret" if stage.name == "verify" else "passed")
        assert stage.name not in ("generate", "sign") or stage.winner.p99_cycles > stage.winner.cycles
    folder = folder_of(workload)
    tests = [path for path in sorted(folder.glob("test/*.c")) if path.name != "timing.c"]
    run(compile_on_host(folder, folder / "known_answers", *tests))


def test_a_users_keys_are_packed_as_the_standards_encode_them(folder_of):
    public_key, key = ML_KEM_768.key_derive(bytes(64))
    assert read_layout(folder_of("ml-kem"), "decapsulate").pack(private_file(KEM_KEY), "key")[:-4608] == key
    assert read_layout(folder_of("ml-kem"), "encapsulate").pack(public_file(KEM_KEY), "key")[:-4608] == public_key
    signer, verifier = (read_layout(folder_of("ml-dsa"), stage) for stage in ("sign", "verify"))
    assert signer.pack(private_file(DSA_KEY), "key") == ML_DSA_44.key_derive(bytes(32))[1]
    assert verifier.pack(private_file(DSA_KEY), "key") == verifier.pack(public_file(DSA_KEY), "key")
    with pytest.raises(InputError, match="only a public one"):
        signer.pack(public_file(DSA_KEY), "key")
    with pytest.raises(InputError, match="takes a key of ML-DSA-44"):
        verifier.pack(public_file(KEM_KEY), "key")


def test_a_users_key_sets_the_level():
    options = Options(key=read_key(private_file(MLDSA65PrivateKey.from_seed_bytes(bytes(32)))))
    used = inputs_of(load_workload("ml-dsa"), options)
    assert {(one.parameter_set, one.source) for one in used} == {("ml-dsa-65", "--key")}
    with pytest.raises(InputError, match="ML-DSA-65"):
        inputs_of(load_workload("ml-kem"), options)


def test_the_simulator_computes_with_a_users_key_and_input():
    secret, ciphertext = KEM_KEY.public_key().encapsulate()
    key = read_real_key(private_file(KEM_KEY))
    assert (
        simulate("ml-kem", "cortex-m4f", "decapsulate", KEM_ROW, data=ciphertext, private_key=key).output_hex
        == secret.hex()
    )
    key, row = read_real_key(private_file(DSA_KEY)), "ml-dsa-thumb2-barrett-2-stored"
    signature = simulate("ml-dsa", "cortex-m4f", "sign", row, data=b"image", private_key=key).output_hex
    DSA_KEY.public_key().verify(bytes.fromhex(signature), b"image")


@pytest.mark.parametrize(
    ("stage", "data", "cause"),
    [("decapsulate", bytes(1087), "has 1,088 bytes"), ("encapsulate", b"\xff" * 1184, "not below 3329")],
    ids=["short", "unreduced"],
)
def test_an_invalid_value_of_the_peer_is_bad_input(stage, data, cause):
    with pytest.raises(InputError, match=cause):
        simulate("ml-kem", "cortex-m4f", stage, KEM_ROW, data=data)


@pytest.mark.parametrize(
    ("config", "operation", "levels"),
    [
        ("ml-kem-compact-montgomery-1-streamed", "generate", (512,)),
        ("ml-kem-compact-barrett-2-rows", "encapsulate", (768,)),
        ("ml-kem-interleaved-plantard-4-least", "decapsulate", (512, 1024)),
        ("ml-dsa-interleaved-short-3-stored", "sign", (44, 65)),
        ("ml-dsa-interleaved-montgomery-2-streamed", "sign", (44,)),
    ],
)
def test_no_secret_meets_a_branch_or_a_division_on_a_core_without_conditional_moves(config, operation, levels):
    space, simulator = SPACES[config[:6]], Simulator(load_target("cortex-m0plus"))
    for level in levels:
        task = space.task(space.stage_type(name=operation, space=space.name, operation=operation, level=level), 0)
        assert examine(simulator, task, configuration_named(space, config)) == (True, None)
    image = simulator.image_of(space.build)
    assert not [
        name for name in image.reachable([name for name in image.by_name if name.startswith("cs_")]) if "div" in name
    ]

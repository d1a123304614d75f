"""The stages of tls13 and secure-boot, and what their results say."""

import json
from dataclasses import replace
from functools import cache

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, mldsa, padding
from pydantic import TypeAdapter

from cyclescout.app.cli.views.exploration import print_exploration
from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer import Exploration, Options, Workload, explore, load_workload
from cyclescout.explorer.workloads.inputs import inputs_of
from cyclescout.explorer.workloads.stages import account_of, holdings_of, resolve_stages
from cyclescout.export import export_c
from cyclescout.export.limits import OverLimitsError
from tests.support.keys import pem, private, public, rsa_key
from tests.support.tls.tls13 import HOST, certified

TLS13, BOOT = load_workload("tls13"), load_workload("secure-boot")
CHAIN = "hash-certificate-1 hash-certificate-2 verify-certificate-1 verify-certificate-2"
SYMMETRIC = {"psk": True, "key_share": False, "session_bytes": 8192}


def stages_of(workload, **options):
    return {stage.name: stage for stage in resolve_stages(workload, Options(**options))}


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({}, f"generate agree {CHAIN} hash-server verify-server hash-client client-sign"),
        ({"role": "server"}, f"generate agree hash-server server-sign {CHAIN} hash-client verify-client"),
        ({"role": "server", "client_auth": False, "signature": "ed25519"}, "generate agree server-sign"),
        ({"group": "x25519mlkem768", "resumed": True}, "generate kem-generate agree kem-decapsulate"),
        ({"group": "x25519mlkem768", "psk": True, "role": "server"}, "generate agree kem-encapsulate"),
        (
            {"signature": "ml-dsa-44", "chain_length": 0, "group": "ffdhe2048"},
            "generate agree verify-server client-sign",
        ),
        (SYMMETRIC, ""),
    ],
)
def test_settings_choose_the_public_key_work(settings, names):
    assert list(stages_of(TLS13, settings=settings)) == [*names.split(), "key-schedule", "records"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"key_share": False}, "Without a key share a connection has no secret"),
        ({"resumed": True, "psk": True}, "not both"),
        ({"agree.group": "p256"}, "generate and agree must have one group"),
    ],
)
def test_settings_that_no_connection_has_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        stages_of(TLS13, settings=settings)


def test_a_size_reaches_rsa_and_leaves_the_named_group_alone():
    used = inputs_of(TLS13, Options(bits=3072, settings={"signature": "rsa", "group": "ffdhe2048"}))
    assert {one.parameter_set for one in used if one.key_bits} == {"ffdhe2048", "rsa-3072"}


def test_a_chain_and_a_key_decide_their_own_stages_hashes_and_paddings():
    root, leaf = rsa_key("root", 2048), ec.derive_private_key(5, ec.SECP384R1())
    plain = certified(HOST, leaf, "root", root, hashes.SHA256())
    own = mldsa.MLDSA65PrivateKey.from_seed_bytes(bytes(32))
    pss = padding.PSS(padding.MGF1(hashes.SHA384()), 48)
    signed = certified(HOST, leaf, "root", root, hashes.SHA384(), rsa_padding=pss)
    for certificate, expected in ((plain, ("pkcs1", "sha256")), (signed, ("pss", "sha384"))):
        stages = stages_of(TLS13, chain=pem(certificate).decode(), key=private(own).decode())
        assert (stages["verify-certificate-1"].padding, stages["hash-certificate-1"].space) == expected
    assert (stages["hash-server"].space, stages["verify-server"].space) == ("sha384", "p384")
    assert (stages["client-sign"].level, stages["client-sign"].message_bytes, "hash-client" in stages) == (
        65,
        130,
        False,
    )


def test_a_client_holds_the_whole_ml_kem_key_until_it_decapsulates_and_then_the_servers_key():
    held = holdings_of(TLS13, Options(settings={"group": "x25519mlkem768", "signature": "ml-dsa-44"}))
    assert held["kem-decapsulate"].size_bytes == 2400 + 32 + 64
    assert (held["verify-server"].size_bytes, held["verify-server"].workspaces_of) == (
        1312,
        ("key-schedule", "records"),
    )


@pytest.mark.parametrize(
    ("signature", "hash_name", "key_bytes", "signature_bytes", "security_bits"),
    [
        ("rsa", "sha256", 256, 256, 112),
        ("p256", "sha256", 65, 72, 128),
        ("p384", "sha384", 97, 104, 192),
        ("ed25519", "sha256", 32, 64, 128),
        ("ml-dsa-44", "sha256", 1312, 2420, 128),
        ("ml-dsa-65", "sha384", 1952, 3309, 192),
        ("lms", "sha256", 60, 1456, 256),
    ],
)
def test_a_boot_takes_every_signature(signature, hash_name, key_bytes, signature_bytes, security_bits):
    options = Options(settings={"signature": signature})
    hashing, verifying = resolve_stages(BOOT, options)
    assert (hashing.name, hashing.space, verifying.name) == ("hash-image", hash_name, "verify-image")
    scheme = account_of(BOOT, options, {}).schemes["signature"]
    assert (scheme.sizes, scheme.security_bits) == ({"key": key_bytes, "signature": signature_bytes}, security_bits)


def test_a_boots_key_overrules_the_default_and_fixed_key_reaches_its_stage():
    key = public(ec.derive_private_key(5, ec.SECP384R1())).decode()
    hashing, verifying = stages_of(BOOT, key=key, settings={"hash": "sha512"}).values()
    assert (hashing.space, verifying.space, verifying.digest_bytes, verifying.fixed_key) == ("sha512", "p384", 64, True)
    assert not stages_of(BOOT, settings={"fixed_key": "no"})["verify-image"].key_is_fixed


def test_a_users_copy_may_not_name_an_unknown_protocol():
    with pytest.raises(InputError, match="protocol: Unknown protocol 'tls14'"):
        validate(Workload, TLS13.model_dump(exclude_none=True) | {"protocol": "tls14"}, "mine.toml")


@pytest.fixture(scope="module")
def connection():
    return explore(TLS13, "cortex-m4", Options(verify=1, settings={"link_kbps": 50}))


def test_a_connection_has_one_suite_its_bytes_and_their_time(connection):
    assert {choice.values["suite"] for choice in connection.shared_choices} == {
        *("aes128-gcm", "aes256-gcm", "chacha20-poly1305")
    }
    suites = {stage.winner.parameters["suite"] for stage in connection.stages[-2:]}
    assert suites == {connection.shared_choices[0].values["suite"]}
    assert [stage.winner.constant_time for stage in connection.stages[-2:]] == ["passed", "passed"]
    assert connection.accuracy.worst_error_percent < 0.5
    table = json.loads(TypeAdapter(Exploration).dump_json(connection))
    sent, received = table["wire_bytes"]["sent"], table["wire_bytes"]["received"]
    assert table["wire_ms"] == pytest.approx((sent + received) * 8 / 50)
    assert f"It sends {sent:,} bytes and receives {received:,}, which at 50 kbit/s" in " ".join(
        table["verdict"]["answer"]
    )
    assert any("The TLS stack adds" in caveat for caveat in connection.verdict.caveats)


def test_the_verdict_names_the_users_keys_and_no_default_that_they_overrule(connection):
    def asked(**given):
        options = Options(**given)
        provenance = replace(connection.provenance, options=options)
        return " ".join(replace(connection, provenance=provenance, inputs=inputs_of(TLS13, options)).verdict.asked)

    own = ec.derive_private_key(5, ec.SECP384R1())
    key, chain = private(own).decode(), pem(certified(HOST, own, "root", rsa_key("root", 2048), hashes.SHA256()))
    assert all(words in asked(key=key) for words in ("signature=p256", "chain_length=2"))
    assert "Keys: p384, from your key for client-sign." in asked(key=key)
    both = asked(key=key, chain=chain.decode())
    assert "(rsa-2048), from the chain for verify-certificate-1; p384, from the chain for verify-server;" in both
    assert not [words for words in ("signature=", "chain_length=") if words in both]


def test_a_dozen_stages_fit_thirty_lines(connection, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    print_exploration("0123456789ab", connection)
    assert len(connection.stages) == 12
    assert len(capsys.readouterr().out.splitlines()) <= 30


def test_a_verdict_that_is_too_long_for_the_screen_keeps_its_caveats_and_says_where_the_rest_is(
    connection, capsys, monkeypatch
):
    monkeypatch.setenv("COLUMNS", "80")
    wordy = replace(connection, facts=tuple(f"This is fact number {number} of many." for number in range(40)))
    print_exploration("0123456789ab", wordy)
    printed = capsys.readouterr().out
    assert len(printed.splitlines()) <= 30
    assert all(words in " ".join(printed.split()) for words in (*wordy.verdict.caveats, "--rankings` says more"))


def test_the_peak_ram_includes_what_is_held(connection):
    stages = {stage.name: stage for stage in connection.stages}
    states = sum(stages[name].winner.workspace_bytes for name in ("key-schedule", "records"))
    assert stages["verify-server"].held_ram_bytes == states + 65
    assert connection.footprint.ram_bytes == max(one.winner.ram_bytes + one.held_ram_bytes for one in stages.values())


@cache
def symmetric(max_ram_bytes=None):
    settings = SYMMETRIC | {"suite": "aes128-gcm"}
    axes = {"hash": ["sha256-unrolling1"]}
    return explore(TLS13, "cortex-m4", Options(verify=0, settings=settings, axes=axes, max_ram_bytes=max_ram_bytes))


def test_a_limit_on_ram_shrinks_the_records_state_for_the_sake_of_another_stage():
    free = symmetric()
    assert (free.footprint.peak_stage, len(free.shared_choices)) == ("key-schedule", 1)
    limited = symmetric(free.footprint.shipped_ram_bytes - 1)
    assert limited.footprint.fits
    assert limited.footprint.shipped_ram_bytes < free.footprint.shipped_ram_bytes
    assert limited.stages[0].held_ram_bytes < free.stages[0].held_ram_bytes
    assert len(limited.shared_choices) == 1


def test_an_export_is_held_against_the_limit_with_what_the_connection_holds():
    free = symmetric()
    options = free.provenance.options.model_copy(update={"max_ram_bytes": free.footprint.shipped_ram_bytes - 1})
    with pytest.raises(OverLimitsError, match=f"{free.footprint.shipped_ram_bytes:,} bytes of RAM"):
        export_c(replace(free, provenance=replace(free.provenance, options=options)))

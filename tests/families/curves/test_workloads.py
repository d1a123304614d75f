"""The curves through the whole flow: ranking, keys, chains, `simulate`, a session and a board."""

import json
from datetime import datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, x25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from cyclescout.app.settings import Settings
from cyclescout.common.errors import InputError
from cyclescout.explorer import BoardFacts, Options, explore, import_logs, load_workload, plan_bench, simulate
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.workloads import Workload
from cyclescout.explorer.workloads.stages import resolve_stages
from tests.support.boards import log_of
from tests.support.service import serving
from tests.support.site import store


def pem(key):
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()


def stages_of(workload, **options):
    return {stage.name: stage for stage in resolve_stages(load_workload(workload), Options(**options))}


@pytest.fixture(scope="module")
def ecdsa():
    calibrations = []
    return explore("ecdsa", "cortex-m4", on_calibration=calibrations.append), calibrations


@pytest.mark.parametrize(
    ("workload", "settings"),
    [("ecdh", {}), ("ecdh", {"curve": "p256"}), ("ecdsa", {"fixed_key": True}), ("ed25519", {"message_bytes": 700})],
)
def test_the_winners_are_confirmed_and_deployable(workload, settings):
    result = explore(workload, "cortex-m4", Options(settings=settings))
    assert result.accuracy.worst_error_percent < 0.5
    for stage in result.stages:
        assert stage.winner.constant_time == ("no-secret" if stage.name == "verify" else "passed")
        assert stage.winner.deployable
        assert stage.winner.parameters["field"] == "umaal"
    assert ("comb" in result.stages[1].winner.config) == ("fixed_key" in settings)


def test_the_dashboard_offers_the_axes_and_shows_the_result(ecdsa, tmp_path):
    with serving(Settings(f"sqlite:///{tmp_path / 'site.sqlite'}"), workers=0) as client:
        stored = store(client.service, *ecdsa)
        assert 'name="axis.comb"' in client.get(client.root("/explorations/new?workload=ecdsa")).text
        page = client.get(client.root(f"/explorations/{stored}")).raise_for_status().text
        assert all(stage.winner.config in page for stage in ecdsa[0].stages)


def test_a_key_chooses_the_curve_and_one_of_another_kind_is_refused():
    key = pem(ec.generate_private_key(ec.SECP384R1()))
    assert {stage.space for name in ("ecdh", "ecdsa") for stage in stages_of(name, key=key).values()} == {"p384"}
    with pytest.raises(InputError, match="takes a key of Ed25519, not a P-384 key"):
        stages_of("ed25519", key=key)


def test_simulate_agrees_with_the_users_key_on_the_peers_value(cyclescout, tmp_path):
    own, peer = (x25519.X25519PrivateKey.from_private_bytes(byte * 32) for byte in (b"a", b"b"))
    (tmp_path / "own.pem").write_text(pem(own))
    words = "simulate ecdh --target cortex-m4 --stage agree --config x25519-umaal-power-ladder --key own.pem --json"
    found = cyclescout(*words.split(), "--input", peer.public_key().public_bytes_raw().hex())
    assert json.loads(found.stdout)["output_hex"] == own.exchange(peer.public_key()).hex()
    assert own.private_bytes_raw().hex() not in found.stdout + found.stderr


def test_an_invalid_peers_value_is_bad_input():
    point = ec.generate_private_key(ec.SECP256R1()).public_key()
    whole, short = (
        point.public_bytes(Encoding.X962, form)
        for form in (PublicFormat.UncompressedPoint, PublicFormat.CompressedPoint)
    )
    for config, peer, cause in (
        ("x25519-umaal-power-ladder", bytes(32), "small order"),
        ("p256-umaal-power-window4", whole[:-1] + bytes([whole[-1] ^ 1]), "not on the curve"),
        ("p256-umaal-power-window4", short, "in 65 bytes: 04, x and y"),
    ):
        options = Options(settings={"curve": config.partition("-")[0]})
        with pytest.raises(InputError, match=cause):
            simulate("ecdh", "cortex-m4", "agree", config, options, data=peer)


@pytest.mark.parametrize(
    ("stage", "cause"),
    [
        ({"space": "x25519", "operation": "sign"}, "X25519 cannot sign"),
        ({"space": "p256", "operation": "sign", "fixed_key": True}, "takes no fixed_key"),
        ({"space": "ed25519", "operation": "verify", "digest_bytes": 32}, "takes no digest_bytes"),
    ],
)
def test_a_stage_takes_only_the_keys_of_its_operation(stage, cause):
    with pytest.raises(ValueError, match=cause):
        Workload.model_validate({"name": "own", "stages": [{"name": "only", **stage}]})


def certificate(subject, key, issuer, issuers_key, hashing):
    subject, issuer = (x509.Name.from_rfc4514_string(f"CN={name}") for name in (subject, issuer))
    built = x509.CertificateBuilder(issuer, subject, key.public_key(), 1, datetime(2020, 1, 1), datetime(2040, 1, 1))
    return built.sign(issuers_key, hashing)


def test_each_link_is_verified_with_its_own_curve_and_length():
    leaf, middle = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP384R1())
    root = ed25519.Ed25519PrivateKey.generate()
    certificates = (
        certificate("leaf", leaf, "middle", middle, hashes.SHA512()),
        certificate("middle", middle, "root", root, None),
        certificate("root", root, "root", root, None),
    )
    cases = {name: {"space": name} for name in ("p384", "ed25519")}
    stage = {"name": "link", "operation": "verify", "key_from": "chain", "chosen_by": "kind", "cases": cases}
    settings = {"kind": {"choices": list(cases), "default": "p384"}}
    workload = Workload.model_validate({"name": "own", "settings": settings, "stages": [stage]})
    chain = b"".join(one.public_bytes(Encoding.PEM) for one in certificates).decode()
    found = [(link.space, link.signed_bytes) for link in resolve_stages(workload, Options(chain=chain))]
    assert found == [("p384", 64), ("ed25519", len(certificates[1].tbs_certificate_bytes))]


def test_a_weak_digest_marks_every_row():
    stage = {"name": "old", "space": "p256", "operation": "verify", "digest_bytes": 20}
    (listed,) = list_candidates(Workload.model_validate({"name": "own", "stages": [stage]}), Options())
    assert all("160 bits is too weak" in concerns[0].warning for concerns in listed.concerns.values())


def test_a_session_with_ecdhe_follows_its_curve_and_its_certificates():
    settings = {"key_exchange": "ecdhe", "curve": "p384", "signature": "p256", "chain_length": 1}
    client = stages_of("session", settings=settings)
    assert [(name, stage.space) for name, stage in client.items()] == [
        ("verify-certificate-1", "p256"),
        ("verify-server", "p256"),
        ("ecdh-generate", "p384"),
        ("ecdh-agree", "p384"),
        ("client-sign", "p256"),
        ("records", "tls-records"),
    ]
    assert client["records"].premaster_bytes == 48
    settings, key = {"key_exchange": "ecdhe", "role": "server"}, pem(ec.generate_private_key(ec.SECP256R1()))
    server = stages_of("session", settings=settings, key=key)
    assert [server[name].space for name in ("ecdh-agree", "server-sign", "verify-client")] == [
        "x25519",
        "p256",
        "modern",
    ]


def test_a_board_ranks_the_portable_rows():
    log = log_of(plan_bench("x25519")).encode()
    board = import_logs({"log": log}, BoardFacts(name="kit", clock_hz=10**8)).board
    for stage in explore("ecdh", board).stages:
        simulated = simulate("ecdh", "handset", stage.name, stage.winner.config)
        assert stage.winner.cycles == pytest.approx(simulated.cycles, rel=0.03)

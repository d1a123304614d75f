import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, Workload, load_workload
from cyclescout.explorer.workloads.stages import notes_on, resolve_stages
from cyclescout.families.bignum.keys import RsaKeyShape, ffdhe_group
from tests.support.keys import certificate, ec_key, pem, private, public_of, rsa_key

ROOT, MIDDLE, LEAF = rsa_key("root", 1536), rsa_key("middle", 1280, exponent=3), rsa_key("leaf")
P521 = ec.derive_private_key(7, ec.SECP521R1())


def chain_text(leaf=LEAF, *, with_root=True):
    certificates = [certificate("device", leaf, "middle", MIDDLE), certificate("middle", MIDDLE, "root", ROOT)]
    return pem(*certificates, *[certificate("root", ROOT)] * with_root).decode()


def stages_of(workload, **options):
    return {
        stage.name: stage for stage in resolve_stages(load_workload(workload), validate(Options, options, "Options"))
    }


@pytest.mark.parametrize(
    ("workload", "settings", "names"),
    [
        ("tls12-rsa", {"chain_length": 1}, "verify-certificate-1 encrypt-premaster client-sign"),
        ("tls12-rsa", {"role": "server", "client_auth": "no"}, "decrypt-premaster"),
        ("tls12-dhe", {"chain_length": "0", "client_auth": False}, "verify-server dh-generate dh-agree"),
        ("tls12-dhe", {"role": "Server", "client_auth": False}, "dh-generate server-sign dh-agree"),
        ("tls13-rsa", {}, "verify-certificate-1 verify-certificate-2 verify-server client-sign"),
        ("tls13-rsa", {"role": "server", "chain_length": 1}, "server-sign verify-certificate-1 verify-client"),
        ("secure-boot", {}, "hash-image verify-image"),
        ("secure-boot", {"chain_length": 1}, "hash-image verify-certificate-1 verify-image"),
    ],
)
def test_settings_choose_the_stages(workload, settings, names):
    assert list(stages_of(workload, settings=settings)) == names.split()


def test_a_setting_reaches_the_stages_that_take_it():
    assert stages_of("tls12-dhe", settings={"exponent": "full"})["dh-agree"].exponent == "full"
    assert {stage.exponent for stage in stages_of("dh", settings={"exponent": "full"}).values()} == {"full"}


@pytest.mark.parametrize("workload", ["rsa", "dh", "elgamal", "tls12-rsa", "tls12-dhe", "tls13-rsa", "secure-boot"])
def test_each_result_says_what_is_not_counted(workload):
    assert notes_on(load_workload(workload), Options())[0].startswith("Not counted: ")


def test_a_setting_in_bytes_takes_kilobytes():
    assert stages_of("bulk", settings={"primitive": "aes", "message_bytes": "1.5K"})["aes"].message_bytes == 1536


def test_the_result_names_an_axis_that_only_absent_stages_have():
    options = Options(settings={"primitive": "sha256"}, axes={"aes_layout": ["bitsliced"], "sha256_unrolling": [1]})
    assert notes_on(load_workload("bulk"), options)[1:] == (
        "No stage here has the axis aes_layout, so it changes nothing.",
    )


def test_a_chain_sets_the_stages_and_their_keys():
    stages = stages_of(
        "tls13-rsa", chain=chain_text(), key=private(rsa_key("own", 768)).decode(), settings={"chain_length": 5}
    )
    assert {name: stage.key for name, stage in stages.items()} == {
        "verify-certificate-1": public_of(MIDDLE),
        "verify-certificate-2": public_of(ROOT),
        "verify-server": public_of(LEAF),
        "client-sign": RsaKeyShape(bits=768, exponent=65537, prime_bits=(384, 384)),
    }


def test_an_absent_issuer_is_sized_by_its_signature_and_the_result_says_so():
    options = Options(chain=chain_text(with_root=False))
    assert stages_of("tls13-rsa", chain=options.chain)["verify-certificate-2"].own_key.bits == 1536
    left_out, assumed = notes_on(load_workload("tls13-rsa"), options)
    assert "elliptic-curve" in left_out
    assert "assumed to have 1536 bits" in assumed


def test_a_group_goes_to_the_exchange_and_a_key_to_the_signature():
    with_group = stages_of("tls12-dhe", key=ffdhe_group(3072))
    with_key = stages_of("tls12-dhe", key=RsaKeyShape.balanced(3072))
    assert [stages[name].own_key.bits for stages in (with_group, with_key) for name in ("dh-agree", "client-sign")] == [
        3072,
        2048,
        2048,
        3072,
    ]


@pytest.mark.parametrize(
    ("workload", "options", "message"),
    [
        ("tls13-rsa", {"settings": {"rol": "server"}}, "Unknown setting 'rol'. Did you mean 'role'"),
        ("tls13-rsa", {"settings": {"role": "peer"}}, "Valid: client, server"),
        ("tls13-rsa", {"settings": {"chain_length": 9}}, "a whole number from 0 to 8, not '9'"),
        ("tls13-rsa", {"settings": {"client_auth": "maybe"}}, "client_auth is yes or no"),
        ("rsa", {"settings": {"role": "server"}}, "rsa has no settings"),
        ("rsa", {"chain": chain_text()}, "No stage of rsa uses the other party's certificates"),
        ("secure-boot", {"chain": pem(certificate("root", ROOT)).decode()}, "root is self-signed.*Give it as the key"),
        ("secure-boot", {"chain": pem(certificate("a", LEAF, "b", P521)).decode()}, "has no signature above"),
        ("tls13-rsa", {"chain": chain_text(), "settings": {"role": "server", "client_auth": False}}, "chain_length=2"),
        (
            "tls12-rsa",
            {"chain": chain_text(ec_key())},
            "needs the other party's key.*is elliptic-curve.*Bring the chain",
        ),
        (
            "tls13-rsa",
            {"key": public_of(LEAF), "settings": {"client_auth": False}},
            "uses your 1024-bit RSA key with .*client_auth=no",
        ),
        ("dh", {"key": public_of(LEAF)}, "expected Diffie-Hellman parameters, not an RSA key"),
        ("rsa", {"today": {"private": "soon"}}, "today.private: expected whole cycles or a time"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_options_that_do_not_suit_the_workload_are_refused_by_name(workload, options, message):
    with pytest.raises(InputError, match=message):
        stages_of(workload, **options)


@pytest.mark.parametrize(
    ("placement", "message"),
    [
        ({"when": {"roll": "a"}}, r"stages\[1\]: Unknown setting 'roll'"),
        ({"unless": {"role": "c"}}, "Unknown value of role 'c'"),
        ({"repeat": "role"}, "repeat: expected a setting that is a number"),
        ({"takes": {"bit": "role"}}, "Unknown key in takes 'bit'. Did you mean 'bits'"),
    ],
)
def test_a_stage_may_name_only_declared_settings(placement, message):
    stage = {"name": "one", "space": "modern", "operation": "verify", **placement}
    table = {"name": "mine", "settings": {"role": {"default": "a", "choices": ["a", "b"]}}, "stages": [stage]}
    with pytest.raises(InputError, match=message):
        validate(Workload, table, "mine.toml")


@pytest.mark.parametrize(
    ("text", "cycles"), [("25000000", 25e6), ("25,000,000 cycles", 25e6), ("120ms", 6e6), ("1.5 s", 75e6)]
)
def test_todays_cost_is_read_in_cycles_or_time(text, cycles):
    assert Options(today={"private": text}).today["private"].in_cycles(clock_hz=50_000_000) == cycles

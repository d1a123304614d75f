import json

import pytest

from cyclescout.app.cli.arguments import options_from
from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, load_workload
from cyclescout.explorer.workloads.inputs import inputs_of
from cyclescout.explorer.workloads.stages import notes_on, resolve_stages
from cyclescout.families.bignum.keys import DhGroup, RsaKeyShape, ffdhe_group
from tests.support.keys import armoured, certificate, der, ec_key, pem, private, rsa_key

KEY, ROOT = rsa_key(), rsa_key("root", 1536)
PRIVATE, CERTIFICATE = private(KEY).decode(), pem(certificate("device", KEY, "root", ROOT)).decode()
P = ffdhe_group(2048).p
GROUP, NAMED_GROUP = (armoured("DH PARAMETERS", der(P, generator)).decode() for generator in (5, 2))
CURVE_CHAIN = pem(certificate("sensor", ec_key(), "issuer", ec_key(9)), certificate("issuer", ec_key(9), "root", ROOT))
SERVER = {"role": "server", "client_auth": False}


def inputs(workload, **options):
    found = inputs_of(load_workload(workload), validate(Options, options, "Options"))
    return {used.stage: f"{used.parameter_set} {used.source}" for used in found}


@pytest.mark.parametrize("key", [[PRIVATE, GROUP], [GROUP, PRIVATE, CERTIFICATE], PRIVATE + CERTIFICATE + GROUP])
def test_a_key_and_a_group_are_both_used_and_survive_storage(key):
    assert inputs("tls12-dhe", key=key, settings=SERVER) == {
        "dh-generate": "dh-2048 --key",
        "server-sign": "rsa-1024 --key",
        "dh-agree": "dh-2048 --key",
    }
    stored = Options.model_validate_json(Options(key=key, settings=SERVER).model_dump_json())
    generate, sign, _ = resolve_stages(load_workload("tls12-dhe"), stored)
    assert (generate.key.p, generate.key.g, sign.key) == (P, 5, RsaKeyShape.balanced(1024))


def test_one_key_is_stored_as_itself():
    assert json.loads(Options(key=[PRIVATE]).model_dump_json())["key"]["bits"] == 1024
    assert isinstance(Options(key=GROUP).key, DhGroup)


def test_each_stage_names_its_source():
    assert inputs("tls12-dhe", key=PRIVATE, chain=CERTIFICATE, bits=3072) == {
        "verify-certificate-1": "rsa-1536 --chain",
        "verify-server": "rsa-1024 --chain",
        "dh-generate": "ffdhe3072 seed",
        "dh-agree": "ffdhe3072 seed",
        "client-sign": "rsa-1024 --key",
    }


def test_ciphers_hashes_and_the_papers_stages_have_parameter_sets():
    assert inputs("bulk", settings={"primitive": "aes"}, bits=256) == {"aes": "aes-256 seed"}
    assert inputs("bulk", settings={"primitive": "sha256"}) == {"sha256": "sha256 seed"}
    assert set(inputs("ssl-handset").values()) == {"rsa-1024 seed"}


def test_a_size_that_agrees_with_the_key_is_taken():
    assert set(inputs("rsa", key=PRIVATE, bits=1024).values()) == {"rsa-1024 --key"}


@pytest.mark.parametrize(
    ("workload", "options", "cause"),
    [
        *(
            (name, {"key": PRIVATE, "bits": 3072}, "has 1024 bits, not 3072")
            for name in ("rsa", "tls13-rsa", "session")
        ),
        ("secure-boot", {"key": CERTIFICATE, "bits": 3072}, "has 1024 bits, not 3072"),
        ("dh", {"key": GROUP, "bits": 3072}, "has 2048 bits, not 3072"),
        ("secure-boot", {"chain": CERTIFICATE, "bits": 3072}, "3072 bits: the certificates give the sizes"),
        ("bulk", {"settings": {"primitive": "sha256"}, "bits": 128}, "No stage of bulk uses the key size"),
        ("rsa", {"key": [PRIVATE, private(ROOT).decode()]}, "text 1 and text 2 hold different RSA keys"),
        ("dh", {"key": [GROUP, NAMED_GROUP]}, "different Diffie-Hellman groups"),
        ("rsa", {"key": PRIVATE + GROUP + NAMED_GROUP}, "2 different groups"),
        ("rsa", {"key": [PRIVATE, GROUP]}, "No stage of rsa uses your 2048-bit Diffie-Hellman group"),
        ("dh", {"key": [PRIVATE, GROUP]}, "No stage of dh uses your 1024-bit RSA key"),
        ("ssl-handset", {"key": PRIVATE + GROUP}, "seeded keys only"),
        ("rsa", {"key": [PRIVATE, "hello"]}, "text 2: no key was found"),
        ("rsa", {"key": [7]}, "expected a list of at most 8 texts"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_is_contradicted_or_unused_is_refused(workload, options, cause):
    with pytest.raises(InputError, match=cause):
        inputs(workload, **options)


def test_a_stored_result_with_a_key_and_another_size_keeps_its_stages():
    stages = resolve_stages(load_workload("tls13-rsa"), Options(key=PRIVATE, bits=3072))
    assert [stage.own_key.bits for stage in stages] == [3072, 3072, 3072, 1024]


def test_a_servers_one_file_serves_a_workload_without_a_group_and_the_result_says_so():
    assert set(inputs("rsa", key=PRIVATE + GROUP).values()) == {"rsa-1024 --key"}
    assert "2048-bit Diffie-Hellman group" in notes_on(load_workload("rsa"), Options(key=PRIVATE + GROUP))[-1]


def test_under_an_elliptic_curve_leaf_the_rsa_link_is_ranked_and_the_rest_is_named():
    options = {"chain": CURVE_CHAIN.decode(), "settings": {"client_auth": False}}
    assert inputs("tls13-rsa", **options) == {"verify-certificate-1": "rsa-1536 --chain"}
    notes = " ".join(notes_on(load_workload("tls13-rsa"), Options(**options)))
    assert "The signature on sensor is elliptic-curve, which is not counted" in notes
    assert "Stage verify-server is not counted" in notes


def test_a_key_of_a_kind_that_no_stage_takes_is_refused():
    with pytest.raises(InputError, match=r"No stage of rsa uses your P-256 key\. Stage \w+ takes an RSA key"):
        inputs("rsa", key=[PRIVATE, private(ec_key()).decode()])


def test_a_refusal_names_only_the_settings_that_decide_the_stages():
    with pytest.raises(InputError) as refusal:
        inputs("tls13", key=PRIVATE, settings={"psk": True, "link_kbps": 20})
    assert str(refusal.value) == (
        "No stage of tls13 uses your 1024-bit RSA key with role=client, group=x25519, signature=p256, "
        "client_auth=yes, chain_length=2, resumed=no, psk=yes. Leave it out."
    )


@pytest.mark.parametrize(("signature", "idle"), [("rsa", ["height"]), ("lms", ["fixed_key", "padding"])])
def test_a_setting_that_only_another_scheme_takes_is_named(signature, idle):
    settings = {"signature": signature, "fixed_key": False, "padding": "pss", "height": 15, "winternitz": 8}
    assert list(notes_on(load_workload("secure-boot"), Options(settings=settings))[1:]) == [
        f"No stage here takes the setting {name}, so it changes nothing." for name in idle
    ]


def test_the_flags_may_be_repeated(tmp_path):
    texts = {"key": PRIVATE, "group": GROUP, "leaf": CERTIFICATE, "root": pem(certificate("root", ROOT)).decode()}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    key, group, leaf, root = (tmp_path / name for name in texts)
    options = options_from(key=[key, group], chain=[root, leaf])
    assert [key.parameter_set for key in options.key.keys] == ["rsa-1024", "dh-2048"]
    assert [link.key.bits for link in options.chain.links] == [1536]

import pytest

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, Workload, load_workload
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.workloads.inputs import inputs_of
from cyclescout.explorer.workloads.stages import notes_on, resolve_stages
from cyclescout.families.bignum.keys import ffdhe_group
from tests.support.keys import certificate, pem, private, rsa_key

PAPER = {"space": "rsa-blocks", "operation": "public", "data_bits": 256}
VERIFY = {"space": "modern", "operation": "verify"}
MIXED = Workload(
    name="mixed",
    axes={"modern.limb_bits": [32], "rows": [4], "product": ["schoolbook"], "reduction": ["montgomery"]},
    stages=[
        {"name": "paper", **PAPER},
        {"name": "sign", "space": "modern", "operation": "private"},
        {"name": "records", "space": "aes"},
    ],
)
CHOOSING = Workload(
    name="choosing",
    settings={"scheme": {"default": "paper", "choices": ["paper", "rsa", "dh"]}, "links": {"default": 1}},
    stages=[
        {
            "name": "check",
            "chosen_by": "scheme",
            "cases": {"paper": PAPER, "rsa": VERIFY, "dh": {"space": "modern", "operation": "group"}},
        },
        {
            "name": "link",
            "chosen_by": "scheme",
            "repeat": "links",
            "key_from": "chain",
            "cases": {"paper": PAPER, "rsa": VERIFY},
        },
    ],
)
KEY = private(rsa_key()).decode()


def sets_of(workload, **options):
    loaded = load_workload(workload) if isinstance(workload, str) else workload
    return {used.stage: used.parameter_set for used in inputs_of(loaded, validate(Options, options, "Options"))}


def spaces_of(workload, **options):
    return {stage.name: stage.space for stage in resolve_stages(workload, Options(**options))}


def test_the_narrowest_scope_gives_a_stage_its_size():
    settings = {"client-sign.bits": "4096", "verify-certificate.bits": 1024, "verify-certificate-2.bits": 1536}
    assert sets_of("tls13-rsa", bits=3072, settings=settings) == {
        "verify-certificate-1": "rsa-1024",
        "verify-certificate-2": "rsa-1536",
        "verify-server": "rsa-3072",
        "client-sign": "rsa-4096",
    }
    assert sets_of(MIXED, settings={"modern.bits": 3072, "aes.bits": 256}) == {
        "paper": "rsa-1024",
        "sign": "rsa-3072",
        "records": "aes-256",
    }


def test_a_size_without_a_scope_goes_to_the_spaces_that_have_it_and_the_result_names_the_others():
    assert sets_of(MIXED, bits=3072) == {"paper": "rsa-3072", "sign": "rsa-3072", "records": "aes-128"}
    assert notes_on(MIXED, Options(bits=3072)) == ("Stage records has no keys of 3072 bits, so it keeps aes-128.",)
    with pytest.raises(InputError, match="bits"):
        sets_of(MIXED, bits=77)


def test_a_scope_sizes_the_peers_keys_beside_ones_own():
    found = sets_of("tls13-rsa", key=KEY, settings={"chain_length": 0, "verify-server.bits": 3072})
    assert found == {"verify-server": "rsa-3072", "client-sign": "rsa-1024"}


def test_a_scoped_setting_reaches_only_its_stage():
    options = Options(settings={"dh-agree.exponent": "full", "role": "server", "client_auth": False})
    generate, _, agree = resolve_stages(load_workload("tls12-dhe"), options)
    assert (generate.exponent, agree.exponent) == ("short", "full")


@pytest.mark.parametrize(
    ("axes", "paper", "sign"),
    [
        ({"crt": ["mrc", "garner"]}, {"mrc"}, {"garner"}),
        ({"crt": ["none"], "modern.crt": ["garner"]}, {"none"}, {"garner"}),
        ({"modern.crt": ["garner"], "sign.crt": ["none"]}, {"none", "src", "mrc"}, {"none"}),
    ],
)
def test_each_stage_explores_the_values_that_reach_it(axes, paper, sign):
    listed = list_candidates(MIXED, Options(axes=axes, include_unsafe=True))
    assert [{row.parameters["crt"] for row in stage.configurations} for stage in listed[:2]] == [paper, sign]
    assert {row.parameters["limb_bits"] for row in listed[1].configurations} == {32}


def test_the_result_names_a_stage_that_has_none_of_the_chosen_values():
    assert "not those of paper" in notes_on(MIXED, Options(axes={"crt": ["garner"]}))[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"client-sing.bits": 3072}}, "Unknown stage or space 'client-sing'. Did you mean 'client-sign'"),
        ({"settings": {"server-sign.bits": 3072}}, "No stage of tls13-rsa uses server-sign.bits=3072 with role=client"),
        ({"settings": {"client-sign.bits": "many"}}, "bits is a whole number"),
        ({"settings": {"client-sign.role": "server"}}, "No stage of tls13-rsa takes client-sign.role"),
        ({"settings": {"modern.crt": "garner"}}, "crt is an axis"),
        ({"settings": {"client-sign.bits": 3072}, "key": KEY}, "has 1024 bits, not 3072"),
        ({"axes": {"modern.radix": [32]}}, "Unknown axis 'radix'"),
        ({"axes": {"modern.crt": ["mrc"]}}, "Unknown value of crt 'mrc'"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_scoped_option_that_reaches_nothing_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        (list_candidates if "axes" in options else inputs_of)(load_workload("tls13-rsa"), Options(**options))


def test_a_setting_chooses_a_stages_space_for_all_or_in_a_scope():
    assert spaces_of(CHOOSING) == {"check": "rsa-blocks", "link-1": "rsa-blocks"}
    assert spaces_of(CHOOSING, settings={"scheme": "rsa"}) == {"check": "modern", "link-1": "modern"}
    assert spaces_of(CHOOSING, settings={"link-2.scheme": "rsa", "links": 2}) == {
        "check": "rsa-blocks",
        "link-1": "rsa-blocks",
        "link-2": "modern",
    }
    assert spaces_of(CHOOSING, settings={"scheme": "dh"}) == {"check": "modern"}


def test_a_key_chooses_the_case_that_takes_it():
    assert sets_of(CHOOSING, key=ffdhe_group(3072))["check"] == "ffdhe3072"
    assert spaces_of(CHOOSING, key=KEY) == {"check": "modern", "link-1": "rsa-blocks"}
    overruled = notes_on(CHOOSING, Options(key=KEY, settings={"scheme": "dh"}))
    assert overruled == ("Stage check follows its key, which is rsa-1024, and not the setting.",)


def test_each_link_of_a_chain_chooses_its_own_case():
    # The paper's space takes no key, but it can take the size of an issuer whose certificate is absent.
    middle, root = rsa_key("middle", 1280, exponent=3), rsa_key("root", 1536)
    chain = pem(certificate("device", rsa_key(), "middle", middle), certificate("middle", middle, "root", root))
    assert spaces_of(CHOOSING, chain=chain.decode()) == {
        "check": "rsa-blocks",
        "link-1": "modern",
        "link-2": "rsa-blocks",
    }
    assert list(sets_of(CHOOSING, chain=chain.decode()).values()) == ["rsa-1024", "rsa-1280", "rsa-1536"]


def test_a_workload_with_cases_survives_being_stored():
    assert Workload.model_validate_json(CHOOSING.model_dump_json()) == CHOOSING


def test_a_parameter_set_is_found_by_its_name_or_its_size():
    modern = SPACES["modern"]
    assert modern.parameter_set(" RSA-1536") == modern.parameter_set(1536)
    assert [modern.parameter_set().name, SPACES["aes"].parameter_set(256).name] == ["rsa-2048", "aes-256"]
    with pytest.raises(InputError, match=r"Unknown parameter set of modern 'aes-1024'.*Valid: rsa-2048"):
        modern.parameter_set("aes-1024")
    with pytest.raises(InputError, match="not both"):
        modern.chosen_set("rsa-2048", 3072)

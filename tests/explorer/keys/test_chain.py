import json
from itertools import permutations

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, Encoding, NoEncryption, pkcs7, pkcs12

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Chain, read_chain
from tests.support.keys import certificate, ec_key, jwk, pem, private, public, public_of, rsa_key, wrapped

ROOT_KEY, MIDDLE_KEY, LEAF_KEY = rsa_key("root", 1280, 3), rsa_key("middle", 1152), rsa_key()
ROOT = certificate("Root", ROOT_KEY, authority=True)
MIDDLE = certificate("Middle", MIDDLE_KEY, "Root", ROOT_KEY, authority=True)
LEAF = certificate("device", LEAF_KEY, "Middle", MIDDLE_KEY)
DER = [each.public_bytes(Encoding.DER) for each in (LEAF, MIDDLE, ROOT)]
WHOLE = read_chain(pem(LEAF, MIDDLE, ROOT))
LARGE = ec.derive_private_key(7, ec.SECP521R1())
CONTAINERS = {
    "DER back to back": b"".join(DER),
    "PKCS 7": pkcs7.serialize_certificates([MIDDLE, ROOT, LEAF], Encoding.DER),
    "PKCS 12": pkcs12.serialize_key_and_certificates(b"", LEAF_KEY, LEAF, [ROOT, MIDDLE], NoEncryption()),
    "x5c": json.dumps({**jwk(n=WHOLE.key.modulus, e=65537), "x5c": [wrapped(each, 9999) for each in DER]}),
    "with repeats": pem(LEAF, LEAF, MIDDLE, ROOT, MIDDLE),
    "with a locked key": private(LEAF_KEY, encryption=BestAvailableEncryption(b"x")) + pem(LEAF, MIDDLE, ROOT),
    "with a cross-signed root": pem(certificate("Root", ROOT_KEY, "Old", ec_key(), authority=True), LEAF, MIDDLE, ROOT),
}


def test_the_order_does_not_matter_and_the_root_is_not_verified():
    assert {read_chain(pem(*order)) for order in permutations([LEAF, MIDDLE, ROOT])} == {WHOLE}
    assert (WHOLE.subject, WHOLE.key, WHOLE.notes) == ("device", public_of(LEAF_KEY), [])
    assert [(link.subject, link.issuer, link.key) for link in WHOLE.links] == [
        ("device", "Middle", public_of(MIDDLE_KEY)),
        ("Middle", "Root", public_of(ROOT_KEY)),
    ]


@pytest.mark.parametrize("container", CONTAINERS)
def test_the_container_does_not_matter(container):
    assert read_chain(CONTAINERS[container]) == WHOLE


def test_an_absent_issuer_is_assumed_from_the_signature_and_said_to_be():
    chain = read_chain(pem(LEAF, MIDDLE))
    assert [(link.bits, link.exponent, link.assumed_bits) for link in chain.links] == [
        (1152, 65537, None),
        (1280, 65537, 1280),
    ]
    assert "Root is absent: its key is assumed to have 1280 bits" in chain.notes[0]
    assert Chain.model_validate_json(chain.model_dump_json()) == chain


def test_a_namesake_that_did_not_sign_is_not_the_issuer():
    namesake = certificate("Middle", ROOT_KEY, authority=True)
    chain = read_chain(pem(namesake, LEAF))
    assert (chain.links[0].assumed_bits, chain.unused) == (1152, ("Middle",))
    assert read_chain(pem(namesake, LEAF, MIDDLE, ROOT)).links == WHOLE.links


def test_a_self_signed_leaf_has_nothing_to_verify():
    alone = certificate("device", LEAF_KEY).public_bytes(Encoding.DER)
    assert read_chain(alone) == Chain(subject="device", key=public_of(LEAF_KEY), certificate_bytes=len(alone))


def test_a_pss_signature_is_an_rsa_link():
    leaf = certificate(
        "device", LEAF_KEY, "Middle", MIDDLE_KEY, rsa_padding=padding.PSS(padding.MGF1(hashes.SHA256()), 32)
    )
    link = read_chain(pem(leaf, MIDDLE, ROOT)).links[0]
    assert (link.key, link.scheme, link.hash) == (public_of(MIDDLE_KEY), "rsa-pss", "sha256")
    assert read_chain(pem(leaf)).links[0].assumed_bits == 1152


@pytest.mark.parametrize(
    ("with_issuer", "algorithm"), [(False, "elliptic-curve"), (True, "elliptic-curve (secp521r1)")]
)
def test_a_link_on_a_curve_that_we_lack_is_named(with_issuer, algorithm):
    issuers = [certificate("Curve", LARGE, authority=True)] if with_issuer else []
    chain = read_chain(pem(certificate("device", LEAF_KEY, "Curve", LARGE), *issuers))
    assert [(link.algorithm, link.signer) for link in chain.links] == [(algorithm, None)]
    assert chain.notes == [f"The signature on device is {algorithm}, which is not counted."]


def test_a_leaf_on_a_curve_that_we_lack_keeps_its_links():
    chain = read_chain(pem(certificate("device", LARGE, "Middle", MIDDLE_KEY), MIDDLE, ROOT))
    assert (chain.key, [link.key for link in chain.links]) == (None, [public_of(MIDDLE_KEY), public_of(ROOT_KEY)])
    assert chain.notes == ["The key of device is elliptic-curve (secp521r1), which is not counted."]


def test_authorities_that_sign_each_other_end_the_path():
    crossed = certificate("Root", ROOT_KEY, "Middle", MIDDLE_KEY, authority=True)
    assert [link.subject for link in read_chain(pem(LEAF, MIDDLE, crossed)).links] == ["device", "Middle", "Root"]


def test_a_name_cannot_drive_a_terminal():
    assert read_chain(pem(certificate("a\x1b[2J\nb", LEAF_KEY))).subject == "a?[2J?b"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (public(LEAF_KEY), "no certificate"),
        (pem(certificate("sensor", LARGE)), "secp521r1"),
        (pem(LEAF, certificate("gateway", ROOT_KEY)), "end in device; gateway"),
        (pem(LEAF, MIDDLE)[:-200], "truncated"),
        (pem(LEAF, MIDDLE)[200:], "truncated"),
    ],
    ids=range(6),
)
def test_what_is_not_one_chain_that_can_be_counted_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read_chain(content)

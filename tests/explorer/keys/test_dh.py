import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import inspect_key, read_key
from cyclescout.families.bignum.keys import FFDHE_BITS, DhGroup, ffdhe_group
from tests.support.keys import armoured, der, openssl

P = ffdhe_group(2048).p


@pytest.mark.parametrize("bits", FFDHE_BITS)
def test_named_groups_are_those_of_openssl(bits):
    parameters = openssl(f"genpkey -genparam -algorithm DH -pkeyopt group:ffdhe{bits}")
    fields = openssl("asn1parse", parameters).splitlines()
    p, g = (int(line.rpartition(b":")[2], 16) for line in fields[1:3])
    group = ffdhe_group(bits)
    assert (group.p, group.g, group.order, group.name) == (p, g, (p - 1) // 2, f"ffdhe{bits}")


def test_another_generator_makes_another_group():
    assert DhGroup(p=P, g=5).name is None


def test_a_size_without_a_named_group_lists_those_that_have_one():
    with pytest.raises(InputError, match="2048, 3072, 4096, 6144, 8192"):
        ffdhe_group(1024)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (armoured("DH PARAMETERS", der(P, 2)), ffdhe_group(2048)),
        (der(P, 2, 300), DhGroup(p=P, g=2, order=P // 2, private_bits=300)),
        (der(P, 5), DhGroup(p=P, g=5)),
        (der(P, 4, P // 2, 2), DhGroup(p=P, g=4, order=P // 2)),
        (f"p = {P:#x}\ng = 5\n", DhGroup(p=P, g=5)),
        ("DH Parameters: (3072 bit)\nGROUP: ffdhe3072\n", ffdhe_group(3072)),
    ],
    ids=["named", "private length", "unlabelled", "X9.42", "numbers", "name alone"],
)
def test_parameters_are_read_with_their_order_or_private_length(content, expected):
    assert read_key(content) == expected


def test_openssl_text_gives_the_numbers():
    text = openssl("dhparam -text -noout", armoured("DH PARAMETERS", der(P, 5, 300)))
    assert read_key(text) == DhGroup(p=P, g=5, private_bits=300)


@pytest.mark.parametrize(
    ("options", "sizes"), [("DH -pkeyopt group:ffdhe2048", (2048, 2047)), ("DHX -pkeyopt dh_rfc5114:1", (1024, 160))]
)
def test_a_key_gives_its_group_and_nothing_else(options, sizes):
    secret = openssl(f"genpkey -algorithm {options}")
    own, peer = inspect_key(secret), inspect_key(openssl("pkey -pubout", secret))
    assert (own.key.bits, own.key.order.bit_length()) == sizes
    assert (own.key, own.private, peer.private) == (peer.key, True, False)


@pytest.mark.parametrize(
    ("numbers", "cause"),
    [
        ((P + 2, 5), "not prime"),
        ((P + 1, 2), "even"),
        ((P, 1), "generator"),
        ((P, 4, P // 2 - 2), "does not divide"),
        ((P, P - 4, P // 2), "stated order"),
        ((P, 2, 4000), "private length"),
        ((P**5, 2), "past the limit"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_broken_group_is_refused(numbers, cause):
    with pytest.raises(InputError, match=cause):
        read_key(armoured("DH PARAMETERS", der(*numbers)))

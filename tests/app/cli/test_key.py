import json
import subprocess

from tests.support.keys import certificate, ec_key, pem, private, rsa_key

KEY = rsa_key("odd", 1023, 2**62 + 135, (400, 624))


def test_json_holds_the_kind_and_its_sizes(cyclescout, tmp_path):
    (tmp_path / "key.pem").write_bytes(private(KEY))
    facts = json.loads(cyclescout("key", "key.pem", "--json").stdout)
    assert facts == {"kind": "rsa", "parameter_set": "rsa-1023", "bits": 1023, "exponent": 2**62 + 135, "private": True}


def test_a_key_on_a_curve_is_shown_by_its_parameter_set(cyclescout, tmp_path):
    (tmp_path / "key.pem").write_bytes(private(ec_key()))
    facts = json.loads(cyclescout("key", "key.pem", "--json").stdout)
    assert facts == {"kind": "ec", "parameter_set": "p256", "bits": 256, "exponent": None, "private": True}
    assert "P-256 private key" in cyclescout("key", "key.pem").stdout


def test_a_piped_key_is_shown_as_its_shape(command):
    result = subprocess.run([command, "key", "-"], input=private(KEY), capture_output=True, check=True)
    assert b"primes have 400 and 624 bits" in result.stdout


def test_a_chain_says_what_is_assumed(cyclescout, tmp_path):
    (tmp_path / "chain.pem").write_bytes(pem(certificate("[bold]device", KEY, "Root", rsa_key())))
    assert "[bold]device Root RSA 1024 (assumed)" in " ".join(cyclescout("key", "chain.pem", "--chain").stdout.split())
    (link,) = json.loads(cyclescout("key", "chain.pem", "--chain", "--json").stdout)["links"]
    assert (link["issuer"], link["bits"], link["assumed"]) == ("Root", 1024, True)


def test_a_key_given_in_place_of_its_file_is_not_echoed(cyclescout):
    result = cyclescout("key", private(KEY).decode(), status=2)
    assert "name of a file" in result.stderr
    assert private(KEY).decode().splitlines()[3] not in result.stderr

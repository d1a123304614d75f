import subprocess
from functools import cache
from pathlib import Path

import pytest

from cyclescout.explorer import Options, load_workload
from cyclescout.explorer.workloads.stages import resolve_stages
from cyclescout.export.choice import choose_rows
from cyclescout.export.interfaces import interface_for
from tests.support.exports import Status, as_if_explored, compile_on_host, run, stage
from tests.support.mbedtls import mbedtls_flags
from tests.support.packages import require

FEATURE_UNAVAILABLE = -0x3980


@pytest.fixture(scope="module")
def client_of(rsa_folder, tmp_path_factory):
    """Builds it against a version of Mbed TLS."""
    shared = ("-shared", "-fPIC", "-DCYCLESCOUT_CALLBACK=count")
    library = compile_on_host(rsa_folder, tmp_path_factory.mktemp("export") / "export.so", *shared)
    adapter = rsa_folder / "adapters" / "mbedtls"
    sources = (Path(__file__).with_name("tls_client.c"), adapter / "cyclescout_mbedtls.c", library)

    @cache
    def build(version):
        folder = tmp_path_factory.mktemp("tls")
        options = ("-Wall", "-Wextra", f"-I{adapter}", f"-I{rsa_folder / 'include'}", *mbedtls_flags(version, folder))
        run("gcc", *sources, *options, "-o", folder / "client")
        return folder / "client"

    return build


@pytest.fixture(scope="module", params=["2.28", "3.6"])
def client(client_of, request):
    return client_of(request.param)


def certify(folder, name, bits=2048):
    files = ("-keyout", f"{name}.key", "-out", f"{name}.pem")
    request = (require("openssl"), "req", "-x509", "-newkey", f"rsa:{bits}", "-nodes", "-subj", f"/CN={name}", *files)
    subprocess.run(request, cwd=folder, capture_output=True, check=True)


@pytest.fixture
def port(tmp_path):
    """Of a server that accepts one client, and only with client.pem."""
    certify(tmp_path, "server")
    certify(tmp_path, "client")
    options = "-cert server.pem -key server.key -CAfile client.pem -Verify 1 -verify_return_error -tls1_2 -www"
    command = [require("openssl"), "s_server", "-accept", "127.0.0.1:0", "-naccept", "1", *options.split()]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        yield next(line for line in server.stdout if line.startswith("ACCEPT")).strip().rpartition(":")[2]
        server.kill()


def test_mbed_tls_authenticates_to_openssl_with_the_exported_code(client, port, tmp_path):
    page = run(client, port, folder=tmp_path)
    assert int(page.split()[0]) > 2048
    assert "Verify return code: 0 (ok)" in page
    assert "Subject: CN=client" in page


def test_the_server_refuses_a_signature_by_another_key(client, port, tmp_path):
    (tmp_path / "server.key").replace(tmp_path / "client.key")
    with pytest.raises(AssertionError, match="mbedtls_ssl_handshake"):
        run(client, port, folder=tmp_path)


def test_a_key_of_another_size_is_refused_by_the_adapter(client, tmp_path):
    certify(tmp_path, "server", 1024)
    certify(tmp_path, "client", 1024)
    with pytest.raises(AssertionError, match=r"cyclescout_mbedtls_setup.*: 6"):
        run(client, "unused", folder=tmp_path)


def test_a_stage_that_does_not_blind_is_refused_by_the_adapter(client, tmp_path):
    certify(tmp_path, "server", 1024)
    certify(tmp_path, "client")
    with pytest.raises(AssertionError, match=rf"cyclescout_mbedtls_setup.*: {Status.WRONG_STAGE.value}"):
        run(client, "unused", "unblinded", folder=tmp_path)


def test_a_default_client_of_3_6_is_refused_at_the_set_up_as_it_may_choose_tls_1_3(client_of, tmp_path):
    certify(tmp_path, "server", 1024)
    certify(tmp_path, "client")
    with pytest.raises(AssertionError, match=rf"cyclescout_mbedtls_setup.*: {FEATURE_UNAVAILABLE}"):
        run(client_of("3.6"), "unused", "any-version", folder=tmp_path)


@pytest.mark.parametrize(
    ("workload", "role", "blinding", "is_offered"),
    [
        ("tls12-rsa", "client", "yes", True),
        ("tls12-rsa", "client", "no", False),
        ("tls12-rsa", "server", "yes", False),
        ("tls13-rsa", "client", "yes", False),
    ],
)
def test_the_adapter_is_offered_only_for_a_blinded_signature_of_tls_1_2(workload, role, blinding, is_offered):
    stages = resolve_stages(load_workload(workload), Options(settings={"role": role}))
    (padding,) = (own.padding for own in stages if own.operation == "private")
    made_up = stage("own", "private", {"blinding": blinding}, padding=padding)
    (chosen,) = choose_rows(as_if_explored("ibex", made_up), {}, None, allow_undeployable=True)
    assert ("adapters/mbedtls/cyclescout_mbedtls.c" in interface_for(chosen).shared_templates) == is_offered


def test_the_readme_recommends_it_for_those_stages_alone(rsa_folder, exchange):
    assert "Mbed TLS sign with the stage blinded in TLS 1.2" in (rsa_folder / "README.md").read_text()
    assert "Mbed TLS sign" not in (exchange.folder / "README.md").read_text()

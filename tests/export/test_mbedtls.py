import subprocess
from pathlib import Path

import pytest

from tests.support.exports import compile_on_host, run
from tests.support.packages import require, require_header


@pytest.fixture(scope="module")
def client(rsa_folder, tmp_path_factory):
    require_header("libmbedtls-dev", "mbedtls/ssl.h")
    adapter = rsa_folder / "adapters" / "mbedtls"
    sources = (Path(__file__).with_name("tls_client.c"), adapter / "cyclescout_mbedtls.c")
    options = (f"-I{adapter}", "-DCYCLESCOUT_CALLBACK=count", "-lmbedtls", "-lmbedx509", "-lmbedcrypto")
    return compile_on_host(rsa_folder, tmp_path_factory.mktemp("tls") / "client", *sources, *options)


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

"""Real servers that speak TLS on loopback, under a certificate for 127.0.0.1 that they signed themselves."""

from contextlib import contextmanager

from scripts.processes import Process, free_port, is_listening
from tests.support.keys import openssl
from tests.support.packages import require

REDIS_PASSWORD = "se;cret"


def self_signed(folder):
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    openssl(f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes {names} -keyout {key} -out {certificate}")
    return key, certificate


@contextmanager
def running(command, log, is_ready, environment=None):
    process = Process(command, log, is_ready, environment, cwd=log.parent)
    process.start()
    try:
        process.wait_until_ready()
        yield process
    finally:
        process.stop()


@contextmanager
def redis_server(folder):
    """Yields its plain address, its address under TLS, and its certificate."""
    plain, secure, (key, certificate) = free_port(), free_port(), self_signed(folder)
    settings = f"--bind 127.0.0.1 --port {plain} --requirepass {REDIS_PASSWORD} --tls-port {secure}"
    settings += f" --tls-auth-clients no --tls-cert-file {certificate} --tls-key-file {key}"
    with running([require("redis-server"), *settings.split()], folder / "redis.log", lambda: is_listening(secure)):
        login = f":{REDIS_PASSWORD}@127.0.0.1"
        yield f"redis://{login}:{plain}", f"rediss://{login}:{secure}", certificate


@contextmanager
def nginx_before(address, folder, directives):
    """Yields its address and its certificate."""
    port, (key, certificate) = free_port(), self_signed(folder)
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (settings := folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr;
        events {{}}
        http {{
            access_log off; {scratch}
            server {{
                listen 127.0.0.1:{port} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};
                location / {{ proxy_pass {address}; {directives} }}
            }}
        }}
    """)
    with running([require("nginx"), "-c", str(settings)], folder / "nginx.log", lambda: is_listening(port)):
        yield f"https://127.0.0.1:{port}", certificate

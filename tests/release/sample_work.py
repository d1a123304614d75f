"""The work in a release's database: a little of each kind that can be stored."""

from urllib.parse import quote, urlencode

from tests.support import keys
from tests.support.boards import SMALL_BITS, simulated_log
from tests.support.libraries import STREAM
from tests.support.own_programs import queued, squaring
from tests.support.service import QUICK, SMALL

REPEATED = {"json": QUICK | {"seed": 9}, "headers": {"Idempotency-Key": "before the upgrade"}}
"""A submission that is left in the queue."""

_OWN_CORE = {"name": "own core", "extends": "stm32f4", "clock_hz": 96_000_000, "energy_pj_per_cycle": 120}
_NARROW = {
    "limb_bits": [32],
    "kernel": ["portable"],
    "rows": [1],
    "unroll": [1, 4],
    "product": ["schoolbook"],
    "squaring": ["general"],
    "reduction": ["interleaved"],
    "constants": ["computed"],
    "exponentiation": ["window4"],
}
_SWEEP = {"field": "timing.mul.latency", "values": [3, 6], "areas": [10, 8]}
_CHOICE = {
    "choice": "signature",
    "workload": "secure-boot",
    "schemes": ["p256", "lms"],
    "target": "nrf52840",
    "verify": 1,
}
_STUDY = {"kernels": ["idea"], "targets": ["4w"], "message_bytes": 64}


def do(client):
    """Returns the path of an exploration that is small enough to keep as JSON."""
    client.post("/targets", json=_OWN_CORE).raise_for_status()
    board = {"name": "own board", "clock_hz": 80_000_000}
    client.post("/boards", params=board, content=simulated_log()).raise_for_status()
    paths = [client.submit(request) for request in _explorations()]
    batch = {
        "name": "multipliers",
        "workloads": [SMALL],
        "targets": ["handset"],
        "sweeps": [_SWEEP],
        "area_unit": "kGE",
    }
    paths.append(client.submit(batch | {"options": {"verify": 1}}, "/batches"))
    paths.append(client.submit({"target": "handset"}, "/calibrations"))
    paths.append(client.submit(_STUDY, "/studies"))
    paths.append(client.submit(_CHOICE, "/choices"))
    paths.append(queued(client, squaring(), expect="81"))
    for path in paths:
        client.finished(path)
    (stage,) = client.read(paths[0])["stages"]
    last = {"stage": stage["name"], "config": stage["ranking"][-1]["config"]}
    client.finished(client.submit(last, f"{paths[0]}/simulations"))
    client.finished(client.submit(QUICK | {"target": board["name"]}), "failed")
    return paths[0]


def leave_unfinished(client):
    client.post(f"{client.submit(QUICK)}/cancel").raise_for_status()
    client.post("/explorations", **REPEATED).raise_for_status()
    queued(client, squaring())


def readable_paths(client):
    """All that the API says of what is stored."""
    yield from ("/targets/own%20core", "/targets/own%20board")
    kinds = ("explorations", "batches", "calibrations", "studies", "measurements")
    listed = {kind: client.read(f"/{kind}")["items"] for kind in kinds}
    for kind, items in listed.items():
        yield f"/{kind}"
        yield from (f"/{kind}/{each['id']}" for each in items)
    yield f"/calibrations/{listed['calibrations'][-1]['id']}?samples=true"
    for each in listed["explorations"]:
        yield f"/explorations/{each['id']}/simulations"
        for winner in each["winners"]:
            ranking, query = f"/explorations/{each['id']}/ranking", urlencode({"stage": winner["stage"]})
            yield from (f"{ranking}?{query}", f"{ranking}/{quote(winner['config'])}?{query}")


def _explorations():
    """Each space, each kind of target and of key, and each option."""
    own, issuer = keys.rsa_key(), keys.rsa_key("issuer")
    chain = keys.pem(keys.certificate("leaf", own, "root", issuer), keys.certificate("root", issuer, authority=True))
    yield QUICK | {"today": {"verify": "5ms"}, "exact": True}
    yield QUICK | {"target": "own board", "bits": SMALL_BITS}
    yield QUICK | {"target": "own core", "objective": "energy", "max_ram_bytes": 16}
    yield {
        "workload": "session",
        "target": "handset",
        "key": keys.private(own).decode(),
        "chain": chain.decode(),
        "settings": {"session_bytes": 256},
        "axes": _NARROW | {"suite": ["rc4-md5"]},
        "max_code_bytes": 65536,
        "deadline_ms": 5000,
        "include_unsafe": True,
        "verify": 1,
    }
    yield {"workload": "rsa", "target": "handset", "key": keys.public(own).decode(), "axes": _NARROW, "verify": 0}
    for target in ("host", "4w"):
        yield {"workload": "bulk", "target": target, "settings": {"primitive": "rc4", "message_bytes": 64}}
    yield {"workload": "tls13", "target": "nrf52840", "settings": {"link_kbps": 250}, "max_total_ms": 20, "verify": 1}
    yield {"workload": "ml-dsa", "target": "cortex-m4f", "verify": 1}
    yield {"workload": {"name": "stream", "stages": [STREAM]}, "target": "ibex", "libraries": ["toy"], "verify": 1}

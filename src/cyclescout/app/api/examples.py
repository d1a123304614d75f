"""The requests that the API's page offers. A test sends each of them."""

from typing import Annotated

from fastapi import Path
from fastapi.openapi.models import Example

from cyclescout.app.service.references import workload_named
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.listing import conventional_configuration

_WORKLOAD, _TARGET = "ssl-handset", "handset"
_STAGE = workload_named(_WORKLOAD).stages[0]
_AXIS = SPACES[_STAGE.space].axes[0]
_PAPER = {"workload": _WORKLOAD, "target": _TARGET}

WorkloadName = Annotated[str, Path(openapi_examples={"paper": Example(value=_WORKLOAD)})]

EXPLORATIONS = {
    "paper": Example(summary="The paper's handshake", value=_PAPER),
    "narrowed": Example(
        summary="Part of the space, with another seed",
        value=_PAPER | {"seed": 7, "verify": 1, "axes": {_AXIS.name: [choice.value for choice in _AXIS.choices[:2]]}},
    ),
    "inline": Example(
        summary="A workload of your own",
        value=_PAPER | {"workload": {"name": "one-stage", "stages": [_STAGE.model_dump(exclude_defaults=True)]}},
    ),
}
SIMULATIONS = {
    "paper": Example(
        summary="A row of the paper's handshake",
        value={"stage": _STAGE.name, "config": conventional_configuration(SPACES[_STAGE.space], _STAGE).config},
    )
}
CALIBRATIONS = {"paper": Example(summary="The paper's space", value={"target": _TARGET})}
CHOICES = {
    "boot": Example(
        summary="Two signatures for a small loader",
        value={
            "choice": "signature",
            "target": "cortex-m4",
            "schemes": ["p256", "ed25519"],
            "settings": {"image_bytes": 4096},
            "max_code_bytes": "16K",
        },
    )
}
BATCHES = {
    "sizes": Example(
        summary="Two key sizes, two seeds each",
        value={"name": "sizes", "workloads": [_WORKLOAD], "targets": [_TARGET], "bits": [1024, 1536], "seeds": [1, 2]},
    ),
    "sweep": Example(
        summary="A slower multiplier, against its area",
        value={
            "name": "multiplier",
            "workloads": [_WORKLOAD],
            "targets": [_TARGET],
            "sweeps": [{"field": "timing.mul.latency", "values": [2, 8], "areas": [30, 24]}],
            "area_unit": "kGE",
        },
    ),
}
STUDIES = {
    "paper": Example(summary="The eight ciphers and modular exponentiation, on the paper's machines", value={}),
    "own": Example(
        summary="Two kernels on a core of your own",
        value={"kernels": ["idea", "modexp"], "baseline": {"name": "my-core", "extends": "ibex"}, "targets": []},
    ),
}
TARGETS = {
    "slower": Example(
        summary="The handset at a slower clock",
        value={"name": "my-core", "extends": _TARGET, "clock_hz": 48_000_000},
    )
}

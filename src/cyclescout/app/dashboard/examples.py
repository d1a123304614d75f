"""Values that work for the chosen workloads, to show beside an error."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, Workload
from cyclescout.explorer.workloads.inputs import inputs_of
from cyclescout.explorer.workloads.stages import resolve_stages


def key_size(workloads: Sequence[Workload], settings: dict[str, Any]) -> str:
    """The longest of their own sizes that all stages take."""
    sizes = set()
    with suppress(InputError):
        inputs = (used for workload in workloads for used in inputs_of(workload, Options(settings=settings)))
        sizes = {used.key_bits for used in inputs if used.key_bits}
    for bits in sorted(sizes, reverse=True):
        with suppress(InputError):
            for workload in workloads:
                inputs_of(workload, Options(settings=settings, bits=bits))
            return str(bits)
    return "leaving it empty"


def cost_today(workloads: Sequence[Workload], settings: dict[str, Any]) -> str | None:
    with suppress(InputError, IndexError):
        return f"{resolve_stages(workloads[0], Options(settings=settings))[-1].name}=120 ms"
    return None

"""All generated files, and the plans that the search found for their kernels."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scripts.kernels.bignum import files as bignum
from scripts.kernels.core.choices import Choices, Plan
from scripts.kernels.core.compiling import Kernel
from scripts.kernels.core.program import Function
from scripts.kernels.curves import files as curves
from scripts.kernels.keccak import files as keccak
from scripts.kernels.lattices import files as lattices

_PLANS = Path(__file__).with_name("plans.json")
_FAMILIES = (bignum.files, curves.files, keccak.files, lattices.files)


def load_plans() -> dict[str, Plan]:
    plans: dict[str, Plan] = json.loads(_PLANS.read_text())
    return plans


def save_plans(plans: Mapping[str, Plan]) -> None:
    lines = (f"{json.dumps(key)}: {json.dumps(plan, sort_keys=True)}" for key, plan in sorted(plans.items()) if plan)
    _PLANS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


class Outputs:
    def __init__(self, plans: Mapping[str, Plan]) -> None:
        self._plans = plans
        self.kernels: dict[str, Kernel[Any]] = {}
        self.functions: dict[str, Function] = {}
        self.texts = {path: text for files in _FAMILIES for path, text in files(self._compile)}

    def _compile(self, kernel: Kernel[Any]) -> Function:
        if kernel.key not in self.kernels:
            self.kernels[kernel.key] = kernel
            self.functions[kernel.key] = kernel.compile(Choices(self._plans.get(kernel.key, {})))
        return self.functions[kernel.key]

"""How a result was made."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cyclescout.common.documents import validate
from cyclescout.explorer.options import Options
from cyclescout.explorer.spaces.space import SettingValue
from cyclescout.explorer.workloads import Workload
from cyclescout.macromodels.model import Macromodel

if TYPE_CHECKING:
    from cyclescout.explorer.platforms.platform import Platform
    from cyclescout.native.targets import Target


@dataclass(frozen=True, slots=True)
class Provenance:
    """All that is needed to repeat the exploration."""

    workload: dict[str, Any]
    target: dict[str, Any]
    """What their TOML files would say. They stay tables, so that a result opens even if today's checks refuse them."""
    options: Options
    models: dict[str, dict[str, Macromodel]]
    """By calibration id, then by routine."""
    source_hash: str
    compiler: str
    compiler_flags: tuple[str, ...]
    cyclescout_version: str
    cflags: tuple[str, ...] = ()
    """The user's own, which are also among `compiler_flags`."""
    timing_check: str | None = None
    """What the target's timing had been checked against, in a sentence or two. Release 0.1.0 did not record it."""

    @property
    def gcc(self) -> str | None:
        """The name of the user's GCC, if that built the code. A board's compiler is its own, and left no flags."""
        return self.compiler.partition(" ")[0] if self.compiler_flags and "ziglang" not in self.compiler else None

    @property
    def settings(self) -> dict[str, SettingValue]:
        """With the defaults."""
        defaults = {name: setting["default"] for name, setting in self.workload.get("settings", {}).items()}
        return defaults | self.options.settings

    @property
    def platform_kind(self) -> type["Platform"]:
        # Platforms and targets bring the simulator along, which most readers of a result do without.
        from cyclescout.explorer.platforms.kinds import recorded_kind

        return recorded_kind(self.target)

    def checked_workload(self) -> Workload:
        return validate(Workload, self.workload, "The exploration's workload")

    def checked_core(self) -> "Target | None":
        """The target, if it was simulated."""
        from cyclescout.native.targets import Target

        is_simulated = self.platform_kind.basis == "simulated"
        return validate(Target, self.target, "The exploration's target") if is_simulated else None

"""Writes lengths and hashes into stages."""

from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from cyclescout.common.documents import validate
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.workloads.keying import KeyedStage
from cyclescout.explorer.workloads.protocols import Values

DIGEST_BYTES = {"md5": 16, "sha1": 20, "sha256": 32, "sha384": 48, "sha512": 64, "whirlpool": 64}
"""Of the hashes that have a space."""
_Terms = TypeVar("_Terms", bound=BaseModel)


def terms_from(kind: type[_Terms], values: Values) -> _Terms:
    """A user's copy of a workload may lack a setting, or have changed it."""
    return validate(kind, {name: values[name] for name in kind.model_fields if name in values}, "Settings")


def filled(keyed: KeyedStage, **fields: Any) -> KeyedStage:
    """With those of the fields that its space has."""
    stage = keyed.stage
    own = {name: value for name, value in fields.items() if name in type(stage).model_fields}
    kind = SPACES[own.get("space", stage.space)].stage_type
    return replace(keyed, stage=validate(kind, stage.model_dump() | own, f"Stage {stage.name}"))

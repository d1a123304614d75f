"""/targets, /workloads and /libraries"""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Body, Query, Response

from cyclescout.app.api import examples
from cyclescout.app.api.dependencies import AxisFilter, Paging, TheService, api_router, locate
from cyclescout.app.api.problems import documented
from cyclescout.app.service import references
from cyclescout.app.storage.paging import Page, page_of
from cyclescout.common.documents import validate
from cyclescout.explorer import Options, Workload
from cyclescout.explorer.pipeline.candidates import distinct_configurations, list_candidates
from cyclescout.explorer.platforms.kinds import AnyTarget
from cyclescout.explorer.spaces.space import Axis, Configuration
from cyclescout.families.libraries import listing

router = api_router("catalogue")


@dataclass(frozen=True)
class ConfigurationPage(Page[Configuration]):
    program_count: int
    """Equivalent configurations are one program."""
    axes: list[Axis]


@router.get("/targets")
def list_targets(service: TheService) -> list[AnyTarget]:
    """The built-in processors, then those that users added."""
    with service.reading() as session:
        return references.list_targets(session)


@router.post("/targets", status_code=201, responses=documented(409, 413, 415))
def add_target(
    table: Annotated[dict[str, Any], Body(openapi_examples=examples.TARGETS)],
    service: TheService,
    response: Response,
    replace: Annotated[bool, Query(description="Replace another target of the same name.")] = False,
) -> AnyTarget:
    """Store a target file, so that requests can name it. A job keeps the target as it was at submission."""
    with service.writing() as session:
        target = references.add_target(session, given=table, replace=replace)
    locate(response, f"targets/{quote(target.name, safe='')}")
    return target


@router.get("/targets/{name:path}", responses=documented(404))
def get_target(name: str, service: TheService) -> AnyTarget:
    """A built-in or stored target."""
    with service.reading() as session:
        return references.target_named(session, name=name)


@router.delete("/targets", name="delete_target_by_query", status_code=204, responses=documented(404, 409))
@router.delete("/targets/{name:path}", status_code=204, responses=documented(404, 409))
def delete_target(name: str, service: TheService) -> None:
    """Delete a stored target. Its jobs and results stay. Give `.` or `..` in the query: a path would lose it."""
    with service.writing() as session:
        references.remove_target(session, name=name)


@router.get("/libraries")
def list_libraries() -> list[listing.ListedLibrary]:
    """Those that the operator named in CYCLESCOUT_LIBRARIES. A request's `libraries` takes their names."""
    return listing.list_libraries()


@router.get("/workloads")
def list_workloads() -> list[Workload]:
    """The built-in workloads and their stages."""
    return references.list_workloads()


@router.get("/workloads/{name}", responses=documented(404))
def get_workload(name: examples.WorkloadName) -> Workload:
    """A built-in workload. Changed or not, it can be sent back as a request's `workload`."""
    return references.workload_named(name)


@router.get("/workloads/{name}/configurations", responses=documented(404))
def list_configurations(
    name: examples.WorkloadName,
    service: TheService,
    paging: Paging,
    axes: AxisFilter,
    target: Annotated[str | None, Query(description="List only what this target can run.")] = None,
    bits: Annotated[int | None, Query(description="The key size, in place of the workload's.")] = None,
) -> ConfigurationPage:
    """What an exploration with these choices could rank, unsafe rows included, and the axes that describe it."""
    workload = references.workload_named(name)
    capabilities = None
    if target is not None:
        with service.reading() as session:
            capabilities = references.target_named(session, name=target).capabilities
    options = validate(Options, {"axes": axes, "bits": bits, "include_unsafe": True}, "The query")
    found = distinct_configurations(list_candidates(workload, options, capabilities))
    return ConfigurationPage(
        **vars(page_of(found, paging.limit, paging.offset)),
        program_count=len({configuration.program for configuration in found}),
        axes=list(workload.declared_axes.values()),
    )

"""From a template to a response."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import FormData, ImmutableMultiDict

from cyclescout.app.reports.columns import FIGURES
from cyclescout.app.reports.formats import FORMATS
from cyclescout.app.reports.templating import new_environment
from cyclescout.app.storage.targets import what_is_lost
from cyclescout.common.key_text import field_without_key
from cyclescout.explorer.results.verdict.answer import recommended_stages, rivals_of

_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'"

Fields = ImmutableMultiDict[str, str]
"""Those of a form or of a query."""
PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**6)]


def url(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "", [])}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def row_links(exploration_id: str) -> Callable[[str], str]:
    """For a stage's name, the address of its configurations, less their name."""
    return lambda stage: url(f"/explorations/{exploration_id}/configuration", stage=stage) + "&config="


_ENVIRONMENT = new_environment(Path(__file__).parent / "templates")
_ENVIRONMENT.globals.update(url=url, row_links=row_links, figures=FIGURES, formats=FORMATS, what_is_lost=what_is_lost)
_ENVIRONMENT.globals.update(recommended_stages=recommended_stages, rivals_of=rivals_of)
_ENVIRONMENT.filters["zip"] = zip


def page(request: Request, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    has_tokens = bool(request.app.state.service.settings.api_tokens)
    content = _ENVIRONMENT.get_template(template).render(context, path=request.url.path, has_tokens=has_tokens)
    return HTMLResponse(content, status, {"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"})


def see(address: str) -> RedirectResponse:
    return RedirectResponse(address, 303)


def reload() -> Response:
    """The answer to a poll once what it watches has ended."""
    return Response(headers={"HX-Refresh": "true"})


def text_fields(form: FormData) -> Fields:
    """All but its files. A private key in a field that is not meant for one is hidden."""
    texts = [(name, value) for name, value in form.multi_items() if isinstance(value, str)]
    return Fields([(name, field_without_key(name, value)) for name, value in texts])


async def _posted(request: Request) -> Fields:
    async with request.form(max_files=0) as form:
        return text_fields(form)


Posted = Annotated[Fields, Depends(_posted)]


@dataclass(frozen=True)
class Pager:
    wanted: int
    size: int
    total: int
    address: Callable[[int], str]

    @property
    def count(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def number(self) -> int:
        return min(self.wanted, self.count)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def cut(self, items: Sequence[Any]) -> Sequence[Any]:
        return items[self.offset : self.offset + self.size]

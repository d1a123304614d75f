"""A client of any release's API keeps working."""

import json
from copy import deepcopy
from functools import reduce
from operator import getitem

import pytest

from cyclescout.app.api.application import create_app
from tests.release.openapi_changes import breaking_changes

GONE = object()
REQUEST, ROW, LIST = "components schemas ExplorationRequest", "components schemas Row", "paths /api/v1/explorations"


@pytest.fixture(scope="module")
def document(release):
    return json.loads((release / "openapi.json").read_text())


def changed(document, path, value):
    *parents, key = (int(word) if word.isdigit() and len(word) == 1 else word for word in path.split())
    holder = reduce(getitem, parents, copy := deepcopy(document))
    if value is GONE:
        del holder[key]
    else:
        holder[key] = value
    return list(breaking_changes(document, copy))


def test_no_change_since_a_release_breaks_its_clients(document):
    assert list(breaking_changes(document, create_app().openapi())) == []


@pytest.mark.parametrize(
    ("path", "value", "finding"),
    [
        (f"{LIST} get parameters 0 required", True, "query.sort is now required"),
        (f"{REQUEST} required", ["workload", "target", "seed"], "body.seed is now required"),
        (f"{REQUEST} properties seed default", 2, "body.seed has another default"),
        (f"{ROW} properties rank", GONE, "200.stages[].ranking[].rank is gone"),
        (f"{ROW} properties rank type", "string", "rank can now be string"),
        (f"{ROW} required", [], "rank may now be missing"),
    ],
)
def test_a_breaking_change_is_found(document, path, value, finding):
    assert finding in "\n".join(changed(document, path, value))

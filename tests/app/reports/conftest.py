from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from cyclescout.app.api.application import create_app
from cyclescout.app.service.context import Service
from cyclescout.app.settings import Settings
from tests.support.site import FORMULA, PIPE, SCRIPT, explore_with_odd_names, store, store_batch


@pytest.fixture(scope="module")
def stored(tmp_path_factory, explored):
    url = f"sqlite:///{tmp_path_factory.mktemp('reports') / 'results.sqlite'}"
    service, odd = Service(Settings(database_url=url)), explore_with_odd_names()
    ids = {"paper": store(service, *explored), "odd": store(service, *odd)}
    members = [({"target": "handset"}, explored[0]), ({"target": FORMULA}, odd[0]), ({"target": PIPE}, SCRIPT)]
    client = TestClient(create_app(service), base_url="http://localhost")

    def report(collection, subject_id, name):
        response = client.get(f"/api/v1/{collection}/{subject_id}/report", params={"format": name})
        assert response.status_code == 200, response.text
        return response

    batch = store_batch(service, SCRIPT, members)
    return SimpleNamespace(url=url, service=service, client=client, report=report, batch=batch, **ids)

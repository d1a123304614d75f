"""A part number finds its chip wherever a target is named."""

import pytest
from fastapi.testclient import TestClient

from cyclescout.app.api.application import create_app
from cyclescout.app.cli.arguments import target_from
from cyclescout.app.service.context import Service
from cyclescout.app.settings import Settings
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.targets import save_target
from cyclescout.common.errors import InputError
from cyclescout.explorer import target_from_table


@pytest.fixture
def client():
    app = create_app(Service(Settings.from_environment()))
    return TestClient(app, base_url="http://localhost", headers={"Origin": "http://localhost"}, follow_redirects=False)


def test_on_the_command_line():
    assert target_from("STM32L432KC").flash.size_bytes == 256 << 10
    assert target_from("stm32l4@0.5MHz").flash.wait_states == 0
    with pytest.raises(InputError, match="The nearest: stm32l4"):
        target_from("NUCLEO-L4R5ZI-P")


def test_in_the_api(client):
    assert client.get("/api/v1/targets/nRF52840-DK").json()["name"] == "nrf52840"
    refused = client.post("/api/v1/explorations", json={"workload": "rsa", "target": "NUCLEO-L4R5ZI-P"})
    assert refused.is_client_error
    assert "The nearest: stm32l4" in refused.text


def test_on_the_dashboard(client):
    def page(part):
        form = {"workload": "rsa", "target": "ibex", "target_part": part}
        return client.get("/explorations/new", params=form, headers={"Accept": "text/html"}).text

    assert "48 MHz. ST&#39;s STM32L476" in page("STM32L476RG@48MHz")
    assert "The nearest: stm32l4" in page("NUCLEO-L4R5ZI-P")


@pytest.mark.parametrize("name", ["pico", "nrf52840"])
def test_a_target_that_was_stored_under_such_a_name_keeps_it(client, name):
    with Database().transaction(writing=True) as session:
        save_target(session, target=target_from_table({"name": name, "extends": "ibex"}), replace=False)
    assert client.get(f"/api/v1/targets/{name}").json()["isa"] == "rv32im"
    assert name != "pico" or target_from(name).isa == "rv32im"
    assert client.delete(f"/api/v1/targets/{name}").is_success
    assert client.get(f"/api/v1/targets/{name}").json()["isa"].startswith("arm")

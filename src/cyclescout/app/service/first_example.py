"""What a new user is offered first, in the form and by `serve --example`."""

from cyclescout.app.service.requests import ExplorationRequest

FIRST_EXAMPLE = ExplorationRequest(workload="tls13", target="nrf52840")

"""Two builds of a user's program, whose cycles on an Ibex are counted by hand."""

from functools import cache

from tests.support.programs import assembled, variant

CALL = {"target": "ibex", "function": "cs_test", "arg": "3"}
BASE_CYCLES, SLOWER_CYCLES = 18, 20
"""The caller takes 1 + 2 + 2 + 1 + 2, and each of two squares 3 + 2. The slower square has a NOP."""


@cache
def squaring(padding=""):
    """It returns the fourth power of its argument."""
    body = "mv t0, ra; jal square; jal square; mv ra, t0"
    square = f".global square; .type square, %function; square: {padding}mul a0, a0, a0; ret; .size square, . - square"
    return assembled(variant("ibex"), body, after=square).elf


def slower_squaring():
    return squaring("nop; ")


def send(client, elf, headers=None, **query):
    return client.post("/measurements", params=CALL | query, content=elf, headers=headers)


def queued(client, elf, **query):
    response = send(client, elf, **query)
    assert response.status_code == 202, response.text
    return response.headers["location"].removeprefix("/api/v1")

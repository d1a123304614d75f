"""How to call each routine, so that a meter can time it. Each call takes one of the target's variants at random."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from cyclescout.families.ciphers.stimuli import recipes as cipher_recipes
from cyclescout.families.ciphers.stimuli.ways import random_bytes
from cyclescout.families.protocols.tls13.handshakes import TICKET_NONCE_BYTES, Flight, Handshake
from cyclescout.families.protocols.tls13.suites import (
    CIPHERS,
    KEYS_BUILD,
    RECORDS_BUILD,
    SCHEDULES,
    SUITES,
    Cipher,
    Schedule,
)
from cyclescout.families.protocols.tls13.traffic import APPLICATION_DATA, Connection, Direction, Epoch
from cyclescout.macromodels.recipe import Recipe, Recipes
from cyclescout.native.calls import Argument, Buffer, Call, Constant, Run

_ROOM_BYTES = 1024
_SECRET_BYTES = 48
_Program = TypeVar("_Program", bound=Schedule | Cipher)
_Arguments = Callable[[_Program, Random], tuple[Argument, ...]]
"""Those after the table."""


def _recipe(programs: Sequence[_Program], arguments: _Arguments[_Program], *, is_steady: bool = True) -> Recipe:
    def make(routine: str, random: Random) -> Run:
        program = random.choice(programs)
        return Run(Call(routine, (program.table, *arguments(program, random))))

    return Recipe(make, is_steady=is_steady)


def keys_recipes(capabilities: frozenset[str]) -> Recipes:
    def state(schedule: Schedule, random: Random) -> Buffer:
        return Buffer(schedule.size_bytes, bytes([random.randrange(256)]))

    def secret(random: Random) -> Constant:
        return random_bytes(random, _SECRET_BYTES)

    def maybe(random: Random) -> tuple[Argument, int]:
        return secret(random), random.choice((0, 32))

    def labelled(random: Random) -> tuple[Argument, ...]:
        return secret(random), 10, secret(random), 32

    def room() -> Buffer:
        return Buffer(_ROOM_BYTES)

    steady: dict[str, _Arguments[Schedule]] = {
        "key": lambda schedule, random: (room(), secret(random)),
        "mac": lambda schedule, random: (room(), room(), 32, secret(random), 32),
        "expand": lambda schedule, random: (room(), room(), 32, *labelled(random)),
        "derive": lambda schedule, random: (room(), secret(random), *labelled(random)),
        "traffic_keys": lambda schedule, random: (room(), secret(random)),
        "transcript_hash": lambda schedule, random: (state(schedule, random), room()),
        "finished": lambda schedule, random: (state(schedule, random), room(), secret(random)),
        "enter_handshake": lambda schedule, random: (state(schedule, random), secret(random), 32),
        "enter_application": lambda schedule, random: (state(schedule, random), room()),
        "resumption_secret": lambda schedule, random: (state(schedule, random), room()),
    }
    varied: dict[str, _Arguments[Schedule]] = {
        "absorb": lambda schedule, random: (state(schedule, random), room(), random.choice((4, 60, 100, 260))),
        "start": lambda schedule, random: (state(schedule, random), *maybe(random)),
        "advance": lambda schedule, random: (state(schedule, random), *maybe(random)),
        "binder": lambda schedule, random: (state(schedule, random), room(), random.randrange(2)),
        "whole_flight": lambda schedule, random: (state(schedule, random), room(), _flight(random).record, room()),
        "whole_handshake": lambda schedule, random: _handshake(schedule, random).run(schedule).call.arguments[1:],
    }
    # A routine's own cycles are the same with any hash, and the smallest is the quickest to simulate.
    offered = [schedule for schedule in SCHEDULES if schedule.suite.secret_bytes == 32]
    own = {
        f"cs_tls13_{name}": _recipe(offered, arguments, is_steady=name in steady)
        for name, arguments in (steady | varied).items()
    }
    return cipher_recipes(KEYS_BUILD, capabilities) | own


def _flight(random: Random) -> Flight:
    return Flight(random.randbytes(10), random.randbytes(random.choice((0, 10))))


def _handshake(schedule: Schedule, random: Random) -> Handshake:
    return Handshake(
        suite=schedule.suite,
        shared=random.randbytes(32),
        hellos=random.randbytes(20),
        bound_bytes=random.choice((0, 10)),
        server=_flight(random),
        client=_flight(random),
        nonces=random.randbytes(TICKET_NONCE_BYTES * random.randrange(3)),
    )


def records_recipes(capabilities: frozenset[str]) -> Recipes:
    def epoch(cipher: Cipher, random: Random) -> Epoch:
        contents = ([(APPLICATION_DATA, 11)] * random.randint(1, 3) for _ in range(2))
        return Epoch(*(Direction.drawn(cipher.suite, random, listed) for listed in contents))

    def directions(cipher: Cipher) -> Buffer:
        return Buffer(2 * cipher.direction_bytes)

    def set_keys(cipher: Cipher, random: Random) -> tuple[Argument, ...]:
        return directions(cipher), random_bytes(random, cipher.suite.keys_bytes)

    def whole_epoch(cipher: Cipher, random: Random) -> tuple[Argument, ...]:
        return epoch(cipher, random).record, Buffer(_ROOM_BYTES), directions(cipher)

    def whole_connection(cipher: Cipher, random: Random) -> tuple[Argument, ...]:
        return Connection(epoch(cipher, random), epoch(cipher, random)).run(cipher).call.arguments[1:]

    def one_record(routine: str, random: Random) -> Run:
        cipher, inner = random.choice(offered), b"data\x17" + bytes(random.choice((0, 0, 3, 9)))
        keys = random.randbytes(cipher.suite.keys_bytes)
        keying = Call("cs_tls13_set_keys", (cipher.table, directions(cipher), Constant(keys)))
        sealed = Constant(Direction(cipher.suite, keys, [inner]).sealed_rooms)
        given = (sealed,) if routine == "cs_tls13_open" else (Constant(inner), len(inner))
        return Run(Call(routine, (*keying.arguments[:2], Buffer(_ROOM_BYTES), *given)), (keying,))

    # As above: ChaCha20 has next to no key set-up.
    chacha = SUITES["chacha20-poly1305"]
    offered = [cipher for cipher in CIPHERS if cipher.variant.needs <= capabilities and cipher.suite is chacha]
    return cipher_recipes(RECORDS_BUILD, capabilities) | {
        "cs_tls13_set_keys": _recipe(offered, set_keys),
        "cs_tls13_seal": Recipe(one_record, is_steady=True),
        "cs_tls13_open": Recipe(one_record),
        "cs_tls13_whole_epoch": _recipe(offered, whole_epoch, is_steady=False),
        "cs_tls13_whole_connection": _recipe(offered, whole_connection),
    }

"""A hash of all that a run does, for keeping what it showed."""

from cyclescout.common.cache import digest
from cyclescout.native.calls import Argument, Buffer, Constant, Record, Run


def run_digest(run: Run) -> str:
    """Of its code, its arguments' bytes, and which of those are one place in memory."""
    places: dict[Constant | Buffer | Record, int] = {}

    def described(argument: Argument) -> object:
        if not isinstance(argument, Constant | Buffer | Record):
            return argument
        if argument in places:
            return "place", places[argument]
        places[argument] = len(places)
        if isinstance(argument, Record):
            return list(map(described, argument.fields.values()))
        if isinstance(argument, Buffer):
            return "buffer", argument.size_bytes, digest(argument.content)
        return "constant", argument.is_in_flash, digest(argument.content)

    calls = [(call.routine, call.is_wide, *map(described, call.arguments)) for call in (*run.prelude, run.call)]
    memory = described(run.workspace), described(run.output)
    return digest(run.build.source_hash, repr((calls, memory, run.expected, run.paced_by)))

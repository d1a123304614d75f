"""What a protocol sends and receives, message by message."""

from cyclescout.app.reports.tables import Table
from cyclescout.common import units
from cyclescout.explorer.results import Exploration


def wire_table(result: Exploration) -> Table | None:
    """Messages of one name share a line. The last line has the sums."""
    if not (wire := result.wire_bytes):
        return None
    sizes: dict[str, list[int]] = {}
    for transfer in result.transfers:
        sizes.setdefault(transfer.name, [0, 0])[0 if transfer.is_sent else 1] += transfer.size_bytes

    def line(name: str, sent: int, received: int) -> list[str]:
        link_ms = result.link_ms(sent + received)
        return [
            name,
            units.whole(sent or None),
            units.whole(received or None),
            *([units.decimal(link_ms)] if link_ms else []),
        ]

    timing = [f">ms at {result.link_kbps:,} kbit/s"] if result.link_kbps else []
    return Table(
        "On the wire",
        "Bytes, with the headers and tags of their records.",
        ["Message", ">Sent", ">Received", *timing],
        [*(line(name, *both) for name, both in sizes.items()), line("In all", wire.sent, wire.received)],
    )

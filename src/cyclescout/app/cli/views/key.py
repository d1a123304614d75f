"""What was read from a key or a chain."""

from cyclescout.app.cli.terminal import console, table
from cyclescout.explorer.keys import Chain, Key, KeyReading


def key_facts(reading: KeyReading) -> dict[str, object]:
    facts = {"kind": reading.key.kind, **_size(reading.key), "private": reading.private}
    return facts | {"beside": [key.parameter_set for key in reading.beside]} if reading.beside else facts


def chain_facts(chain: Chain) -> dict[str, object]:
    links = [
        link.model_dump(exclude={"key", "assumed_bits"}) | _size(link.signer) | {"assumed": bool(link.assumed_bits)}
        for link in chain.links
    ]
    leaf = {"subject": chain.subject, "algorithm": chain.algorithm, **_size(chain.key)}
    return leaf | {"certificate_bytes": chain.certificate_bytes, "links": links, "notes": chain.notes}


def _size(key: Key | None) -> dict[str, object]:
    return {name: getattr(key, name, None) for name in ("parameter_set", "bits", "exponent")}


def print_key(reading: KeyReading) -> None:
    out = console()
    headline, *details = reading.key.summary(private=reading.private)
    out.print(headline, style="bold")
    if reading.alike > 1:
        details.append(f"It is the first of {reading.alike} keys that would give the same figures.")
    for key in reading.beside:
        details += key.summary(private=False)
    for line in details:
        out.print(line)


def print_chain(chain: Chain) -> None:
    out = console()
    leaf = chain.key.summary(private=False)[0].replace(" public key", " key") if chain.key else f"{chain.algorithm} key"
    out.print(f"{chain.subject}: {leaf}", style="bold")
    rows = table("Signature on", "By", "Algorithm", ">Bits", "Exponent")
    for link in chain.links:
        assumed = " (assumed)" if link.assumed_bits else ""
        sizes = (f"{value}{assumed}" if value else "" for value in (link.bits, link.exponent))
        rows.add_row(link.subject, link.issuer, link.algorithm, *sizes)
    out.print("", rows if chain.links else "It is self-signed, so there is no signature to verify.", sep="\n")
    if chain.notes:
        out.print("", *chain.notes, sep="\n")

"""What was read from a key or a chain."""

from cyclescout.app.cli.terminal import console, table
from cyclescout.explorer.keys import Chain, DhGroup, KeyReading, RsaKeyShape


def key_facts(reading: KeyReading) -> dict[str, object]:
    key = reading.key
    exponent = None if isinstance(key, DhGroup) else key.exponent
    return {"kind": key.kind, "bits": key.bits, "exponent": exponent, "private": reading.private}


def chain_facts(chain: Chain) -> dict[str, object]:
    signatures = [
        {
            **link.model_dump(include={"subject", "issuer", "algorithm"}),
            **{"bits": link.bits, "exponent": link.exponent, "assumed": link.assumed_bits is not None},
        }
        for link in chain.links
    ]
    size = {"bits": chain.key and chain.key.bits, "exponent": chain.key and chain.key.exponent}
    return {"subject": chain.subject, "algorithm": chain.algorithm, **size, "links": signatures, "notes": chain.notes}


def print_key(reading: KeyReading) -> None:
    out, key = console(), reading.key
    if isinstance(key, DhGroup):
        name = f" ({key.name})" if key.name else ""
        out.print(f"Diffie-Hellman group of {key.bits} bits{name}", style="bold")
        if key.order:
            out.print(f"The generator's order has {key.order.bit_length()} bits.")
        if key.private_bits:
            out.print(f"A short private exponent has {key.private_bits} bits.")
        if reading.private:
            out.print("It comes from a private key, of which only the group is kept.")
    else:
        part = "private" if reading.private else "public"
        out.print(f"RSA {part} key of {key.bits} bits, public exponent {key.exponent}", style="bold")
    if isinstance(key, RsaKeyShape):
        out.print("Its primes have {} and {} bits. Only this shape is kept.".format(*key.prime_bits))
    if reading.alike > 1:
        out.print(f"It is the first of {reading.alike} keys of this size and exponent.")


def print_chain(chain: Chain) -> None:
    out = console()
    size = f" of {chain.key.bits} bits, public exponent {chain.key.exponent}" if chain.key else ""
    out.print(f"{chain.subject}: {chain.algorithm} key{size}", style="bold")
    rows = table("Signature on", "By", "Algorithm", ">Bits", "Exponent")
    for link in chain.links:
        assumed = " (assumed)" if link.assumed_bits else ""
        sizes = (f"{value}{assumed}" if value else "" for value in (link.bits, link.exponent))
        rows.add_row(link.subject, link.issuer, link.algorithm, *sizes)
    out.print("", rows if chain.links else "It is self-signed, so there is no signature to verify.", sep="\n")
    if chain.notes:
        out.print("", *chain.notes, sep="\n")

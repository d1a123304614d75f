"""The build of `lms/`, its table and its calls."""

from pathlib import Path

from cyclescout.families.ciphers.builds import symmetric_folder
from cyclescout.families.hash_signatures.signing import Signed
from cyclescout.native.calls import Buffer, Call, Constant, Record, Run, Symbol
from cyclescout.native.library import Folder, build_of

LMS_BUILD = build_of(Folder(Path(__file__).with_name("c"), "lms", (symmetric_folder("sha256"),)))
WORKSPACE_BYTES = 200
"""Of `cs_lms_workspace`."""
CHAINS = {"shared": "cs_lms_chain_shared", "own16": "cs_lms_chain_by_16", "own64": "cs_lms_chain_by_64"}


def program_table(rounds_a_pass: int | str, chain: int | str) -> Record:
    fields = {"compress": Symbol(f"cs_sha256_by_{rounds_a_pass}"), "chain": Symbol(CHAINS[str(chain)])}
    return Record("cs_lms_program", fields)


def verification(table: Record, signed: Signed, label: str = "") -> Run:
    verdict, workspace = Buffer(1, b"?"), Buffer(WORKSPACE_BYTES)
    given = Constant(signed.signature), len(signed.signature), Constant(signed.message), len(signed.message)
    call = Call("cs_hss_verify", (table, verdict, Constant(signed.key), *given, workspace))
    return Run(call, (), verdict, workspace, b"\1", label, LMS_BUILD)

"""The folders of its C."""

from pathlib import Path

from cyclescout.families.bignum.builds import MP
from cyclescout.native.library import Folder, build_of

_ROOT = Path(__file__).with_name("c")

PAPER_RSA = build_of(
    *(Folder(_ROOT, name, (MP,)) for name in ("cache", "modexp", "modmul", "rsa")), has_short_routines=True
)

"""The folders of its C."""

from pathlib import Path

from cyclescout.native.library import ASSEMBLY, Folder, build_of

_ROOT = Path(__file__).with_name("c")

MP = Folder(_ROOT, "mp", shortcuts=_ROOT.with_name("tracing"))
MODERN = build_of(*(Folder(_ROOT, name, (MP, ASSEMBLY)) for name in ("ct", "kernels", "pk", "power", "ring")))
